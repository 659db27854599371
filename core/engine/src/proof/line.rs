//! Turns a proof into one line of play: the shortest win against the longest defence.

use super::{
    Means,
    graph::{Finding, decide},
    known::{ANY_LENGTH, Known, Plies},
    walker::Walker,
    work::Role,
};
use crate::position::{Cell, CellSet, Threat};

/// Reads proofs back. It improves on them for as long as the walker has nodes, and needs none.
pub struct Reader<'a> {
    pub known: &'a mut Known,
    pub means: Means,
}

impl Reader<'_> {
    /// Looks for a shorter win than the known one, and says whether there is proved to be none.
    pub fn shorten(&mut self, walker: &mut Walker) -> bool {
        // Short wins are cheap to find or rule out, so they come first.
        let mut least: Plies = 3;
        walker.within(walker.nodes_left() / 3, |walker| {
            while least < self.plies(walker) && self.search(walker, least) == Finding::Failed {
                least += 2;
            }
        });
        while least < self.plies(walker) {
            match self.search(walker, self.plies(walker) - 2) {
                Finding::Won(_) => {}
                Finding::Failed => break,
                Finding::Unknown => return false,
            }
        }
        true
    }

    /// The line from a won position, with the winner to move.
    pub fn attack(&mut self, walker: &mut Walker) -> Option<Vec<Cell>> {
        let route = self.known.route(&walker.position, self.means)?;
        let mut line = vec![route.first];
        if route.plies > 1 {
            line.extend(walker.after(route.first, |walker| self.defend(walker))?);
        }
        Some(line)
    }

    /// The line from a lost position, with the loser to move.
    pub fn defend(&mut self, walker: &mut Walker) -> Option<Vec<Cell>> {
        let position = &walker.position;
        let fives = position.cells(position.turn().other(), Threat::Five);
        let replies: CellSet = match position.faces_four() {
            true if position.blocks().is_empty() => fives,
            true => position.blocks(),
            false => self.known.replies(position, self.means).collect(),
        };
        let replies = walker.best_first(replies);
        let Some(reply) = self.longest(walker, &replies) else {
            // All that is left to Black is a foul.
            return fives.first().or(walker.position.empty().first()).map(|foul| vec![foul]);
        };
        let reply = self.longer_idle_move(walker, &replies, reply).unwrap_or(reply);
        let rest = walker.after(reply, |walker| self.attack(walker))?;
        Some([reply].into_iter().chain(rest).collect())
    }

    /// Every reply that meets a threat may lose sooner than leaving it alone does, since a stone
    /// of Black's can make a forbidden point.
    fn longer_idle_move(
        &mut self,
        walker: &mut Walker,
        replies: &[Cell],
        best: Cell,
    ) -> Option<Cell> {
        if walker.after_pass(|it| self.plies(it)) <= walker.after(best, |it| self.plies(it)) {
            return None;
        }
        let others = walker.position.empty().without(replies.iter().copied().collect());
        let idle = *walker.best_first(others).first()?;
        let finding = walker.after(idle, |it| self.search(it, ANY_LENGTH));
        matches!(finding, Finding::Won(_)).then(|| self.longest(walker, &[best, idle]))?
    }

    /// Of equals, the first. A reply may only seem long until its win has been shortened.
    fn longest(&mut self, walker: &mut Walker, replies: &[Cell]) -> Option<Cell> {
        let mut lengths: Vec<_> = replies
            .iter()
            .map(|&reply| (walker.after(reply, |it| self.plies(it)), reply, false))
            .collect();
        loop {
            let (plies, reply, is_shortened) = lengths.iter_mut().rev().max_by_key(|it| it.0)?;
            if *is_shortened {
                return Some(*reply);
            }
            *is_shortened = true;
            *plies = walker.after(*reply, |walker| {
                walker.within(walker.nodes_left() / 4, |walker| self.shorten(walker));
                self.plies(walker)
            });
        }
    }

    fn plies(&self, walker: &Walker) -> Plies {
        self.known.route(&walker.position, self.means).map_or(0, |route| route.plies)
    }

    fn search(&mut self, walker: &mut Walker, within: Plies) -> Finding {
        match walker.is_spent() {
            true => Finding::Unknown,
            false => decide(walker, self.known, Role::Attacker, self.means, within),
        }
    }
}
