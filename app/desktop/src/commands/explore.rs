use std::{cmp::Reverse, collections::BTreeMap, fmt, path::PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use serde::Serialize;
use wuzi_rules::{Board, Colour, Move, Rule, Size};
use wuzi_study::{Exploration, GameIndex, Reply};

use super::output::{Output, warn};

#[derive(Args)]
pub(crate) struct Options {
    /// The moves that lead to the position, such as h8i9; "" is the empty board
    #[arg(value_name = "MOVES")]
    moves: String,
    /// The games and libraries to look in
    #[arg(long = "in", value_name = "FILE", required = true, num_args = 1..)]
    files: Vec<PathBuf>,
    /// Leave out the games that name another rule: freestyle, standard, renju or caro
    #[arg(long, value_name = "R")]
    rule: Option<Rule>,
    /// The board's size [default: that of most of the games]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Row {
    point: String,
    games: u32,
    black: u32,
    white: u32,
    draws: u32,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { point, games, black, white, draws } = self;
        let noun = if *games == 1 { "game: " } else { "games:" };
        write!(f, "{point:<4}{games:>7} {noun} black won {black}, white won {white}, drawn {draws}")
    }
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let moves = moves(&options.moves)?;
    let mut index = GameIndex::default();
    for file in &options.files {
        let contents = wuzi_client::read_games(file, options.size)
            .with_context(|| file.display().to_string())?;
        let cut = contents.games.iter().filter(|game| !game.warnings.is_empty()).count();
        if cut > 0 {
            warn(format_args!(
                "{}: {cut} cut short at a bad move; `wuzi show` names it",
                file.display()
            ));
        }
        contents.games.iter().for_each(|game| index.add(game));
    }
    let size = options.size.unwrap_or_else(|| usual_size(&index));
    let others = index.sizes().filter(|&other| other != size).count();
    if others > 0 {
        warn(format_args!(
            "{others} left out for a board other than {0}x{0}; see --size",
            size.get()
        ));
    }

    let (mut board, mut to_move) = (Board::new(size), Colour::Black);
    for action in moves {
        if let Some(point) = action.point() {
            ensure!(size.contains(point), "{point} is off the {0}x{0} board", size.get());
            board.set(point, Some(to_move));
        }
        to_move = to_move.other();
    }
    let mut exploration = Exploration::new(board, to_move);
    index.search(&mut exploration, |_, rule| rule.zip(options.rule).is_none_or(|(a, b)| a == b));
    let replies = exploration.replies();
    if replies.is_empty() && !options.output.json {
        warn("no game goes on from that position");
    }
    for Reply { point, results } in replies {
        let wuzi_study::Results { games, black, white, draws } = results;
        options.output.print(&Row { point: point.to_string(), games, black, white, draws })?;
    }
    Ok(())
}

fn moves(text: &str) -> anyhow::Result<Vec<Move>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let unclear = || format!("{text:?} is not a line of moves, such as h8i9");
    let games =
        wuzi_records::parse(text.as_bytes(), "", Some(Size::MAX)).ok().with_context(unclear)?;
    if let Some(warning) = games.iter().flat_map(|game| &game.warnings).next() {
        anyhow::bail!("move {} {}", warning.number, warning.fault);
    }
    wuzi_study::pasted(text, Size::MAX).with_context(unclear)
}

fn usual_size(index: &GameIndex) -> Size {
    let mut counts = BTreeMap::<Size, usize>::new();
    index.sizes().for_each(|size| *counts.entry(size).or_default() += 1);
    let usual = counts.into_iter().max_by_key(|&(size, count)| (count, Reverse(size)));
    usual.map(|(size, _)| size).unwrap_or_default()
}
