//! Noticing the legs that will get no certified result, by a clock that blames nobody for the
//! director's own absence.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{GameId, Time, log::Log};
use wuzi_rules::Seat;

use super::case::{Case, Scene};
use crate::{
    LegId, Matter, Verdict,
    feed::peers::Attendance,
    journal::{Leg, State},
    replica::Replica,
};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A longer gap between two looks means that the machine slept.
const LONGEST_GAP: Duration = Duration::from_secs(3);
/// How much slower the clock runs while most players are out of reach, as behind a split.
const MINORITY_SLOWDOWN: u32 = 4;

#[derive(Default)]
pub(super) struct Matters {
    cases: BTreeMap<GameId, Case>,
    /// What players have shown of games that ended with no certified result.
    logs: BTreeMap<GameId, Log>,
    looked_at: Option<Time>,
    open: Vec<Matter>,
    no_show_at: Option<Time>,
}

impl Matters {
    pub(super) fn open(&self) -> &[Matter] {
        &self.open
    }

    /// When the next player who is not ready becomes a matter, while the clock runs at full speed.
    pub(super) fn no_show_at(&self) -> Option<Time> {
        self.no_show_at
    }

    pub(super) fn has_begun(&self, game: GameId) -> bool {
        self.cases.get(&game).is_some_and(Case::has_begun)
    }

    /// Joins a log to what was shown of that game before.
    pub(super) fn take_log(&mut self, shown: Log) -> &Log {
        let log = self.logs.entry(shown.id()).or_insert_with(|| shown.clone());
        // Both are valid, so only a limit can refuse an item.
        shown.items().iter().for_each(|item| _ = log.insert(item));
        log
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.looked_at.map(|at| self.no_show_at.unwrap_or(at + LOOK_EVERY).min(at + LOOK_EVERY))
    }

    pub(super) fn look(
        &mut self,
        replica: &Replica,
        all: Attendance,
        no_show: Duration,
        now: Time,
    ) {
        let state = replica.state();
        let due = replica.scores().due.iter().filter_map(|&id| Some((id, state.schedule.leg(id)?)));
        let due: Vec<_> = due.collect();
        self.logs.retain(|game, _| due.iter().any(|(_, leg)| leg.game == *game));
        let slowdown = slowdown(state, &due, all, now);
        let gap = self.looked_at.map(|at| now.since(at)).filter(|gap| *gap <= LONGEST_GAP);
        // In whole milliseconds, or what is left of a wait could be too little for a deadline.
        let millis =
            gap.zip(slowdown).map_or(0, |(gap, slowdown)| gap.as_millis() as u32 / slowdown);
        let passed = Duration::from_millis(millis.into());
        let (mut before, mut soonest) = (std::mem::take(&mut self.cases), None);
        let has_forked = replica.dossier().fork().is_some();
        self.open.clear();
        for (id, leg) in due {
            let keys = leg.seats().map(|entrant| state.entrants[entrant].key());
            let stances = keys.map(|key| all.stance(key));
            let (mut case, passed) = match before.remove(&leg.game) {
                Some(case) => (case, passed),
                None => {
                    (new_case(state, id, stances.map(|it| it.is_some()), no_show), Duration::ZERO)
                }
            };
            for seat in Seat::BOTH {
                case.reports[seat] =
                    stances[seat].map_or(case.reports[seat], |it| it.report(leg.game));
            }
            let scene = Scene {
                leg,
                log: self.logs.get(&leg.game),
                is_here: stances.map(|stance| stance.is_some()),
                is_ready: stances.map(|it| it.is_some_and(|it| it.ready.contains(&leg.game))),
                is_excused: has_forked && keys.into_iter().any(|key| all.is_playing(key)),
                no_show: (!state.plan().is_league()).then_some(no_show),
                grace: state.plan().terms.grace(),
            };
            let (trouble, left) = case.pass(&scene, passed);
            soonest = soonest.into_iter().chain(left).min();
            let matter = |trouble| Matter { leg: id, suggested: scene.suggest(&trouble), trouble };
            self.open.extend(trouble.map(matter));
            if !state.plan().is_league() || case.has_begun() {
                self.cases.insert(leg.game, case);
            }
        }
        self.no_show_at = soonest.filter(|_| slowdown == Some(1)).map(|left| now + left);
        self.looked_at = (!self.cases.is_empty()).then_some(now);
    }
}

/// Nothing while the clock stands.
fn slowdown(state: &State, due: &[(LegId, &Leg)], all: Attendance, now: Time) -> Option<u32> {
    if state.is_paused || state.plan().is_league() {
        return (!state.is_paused && all.others().next().is_some()).then_some(1);
    }
    if !all.others().any(|(key, _)| all.is_fresh(key, now)) {
        return None;
    }
    let is_fresh = |entrant: &usize| all.is_fresh(state.entrants[*entrant].key(), now);
    let wanted: BTreeSet<usize> = due.iter().flat_map(|(_, leg)| leg.seats()).collect();
    let missing = wanted.iter().filter(|entrant| !is_fresh(entrant)).count();
    let here = (0..state.entrants.len()).filter(is_fresh).count();
    Some(if here < missing { MINORITY_SLOWDOWN } else { 1 })
}

/// Someone who forfeited the leg before and is still away is not waited for a second time.
fn new_case(state: &State, id: LegId, is_here: [bool; 2], no_show: Duration) -> Case {
    let earlier = id.leg.checked_sub(1).and_then(|leg| state.schedule.leg(LegId { leg, ..id }));
    let has_forfeited = |seat: Seat| {
        earlier.is_some_and(|leg| {
            let entrant = Some(leg.seats()[seat.other()]);
            matches!(leg.verdict, Some(Verdict::Forfeit { winner }) if winner != entrant)
        })
    };
    let is_gone = |seat| has_forfeited(seat) && !is_here[seat];
    Case::new(Seat::BOTH.map(|seat| if is_gone(seat) { no_show } else { Duration::ZERO }))
}
