//! What is amiss with one leg, by its players' word and the logs that they show.

use std::time::Duration;

use wuzi_protocol::log::{Log, Outcome, Reason, StatementKind};
use wuzi_rules::Seat;

use crate::{Trouble, Verdict, feed::message::Report, journal::Leg};

/// For a seal or an answer that is on its way.
const SHORT_WAIT: Duration = Duration::from_secs(5);
/// What a node waits for a countersignature.
const START_WAIT: Duration = Duration::from_secs(15);
/// A leg that keeps failing must end some time.
const MAX_SUGGESTED_REPLAYS: u8 = 2;

/// A leg as the director's app sees it now. Pairs are by seat.
pub(super) struct Scene<'a> {
    pub(super) leg: &'a Leg,
    /// All that its players have shown of it, with both their signatures.
    pub(super) log: Option<&'a Log>,
    pub(super) is_here: [bool; 2],
    pub(super) is_ready: [bool; 2],
    /// One of them may be finishing a game that a fork dropped.
    pub(super) is_excused: bool,
    /// Nothing in a league, where nobody is waited for.
    pub(super) no_show: Option<Duration>,
    pub(super) grace: Duration,
}

impl Scene<'_> {
    pub(super) fn suggest(&self, trouble: &Trouble) -> Verdict {
        let (seats, replays) = (self.leg.seats(), self.leg.occasion.replays);
        let all_but = |losers: &[usize]| Verdict::Forfeit {
            winner: seats.into_iter().find(|entrant| !losers.contains(entrant)),
        };
        let has_aborted = |&seat: &Seat| {
            self.log.is_some_and(|log| log.has_stated(seat, StatementKind::Resignation))
        };
        let aborters: Vec<_> =
            Seat::BOTH.into_iter().filter(has_aborted).map(|it| seats[it]).collect();
        match trouble {
            Trouble::NoShow { absent } => all_but(absent),
            Trouble::Left(loser) | Trouble::OutOfTime(loser) => all_but(&[*loser]),
            Trouble::Unconfirmed { winner } => Verdict::Correct { winner: *winner },
            // The first time may have been a slip.
            _ if replays > 0 && !aborters.is_empty() => all_but(&aborters),
            _ if replays < MAX_SUGGESTED_REPLAYS => Verdict::Replay,
            Trouble::Disputed => Verdict::Correct { winner: None },
            Trouble::NoResult => Verdict::Forfeit { winner: None },
        }
    }

    fn short_wait(&self) -> Duration {
        self.no_show.map_or(SHORT_WAIT, |no_show| no_show.min(SHORT_WAIT))
    }

    fn long_wait(&self) -> Duration {
        self.no_show.unwrap_or_default() + self.grace
    }

    fn no_show_of(&self, is_absent: impl Fn(Seat) -> bool) -> Trouble {
        let absent = Seat::BOTH.into_iter().filter(|&seat| is_absent(seat));
        Trouble::NoShow { absent: absent.map(|seat| self.leg.seats()[seat]).collect() }
    }
}

/// Its times are by the fair clock.
#[derive(Default)]
pub(super) struct Case {
    /// By seat. The last is remembered when its player leaves.
    pub(super) reports: [Option<Report>; 2],
    unready: [Duration; 2],
    /// What is amiss other than being unready, and for how long it has been.
    amiss: Option<(Trouble, Duration)>,
}

impl Case {
    /// For players who have been waited for that long already.
    pub(super) fn new(unready: [Duration; 2]) -> Self {
        Self { unready, ..Self::default() }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.reports != [None; 2]
    }

    /// Returns the trouble if it has lasted long enough, and else what is left until a no-show.
    pub(super) fn pass(
        &mut self,
        scene: &Scene,
        passed: Duration,
    ) -> (Option<Trouble>, Option<Duration>) {
        let amiss = self.find_trouble(scene);
        let lasted = match (self.amiss.take(), &amiss) {
            (Some((was, lasted)), Some((is, _))) if was == *is => lasted + passed,
            _ => Duration::ZERO,
        };
        if let Some((trouble, wait)) = amiss {
            self.amiss = Some((trouble.clone(), lasted));
            return ((wait <= lasted).then_some(trouble), None);
        }
        let Some(no_show) = scene.no_show.filter(|_| !self.has_begun() && !scene.is_excused) else {
            return (None, None);
        };
        let left = Seat::BOTH.map(|seat| {
            (!scene.is_ready[seat]).then(|| {
                self.unready[seat] += passed;
                no_show.saturating_sub(self.unready[seat])
            })
        });
        match left.into_iter().flatten().min() {
            Some(Duration::ZERO) => {
                (Some(scene.no_show_of(|it| left[it] == Some(Duration::ZERO))), None)
            }
            soonest => (None, soonest),
        }
    }

    /// What is amiss other than being unready, and how long it must last to count.
    fn find_trouble(&self, scene: &Scene) -> Option<(Trouble, Duration)> {
        let says_ended = |seat: Seat| self.reports[seat] == Some(Report::Ended);
        let plays_here = |seat: &Seat| {
            scene.is_here[*seat] && matches!(self.reports[*seat], Some(Report::Playing { .. }))
        };
        let (player, long) = (Seat::BOTH.into_iter().find(plays_here), scene.long_wait());
        if Seat::BOTH.into_iter().any(says_ended) {
            return Some(match scene.log.and_then(|log| Some((log, log.outcome()?))) {
                Some((log, outcome)) => self.trouble_in(log, outcome, scene),
                None if player.is_some() => (Trouble::Disputed, long),
                // A word with no log behind it wins nothing.
                None => (scene.no_show_of(says_ended), long),
            });
        }
        let Some(player) = player else {
            return match self.has_begun() {
                // They may be playing on, out of the director's reach.
                true => Some((scene.no_show_of(|it| !scene.is_here[it]), scene.no_show? + long)),
                false if scene.is_ready != [true; 2] => None,
                false => Some((Trouble::NoResult, scene.no_show? + START_WAIT)),
            };
        };
        let other = player.other();
        match (self.reports[player], self.reports[other], scene.is_here[other]) {
            (_, None, true) => Some((Trouble::NoResult, long)),
            (Some(Report::Playing { is_alone: true }), _, false) => {
                scene.no_show.map(|_| (Trouble::Left(scene.leg.seats()[other]), long))
            }
            _ => None,
        }
    }

    fn trouble_in(&self, log: &Log, outcome: Outcome, scene: &Scene) -> (Trouble, Duration) {
        let do_both_agree = self.reports == [Some(Report::Ended); 2];
        let wait = scene.short_wait() * if do_both_agree { 1 } else { 2 };
        // A log can be cut short, and a claim shown to nobody but the director.
        let is_contested = Seat::BOTH
            .into_iter()
            .any(|seat| scene.is_here[seat] && self.reports[seat] != Some(Report::Ended));
        let accused = log.position().writer();
        let to_answer = if scene.is_here[accused] { scene.grace } else { wait };
        match outcome.reason {
            reason if reason.is_result() && log.is_final() => {
                (Trouble::Unconfirmed { winner: scene.leg.entrant_at(outcome.winner) }, wait)
            }
            _ if is_contested => (Trouble::Disputed, scene.long_wait()),
            _ if log.is_final() => (Trouble::NoResult, wait),
            Reason::Disputed => (Trouble::Disputed, wait),
            Reason::Time => (Trouble::OutOfTime(scene.leg.seats()[accused]), to_answer),
            _ => (Trouble::Left(scene.leg.seats()[accused]), to_answer),
        }
    }
}
