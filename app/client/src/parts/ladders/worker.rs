//! All that may take long about ladders: their files, verifying games, and fitting ratings.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bytes::Bytes;
use wuzi_ladder::{
    LadderView, Ladders, Own, OwnGame, Refused,
    export::{self, Kind},
    file,
};
use wuzi_protocol::{EventId, Feed, GameId, Name, Nonce, PlayerKey, Time, Title};

use super::LadderCommand;
use crate::{
    Language, Problem, Summary, Update,
    clock::now,
    net::Topic,
    parts::{Effect, Effects, frames_of, report, tell},
    profile::{LadderFiles, LogFolder, disk},
    read_log,
};

const SAVE_RETRY: Duration = Duration::from_secs(5);
/// A backlog of the player's own games takes turns with the hall.
const LOGS_AT_A_TIME: usize = 32;

pub(super) enum Input {
    /// Read the profile's ladders.
    Open {
        sought: Option<Title>,
    },
    /// With the language for an export.
    Command(LadderCommand, Language),
    Linked(PlayerKey),
    Unlinked(PlayerKey),
    Frame(PlayerKey, Bytes),
    Name(Name),
    Present(BTreeSet<PlayerKey>),
    /// The player is in that game, against that opponent.
    Playing(GameId, PlayerKey),
    Finished(Arc<Vec<Summary>>),
}

pub(super) struct Worker {
    profile: PathBuf,
    ladders: Ladders,
    files: LadderFiles,
    retry_at: Option<Time>,
    finished: Arc<Vec<Summary>>,
    /// Whether a ladder may want one of those.
    has_games_to_look_at: bool,
    /// Those whose logs have been offered since the list last changed.
    offered: BTreeSet<GameId>,
}

impl Worker {
    pub(super) fn new(profile: &Path, own: Own) -> Self {
        Self {
            profile: profile.into(),
            ladders: Ladders::new(own),
            files: LadderFiles::new(profile),
            retry_at: None,
            finished: Arc::default(),
            has_games_to_look_at: false,
            offered: BTreeSet::new(),
        }
    }

    pub(super) fn run(&mut self, inputs: Vec<Input>) -> Effects {
        let mut effects: Effects = inputs.into_iter().flat_map(|input| self.take(input)).collect();
        if self.has_games_to_look_at {
            self.offer_own_games();
        }
        self.ladders.tick(now());
        effects.extend(self.save());
        effects.extend(frames_of(&mut self.ladders, Topic::Ladder));
        effects
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        let at_once = self.has_games_to_look_at.then(Time::default);
        [at_once, self.retry_at, self.ladders.deadline()].into_iter().flatten().min()
    }

    pub(super) fn views(&self) -> &Arc<Vec<Arc<LadderView>>> {
        self.ladders.views()
    }

    fn take(&mut self, input: Input) -> Effects {
        let (ladders, now) = (&mut self.ladders, now());
        match input {
            Input::Open { sought } => {
                let mut problems = Vec::new();
                for (ledger, is_damaged) in self.files.open(&mut problems) {
                    let keep = if is_damaged { Ladders::keep_damaged } else { Ladders::keep };
                    keep(ladders, ledger, now);
                }
                sought.into_iter().for_each(|title| ladders.seek(title));
                return problems.into_iter().map(Effect::Report).collect();
            }
            Input::Command(command, language) => {
                let done = self.command(command, language, now);
                return done.unwrap_or_else(|why| tell(Update::LadderRefused(why)));
            }
            Input::Linked(peer) => ladders.connected(peer, now),
            Input::Unlinked(peer) => ladders.disconnected(peer, now),
            Input::Frame(peer, frame) => ladders.receive(peer, &frame, now),
            Input::Name(name) => ladders.rename(name, now),
            Input::Present(present) => ladders.see(present),
            Input::Playing(game, opponent) => ladders.witness(game, opponent),
            Input::Finished(finished) => {
                (self.finished, self.has_games_to_look_at) = (finished, true);
                self.offered.clear();
            }
        }
        Effects::new()
    }

    fn command(
        &mut self,
        command: LadderCommand,
        language: Language,
        now: Time,
    ) -> Result<Effects, Refused> {
        let ladders = &mut self.ladders;
        match command {
            LadderCommand::Create { title, plays, admits_bots } => {
                let id = ladders.create(title, (plays, admits_bots), Nonce(rand::random()), now)?;
                return Ok(tell(Update::EventCreated(id)));
            }
            LadderCommand::Join(id) => ladders.join(id, now)?,
            LadderCommand::Leave(id) => ladders.leave(id, now)?,
            LadderCommand::Invite(id) => ladders.invite(id, now)?,
            LadderCommand::InviteAlways(id) => ladders.invite_always(id)?,
            LadderCommand::Exclude(id, key, is_out) => ladders.exclude(id, (key, is_out), now)?,
            LadderCommand::Export(id, path) => return self.export(id, path, language),
            LadderCommand::Forget(id) => {
                ladders.forget(id, now)?;
                return Ok(report(self.files.remove(id)));
            }
        }
        Ok(Effects::new())
    }

    fn export(&self, id: EventId, path: PathBuf, language: Language) -> Result<Effects, Refused> {
        let ledger = self.ladders.ledger(id).ok_or(Refused::Unknown)?;
        let Some(kind) = path.extension().and_then(|it| Kind::of_extension(it.to_str()?)) else {
            let reason = format!("a ladder is saved as .{}, .csv or .html", file::EXTENSION);
            return Ok(report(Err(Problem::CannotSave { file: path, reason })));
        };
        Ok(match disk::export(&path, &export::write(kind, ledger, language.of_exports(), now())) {
            Ok(()) => tell(Update::Saved(path)),
            failed => report(failed),
        })
    }

    /// Newest first, since that one may be on the result card.
    fn offer_own_games(&mut self) {
        let in_hall =
            self.finished.iter().rev().filter(|it| it.server.is_none() && !it.terms.private);
        let wanted = in_hall.filter(|&&Summary { game: id, opponent, date, outcome, .. }| {
            self.ladders.wants(OwnGame { id, opponent, date, outcome }) && self.offered.insert(id)
        });
        let wanted: Vec<GameId> = wanted.map(|it| it.game).take(LOGS_AT_A_TIME).collect();
        self.has_games_to_look_at = wanted.len() == LOGS_AT_A_TIME;
        // A log that cannot be read is reported where the games are listed.
        let logs = wanted.iter().flat_map(|&id| read_log(&LogFolder::Own.path(&self.profile, id)));
        logs.for_each(|log| self.ladders.offer(&log));
    }

    /// Frames go out even if this fails: whatever a crash then loses is fetched back.
    fn save(&mut self) -> Effects {
        let mut unsaved = self.ladders.take_unsaved();
        // A new member may be the opponent in a game that is over.
        self.has_games_to_look_at |= !unsaved.is_empty();
        if self.retry_at.take_if(|at| *at <= now()).is_some() {
            unsaved.extend(self.files.unsaved().into_iter().map(|id| (id, Vec::new())));
        }
        let had_failed = !self.files.unsaved().is_empty();
        let ledgers = unsaved.iter().filter_map(|(id, new)| Some((self.ladders.ledger(*id)?, new)));
        let mut effects: Effects =
            ledgers.flat_map(|(it, new)| report(self.files.save(it, new))).collect();
        if !self.files.unsaved().is_empty() {
            self.retry_at.get_or_insert(now() + SAVE_RETRY);
        } else if had_failed {
            effects.push(Effect::SavingWorks(self.files.folder().into()));
        }
        effects
    }
}
