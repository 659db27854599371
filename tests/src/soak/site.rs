//! Two server processes and their database, each on a host of its own.

use std::time::{Duration, Instant};

use rand::{RngExt, rngs::StdRng};

use super::{Cable, draw_length};
use crate::{Lab, Server, Storage};

const DATABASE: usize = 2;

pub(super) struct Site {
    servers: [Option<Server>; DATABASE],
    storage: Storage,
    /// The database's is the last.
    pub(super) cables: [Cable; DATABASE + 1],
    /// What is dead, and until when.
    dead: Option<(usize, Instant)>,
}

impl Site {
    pub(super) fn new(lab: &mut Lab) -> Self {
        let cables = ["server0", "server1", "database"].map(|name| Cable::new(lab.host(name)));
        let storage = Storage::postgres_on(&cables[DATABASE].host);
        let servers = [0, 1].map(|part| Some(storage.serve_on(&cables[part].host)));
        Self { servers, storage, cables, dead: None }
    }

    /// One outage at a time, since a server does not start without its database.
    pub(super) fn strike(&mut self, length: Option<Duration>, random: &mut StdRng) -> bool {
        if self.dead.is_some() || self.cables.iter().any(Cable::is_cut) {
            return false;
        }
        let (part, length) =
            (random.random_range(0..=DATABASE), length.unwrap_or(draw_length(random)));
        if random.random() {
            self.cables[part].cut(length);
            return true;
        }
        match self.servers.get_mut(part) {
            Some(server) => *server = None,
            None => self.storage.postgres.iter().for_each(|database| database.kill()),
        }
        self.dead = Some((part, Instant::now() + length));
        true
    }

    pub(super) fn mend_by(&mut self, time: Instant) {
        self.cables.iter_mut().for_each(|cable| cable.mend_by(time));
        let Some((part, _)) = self.dead.take_if(|(_, until)| *until <= time) else { return };
        match self.servers.get_mut(part) {
            Some(server) => *server = Some(self.storage.serve_on(&self.cables[part].host)),
            None => self.storage.postgres.iter().for_each(|database| database.start()),
        }
    }
}
