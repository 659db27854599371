use std::{fmt, path::PathBuf};

use anyhow::ensure;
use clap::Args;
use serde::Serialize;
use wuzi_protocol::{GameId, Hash, PlayerKey, TableView};
use wuzi_rules::{Colour, Rule};

use super::output::{Output, Verdict, warn};

#[derive(Args)]
pub(crate) struct Options {
    #[arg(value_name = "FILE.wuzi", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Signer<'a> {
    name: &'a str,
    key: PlayerKey,
}

#[derive(Serialize)]
struct Report<'a> {
    game: GameId,
    moves: usize,
    #[serde(flatten)]
    verdict: Verdict,
    head: Hash,
    rule: Rule,
    size: u8,
    black: Signer<'a>,
    white: Signer<'a>,
    /// The key of the server whose ruling gives the result. Anyone can run a server.
    ruled_by: Option<PlayerKey>,
}

impl<'a> Report<'a> {
    fn of(table: &'a TableView) -> Self {
        let game = &table.position.game;
        let signer = |colour| {
            let player = &table.header.players[game.seat_of(colour)];
            Signer { name: player.name.as_str(), key: player.key }
        };
        Self {
            game: table.id,
            moves: game.moves().len(),
            verdict: Verdict::of(table),
            head: table.position.head,
            rule: game.setup().rule,
            size: game.setup().size.get(),
            black: signer(Colour::Black),
            white: signer(Colour::White),
            ruled_by: table
                .header
                .pairing()
                .filter(|_| !table.awaits_ruling)
                .map(|pairing| pairing.server),
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, moves, verdict, rule, size, black, white, .. } = self;
        writeln!(f, "Game {game}: every signature and move is valid")?;
        writeln!(f, "  black: {} (key {})", black.name, black.key)?;
        writeln!(f, "  white: {} (key {})", white.name, white.key)?;
        write!(f, "  {rule} {size}x{size}, {moves} moves: {verdict}")?;
        self.ruled_by.iter().try_for_each(|key| write!(f, "\n  ruled by the server with key {key}"))
    }
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let mut invalid = 0;
    for file in &options.files {
        let log = wuzi_client::read_log(file).map_err(|error| error.to_string()).and_then(|log| {
            if log.has_started() {
                Ok(log)
            } else {
                Err("only one player has signed its header".into())
            }
        });
        match log {
            Ok(log) => options.output.print(&Report::of(&TableView::of(&log)))?,
            Err(reason) => {
                warn(format_args!("{}: {reason}", file.display()));
                invalid += 1;
            }
        }
    }
    ensure!(invalid == 0, "{invalid} of {} did not verify", options.files.len());
    Ok(())
}
