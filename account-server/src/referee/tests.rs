use wuzi_protocol::{
    Identity, Nonce, Terms,
    log::{Action, Entry, Header, Item, Origin, Player},
};
use wuzi_rules::{
    Move,
    Seat::{First, Second},
};

use super::*;

const ABANDONED_BY_SECOND: Decision =
    Decision::Rule { winner: Some(First), reason: Reason::Abandoned };

struct Case {
    log: Log,
    notes: Notes,
    up_since: u64,
}

fn identity(seat: Seat) -> Identity {
    Identity::from_secret([seat as u8; 32])
}

impl Case {
    fn signed_by(seats: &[Seat]) -> Self {
        Self::timed("2+0", seats)
    }

    fn timed(clock: &str, seats: &[Seat]) -> Self {
        let player = |seat| Player {
            key: identity(seat).key(),
            name: "x".parse().unwrap(),
            is_bot: false,
            nonce: Nonce([0; 32]),
        };
        let terms = Terms { clock: clock.parse().unwrap(), ..Terms::online() };
        let header =
            Header { terms, players: Seat::BOTH.map(player), date: 0, origin: Origin::Hall };
        let mut log = Log::new(header.clone()).unwrap();
        for &seat in seats {
            log.insert(&Item::Header {
                seat,
                header: identity(seat).sign((), header.clone()).into(),
            })
            .unwrap();
        }
        Self { log, notes: Notes::default(), up_since: 0 }
    }

    fn played(moves: &str) -> Self {
        let mut case = Self::signed_by(&Seat::BOTH);
        moves.split(' ').for_each(|point| case.play(point, 0));
        case
    }

    /// The mover reports one second, and uploads at `second`.
    fn play(&mut self, point: &str, second: u64) {
        let (position, action) =
            (self.log.position(), Action::Move(Move::Place(point.parse().unwrap())));
        let (seat, entry) = (
            position.writer(),
            Entry { seq: position.seq + 1, after: position.head, action, spent_ms: 1000 },
        );
        self.log.insert(&Item::Entry(identity(seat).sign(self.log.id(), entry))).unwrap();
        self.notes.uploaded(
            seat,
            self.log.items().len(),
            &self.log,
            true,
            self.attendance(second, [second; 2]),
        );
    }

    fn attendance(&self, second: u64, seen: [u64; 2]) -> Attendance {
        let time = |second| Time(second * 1000);
        Attendance { now: time(second), counted_from: time(self.up_since), seen_at: seen.map(time) }
    }

    fn decide(&mut self, second: u64, seen: [u64; 2]) -> Decision {
        self.notes.decide(&self.log, self.attendance(second, seen))
    }

    #[track_caller]
    fn check_waits(&mut self, second: u64, seen: [u64; 2]) {
        assert!(matches!(self.decide(second, seen), Decision::Wait(_)));
    }
}

#[test]
fn whoever_showed_up_returns_to_the_queue() {
    let mut case = Case::signed_by(&[Second]);
    case.check_waits(14, [14, 14]);
    assert_eq!(case.decide(15, [15, 15]), Decision::Abort { requeue: Some(Second) });
    assert_eq!(Case::played("h8").decide(60, [60, 0]), Decision::Abort { requeue: Some(First) });
}

#[test]
fn a_minute_of_absence_forfeits_and_the_log_is_asked_for_first() {
    let mut case = Case::played("h8 i9");
    case.check_waits(24, [24, 0]);
    assert!(!case.notes.is_supervised);
    case.check_waits(59, [59, 0]);
    assert!(case.notes.is_supervised);
    assert_eq!(case.decide(60, [60, 0]), ABANDONED_BY_SECOND);
}

#[test]
fn the_servers_downtime_is_nobodys_absence_and_if_both_are_absent_there_is_no_result() {
    let mut case = Case { up_since: 500, ..Case::played("h8 i9") };
    case.check_waits(559, [559, 0]);
    assert_eq!(case.decide(560, [560, 0]), ABANDONED_BY_SECOND);
    assert_eq!(Case::played("h8 i9").decide(60, [5, 0]), Decision::Abort { requeue: None });
}

#[test]
fn an_unsealed_win_waits_for_an_answer_and_then_stands_even_if_the_winner_has_left() {
    let won = Decision::Rule { winner: Some(First), reason: Reason::Five };
    let mut case = Case::played("h8 a1 h9 a2 h10 a3 h11 a4 h12");
    case.check_waits(19, [0, 19]);
    assert_eq!(case.decide(20, [0, 20]), won);
    case.check_waits(59, [59, 0]);
    assert_eq!(case.decide(60, [0, 0]), won);
}

#[test]
fn each_entry_is_charged_the_time_that_the_server_saw_pass() {
    let mut case = Case::played("h8 i9");
    case.notes.is_supervised = true;
    case.check_waits(0, [0, 0]);
    case.play("a1", 100);
    case.check_waits(100, [100, 100]);
    case.play("a2", 101);
    // 120 s, less 2 reported and 97 unreported, leaves 21, and the flag is allowed 10 more.
    assert_eq!(case.decide(101, [101, 101]), Decision::Wait(Some(Time(132_000))));
    assert_eq!(
        case.decide(132, [132, 132]),
        Decision::Rule { winner: Some(Second), reason: Reason::Time }
    );
}

#[test]
fn one_slow_delivery_does_not_shorten_later_turns_of_a_move_limit() {
    let mut case = Case::timed("30/move", &Seat::BOTH);
    case.notes.is_supervised = true;
    case.check_waits(0, [0, 0]);
    case.play("a1", 25);
    case.check_waits(25, [25, 25]);
    case.play("a2", 26);
    assert_eq!(case.decide(26, [26, 26]), Decision::Wait(Some(Time(66_000))));
}
