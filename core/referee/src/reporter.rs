//! What a player's app tells the server of a match, and what it makes of the answers.

use std::time::Duration;

use wuzi_protocol::{AwaitingRuling, GameId, Node, ServerWord, Time, log::Item};

use crate::{Appeal, Witness};

/// How long the opponent may think before the server is asked to time them.
const LONG_THOUGHT: Duration = Duration::from_secs(30);

/// A server's answer to a poll, with its log verified.
#[derive(Clone, Copy)]
pub struct Bulletin<'a> {
    /// All that the server holds of the log.
    pub items: &'a [Item],
    /// The server wants each new item uploaded.
    pub wants_log: bool,
    /// The server has decided the match.
    pub is_ruled: bool,
    /// What the server has seen, if it says.
    pub witness: Option<Witness>,
}

/// One for each game that awaits a ruling.
#[derive(Debug, Default)]
pub struct Reporter {
    /// The number of items in the last upload and its appeal, unless the server has lost that.
    sent: Option<(usize, Appeal)>,
    wants_log: bool,
}

impl Reporter {
    /// When the appeal next changes, if nothing else does.
    pub fn deadline(node: &Node, game: &AwaitingRuling, now: Time) -> Option<Time> {
        appeals(node, game).map(|(at, _)| at).filter(|&at| at > now).min()
    }

    /// The appeal to upload the log with, if it is to be uploaded now.
    ///
    /// The first upload is the signed header, which shows that this player has turned up. The
    /// second adds the opponent's signature, so that they cannot play and then deny having started.
    pub fn next_upload(&mut self, node: &Node, game: &AwaitingRuling, now: Time) -> Option<Appeal> {
        let due = appeals(node, game).filter(|(at, _)| *at <= now).map(|(_, appeal)| appeal);
        let (log, appeal) = (node.log(game.id)?, due.max().unwrap_or_default());
        let is_wanted =
            |sent| self.wants_log || appeal != Appeal::None || log.is_final() || sent < 2;
        let is_due = self.sent.is_none_or(|(items, last_appeal)| {
            last_appeal != appeal || (items != log.items().len() && is_wanted(items))
        });
        is_due.then(|| self.sent.insert((log.items().len(), appeal)).1)
    }

    /// Passes the server's answer on to the node, and notes what must be uploaded again.
    pub fn hear(&mut self, node: &mut Node, game: GameId, bulletin: Bulletin, now: Time) {
        let Bulletin { items, wants_log, is_ruled, witness } = bulletin;
        self.wants_log = wants_log;
        // A restored database has lost what it was sent. An upload still on its way is repeated.
        let own = node.log(game).map_or(&[][..], |log| log.items());
        let noted = witness.map(|witness| Appeal::of(witness.referee, witness.clock));
        self.sent.take_if(|(count, appeal)| {
            noted.is_some_and(|noted| noted != *appeal)
                || own.iter().take(*count).any(|item| !items.contains(item))
        });
        let turn = witness.and_then(|witness| witness.turn);
        let word = ServerWord {
            items,
            is_ruled,
            // Version 0.1.0 does not say, and charges the player for any wait.
            is_current: witness.map_or(wants_log, |witness| witness.current),
            turn: turn.map(|turn| (turn.after, Duration::from_millis(turn.spent_ms))),
        };
        node.hear_server(game, word, now);
    }

    /// The server does not know the match, and takes it back from the next upload.
    pub fn forgotten(&mut self) {
        self.sent = None;
    }
}

/// Each appeal that is in prospect, with the time that it is due.
fn appeals(node: &Node, game: &AwaitingRuling) -> impl Iterator<Item = (Time, Appeal)> {
    let clock = node.waiting_since(game.id).map(|since| (since + LONG_THOUGHT, Appeal::Clock));
    clock.into_iter().chain(game.needs_referee_at.map(|at| (at, Appeal::Absence)))
}
