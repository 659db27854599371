use std::{
    fmt,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::Args;
use serde::Serialize;
use wuzi_client::Contents;
use wuzi_protocol::{Name, TableView};
use wuzi_records::{Position, Record, Score};
use wuzi_rules::{Colour, Point, Rule, Size, Verdict};

use super::output::{Output, warn};

#[derive(Args)]
pub(crate) struct Reading {
    /// Judge by this rule, whatever the file says: freestyle, standard, renju or caro
    #[arg(long, value_name = "R")]
    rule: Option<Rule>,
    /// The board's size, for a file that gives none
    #[arg(long, value_name = "N")]
    size: Option<Size>,
}

impl Reading {
    pub(super) fn read(&self, file: &Path) -> anyhow::Result<Contents> {
        let mut contents = wuzi_client::read_games(file, self.size)?;
        for (number, game) in (1..).zip(&mut contents.games) {
            game.info.rule = self.rule.or(game.info.rule);
            game.warnings.iter().for_each(|warning| {
                warn(format_args!("{}, game {number}: {warning}", file.display()))
            });
        }
        Ok(contents)
    }
}

#[derive(Args)]
pub(crate) struct Options {
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
pub(crate) struct ConvertOptions {
    #[arg(value_name = "IN")]
    from: PathBuf,
    /// Ends in .sgf, .psq, .txt (move strings), .png or .svg
    #[arg(value_name = "OUT")]
    to: PathBuf,
    /// Take only this game of a collection, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

fn as_text<S: serde::Serializer>(items: &[impl fmt::Display], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(items.iter().map(ToString::to_string))
}

#[derive(Serialize)]
struct Shown<'a> {
    file: &'a str,
    size: u8,
    #[serde(serialize_with = "as_text")]
    moves: &'a [wuzi_rules::Move],
    winner: Option<Colour>,
    reason: serde_json::Value,
    /// The file's own word.
    result: Option<&'static str>,
    #[serde(serialize_with = "as_text")]
    forbidden: Vec<Point>,
    rule: Rule,
    black: &'a str,
    white: &'a str,
    #[serde(serialize_with = "as_text")]
    warnings: &'a [wuzi_records::Warning],
    #[serde(skip)]
    position: &'a Position,
}

impl<'a> Shown<'a> {
    fn of(
        file: &'a str,
        game: &'a Record,
        position: &'a Position,
        signed: Option<&TableView>,
    ) -> Self {
        let by_moves = position.end.as_ref().map(|end| {
            (
                Some(end.winner),
                if end.verdict == Verdict::Five { "five" } else { "forbidden" }.into(),
            )
        });
        let by_log = signed.and_then(|table| {
            let outcome = table.outcome?;
            Some((
                outcome.winner.map(|seat| table.position.game.colour_of(seat)),
                serde_json::json!(outcome.reason),
            ))
        });
        let (winner, reason) = by_log.or(by_moves).unwrap_or_default();
        let (info, forbidden) = (&game.info, game.rule().forbidden_points(&position.board));
        let (size, moves, rule, warnings) =
            (game.size.get(), &position.moves, game.rule(), &game.warnings);
        Self {
            file,
            size,
            moves,
            winner,
            reason,
            result: info.score.map(|score| match score {
                Score::Win(Colour::Black) => "black",
                Score::Win(Colour::White) => "white",
                Score::Draw => "draw",
            }),
            forbidden,
            rule,
            black: &info.black,
            white: &info.white,
            warnings,
            position,
        }
    }
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            |text: &str| if text.is_empty() { "?".into() } else { Name::fitted(text).to_string() };
        writeln!(
            f,
            "{}: {} (X) against {} (O), {}",
            self.file.escape_debug(),
            name(self.black),
            name(self.white),
            self.rule
        )?;
        for row in (0..self.size).rev() {
            write!(f, "{:>3}", row + 1)?;
            for point in (0..self.size).map(|column| Point { column, row }) {
                f.write_str(match self.position.board.get(point) {
                    Some(Colour::Black) => " X",
                    Some(Colour::White) => " O",
                    None if self.forbidden.contains(&point) => " !",
                    None => " .",
                })?;
            }
            writeln!(f)?;
        }
        writeln!(
            f,
            "   {}",
            ('a'..).take(self.size.into()).flat_map(|letter| [' ', letter]).collect::<String>()
        )?;
        writeln!(
            f,
            "{} moves: {}",
            self.moves.len(),
            self.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        )?;
        match (self.winner, self.reason.as_str()) {
            (Some(winner), Some(reason)) => writeln!(f, "{winner} wins ({reason})"),
            (None, None) if let Some(result) = self.result => {
                let said = if result == "draw" { "a draw".into() } else { format!("{result} won") };
                writeln!(f, "no winner (the moves decide nothing; the file says {said})")
            }
            (_, reason) => {
                writeln!(f, "no winner ({})", reason.unwrap_or("the moves decide nothing"))
            }
        }
    }
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let (mut out, mut unreadable) = (BufWriter::new(std::io::stdout().lock()), 0);
    for path in &options.files {
        let file = path.to_string_lossy();
        match options.reading.read(path) {
            Ok(Contents { games, signed }) => {
                for game in &games {
                    options.output.write(
                        &mut out,
                        &Shown::of(&file, game, &game.final_position(), signed.as_deref()),
                    )?;
                }
            }
            Err(error) => {
                unreadable += 1;
                warn(format_args!("{file}: {error}"));
                if options.output.json {
                    writeln!(
                        out,
                        "{}",
                        serde_json::json!({ "file": file, "error": error.to_string() })
                    )?;
                }
            }
        }
    }
    out.flush()?;
    ensure!(unreadable == 0, "{unreadable} of {} could not be read", options.files.len());
    Ok(())
}

pub(crate) fn convert(options: &ConvertOptions) -> anyhow::Result<()> {
    let all = options
        .reading
        .read(&options.from)
        .with_context(|| options.from.display().to_string())?
        .games;
    let games = match options.game.map(usize::from) {
        Some(number) => all
            .get(number - 1..number)
            .with_context(|| format!("there are only {} games", all.len()))?,
        None => &all,
    };
    wuzi_client::export(&options.to, &crate::export::bytes(&options.to, games, None)?)?;
    if options.output.json {
        writeln!(
            std::io::stdout(),
            "{}",
            serde_json::json!({ "file": options.to.to_string_lossy(), "games": games.len() })
        )?;
    }
    Ok(())
}
