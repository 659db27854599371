use wuzi_scoring::{Format, Next, Unpairable};

use crate::sheets::{meetings, next_round, play_out, proposal, sheet, written};

const FIVE_ROUNDS: Format = Format::Swiss { rounds: 5 };

#[test]
fn winners_meet_winners() {
    let round = next_round(&written(FIVE_ROUNDS, 8, &["a>b c>d e<f g<h"]));
    let has_won = |entrant| [0, 2, 5, 7].contains(&entrant);
    let boards: Vec<_> = round.encounters.iter().map(|players| players.map(has_won)).collect();
    assert_eq!(boards, [[true; 2], [true; 2], [false; 2], [false; 2]]);
    assert!(round.encounters.iter().all(|[first, _]| first % 2 == 1), "seats alternate: {round:?}");
}

#[test]
fn the_bye_goes_to_the_lowest_who_has_had_no_free_point_and_has_not_just_arrived() {
    assert_eq!(next_round(&written(FIVE_ROUNDS, 5, &["a>b c=d e"])).byes, [1]);
    assert_eq!(next_round(&written(FIVE_ROUNDS, 3, &["a>b"])).byes, [1]);
    let forfeited = written(Format::Swiss { rounds: 3 }, 5, &["a+b c>d e", "c>a d>e b"]);
    assert_eq!(next_round(&forfeited).byes, [3]);
}

#[test]
fn a_small_field_plays_as_many_rounds_as_it_allows() {
    let planned =
        [1, 2, 3, 4, 5, 6].map(|players| sheet(FIVE_ROUNDS, 1, 0, players).rounds_planned());
    assert_eq!(planned, [0, 1, 3, 3, 5, 5].map(Some));
    assert_eq!(sheet(FIVE_ROUNDS, 1, 0, 1).next(), Next::TooFew);
}

#[test]
fn even_a_swiss_in_which_all_must_meet_never_gets_stuck() {
    for players in [6, 15, 18, 20] {
        for seed in 0..5 {
            let mut sheet = sheet(Format::Swiss { rounds: 20 }, 1, seed, players);
            play_out(&mut sheet);
            assert!((1..players).all(|other| meetings(&sheet, 0, other) == 1));
        }
    }
}

#[test]
fn it_says_when_no_round_without_a_repeat_exists_and_allows_one_by_hand() {
    let sheet = written(FIVE_ROUNDS, 6, &["a>d b>e c>f", "a>e b>f c>d", "a>f b>d c>e"]);
    assert_eq!(sheet.next(), Next::Stuck);
    let by_hand = proposal(&[[0, 1], [3, 4], [2, 5]], &[]);
    assert_eq!(sheet.check(&by_hand), Ok(()));
    assert!(!sheet.is_computed(&by_hand));
}

#[test]
fn a_round_by_hand_must_make_sense() {
    let mut sheet = written(Format::Swiss { rounds: 2 }, 4, &["a>b c>d"]);
    sheet.is_active[3] = false;
    let check = |encounters: &[_], byes: &[_]| sheet.check(&proposal(encounters, byes));
    assert_eq!(check(&[[0, 9]], &[]), Err(Unpairable::Unknown(9)));
    assert_eq!(check(&[[0, 0]], &[]), Err(Unpairable::Twice(0)));
    assert_eq!(check(&[[0, 2]], &[2]), Err(Unpairable::Twice(2)));
    assert_eq!(check(&[[0, 3]], &[]), Err(Unpairable::Withdrawn(3)));
    assert_eq!(check(&[], &[0, 1, 2]), Err(Unpairable::NoEncounters));
    let after = |rounds| written(sheet.format, 4, rounds).check(&proposal(&[[0, 3]], &[]));
    assert_eq!(after(&["a>b c?d"]), Err(Unpairable::Unfinished));
    assert_eq!(after(&["a>b c>d", "a>c b>d"]), Err(Unpairable::NoRoundsLeft));
}

#[test]
fn a_sheet_that_makes_no_sense_is_answered_without_a_panic() {
    let league = Format::RoundRobin { cycles: 2, is_league: true };
    for format in [FIVE_ROUNDS, league, Format::Knockout, Format::Arena { minutes: 1 }] {
        for rounds in [&["a>z y"][..], &["a>a a", ""], &["", "a>b a>b", "c"]] {
            let sheet = written(format, 3, rounds);
            let _ = (sheet.next(), sheet.bracket(), sheet.rounds_planned(), sheet.admits_late());
            assert_eq!(sheet.standings().len(), 3);
        }
    }
}
