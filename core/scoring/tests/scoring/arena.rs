use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wuzi_scoring::{Format, Next, Unpairable};

use crate::sheets::{by_chance, next_round, proposal, ranking, sheet, written};

const ARENA: Format = Format::Arena { minutes: 10 };

#[test]
fn two_who_have_just_met_wait_for_others_unless_there_are_none() {
    assert_eq!(written(ARENA, 4, &["a>b c?d"]).next(), Next::Waiting);
    assert_eq!(next_round(&written(ARENA, 2, &["a>b"])).encounters, [[1, 0]]);
    let mut round = next_round(&written(ARENA, 4, &["a>b c>d"]));
    round.encounters.iter_mut().for_each(|players| players.sort_unstable());
    assert_eq!(round.encounters, [[0, 2], [1, 3]]);
}

#[test]
fn whoever_has_waited_longest_plays_next() {
    assert!(next_round(&written(ARENA, 3, &["a>b"])).encounters[0].contains(&2));
    assert!(next_round(&written(ARENA, 3, &["a>b", "c>a"])).encounters[0].contains(&1));
}

#[test]
fn fewer_games_break_a_tie() {
    assert_eq!(ranking(&written(ARENA, 3, &["a>b", "c>a"])), "1c 2a 3b");
}

#[test]
fn a_round_by_hand_has_no_bye_and_nobody_who_is_playing() {
    let sheet = written(ARENA, 5, &["a?b"]);
    assert_eq!(sheet.check(&proposal(&[[2, 1]], &[])), Err(Unpairable::Busy(1)));
    assert_eq!(sheet.check(&proposal(&[[2, 3]], &[4])), Err(Unpairable::ByeInArena));
}

#[test]
fn a_copy_computes_the_same_round_without_knowing_who_was_there() {
    for seed in 0..300 {
        let mut rng = StdRng::seed_from_u64(seed);
        let players = rng.random_range(2..16);
        let mut sheet = sheet(ARENA, 1, seed, players);
        for _ in 0..30 {
            let there: Vec<usize> = (0..players).filter(|_| rng.random_bool(0.8)).collect();
            if let Some(round) = sheet.pair_free(&there) {
                assert!(round.encounters.iter().flatten().all(|entrant| there.contains(entrant)));
                assert_eq!(sheet.check(&round), Ok(()), "seed {seed}");
                assert!(sheet.is_computed(&round), "seed {seed}");
                sheet.add_round(&round);
            }
            for encounter in sheet.rounds.iter_mut().flat_map(|round| &mut round.encounters) {
                if encounter.legs[0] == wuzi_scoring::Leg::Pending && rng.random_bool(0.5) {
                    encounter.legs[0] = by_chance(&mut rng, encounter.players, 0.05);
                }
            }
        }
        assert!(!sheet.rounds.is_empty(), "seed {seed}");
    }
}
