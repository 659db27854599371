//! Keeping the server informed of the games that it paired.

use std::collections::BTreeMap;

use tokio::{sync::watch, task::AbortHandle};
use wuzi_lobby::FollowedMatch;
use wuzi_protocol::{AwaitingRuling, GameId, Node, Time, log::file};
use wuzi_referee::{Bulletin, MatchAnswer, Reporter};

use crate::account::tasks::{ServerTask, Upload};

struct Followed {
    uploads: watch::Sender<Upload>,
    task: AbortHandle,
    reporter: Reporter,
}

impl Drop for Followed {
    fn drop(&mut self) {
        self.task.abort();
    }
}

#[derive(Default)]
pub(super) struct Matches {
    followed: BTreeMap<GameId, Followed>,
    ratings: BTreeMap<GameId, [i32; 2]>,
    /// When an appeal next falls due.
    report_at: Option<Time>,
}

impl Matches {
    /// Uploads what the server needs of these games. `task` follows those that are new.
    pub(super) fn report(
        &mut self,
        node: &Node,
        awaiting: &[AwaitingRuling],
        task: Option<ServerTask>,
        has_relay: bool,
        now: Time,
    ) {
        self.report_at = awaiting.iter().filter_map(|it| Reporter::deadline(node, it, now)).min();
        self.followed.retain(|game, _| node.log(*game).is_some());
        let Some(task) = task else { return };
        for game in awaiting {
            let followed = self.followed.entry(game.id).or_insert_with(|| {
                // The task does not run before the upload below is in place.
                let (uploads, wanted) = watch::channel(Upload::default());
                let task = tokio::spawn(task.clone().follow(game.id, wanted, has_relay));
                Followed { uploads, task: task.abort_handle(), reporter: Reporter::default() }
            });
            if let Some(appeal) = followed.reporter.next_upload(node, game, now)
                && let Some(log) = node.log(game.id)
            {
                let last = followed.uploads.send_replace(Upload { file: file::write(log), appeal });
                if last.appeal != appeal {
                    tracing::info!(game = ?game.id, ?appeal, "appealed to the server");
                }
            }
        }
    }

    pub(super) fn hear(
        &mut self,
        game: GameId,
        followed: FollowedMatch,
        node: &mut Node,
        now: Time,
    ) {
        let FollowedMatch { answer: MatchAnswer { state, witness }, rule_rating } = followed;
        let log = state.log.and_then(|blob| file::read(&blob.0).ok());
        let bulletin = Bulletin {
            items: log.as_ref().map_or(&[], |log| log.items()),
            wants_log: state.wants_log,
            is_ruled: state.result.is_some(),
            witness,
        };
        if let Some(followed) = self.followed.get_mut(&game) {
            followed.reporter.hear(node, game, bulletin, now);
        }
        if let Some(result) = state.result {
            self.followed.remove(&game);
            self.ratings.extend(rule_rating.or(result.rating).map(|change| (game, change)));
            self.ratings.retain(|game, _| node.log(*game).is_some());
        }
    }

    /// The server does not know the match, as after a restore.
    pub(super) fn forgotten(&mut self, game: GameId) {
        self.followed.entry(game).and_modify(|followed| followed.reporter.forgotten());
    }

    pub(super) fn stop(&mut self) {
        self.followed.clear();
    }

    /// When to [`Matches::report`] again, if nothing else changes.
    pub(super) fn deadline(&self) -> Option<Time> {
        self.report_at
    }

    pub(super) fn is_following(&self) -> bool {
        self.followed.values().any(|followed| !followed.task.is_finished())
    }

    pub(super) fn rating_of(&self, game: GameId) -> Option<[i32; 2]> {
        self.ratings.get(&game).copied()
    }
}
