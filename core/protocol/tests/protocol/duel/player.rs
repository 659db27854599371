//! Someone at a screen. They know nothing but what it shows.

use std::time::Duration;

use rand::RngExt;
use wuzi_protocol::{Act, Command, GameId, Hash, STALL_LIMIT};

use crate::{simulation::next_stone, world::World};

/// The least that a careful player leaves on the clock.
const MARGIN_MS: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conduct {
    Honest,
    /// Quits for good once the log has this many entries.
    Leaves(u32),
    /// Moves no more from then on, and has an app that never flags.
    Stalls(u32),
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    after: Hash,
    move_at: u64,
    /// When the clock on the screen would reach zero.
    falls_at: u64,
}

#[derive(Debug)]
pub struct Player {
    pub conduct: Conduct,
    /// They have left or begun to stall.
    pub has_given_up: bool,
    /// Their app was not running when their clock ran down, which is their own trouble.
    pub ran_out: bool,
    pub has_old_profile: bool,
    /// That profile lacks a move of theirs that the server holds, and the opponent does not.
    pub has_lost_a_move: bool,
    plan: Option<Plan>,
    last_plan: Option<Plan>,
}

impl Player {
    pub fn new(conduct: Conduct) -> Self {
        Self {
            conduct,
            has_given_up: false,
            ran_out: false,
            has_old_profile: false,
            has_lost_a_move: false,
            plan: None,
            last_plan: None,
        }
    }

    /// Their last move never left the machine, and has gone with its profile.
    pub fn loses_last_move(&mut self) {
        self.plan = self.last_plan;
    }

    pub fn returns(&mut self, clock: u64) {
        self.ran_out |= self.plan.is_some_and(|plan| plan.falls_at <= clock + MARGIN_MS);
    }

    /// Plans the move of a turn that has begun.
    pub fn look(&mut self, world: &mut World, peer: usize, game: GameId) {
        let Some(node) =
            world.peers[peer].node.as_ref().filter(|node| node.catching_up(game).is_none())
        else {
            return;
        };
        let position = node
            .log(game)
            .filter(|log| log.has_started() && !log.is_final())
            .map(|log| log.position());
        let after = position.filter(|at| at.writer() as usize == peer).map(|at| at.head);
        if after != self.plan.map(|plan| plan.after) {
            self.plan = after.map(|after| plan(world, peer, after));
        }
    }

    pub fn act(&mut self, world: &mut World, peer: usize, game: GameId) {
        let Some(node) = &world.peers[peer].node else { return };
        let Some(log) = node.log(game).filter(|log| log.has_started() && !log.is_final()) else {
            return;
        };
        let (position, is_hall) = (log.position(), log.header().pairing().is_none());
        if let Conduct::Leaves(seq) | Conduct::Stalls(seq) = self.conduct {
            self.has_given_up |= position.seq >= seq && position.writer() as usize == peer;
        }
        if self.has_given_up || node.catching_up(game).is_some() {
            return;
        }
        if position.writer() as usize != peer {
            if is_hall && world.clock.is_multiple_of(4000) {
                // It is refused until it is due.
                let _ = world.command(peer, Command::Act(game, Act::Claim));
            }
            return;
        }
        self.look(world, peer, game);
        if self.plan.is_some_and(|plan| plan.move_at <= world.clock) {
            self.last_plan = self.plan.take();
            let _ = world.command(peer, Command::Act(game, next_stone(&world.table(peer))));
        }
    }
}

/// Mostly they move at once, and sometimes they use all that the screen says they have.
fn plan(world: &mut World, peer: usize, after: Hash) -> Plan {
    let table = world.table(peer);
    let spent = table.clock.map_or(Duration::ZERO, |clock| world.now(peer).since(clock.since));
    let allowed = table.position.clocks.left(table.position.writer()).unwrap_or(STALL_LIMIT);
    let left = allowed.saturating_sub(spent).as_millis() as u64;
    let wanted = match world.random.random_range(0..40) {
        0 => u64::MAX,
        1..5 => world.random.random_range(0..50_000),
        _ => world.random.random_range(0..3000),
    };
    let move_at = world.clock + wanted.min(left.saturating_sub(MARGIN_MS));
    Plan { after, move_at, falls_at: world.clock + left }
}
