//! Whole tournaments through random trouble. `WUZI_SEEDS=A..B` names other seeds.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    panic::catch_unwind,
    time::Duration,
};

use rand::{RngExt, seq::IndexedRandom};
use wuzi_protocol::log::Reason;
use wuzi_tournament::{
    Alarm, Conduct, Decided, Direction, Format, LegState, LegView, Participation, Source, Stage,
    TournamentView, Verdict, file,
};

use crate::{
    cheats,
    machine::{Disk, Habit, log_of},
    world::{Faults, World},
};

const SEEDS: Range<u64> = 0..25;
const EXPECTED: &str = "swiss round-robin league knockout arena slept killed power-cut full-disk \
    split old-backup late handed-over forked forfeit provisional garbage replayed oversized forged \
    friendly impostor boast false-result unsigned-admission branch";

struct Run {
    world: World,
    /// Machines 1 up to here enter at once. The next comes late, and the last only looks on.
    entrants: usize,
    cheat: Option<usize>,
    is_director_dishonest: bool,
    /// One machine's, to come back with.
    backup: Option<(usize, Disk)>,
    may_fork: bool,
    met: BTreeSet<&'static str>,
}

fn legs(view: &TournamentView) -> impl Iterator<Item = &LegView> {
    view.rounds.iter().flat_map(|round| &round.encounters).flat_map(|encounter| &encounter.legs)
}

impl Run {
    fn new(seed: u64) -> Self {
        let entrants = 2 + (seed / 5 % 4) as usize;
        let mut world = World::new(entrants + 3, Habit::Bot, seed);
        let (name, format) = [
            ("swiss", Format::Swiss { rounds: 4 }),
            ("round-robin", Format::RoundRobin { cycles: 1, is_league: false }),
            ("league", Format::RoundRobin { cycles: 2, is_league: true }),
            ("knockout", Format::Knockout),
            ("arena", Format::Arena { minutes: 1 }),
        ][(seed % 5) as usize];
        let plays = world.random.random_bool(0.5);
        for index in 0..=entrants {
            if index == 0 || world.random.random_bool(0.4) {
                world.machines[index].habit = Habit::Prompt;
            }
        }
        world.machines[entrants + 2].habit = Habit::Idle;
        (0..=entrants).chain([entrants + 2]).for_each(|index| world.launch(index));
        let conduct = Conduct {
            starts_at: Some(entrants + usize::from(plays)),
            admits_late: true,
            break_time: Duration::from_secs(4),
            no_show: Duration::from_secs(15),
            decides_alone: true,
        };
        let legs = if name == "league" { 1 } else { world.random.random_range(1..=2) };
        world.create(format, legs, conduct, plays);
        world.faults = Faults {
            max_delay_ms: world.random.random_range(0..300),
            loss: *[0.0, 0.05, 0.2].choose(&mut world.random).unwrap(),
            duplication: 0.05,
        };
        Self {
            cheat: world.random.random_bool(0.4).then_some(1),
            is_director_dishonest: world.random.random_bool(0.25),
            world,
            entrants,
            backup: None,
            may_fork: false,
            met: [name].into(),
        }
    }

    fn onlooker(&self) -> usize {
        self.entrants + 2
    }

    /// People click, and the late player arrives.
    fn go_about(&mut self) {
        let world = &mut self.world;
        for index in 1..=self.entrants {
            if world.try_view(index).is_some_and(|view| view.own.entry == Participation::None) {
                let _too_late = world.enter(index);
            }
        }
        let late = self.entrants + 1;
        if world.try_view(0).is_some_and(|view| view.rounds.len() >= 2)
            && world.machines[late].disk.events.is_empty()
            && world.machines[late].app.is_none()
        {
            world.launch(late);
        }
    }

    fn make_trouble(&mut self) -> Option<&'static str> {
        let world = &mut self.world;
        let director = world.try_view(1).map_or(0, |view| world.index_of(view.director.key));
        let anyone = world.random.random_range(0..=self.entrants);
        let target = if world.random.random_bool(0.5) { director } else { anyone };
        Some(match world.random.random_range(0..16) {
            0 => {
                world.machines[target].is_asleep = true;
                "slept"
            }
            1 => {
                world.crash(target);
                "killed"
            }
            2 => {
                world.machines[target].disk.has_fuse = true;
                "power-cut"
            }
            3 => {
                world.machines[target].disk.is_full = true;
                "full-disk"
            }
            4 | 5 => {
                let side: Vec<_> =
                    (0..world.machines.len()).filter(|_| world.random.random()).collect();
                world.split(&side);
                "split"
            }
            6..=8 => {
                let Some((index, disk)) = self.backup.clone() else {
                    self.backup = Some((target, world.machines[target].disk.clone()));
                    return None;
                };
                world.machines[index].disk = disk;
                world.launch(index);
                // It can tell that its copy is old only from someone who holds a newer.
                self.may_fork = true;
                "old-backup"
            }
            9 => {
                world.direct(director, Direction::HandOver(world.machines[anyone].key)).ok()?;
                "handed-over"
            }
            10 => {
                world.try_view(anyone).filter(|view| view.rounds.len() > 1)?;
                world.command(anyone, |feed, event, _| feed.leave(event)).ok()?;
                "left"
            }
            11 => {
                let view = world.try_view(director)?;
                let leg = *legs(&view).collect::<Vec<_>>().choose(&mut world.random)?;
                let winner = Some(leg.seats[0]);
                let verdicts =
                    [Verdict::Replay, Verdict::Correct { winner }, Verdict::Forfeit { winner }];
                let verdict = *verdicts.choose(&mut world.random)?;
                world
                    .direct(director, Direction::Decide(leg.id, verdict, "why not".parse().ok()))
                    .ok()?;
                "decided"
            }
            _ => {
                self.mend(0.6);
                return None;
            }
        })
    }

    fn mend(&mut self, chance: f64) {
        let world = &mut self.world;
        if world.random.random_bool(chance) {
            world.split(&[]);
        }
        for index in 0..world.machines.len() {
            let machine = &mut world.machines[index];
            let has_come = index <= self.entrants || !machine.disk.events.is_empty();
            if world.random.random_bool(chance) {
                (machine.is_asleep, machine.disk.is_full, machine.disk.has_fuse) =
                    Default::default();
                if machine.app.is_none() && has_come {
                    world.launch(index);
                }
            }
        }
    }

    fn cheat(&mut self) {
        let victim = self.onlooker();
        if let Some(cheat) = self.cheat {
            self.met.extend(cheats::as_entrant(&mut self.world, cheat, victim));
        }
        if self.is_director_dishonest && self.world.random.random_bool(0.2) {
            let trick = cheats::as_director(&mut self.world, victim);
            self.may_fork |= trick == Some("branch");
            self.met.extend(trick);
        }
    }

    /// What must hold on every screen at every moment.
    fn check_safety(&mut self) {
        let onlooker = self.world.machines[self.onlooker()].key;
        for index in 0..self.world.machines.len() {
            let Some(view) = self.world.try_view(index) else { continue };
            assert!(view.entrants.iter().all(|entrant| entrant.key != onlooker));
            let is_forked = view.alarms.iter().any(|alarm| matches!(alarm, Alarm::Forked { .. }));
            assert!(self.may_fork || !is_forked, "an honest director forked");
            assert!(view.decisions.iter().all(|it| it.what != Decided::EndedEarly));
            self.met.extend(is_forked.then_some("forked"));
            self.met.extend(view.entrants.iter().any(|it| it.is_late).then_some("late"));
            for leg in legs(&view) {
                let LegState::Over { by, .. } = leg.state else { continue };
                self.met.extend((by == Source::Provisional).then_some("provisional"));
                self.met.extend((by == Source::Forfeit).then_some("forfeit"));
            }
        }
    }

    fn copies(&self) -> Vec<TournamentView> {
        let held = (0..self.world.machines.len()).filter_map(|index| self.world.dossier(index));
        held.map(|dossier| dossier.view()).collect()
    }

    fn check_the_end(&mut self, director_at_healing: Option<usize>) {
        let copies = self.copies();
        let end = &copies[0];
        assert!(copies.len() > self.entrants + 1 && end.stage == Stage::Closed);
        copies.iter().for_each(|copy| assert_eq!(copy, end));
        for machine in &self.world.machines[..=self.entrants] {
            // One who was never admitted, and whose asking a backup lost, keeps no file.
            let is_entrant = end.entrants.iter().any(|entrant| entrant.key == machine.key);
            let stored = machine.disk.events.get(&end.id).map(|it| file::read(it).unwrap().view());
            assert!(stored.as_ref().map_or(!is_entrant, |stored| stored == end));
        }
        if let Some(heir) = director_at_healing {
            assert_ne!(end.director.key, self.world.machines[0].key, "taken back from {heir}");
        }

        let certified = self.world.certified();
        for (game, winner, players) in &certified {
            let is_entrant = |key| end.entrants.iter().any(|entrant| entrant.key == key);
            let Some((id, _)) = end.leg_of(*game) else {
                assert!(self.met.contains("forked"));
                assert_eq!(end.strays.contains(game), players.map(is_entrant) == [true; 2]);
                self.met.insert("stray");
                continue;
            };
            assert!(self.world.dossier(0).unwrap().proof(*game).is_some(), "a result is lost");
            let Some(leg) = end.leg(id) else { continue };
            let winner = winner.map(|seat| leg.seats[seat]);
            let counts =
                matches!(leg.state, LegState::Over { winner: shown, .. } if shown == winner);
            assert!(counts || end.alarms.contains(&Alarm::LogDisagrees(id)), "{leg:?}");
            self.met.insert(if counts { "counted" } else { "overruled" });
        }
        for log in self.world.dossier(0).unwrap().logs() {
            assert_ne!(log.outcome().unwrap().reason, Reason::Fork, "an honest player forked");
            let was_played = certified.iter().any(|(game, ..)| *game == log.id());
            assert!(was_played || self.met.contains("old-backup"), "a game that nobody played");
        }
        for items in self.world.machines.iter().flat_map(|it| it.disk.games.values()) {
            assert!(log_of(items).outcome().is_none_or(|it| it.reason != Reason::Fork));
        }
    }
}

fn simulate(seed: u64) -> BTreeSet<&'static str> {
    let mut run = Run::new(seed);
    for _ in 0..run.world.random.random_range(20..50) {
        run.go_about();
        run.cheat();
        if run.world.clock > 4000 && run.world.random.random_bool(0.6) {
            let trouble = run.make_trouble();
            run.met.extend(trouble);
        }
        run.world.run(2);
        run.check_safety();
    }

    run.mend(1.0);
    run.world.faults.loss = 0.0;
    let directors = run.copies().into_iter().map(|copy| {
        let is_handed_over =
            |it: &&wuzi_tournament::DecisionView| matches!(it.what, Decided::HandedOver(_));
        (
            copy.decisions.iter().filter(is_handed_over).count(),
            run.world.index_of(copy.director.key),
        )
    });
    // The simple case: it was handed over once, and by a director who had no old backup.
    let heir = directors.max().filter(|(count, _)| *count == 1 && !run.met.contains("old-backup"));
    let mut quiet = 0;
    for _ in 0..300 {
        run.go_about();
        run.world.run(3);
        run.check_safety();
        let machines = 0..run.world.machines.len();
        let mut views = machines.clone().filter_map(|index| run.world.try_view(index));
        let is_over = views.all(|view| view.stage.is_over());
        quiet = if is_over && !machines.clone().any(|it| run.world.is_playing(it)) {
            quiet + 1
        } else {
            0
        };
        if quiet == 6 {
            run.check_the_end(heir.map(|(_, heir)| heir));
            return run.met;
        }
    }
    let views: Vec<_> = (0..run.world.machines.len()).map(|it| run.world.try_view(it)).collect();
    panic!("it never ended: {views:#?}");
}

#[test]
fn every_honest_copy_ends_the_same_and_no_certified_result_is_lost() {
    let seeds = std::env::var("WUZI_SEEDS").map_or(SEEDS, |text| {
        let (from, to) = text.split_once("..").expect("WUZI_SEEDS is a range, such as 0..1000");
        from.parse().unwrap()..to.parse().unwrap()
    });
    let mut met = BTreeMap::<&str, u32>::new();
    let mut failed = Vec::new();
    for seed in seeds.clone() {
        match catch_unwind(|| simulate(seed)) {
            Ok(run) => run.into_iter().for_each(|what| *met.entry(what).or_default() += 1),
            Err(_) => failed.push(format!("WUZI_SEEDS={seed}..{}", seed + 1)),
        }
    }
    println!("{met:?}");
    assert!(failed.is_empty(), "rerun with {}", failed.join(" or "));
    if seeds.count() >= SEEDS.count() {
        assert!(EXPECTED.split_whitespace().all(|what| met.contains_key(what)), "{met:?}");
    }
}
