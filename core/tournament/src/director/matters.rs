//! Noticing the legs that will get no certified result, by a clock that blames nobody for the
//! director's own absence.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{GameId, Time, log::Reason};
use wuzi_rules::Seat;

use crate::{
    LegId, Matter, Trouble, Verdict,
    feed::{message::Report, room::Attendance},
    journal::{Leg, State},
    replica::Replica,
};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A longer gap between two looks means that the machine slept.
const LONGEST_GAP: Duration = Duration::from_secs(3);
/// For a seal or an answer that is on its way.
const SHORT_WAIT: Duration = Duration::from_secs(5);
/// What a node waits for a countersignature.
const START_WAIT: Duration = Duration::from_secs(15);
/// How much slower the clock runs while most players are out of reach, as behind a split.
const MINORITY_SLOWDOWN: u32 = 4;
/// After these, a leg that keeps failing is lost for both.
const MAX_SUGGESTED_REPLAYS: u8 = 2;

/// One leg, with its times by the fair clock.
#[derive(Default)]
struct Case {
    /// By seat. The last is remembered when its player leaves.
    reports: [Option<Report>; 2],
    unready: [Duration; 2],
    /// What is amiss other than a no-show, and for how long it has been.
    amiss: Option<(Trouble, Duration)>,
}

#[derive(Default)]
pub(super) struct Matters {
    cases: BTreeMap<GameId, Case>,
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
        self.cases.get(&game).is_some_and(|case| case.reports != [None; 2])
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
                    (Case::new(state, id, stances.map(|it| it.is_some()), no_show), Duration::ZERO)
                }
            };
            for seat in Seat::BOTH {
                case.reports[seat] =
                    stances[seat].map_or(case.reports[seat], |it| it.report(leg.game));
            }
            let scene = Scene {
                leg,
                is_here: stances.map(|stance| stance.is_some()),
                is_ready: stances.map(|it| it.is_some_and(|it| it.ready.contains(&leg.game))),
                is_excused: has_forked && keys.into_iter().any(|key| all.is_playing(key)),
                no_show: (!state.plan().is_league()).then_some(no_show),
                grace: state.plan().terms.grace(),
            };
            let (trouble, left) = case.pass(&scene, passed);
            soonest = soonest.into_iter().chain(left).min();
            let matter = |trouble| Matter { leg: id, suggested: suggest(&trouble, leg), trouble };
            self.open.extend(trouble.map(matter));
            if !state.plan().is_league() || case.reports != [None; 2] {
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

/// A leg as the director's app sees it now. Pairs are by seat.
struct Scene<'a> {
    leg: &'a Leg,
    is_here: [bool; 2],
    is_ready: [bool; 2],
    /// One of them may be finishing a game that a fork dropped.
    is_excused: bool,
    /// Nothing in a league, where nobody is waited for.
    no_show: Option<Duration>,
    grace: Duration,
}

impl Case {
    /// Someone who forfeited the leg before and is still away is not waited for a second time.
    fn new(state: &State, id: LegId, is_here: [bool; 2], no_show: Duration) -> Self {
        let earlier = id.leg.checked_sub(1).and_then(|leg| state.schedule.leg(LegId { leg, ..id }));
        let has_forfeited = |seat: Seat| {
            earlier.is_some_and(|leg| {
                let entrant = Some(leg.seats()[seat.other()]);
                matches!(leg.verdict, Some(Verdict::Forfeit { winner }) if winner != entrant)
            })
        };
        let waited =
            |seat| if has_forfeited(seat) && !is_here[seat] { no_show } else { Duration::ZERO };
        Self { unready: Seat::BOTH.map(waited), ..Self::default() }
    }

    /// Returns the trouble if it has lasted long enough, and else what is left until a no-show.
    fn pass(&mut self, scene: &Scene, passed: Duration) -> (Option<Trouble>, Option<Duration>) {
        let amiss = self.find_trouble(scene);
        let lasted = match (self.amiss.take(), &amiss) {
            (Some((was, lasted)), Some((is, _))) if was == *is => lasted + passed,
            _ => Duration::ZERO,
        };
        if let Some((trouble, wait)) = amiss {
            self.amiss = Some((trouble.clone(), lasted));
            return ((wait <= lasted).then_some(trouble), None);
        }
        let Some(no_show) =
            scene.no_show.filter(|_| self.reports == [None; 2] && !scene.is_excused)
        else {
            return (None, None);
        };
        let (mut absent, mut left) = (Vec::new(), None);
        for seat in Seat::BOTH.into_iter().filter(|&seat| !scene.is_ready[seat]) {
            self.unready[seat] += passed;
            match no_show.saturating_sub(self.unready[seat]) {
                Duration::ZERO => absent.push(scene.leg.seats()[seat]),
                rest => left = left.into_iter().chain([rest]).min(),
            }
        }
        if absent.is_empty() { (None, left) } else { (Some(Trouble::NoShow { absent }), None) }
    }

    /// What is amiss other than a no-show, and how long it must last to count.
    fn find_trouble(&self, scene: &Scene) -> Option<(Trouble, Duration)> {
        use Report::{Ended, Playing};
        let short = scene.no_show.map_or(SHORT_WAIT, |no_show| no_show.min(SHORT_WAIT));
        let long = scene.no_show.unwrap_or_default() + scene.grace;
        let first = Seat::BOTH.into_iter().max_by_key(|&seat| match self.reports[seat] {
            Some(Ended(..)) => 3,
            Some(Playing { .. }) if scene.is_here[seat] => 2,
            Some(Playing { .. }) => 1,
            None => 0,
        })?;
        let (other, entrants) = (first.other(), scene.leg.seats());
        let Some(report) = self.reports[first] else {
            let wait = scene.no_show? + START_WAIT;
            return (scene.is_ready == [true; 2]).then_some((Trouble::NoResult, wait));
        };
        match (report, self.reports[other]) {
            (Ended(winner, reason), Some(theirs)) if theirs == report => {
                Some((trouble_of(scene.leg, winner, reason), short))
            }
            (Ended(..), Some(Ended(..))) => Some((Trouble::Disputed, 2 * short)),
            (Ended(..), Some(Playing { .. })) if scene.is_here[other] => {
                Some((Trouble::Disputed, long))
            }
            (Ended(winner, reason), _) => Some((trouble_of(scene.leg, winner, reason), 2 * short)),
            // They may be playing on, out of the director's reach.
            (Playing { .. }, _) if !scene.is_here[first] => {
                let away = Seat::BOTH.into_iter().filter(|&seat| !scene.is_here[seat]);
                let absent = away.map(|seat| entrants[seat]).collect();
                Some((Trouble::NoShow { absent }, scene.no_show? + long))
            }
            (Playing { .. }, None) if scene.is_here[other] => Some((Trouble::NoResult, long)),
            (Playing { is_alone: true }, _) if !scene.is_here[other] => {
                scene.no_show.map(|_| (Trouble::Left(entrants[other]), long))
            }
            (Playing { .. }, _) => None,
        }
    }
}

fn trouble_of(leg: &Leg, winner: Option<Seat>, reason: Reason) -> Trouble {
    match (reason, leg.entrant_at(winner.map(Seat::other))) {
        (Reason::Abandoned, Some(loser)) => Trouble::Left(loser),
        (Reason::Time, Some(loser)) => Trouble::OutOfTime(loser),
        (Reason::Disputed, _) => Trouble::Disputed,
        (Reason::Aborted | Reason::Restarted, _) => Trouble::NoResult,
        _ => Trouble::Unconfirmed { winner: leg.entrant_at(winner) },
    }
}

fn suggest(trouble: &Trouble, leg: &Leg) -> Verdict {
    let all_but = |losers: &[usize]| Verdict::Forfeit {
        winner: leg.seats().into_iter().find(|entrant| !losers.contains(entrant)),
    };
    match trouble {
        Trouble::NoShow { absent } => all_but(absent),
        Trouble::Left(loser) | Trouble::OutOfTime(loser) => all_but(&[*loser]),
        Trouble::Unconfirmed { winner } => Verdict::Correct { winner: *winner },
        _ if leg.occasion.replays < MAX_SUGGESTED_REPLAYS => Verdict::Replay,
        Trouble::Disputed | Trouble::NoResult => Verdict::Forfeit { winner: None },
    }
}
