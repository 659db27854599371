//! Carrying out the node's effects, in order.

use std::time::Duration;

use wuzi_protocol::{DropReason, Effect, GameId, log::Item};

use super::{Timer, Worker};
use crate::{Problem, Update, now, read_log};

const SAVE_RETRY: Duration = Duration::from_secs(1);

impl Worker {
    /// Says whether anything was sent.
    pub(super) fn carry_out_effects(&mut self) -> bool {
        let (mut has_sent, mut rewritten) = (false, Vec::new());
        while let Some(effect) = self.node.next_effect() {
            match effect {
                Effect::Store { item, .. } if rewritten.contains(&item) => {}
                Effect::Store { game, item } => self.store(game, item),
                Effect::Discard(game) => {
                    self.unsaved.retain(|(of, _)| *of != game);
                    // A game that stays has withdrawn a move, and is never to be without a file.
                    match self.node.log(game).filter(|log| self.games.rewrite(log).is_ok()) {
                        Some(log) => rewritten.extend_from_slice(log.items()),
                        None => self.games.discard(game),
                    }
                }
                Effect::NoteTurn { game, turn } => self.games.note_turn(game, turn),
                Effect::Archive(game) => {
                    if let Some(log) = self.node.log(game).filter(|_| self.unsaved.is_empty()) {
                        tracing::info!(?game, outcome = ?log.outcome(), "settled a game");
                        self.games.archive(log);
                    }
                }
                // To deny a game that the profile does hold would abort it.
                Effect::Recall { .. } if self.options.without_games || !self.unsaved.is_empty() => {
                }
                Effect::Recall { game, peer } => {
                    self.node.recalled(game, peer, read_log(&self.games.path(game)).ok(), now());
                }
                Effect::Send { to, message } => {
                    if let Some(network) = self.network.as_mut().filter(|_| self.unsaved.is_empty())
                    {
                        network.send(to, &message);
                        has_sent = true;
                    }
                }
                Effect::Drop { peer, reason } => {
                    tracing::info!(?peer, ?reason, "dropped a peer");
                    match (&mut self.network, reason) {
                        (Some(network), DropReason::Abusive) => network.ban(peer),
                        (Some(network), _) => network.disconnect(peer),
                        (None, _) => {}
                    }
                }
                Effect::Notify(notice) => {
                    tracing::info!(?notice);
                    (self.publish)(Update::Notice(notice));
                }
            }
        }
        has_sent
    }

    pub(super) fn retry_save(&mut self) {
        if self.save_queue() {
            self.profile.problems.retain(|problem| !matches!(problem, Problem::CannotSave { .. }));
            // New links say everything again, and with it all that was held back.
            self.network.iter_mut().for_each(|network| network.disconnect_all());
            self.publish_soon();
        }
    }

    fn store(&mut self, game: GameId, item: Item) {
        if !matches!(item, Item::Entry(_)) {
            tracing::info!(?game, "storing {item}");
        }
        self.unsaved.push_back((game, item));
        if self.unsaved.len() == 1 {
            self.save_queue();
        }
        self.publish_now();
    }

    /// Says whether all of it is saved.
    fn save_queue(&mut self) -> bool {
        while let Some((game, item)) = self.unsaved.front() {
            let saved = self.games.store(*game, item);
            if saved.is_err() {
                self.report(saved);
                self.set_timer(Timer::RetrySave, SAVE_RETRY);
                return false;
            }
            self.unsaved.pop_front();
        }
        true
    }
}
