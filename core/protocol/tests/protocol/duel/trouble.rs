//! What goes wrong in a duel, and when it is mended.

use std::collections::BTreeMap;

use rand::{RngExt, seq::IndexedRandom};
use wuzi_protocol::GameId;

use super::{
    Side,
    site::{Database, Failure, Site},
};
use crate::world::{StoredGame, World};

/// A player's own mishap is over well within the minute that they are allowed.
const LONGEST_MISHAP_MS: u64 = 45_000;
/// After one, they are left alone for long enough to be heard again.
const RESPITE_MS: u64 = 25_000;
/// From here on a process that is out may cause a game to be called off, though never lost.
const DOUBTFUL_OUTAGE_MS: u64 = 240_000;

#[derive(Debug)]
enum Mending {
    Link,
    Front,
    Database,
    Process(usize),
    Cable(usize),
    App(usize),
}

pub struct Troubles {
    /// When each of those still to come strikes, last first.
    due: Vec<u64>,
    mendings: Vec<(u64, Mending)>,
    /// The players have no link but through the first process's relay.
    is_relayed: bool,
    /// They have none at all, for the whole game.
    is_linkless: bool,
    is_link_broken: bool,
    is_linked: bool,
    left_alone_until: [u64; 2],
    database_backup: Option<Database>,
    profile_backups: [Option<BTreeMap<GameId, StoredGame>>; 2],
    /// The server has had reason not to know whether a silent player had left.
    pub gave_cause_for_doubt: bool,
    /// All that has happened, for a failure to print.
    pub story: Vec<String>,
}

impl Troubles {
    pub fn new(world: &mut World, site: Option<&Site>) -> Self {
        let random = &mut world.random;
        let mut due: Vec<u64> =
            (0..random.random_range(1..7)).map(|_| random.random_range(0..60_000)).collect();
        due.sort_by(|a, b| b.cmp(a));
        Self {
            due,
            mendings: Vec::new(),
            is_relayed: site.is_some() && random.random_bool(0.4),
            is_linkless: site.is_some() && random.random_bool(0.2),
            is_link_broken: false,
            is_linked: true,
            left_alone_until: [0; 2],
            // From before the pairing.
            database_backup: site.map(|site| site.database.clone()),
            profile_backups: Default::default(),
            gave_cause_for_doubt: false,
            story: Vec::new(),
        }
    }

    /// Nothing more strikes, and all is mended at the next tick.
    pub fn end(&mut self) {
        self.due.clear();
        self.mendings.iter_mut().for_each(|(at, _)| *at = 0);
    }

    pub fn is_over(&self) -> bool {
        self.due.is_empty() && self.mendings.is_empty()
    }

    pub fn advance(
        &mut self,
        world: &mut World,
        mut site: Option<&mut Site>,
        sides: &mut [Side; 2],
        game: GameId,
    ) {
        let clock = world.clock;
        for (_, mending) in self.mendings.extract_if(.., |(at, _)| *at <= clock) {
            self.story.push(format!("{clock}: {mending:?} is mended"));
            match (mending, site.as_deref_mut()) {
                (Mending::Link, _) => self.is_link_broken = false,
                (Mending::Front, Some(site)) => site.front = None,
                (Mending::Database, Some(site)) => site.is_database_down = false,
                (Mending::Process(index), Some(site)) => site.processes[index].is_frozen = false,
                (Mending::Cable(peer), _) => sides[peer].route.is_cut = false,
                (Mending::App(peer), _) => {
                    (sides[peer].is_away, sides[peer].line) = Default::default();
                    sides[peer].player.returns(world.clock);
                    world.start(peer);
                }
                (_, None) => {}
            }
        }
        if self.due.pop_if(|at| *at <= world.clock).is_some() {
            match (site.as_deref_mut(), world.random.random_range(0..10)) {
                (Some(site), 0..6) => self.strike_server(world, site),
                (_, 0 | 6) => self.break_link(world),
                (site, _) => self.strike_player(world, site.as_deref(), sides, game),
            }
            self.story.push(format!("{clock}: out until {:?}", self.mendings));
        }
        if world.random.random_bool(0.05) {
            self.back_up(world, site.as_deref());
        }
        let is_relay_out = site
            .is_some_and(|site| site.front == Some(Failure::Hung) || site.processes[0].is_frozen);
        let is_linked =
            !(self.is_linkless || self.is_link_broken || (self.is_relayed && is_relay_out))
                && sides.iter().all(|side| !side.route.is_cut);
        match (std::mem::replace(&mut self.is_linked, is_linked), is_linked) {
            (true, false) => world.cut(0, 1),
            (false, true) => world.heal(0, 1),
            _ => return,
        }
        self.story.push(format!("{clock}: linked is {is_linked}"));
    }

    pub fn restore_database(&mut self, site: &mut Site) {
        self.story.push(format!("{}: the database is restored", site.clock));
        site.database = self.database_backup.clone().expect("a site has a backup");
        self.gave_cause_for_doubt |= site.database.referee.is_none();
    }

    fn back_up(&mut self, world: &mut World, site: Option<&Site>) {
        match (world.random.random_range(0..3), site) {
            (peer @ 0..2, _) => self.profile_backups[peer] = Some(world.peers[peer].disk.clone()),
            (_, site) => self.database_backup = site.map(|site| site.database.clone()),
        }
    }

    fn break_link(&mut self, world: &mut World) {
        self.is_link_broken = true;
        self.mendings.push((world.clock + world.random.random_range(0..120_000), Mending::Link));
    }

    fn strike_server(&mut self, world: &mut World, site: &mut Site) {
        let random = &mut world.random;
        let longest = *[5000, 30_000, 100_000, 100_000, 150_000, 400_000].choose(random).unwrap();
        let (length, index) =
            (random.random_range(0..longest), random.random_range(0..site.processes.len()));
        let mending = match random.random_range(0..8) {
            0 | 1 => {
                site.front = Some(*[Failure::Hung, Failure::Refused].choose(random).unwrap());
                Mending::Front
            }
            2 => {
                site.is_database_down = true;
                Mending::Database
            }
            3 => {
                site.processes[index].is_frozen = true;
                Mending::Process(index)
            }
            4 => {
                site.kill(index);
                Mending::Process(index)
            }
            5 => {
                // Up to a day either way, and perhaps with a restart, which is when it is read.
                let is_far = random.random_bool(0.2);
                site.processes[index].skew =
                    random.random_range(0..if is_far { 86_400_000 } else { 600_000 });
                self.gave_cause_for_doubt |= is_far;
                return;
            }
            _ => {
                self.restore_database(site);
                if random.random() {
                    return;
                }
                (0..site.processes.len()).for_each(|index| site.kill(index));
                self.gave_cause_for_doubt |=
                    site.processes.len() > 1 && length >= DOUBTFUL_OUTAGE_MS;
                let restarts = (0..site.processes.len())
                    .map(|index| (world.clock + length, Mending::Process(index)));
                return self.mendings.extend(restarts);
            }
        };
        let out_for =
            self.mendings.iter().map(|(at, _)| at - world.clock).max().unwrap_or(0).max(length);
        self.gave_cause_for_doubt |= site.processes.len() > 1
            && matches!(mending, Mending::Process(_))
            && out_for >= DOUBTFUL_OUTAGE_MS;
        self.mendings.push((world.clock + length, mending));
    }

    fn strike_player(
        &mut self,
        world: &mut World,
        site: Option<&Site>,
        sides: &mut [Side; 2],
        game: GameId,
    ) {
        let peer = world.random.random_range(0..2);
        let has_started =
            world.peers[peer].disk.get(&game).is_some_and(|stored| stored.items.len() > 2);
        if sides[peer].player.has_given_up
            || world.clock < self.left_alone_until[peer]
            || !has_started
        {
            return;
        }
        let until = world.clock + world.random.random_range(0..LONGEST_MISHAP_MS);
        self.left_alone_until[peer] = until + RESPITE_MS;
        if world.random.random_bool(0.4) {
            sides[peer].route.is_cut = true;
            return self.mendings.push((until, Mending::Cable(peer)));
        }
        world.crash(peer);
        sides[peer].is_away = true;
        self.mendings.push((until, Mending::App(peer)));
        let entries =
            |peer: usize| world.peers[peer].disk.get(&game).map_or(0, |stored| stored.items.len());
        let seq = |peer: usize| {
            world.peers[peer].disk.get(&game).map_or(0, |stored| stored.log().position().seq)
        };
        let has_unsent_move = entries(peer) > entries(1 - peer) || seq(peer) > seq(1 - peer);
        let referee = site.and_then(|site| site.database.referee.as_ref());
        let is_at_server =
            referee.is_some_and(|referee| referee.log.items().len() > entries(1 - peer));
        let (random, machine) = (&mut world.random, &mut world.peers[peer]);
        let mishap = random.random_range(0..4);
        self.story.push(format!("{}: player {peer} crashes, with mishap {mishap}", world.clock));
        match mishap {
            0 => machine.skew = machine.skew - 3_600_000 + random.random_range(0..7_200_000),
            1 => machine.disk.values_mut().for_each(|stored| stored.turn = None),
            2 if let Some(backup) = self.profile_backups[peer].take() => {
                machine.disk = backup;
                sides[peer].player.has_old_profile = true;
                sides[peer].player.has_lost_a_move |= has_unsent_move && is_at_server;
                if has_unsent_move {
                    sides[peer].player.loses_last_move();
                }
            }
            _ => {}
        }
    }
}
