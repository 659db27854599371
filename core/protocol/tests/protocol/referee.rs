//! The referee's rules, one at a time. Times are seconds of the server's uptime.

use std::{ops::Range, time::Duration};

use wuzi_protocol::{
    Identity, Terms, Time,
    log::{Header, Item, Log, Pairing, Reason, Ruling},
};
use wuzi_referee::{Appeal, Attendance, Beat, Heard, Referee, Uptime, Verdict};
use wuzi_rules::Seat::{self, First, Second};

use crate::script::{BLACK_WINS, Script};

type Ruled = Option<(u64, Option<Seat>, Reason)>;

struct Case {
    script: Script,
    referee: Referee,
    up_since: u64,
    /// Of the process that the second seat uses.
    other_up_since: Option<u64>,
}

fn server() -> Identity {
    Identity::from_secret([7; 32])
}

fn time(second: u64) -> Time {
    Time(second * 1000)
}

impl Case {
    fn signed_by(clock: &str, seats: &[Seat]) -> Self {
        let mut script = Script::new(Terms { clock: clock.parse().unwrap(), ..Terms::online() });
        let Header { terms, players, date, .. } = script.log.header().clone();
        let pairing = Pairing {
            server: server().key(),
            tickets: [1, 2],
            is_rated: false,
            terms,
            players,
            date,
        };
        let header = Header::from(server().sign((), pairing));
        script.log = Log::new(header.clone()).unwrap();
        let referee = Referee::new(script.log.clone(), time(0));
        for &seat in seats {
            script.add(&Item::Header {
                seat,
                header: script.identities[seat].sign((), header.clone()).into(),
            });
        }
        Self { script, referee, up_since: 0, other_up_since: Some(0) }
    }

    /// The first seat has uploaded these moves with this appeal.
    fn played(clock: &str, moves: &str, appeal: Appeal) -> Self {
        let mut case = Self::signed_by(clock, &Seat::BOTH);
        case.script.play(moves);
        case.upload(First, appeal, 0);
        case
    }

    fn at(&self, second: u64) -> Attendance {
        let heard =
            |up_since: Option<u64>| Heard { at: time(0), process_up_since: up_since.map(time) };
        let seats = [Some(self.up_since), self.other_up_since].map(heard);
        Attendance { now: time(second), up_since: time(self.up_since), seats }
    }

    fn upload(&mut self, seat: Seat, appeal: Appeal, second: u64) -> Option<Verdict> {
        self.referee.upload(seat, &self.script.log, appeal, self.at(second))
    }

    /// These seats poll every five seconds, until there is a verdict.
    fn follow(&mut self, seats: &[Seat], seconds: Range<u64>) -> Ruled {
        let mut polls =
            seconds.step_by(5).flat_map(|second| seats.iter().map(move |&seat| (second, seat)));
        polls.find_map(|(second, seat)| {
            let Verdict { ruling, .. } =
                self.referee.poll(seat, Some(self.referee.revision), self.at(second))?;
            Some((second, ruling.winner, ruling.reason))
        })
    }
}

#[test]
fn whoever_showed_up_returns_to_the_queue() {
    let mut case = Case::signed_by("2+0", &[Second]);
    case.upload(Second, Appeal::None, 0);
    assert_eq!(case.follow(&[Second], 0..18), None);
    assert_eq!(case.referee.poll(Second, None, case.at(18)).unwrap().requeue, Some(Second));

    let mut case = Case::played("2+0", "h8", Appeal::Absence);
    assert_eq!(case.follow(&[First], 0..70), None);
    assert_eq!(case.referee.poll(First, None, case.at(70)).unwrap().requeue, Some(First));
}

#[test]
fn absence_counts_only_after_an_appeal() {
    let mut case = Case::played("2+0", "h8 i9", Appeal::None);
    assert_eq!(case.follow(&[First], 0..600), None);
    case.upload(First, Appeal::Absence, 600);
    assert_eq!(case.follow(&[First], 600..900), Some((660, Some(First), Reason::Abandoned)));
}

#[test]
fn a_time_when_nobody_is_heard_counts_against_nobody() {
    let mut case = Case::played("2+0", "h8 i9", Appeal::Absence);
    assert_eq!(case.follow(&[First], 0..50), None);
    assert_eq!(case.referee.review(case.at(135)), None);
    assert!(case.referee.is_dormant());
    assert_eq!(case.follow(&[First], 135..900), Some((195, Some(First), Reason::Abandoned)));
}

#[test]
fn a_restart_begins_the_wait_again() {
    let mut case = Case::played("2+0", "h8 i9", Appeal::Absence);
    assert_eq!(case.follow(&[First], 0..50), None);
    case.up_since = 49;
    assert_eq!(case.follow(&[First], 50..900), Some((110, Some(First), Reason::Abandoned)));
}

#[test]
fn a_player_whose_process_is_out_never_loses() {
    let mut case = Case { other_up_since: None, ..Case::played("2+0", "h8 i9", Appeal::Absence) };
    assert_eq!(case.follow(&[First], 0..900), Some((310, None, Reason::Aborted)));
}

#[test]
fn whoever_returns_first_after_both_had_left_wins_nothing() {
    let mut case = Case::played("2+0", "h8 i9", Appeal::Absence);
    assert_eq!(case.follow(&[First], 3600..4000), Some((3660, None, Reason::Aborted)));
}

#[test]
fn an_unsealed_win_waits_for_an_answer_and_then_stands_even_if_the_winner_has_left() {
    let won = || Case::played("2+0", BLACK_WINS, Appeal::None);
    assert_eq!(won().follow(&[Second], 0..900), Some((20, Some(First), Reason::Five)));
    assert_eq!(won().follow(&[First], 0..900), Some((60, Some(First), Reason::Five)));
    let mut case = won();
    assert_eq!(case.referee.review(case.at(59)), None);
    assert_eq!(case.referee.review(case.at(60)).unwrap().ruling.winner, Some(First));
}

#[test]
fn a_staller_loses_with_a_clock_and_without() {
    for (clock, second) in [("2+0", 140), ("30/move", 50), ("none", 320)] {
        let mut case = Case::played(clock, "h8 i9 j10", Appeal::Clock);
        assert_eq!(case.follow(&Seat::BOTH, 0..900), Some((second, Some(First), Reason::Time)));
    }
}

#[test]
fn a_move_that_was_held_up_by_a_cut_costs_no_time_later() {
    let mut case = Case::played("2+0", "h8 i9 j10", Appeal::Absence);
    case.follow(&Seat::BOTH, 0..5);
    assert_eq!(case.follow(&[First], 5..55), None);
    case.script.play("a1");
    case.upload(Second, Appeal::None, 55);
    case.script.play("a2");
    case.upload(First, Appeal::Absence, 55);
    case.follow(&Seat::BOTH, 55..60);
    assert_eq!(case.referee.notes.witness(Second, time(0), time(55)).turn.unwrap().spent_ms, 0);
}

#[test]
fn time_that_a_player_did_not_report_is_charged_and_they_are_told() {
    let mut case = Case::played("2+0", "h8 i9 j10", Appeal::Clock);
    assert_eq!(case.follow(&Seat::BOTH, 0..101), None);
    case.script.play("a1 a2");
    case.upload(First, Appeal::Clock, 100);
    case.follow(&Seat::BOTH, 100..101);
    // 100 s were seen, 1.5 reported and 20 allowed for lag. The figure that is told leaves 15 more.
    assert_eq!(
        case.referee.notes.witness(Second, time(0), time(100)).turn.unwrap().spent_ms,
        63_500
    );
    assert_eq!(case.follow(&Seat::BOTH, 105..900), Some((160, Some(First), Reason::Time)));
}

#[test]
fn a_ruling_that_the_database_lost_stands_over_one_made_since() {
    let mut case = Case::played("2+0", "h8 i9", Appeal::None);
    let signed = |serial, winner| {
        let ruling = Ruling { serial, winner: Some(winner), reason: Reason::Abandoned };
        server().sign(case.script.log.id(), ruling)
    };
    let (lost, later, last) = (signed(1, First), signed(1, Second), signed(2, First));
    case.referee.record(&Item::Ruling(later));
    case.script.add(&Item::Ruling(lost));
    let verdict = Verdict { ruling: last.body.clone(), requeue: None, overrules: true };
    assert_eq!(case.upload(First, Appeal::None, 9), Some(verdict));
    case.referee.record(&Item::Ruling(last));
    assert_eq!(case.upload(First, Appeal::None, 9), None);
}

#[test]
fn uptime_stands_still_in_an_outage_and_a_wild_wall_clock_moves_it_little() {
    let seconds = Duration::from_secs;
    let last = Beat { time: time(1000), wall: time(5000) };
    let started = |wall| Uptime::start(last, time(wall), seconds(0));
    assert_eq!(
        [10, 5030, 900_000].map(|wall| started(wall).now(seconds(0))),
        [1000, 1030, 4600].map(time)
    );

    let mut uptime = started(5000);
    uptime.beaten(time(1001), seconds(1));
    assert_eq!((uptime.now(seconds(2)), uptime.up_since(seconds(2))), (time(1002), time(1000)));
    uptime.beaten(uptime.now(seconds(100)), seconds(100));
    assert_eq!((uptime.now(seconds(101)), uptime.up_since(seconds(101))), (time(1007), time(1006)));
}
