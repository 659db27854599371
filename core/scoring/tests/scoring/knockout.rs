use wuzi_scoring::{Format, Next, Pace, Sheet, Unpairable};

use crate::sheets::{next_round, play_out, proposal, ranking, sheet, written};

#[test]
fn a_tie_is_played_off_and_a_drawn_decider_goes_to_its_second_seat() {
    let check = |legs, text| {
        let sheet = Sheet { legs, ..written(Format::Knockout, 2, &[text]) };
        let progress = sheet.progress(&sheet.rounds[0].encounters[0]);
        (progress.legs, progress.is_over, progress.winner)
    };
    assert_eq!(check(2, "a>?b"), (2, false, None));
    assert_eq!(check(2, "a>=b"), (2, true, Some(0)));
    assert_eq!(check(2, "a><b"), (4, false, None));
    assert_eq!(check(2, "a><<=b"), (4, true, Some(1)));
    assert_eq!(check(2, "a><><b"), (5, false, None));
    assert_eq!(check(2, "a><><>b"), (5, true, Some(0)));
    assert_eq!(check(1, "a===b"), (3, true, Some(1)));
    assert_eq!(check(2, "a--b"), (2, true, None));
    assert_eq!(check(2, "a>><<b"), (2, true, Some(0)), "a correction makes the playoff void");
    let paces = [1, 2, 3, 4].map(|leg| Sheet::new(Format::Knockout, 2, 0).pace(leg));
    assert_eq!(paces, [Pace::Regular, Pace::Playoff, Pace::Playoff, Pace::Decider]);
}

#[test]
fn the_winners_of_neighbouring_slots_meet() {
    let mut sheet = sheet(Format::Knockout, 1, 7, 11);
    let drawn = sheet.bracket();
    assert_eq!(drawn.iter().map(Vec::len).collect::<Vec<_>>(), [8, 4, 2, 1]);
    assert_eq!(next_round(&sheet).byes.len(), 5);
    play_out(&mut sheet);
    let bracket = sheet.bracket();
    assert!(
        drawn[0].iter().zip(&bracket[0]).all(|(before, after)| before.players == after.players)
    );
    for [earlier, later] in bracket.array_windows() {
        assert!(
            earlier.iter().map(|slot| slot.winner).eq(later.iter().flat_map(|slot| slot.players))
        );
    }
    assert_eq!(bracket[3][0].winner, Some(0));
}

#[test]
fn ranks_go_by_the_round_reached() {
    let rounds = ["a>b c>d e", "a>c e", "e>a"];
    assert_eq!(ranking(&written(Format::Knockout, 5, &rounds[..1])), "1a 1c 1e 4b 4d");
    let mut ended = written(Format::Knockout, 5, &rounds);
    ended.is_active[4] = false;
    assert_eq!(ranking(&ended), "1e 2a 3c 4b 4d");
    assert!(ended.standings().iter().all(|row| row.is_eliminated == (row.rank > 1)));
}

#[test]
fn a_withdrawal_or_a_forfeit_by_both_lets_the_next_opponent_through() {
    let deserted = written(Format::Knockout, 4, &["a>b c-d"]);
    assert_eq!((deserted.next(), ranking(&deserted).as_str()), (Next::Finished, "1a 2b 2c 2d"));
    let mut sheet = written(Format::Knockout, 8, &["a>b c>d e>f g>h"]);
    sheet.is_active[0] = false;
    let round = next_round(&sheet);
    assert_eq!((round.encounters.len(), round.byes.len()), (1, 1));
}

#[test]
fn a_round_by_hand_has_all_the_survivors_and_nobody_else() {
    let sheet = written(Format::Knockout, 6, &["a>b c>d e>f"]);
    assert_eq!(sheet.check(&proposal(&[[0, 1]], &[2, 4])), Err(Unpairable::Eliminated(1)));
    assert_eq!(sheet.check(&proposal(&[[0, 2]], &[])), Err(Unpairable::LeftOut(4)));
    assert_eq!(sheet.check(&proposal(&[[0, 4]], &[2])), Ok(()));
}
