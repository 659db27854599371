//! Turns the views of one game into the events that `bot` and `watch` print.

use std::{fmt, io, time::Duration};

use serde::Serialize;
use wuzi_client::{GameView, now};
use wuzi_protocol::{
    GameId, Hash, Name, Path, TableView, Time,
    log::{Action, Proposal},
};
use wuzi_rules::{Colour, Game, Move, Seat};

use super::output::{Output, Verdict};

/// How long an outcome waits for its seal, or a claim for its answer.
const SETTLING_TIME: Duration = Duration::from_secs(10);
/// How long an outcome that the players' own signatures certify waits for the server's ruling.
const RULING_TIME: Duration = Duration::from_secs(25);
/// The server gives an absent player a minute to answer any other.
const CONTESTED_RULING_TIME: Duration = Duration::from_secs(80);

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Event<'a> {
    Ticket {
        number: u64,
    },
    Started {
        game: GameId,
        colour: Colour,
        opponent: &'a str,
        black: &'a str,
        white: &'a str,
    },
    Link {
        path: &'static str,
    },
    Move {
        seq: usize,
        colour: Colour,
        point: String,
    },
    Choice {
        seq: usize,
        colour: Colour,
        choice: String,
    },
    Takeback {
        seq: usize,
        plies: u8,
    },
    Finished {
        game: GameId,
        #[serde(flatten)]
        verdict: Verdict,
        head: Hash,
        file: String,
    },
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Started { black, white, .. } => {
                write!(f, "{black} (black) against {white} (white)")
            }
            Self::Ticket { number } => write!(f, "ticket {number}: waiting for an opponent"),
            Self::Link { path } => write!(f, "link: {path}"),
            Self::Move { seq, colour, point } => write!(f, "{seq:>3}. {colour} {point}"),
            Self::Choice { seq, colour, choice } => write!(f, "{seq:>3}. {colour}: {choice}"),
            Self::Takeback { seq, plies } => write!(f, "{seq:>3}. {plies} taken back"),
            Self::Finished { verdict, file, .. } => write!(f, "{verdict}; saved as {file}"),
        }
    }
}

pub(super) struct Follower {
    output: Output,
    /// The seat whose side is told.
    seat: Seat,
    link: Option<Option<Path>>,
    entries_told: usize,
    /// As far as it has been told.
    game: Game,
    over_since: Option<Time>,
    patience: Duration,
    is_finished: bool,
}

impl Follower {
    pub(super) fn start(output: Output, table: &TableView, seat: Seat) -> io::Result<Self> {
        let game = &table.position.game;
        let name = |seat: Seat| -> &Name { &table.header.players[seat].name };
        output.print(&Event::Started {
            game: table.id,
            colour: game.colour_of(seat),
            opponent: name(seat.other()).as_str(),
            black: name(game.seat_of(Colour::Black)).as_str(),
            white: name(game.seat_of(Colour::White)).as_str(),
        })?;
        Ok(Self {
            output,
            seat,
            link: None,
            entries_told: 0,
            game: Game::new(game.setup()),
            over_since: None,
            patience: SETTLING_TIME,
            is_finished: false,
        })
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.over_since.filter(|_| !self.is_finished).map(|since| since + self.patience)
    }

    /// Prints what is new.
    pub(super) fn follow(&mut self, table: &GameView) -> io::Result<()> {
        let game = &table.game;
        if self.is_finished {
            return Ok(());
        }
        let link = game.links.iter().flatten().map(|link| link.path);
        let link = link.chain(table.is_broadcast.then_some(Path::Relayed)).max();
        if (self.link.is_none() || game.is_running) && self.link.replace(link) != Some(link) {
            let path =
                link.map_or("down", |path| if path == Path::Direct { "direct" } else { "relayed" });
            self.output.print(&Event::Link { path })?;
        }
        self.tell_entries(game)?;

        self.over_since = (!game.is_running).then(|| self.over_since.unwrap_or(now()));
        let is_certified = game.outcome.is_some_and(|outcome| outcome.certified);
        self.patience = match (game.awaits_ruling, is_certified) {
            (false, _) => SETTLING_TIME,
            (true, true) => RULING_TIME,
            (true, false) => CONTESTED_RULING_TIME,
        };
        let is_done = if game.seat == Some(self.seat) {
            game.is_final && game.is_settled
        } else {
            is_certified
        };
        if is_done || self.deadline().is_some_and(|at| at <= now()) {
            self.is_finished = true;
            let (head, file) = (game.position.head, table.file.display().to_string());
            self.output.print(&Event::Finished {
                game: game.id,
                verdict: Verdict::of(game),
                head,
                file,
            })?;
        }
        Ok(())
    }

    fn tell_entries(&mut self, table: &TableView) -> io::Result<()> {
        for (seq, (writer, action)) in (1..).zip(&table.line).skip(self.entries_told) {
            self.entries_told = seq;
            // The log has been checked, so the replay refuses nothing.
            let event = match action {
                Action::Move(action) => {
                    let (stone, own) = (self.game.colour_to_move(), self.game.colour_of(*writer));
                    let _ = self.game.play(*action);
                    match action {
                        Move::Choose(choice) => {
                            Event::Choice { seq, colour: own, choice: choice.to_string() }
                        }
                        _ => Event::Move { seq, colour: stone, point: action.to_string() },
                    }
                }
                Action::Agreed(consent) => {
                    let Proposal::Takeback { plies } = consent.body.proposal else { continue };
                    let _ = self.game.undo(plies.into());
                    Event::Takeback { seq, plies }
                }
                Action::Flag => continue,
            };
            self.output.print(&event)?;
        }
        Ok(())
    }
}
