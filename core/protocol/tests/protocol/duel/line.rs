//! An app's line to the server: the real reporter, with the client's polls, uploads and retries.

use rand::RngExt;
use wuzi_protocol::{GameId, log::Log};
use wuzi_referee::{Appeal, Bulletin, LONGEST_POLL, Reporter};
use wuzi_rules::Seat;

use super::site::{Failure, Site};
use crate::world::World;

const RETRY_MS: u64 = 1000;
/// A request that gets no answer is given up after 18 s, and a connection after 6.
const TIMEOUTS_MS: [u64; 2] = [18_000, 6000];

#[derive(Default)]
struct Retry {
    at: u64,
    failures: usize,
}

impl Retry {
    fn failed(&mut self, failure: Failure, clock: u64) {
        let wait = if failure == Failure::Hung { TIMEOUTS_MS[self.failures.min(1)] } else { 0 };
        *self = Self { at: clock + wait + RETRY_MS, failures: self.failures + 1 };
    }
}

/// It is made anew each time that the app starts.
#[derive(Default)]
pub struct Line {
    reporter: Reporter,
    revision: u64,
    /// Until when the server holds the poll that is under way.
    held_until: Option<u64>,
    poll_retry: Retry,
    upload: Option<(Log, Appeal)>,
    upload_retry: Retry,
}

/// Where a player's requests go, and whether they get out of the house.
#[derive(Clone, Copy)]
pub struct Route {
    pub seat: Seat,
    pub process: usize,
    pub is_cut: bool,
}

impl Route {
    fn out(self) -> Result<(), Failure> {
        if self.is_cut { Err(Failure::Hung) } else { Ok(()) }
    }
}

impl Line {
    /// An app that is not running a node still polls, as a staller's would.
    pub fn advance(&mut self, world: &mut World, site: &mut Site, game: GameId, route: Route) {
        // Either may be the first to get through.
        if world.random.random() {
            self.upload(world, site, route);
            self.poll(world, site, game, route);
        } else {
            self.poll(world, site, game, route);
            self.upload(world, site, route);
        }
    }

    fn upload(&mut self, world: &World, site: &mut Site, route: Route) {
        let peer = route.seat as usize;
        if let Some(node) = &world.peers[peer].node
            && let Some(game) = node.awaiting_ruling().first()
            && let Some(appeal) = self.reporter.next_upload(node, game, world.now(peer))
        {
            self.upload = node.log(game.id).map(|log| (log.clone(), appeal));
            self.upload_retry = Retry::default();
        }
        let Some((log, appeal)) =
            self.upload.as_ref().filter(|_| self.upload_retry.at <= world.clock)
        else {
            return;
        };
        match route.out().and_then(|()| site.upload(route.process, route.seat, log, *appeal)) {
            Ok(()) => (self.upload, self.upload_retry) = Default::default(),
            Err(failure) => self.upload_retry.failed(failure, world.clock),
        }
    }

    fn poll(&mut self, world: &mut World, site: &mut Site, game: GameId, route: Route) {
        if self.poll_retry.at > world.clock {
            return;
        }
        if let Err(failure) = self.try_poll(world, site, game, route) {
            (self.held_until, self.revision) = (None, 0);
            self.poll_retry.failed(failure, world.clock);
            if failure == Failure::NotFound {
                self.reporter.forgotten();
            }
        }
    }

    fn try_poll(
        &mut self,
        world: &mut World,
        site: &mut Site,
        game: GameId,
        route: Route,
    ) -> Result<(), Failure> {
        route.out().and_then(|()| site.reach(route.process))?;
        let until = match self.held_until {
            Some(until) => until,
            None => {
                let longest =
                    site.poll(route.process, route.seat, self.revision)?.min(LONGEST_POLL);
                let hold = world.random.random_range(6000..10_000).min(longest.as_millis() as u64);
                *self.held_until.insert(world.clock + hold)
            }
        };
        if world.clock < until && site.revision() == Some(self.revision) {
            return Ok(());
        }
        let answer = site.answer(route.process, route.seat)?;
        (self.held_until, self.revision) = (None, answer.revision);
        self.poll_retry = Retry::default();
        let bulletin = Bulletin {
            items: &answer.items,
            wants_log: answer.wants_log,
            is_ruled: answer.is_ruled,
            witness: Some(answer.witness),
        };
        world.step(route.seat as usize, |node, now| self.reporter.hear(node, game, bulletin, now));
        Ok(())
    }
}
