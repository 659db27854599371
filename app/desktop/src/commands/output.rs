use std::{
    fmt::Display,
    io::{self, Write},
};

use clap::Args;
use serde::Serialize;
use wuzi_protocol::{TableView, log::Reason};
use wuzi_rules::{Colour, Foul};

#[derive(Args, Clone, Copy)]
pub(crate) struct Output {
    /// Print one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
}

impl Output {
    /// Writes one line and flushes it.
    pub(crate) fn print(self, line: &(impl Serialize + Display)) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        self.write(&mut stdout, line).and_then(|()| stdout.flush())
    }

    pub(crate) fn write(
        self,
        to: &mut impl Write,
        line: &(impl Serialize + Display),
    ) -> io::Result<()> {
        writeln!(to, "{}", if self.json { serde_json::to_string(line)? } else { line.to_string() })
    }
}

/// File names and library errors can hold control characters too.
pub fn warn(message: impl Display) {
    let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let _ = writeln!(io::stderr(), "wuzi: {text}");
}

/// A foul, spelt in JSON as threats are.
#[derive(Clone, Copy)]
pub(crate) struct NamedFoul(pub(crate) Foul);

impl Serialize for NamedFoul {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(match self.0 {
            Foul::Overline => "overline",
            Foul::DoubleFour => "double_four",
            Foul::DoubleThree => "double_three",
        })
    }
}

/// How a game stands, as every command reports it.
#[derive(Serialize)]
pub(crate) struct Verdict {
    winner: Option<Colour>,
    reason: Option<Reason>,
    certified: bool,
}

impl Verdict {
    pub(crate) fn of(table: &TableView) -> Self {
        let winner = table.outcome.and_then(|outcome| outcome.winner);
        Self {
            winner: winner.map(|seat| table.position.game.colour_of(seat)),
            reason: table.outcome.map(|outcome| outcome.reason),
            certified: table.outcome.is_some_and(|outcome| outcome.certified),
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let proof = if self.certified { "certified" } else { "not certified" };
        match (self.winner, self.reason) {
            (_, None) => write!(f, "unfinished"),
            (Some(winner), Some(reason)) => write!(f, "{winner} wins, {reason} ({proof})"),
            (None, Some(reason)) if reason.is_result() => write!(f, "draw, {reason} ({proof})"),
            (None, Some(reason)) => write!(f, "no result, {reason}"),
        }
    }
}
