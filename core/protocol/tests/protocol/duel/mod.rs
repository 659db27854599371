//! One game, mostly paired by a server, through every failure that is not a player's. Nobody may
//! lose who kept playing within the clock that they were shown; a leaver or a staller must; and the
//! game is rated exactly once.

mod line;
mod player;
mod site;
mod trouble;

use std::panic::catch_unwind;

use line::{Line, Route};
use player::{Conduct, Player};
use rand::{RngExt, seq::IndexedRandom};
use site::Site;
use trouble::Troubles;
use wuzi_protocol::{
    Command, GameId, Identity, Nonce, Terms,
    log::{self, Claim, Header, Log, Outcome, Pairing, Reason, StatementKind},
};
use wuzi_referee::Appeal;
use wuzi_rules::{Seat, Setup, Size};

use crate::{
    seeds,
    world::{Faults, World},
};

const TICK_MS: u64 = 500;
/// Far longer than any game here takes once nothing more goes wrong.
const PATIENCE_MS: u64 = 3 * 3_600_000;

/// A player with their app and their house.
struct Side {
    player: Player,
    line: Line,
    route: Route,
    /// Their app is closed, or has crashed.
    is_away: bool,
}

struct Duel {
    world: World,
    site: Option<Site>,
    game: GameId,
    sides: [Side; 2],
    troubles: Troubles,
}

impl Duel {
    fn new(seed: u64) -> Self {
        let mut world = World::new(2, seed);
        world.faults.is_ordered = true;
        let random = &mut world.random;
        let clock =
            ["none", "2+2", "2+2", "1+5", "45/move"].choose(random).unwrap().parse().unwrap();
        let setup = Setup { size: Size::MIN, ..Setup::default() };
        let terms = Terms { setup, clock, ..Terms::online() };
        let (processes, identity) =
            (random.random_range(1..=2), Identity::from_secret(random.random()));
        let (culprit, seq) = (random.random_range(0..2), random.random_range(0..9));
        let conduct =
            *[Conduct::Honest, Conduct::Honest, Conduct::Leaves(seq), Conduct::Stalls(seq)]
                .choose(random)
                .unwrap();
        let max_delay_ms = *[2, 50, 400].choose(random).unwrap();
        let sides = Seat::BOTH.map(|seat| Side {
            player: Player::new(if seat as usize == culprit { conduct } else { Conduct::Honest }),
            line: Line::default(),
            route: Route { seat, process: seat as usize % processes, is_cut: false },
            is_away: false,
        });
        let mut site = (!seed.is_multiple_of(5)).then(|| Site::new(identity, processes));
        let troubles = Troubles::new(&mut world, site.as_ref());
        let game = match &mut site {
            Some(site) => pair(&mut world, site, terms),
            None => challenge(&mut world, terms),
        };
        world.faults = Faults { max_delay_ms, ..world.faults };
        world.run_ms(TICK_MS - world.clock % TICK_MS);
        Self { world, site, game, sides, troubles }
    }

    fn run(mut self) -> Vec<String> {
        // A claim on an old copy of a log is taken back once the opponent is heard.
        let mut decided_ticks = 0;
        while decided_ticks < 6 {
            assert!(self.world.clock < PATIENCE_MS, "the game is never decided");
            if self.is_decided() {
                self.troubles.end();
            }
            self.tick();
            let is_quiet = self.troubles.is_over() && self.is_decided();
            decided_ticks = if is_quiet { decided_ticks + 1 } else { 0 };
        }
        self.come_back();
        self.check()
    }

    fn tick(&mut self) {
        self.world.run_ms(TICK_MS);
        if let Some(site) = &mut self.site {
            site.clock = self.world.clock;
            if site.clock.is_multiple_of(1000) {
                site.each_second();
            }
        }
        for peer in [0, 1] {
            let side = &mut self.sides[peer];
            let had_given_up = side.player.has_given_up;
            side.player.act(&mut self.world, peer, self.game);
            if side.player.has_given_up && !had_given_up {
                let log = self.world.node(peer).log(self.game).unwrap();
                // Only with a clock does a staller's app have to be kept from flagging.
                let has_clock = log.position().clocks.left(side.route.seat).is_some();
                side.is_away = matches!(side.player.conduct, Conduct::Leaves(_));
                if side.is_away || has_clock {
                    self.world.crash(peer);
                }
            }
            let stored = self.world.peers[peer].disk.get(&self.game);
            let is_following = !side.is_away && stored.is_some_and(|stored| !stored.archived);
            if let Some(site) = self.site.as_mut().filter(|_| is_following) {
                side.line.advance(&mut self.world, site, self.game, side.route);
            }
        }
        // A turn that has only just begun is seen on the screen before anything strikes.
        (0..2).for_each(|peer| self.sides[peer].player.look(&mut self.world, peer, self.game));
        self.troubles.advance(&mut self.world, self.site.as_mut(), &mut self.sides, self.game);
    }

    fn stayers(&self) -> impl Iterator<Item = usize> + use<> {
        let stays = self.sides.each_ref().map(|side| !side.player.has_given_up);
        (0..2).filter(move |&peer| stays[peer])
    }

    fn is_decided(&self) -> bool {
        self.stayers().all(|peer| match self.world.peers[peer].disk.get(&self.game) {
            Some(stored) if self.site.is_none() && self.stayers().count() == 1 => {
                let log = self.world.peers[peer].node.as_ref().and_then(|node| node.log(self.game));
                stored.archived || log.is_some_and(|log| log.outcome().is_some())
            }
            Some(stored) if self.site.is_none() && stored.archived => stored.log().is_final(),
            stored => stored.is_none_or(|stored| stored.archived),
        })
    }

    /// At times the database is now restored, and a leaver is the first to return to it. Then all
    /// who hold a ruling remind the server of it, as an app does when its history differs.
    fn come_back(&mut self) {
        let Some(site) = &mut self.site else { return };
        let leaver = self.sides.iter().position(|side| side.is_away);
        if self.world.random.random_bool(0.3) {
            self.troubles.restore_database(site);
            if let Some(leaver) = leaver {
                self.world.crash(1 - leaver);
                self.sides[1 - leaver].is_away = true;
                (self.sides[leaver].is_away, self.sides[leaver].line) = Default::default();
                self.world.start(leaver);
                self.sides[leaver].player.conduct = Conduct::Stalls(0);
                (0..90_000 / TICK_MS).for_each(|_| self.tick());
            }
        }
        for peer in self.stayers() {
            let Some(site) = &mut self.site else { return };
            if let Some(stored) = self.world.peers[peer].disk.get(&self.game) {
                let Route { seat, process, .. } = self.sides[peer].route;
                assert!(site.upload(process, seat, &stored.log(), Appeal::None).is_ok());
            }
        }
    }

    fn check(&self) -> Vec<String> {
        let held = self.stayers().filter_map(|peer| self.world.peers[peer].disk.get(&self.game));
        let logs: Vec<Log> = held.map(|stored| stored.log()).collect();
        let Some(log) = logs.first() else {
            assert!(self.site.as_ref().is_some_and(|site| site.database.rated.is_empty()));
            return vec!["Unstarted".into()];
        };
        let outcome = log.outcome().expect("the game has ended");
        let result = |outcome: Outcome| (outcome.winner, outcome.reason);
        match &self.site {
            // What was ruled while the database had forgotten an earlier ruling has been put right.
            Some(Site { database, overrulings: 1.., .. }) => {
                let ruled = database.referee.as_ref().and_then(|referee| referee.log.outcome());
                let standing =
                    logs.iter().filter(|log| log.outcome().map(result) == ruled.map(result));
                standing.for_each(|log| self.check_is_deserved(log));
            }
            _ => logs.iter().for_each(|log| self.check_is_deserved(log)),
        }
        let mut events = vec![format!("{:?}", outcome.reason)];
        if let Some(Site { database, overrulings, .. }) = &self.site {
            let ruled = database.referee.as_ref().and_then(|referee| referee.log.outcome());
            let is_held = |log: &Log| log.outcome().map(result) == ruled.map(result);
            assert!(logs.iter().any(is_held), "the server has {ruled:?}, not {outcome:?}");
            let rated: Vec<_> =
                database.rated.iter().map(|rated| (rated.winner, rated.reason)).collect();
            let due = ruled.filter(|ruled| ruled.reason.is_result()).map(result);
            assert_eq!(rated, due.as_slice(), "the game is not rated exactly once");
            events.extend((*overrulings > 0).then(|| "Overruled".into()));
        }
        events
    }

    fn check_is_deserved(&self, log: &Log) {
        let outcome = log.outcome().expect("the game has ended");
        let player = |seat: Seat| &self.sides[seat].player;
        let culprit = Seat::BOTH.into_iter().find(|&seat| player(seat).has_given_up);
        // An old copy of a profile can only catch up with an opponent who is there, and has no such copy.
        let is_own_trouble = |seat: Seat| {
            let is_alone = culprit == Some(seat.other()) || player(seat.other()).has_old_profile;
            player(seat).ran_out || (player(seat).has_old_profile && is_alone)
        };
        let is_deserved = match (outcome.reason, outcome.winner.map(Seat::other)) {
            (Reason::Five, Some(loser)) => {
                let five = Some((outcome.winner, Reason::Five));
                // The winning stone, once lost and played again, is a fork that the ruling outranks.
                log.position().end == five
                    || (player(loser.other()).has_lost_a_move
                        && branches(log).any(|branch| branch.position().end == five))
            }
            (Reason::Time, Some(loser)) => player(loser).has_given_up || is_own_trouble(loser),
            (Reason::Fork, Some(loser)) => {
                player(loser).has_lost_a_move
                    || Seat::BOTH.into_iter().all(|seat| player(seat).has_old_profile)
            }
            (Reason::Abandoned, Some(loser)) => player(loser).has_given_up,
            (Reason::Aborted, _) => {
                let is_unplayed = |seat| {
                    !log.has_written(seat) && (culprit == Some(seat) || is_own_trouble(seat))
                };
                self.troubles.gave_cause_for_doubt || Seat::BOTH.into_iter().any(is_unplayed)
            }
            _ => false,
        };
        // A claim in the hall proves nothing, and an opponent who returns may play on.
        let is_only_claimed =
            self.site.is_none() && !log.is_final() && outcome.reason != Reason::Fork;
        assert!(is_deserved || is_only_claimed, "an undeserved {outcome:?}");
        if let Some(culprit) = culprit.filter(|&seat| log.has_written(seat)) {
            // In the hall they may have claimed first, when the link was down.
            let has_claimed = [Claim::Absent, Claim::OutOfTime]
                .into_iter()
                .any(|claim| log.has_stated(culprit, StatementKind::Claim(claim)));
            let is_excused = self.troubles.gave_cause_for_doubt
                || is_own_trouble(culprit.other())
                || has_claimed
                || outcome.reason == Reason::Fork;
            assert!(outcome.winner == Some(culprit.other()) || is_excused, "{culprit:?} escapes");
        }
    }
}

impl Drop for Duel {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            return;
        }
        println!("{}\nfailed at {}", self.troubles.story.join("\n"), self.world.clock);
        for (side, peer) in self.sides.iter().zip(&self.world.peers) {
            let log = peer.disk.get(&self.game).map(|stored| stored.log());
            let held = log.map(|log| (log.position().seq, log.position().clocks, log.outcome()));
            println!("{:?} holds {held:?}", side.player);
        }
        let referee = self.site.as_ref().and_then(|site| site.database.referee.as_ref());
        println!("{:?}", referee.map(|referee| (referee.log.position().seq, &referee.notes)));
    }
}

/// The log without each item in turn and all that follows it, which undoes a fork either way.
fn branches(log: &Log) -> impl Iterator<Item = Log> {
    log.items().iter().map(|left_out| {
        let mut branch = Log::new(log.header().clone()).unwrap();
        for item in log.items().iter().filter(|&item| item != left_out) {
            let _ = branch.insert(item);
        }
        branch
    })
}

fn pair(world: &mut World, site: &mut Site, terms: Terms) -> GameId {
    let players = [0, 1].map(|peer: usize| log::Player {
        key: world.peers[peer].key,
        name: "x".parse().unwrap(),
        is_bot: false,
        nonce: Nonce([0; 32]),
    });
    let (server, is_rated, date) =
        (site.identity.key(), terms.can_be_rated(), world.now(0).0 / 1000);
    let pairing = Pairing { server, tickets: [1, 2], is_rated, terms, players, date };
    let header = Header::from(site.identity.sign((), pairing));
    site.pair(Log::new(header.clone()).unwrap());
    for peer in [0, 1] {
        world.step(peer, |node, now| node.paired(header.clone(), now).unwrap());
    }
    header.id()
}

fn challenge(world: &mut World, terms: Terms) -> GameId {
    world.must(0, Command::Challenge { peer: world.peers[1].key, terms, seat: Seat::First });
    world.must(1, Command::Accept(world.peers[0].key));
    world.table(0).id
}

#[test]
fn no_failure_of_the_machinery_decides_a_game() {
    seeds::run(|seed| Duel::new(seed).run(), "Five Time Abandoned Aborted Overruled");
}

#[test]
fn the_duel_catches_a_planted_bug() {
    let failure = |seed| {
        let run = catch_unwind(|| {
            let mut duel = Duel::new(seed);
            duel.site.iter_mut().for_each(|site| site.trusts_every_process = true);
            duel.run()
        });
        run.err()?.downcast::<String>().ok()
    };
    assert!((0..1000).filter_map(failure).any(|message| message.contains("undeserved")));
}
