//! A hall of bots that play on while they are killed and cut off at random.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::Value;
use wuzi_protocol::log::Log;

use crate::{Host, Lab, PATIENCE, Process, poll};

const BOTS: usize = 8;
/// The first bots are cut off but never killed, so that their memory can be watched.
const SURVIVORS: usize = 2;
const PLAYING: &str = "bot --level 2 --pace 15";
const BETWEEN_FAULTS: Duration = Duration::from_millis(700);

#[derive(Debug, Default)]
pub struct Soaked {
    pub games: usize,
    pub kills: usize,
    pub cuts: usize,
}

#[derive(Default)]
struct Reported {
    players: [String; 2],
    /// By sequence number.
    points: BTreeMap<u64, String>,
    is_finished: bool,
}

struct Bot {
    host: Host,
    process: Process,
    /// The one that its moves belong to.
    game: String,
    cut_until: Option<Instant>,
}

impl Bot {
    fn report_to(&mut self, games: &mut BTreeMap<String, Reported>) {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        for line in self.process.take_lines() {
            if line["event"] == "started" {
                self.game = text(&line["game"]);
                games.entry(self.game.clone()).or_default().players =
                    [text(&line["black"]), text(&line["white"])];
            } else if line["event"] == "finished" {
                games.get_mut(&text(&line["game"])).unwrap().is_finished = true;
            } else if line["event"] == "move" {
                let points = &mut games.get_mut(&self.game).unwrap().points;
                let earlier = points.insert(line["seq"].as_u64().unwrap(), text(&line["point"]));
                assert!(
                    earlier.is_none_or(|earlier| line["point"] == earlier),
                    "{} forked",
                    self.game
                );
            }
        }
    }
}

/// Panics if a game is lost or forked, or a log does not verify. `watch` is given the number of
/// games finished and the survivors' process ids.
pub fn soak(wanted: usize, seed: u64, mut watch: impl FnMut(usize, [u32; SURVIVORS])) -> Soaked {
    let (mut lab, mut random) = (Lab::default(), StdRng::seed_from_u64(seed));
    let seeking = format!("{PLAYING} --seek");
    let mut bots: [Bot; BOTS] = std::array::from_fn(|number| {
        let host = lab.host(&format!("bot{number}"));
        Bot { process: host.run(&seeking), host, game: String::new(), cut_until: None }
    });
    let (mut games, mut soaked) = (BTreeMap::<String, Reported>::new(), Soaked::default());
    let (mut finished, mut progressed_at) = (0, Instant::now());
    while finished < wanted {
        std::thread::sleep(BETWEEN_FAULTS);
        for bot in &mut bots {
            bot.report_to(&mut games);
            assert!(bot.process.is_running(), "{} has stopped by itself", bot.host.name);
            bot.cut_until
                .take_if(|until| *until <= Instant::now())
                .into_iter()
                .for_each(|_| bot.host.mend());
        }
        let victim = random.random_range(0..BOTS);
        let bot = &mut bots[victim];
        if victim >= SURVIVORS && random.random_bool(0.7) {
            bot.process.kill();
            bot.report_to(&mut games);
            bot.process = bot.host.run(&seeking);
            soaked.kills += 1;
        } else if bot.cut_until.is_none() {
            bot.host.block("");
            // A few cuts outlast the connections.
            let longest = if random.random_bool(0.08) { 16_000 } else { 2_000 };
            bot.cut_until =
                Some(Instant::now() + Duration::from_millis(random.random_range(0..longest)));
            soaked.cuts += 1;
        }
        let count = games.values().filter(|game| game.is_finished).count();
        if std::mem::replace(&mut finished, count) < count {
            progressed_at = Instant::now();
        }
        assert!(progressed_at.elapsed() < PATIENCE, "no game ends any more");
        watch(finished, std::array::from_fn(|survivor| bots[survivor].process.id()));
    }

    // Started again without --seek, they finish what is open and begin nothing new.
    for bot in &mut bots {
        bot.process.kill();
        bot.report_to(&mut games);
        bot.cut_until.take().into_iter().for_each(|_| bot.host.mend());
    }
    bots.iter_mut().for_each(|bot| bot.process = bot.host.run(PLAYING));
    for (id, reported) in &games {
        let [black, white] = reported.players.each_ref().map(|name| {
            let host = &bots.iter().find(|bot| bot.host.name == *name).unwrap().host;
            let file = host.folder.join("games").join(format!("{id}.wuzi"));
            let is_certified = |log: &Log| log.outcome().is_some_and(|outcome| outcome.certified);
            poll(&format!("{name} to hold {id} certified"), || {
                wuzi_client::read_log(&file).ok().filter(is_certified)
            })
        });
        assert_eq!(
            (black.position().head, black.outcome()),
            (white.position().head, white.outcome()),
            "{id}"
        );
        let moves = black.position().game.moves();
        assert!(
            reported
                .points
                .iter()
                .all(|(&seq, point)| moves[seq as usize - 1].to_string() == *point),
            "{id}"
        );
    }
    Soaked { games: games.len(), ..soaked }
}
