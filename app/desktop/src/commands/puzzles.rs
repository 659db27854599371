use std::{
    collections::HashSet,
    fmt,
    io::{self, BufWriter, Write},
    num::NonZeroU64,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::Args;
use serde::Serialize;
use wuzi_engine::Stop;
use wuzi_records::Record;
use wuzi_rules::{Colour, Point, Rule};
use wuzi_train::{Book, Goal, Miner, Puzzle, Theme};

use super::output::{Output, warn};

const NODES: NonZeroU64 = NonZeroU64::new(50_000).unwrap();

#[derive(Args)]
pub(crate) struct Options {
    /// Find the puzzles in this file's games, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Print only today's puzzle
    #[arg(long, conflicts_with_all = ["from", "rule"])]
    today: bool,
    /// Print only the built-in puzzles of this rule, or judge the file's games by it
    #[arg(long, value_name = "R")]
    rule: Option<Rule>,
    /// Positions to search for each proof in a file; more finds longer wins
    #[arg(long, value_name = "N", default_value_t = NODES, requires = "from")]
    nodes: NonZeroU64,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Listed {
    id: String,
    rule: Rule,
    size: u8,
    black: Vec<String>,
    white: Vec<String>,
    to_move: Colour,
    goal: Goal,
    rating: u16,
    themes: Vec<Theme>,
    line: Vec<String>,
    /// In a file, counting from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<usize>,
}

impl Listed {
    fn new(puzzle: &Puzzle, game: Option<usize>) -> Self {
        let [black, white, line] = [&puzzle.black, &puzzle.white, &puzzle.line]
            .map(|points| points.iter().map(Point::to_string).collect());
        let Puzzle { rule, to_move, goal, rating, .. } = *puzzle;
        let (id, size) = (puzzle.id().to_string(), puzzle.size.get());
        let themes = puzzle.themes.iter().collect();
        Self { id, rule, size, black, white, to_move, goal, rating, themes, line, game }
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, rule, to_move, rating, .. } = self;
        let task = match self.goal {
            Goal::Win => format!("wins in {}", self.line.len() / 2 + 1),
            Goal::Defend => "defends".into(),
        };
        let [black, white, line] = [&self.black, &self.white, &self.line].map(|it| it.join(" "));
        self.game.map_or(Ok(()), |game| write!(f, "game {game}: "))?;
        write!(
            f,
            "{id} {rating:>4} {rule}, {to_move} {task}: {line} (black {black}; white {white})"
        )
    }
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    if let Some(file) = &options.from {
        return mine(file, options);
    }
    let book = Book::built_in();
    let puzzles: Vec<_> = match options.today {
        true => book.of_day(wuzi_client::today()).into_iter().collect(),
        false => {
            book.puzzles().filter(|it| options.rule.is_none_or(|rule| it.rule == rule)).collect()
        }
    };
    if puzzles.is_empty() {
        warn("the built-in puzzles are all freestyle or renju");
    }
    let mut stdout = BufWriter::new(io::stdout().lock());
    for puzzle in &puzzles {
        options.output.write(&mut stdout, &Listed::new(puzzle, None))?;
    }
    Ok(stdout.flush()?)
}

fn mine(file: &Path, options: &Options) -> anyhow::Result<()> {
    let contents =
        wuzi_client::read_games(file, None).with_context(|| file.display().to_string())?;
    let mut seen = HashSet::new();
    for (game, mut record) in (1..).zip(contents.games) {
        record.info.rule = options.rule.or(record.info.rule);
        for warning in &record.warnings {
            warn(format_args!("{}, game {game}: {warning}", file.display()));
        }
        // A record may play on after its five or its foul.
        let nodes = wuzi_study::reviewed_nodes(&record, record.line_from(Record::ROOT));
        let is_open = |node| record.position(node).end.is_none();
        let open = nodes.iter().take_while(|&&node| is_open(node)).count();
        let moves = wuzi_study::moves_at(&record, &nodes[..nodes.len().min(open + 1)]);
        let mut positions: Vec<_> = moves.into_iter().map(|(position, _)| position).collect();
        let last = record.line_from(Record::ROOT).last().unwrap_or(Record::ROOT);
        positions.extend(is_open(last).then(|| wuzi_study::query_at(&record, last)));
        for puzzle in Miner::new(options.nodes.get(), Stop::default()).in_game(&positions) {
            if seen.insert(puzzle.id()) {
                options.output.print(&Listed::new(&puzzle, Some(game)))?;
            }
        }
    }
    if seen.is_empty() {
        warn(format_args!("no forced win was found in {}", file.display()));
    }
    Ok(())
}
