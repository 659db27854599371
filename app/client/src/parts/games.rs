//! Signed games on disk. The node's effects pass through here, since nothing may be sent before it
//! is stored.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use tokio::task::JoinSet;
use wuzi_protocol::{
    DropReason, Effect as NodeEffect, GameId, Node, PlayerKey, TableView, Time,
    log::{Item, Log, Origin, file},
};
use wuzi_rules::Seat;

use super::{Effect, Effects, NetOrder, next_done, report};
use crate::{
    Problem, ReadError, Summary, Tally, Update,
    profile::{Findings, GameFiles, LogFolder, Unsettled, disk},
    read_log,
};

const SAVE_RETRY: Duration = Duration::from_secs(1);
/// Going through many stored games waits until the launch is over.
const SURVEY_DELAY: Duration = Duration::from_millis(250);

enum Write {
    Append(Item),
    Whole(Box<Log>),
}

pub(crate) struct Games {
    folder: PathBuf,
    files: GameFiles,
    /// Whether the profile's own games are taken up.
    is_playing_own: bool,
    survey_at: Option<Time>,
    surveys: JoinSet<Findings>,
    /// What the disk refused. Nothing is sent until it has taken that.
    unsaved: VecDeque<(GameId, Write)>,
    retry_at: Option<Time>,
    /// The watched game as last written to disk, and how many items it had.
    kept_watched: Option<(GameId, usize)>,
}

impl Games {
    pub(crate) fn new(folder: &Path, keys: Vec<PlayerKey>, is_playing_own: bool) -> Self {
        Self {
            folder: folder.into(),
            files: GameFiles::new(folder, keys),
            is_playing_own,
            survey_at: None,
            surveys: JoinSet::new(),
            unsaved: VecDeque::new(),
            retry_at: None,
            kept_watched: None,
        }
    }

    /// Takes up the unsettled games, and sets about listing the rest.
    pub(crate) fn open(&mut self, now: Time) -> Effects {
        if !self.is_playing_own {
            return Effects::new();
        }
        let mut problems = Vec::new();
        let unsettled = self.files.open(&mut problems);
        let mut effects = restore(unsettled, problems);
        if self.files.are_few() {
            effects.extend(self.handle(self.files.survey().run()));
        } else {
            self.survey_at = Some(now + SURVEY_DELAY);
        }
        effects
    }

    pub(crate) async fn next(&mut self) -> Findings {
        next_done(&mut self.surveys).await
    }

    pub(crate) fn handle(&mut self, findings: Findings) -> Effects {
        let mut problems = Vec::new();
        let unsettled = self.files.adopt(findings, &mut problems);
        let mut effects = restore(unsettled, problems);
        effects.push(Effect::RemindServer);
        effects
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.survey_at.into_iter().chain(self.retry_at).min()
    }

    pub(crate) fn tick(&mut self, now: Time) -> Effects {
        if self.survey_at.take_if(|at| *at <= now).is_some() {
            let survey = self.files.survey();
            self.surveys.spawn_blocking(|| survey.run());
        }
        match self.retry_at.take_if(|at| *at <= now).map(|_| self.save_queue(now)) {
            // New links say everything again, and with it all that was held back.
            Some(Ok(())) => vec![
                Effect::SavingWorks(LogFolder::Own.within(&self.folder)),
                Effect::Net(NetOrder::DisconnectAll),
            ],
            Some(failed) => report(failed),
            None => Effects::new(),
        }
    }

    /// Does what the node asks of the disk, and returns the rest of what it asks.
    pub(crate) fn take_effects(&mut self, node: &mut Node, now: Time) -> Effects {
        let (mut effects, mut rewritten) = (Effects::new(), Vec::new());
        while let Some(effect) = node.next_effect() {
            match effect {
                NodeEffect::Store { item, .. } if rewritten.contains(&item) => {}
                NodeEffect::Store { game, item } => effects.extend(self.store(game, item, now)),
                NodeEffect::Discard(game) => {
                    self.unsaved.retain(|(of, _)| *of != game);
                    // A game that stays has withdrawn a move, and is never to be without a file.
                    match node.log(game) {
                        Some(log) => {
                            rewritten.extend_from_slice(log.items());
                            effects.extend(self.save(game, Write::Whole(log.clone().into()), now));
                        }
                        None => self.files.discard(game),
                    }
                }
                NodeEffect::NoteTurn { game, turn } => {
                    self.files.note_turn(game, turn, node.clock_stands(game));
                }
                NodeEffect::Archive(game) => {
                    if let Some(log) = node.log(game).filter(|_| self.is_all_stored()) {
                        tracing::info!(?game, outcome = ?log.outcome(), "settled a game");
                        self.files.archive(log);
                    }
                }
                // To deny a game that the profile does hold would abort it.
                NodeEffect::Recall { .. } if !self.is_playing_own || !self.is_all_stored() => {}
                NodeEffect::Recall { game, peer } => match read_log(&self.files.path(game)) {
                    Err(ReadError::Io(error)) if error.kind() != io::ErrorKind::NotFound => {}
                    read => node.recalled(game, peer, read.ok(), now),
                },
                NodeEffect::Send { .. } if !self.is_all_stored() => {}
                NodeEffect::Send { to, message } => {
                    effects.push(Effect::Net(NetOrder::Send(to, message)));
                }
                NodeEffect::Drop { peer, reason } => {
                    tracing::info!(?peer, ?reason, "dropped a peer");
                    effects.push(Effect::Net(match reason {
                        DropReason::Abusive => NetOrder::Ban(peer),
                        _ => NetOrder::Disconnect(peer),
                    }));
                }
                NodeEffect::Notify(notice) => {
                    tracing::info!(?notice);
                    effects.push(Effect::Tell(Update::Notice(notice)));
                }
            }
        }
        effects
    }

    /// Lists own games as they end, and saves a watched one.
    pub(crate) fn observe(&mut self, node: &Node, tables: &[TableView]) -> Effects {
        let mut effects = Effects::new();
        for (table, log) in tables.iter().filter_map(|table| Some((table, node.log(table.id)?))) {
            match table.seat {
                Some(_) => self.files.list(log),
                None => effects.extend(self.keep_watched(log)),
            }
        }
        effects
    }

    pub(crate) fn amend(&mut self, fuller: &Log) -> Effects {
        report(self.files.amend(fuller))
    }

    pub(crate) fn discard(&mut self, game: GameId) {
        self.files.discard(game);
    }

    pub(crate) fn is_all_stored(&self) -> bool {
        self.unsaved.is_empty()
    }

    pub(crate) fn finished(&self) -> &Arc<Vec<Summary>> {
        self.files.finished()
    }

    pub(crate) fn are_all_listed(&self) -> bool {
        self.files.are_all_listed()
    }

    pub(crate) fn tally_against(&self, opponent: PlayerKey) -> Tally {
        self.files.tally_against(opponent)
    }

    /// This player's seat in the last game against them that had a result.
    pub(crate) fn last_seat_against(&self, opponent: PlayerKey) -> Option<Seat> {
        let counts = |game: &&Summary| game.opponent == opponent && game.outcome.reason.is_result();
        self.finished().iter().rfind(counts).map(|game| game.seat)
    }

    pub(crate) fn file_of(&self, game: &TableView) -> PathBuf {
        let kind = if game.seat.is_some() { LogFolder::Own } else { LogFolder::Watched };
        kind.path(&self.folder, game.id)
    }

    /// The score over this run of rematches, this game included.
    pub(crate) fn series(&self, game: &TableView) -> Tally {
        let Some(seat) = game.seat else { return Tally::default() };
        let mut series = match game.header.origin {
            Origin::Follows(last) => self.files.series(last),
            Origin::Hall | Origin::Paired(_) => Tally::default(),
        };
        game.outcome.into_iter().for_each(|outcome| series.add(outcome, seat));
        series
    }

    /// Saves a watched game once it has an outcome, and again when more of it arrives.
    fn keep_watched(&mut self, log: &Log) -> Effects {
        let state = Some((log.id(), log.items().len()));
        if log.outcome().is_none() || std::mem::replace(&mut self.kept_watched, state) == state {
            return Effects::new();
        }
        report(disk::save(&LogFolder::Watched.path(&self.folder, log.id()), &file::write(log)))
    }

    fn store(&mut self, game: GameId, item: Item, now: Time) -> Effects {
        if !matches!(item, Item::Entry(_)) {
            tracing::info!(?game, "storing {item}");
        }
        self.save(game, Write::Append(item), now)
    }

    fn save(&mut self, game: GameId, write: Write, now: Time) -> Effects {
        self.unsaved.push_back((game, write));
        let mut effects = vec![Effect::Refresh];
        if self.unsaved.len() == 1 {
            effects.extend(report(self.save_queue(now)));
        }
        effects
    }

    fn save_queue(&mut self, now: Time) -> Result<(), Problem> {
        while let Some((game, write)) = self.unsaved.front() {
            let saved = match write {
                Write::Append(item) => self.files.store(*game, item),
                Write::Whole(log) => self.files.rewrite(log),
            };
            saved.inspect_err(|_| _ = self.retry_at.get_or_insert(now + SAVE_RETRY))?;
            self.unsaved.pop_front();
        }
        Ok(())
    }
}

fn restore(unsettled: Vec<Unsettled>, problems: Vec<Problem>) -> Effects {
    let restored = unsettled.into_iter().map(|(log, turn)| {
        tracing::info!(game = ?log.id(), entries = log.position().seq, "took up a game");
        Effect::Restore(log.into(), turn)
    });
    problems.into_iter().map(Effect::Report).chain(restored).collect()
}
