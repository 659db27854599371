//! Bots that play on while they, and any server, are killed and cut off at random.

mod site;

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::Value;
use site::Site;
use wuzi_protocol::log::{Log, Reason};
use wuzi_rules::Seat;

use crate::{Host, Lab, PATIENCE, Process, poll};

const BOTS: usize = 8;
/// The first bots are cut off but never killed, so that their memory can be watched.
const SURVIVORS: usize = 2;
const PLAYING: &str = "--level 2 --pace 15";
const BETWEEN_FAULTS: Duration = Duration::from_millis(700);
/// Online, every so many games an outage outlasts the time that a player may be absent.
const LONG_OUTAGES: (usize, Duration) = (450, Duration::from_secs(75));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Venue {
    Hall,
    Online,
}

#[derive(Debug, Default)]
pub struct Soaked {
    pub games: usize,
    /// Of those, the ones that were called off before both had moved.
    pub aborted: usize,
    pub kills: usize,
    pub cuts: usize,
    /// Of a server process or the database.
    pub outages: usize,
}

#[derive(Default)]
struct Reported {
    players: [String; 2],
    /// By sequence number.
    points: BTreeMap<u64, String>,
    is_finished: bool,
}

struct Cable {
    host: Host,
    cut_until: Option<Instant>,
}

impl Cable {
    fn new(host: Host) -> Self {
        Self { host, cut_until: None }
    }

    fn is_cut(&self) -> bool {
        self.cut_until.is_some()
    }

    fn cut(&mut self, length: Duration) {
        self.host.block("");
        self.cut_until = Some(Instant::now() + length);
    }

    fn mend_by(&mut self, time: Instant) {
        if self.cut_until.take_if(|until| *until <= time).is_some() {
            self.host.mend();
        }
    }
}

/// A few faults outlast the connections.
fn draw_length(random: &mut StdRng) -> Duration {
    let longest = if random.random_bool(0.08) { 16_000 } else { 2_000 };
    Duration::from_millis(random.random_range(0..longest))
}

struct Bot {
    cable: Cable,
    server: Option<String>,
    process: Process,
    /// The one that its moves belong to.
    game: String,
    has_logged_in: bool,
}

fn seek(host: &Host, server: Option<&str>) -> Process {
    match server {
        Some(server) => Process::spawn(&mut host.online_bot(server, PLAYING)),
        None => host.run(&format!("bot {PLAYING} --seek")),
    }
}

impl Bot {
    fn report_to(&mut self, games: &mut BTreeMap<String, Reported>) {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        for line in self.process.take_lines() {
            if line["event"] == "ticket" {
                self.has_logged_in = true;
            } else if line["event"] == "started" {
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

    fn restart(&mut self, games: &mut BTreeMap<String, Reported>) {
        self.process.kill();
        self.report_to(games);
        (self.process, self.has_logged_in) =
            (seek(&self.cable.host, self.server.as_deref()), false);
    }

    fn logs(&self) -> impl Iterator<Item = Log> {
        let files = std::fs::read_dir(self.cable.host.folder.join("games")).unwrap().flatten();
        files.filter_map(|file| wuzi_client::read_log(&file.path()).ok())
    }
}

/// Panics if a game is lost, forked or wrongly ruled, or a log does not verify. `watch` is given the
/// number of games finished and the survivors' process ids.
pub fn soak(
    venue: Venue,
    wanted: usize,
    seed: u64,
    mut watch: impl FnMut(usize, [u32; SURVIVORS]),
) -> Soaked {
    let (mut lab, mut random) = (Lab::default(), StdRng::seed_from_u64(seed));
    let mut site = (venue == Venue::Online).then(|| Site::new(&mut lab));
    let mut bots: [Bot; BOTS] = std::array::from_fn(|number| {
        let cable = Cable::new(lab.host(&format!("bot{number}")));
        let server = site.as_ref().map(|site| format!("{}:29480", site.cables[number % 2].host.ip));
        let process = seek(&cable.host, server.as_deref());
        Bot { cable, server, process, game: String::new(), has_logged_in: false }
    });
    let (mut games, mut soaked) = (BTreeMap::<String, Reported>::new(), Soaked::default());
    let (mut finished, mut progressed_at, mut long_outage_at) = (0, Instant::now(), LONG_OUTAGES.0);
    while finished < wanted {
        std::thread::sleep(BETWEEN_FAULTS);
        for bot in &mut bots {
            bot.report_to(&mut games);
            if !bot.process.is_running() {
                // One that has no game gives up on a server that is down as it starts.
                assert!(
                    site.is_some() && !bot.has_logged_in,
                    "{} has stopped",
                    bot.cable.host.name
                );
                bot.restart(&mut games);
            }
            bot.cable.mend_by(Instant::now());
        }
        site.iter_mut().for_each(|site| site.mend_by(Instant::now()));
        let victim = random.random_range(0..BOTS);
        let bot = &mut bots[victim];
        match &mut site {
            Some(site) if soaked.outages == 0 && finished > 0 || random.random_bool(0.07) => {
                let length = (finished >= long_outage_at).then_some(LONG_OUTAGES.1);
                if site.strike(length, &mut random) {
                    soaked.outages += 1;
                    long_outage_at += length.map_or(0, |_| LONG_OUTAGES.0);
                    progressed_at += length.unwrap_or_default();
                }
            }
            // Logging in and meeting again take most of the time between two faults.
            Some(_) if random.random_bool(0.75) => {}
            _ if victim >= SURVIVORS && random.random_bool(0.7) => {
                bot.restart(&mut games);
                soaked.kills += 1;
            }
            _ if !bot.cable.is_cut() => {
                bot.cable.cut(draw_length(&mut random));
                soaked.cuts += 1;
            }
            _ => {}
        }
        let count = games.values().filter(|game| game.is_finished).count();
        if std::mem::replace(&mut finished, count) < count {
            progressed_at = progressed_at.max(Instant::now());
        }
        assert!(progressed_at.elapsed() < PATIENCE, "no game ends any more");
        watch(finished, std::array::from_fn(|survivor| bots[survivor].process.id()));
    }

    // Started again without seeking, they finish what is open and begin nothing new.
    let never = Instant::now() + PATIENCE;
    site.iter_mut().for_each(|site| site.mend_by(never));
    for bot in &mut bots {
        bot.process.kill();
        bot.report_to(&mut games);
        bot.cable.mend_by(never);
    }
    bots.iter_mut().for_each(|bot| bot.process = bot.cable.host.run(&format!("bot {PLAYING}")));
    let reasons: Vec<Reason> =
        games.iter().map(|(id, reported)| check_game(id, reported, &bots)).collect();
    site.iter().for_each(|site| check_ratings(site, &bots));
    let aborted = reasons.iter().filter(|reason| !reason.is_result()).count();
    Soaked { games: games.len(), aborted, ..soaked }
}

/// Every bot comes back in time, so only the board may decide a game that both have moved in.
fn check_game(id: &str, reported: &Reported, bots: &[Bot]) -> Reason {
    let [black, white] = reported.players.each_ref().map(|name| {
        let host = &bots.iter().find(|bot| bot.cable.host.name == *name).unwrap().cable.host;
        let file = host.folder.join("games").join(format!("{id}.wuzi"));
        let is_decided = |log: &Log| {
            !log.awaits_ruling() && log.outcome().is_some_and(|outcome| outcome.certified)
        };
        poll(&format!("{name} to hold {id} certified"), || {
            wuzi_client::read_log(&file).ok().filter(is_decided)
        })
    });
    let reason = black.outcome().unwrap().reason;
    assert_eq!(black.outcome(), white.outcome(), "{id}");
    if reason == Reason::Aborted && Seat::BOTH.into_iter().any(|seat| !black.has_written(seat)) {
        return reason;
    }
    assert_eq!(black.position().head, white.position().head, "{id}");
    assert_eq!(
        black.position().end,
        black.outcome().map(|outcome| (outcome.winner, reason)),
        "{id}"
    );
    assert_ne!(reason, Reason::Time, "{id}");
    let moves = black.position().game.moves();
    assert!(
        reported.points.iter().all(|(&seq, point)| moves[seq as usize - 1].to_string() == *point),
        "{id}"
    );
    reason
}

fn check_ratings(site: &Site, bots: &[Bot]) {
    for bot in bots {
        let name = &bot.cable.host.name;
        poll(&format!("each game of {name} to be rated once"), || {
            let is_result =
                |log: &Log| log.outcome().is_some_and(|outcome| outcome.reason.is_result());
            let leaders: Vec<Value> =
                serde_json::from_str(&site.cables[0].host.page("v1/leaderboard")).ok()?;
            let standing = leaders.iter().find(|leader| leader["username"] == **name);
            let rated = standing.and_then(|standing| standing["games"].as_u64()).unwrap_or(0);
            (rated as usize == bot.logs().filter(is_result).count()).then_some(())
        });
    }
}
