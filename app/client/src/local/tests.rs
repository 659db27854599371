use super::*;

fn timed() -> LocalGame {
    let mut local = LocalGame::new(Setup::default(), "1+2".parse().unwrap(), Time(0));
    local.apply(LocalCommand::Play(Move::Pass), Time(10_000)).unwrap();
    local
}

fn seconds_left(local: &LocalGame) -> [u64; 2] {
    Seat::BOTH.map(|seat| local.clocks().left(seat).unwrap().as_secs())
}

#[test]
fn a_flag_falls_and_can_be_undone() {
    let mut local = timed();
    assert_eq!(local.deadline(), Some(Time(70_000)));
    let late = local.apply(LocalCommand::Play(Move::Pass), Time(70_000));
    assert_eq!(
        (late, local.end()),
        (Err(Refusal::GameOver), Some((Some(Seat::First), Reason::Time)))
    );
    assert_eq!(seconds_left(&local), [52, 0]);
    local.apply(LocalCommand::Undo, Time(80_000)).unwrap();
    assert_eq!((local.end(), seconds_left(&local)), (None, [52, 60]));
}

#[test]
fn a_stored_game_comes_back_paused_with_its_clocks() {
    let mut local = timed();
    local.apply(LocalCommand::SetPaused(true), Time(15_000)).unwrap();
    let mut loaded: LocalGame = serde_json::from_value(serde_json::json!(local)).unwrap();
    loaded.apply(LocalCommand::SetPaused(false), Time(900_000)).unwrap();
    assert_eq!((loaded.game(), seconds_left(&loaded)), (local.game(), [52, 55]));
}

fn against_computer(seat: Seat) -> LocalGame {
    let mut local = LocalGame::new(Setup::default(), TimeControl::None, Time(0));
    let computer = Computer { seat, opponent: Opponent::default() };
    local.apply(LocalCommand::Against(computer, Setup::default(), Vec::new()), Time(0)).unwrap();
    local
}

fn place(point: &str) -> Move {
    Move::Place(point.parse().unwrap())
}

#[test]
fn a_reply_to_a_move_that_was_undone_is_dropped() {
    let mut local = against_computer(Seat::Second);
    local.apply(LocalCommand::Play(place("h8")), Time(0)).unwrap();
    let stale = LocalCommand::Reply { revision: local.revision(), action: place("i9") };
    for command in [
        LocalCommand::Undo,
        LocalCommand::Play(place("a1")),
        stale,
        LocalCommand::Play(place("a2")),
    ] {
        local.apply(command, Time(0)).unwrap();
    }
    assert_eq!(local.game().moves(), [place("a1")]);
}

#[test]
fn undo_takes_back_the_computers_reply_but_not_its_first_move() {
    let mut local = against_computer(Seat::First);
    for point in ["h8", "i9", "j10"] {
        let (revision, action) = (local.revision(), place(point));
        let is_computers = local.computer_to_act().is_some();
        let command = if is_computers {
            LocalCommand::Reply { revision, action }
        } else {
            LocalCommand::Play(action)
        };
        local.apply(command, Time(0)).unwrap();
    }
    local.apply(LocalCommand::Undo, Time(0)).unwrap();
    assert_eq!((local.game().moves(), local.can_undo()), (&[place("h8")][..], false));
}
