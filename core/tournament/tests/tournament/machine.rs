//! One player's computer: a disk, and while the app runs, a real node and real tournaments.

use std::collections::{BTreeMap, BTreeSet};

use wuzi_protocol::{
    Company, EventId, GameId, Identity, Name, Node, Nonce, PlayerKey, Profile, Role, TableView,
    Time,
    log::{Item, Log},
};
use wuzi_tournament::{DiskFailed, Notes, Storage, Tournaments, file};

use crate::script::TITLE;

#[derive(Clone, Default)]
pub struct Disk {
    pub events: BTreeMap<EventId, Vec<u8>>,
    pub notes: BTreeMap<EventId, Notes>,
    pub games: BTreeMap<GameId, Vec<Item>>,
    pub archived: BTreeSet<GameId>,
    pub aside: BTreeMap<GameId, Vec<Item>>,
    /// It refuses a tournament's files.
    pub is_full: bool,
    /// The power fails in the middle of the next append.
    pub has_fuse: bool,
    pub has_blown: bool,
}

pub fn log_of(items: &[Item]) -> Log {
    let Item::Header { header, .. } = &items[0] else { panic!("a file starts with its header") };
    let mut log = Log::new(header.body.clone()).unwrap();
    items.iter().for_each(|item| _ = log.insert(item).expect("only valid items are stored"));
    log
}

impl Disk {
    fn check(&self) -> Result<(), DiskFailed> {
        if self.is_full || self.has_blown { Err(DiskFailed) } else { Ok(()) }
    }
}

impl Storage for Disk {
    fn replace(&mut self, event: EventId, bytes: &[u8]) -> Result<(), DiskFailed> {
        self.check().map(|()| _ = self.events.insert(event, bytes.into()))
    }

    fn append(&mut self, event: EventId, bytes: &[u8], _: bool) -> Result<(), DiskFailed> {
        self.check()?;
        self.has_blown = std::mem::take(&mut self.has_fuse);
        let written = if self.has_blown { &bytes[..bytes.len() / 2] } else { bytes };
        self.events.get_mut(&event).expect("only a file that exists grows").extend(written);
        self.check()
    }

    fn note(&mut self, event: EventId, notes: &Notes) -> Result<(), DiskFailed> {
        self.check().map(|()| _ = self.notes.insert(event, notes.clone()))
    }

    fn has_stored_all_games(&self) -> bool {
        true
    }

    fn own_game(&mut self, game: GameId) -> Result<Option<Log>, DiskFailed> {
        Ok(self.games.get(&game).or(self.aside.get(&game)).map(|items| log_of(items)))
    }

    fn put_aside(&mut self, log: &Log) -> Result<(), DiskFailed> {
        self.check().map(|()| _ = self.aside.insert(log.id(), log.items().into()))
    }

    fn bring_back(&mut self, log: &Log) -> Result<(), DiskFailed> {
        self.games.entry(log.id()).or_insert_with(|| log.items().into());
        Ok(())
    }
}

pub struct App {
    pub node: Node,
    pub feed: Tournaments,
    pub tables: Vec<TableView>,
}

/// What the player at a machine does by themselves.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    /// The app enters and is ready, and they move.
    Bot,
    /// They say that they are ready after a moment, and move.
    Prompt,
    /// They only move.
    Unready,
    /// Nothing.
    Idle,
}

pub struct Machine {
    pub identity: Identity,
    pub key: PlayerKey,
    pub name: Name,
    pub habit: Habit,
    pub disk: Disk,
    pub app: Option<App>,
    pub is_asleep: bool,
    pub is_invisible: bool,
    pub blocked: BTreeSet<PlayerKey>,
    /// No two machines agree on the time.
    pub skew: u64,
    /// The games that its player has ever said that they were ready for.
    pub was_ready: BTreeSet<GameId>,
}

impl Machine {
    pub fn new(identity: Identity, name: &str, skew: u64) -> Self {
        Self {
            key: identity.key(),
            identity,
            name: name.parse().unwrap(),
            habit: Habit::Idle,
            disk: Disk::default(),
            app: None,
            is_asleep: false,
            is_invisible: false,
            blocked: BTreeSet::new(),
            skew,
            was_ready: BTreeSet::new(),
        }
    }

    pub fn is_up(&self) -> bool {
        self.app.is_some() && !self.is_asleep
    }

    pub fn launch(&mut self, seed: Nonce, now: Time) {
        let (identity, name) = (self.identity.clone(), self.name.clone());
        let enters = (self.habit == Habit::Bot).then(|| TITLE.parse().unwrap());
        let mut feed = Tournaments::new(identity.clone(), name.clone(), true, enters);
        for (event, bytes) in &self.disk.events {
            let (dossier, was_cut) = file::read_own(bytes).expect("no crash damages a file");
            let notes = self.disk.notes.get(event).cloned().unwrap_or_default();
            feed.restore(dossier, notes, !was_cut, now);
        }
        let profile =
            Profile { identity, name, role: Role::Bot, in_hall: true, blocked: [].into() };
        let mut node = Node::new(profile, seed, now);
        let unsettled = self.disk.games.iter().filter(|(id, _)| !self.disk.archived.contains(id));
        unsettled.for_each(|(_, items)| node.restore(log_of(items), None, now));
        (self.disk.has_blown, self.is_asleep) = (false, false);
        self.app = Some(App { node, feed, tables: Vec::new() });
    }

    /// What the client does before each view.
    pub fn observe(&mut self, now: Time) {
        let Some(app) = &mut self.app else { return };
        app.tables = app.node.table_views();
        let company = Company {
            is_in_hall: !self.is_invisible,
            peers: &app.node.hall_view().peers,
            is_blocked: &|key| self.blocked.contains(&key),
            is_muted: &|_| false,
        };
        app.feed.see(&self.name, company, &app.tables, now);
    }
}
