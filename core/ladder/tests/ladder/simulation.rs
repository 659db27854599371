//! An office's day, with all that can go wrong in it. `WUZI_SEEDS=A..B` runs other seeds.

use std::{collections::BTreeSet, panic::catch_unwind, time::Duration};

use rand::{RngExt, seq::IndexedRandom};
use wuzi_ladder::{LadderView, Membership, file};
use wuzi_protocol::{GameId, Terms};
use wuzi_rules::Seat;

use crate::{
    liars::{flooder, forger, staller},
    play::{Game, ladder_of, person, table},
    world::{GREETING, World, seconds},
};

/// The founder and two more begin as members, with the liar. Two may join later.
const HONEST: [usize; 5] = [0, 1, 2, 4, 5];
const LIAR: usize = 3;
const OUTSIDER: usize = 6;
/// So that a view's recent games are all of them.
const MAX_GAMES: usize = 20;

struct Day {
    world: World,
    backups: Vec<Option<Vec<u8>>>,
    has_left: BTreeSet<usize>,
    games_played: usize,
    /// Those that were public, with their players.
    may_count: BTreeSet<GameId>,
    misdated: BTreeSet<GameId>,
    /// Those between two who had joined and never left, each with its players and who kept its log.
    must_count: Vec<(GameId, [usize; 2], Vec<usize>)>,
}

impl Day {
    fn membership(&self, who: usize) -> Membership {
        self.world.view(who).map_or(Membership::None, |view| view.membership)
    }

    fn play(&mut self, players: [usize; 2]) {
        let rng = &mut self.world.rng;
        let terms = Terms { private: rng.random_bool(0.1), ..Terms::default() };
        let is_misdated = rng.random_bool(0.05);
        let date = self.world.now.0 / 1000 + if is_misdated { 1 << 40 } else { 0 };
        let game = Game::new(players.map(person), date, terms);
        let loser = *Seat::BOTH.choose(rng).unwrap();
        let is_race = rng.random_bool(0.15);
        // The liar drops its losses. In a race both resign, and each holds only their own doing.
        let holders = players.into_iter().filter(|&who| who != LIAR || who != players[loser]);
        let holders: Vec<usize> = holders.collect();
        for &who in &holders {
            let own_seat = if who == players[0] { Seat::First } else { Seat::Second };
            self.world
                .finish(&game.clone().resign(if is_race { own_seat } else { loser }).log, &[who]);
        }
        self.games_played += 1;
        self.misdated.extend(is_misdated.then(|| game.log.id()));
        let is_in =
            |who| self.membership(who) == Membership::Member && !self.has_left.contains(&who);
        let are_in = players.into_iter().all(is_in);
        if !terms.private && !players.contains(&OUTSIDER) {
            self.may_count.insert(game.log.id());
            // A date in the future falls after any leaving, so the game may never be picked up.
            if are_in && !is_misdated {
                self.must_count.push((game.log.id(), players, holders));
            }
        }
    }

    fn step(&mut self) {
        let rng = &mut self.world.rng;
        let (who, other) = (rng.random_range(0..=OUTSIDER), rng.random_range(0..=OUTSIDER));
        let (rooms, is_yes) = ([(); 7].map(|()| rng.random_range(0..5) / 3), rng.random_bool(0.5));
        let (roll, torn) = (rng.random_range(0..20), rng.random_range(1..200));
        let (world, key) = (&mut self.world, person(other).key());
        match roll {
            0..8 if who != other && self.games_played < MAX_GAMES => self.play([who, other]),
            8 | 9 => world.seat(|who| rooms[who]),
            10 => world.seat(|_| 0),
            11 => {
                // What an append had not finished is gone.
                let whole = self.backups[who].as_ref().map_or(usize::MAX, Vec::len);
                let disk = world.laptops[who].disk.iter_mut();
                disk.for_each(|bytes| bytes.truncate((bytes.len() - torn).max(whole)));
                world.relaunch(who);
            }
            12 if self.backups[who].is_some() => {
                world.laptops[who].disk = self.backups[who].clone();
                world.relaunch(who);
            }
            13 if who != OUTSIDER => {
                self.has_left.insert(who);
                let _ = world.tell(who, |app, id, now| app.leave(id, now));
            }
            14..17 => {
                let _ = world.tell(other, |app, id, now| app.invite(id, now));
                world.run(seconds(1));
                for who in [who, 4 + other % 2].into_iter().filter(|&who| who != OUTSIDER) {
                    let _ = world.tell(who, |app, id, now| app.join(id, now));
                    self.backups[who] =
                        self.backups[who].take().or(world.laptops[who].disk.clone());
                }
            }
            17 => _ = world.tell(0, |app, id, now| app.exclude(id, (key, is_yes), now)),
            18 => {
                world.tell(who, |app, _, now| app.rename(format!("n{torn}").parse().unwrap(), now))
            }
            // The outsider has somehow overheard members, and says the same.
            _ => {
                let overheard = world.sent.choose(&mut world.rng).map(|it| it.frame.clone());
                overheard.into_iter().for_each(|frame| world.send(OUTSIDER, who, frame));
            }
        }
        let pause = Duration::from_millis(self.world.rng.random_range(1_000..4_000));
        self.world.run(if is_yes { pause } else { pause / 40 });
    }
}

/// Returns how many games had to count.
fn simulate(seed: u64) -> usize {
    let mut world = World::new(seed, OUTSIDER + 1, 4, &ladder_of(4));
    world.laptops[LIAR].trick = Some([staller, forger, flooder][seed as usize % 3]());
    world.loss = [0.0, 0.1, 0.4][seed as usize / 3 % 3];
    world.seat(|_| 0);
    let backups = world.laptops.iter().map(|laptop| laptop.disk.clone()).collect();
    let (has_left, may_count, misdated, must_count) = Default::default();
    let mut day =
        Day { world, backups, has_left, games_played: 0, may_count, misdated, must_count };
    (0..60).for_each(|_| day.step());

    day.world.loss = 0.0;
    day.world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    day.world.seat(|_| 0);
    day.world.run(seconds(700));
    let is_in = |who: &usize| matches!(day.membership(*who), Membership::Member | Membership::Host);
    let (world, insiders) = (&day.world, Vec::from_iter(HONEST.into_iter().filter(is_in)));
    assert!(HONEST.iter().all(|&who| day.membership(who) != Membership::Joining));
    let founders = world.view(0).unwrap();
    // With no believable date at all, each copy shows the games under its own clock's.
    let is_undated = founders.recent.iter().all(|game| day.misdated.contains(&game.id));
    let shown = |view: &LadderView| {
        let (mut rows, mut recent) = (view.rows.clone(), view.recent.clone());
        if is_undated {
            rows.iter_mut().flat_map(|row| &mut row.history).for_each(|(date, _)| *date = 0);
            recent.iter_mut().for_each(|game| game.date = 0);
        }
        (rows, recent, view.excluded.clone())
    };
    for &who in &insiders {
        assert_eq!(shown(world.view(who).unwrap()), shown(founders), "person {who}");
    }
    let stored = file::verify(world.laptops[*insiders.last().unwrap()].disk.as_ref().unwrap());
    assert_eq!(table(&stored.unwrap()).rows.len(), founders.rows.len());

    let counted: BTreeSet<GameId> = founders.recent.iter().map(|game| game.id).collect();
    assert!(counted.len() == founders.games && counted.is_subset(&day.may_count));
    let is_excluded =
        |who: &usize| founders.excluded.iter().any(|it| it.0 == world.laptops[*who].key);
    let due = day.must_count.iter().filter(|(_, players, holders)| {
        !players.iter().any(is_excluded) && holders.iter().any(|who| insiders.contains(who))
    });
    let to_outsider = world.sent.iter().filter(|it| it.to == OUTSIDER && it.from != LIAR);
    assert!(to_outsider.clone().all(|it| it.frame[0] <= GREETING));
    due.inspect(|(game, players, _)| assert!(counted.contains(game), "{players:?}")).count()
}

#[test]
fn honest_members_end_with_one_table_and_lose_no_game() {
    let text = std::env::var("WUZI_SEEDS").unwrap_or("0..60".into());
    let (from, to) = text.split_once("..").expect("WUZI_SEEDS is a range, such as 0..1000");
    let seeds = from.parse().unwrap()..to.parse::<u64>().unwrap();
    let run = |seed| {
        let run = catch_unwind(|| simulate(seed));
        run.unwrap_or_else(|_| panic!("rerun with WUZI_SEEDS={seed}..{}", seed + 1))
    };
    let games: usize = seeds.clone().map(run).sum();
    assert!(games >= 2 * seeds.count().saturating_sub(10), "only {games} games had to count");
}
