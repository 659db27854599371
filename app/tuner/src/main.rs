//! Fits the engine's network and search to its own games. docs/engine.md gives the recipe.

mod fit;
mod games;
mod gradient;
mod measure;
mod model;
mod puzzles;
mod selfplay;
mod spar;
mod spsa;
mod tally;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_engine::{
    Engine, Level, Limits,
    tuning::{self, Network, Tuning},
};
use wuzi_rules::Setup;

use crate::{games::Played, model::Model, spsa::Nudge, tally::Tally};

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
    /// Adds self-play games to a file
    Play {
        network: PathBuf,
        games: PathBuf,
        #[arg(long, default_value_t = 5_000)]
        nodes: u64,
        #[arg(long, default_value_t = 60)]
        seconds: u64,
        /// Also tunes the search, whose numbers this JSON file holds
        #[arg(long)]
        tune: Option<PathBuf>,
    },
    /// Fits a model (a new one, if there is no such file) to games, and writes its network
    Fit {
        model: PathBuf,
        network: PathBuf,
        games: Vec<PathBuf>,
        #[arg(long, default_value_t = 3)]
        epochs: usize,
        #[arg(long, default_value_t = 0.003)]
        rate: f32,
    },
    /// Plays one network and search against another, on 15x15 freestyle
    Duel {
        #[arg(num_args = 2, required = true)]
        networks: Vec<PathBuf>,
        /// A JSON file of the search's numbers for the first side, then for the second
        #[arg(long)]
        tuning: Vec<PathBuf>,
        #[arg(long, default_value_t = 10_000)]
        nodes: u64,
        #[arg(long, default_value_t = 200)]
        pairs: usize,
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

/// Hours of work may be in the old file, so it stays until the new one is whole.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_added_extension("new");
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_network(path: &Path) -> Result<Arc<Network>> {
    Ok(Arc::new(postcard::from_bytes(&read(path)?).context("not a network")?))
}

fn read_tuning(path: Option<&PathBuf>) -> Result<Tuning> {
    path.map_or(Ok(Tuning::default()), |path| Ok(serde_json::from_slice(&read(path)?)?))
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    let random = &mut StdRng::seed_from_u64(cli.seed);
    match cli.command {
        Command::Play { network, games, nodes, seconds, tune } => {
            let file = File::options().create(true).append(true).open(games)?;
            let limits = Limits::nodes(nodes);
            play(read_network(&network)?, file, limits, Duration::from_secs(seconds), tune, random)
        }
        Command::Fit { model: path, network, games, epochs, rate } => {
            let games: Vec<_> =
                games.iter().map(|path| Played::read_all(path)).collect::<Result<_>>()?;
            let mut model = match path.exists() {
                true => postcard::from_bytes(&read(&path)?).context("not a model")?,
                false => Model::new(random),
            };
            fit::fit(&mut model, &games.concat(), epochs, rate, random);
            replace(&path, &postcard::to_stdvec(&model)?)?;
            replace(&network, &postcard::to_stdvec(&model.network())?)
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
            println!("{}", puzzles::summary(&puzzles));
            replace(&book, &wuzi_train::Book::write(puzzles)?)
        }
        Command::Level { level, pairs } => measure::level(level, pairs, random),
        Command::Tactics { file, defender, ms } => measure::tactics(
            &String::from_utf8(read(&file)?)?,
            &defender,
            Duration::from_millis(ms),
        ),
        Command::Deadline { ms, threads } => {
            measure::deadline(Duration::from_millis(ms), threads);
            Ok(())
        }
        Command::Duel { networks, tuning, nodes, pairs } => {
            let side = |side: usize| {
                let mut engine = selfplay::small_engine(read_network(&networks[side])?, 0);
                tuning::set_tuning(&mut engine, read_tuning(tuning.get(side))?);
                anyhow::Ok(engine)
            };
            let (mut first, mut second, mut tally) = (side(0)?, side(1)?, Tally::default());
            for _ in 0..pairs {
                let game = selfplay::opening(Setup::default(), &mut first, 0.15, random);
                let limits = Limits::nodes(nodes);
                let as_black =
                    selfplay::play(game.clone(), [&mut first, &mut second], limits, None).1;
                let as_white =
                    1.0 - selfplay::play(game, [&mut second, &mut first], limits, None).1;
                tally.add_pair(as_black + as_white);
            }
            println!("{tally}");
            Ok(())
        }
    }
}

fn play(
    network: Arc<Network>,
    mut file: File,
    limits: Limits,
    duration: Duration,
    tune: Option<PathBuf>,
    random: &mut StdRng,
) -> Result<()> {
    let mut tuning = read_tuning(tune.as_ref().filter(|path| path.exists()))?;
    let [mut first, mut second] =
        [0, 1].map(|_| selfplay::small_engine(network.clone(), random.random()));
    let (start, mut games, mut positions) = (Instant::now(), 0, 0);
    while start.elapsed() < duration {
        let nudge = Nudge::new(tuning, random)?;
        let [up, down] = nudge.rivals(tuning)?;
        tuning::set_tuning(&mut first, up);
        tuning::set_tuning(&mut second, down);
        // Some lopsided openings teach the network what those look like.
        let tolerance = if random.random_bool(0.2) { 0.5 } else { 0.25 };
        let game = selfplay::opening(selfplay::mixed_setup(random), &mut first, tolerance, random);
        let pair = [
            selfplay::play(game.clone(), [&mut first, &mut second], limits, Some(random)),
            selfplay::play(game, [&mut second, &mut first], limits, Some(random)),
        ];
        for (played, _) in &pair {
            played.append_to(&mut file)?;
            games += 1;
            positions += played.searches.len();
        }
        if tune.is_some() {
            tuning = nudge.step(tuning, 2.0 * (pair[0].1 - pair[1].1))?;
        }
    }
    println!("{games} games, {positions} positions");
    tune.map_or(Ok(()), |path| replace(&path, &serde_json::to_vec_pretty(&tuning)?))
}
