//! Fits the engine's network and search to its own games. docs/engine.md gives the recipe.

mod chances;
mod duel;
mod files;
mod games;
mod learn;
mod measure;
mod openings;
mod puzzles;
mod selfplay;
mod spar;
mod spsa;
mod tally;
mod train;

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use rand::{SeedableRng, rngs::StdRng};
use wuzi_engine::{
    Engine, Level, Limits, Options,
    tuning::{Network, Tuning},
};
use wuzi_rules::{Rule, Setup, Size};

use crate::{duel::Trial, games::Played, tally::Verdict, train::Course};

#[derive(Parser)]
#[command(about)]
struct Cli {
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs or resumes the loop of self-play and fitting, then tests the new network
    Train(Course),
    /// Tunes the search's numbers in a JSON file, which starts from the built-in ones
    Tune {
        network: PathBuf,
        tuning: PathBuf,
        #[arg(long, default_value_t = 20_000)]
        nodes: u64,
        #[arg(long, default_value_t = 5_000)]
        pairs: u32,
    },
    /// Tests whether one network and search is stronger than another, and fails if it is not
    Duel {
        #[arg(num_args = 2, required = true)]
        networks: Vec<PathBuf>,
        /// A JSON file of the search's numbers for the first side, then for the second
        #[arg(long)]
        tuning: Vec<PathBuf>,
        #[arg(long, default_value_t = 10_000)]
        nodes: u64,
        /// The gain in Elo to test for
        #[arg(long, default_value_t = 15.0)]
        gain: f64,
        /// The most pairs of games
        #[arg(long, default_value_t = 5_000)]
        pairs: u32,
    },
    /// Writes openings that are balanced under a rule, one to a line
    Openings {
        rule: Rule,
        #[arg(long, default_value = "15")]
        size: Size,
        #[arg(long, default_value_t = 150)]
        count: usize,
        #[arg(long, default_value_t = 100_000)]
        nodes: u64,
    },
    /// Compares the chances that the engine gives with how its own games end
    Chances {
        #[arg(long, default_value_t = 20_000)]
        nodes: u64,
        #[arg(long, default_value_t = 1_000)]
        games: usize,
    },
    /// Writes quick games between the lower levels, to mine puzzles from
    Spar {
        games: PathBuf,
        #[arg(long, default_value_t = 1_000)]
        count: usize,
    },
    /// Mines a book of puzzles from games
    Puzzles {
        book: PathBuf,
        #[arg(required = true)]
        games: Vec<PathBuf>,
        /// The most positions for one proof
        #[arg(long, default_value_t = 8_000)]
        nodes: u64,
    },
    /// Plays a level against the one below, or level 1 against a model of a novice
    Level {
        level: Level,
        #[arg(long, default_value_t = 200)]
        pairs: usize,
    },
    /// Plays out won positions, one `{"moves":"h8 i9 ..."}` to a line, against a Gomocup program
    Tactics {
        file: PathBuf,
        defender: PathBuf,
        #[arg(long, default_value_t = 100)]
        ms: u64,
    },
    /// Times the reply to each first move
    Deadline {
        #[arg(long, default_value_t = 100)]
        ms: u64,
        #[arg(long, default_value_t = 1)]
        threads: usize,
    },
}

fn read_tuning(path: Option<&Path>) -> Result<Tuning> {
    let parse =
        |path| serde_json::from_slice(&files::read(path)?).context("not the search's numbers");
    path.map_or(Ok(Tuning::default()), parse)
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    let random = &mut StdRng::seed_from_u64(cli.seed);
    match cli.command {
        Command::Train(course) => course.run(cli.seed),
        Command::Tune { network, tuning: path, nodes, pairs } => {
            let network = Arc::new(files::load(&network)?);
            let start = read_tuning(path.exists().then_some(&path))?;
            let keep = |tuning| files::replace(&path, &serde_json::to_vec_pretty(&tuning)?);
            spsa::tune(&network, start, (Limits::nodes(nodes), pairs), random, keep)
        }
        Command::Duel { networks, tuning, nodes, gain, pairs } => {
            let side = |side: usize| {
                let network: Network = files::load(&networks[side])?;
                let tuning = read_tuning(tuning.get(side).map(PathBuf::as_path))?;
                anyhow::Ok(duel::small_engine(Arc::new(network), tuning))
            };
            let trial = Trial { limits: Limits::nodes(nodes), gain, most_pairs: pairs };
            let tally = trial.run([side(0)?, side(1)?], random);
            println!("{tally}");
            anyhow::ensure!(tally.verdict(gain) == Some(Verdict::Accepted), "no gain was shown");
            Ok(())
        }
        Command::Openings { rule, size, count, nodes } => {
            let (setup, mut engine) =
                (Setup { rule, size, ..Setup::default() }, Engine::new(Options::default()));
            for _ in 0..count {
                let game = openings::balanced(setup, &mut engine, nodes, random);
                println!(
                    "{}",
                    game.moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
                );
            }
            Ok(())
        }
        Command::Chances { nodes, games } => {
            print!("{}", chances::measure(Limits::nodes(nodes), games, random));
            Ok(())
        }
        Command::Spar { games, count } => {
            let mut file = File::create(games)?;
            let mut engine = Engine::new(Level::MIN.options(cli.seed));
            (0..count).try_for_each(|_| spar::game(&mut engine, random).append_to(&mut file))
        }
        Command::Puzzles { book, games, nodes } => {
            let games: Vec<_> =
                games.iter().map(|path| Played::read_all(path)).collect::<Result<_>>()?;
            let puzzles = puzzles::mine(games.concat(), nodes, random);
            anyhow::ensure!(!puzzles.is_empty(), "those games hold no puzzle");
            println!("{}", puzzles::summary(&puzzles));
            files::replace(&book, &wuzi_train::Book::write(puzzles)?)
        }
        Command::Level { level, pairs } => measure::level(level, pairs, random),
        Command::Tactics { file, defender, ms } => measure::tactics(
            &String::from_utf8(files::read(&file)?)?,
            &defender,
            Duration::from_millis(ms),
        ),
        Command::Deadline { ms, threads } => {
            measure::deadline(Duration::from_millis(ms), threads);
            Ok(())
        }
    }
}
