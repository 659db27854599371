use wuzi_scoring::{Format, Next, Points, Sheet, Unpairable};

use crate::sheets::{
    byes, earlier_wins, finish, meetings, next_round, play_out, proposal, sheet, written,
};

const ONCE: Format = Format::RoundRobin { cycles: 1, is_league: false };

fn have_all_met(sheet: &Sheet) -> bool {
    (0..sheet.is_active.len()).all(|one| (0..one).all(|other| meetings(sheet, one, other) == 1))
}

fn after_one_round(players: usize) -> Sheet {
    let mut sheet = sheet(ONCE, 1, 3, players);
    sheet.add_round(&next_round(&sheet));
    finish(&mut sheet, earlier_wins);
    sheet
}

#[test]
fn a_league_is_paired_at_once_and_scores_no_bye_before_its_round_begins() {
    let mut sheet = sheet(Format::RoundRobin { cycles: 2, is_league: true }, 1, 0, 5);
    let Next::Rounds(rounds) = sheet.next() else { panic!("no rounds") };
    assert_eq!(rounds.len(), 10);
    rounds.iter().for_each(|round| sheet.add_round(round));
    assert_eq!((sheet.next(), sheet.admits_late()), (Next::Waiting, false));
    assert!(sheet.standings().iter().all(|row| row.points == Points::ZERO));
}

#[test]
fn a_first_round_by_hand_costs_no_extra_round() {
    let mut sheet = written(ONCE, 7, &["a>b c>d e>f g"]);
    play_out(&mut sheet);
    assert!(have_all_met(&sheet));
    assert_eq!(sheet.rounds.len(), 7);
}

#[test]
fn after_a_later_round_by_hand_everybody_still_meets_once_and_has_one_bye() {
    let mut sheet = written(ONCE, 7, &["a>b c>d e>f g", "a>c b>e d>g f"]);
    assert_eq!(sheet.check(&proposal(&[[1, 0]], &[])), Err(Unpairable::Repeat([1, 0])));
    let planned = sheet.rounds_planned();
    play_out(&mut sheet);
    assert!(have_all_met(&sheet));
    assert!((0..7).all(|entrant| byes(&sheet, entrant) == 1));
    assert_eq!(Some(sheet.rounds.len()), planned);
}

#[test]
fn the_first_round_needs_everybody_and_at_most_one_bye() {
    let sheet = sheet(ONCE, 1, 0, 4);
    assert_eq!(sheet.check(&proposal(&[[0, 1]], &[])), Err(Unpairable::LeftOut(2)));
    assert_eq!(sheet.check(&proposal(&[[0, 1]], &[2, 3])), Err(Unpairable::LeftOut(3)));
}

#[test]
fn whoever_would_have_met_a_withdrawn_player_has_a_bye() {
    let mut sheet = after_one_round(6);
    sheet.is_active[5] = false;
    play_out(&mut sheet);
    assert_eq!(sheet.rounds.len(), 5);
    assert!((0..5).all(|entrant| byes(&sheet, entrant) + meetings(&sheet, entrant, 5) == 1));
}

#[test]
fn a_late_entrant_takes_the_vacant_number_of_an_odd_field() {
    assert!(!after_one_round(4).admits_late());
    let mut sheet = after_one_round(5);
    assert!(sheet.admits_late());
    sheet.is_active.push(true);
    assert!(!sheet.admits_late());
    play_out(&mut sheet);
    assert_eq!(sheet.rounds.len(), 5);
    assert!((0..5).all(|entrant| byes(&sheet, entrant) + meetings(&sheet, entrant, 5) == 1));
}
