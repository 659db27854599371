use wuzi_scoring::TieBreak::{self, *};
use wuzi_scoring::{Format, Sheet};

use crate::sheets::{letter, ranking, written};

const SWISS: Format = Format::Swiss { rounds: 5 };
const ROUND_ROBIN: Format = Format::RoundRobin { cycles: 1, is_league: false };

/// A tie-break as `3 = b2 (c½) -1`: each opponent with their share, a dash for an unplayed round,
/// and brackets round what is cut.
fn explained(sheet: &Sheet, who: char, kind: TieBreak) -> String {
    let row = sheet.standings().into_iter().find(|row| letter(row.entrant) == who).unwrap();
    let score = row.tie_breaks.into_iter().find(|score| score.kind == kind).unwrap();
    let shares = score.shares.iter().map(|share| {
        let text = format!("{}{}", share.opponent.map_or('-', letter), share.value);
        if share.is_cut { format!(" ({text})") } else { format!(" {text}") }
    });
    format!("{} ={}", score.value, shares.collect::<String>())
}

#[test]
fn each_value_is_explained_by_its_shares() {
    let sheet = written(SWISS, 6, &["a>b c>d e=f", "a=c e>b d>f", "e<a c>f b=d"]);
    assert_eq!(explained(&sheet, 'a', Buchholz), "4½ = b½ c2½ e1½");
    assert_eq!(explained(&sheet, 'a', BuchholzCut1), "4 = (b½) c2½ e1½");
    assert_eq!(explained(&sheet, 'a', SonnebornBerger), "3¼ = b½ c1¼ e1½");
    assert_eq!(explained(&sheet, 'a', Wins), "2 = b1 e1");
}

#[test]
fn a_row_names_what_decided_it_and_equals_share_a_rank() {
    let sheet = written(SWISS, 6, &["a>b c>d e>f", "a>c d>e f=b"]);
    let decided: Vec<_> = sheet.standings().iter().map(|row| row.decided_by).collect();
    assert_eq!(ranking(&sheet), "1a 2c 3d 4e 5b 6f");
    let [cut, all] = [Some(BuchholzCut1), Some(Buchholz)];
    assert_eq!(decided, [None, cut, all, all, cut, cut]);
    assert_eq!(ranking(&written(SWISS, 4, &["a>b c>d"])), "1a 1c 3b 3d");
}

#[test]
fn a_bye_is_a_dummy_with_ones_own_score_but_no_more_than_all_draws() {
    let sheet = written(SWISS, 3, &["b>c a", "a>b c", "a>c b"]);
    assert_eq!(explained(&sheet, 'a', Buchholz), "4½ = -1½ b2 c1");
    assert_eq!(explained(&sheet, 'c', Buchholz), "6 = b2 -1 a3");
}

#[test]
fn a_forfeit_is_a_dummy_with_no_more_than_the_scheduled_opponents_score() {
    let sheet = written(SWISS, 4, &["a+b c>d", "a>c b>d", "a>d c>b"]);
    assert_eq!(explained(&sheet, 'a', Buchholz), "3 = -1 c2 d0");
    assert_eq!(explained(&sheet, 'b', BuchholzCut1), "2 = (-1) d0 c2", "an absence is cut first");
}

#[test]
fn rounds_missed_for_good_count_as_draws_for_the_opponents() {
    let left = written(SWISS, 4, &["a>b c>d", "a>c d", "a>d c"]);
    assert_eq!(explained(&left, 'a', Buchholz), "4 = b1 c2 d1");
    let came_back = written(SWISS, 4, &["a>b c>d", "a>c d", "a>d c>b"]);
    assert_eq!(explained(&came_back, 'a', Buchholz), "3 = b0 c2 d1");
}

#[test]
fn an_encounter_of_two_legs_counts_its_opponent_once() {
    let sheet = Sheet { legs: 2, ..written(SWISS, 4, &["a>=b c>>d", "a+<c b><d"]) };
    assert_eq!(explained(&sheet, 'a', Buchholz), "4½ = b1½ c3");
    assert_eq!(explained(&sheet, 'a', SonnebornBerger), "5¼ = b2¼ c3");
}

#[test]
fn a_game_still_being_played_counts_nothing() {
    let sheet = written(SWISS, 4, &["a>b c>d", "a?c b>d"]);
    assert_eq!(explained(&sheet, 'a', Buchholz), "1 = b1");
}

#[test]
fn in_a_round_robin_the_game_between_the_tied_comes_first_even_if_forfeited() {
    let sheet = written(ROUND_ROBIN, 4, &["b+a c>d", "a>c d>b", "a>d b>c"]);
    assert_eq!(ranking(&sheet), "1b 2a 3c 4d");
    assert_eq!(explained(&sheet, 'b', DirectEncounter), "1 = a1");
    assert_eq!(explained(&sheet, 'b', SonnebornBerger), "3 = a2 d0 c1");
}

#[test]
fn direct_encounter_is_applied_again_to_those_that_it_leaves_tied() {
    let rounds = ["b>a c>d", "a>c d>b", "a>d b>c", "c>e d>f"];
    let sheet = written(ROUND_ROBIN, 6, &rounds);
    assert_eq!(ranking(&sheet), "1b 2a 3c 4d 5e 5f");
    assert_eq!(sheet.standings()[0].decided_by, Some(DirectEncounter));
}

#[test]
fn meetings_are_averaged_only_if_the_tied_did_not_all_meet_equally_often() {
    let twice = Format::RoundRobin { cycles: 2, is_league: false };
    let even = written(twice, 2, &["a>b", "b>a"]);
    assert_eq!(explained(&even, 'a', DirectEncounter), "1 = b1 b0");
    let uneven = written(twice, 4, &["a>b c>d", "b>a c>d", "a>c b>d"]);
    assert_eq!(explained(&uneven, 'a', DirectEncounter), "1½ = b½ b0 c1");
}
