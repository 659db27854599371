use std::{
    fmt,
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
};

use anyhow::Context;
use clap::Args;
use serde::Serialize;
use wuzi_client::SOLVE_NODES;
use wuzi_engine::{Limits, Means, Query, Solution, Solver, Stop, Tactic};
use wuzi_rules::Colour;

use super::{
    output::{NamedFoul, Output, warn},
    review::chosen_games,
    show::Reading,
};

#[derive(Args)]
pub(crate) struct Options {
    file: PathBuf,
    /// Allow continuous fours only
    #[arg(long)]
    fours: bool,
    /// Positions to search for each game
    #[arg(long, value_name = "N", default_value_t = NonZeroU64::new(SOLVE_NODES).unwrap())]
    nodes: NonZeroU64,
    /// Solve only this game of a collection, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Win,
    None,
    Unknown,
}

#[derive(Serialize)]
struct Solved {
    game: usize,
    result: Outcome,
    line: Vec<String>,
    to_move: Colour,
    decided_by: Option<Tactic>,
    trap: Option<NamedFoul>,
    nodes: u64,
    #[serde(skip)]
    means: Means,
}

impl fmt::Display for Solved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, to_move, nodes, .. } = self;
        let means = if self.means == Means::Fours { "fours" } else { "threats" };
        write!(f, "Game {game}: ")?;
        match self.result {
            Outcome::None => return write!(f, "none; {to_move} has no win by continuous {means}"),
            Outcome::Unknown => {
                return write!(f, "unknown after {nodes} positions; try more --nodes");
            }
            Outcome::Win => write!(f, "{to_move} wins")?,
        }
        match (self.trap, self.decided_by) {
            (Some(NamedFoul(foul)), _) => write!(f, " by forcing {foul}, which is forbidden")?,
            (None, Some(tactic)) => write!(f, " by {tactic}")?,
            (None, None) => {}
        }
        write!(f, ": {}", self.line.join(" "))
    }
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let contents =
        options.reading.read(&options.file).with_context(|| options.file.display().to_string())?;
    let means = if options.fours { Means::Fours } else { Means::Threats };
    for (game, record) in chosen_games(&contents.games, options.game)? {
        let position = record.final_position();
        let query = Query::new(position.board, record.rule(), position.to_move);
        // A new one each time, so that an answer does not depend on the games before it.
        let mut solver = Solver::new();
        let solution = if position.end.is_some() {
            warn(format_args!("game {game} is already over"));
            Solution::NoWin
        } else {
            solver.solve(&query, means, Limits::nodes(options.nodes.get()), &Stop::default())
        };
        let proof = solution.proof();
        options.output.print(&Solved {
            game,
            result: match solution {
                Solution::Win(_) => Outcome::Win,
                Solution::NoWin => Outcome::None,
                Solution::Unknown => Outcome::Unknown,
            },
            line: proof.iter().flat_map(|proof| &proof.line).map(ToString::to_string).collect(),
            to_move: query.turn,
            decided_by: proof.map(|proof| proof.decided_by),
            trap: proof.and_then(|proof| proof.trap).map(NamedFoul),
            nodes: solver.nodes(),
            means,
        })?;
    }
    Ok(())
}
