//! The rules of a journal, and what becomes of a fork.

use wuzi_protocol::{Hash, Nonce, encoding::encode, log::Reason};
use wuzi_rules::{Seat, TimeControl};
use wuzi_tournament::{
    Alarm, Conduct, Decided, Dossier, Fault, Format, LegId, LegState, MAX_ENTRANTS, Proof,
    Proposal, Refused, Source, Taken, Verdict,
    signed::{Record, Step},
};

use crate::script::{
    FIRST_LEG, Script, application, entry, game_record, identity, posting, resigned,
};

const SWISS: Format = Format::Swiss { rounds: 3 };
const FOUR: [&str; 4] = ["ada", "bo", "cy", "di"];
const OTHER_BOARD: LegId = LegId { board: 1, ..FIRST_LEG };

fn paired() -> Script {
    let mut script = Script::entered(SWISS, 1, &FOUR);
    script.pair();
    script
}

/// The seat that is shown as the winner, and why.
fn result(dossier: &Dossier, id: LegId) -> Option<(Option<Seat>, Source)> {
    let leg = *dossier.view().leg(id)?;
    let LegState::Over { winner, by, .. } = leg.state else { return None };
    Some((Seat::BOTH.into_iter().find(|&seat| Some(leg.seats[seat]) == winner), by))
}

/// Each copy takes all of the other's records, after which they must show the same.
fn reconcile(one: &Script, other: &Script) -> Script {
    let [mut first, mut second] = [one.clone(), other.clone()];
    for _ in 0..2 {
        second.dossier.records().for_each(|record| _ = first.dossier.take(&record));
        first.dossier.records().for_each(|record| _ = second.dossier.take(&record));
    }
    assert_eq!(first.dossier.view(), second.dossier.view());
    first
}

#[test]
fn nobody_is_entered_without_their_own_fresh_signature() {
    let mut script = Script::entered(SWISS, 1, &FOUR);
    let (event, eve) = (script.dossier.id(), identity(9));
    let by_director = identity(0).sign(event, application(&eve, "eve", 1, true));
    let for_another = eve.sign(wuzi_protocol::EventId([1; 32]), application(&eve, "eve", 1, true));
    for forged in [by_director, for_another] {
        assert_eq!(script.try_post(Step::Grant(forged), None), Err(Fault::BadSignature));
    }
    script.post(script.grant(1, "ada", 2, false));
    assert_eq!(script.try_post(script.grant(1, "ada", 1, true), None), Err(Fault::Repeated));
    script.post(script.grant(1, "ada", 3, true));
    assert_eq!(script.try_post(script.grant(1, "ada", 2, false), None), Err(Fault::Repeated));
}

#[test]
fn look_alike_names_are_numbered_and_the_field_is_limited() {
    let mut script = Script::entered(SWISS, 1, &["alice", "ALICE", "alice-2", "аlice"]);
    let view = script.dossier.view();
    assert_eq!([0, 1, 2, 3].map(|it| view.label(it)), ["alice", "ALICE-2", "alice-2-2", "аlice-3"]);
    (5..=MAX_ENTRANTS).for_each(|number| script.post(script.grant(number, "bo", 1, true)));
    let one_more = script.grant(MAX_ENTRANTS + 1, "bo", 1, true);
    assert_eq!(script.try_post(one_more.clone(), None), Err(Refused::Full.into()));
    script.post(Step::Withdraw(9, None));
    script.post(one_more);
    assert_eq!(script.try_post(script.grant(10, "bo", 2, true), None), Err(Refused::Full.into()));
}

#[test]
fn a_result_needs_the_certified_log_of_that_very_game() {
    let mut script = paired();
    let (game, real) = (script.game(FIRST_LEG), script.play(FIRST_LEG, &[Seat::First]));
    let mut header = real.header().clone();
    header.players[1].nonce = Nonce([5; 32]);
    let friendly = resigned(header, &script.keys, &[Seat::Second]);
    assert_eq!(script.dossier.take(&game_record(&friendly)), Err(Fault::Gap));
    assert_eq!(script.try_result(&friendly), Err(Fault::Unproven));

    let mut tampered = Proof::of(&real).unwrap().bytes().to_vec();
    *tampered.last_mut().unwrap() ^= 1;
    let unfinished = encode(&script.play(FIRST_LEG, &[]).items());
    let of_another = Proof::of(&script.play(OTHER_BOARD, &[Seat::First])).unwrap().bytes().into();
    for bytes in [tampered, unfinished, of_another, Vec::new()] {
        let step = Step::Result { game, proof: Hash::of(&bytes) };
        assert!(script.try_post(step.clone(), Some(&bytes)).is_err());
        assert_eq!(script.try_post(step, None), Err(Fault::Unproven));
    }
    assert_eq!(result(&script.dossier, FIRST_LEG), None);

    assert_eq!(script.dossier.take(&game_record(&real)), Ok(Taken::Added));
    assert_eq!(result(&script.dossier, FIRST_LEG), Some((Some(Seat::Second), Source::Provisional)));
    assert_eq!(script.try_result(&real), Ok(Taken::Added));
    assert_eq!(result(&script.dossier, FIRST_LEG), Some((Some(Seat::Second), Source::Log)));
    assert_eq!(script.try_result(&real), Err(Fault::Repeated));
}

#[test]
fn copies_agree_when_one_game_has_two_certified_logs() {
    let script = paired();
    let resignation = script.play(FIRST_LEG, &[Seat::Second]);
    let mut fork = script.play(FIRST_LEG, &[]);
    let first = script.keys.iter().find(|it| it.key() == fork.header().players[0].key).unwrap();
    for rival in ["a1", "a2", "a3"].map(|point| entry(&fork, first, point)) {
        fork.insert(&rival).unwrap();
    }
    assert_eq!(Proof::of(&fork).unwrap().log().outcome().unwrap().reason, Reason::Fork);

    for second_log in [fork, script.play(FIRST_LEG, &Seat::BOTH)] {
        let [mut one, mut other] = [script.clone(), script.clone()];
        one.dossier.take(&game_record(&resignation)).unwrap();
        other.dossier.take(&game_record(&second_log)).unwrap();
        assert_eq!(reconcile(&one, &other).dossier.view().alarms, [Alarm::LogDisagrees(FIRST_LEG)]);
        one.try_result(&resignation).unwrap();
        let both = reconcile(&other, &one).dossier;
        assert_eq!(result(&both, FIRST_LEG), Some((Some(Seat::First), Source::Log)));
        assert_eq!(both.view().alarms, [Alarm::LogDisagrees(FIRST_LEG)]);
    }
}

#[test]
fn a_verdict_stands_over_a_log_in_plain_sight_and_can_be_changed_again() {
    let mut script = paired();
    let [first, second] = script.dossier.view().leg(FIRST_LEG).unwrap().seats.map(Some);
    script.post(Step::Decide(FIRST_LEG, Verdict::Forfeit { winner: second }, None));
    script.win(FIRST_LEG, Seat::First);
    assert_eq!(result(&script.dossier, FIRST_LEG), Some((Some(Seat::Second), Source::Forfeit)));
    assert_eq!(script.dossier.view().alarms, [Alarm::LogDisagrees(FIRST_LEG)]);

    script.win(OTHER_BOARD, Seat::First);
    script.pair();
    let draw = |reason| Step::Decide(FIRST_LEG, Verdict::Correct { winner: None }, reason);
    assert_eq!(script.try_post(draw(None), None), Err(Refused::NeedsReason.into()));
    script.post(draw("they agreed".parse().ok()));
    assert_eq!(result(&script.dossier, FIRST_LEG), Some((None, Source::Correction)));
    script.post(Step::Decide(FIRST_LEG, Verdict::Correct { winner: first }, None));
    assert_eq!(result(&script.dossier, FIRST_LEG), Some((Some(Seat::First), Source::Log)));
    assert_eq!(script.dossier.view().alarms, []);

    let stranger = Step::Decide(OTHER_BOARD, Verdict::RealBoard { winner: first }, None);
    assert_eq!(script.try_post(stranger, None), Err(Refused::Gone.into()));
    let played = script.game(FIRST_LEG);
    script.post(Step::Decide(FIRST_LEG, Verdict::Replay, None));
    let view = script.dossier.view();
    assert_ne!(script.game(FIRST_LEG), played);
    assert_eq!(view.leg_of(played).unwrap().0, FIRST_LEG);
    assert_eq!(view.leg(FIRST_LEG).unwrap().state, LegState::Waiting { ready: [false; 2] });
    assert_eq!(view.decisions.len(), 4);
}

#[test]
fn a_round_or_an_end_that_is_not_the_computed_one_is_shown_as_the_directors_word() {
    let mut script = Script::entered(SWISS, 1, &FOUR);
    let twice = Proposal { encounters: vec![[0, 1], [1, 2]], byes: Vec::new() };
    assert!(script.try_post(Step::Round(twice), None).is_err());
    script.post(Step::Round(Proposal { encounters: vec![[0, 1]], byes: vec![2, 3] }));
    script.win(FIRST_LEG, Seat::First);
    script.post(Step::Close { is_early: false });
    let said: Vec<_> = script.dossier.view().decisions.into_iter().map(|it| it.what).collect();
    assert_eq!(said, [Decided::PairedByHand(0), Decided::EndedEarly]);
    assert_eq!(script.try_post(Step::Pause(true), None), Err(Refused::Over.into()));
}

#[test]
fn a_tied_knockout_plays_ever_faster_games_under_new_ids() {
    let mut script = Script::entered(Format::Knockout, 2, &FOUR[..2]);
    script.pair();
    (0..5).for_each(|leg| script.win(LegId { leg, ..FIRST_LEG }, Seat::First));
    let encounter = script.dossier.view().rounds[0].encounters[0].clone();
    let clocks: Vec<_> = encounter.legs.iter().map(|leg| leg.terms.clock).collect();
    assert_eq!(
        clocks,
        ["none", "none", "3+2", "3+2", "1.5+2"].map(|it| it.parse::<TimeControl>().unwrap())
    );
    assert!(encounter.is_over);
    assert_eq!(script.dossier.logs().len(), 5);
}

#[test]
fn after_a_fork_all_keep_the_proof_one_branch_and_the_games_of_both() {
    let [mut one, mut other] = [paired(), paired()];
    one.win(FIRST_LEG, Seat::First);
    other.post(Step::Pause(true));
    other.win(OTHER_BOARD, Seat::Second);
    let both = reconcile(&one, &other);
    let view = both.dossier.view();
    assert_eq!(view.alarms, [Alarm::Forked { by: "director".parse().unwrap(), number: 6 }]);
    assert_eq!(result(&both.dossier, FIRST_LEG), Some((Some(Seat::First), Source::Provisional)));
    assert_eq!(result(&both.dossier, OTHER_BOARD), Some((Some(Seat::Second), Source::Log)));
    assert_eq!(reconcile(&paired(), &both).dossier.view(), view);
}

#[test]
fn a_former_director_cannot_take_it_back() {
    let [mut handed, mut regretted] = [paired(), paired()];
    handed.post(Step::HandOver(2, Conduct::default()));
    let late_word = posting(&handed.dossier, &identity(0), Step::Pause(true));
    assert_eq!(handed.dossier.take(&Record::Posting(late_word, None)), Err(Fault::BadSignature));
    regretted.win(FIRST_LEG, Seat::First);
    regretted.win(OTHER_BOARD, Seat::First);
    regretted.post(Step::Close { is_early: true });

    let mut both = reconcile(&regretted, &handed);
    assert_eq!(both.dossier.view().director.key, identity(3).key());
    assert_eq!(both.dossier.logs().len(), 2);
    both.post(Step::Pause(true));
}

#[test]
fn only_the_director_can_be_shown_to_have_forked() {
    let mut script = paired();
    let two = |by| [true, false].map(|on| posting(&script.dossier, &identity(by), Step::Pause(on)));
    let ([same, _], by_entrant) = (two(0), two(1));
    assert!(script.dossier.take(&Record::Fork(by_entrant.into())).is_err());
    assert!(script.dossier.take(&Record::Fork([same.clone(), same].into())).is_err());
    assert_eq!(script.dossier.view().alarms, []);
}

#[test]
fn a_second_hand_over_cannot_drop_the_heirs_results() {
    let [mut handed, mut regretted] = [paired(), paired()];
    handed.post(Step::HandOver(2, Conduct::default()));
    handed.win(FIRST_LEG, Seat::First);
    [true, false, true].into_iter().for_each(|is_on| regretted.post(Step::Pause(is_on)));
    regretted.post(Step::HandOver(1, Conduct::default()));
    assert_eq!(reconcile(&regretted, &handed).dossier.head(), handed.dossier.head());
}

#[test]
fn the_standings_of_a_closed_journal_stay_as_they_are() {
    let mut closed = paired();
    closed.win(FIRST_LEG, Seat::First);
    let mut rewritten = closed.clone();
    closed.post(Step::Close { is_early: true });
    let standings = closed.dossier.view().standings;
    closed.dossier.take(&game_record(&closed.play(OTHER_BOARD, &[Seat::First]))).unwrap();
    assert_eq!((&closed.dossier.view().standings, closed.dossier.logs().len()), (&standings, 2));

    let forfeit = |reason| Step::Decide(FIRST_LEG, Verdict::Forfeit { winner: None }, reason);
    assert_eq!(rewritten.try_post(forfeit(None), None), Err(Refused::NeedsReason.into()));
    rewritten.post(forfeit("on second thoughts".parse().ok()));
    rewritten.post(Step::Close { is_early: true });
    assert_eq!(reconcile(&rewritten, &closed).dossier.view().standings, standings);
}
