//! Random players on a hostile network. Safety is checked through the faults; then everything is
//! healed and progress is demanded.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic::catch_unwind,
};

use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom},
};
use wuzi_protocol::{
    Act, Command, DropReason, Effect, GameId, Notice, OfferKind, Status, TableView, Terms,
    log::{Item, Log, Reason, StatementKind},
    wire::Message,
};
use wuzi_rules::{Colour, Move, Opening, Rule, Seat, Setup, Size};

use crate::{
    cheat, seeds,
    world::{Faults, World},
};

const STEPS: usize = 120;

struct Simulation {
    world: World,
    terms: Terms,
    cheat: Option<usize>,
    /// Who chose to resign which game.
    resigned: BTreeSet<(usize, GameId)>,
    /// Valid logs that the cheat could show to a stranger.
    forgeries: Vec<Log>,
}

impl Simulation {
    fn new(seed: u64, send_before_store: bool) -> Self {
        let mut world = World::new(3 + usize::from(seed.is_multiple_of(4)), seed);
        let random = &mut world.random;
        let clock = ["none", "none", "1+1", "20/move"].choose(random).unwrap().parse().unwrap();
        let opening =
            if random.random() { Opening::Free } else { *Opening::ALL.choose(random).unwrap() };
        let setup = Setup {
            size: Size::MIN,
            rule: *Rule::ALL.choose(random).unwrap(),
            opening,
            passing: true,
        };
        world.faults = Faults {
            max_delay_ms: *[2, 50, 400].choose(random).unwrap(),
            loss: *[0.0, 0.01, 0.03].choose(random).unwrap(),
            duplication: *[0.0, 0.1].choose(random).unwrap(),
            is_ordered: false,
            send_before_store,
        };
        Self {
            world,
            terms: Terms { setup, clock, grace_seconds: 10, ..Terms::default() },
            cheat: seed.is_multiple_of(3).then_some(0),
            resigned: BTreeSet::new(),
            forgeries: Vec::new(),
        }
    }

    fn run(mut self) -> Vec<String> {
        for _ in 0..STEPS {
            let peer = self.world.random.random_range(0..self.world.peers.len());
            match self.world.random.random_range(0..100) {
                _ if self.world.peers[peer].node.is_none() => self.world.start(peer),
                0..10 => self.disturb(peer),
                10..20 if self.cheat == Some(peer) => self.cheat(peer),
                _ => self.behave(peer),
            }
            let pause = *[0, 0, 5, 60, 60, 300, 900, 3000].choose(&mut self.world.random).unwrap();
            self.world.run_ms(pause);
        }
        self.heal();
        self.check_nobody_honest_forked();
        self.check_spectators_agree();
        self.finish_games();
        self.check_nobody_honest_forked();
        self.check_forgeries_gain_nothing();
        self.check_convergence()
    }

    fn honest(&self) -> Vec<usize> {
        (0..self.world.peers.len()).filter(|&peer| Some(peer) != self.cheat).collect()
    }

    fn disturb(&mut self, peer: usize) {
        let world = &mut self.world;
        let other = (peer + world.random.random_range(1..world.peers.len())) % world.peers.len();
        match world.random.random_range(0..10) {
            0..3 => world.peers[peer].fuse = Some(world.random.random_range(0..6)),
            3 => world.crash(peer),
            4..6 => world.cut(peer, other),
            6 => world.run(12),
            _ => (0..world.peers.len()).for_each(|other| world.heal(peer, other)),
        }
    }

    fn cheat(&mut self, cheat: usize) {
        let world = &mut self.world;
        let Some(&game) = world.peers[cheat].disk.keys().choose(&mut world.random) else { return };
        let Some((mut log, item)) = cheat::forge(world, cheat, game) else { return };
        if log.insert(&item).is_ok() {
            self.forgeries.push(log);
        }
        for victim in (0..world.peers.len()).filter(|&victim| victim != cheat) {
            if world.random.random_bool(0.5) {
                world.inject(cheat, victim, &Message::Items { game, items: vec![item.clone()] });
            }
        }
    }

    fn behave(&mut self, peer: usize) {
        let (terms, world) = (self.terms, &mut self.world);
        let (hall, tables) = (world.node(peer).hall_view(), world.node(peer).table_views());
        let random = &mut world.random;
        let other = world.peers.choose(random).unwrap().key;
        let (seat, roll) = (*Seat::BOTH.choose(random).unwrap(), random.random_range(0..20));
        let own = || tables.iter().rev().filter(|table| table.seat.is_some());
        let table = own().find(|table| table.is_running);
        let table = table.or_else(|| own().find(|table| table.is_my_turn() && roll < 4));
        let command = match (table, hall.requests.first(), roll) {
            (Some(table), ..) => Command::Act(table.id, self.choose_act(table)),
            (_, Some(&(asker, _)), 0..16) => Command::Accept(asker),
            (_, Some(&(asker, _)), _) => Command::Decline(asker),
            (_, _, 0..5) => Command::Challenge { peer: other, terms, seat },
            (_, _, 5..9) => Command::Seek(terms),
            (_, _, 9) => Command::OpenRoom { terms, seat },
            (_, _, 10..12) => Command::JoinRoom(other),
            (_, _, 12) => Command::Withdraw,
            (_, _, 13..17) => Command::Watch(other),
            _ => tables.last().map_or(Command::Withdraw, |table| Command::Rematch(table.id)),
        };
        if let Command::Act(game, Act::Resign) = command {
            self.resigned.insert((peer, game));
        }
        // Refusals are part of the exercise.
        let _ = self.world.command(peer, command);
    }

    fn choose_act(&mut self, table: &TableView) -> Act {
        let random = &mut self.world.random;
        match random.random_range(0..60) {
            0..30 if table.offers.received.is_some() => Act::Answer { accept: random.random() },
            0..40 if table.next_claim.is_some() => Act::Claim,
            40..43 => Act::Offer(OfferKind::Takeback),
            43..46 => Act::Offer(OfferKind::Draw),
            46 => Act::Offer(OfferKind::Restart),
            47 => Act::Resign,
            48..51 => Act::Play(Move::Pass),
            _ => next_stone(table),
        }
    }

    fn heal(&mut self) {
        let world = &mut self.world;
        world.faults.loss = 0.0;
        for peer in 0..world.peers.len() {
            world.peers[peer].fuse = None;
            if world.peers[peer].node.is_none() {
                world.start(peer);
            }
        }
        for (a, b) in (0..world.peers.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            world.heal(a, b);
        }
        world.faults.max_delay_ms = 5;
        world.run(30);
        if self.cheat.is_none() {
            let seeks = |&p: &usize| matches!(world.node(p).hall_view().status, Status::Seeking(_));
            assert!(
                (0..world.peers.len()).filter(seeks).count() <= 1,
                "seekers were left unpaired"
            );
        }
    }

    fn finish_games(&mut self) {
        for peer in 0..self.world.peers.len() {
            self.world.command(peer, Command::Withdraw).unwrap();
        }
        self.world.run(1);
        for _ in 0..200 {
            let mut has_moved = false;
            for peer in 0..self.world.peers.len() {
                let tables = self.world.node(peer).table_views();
                for table in tables.iter().filter(|table| table.is_running && table.is_my_turn()) {
                    has_moved = true;
                    self.world.command(peer, Command::Act(table.id, next_stone(table))).unwrap();
                }
                self.world.run_ms(50);
            }
            if !has_moved {
                return self.world.run(1);
            }
        }
        panic!("a game never ended");
    }

    fn check_nobody_honest_forked(&self) {
        let mut written = BTreeMap::new();
        for (_, _, message) in &self.world.overheard {
            let Message::Items { game, items } = message else { continue };
            for item in items {
                let Item::Entry(entry) = item else { continue };
                let first = *written.entry(entry.body.after).or_insert(entry);
                let is_cheats = |cheat: usize| entry.is_by(self.world.peers[cheat].key, *game);
                assert!(
                    first == entry || self.cheat.is_some_and(is_cheats),
                    "an honest peer forked"
                );
            }
        }
    }

    fn check_spectators_agree(&self) {
        for peer in self.honest() {
            let Status::Watching(game) = self.world.node(peer).hall_view().status else { continue };
            let served = |player: usize| {
                self.world
                    .node(player)
                    .log(game)
                    .filter(|_| self.world.peers[player].disk.contains_key(&game))
            };
            let has_cheat =
                self.cheat.is_some_and(|c| self.world.peers[c].disk.contains_key(&game));
            if let Some(log) = self.honest().into_iter().find_map(served).filter(|_| !has_cheat) {
                assert_eq!(self.world.node(peer).log(game).map(Log::digest), Some(log.digest()));
            }
        }
    }

    /// A certified result that is not the cheat's loss must be one that the victim's own log shows.
    fn check_forgeries_gain_nothing(&mut self) {
        let Some(cheat) = self.cheat else { return };
        let key = self.world.peers[cheat].key;
        let held = self.world.peers.iter().flat_map(|peer| peer.disk.values().map(|s| s.log()));
        for mut log in std::mem::take(&mut self.forgeries).into_iter().chain(held) {
            let Some(seat) = log.header().seat_of(key) else { continue };
            let victim = self.world.index_of(log.header().players[seat.other()].key);
            let Some(truth) = self.world.peers[victim].disk.get(&log.id()) else { continue };
            // The cheat adds every statement of the victim's that fits.
            for item in truth.items.iter().filter(|item| matches!(item, Item::Statement(_))) {
                let _ = log.insert(item);
            }
            let gain =
                log.outcome().filter(|end| end.certified && end.winner != Some(seat.other()));
            let is_earned = match gain.map(|end| end.reason) {
                None => true,
                Some(Reason::Resignation) => self.resigned.contains(&(victim, log.id())),
                Some(_) => {
                    let before_any_fork = |count| crate::world::log_of(&truth.items[..count]);
                    let ended_at = truth.items.iter().position(
                        |i| matches!(i, Item::Entry(e) if Some(&e.body) == log.line().last().map(|l| l.1)),
                    );
                    ended_at.is_some_and(|at| before_any_fork(at + 1).position() == log.position())
                        && log.position().end.is_some()
                }
            };
            assert!(is_earned, "the cheat can prove {gain:?}");
        }
    }

    /// Returns how each game ended.
    fn check_convergence(&self) -> Vec<String> {
        let (world, mut endings) = (&self.world, Vec::new());
        for peer in self.honest() {
            for (game, stored) in &world.peers[peer].disk {
                let log = stored.log();
                let seat = log.header().seat_of(world.peers[peer].key).unwrap();
                let opponent = world.index_of(log.header().players[seat.other()].key);
                endings.extend(log.outcome().map(|end| format!("{:?}", end.reason)));
                if Some(opponent) == self.cheat {
                    continue;
                }
                let outcome = log.outcome().expect("every game between honest peers ends");
                assert!(stored.archived, "{outcome:?} was never settled");
                match world.peers[opponent].disk.get(game) {
                    Some(theirs) => {
                        let names =
                            |items: &[Item]| items.iter().map(Item::to_string).collect::<Vec<_>>();
                        let held = (names(&stored.items), names(&theirs.items));
                        assert_eq!(theirs.log().digest(), log.digest(), "{held:?}");
                    }
                    // They gave up waiting for it to start, and so can have played no part in it.
                    None => assert!(!log.has_written(seat.other()) && outcome.winner != Some(seat)),
                }
                let is_owed = log.position().end.is_some()
                    && !Seat::BOTH.iter().any(|&s| log.has_stated(s, StatementKind::Resignation));
                assert!(outcome.certified || !is_owed, "{outcome:?} was never sealed");
            }
            let is_honest = |key| Some(world.index_of(key)) != self.cheat;
            let blames = |notice: &Notice| matches!(notice, Notice::ItemRefused { from, .. } if is_honest(*from));
            assert!(!world.peers[peer].notices.iter().any(blames), "an honest item was refused");
            let bans = |(_, drop): &(_, Effect)| matches!(drop, Effect::Drop { peer, reason: DropReason::Abusive } if is_honest(*peer));
            assert!(!world.drops.iter().any(bans), "an honest peer was banned");
        }
        endings
    }
}

/// Fills the board from opposite ends, so that five comes soon.
pub fn next_stone(table: &TableView) -> Act {
    let game = &table.position.game;
    let (choices, lot) = (game.choices(), usize::from(table.position.head.0[0]));
    let mut legal =
        game.board().empty_points().map(|at| game.move_at(at)).filter(|&at| game.check(at).is_ok());
    let stone = if game.colour_to_move() == Colour::Black { legal.next() } else { legal.last() };
    Act::Play(
        stone
            .or(lot.checked_rem(choices.len()).map(|at| Move::Choose(choices[at])))
            .unwrap_or(Move::Pass),
    )
}

#[test]
fn honest_peers_converge_and_cheats_gain_nothing() {
    let endings = "Five TwoPasses Agreement Time Resignation Fork Disputed Aborted Restarted";
    seeds::run(|seed| Simulation::new(seed, false).run(), endings);
}

#[test]
fn the_simulator_catches_a_planted_bug() {
    let failure = |seed| catch_unwind(|| Simulation::new(seed, true).run()).err();
    let mut failures = (0..1000).filter_map(failure);
    assert!(failures.any(|panic| panic.downcast_ref() == Some(&"an honest peer forked")));
}
