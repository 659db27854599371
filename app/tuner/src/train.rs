//! The training loop: play, fit, and play on with the result. All that it has done is in one
//! folder, so it can be stopped at any moment and started again.

use std::{
    collections::{BTreeSet, VecDeque},
    fs::{self, File},
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use clap::Args;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_engine::{
    Limits,
    tuning::{Network, Tuning},
};

use crate::{
    duel::{self, Trial},
    files,
    games::Played,
    learn::{self, Model, Schedule},
    selfplay,
    tally::Verdict,
};

/// The gain in Elo that a new network is tested for.
const GAIN: f64 = 15.0;

#[derive(Args, Clone)]
pub struct Course {
    /// Holds the games, the model, its `latest` network, and the `best` that has passed a test
    pub folder: PathBuf,
    /// How many more rounds to play
    #[arg(long, default_value_t = 10)]
    pub rounds: usize,
    /// The positions to play in a round
    #[arg(long, default_value_t = 500_000)]
    pub positions: usize,
    /// The nodes after which a search goes no deeper
    #[arg(long, default_value_t = 1_000)]
    pub nodes: u64,
    /// How many rounds' games are fitted to
    #[arg(long, default_value_t = 16)]
    pub window: usize,
    /// How many positions are fitted for each that is played
    #[arg(long, default_value_t = 6)]
    pub reuse: usize,
    #[arg(long, default_value_t = 0.003)]
    pub rate: f32,
    #[arg(long, default_value_t = 1)]
    pub threads: usize,
    /// The most pairs of games in the closing test
    #[arg(long, default_value_t = 3_000)]
    pub pairs: u32,
    /// Starts from random weights and not from the built-in network, as a new design must. The
    /// test is then against the model that the run began with
    #[arg(long)]
    pub from_nothing: bool,
}

/// A round, as its games come in from all threads. They are read back afterwards: kept as they
/// came, they would lie scattered among the searches' memory, and take ten times the room.
struct Round {
    file: File,
    positions: usize,
    player: Arc<Network>,
}

impl Course {
    fn games_file(&self, round: usize) -> PathBuf {
        self.folder.join(format!("games-{round:04}"))
    }

    /// Old ones may have been deleted.
    fn rounds_played(&self) -> Result<BTreeSet<usize>> {
        let mut rounds = BTreeSet::new();
        for entry in fs::read_dir(&self.folder)? {
            let name = entry?.file_name();
            rounds.extend(
                name.to_str().and_then(|it| it.strip_prefix("games-")?.parse::<usize>().ok()),
            );
        }
        Ok(rounds)
    }

    pub fn run(&self, seed: u64) -> Result<()> {
        fs::create_dir_all(&self.folder).context("cannot make the folder")?;
        let played = self.rounds_played()?;
        let first = played.last().map_or(0, |last| last + 1);
        // Each start plays games of its own.
        let random = &mut StdRng::seed_from_u64(seed ^ (first as u64) << 32);
        let mut window: VecDeque<_> = (played.into_iter().rev())
            .map(|round| Played::read_all(&self.games_file(round)))
            // A run that was stopped during a fit leaves a round with no games.
            .filter(|games| !games.as_ref().is_ok_and(Vec::is_empty))
            .take(self.window)
            .collect::<Result<_>>()?;
        let [model_file, best_file] = ["model", "best"].map(|name| self.folder.join(name));
        let mut model = match (model_file.exists(), self.from_nothing) {
            (true, _) => files::load(&model_file)?,
            (false, true) => Model::random(random),
            (false, false) => Model::nearest(&Network::built_in()),
        };
        let best = match (best_file.exists(), self.from_nothing) {
            (true, _) => Arc::new(files::load(&best_file)?),
            (false, true) => Arc::new(model.network()),
            (false, false) => Network::built_in(),
        };

        for number in first..first + self.rounds {
            let file = File::create_new(self.games_file(number))?;
            let player = Arc::new(model.network());
            let round = Mutex::new(Round { file, positions: 0, player });
            // One thread fits to the earlier rounds while the others play this one.
            std::thread::scope(|scope| {
                let helper = |seed| {
                    let round = &round;
                    scope.spawn(move || self.play(round, &mut StdRng::seed_from_u64(seed)))
                };
                let helpers: Vec<_> = (1..self.threads).map(|_| helper(random.random())).collect();
                if !window.is_empty() {
                    self.fit(&mut model, &window, random)?;
                    round.lock().expect("no thread panics").player = Arc::new(model.network());
                }
                self.play(&round, random)?;
                helpers.into_iter().try_for_each(|helper| helper.join().expect("no thread panics"))
            })?;
            let games = Played::read_all(&self.games_file(number))?;
            let positions = round.into_inner().expect("no thread panics").positions;
            println!("round {number}: {} games, {positions} positions", games.len());
            window.push_front(games);
            window.truncate(self.window);
        }
        self.fit(&mut model, &window, random)?;
        self.test(model.network(), best, random)
    }

    fn play(&self, round: &Mutex<Round>, random: &mut StdRng) -> Result<()> {
        let lock = || round.lock().expect("no thread panics");
        while lock().positions < self.positions {
            let player = lock().player.clone();
            let game = selfplay::game(&player, self.nodes, random);
            let mut round = lock();
            game.append_to(&mut round.file)?;
            round.positions += game.searches.len();
        }
        Ok(())
    }

    fn fit(
        &self,
        model: &mut Model,
        window: &VecDeque<Vec<Played>>,
        random: &mut StdRng,
    ) -> Result<()> {
        let games: Vec<_> = window.iter().flatten().collect();
        // A model that went through a few games many times would learn them by heart.
        let played = games.iter().map(|game| game.searches.len()).sum::<usize>();
        let schedule =
            Schedule { positions: played.min(self.reuse * self.positions), rate: self.rate };
        println!("fitted: {}", learn::fit(model, &games, schedule, random));
        files::save(&self.folder.join("model"), model)?;
        files::save(&self.folder.join("latest"), &model.network())
    }

    fn test(&self, latest: Network, best: Arc<Network>, random: &mut StdRng) -> Result<()> {
        let latest = Arc::new(latest);
        let engines = [latest.clone(), best].map(|it| duel::small_engine(it, Tuning::default()));
        let trial =
            Trial { limits: Limits::nodes(2 * self.nodes), gain: GAIN, most_pairs: self.pairs };
        let tally = trial.run(engines, random);
        if tally.verdict(GAIN) == Some(Verdict::Accepted) {
            println!("the latest is now the best: {tally}");
            return files::save(&self.folder.join("best"), &*latest);
        }
        println!("the best stays, and the latest scored {tally}");
        Ok(())
    }
}
