//! A Swiss among bots on hosts of their own, and the pairing of the largest field.

use std::{
    collections::HashMap,
    process::Command,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::Value;
use wuzi_client::tournament::MAX_ENTRANTS;
use wuzi_scoring::{Format, Leg, MAX_SWISS_ROUNDS, Next, Sheet};
use wuzi_tests::{Host, Lab, Process, program};

use crate::{report, timed};

const BOTS: usize = 32;
const ROUNDS: usize = 5;
const PLAYING: &str = "bot --event Cup --level 1 --pace 500";
const BETWEEN_FAULTS: Duration = Duration::from_secs(2);
const LONGEST_CUT_MS: u64 = 16_000;
const LONGEST_RUN: Duration = Duration::from_secs(30 * 60);

pub fn pairing() {
    for (players, rounds) in [(MAX_ENTRANTS, 7), (MAX_ENTRANTS, MAX_SWISS_ROUNDS), (20, 19)] {
        let mut timings = Vec::new();
        for seed in 0..20 {
            let mut random = StdRng::seed_from_u64(seed);
            let mut sheet = Sheet::new(Format::Swiss { rounds }, 1, seed);
            sheet.is_active = vec![true; players];
            for round in 0..rounds.into() {
                let mut next = Next::Waiting;
                timings.push(timed(|| next = sheet.next()));
                let Next::Rounds(proposals) = next else { panic!("{next:?} with seed {seed}") };
                sheet.add_round(&proposals[0]);
                for encounter in &mut sheet.rounds[round].encounters {
                    let winner = encounter.players.get(random.random_range(0..11) / 5).copied();
                    encounter.legs[0] = Leg::Played { winner };
                }
            }
        }
        report(&format!("pairing {players} players, in a Swiss of {rounds} rounds"), timings);
    }
}

/// A program on its own host, with all that it has printed in any of its lives.
struct Member {
    host: Host,
    arguments: String,
    process: Process,
    lines: Vec<(Value, Instant)>,
    cut_until: Option<Instant>,
}

impl Member {
    fn start(host: Host, arguments: &str) -> Self {
        let process = host.run(arguments);
        Self { host, arguments: arguments.into(), process, lines: Vec::new(), cut_until: None }
    }

    fn printed(&self, event: &'static str) -> impl Iterator<Item = &(Value, Instant)> {
        self.lines.iter().filter(move |(line, _)| line["event"] == event)
    }

    fn restart(&mut self) {
        self.process.kill();
        self.lines.extend(self.process.take_timed_lines());
        self.process = self.host.run(&self.arguments);
    }

    /// What its own file says, once it has exited.
    fn final_report(&mut self) -> Value {
        assert!(self.process.exit_status().success(), "{} failed", self.host.name);
        let file = self.printed("closed").last().unwrap().0["file"].as_str().unwrap();
        Process::spawn(Command::new(program("wuzi")).args(["event", "show", "--json", file]))
            .wait_for(|_| true)
    }
}

pub fn swiss() {
    let bots = std::env::var("WUZI_BENCH_BOTS").map_or(BOTS, |count| count.parse().unwrap());
    let calm = play(bots, false);
    report("a game's last move, until every entrant has the posted result", delays(&calm[1..]));
    play(bots, true);
}

/// The director comes first. Panics unless all end with the same file, and every game is proven.
fn play(bots: usize, has_faults: bool) -> Vec<Member> {
    let (mut lab, mut random) = (Lab::default(), StdRng::seed_from_u64(0));
    let directing = format!(
        "event run --title Cup --format swiss --players {bots} --rounds {ROUNDS} --games-per-pairing 1"
    );
    let mut members = vec![Member::start(lab.host("desk"), &directing)];
    members
        .extend((0..bots).map(|number| Member::start(lab.host(&format!("bot{number}")), PLAYING)));
    let (start, mut next_fault) = (Instant::now(), Instant::now());
    let (mut kills, mut cuts, mut at_director) = (0, 0, 0);
    while members.iter().any(|member| member.printed("closed").next().is_none()) {
        assert!(start.elapsed() < LONGEST_RUN, "the tournament is stuck");
        std::thread::sleep(Duration::from_millis(100));
        // Whoever is cut off when the others go home has nobody to learn the end from.
        let round =
            members[0].printed("round").filter_map(|(line, _)| line["round"].as_u64()).max();
        let is_open_season = round.is_some_and(|round| round < ROUNDS as u64);
        for member in &mut members {
            member.lines.extend(member.process.take_timed_lines());
            if member
                .cut_until
                .take_if(|until| *until <= Instant::now() || !is_open_season)
                .is_some()
            {
                member.host.mend();
            }
        }
        if has_faults && is_open_season && next_fault <= Instant::now() {
            next_fault = Instant::now() + BETWEEN_FAULTS;
            let victim = if random.random_ratio(1, 6) { 0 } else { random.random_range(1..=bots) };
            let member = &mut members[victim];
            at_director += usize::from(victim == 0);
            if member.cut_until.is_some() || random.random_bool(0.5) {
                member.restart();
                kills += 1;
            } else {
                member.host.block("");
                member.cut_until = Some(
                    Instant::now() + Duration::from_millis(random.random_range(0..LONGEST_CUT_MS)),
                );
                cuts += 1;
            }
        }
    }
    let took = start.elapsed();
    let reports: Vec<Value> = members.iter_mut().map(Member::final_report).collect();
    assert!(reports.iter().all(|report| *report == reports[0]), "the copies differ");
    let games = reports[0]["games"].as_array().unwrap();
    assert_eq!(games.len(), bots / 2 * ROUNDS);
    assert!(games.iter().all(|game| game["by"] == "log"), "{}", reports[0]["decisions"]);
    println!(
        "{bots} bots play {} games in {took:.0?} through {kills} kills and {cuts} cuts, {at_director} of them the \
         director's: every result is from a log, and all copies agree",
        games.len()
    );
    members
}

/// For each game, from the first sight of its last move to the last sight of its result.
fn delays(entrants: &[Member]) -> Vec<Duration> {
    let mut ends: HashMap<&Value, Instant> = HashMap::new();
    for entrant in entrants {
        let mut last_move = None;
        for (line, at) in &entrant.lines {
            if line["event"] == "move" {
                last_move = Some(*at);
            } else if let Some(at) = last_move.filter(|_| line["event"] == "finished") {
                ends.entry(&line["game"]).and_modify(|end| *end = at.min(*end)).or_insert(at);
            }
        }
    }
    let known_to_all = |game: &Value| {
        let sight = |entrant: &Member| {
            entrant.printed("result").find(|(line, _)| line["game"] == *game).unwrap().1
        };
        entrants.iter().map(sight).max().unwrap()
    };
    ends.into_iter().map(|(game, end)| known_to_all(game) - end).collect()
}
