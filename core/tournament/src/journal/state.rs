//! A tournament after some posting, and the rules by which the next changes it.

use std::collections::BTreeMap;

use wuzi_protocol::{ChatText, EventId, GameId, PlayerKey, Signed, log::Header};
use wuzi_scoring::{Leg as Scored, Next, PAIRING_VERSION, Pace, Proposal, Sheet};

use super::{Entrant, Leg, Occasion, Round, Schedule};
use crate::{
    Conduct, Decided, DecisionView, Fault, LegId, MAX_ENTRANTS, Person, Plan, Proof, Refused,
    Verdict,
    signed::{Application, Charter, Posting, Step},
};

const MAX_REPLAYS: u8 = 9;
/// An arena has a round for nearly every encounter, and ends when it has this many.
pub(crate) const MAX_ROUNDS: usize = 4096;
/// Those who left before the start included.
const MAX_ADMITTED: usize = 4 * MAX_ENTRANTS;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) id: EventId,
    pub(crate) charter: Charter,
    pub(crate) director: Person,
    /// As the last hand-over told it.
    pub(crate) conduct: Option<Conduct>,
    pub(crate) entrants: Vec<Entrant>,
    /// With posted results only.
    pub(crate) sheet: Sheet,
    pub(crate) schedule: Schedule,
    pub(crate) results: BTreeMap<GameId, Proof>,
    pub(crate) decisions: Vec<DecisionView>,
    pub(crate) is_paused: bool,
    pub(crate) is_closed: bool,
    /// From the first round to the last posting, less pauses.
    pub(crate) seconds_run: u64,
    /// That of the last posting, unless it was by another director's clock.
    pub(crate) last_date: Option<u64>,
    /// By round, while a journal is replayed, so that nothing is paired a second time.
    pub(super) known_by_hand: Vec<bool>,
}

impl State {
    pub(super) fn new(charter: Charter) -> Self {
        let id = charter.id();
        let seed = id.0.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
        Self {
            id,
            director: charter.director.clone(),
            conduct: None,
            entrants: Vec::new(),
            sheet: Sheet::new(charter.plan.format, charter.plan.legs, seed),
            schedule: Schedule::default(),
            results: BTreeMap::new(),
            decisions: Vec::new(),
            is_paused: false,
            is_closed: false,
            seconds_run: 0,
            last_date: None,
            known_by_hand: Vec::new(),
            charter,
        }
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.charter.plan
    }

    pub(crate) fn entrant(&self, key: PlayerKey) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.key() == key)
    }

    pub(crate) fn is_active(&self, key: PlayerKey) -> bool {
        self.entrant(key).is_some_and(|entrant| self.sheet.is_active[entrant])
    }

    pub(crate) fn has_started(&self) -> bool {
        !self.sheet.rounds.is_empty()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.has_started() && !self.is_paused && !self.is_closed
    }

    pub(crate) fn can_be_paired_here(&self) -> bool {
        self.charter.pairing == PAIRING_VERSION
    }

    pub(crate) fn header(&self, occasion: &Occasion) -> Header {
        occasion.header(self.id, &self.charter, &self.entrants)
    }

    /// Whether this player could be let in now.
    pub(crate) fn has_place_for(&self, key: PlayerKey) -> Result<(), Refused> {
        let is_full = self.entrants.iter().filter(|it| it.has_place).count() >= MAX_ENTRANTS;
        match self.entrant(key).map(|entrant| self.entrants[entrant].has_place) {
            _ if self.is_closed => Err(Refused::Over),
            None | Some(false) if is_full => Err(Refused::Full),
            None if self.entrants.len() >= MAX_ADMITTED => Err(Refused::Full),
            _ if !self.sheet.admits_late() => Err(Refused::TooLate),
            _ => Ok(()),
        }
    }

    /// Whether granting it would change anything.
    pub(crate) fn is_outstanding(&self, application: &Application) -> bool {
        let key = application.person.key;
        let granted = self.entrant(key).map_or(0, |entrant| self.entrants[entrant].serial);
        application.serial > granted && application.is_entering != self.is_active(key)
    }

    /// The winner by the posted log of the leg's present game.
    pub(crate) fn posted_winner(&self, leg: &Leg) -> Option<Option<usize>> {
        Some(leg.entrant_at(self.results.get(&leg.game)?.winner))
    }

    pub(crate) fn scored(&self, leg: &Leg) -> Scored {
        match leg.verdict {
            Some(Verdict::Forfeit { winner }) => Scored::Forfeited { winner },
            Some(Verdict::Correct { winner } | Verdict::RealBoard { winner }) => {
                Scored::Played { winner }
            }
            Some(Verdict::Replay) | None => {
                self.posted_winner(leg).map_or(Scored::Pending, |winner| Scored::Played { winner })
            }
        }
    }

    /// Takes a posting whose place and signature are in order. A refused one changes nothing.
    pub(super) fn apply(&mut self, posting: &Posting, proof: Option<&Proof>) -> Result<(), Fault> {
        if self.is_closed {
            return Err(Refused::Over.into());
        }
        if proof.is_some() != matches!(posting.step, Step::Result { .. }) {
            return Err(Fault::Unproven);
        }
        let (by, was_running, date) = (self.director.clone(), self.is_running(), posting.date);
        let (decided, reason) = match &posting.step {
            Step::Grant(application) => (self.grant(application)?, &None),
            Step::Withdraw(entrant, reason) => (Some(self.withdraw(*entrant)?), reason),
            Step::Round(proposal) => (self.pair(proposal)?, &None),
            Step::Result { game, proof: cited } => {
                let proof = proof.filter(|proof| (proof.game, proof.hash()) == (*game, *cited));
                (self.enter_result(proof.ok_or(Fault::Unproven)?).map(|()| None)?, &None)
            }
            Step::Decide(leg, verdict, why) => (Some(self.decide(*leg, *verdict, why)?), why),
            Step::Pause(is_on) => (Some(self.pause(*is_on)?), &None),
            Step::HandOver(to, conduct) => (Some(self.hand_over(*to, *conduct)?), &None),
            Step::Close { is_early } => (self.close(*is_early), &None),
        };
        let since = self.last_date.filter(|_| was_running).unwrap_or(date);
        self.seconds_run = self.seconds_run.saturating_add(date.saturating_sub(since));
        self.last_date = (self.director.key == by.key).then_some(date);
        let decision = |what| DecisionView { date, by: by.name, what, reason: reason.clone() };
        self.decisions.extend(decided.map(decision));
        Ok(())
    }

    fn grant(&mut self, signed: &Signed<Application>) -> Result<Option<Decided>, Fault> {
        let (application, key) = (&signed.body, signed.body.person.key);
        if !signed.is_by(key, self.id) {
            return Err(Fault::BadSignature);
        }
        if !self.is_outstanding(application) {
            return Err(Fault::Repeated);
        }
        if application.is_entering {
            self.has_place_for(key)?;
        }
        let is_late = self.has_started();
        let index = self.entrant(key).unwrap_or_else(|| {
            self.entrants.push(Entrant::new(application, &self.entrants, is_late));
            self.sheet.is_active.push(true);
            self.entrants.len() - 1
        });
        self.sheet.is_active[index] = application.is_entering;
        let entrant = &mut self.entrants[index];
        (entrant.serial, entrant.was_taken_out) = (application.serial, false);
        entrant.grants += 1;
        entrant.has_place = application.is_entering || is_late;
        let is_a_favour = is_late && application.is_entering && !self.plan().is_arena();
        Ok(is_a_favour.then_some(Decided::AdmittedLate(index)))
    }

    fn withdraw(&mut self, entrant: usize) -> Result<Decided, Refused> {
        let is_active = self.sheet.is_active.get_mut(entrant).filter(|is_active| **is_active);
        *is_active.ok_or(Refused::Gone)? = false;
        self.entrants[entrant].was_taken_out = true;
        self.entrants[entrant].has_place = self.has_started();
        Ok(Decided::Withdrew(entrant))
    }

    fn pair(&mut self, proposal: &Proposal) -> Result<Option<Decided>, Refused> {
        let (round, legs) = (self.sheet.rounds.len(), self.plan().legs);
        let is_by_hand = match self.known_by_hand.get(round) {
            Some(&known) => known,
            None if round >= MAX_ROUNDS => return Err(Refused::OverLimit),
            None => {
                self.sheet.check(proposal)?;
                self.can_be_paired_here() && !self.sheet.is_computed(proposal)
            }
        };
        self.sheet.add_round(proposal);
        let boards = proposal.encounters.iter().map(|&two| self.schedule.seat(two, legs)).collect();
        self.schedule.rounds.push(Round { boards, is_by_hand });
        (0..proposal.encounters.len()).for_each(|board| self.rescore(round, board));
        Ok(is_by_hand.then_some(Decided::PairedByHand(round)))
    }

    fn enter_result(&mut self, proof: &Proof) -> Result<(), Fault> {
        let id = self.schedule.place_of(proof.game).ok_or(Fault::Unproven)?;
        if self.results.contains_key(&proof.game) {
            return Err(Fault::Repeated);
        }
        self.results.insert(proof.game, proof.clone());
        self.rescore(id.round, id.board);
        Ok(())
    }

    fn decide(
        &mut self,
        id: LegId,
        verdict: Verdict,
        reason: &Option<ChatText>,
    ) -> Result<Decided, Refused> {
        let mut leg = self.schedule.leg(id).ok_or(Refused::Gone)?.clone();
        let corrects_a_verdict =
            matches!(verdict, Verdict::Correct { .. }) && leg.verdict.is_some();
        match verdict {
            Verdict::Replay if leg.occasion.replays >= MAX_REPLAYS => {
                return Err(Refused::OverLimit);
            }
            Verdict::Replay => {
                leg = self.call(id, Occasion { replays: leg.occasion.replays + 1, ..leg.occasion });
            }
            Verdict::Forfeit { winner: Some(winner) }
            | Verdict::Correct { winner: Some(winner) }
            | Verdict::RealBoard { winner: Some(winner) }
                if leg.seat_of(winner).is_none() =>
            {
                return Err(Refused::Gone);
            }
            Verdict::Forfeit { winner }
            | Verdict::Correct { winner }
            | Verdict::RealBoard { winner }
                if reason.is_none()
                    && self.posted_winner(&leg).map_or(corrects_a_verdict, |it| it != winner) =>
            {
                return Err(Refused::NeedsReason);
            }
            _ => leg.verdict = Some(verdict),
        }
        self.schedule.rounds[id.round].boards[id.board].legs[id.leg] = leg;
        self.rescore(id.round, id.board);
        Ok(Decided::Verdict(id, verdict))
    }

    fn pause(&mut self, is_on: bool) -> Result<Decided, Refused> {
        if std::mem::replace(&mut self.is_paused, is_on) == is_on {
            return Err(Refused::NotNow);
        }
        Ok(if is_on { Decided::Paused } else { Decided::Resumed })
    }

    fn hand_over(&mut self, to: usize, conduct: Conduct) -> Result<Decided, Refused> {
        let heir = self.entrants.get(to).filter(|heir| heir.key() != self.director.key);
        self.director = heir.ok_or(Refused::Gone)?.as_shown();
        self.conduct = Some(conduct);
        Ok(Decided::HandedOver(self.director.clone()))
    }

    fn close(&mut self, is_said_early: bool) -> Option<Decided> {
        let has_rounds_left = self.can_be_paired_here()
            && !self.plan().is_arena()
            && matches!(self.sheet.next(), Next::Rounds(_));
        self.is_closed = true;
        let is_early = is_said_early || has_rounds_left || !self.sheet.is_settled();
        (is_early && self.has_started()).then_some(Decided::EndedEarly)
    }

    fn call(&mut self, id: LegId, occasion: Occasion) -> Leg {
        let game = self.header(&occasion).id();
        self.schedule.games.insert(game, id);
        Leg { occasion, game, verdict: None }
    }

    /// Copies an encounter's results to the sheet, and calls for the legs that it then needs.
    fn rescore(&mut self, round: usize, board: usize) {
        let held = &self.schedule.rounds[round].boards[board];
        let (earlier, called) = (held.earlier, held.legs.len());
        let mut encounter = self.sheet.rounds[round].encounters[board].clone();
        encounter.legs = held.legs.iter().map(|leg| self.scored(leg)).collect();
        let counted = self.sheet.progress(&encounter).legs;
        for leg in called..counted {
            let (seats, pace) = (encounter.seats(leg), self.sheet.pace(leg));
            let (earlier, playoff) = match pace {
                Pace::Regular => (earlier[leg % 2], 0),
                Pace::Playoff | Pace::Decider => (earlier[0] + earlier[1], leg as u8),
            };
            let occasion = Occasion { seats, earlier, playoff, pace, replays: 0 };
            let new = self.call(LegId { round, board, leg }, occasion);
            self.schedule.rounds[round].boards[board].legs.push(new);
        }
        encounter.legs.resize(counted, Scored::Pending);
        self.schedule.rounds[round].boards[board].counted = counted;
        self.sheet.rounds[round].encounters[board] = encounter;
    }
}
