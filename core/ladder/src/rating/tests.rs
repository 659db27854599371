use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;

const DAY: u64 = SECONDS_PER_DAY;

fn win(players: [usize; 2], date: u64) -> Bout {
    Bout { players, date, points: 1.0, has_edge: false }
}

fn rate(players: usize, bouts: &[Bout]) -> Ratings {
    Rater::new(players, bouts.iter().copied()).after(bouts.len())
}

/// Games on one day between players of those true ratings, where Black is worth `edge` points.
fn season(truth: &[f64], edge: f64, games: usize, rng: &mut StdRng) -> Vec<Bout> {
    let mut play = || {
        let first = rng.random_range(0..truth.len());
        let second = (first + rng.random_range(1..truth.len())) % truth.len();
        let has_edge = rng.random_bool(0.8);
        let lead = truth[first] - truth[second] + if has_edge { edge } else { 0.0 };
        let is_won = rng.random_bool(1.0 / (1.0 + 10f64.powf(-lead / 400.0)));
        Bout { players: [first, second], date: 0, points: f64::from(is_won), has_edge }
    };
    (0..games).map(|_| play()).collect()
}

#[test]
fn known_strengths_and_the_first_moves_worth_are_recovered() {
    let truth: Vec<f64> = (0..21).map(|player| 1200.0 + 30.0 * f64::from(player)).collect();
    let ratings = rate(21, &season(&truth, 120.0, 6_000, &mut StdRng::seed_from_u64(1)));
    for (player, truth) in truth.iter().enumerate() {
        assert!((f64::from(ratings.of(player)) - truth).abs() < 55.0, "player {player}");
    }
    assert!((ratings.fit.edge * POINTS_PER_UNIT - 120.0).abs() < 20.0);
}

#[test]
fn a_single_win_gives_the_rating_that_bisection_finds() {
    // By symmetry the two are at x and -x, where the prior's pull equals the surprise.
    let excess = |x: f64| 1.0 / (1.0 + (2.0 * x).exp()) - x * (POINTS_PER_UNIT / 300.0).powi(2);
    let (x, _) = (0..60).fold((0.0, 5.0), |(low, high), _| match (low + high) / 2.0 {
        middle if excess(middle) > 0.0 => (middle, high),
        middle => (low, middle),
    });
    let strengths = rate(3, &[win([0, 1], 0)]).fit.strengths;
    assert!((strengths[0] - x).abs() < 1e-7 && (strengths[1] + x).abs() < 1e-7);
    assert_eq!(strengths[2], 0.0);
}

#[test]
fn a_win_never_lowers_the_winner() {
    let mut rng = StdRng::seed_from_u64(2);
    for _ in 0..400 {
        let truth: Vec<f64> =
            (0..rng.random_range(2..7)).map(|_| rng.random_range(900.0..2100.0)).collect();
        let mut bouts = season(&truth, 150.0, rng.random_range(1..150), &mut rng);
        let (last, earlier) = bouts.split_last().unwrap();
        let winner = last.players[usize::from(last.points == 0.0)];
        assert!(rate(6, &bouts).of(winner) >= rate(6, earlier).of(winner), "{bouts:?}");

        let mut date = 0;
        for bout in &mut bouts {
            date += rng.random_range(0..2 * DAY);
            bout.date = date;
        }
        let (rater, game) = (Rater::new(6, bouts.clone()), rng.random_range(0..bouts.len()));
        let with = rater.after(bouts.len());
        let (without, [first, second]) = (rater.without(&with, game), bouts[game].players);
        let [winner, loser] =
            if bouts[game].points == 1.0 { [first, second] } else { [second, first] };
        assert!(with.of(winner) >= without.of(winner) && with.of(loser) <= without.of(loser));
    }
}

#[test]
fn farming_one_opponent_is_capped() {
    let farmed = |games| rate(2, &vec![win([0, 1], 0); games]).of(0);
    assert!(farmed(5) < farmed(10));
    assert_eq!(farmed(10), farmed(1_000));
    let swapped = Bout { points: 0.0, ..win([1, 0], 0) };
    assert_eq!(rate(2, &[win([0, 1], 0), swapped].repeat(500)).of(0), farmed(10));
    let varied: Vec<Bout> = (1..=10).flat_map(|other| [win([0, other], 0); 2]).collect();
    assert!(rate(11, &varied).of(0) > farmed(1_000));
}

#[test]
fn a_draw_is_half_a_win_and_half_a_loss() {
    let (draw, third) = (Bout { points: 0.5, ..win([0, 1], 0) }, win([0, 2], 0));
    let split = rate(3, &[third, win([0, 1], 0), win([1, 0], 0)]);
    assert_eq!(rate(3, &[third, draw, draw]).fit, split.fit);
}

#[test]
fn recent_games_weigh_more() {
    let bouts = (0..60).map(|day| win(if day < 30 { [0, 1] } else { [1, 0] }, day * DAY));
    let ratings = rate(2, &bouts.collect::<Vec<_>>());
    assert!(ratings.of(1) > ratings.of(0) + 80);
}

#[test]
fn a_date_far_in_the_future_is_only_the_next_day() {
    let mut bouts = season(&[1400.0, 1500.0, 1600.0], 0.0, 40, &mut StdRng::seed_from_u64(3));
    bouts.push(win([0, 1], DAY));
    let honest = rate(3, &bouts).fit;
    bouts[40].date = u64::MAX;
    assert_eq!(rate(3, &bouts).fit, honest);
}

#[test]
fn a_long_chain_of_one_sided_results_converges() {
    let bouts: Vec<Bout> = (0..255).flat_map(|at| [win([at, at + 1], 0); 10]).collect();
    let ratings = rate(256, &bouts);
    assert!((1..256).all(|at| ratings.of(at - 1) >= ratings.of(at)));
    assert_eq!(ratings.of(0) - 1500, 1500 - ratings.of(255));
    assert!((2000..3500).contains(&ratings.of(0)));
}
