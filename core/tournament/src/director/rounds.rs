//! When the next round is paired, and when the tournament ends.

use wuzi_protocol::{Hash, Time};
use wuzi_scoring::{Format, Next, Proposal};

use crate::{
    Awaited, Conduct, Countdown, Dossier, Refused,
    feed::{message::Stance, peers::Attendance},
    journal::{MAX_ROUNDS, State},
    signed::Step,
};

pub(super) struct Rounds {
    /// What the sheet calls for after the posting with that hash.
    computed: Option<(Hash, Next)>,
    next: Next,
    is_held: bool,
    break_ends: Option<Time>,
    arena_ends: Option<Time>,
    /// When this app began to direct.
    since: Time,
    paired: usize,
}

impl Rounds {
    pub(super) fn new(now: Time) -> Self {
        Self {
            computed: None,
            next: Next::Waiting,
            is_held: false,
            break_ends: None,
            arena_ends: None,
            since: now,
            paired: 0,
        }
    }

    pub(super) fn hold(&mut self, is_on: bool) {
        self.is_held = is_on;
    }

    pub(super) fn is_held(&self) -> bool {
        self.is_held
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.next == Next::Stuck
    }

    /// Whether all has been played that can be.
    pub(super) fn is_played_out(&self) -> bool {
        matches!(self.next, Next::Finished | Next::Stuck)
    }

    pub(super) fn proposal(&self) -> Option<Proposal> {
        if let Next::Rounds(rounds) = &self.next { rounds.first().cloned() } else { None }
    }

    pub(super) fn countdown(&self, now: Time) -> Option<Countdown> {
        let to = if self.is_played_out() { Awaited::Close } else { Awaited::NextRound };
        let arena = self.arena_ends.filter(|&until| now < until);
        let arena = arena.map(|until| Countdown { until, to: Awaited::ArenaEnd });
        arena.or(self.break_ends.map(|until| Countdown { until, to }))
    }

    pub(super) fn look(
        &mut self,
        dossier: &Dossier,
        conduct: &Conduct,
        all: Attendance,
        now: Time,
    ) {
        let state = dossier.state();
        if std::mem::replace(&mut self.paired, state.sheet.rounds.len()) != self.paired {
            (self.is_held, self.break_ends) = (false, None);
        }
        self.next = match state.plan().format {
            Format::Arena { minutes } => self.next_in_arena(dossier, minutes, all, now),
            _ => {
                let (_, head) = dossier.head();
                self.computed.take_if(|(after, _)| *after != head);
                self.computed.get_or_insert_with(|| (head, state.sheet.next())).1.clone()
            }
        };
        let takes_a_break = match self.next {
            Next::Rounds(_) => !state.plan().is_arena() && !state.plan().is_league(),
            Next::Stuck => conduct.decides_alone,
            Next::Finished => true,
            Next::Waiting | Next::TooFew => false,
        };
        let is_break = takes_a_break && state.is_running() && !self.is_held;
        self.break_ends = is_break.then(|| self.break_ends.unwrap_or(now + conduct.break_time));
    }

    /// What is due without the director's saying so.
    pub(super) fn due(&self, state: &State, conduct: &Conduct, now: Time) -> Vec<Step> {
        let entered = state.sheet.is_active.iter().filter(|&&is_active| is_active).count();
        let is_due = match self.break_ends {
            _ if state.is_paused || self.is_held => false,
            Some(ends) => ends <= now,
            None if state.has_started() => matches!(self.next, Next::Rounds(_)),
            None => conduct.starts_at.is_some_and(|wanted| entered >= wanted),
        };
        if is_due && self.is_played_out() && state.has_started() {
            return vec![Step::Close { is_early: false }];
        }
        if is_due { self.next_steps().unwrap_or_default() } else { Vec::new() }
    }

    /// The next round, or the close after the last.
    pub(super) fn next_steps(&self) -> Result<Vec<Step>, Refused> {
        match &self.next {
            Next::Rounds(rounds) => Ok(rounds.iter().cloned().map(Step::Round).collect()),
            Next::Finished => Ok(vec![Step::Close { is_early: false }]),
            Next::TooFew => Err(Refused::TooFew),
            Next::Waiting | Next::Stuck => Err(Refused::NotNow),
        }
    }

    fn next_in_arena(
        &mut self,
        dossier: &Dossier,
        minutes: u16,
        all: Attendance,
        now: Time,
    ) -> Next {
        let state = dossier.state();
        let left = (u64::from(minutes) * 60).saturating_sub(state.seconds_run);
        let from = state.last_date.unwrap_or(self.since.0 / 1000);
        let ends = Time(from.saturating_add(left).saturating_mul(1000));
        self.arena_ends = state.is_running().then_some(ends);
        let is_time_up = left == 0 || self.arena_ends.is_some_and(|ends| ends <= now);
        if state.has_started() && (is_time_up || state.sheet.rounds.len() >= MAX_ROUNDS) {
            return if state.sheet.is_settled() { Next::Finished } else { Next::Waiting };
        }
        let is_free = |&entrant: &usize| {
            let key = state.entrants[entrant].key();
            let stays = |it: &Stance| it.application.as_ref().is_none_or(|it| it.body.is_entering);
            all.stance(key).is_some_and(stays) && !all.is_playing(key)
        };
        let free: Vec<usize> = (0..state.entrants.len()).filter(is_free).collect();
        match rematch_of_stray(dossier).or_else(|| state.sheet.pair_free(&free)) {
            Some(proposal) => Next::Rounds(vec![proposal]),
            None if state.has_started() => Next::Waiting,
            None => Next::TooFew,
        }
    }
}

/// An arena can pair any two at any time, and so bring a game back that a fork dropped.
fn rematch_of_stray(dossier: &Dossier) -> Option<Proposal> {
    let state = dossier.state();
    dossier.strays().find_map(|proof| {
        let [first, second] = proof.header.players.each_ref().map(|it| state.entrant(it.key));
        let seats = [first?, second?];
        let proposal = Proposal { encounters: vec![seats], byes: Vec::new() };
        let is_next = state.header(&state.schedule.next_occasion(seats)).id() == proof.game;
        (is_next && state.sheet.check(&proposal).is_ok()).then_some(proposal)
    })
}
