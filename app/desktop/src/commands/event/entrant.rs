//! `bot --event`: the client enters and gets ready by itself, and this follows where that leads.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::bail;
use wuzi_client::{
    View,
    ladder::Membership,
    now,
    tournament::{Participation, Stage, TournamentView},
};
use wuzi_protocol::{EventId, Time, Title};

use super::lines::{Herald, Line};
use crate::commands::output::Output;

/// How long a bot looks for a better event of that title, before it takes a refusal or an earlier
/// one for the answer.
const SEARCH_TIME: Duration = Duration::from_secs(5);

/// What the event leaves the bot free to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Duty {
    /// It is waiting for the event or playing in it, and takes no other game.
    Bound,
    /// It is on the ladder, and plays as any bot.
    Free,
    /// The tournament is closed.
    Done,
}

pub(crate) struct Entrant {
    title: Title,
    profile: PathBuf,
    output: Output,
    herald: Herald,
    joined: Option<EventId>,
    prospect: Prospect,
    is_sure_at: Time,
}

impl Entrant {
    pub(crate) fn new(title: Title, profile: &Path, output: Output) -> Self {
        let profile = profile.into();
        Self {
            title,
            profile,
            output,
            herald: Herald::new(output),
            joined: None,
            prospect: Prospect::Awaited,
            is_sure_at: Time::default(),
        }
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        (self.joined.is_none() && self.prospect != Prospect::Awaited).then_some(self.is_sure_at)
    }

    pub(crate) fn follow(&mut self, view: &View) -> anyhow::Result<Duty> {
        if self.joined.is_none()
            && let Some(id) = self.find(view)?
        {
            self.joined = Some(id);
            self.output.print(&Line::Joined { id, title: self.title.to_string() })?;
        }
        let tournament = self.tournament(view);
        tournament.map_or(Ok(()), |tournament| self.herald.tell(tournament))?;
        Ok(match tournament.map(|tournament| tournament.stage) {
            Some(Stage::Cancelled) => bail!("\"{}\" was cancelled", self.title),
            Some(Stage::Closed) => Duty::Done,
            None if view.ladders.iter().any(|ladder| Some(ladder.id) == self.joined) => Duty::Free,
            _ => Duty::Bound,
        })
    }

    pub(crate) fn tell_close(&self, view: &View) -> std::io::Result<()> {
        let closed =
            self.tournament(view).map(|tournament| Line::closed(tournament, &self.profile));
        closed.map_or(Ok(()), |line| self.output.print(&line))
    }

    fn tournament<'a>(&self, view: &'a View) -> Option<&'a TournamentView> {
        view.tournaments.iter().map(|it| &**it).find(|it| Some(it.id) == self.joined)
    }

    /// The event of that title, once this player is in it.
    fn find(&mut self, view: &View) -> anyhow::Result<Option<EventId>> {
        let prospect = Prospect::of(&self.title, view);
        if prospect != self.prospect {
            (self.prospect, self.is_sure_at) = (prospect, now() + SEARCH_TIME);
        }
        let is_sure = self.is_sure_at <= now();
        match prospect {
            Prospect::In(id) => Ok(Some(id)),
            Prospect::Earlier(id) if is_sure => Ok(Some(id)),
            Prospect::NoPlace if is_sure => bail!("\"{}\" has no place for this bot", self.title),
            _ => Ok(None),
        }
    }
}

/// What one view has under a title.
#[derive(Clone, Copy, PartialEq)]
enum Prospect {
    Awaited,
    NoPlace,
    /// A tournament that this player was in, and that is over or has no director here.
    Earlier(EventId),
    In(EventId),
}

impl Prospect {
    fn of(title: &Title, view: &View) -> Self {
        let (over, open): (Vec<_>, Vec<_>) = (view.tournaments.iter())
            .filter(|it| it.plan.title.is(title))
            .partition(|it| it.stage.is_over());
        let ladders: Vec<_> = view.ladders.iter().filter(|it| it.title.is(title)).collect();
        // Of two with one title, one may have been abandoned. The newest comes first.
        let current = open.iter().find(|it| it.is_director_present).or(open.first());
        let entered = current.filter(|it| it.own.entrant.is_some());
        let joined = ladders.iter().find(|it| it.membership == Membership::Member).map(|it| it.id);
        let may_enter = current.is_some_and(|it| match it.own.entry {
            Participation::Applied => true,
            Participation::Refused => false,
            _ => it.own.can_enter,
        });
        let may_join =
            ladders.iter().any(|it| it.admits_bots && it.membership != Membership::Excluded);
        match (entered, joined) {
            (Some(entered), _) if entered.is_director_present => Self::In(entered.id),
            (Some(entered), _) => Self::Earlier(entered.id),
            (None, Some(id)) => Self::In(id),
            _ if may_enter || may_join => Self::Awaited,
            _ if current.is_some() || !ladders.is_empty() => Self::NoPlace,
            _ => (over.iter().find(|it| it.own.entrant.is_some()))
                .map_or(Self::Awaited, |it| Self::Earlier(it.id)),
        }
    }
}
