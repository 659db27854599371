use clap::Args;
use wuzi_protocol::Terms;
use wuzi_rules::{Opening, Rule, Setup, Size, TimeControl};

/// The terms of a game, as every command that starts games takes them.
#[derive(Args)]
#[group(skip)]
pub(super) struct Options {
    /// The rule to ask for: freestyle, standard, renju or caro
    #[arg(long, value_name = "R", default_value_t)]
    pub(super) rule: Rule,
    /// The opening to ask for: free, pro, swap2, soosyrv-8 or taraguchi-10
    #[arg(long, value_name = "O", default_value_t)]
    opening: Opening,
    /// The board to ask for, from 9 to 20 lines
    #[arg(long, value_name = "N", default_value = "15")]
    pub(super) size: Size,
    /// The clock to ask for: MINUTES+SECONDS (5+3), SECONDS/move (30/move) or none
    ///
    /// [default: none, or 10+5 on a server, where only games with a clock are rated]
    #[arg(long, value_name = "CLOCK")]
    clock: Option<TimeControl>,
}

impl Options {
    /// Whatever the options leave open is as in `usual`.
    pub(super) fn terms(&self, usual: Terms) -> Terms {
        let Self { rule, opening, size, clock } = *self;
        let setup = Setup { rule, size, opening, ..Setup::default() };
        Terms { setup, clock: clock.unwrap_or(usual.clock), ..usual }
    }
}
