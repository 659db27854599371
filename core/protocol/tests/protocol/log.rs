use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use wuzi_protocol::{
    Identity, Terms,
    log::{Action, Claim, Entry, Invalid, Item, Log, Outcome, Proposal, Reason, StatementKind},
};
use wuzi_rules::{
    Refusal,
    Seat::{self, First, Second},
};

use crate::script::{BLACK_WINS, Script, place};

#[track_caller]
fn check_refused(script: &Script, item: &Item, expected: Invalid) {
    let mut log = script.log.clone();
    assert_eq!(log.insert(item), Err(expected));
    assert_eq!((log.items(), log.position()), (script.log.items(), script.log.position()));
}

#[track_caller]
fn check_outcome(script: &Script, winner: Option<Seat>, reason: Reason, certified: bool) {
    let expected = Some(Outcome { winner, reason, certified });
    assert_eq!(script.log.outcome(), expected);
    for seed in 0..10 {
        let mut waiting = script.log.items().to_vec();
        waiting.shuffle(&mut StdRng::seed_from_u64(seed));
        let mut log = Log::new(script.log.header().clone()).unwrap();
        while !waiting.is_empty() {
            waiting.retain(|item| {
                log.insert(item).inspect_err(|e| assert_eq!(*e, Invalid::Gap)).is_err()
            });
        }
        assert_eq!(log.outcome(), expected, "in another order");
        assert_eq!((log.digest(), log.position()), (script.log.digest(), script.log.position()));
    }
}

#[test]
fn bad_entries_are_refused_by_name_and_change_nothing() {
    let script = Script::played("h8 i9");
    let occupied = Refusal::Occupied("h8".parse().unwrap());
    check_refused(&script, &script.entry(place("h8")), occupied.into());
    check_refused(&script, &script.sign(Second, script.next(place("a1"))), Invalid::OutOfTurn);
    let stranger = Identity::from_secret([9; 32]).sign(script.log.id(), script.next(place("a1")));
    check_refused(&script, &Item::Entry(stranger), Invalid::BadSignature);
    let skipping = Entry { seq: 4, ..script.next(place("a1")) };
    check_refused(&script, &script.sign(First, skipping), Invalid::WrongNumber);
    check_refused(&script, &Script::played("h8 i9 a1").entry(place("a2")), Invalid::Gap);
    check_refused(&script, &script.entry(Action::Flag), Invalid::EarlyFlag);
    let won = Script::played(BLACK_WINS);
    check_refused(&won, &won.entry(place("a5")), Refusal::GameOver.into());
}

#[test]
fn items_from_another_game_are_refused() {
    let script = Script::played("h8");
    let mut other = Script::new(Terms { private: true, ..Terms::default() });
    other.play("h8 i9");
    other.state(First, StatementKind::Resignation);
    for item in other.log.items() {
        check_refused(&script, item, Invalid::OtherGame);
    }
}

#[test]
fn no_entry_counts_until_both_have_signed_the_header() {
    let script = Script::played("h8");
    let mut log = Log::new(script.log.header().clone()).unwrap();
    log.insert(&script.log.items()[0]).unwrap();
    assert_eq!(log.insert(&script.log.items()[2]), Err(Invalid::Gap));
}

#[test]
fn a_win_is_certified_by_the_losers_seal_alone() {
    let mut script = Script::played(BLACK_WINS);
    check_outcome(&script, Some(First), Reason::Five, false);
    check_refused(&script, &script.statement(First, StatementKind::Seal), Invalid::BadSeal);
    script.state(Second, StatementKind::Seal);
    check_outcome(&script, Some(First), Reason::Five, true);
    let running = Script::played("h8");
    check_refused(&running, &running.statement(Second, StatementKind::Seal), Invalid::BadSeal);
}

#[test]
fn a_consent_serves_one_position_and_is_no_seal() {
    let mut script = Script::played("h8 i9");
    let stale = script.consent(Second, Proposal::Draw);
    let own = script.consent(First, Proposal::Draw);
    check_refused(&script, &script.entry(Action::Agreed(own)), Invalid::BadConsent);
    script.play("a1 a2");
    check_refused(&script, &script.entry(Action::Agreed(stale)), Invalid::BadConsent);
    script.add(&script.agreed(Proposal::Draw));
    check_outcome(&script, None, Reason::Agreement, false);
    script.state(Second, StatementKind::Seal);
    check_outcome(&script, None, Reason::Agreement, true);
}

#[test]
fn a_takeback_is_appended_and_refunds_no_time() {
    let mut script = Script::new(Terms { clock: "1+10".parse().unwrap(), ..Terms::default() });
    script.play("h8 i9 j10");
    let too_far = script.agreed(Proposal::Takeback { plies: 4 });
    check_refused(&script, &too_far, Refusal::NothingToUndo.into());
    script.add(&script.agreed(Proposal::Takeback { plies: 2 }));
    let position = script.log.position();
    assert_eq!(position.game, Script::played("h8").log.position().game);
    assert_eq!((position.seq, position.writer()), (4, Second));
    assert_eq!(position.clocks.left(Second).unwrap().as_millis(), 60_000 - 1500 + 10_000 - 1500);

    let mut strict = Script::new(Terms { takebacks: false, ..Terms::default() });
    strict.play("h8");
    check_refused(&strict, &strict.agreed(Proposal::Takeback { plies: 1 }), Invalid::TakebacksOff);
}

#[test]
fn a_late_player_can_only_flag() {
    let mut script = Script::new(Terms { clock: "1/move".parse().unwrap(), ..Terms::default() });
    check_refused(&script, &script.entry(place("h8")), Invalid::OutOfTime);
    script.add(&script.entry(Action::Flag));
    check_outcome(&script, Some(Second), Reason::Time, true);
}

#[test]
fn the_earliest_fork_loses_whatever_came_after() {
    let mut script = Script::played(BLACK_WINS);
    script.state(Second, StatementKind::Seal);
    script.add(&Script::played("h8 a1 h9").entry(place("b1")));
    check_outcome(&script, Some(First), Reason::Fork, true);
    script.add(&Script::played("h8 a1").entry(place("b1")));
    script.add(&Script::played("h8 a1 b1").entry(place("b2")));
    check_outcome(&script, Some(Second), Reason::Fork, true);
}

#[test]
fn a_resignation_binds_whatever_crossed_it_and_two_make_a_draw() {
    let mut script = Script::played(BLACK_WINS);
    script.add(&Script::played("h8 a1 h9").statement(First, StatementKind::Resignation));
    check_outcome(&script, Some(Second), Reason::Resignation, true);
    script.state(Second, StatementKind::Resignation);
    check_outcome(&script, None, Reason::Resignation, true);
}

#[test]
fn resigning_aborts_only_for_one_who_never_wrote() {
    let mut script = Script::played("h8");
    let whites_move = script.entry(place("i9"));
    script.state(Second, StatementKind::Resignation);
    check_outcome(&script, None, Reason::Aborted, false);
    script.add(&whites_move);
    check_outcome(&script, Some(First), Reason::Resignation, true);
}

#[test]
fn a_claim_is_disputed_by_a_move_and_lapses_with_the_claimants_next() {
    let claim = StatementKind::Claim(Claim::Absent);
    let mut script = Script::played("h8 i9 j10");
    check_refused(&script, &script.statement(Second, claim), Invalid::BadClaim);
    script.state(First, claim);
    check_outcome(&script, Some(First), Reason::Abandoned, false);
    script.play("a1");
    check_outcome(&script, None, Reason::Disputed, false);
    script.play("a2");
    assert_eq!(script.log.outcome(), None);

    let mut unstarted = Script::played("h8");
    unstarted.state(First, claim);
    check_outcome(&unstarted, None, Reason::Aborted, false);
}

#[test]
fn takebacks_cannot_use_up_the_room_to_finish_a_game() {
    let mut script = Script::played("");
    for _ in 0..500 {
        script.play("h8");
        script.add(&script.agreed(Proposal::Takeback { plies: 1 }));
    }
    script.play("h8");
    check_refused(&script, &script.agreed(Proposal::Takeback { plies: 1 }), Invalid::TooManyItems);
}
