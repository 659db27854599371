//! What the director's app posts: by itself, and when it is told to.

mod admissions;
mod case;
mod matters;
mod rounds;

use admissions::{Admissions, needs_no_asking};
use matters::Matters;
use rounds::Rounds;
use wuzi_protocol::{Identity, PlayerKey, Time, log::Log};
use wuzi_scoring::{Format, most_swiss_rounds};

use crate::{
    Awaited, Conduct, Countdown, Desk, Direction, Dossier, Proof, Refused, Verdict,
    catch_up::CatchUp, feed::peers::Attendance, replica::Replica, signed::Step,
};

pub(crate) struct Director {
    identity: Identity,
    conduct: Conduct,
    catch_up: Option<CatchUp>,
    admissions: Admissions,
    matters: Matters,
    rounds: Rounds,
}

impl Director {
    pub(crate) fn new(identity: Identity, conduct: Conduct, now: Time) -> Self {
        Self {
            identity,
            conduct: conduct.bounded(),
            catch_up: None,
            admissions: Admissions::default(),
            matters: Matters::default(),
            rounds: Rounds::new(now),
        }
    }

    /// Holds the writing back until the copy has been compared with others.
    pub(crate) fn doubt(&mut self, dossier: &Dossier, now: Time) {
        self.catch_up.get_or_insert_with(|| CatchUp::new(dossier, now));
    }

    pub(crate) fn is_catching_up(&self, now: Time) -> bool {
        self.catch_up.as_ref().is_some_and(|wait| wait.forbids_writing(now))
    }

    pub(crate) fn refused(&self) -> Vec<(PlayerKey, u32)> {
        self.admissions.refused()
    }

    pub(crate) fn countdown(&self, now: Time) -> Option<Countdown> {
        let no_show =
            self.matters.no_show_at().map(|until| Countdown { until, to: Awaited::NoShow });
        self.rounds.countdown(now).or(no_show).filter(|countdown| now < countdown.until)
    }

    pub(crate) fn deadline(&self, now: Time) -> Option<Time> {
        let catch_up = self.catch_up.as_ref().and_then(|wait| wait.deadline(now));
        let countdown = self.countdown(now).map(|countdown| countdown.until);
        [catch_up, countdown, self.matters.deadline()].into_iter().flatten().min()
    }

    pub(crate) fn desk(&self, replica: &Replica, all: Attendance) -> Desk {
        let state = replica.state();
        let waiting = self.admissions.waiting(state, all).into_iter().map(|it| &it.body);
        let asking = waiting.filter(|it| !needs_no_asking(it, state, &self.conduct, all));
        let entered = state.sheet.is_active.iter().filter(|&&is_active| is_active).count();
        let most = most_swiss_rounds(entered);
        let is_too_many = !state.has_started()
            && entered >= 2
            && matches!(state.plan().format, Format::Swiss { rounds } if most < rounds.into());
        Desk {
            applicants: asking.map(|application| application.person.clone()).collect(),
            matters: self.matters.open().to_vec(),
            proposal: self.rounds.proposal(),
            most_rounds: is_too_many.then_some(most),
            is_stuck: self.rounds.is_stuck(),
            is_held: self.rounds.is_held(),
        }
    }

    /// Takes a player's log of a game that ended uncertified. With the opponent's, it may certify.
    pub(crate) fn take_ending(&mut self, log: Log, replica: &mut Replica) {
        Proof::of(self.matters.take_log(log)).into_iter().for_each(|proof| replica.submit(proof));
    }

    /// Posts all that is due.
    pub(crate) fn advance(&mut self, replica: &mut Replica, all: Attendance, now: Time) {
        self.catch_up.take_if(|wait| wait.is_done(replica.dossier(), all, now));
        loop {
            self.matters.look(replica, all, self.conduct.no_show, now);
            self.rounds.look(replica.dossier(), &self.conduct, all, now);
            let steps = self.due(replica, all, now);
            if steps.is_empty() || self.post(steps, replica, now).is_err() {
                return;
            }
        }
    }

    pub(crate) fn direct(
        &mut self,
        direction: Direction,
        replica: &mut Replica,
        all: Attendance,
        now: Time,
    ) -> Result<(), Refused> {
        let state = replica.state();
        if !state.can_be_paired_here() {
            return Err(Refused::Newer);
        }
        if self.is_catching_up(now) {
            return Err(Refused::CatchingUp);
        }
        self.rounds.look(replica.dossier(), &self.conduct, all, now);
        // A result that has come in is entered before anything is built on its absence.
        while let steps @ [_, ..] = &self.result_to_post(replica)[..] {
            self.post(steps.to_vec(), replica, now)?;
            self.rounds.look(replica.dossier(), &self.conduct, all, now);
        }
        let state = replica.state();
        let steps = match direction {
            Direction::NextRound => self.rounds.next_steps()?,
            Direction::Hold(is_on) => {
                self.rounds.hold(is_on);
                Vec::new()
            }
            Direction::PairByHand(proposal) => vec![Step::Round(proposal)],
            Direction::Admit(key) => {
                vec![Step::Grant(self.admissions.find(key, state, all)?.clone())]
            }
            Direction::Refuse(key) => {
                self.admissions.refuse(&self.admissions.find(key, state, all)?.body);
                Vec::new()
            }
            Direction::Withdraw(entrant, reason) => vec![Step::Withdraw(entrant, reason)],
            Direction::Pause(is_on) => vec![Step::Pause(is_on)],
            Direction::Decide(leg, verdict, reason) => vec![Step::Decide(leg, verdict, reason)],
            Direction::HandOver(key) => {
                let heir = state.entrant(key).ok_or(Refused::Gone)?;
                all.stance(key).ok_or(Refused::Absent)?;
                vec![Step::HandOver(heir, self.conduct)]
            }
            Direction::Close => vec![Step::Close { is_early: !self.rounds.is_played_out() }],
        };
        let resumes = state.is_paused && matches!(steps.first(), Some(Step::Round(_)));
        self.post(steps, replica, now)?;
        self.post(resumes.then_some(Step::Pause(false)).into_iter().collect(), replica, now)
    }

    fn post(&self, steps: Vec<Step>, replica: &mut Replica, now: Time) -> Result<(), Refused> {
        steps.into_iter().try_for_each(|step| replica.post(&self.identity, step, now))
    }

    fn due(&self, replica: &Replica, all: Attendance, now: Time) -> Vec<Step> {
        let state = replica.state();
        let keys = state.entrants.iter().map(|entrant| entrant.key());
        // Cut off from everyone, the app would only run ahead of a room that cannot follow.
        let is_alone = all.others().next().is_none() && keys.clone().any(|key| !all.is_own(key));
        if state.is_closed || !state.can_be_paired_here() || self.is_catching_up(now) {
            return Vec::new();
        }
        let is_unsure = self.catch_up.is_some() && keys.clone().any(|key| !all.is_own(key));
        let rounds = || self.rounds.due(state, &self.conduct, now);
        // The start comes before one admission too many, but a later round after all who wait.
        let duties: [&dyn Fn() -> Vec<Step>; 6] = [
            &|| self.result_to_post(replica),
            &|| if state.has_started() { Vec::new() } else { rounds() },
            &|| self.application_to_grant(replica, all).into_iter().collect(),
            &|| self.leg_of_the_withdrawn(replica).into_iter().collect(),
            &|| self.matter_to_settle().into_iter().collect(),
            &|| if is_alone { Vec::new() } else { rounds() },
        ];
        let mut steps = duties.into_iter().filter(|_| !is_unsure).map(|duty| duty());
        steps.find(|steps| !steps.is_empty()).unwrap_or_default()
    }

    /// An app that decides alone also takes back a verdict that it gave for want of this log.
    fn result_to_post(&self, replica: &Replica) -> Vec<Step> {
        let (dossier, state) = (replica.dossier(), replica.state());
        let unposted = dossier.unposted().filter(|proof| !state.results.contains_key(&proof.game));
        let mut placed = unposted.filter_map(|it| Some((it, state.schedule.place_of(it.game)?)));
        let Some((proof, id)) = placed.next() else { return Vec::new() };
        let is_built_on =
            state.plan().format == Format::Knockout && id.round + 1 < state.sheet.rounds.len();
        let decided = state.schedule.leg_of(proof.game).filter(|leg| leg.verdict.is_some());
        let correction =
            decided.filter(|_| self.conduct.decides_alone && !is_built_on).map(|leg| {
                Step::Decide(id, Verdict::Correct { winner: leg.entrant_at(proof.winner) }, None)
            });
        [Step::Result { game: proof.game, proof: proof.hash() }]
            .into_iter()
            .chain(correction)
            .collect()
    }

    fn application_to_grant(&self, replica: &Replica, all: Attendance) -> Option<Step> {
        let mut waiting = self.admissions.waiting(replica.state(), all).into_iter();
        let found =
            waiting.find(|it| needs_no_asking(&it.body, replica.state(), &self.conduct, all));
        found.cloned().map(Step::Grant)
    }

    /// Someone who left by their own word may still finish the game that they are in.
    fn leg_of_the_withdrawn(&self, replica: &Replica) -> Option<Step> {
        let state = replica.state();
        replica.scores().due.iter().find_map(|&id| {
            let leg = state.schedule.leg(id)?;
            let is_out = |entrant: usize| {
                !state.sheet.is_active[entrant]
                    && (state.entrants[entrant].was_taken_out || !self.matters.has_begun(leg.game))
            };
            let winner = leg.seats().into_iter().find(|&entrant| !is_out(entrant));
            let forfeit = Step::Decide(id, Verdict::Forfeit { winner }, None);
            leg.seats().into_iter().any(is_out).then_some(forfeit)
        })
    }

    fn matter_to_settle(&self) -> Option<Step> {
        let matter = self.matters.open().first().filter(|_| self.conduct.decides_alone)?;
        Some(Step::Decide(matter.leg, matter.suggested, None))
    }
}
