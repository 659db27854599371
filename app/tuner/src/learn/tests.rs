use rand::{SeedableRng, rngs::StdRng};
use wuzi_engine::tuning::{Accumulator, PER_LOGIT, RANK_PER_LOGIT, SearchBoard, WIDTH};
use wuzi_rules::{Board, Colour, Rule};

use super::{
    batch::Batch,
    gradient::{POLICY_WEIGHT, Pass},
    model::{LAYOUT, part},
    sample::{Sample, samples},
    vector::Vector,
    *,
};
use crate::games::{Played, tests::played};

fn middle_game(rule: Rule) -> Played {
    Played { rule, ..played("h8 i9 h9 g7 j10 i8 g10 a1 h10", &[("a1", 90), ("h10", 300)]) }
}

/// Each part of the network is moved alone, so that a fault in a small one cannot hide.
#[test]
fn the_slopes_foretell_how_the_loss_changes() {
    let (model, game) =
        (Model::random(&mut StdRng::seed_from_u64(1)), middle_game(Rule::Freestyle));
    let (sample, mut start) = (samples(&game)[1], Batch::default());
    Pass::new(&mut start, &model, &sample).learn(&mut start);
    let layers = [part::FIRST, part::SECOND - 1, part::SECOND, part::OUTPUT - 1, part::OUTPUT];
    let policy = [part::POLICIES, part::POLICIES + part::SIDES[1], part::HEAD];
    let ends = [&layers[..], &[part::OUTPUT_BIAS], &policy].concat();
    let parts = ends.windows(2).map(|ends| ends[0]..ends[1]);
    for rows in parts.chain(Some(LAYOUT.vectors[0]..LAYOUT.vectors[1])) {
        let squares: f32 = start.slopes[rows.clone()].iter().map(|&it| (it * it).sum()).sum();
        assert!(squares > 0.0, "rows {rows:?} have no slope");
        let step = 1e-4 / squares;
        let loss_after = |step: f32| {
            let mut batch = start.clone();
            rows.clone().for_each(|row| batch.rows[row] += start.slopes[row] * step);
            let loss = Pass::new(&mut batch, &model, &sample).learn(&mut batch);
            loss.value + POLICY_WEIGHT * loss.policy
        };
        let share = (loss_after(step) - loss_after(-step)) / (2.0 * step * squares);
        assert!((share - 1.0).abs() < 0.03, "rows {rows:?} gave {share} of the change foretold");
    }
}

#[test]
fn the_engine_works_out_what_the_fit_does() {
    let (mut random, mut batch) = (StdRng::seed_from_u64(2), Batch::default());
    let mut model = Model::random(&mut random);
    // Makes each role differ from the others.
    let other = Model::random(&mut random).0.into_iter().take(part::HEAD).cycle();
    model.0.iter_mut().zip(other).for_each(|(it, more)| *it += more * 0.2 + Vector([0.002; WIDTH]));
    let network = std::sync::Arc::new(model.network());
    for game in Rule::ALL.map(middle_game) {
        for sample in samples(&game) {
            let mut position = SearchBoard::new(&Board::new(game.size), game.rule, Colour::Black);
            sample.stones.iter().for_each(|&point| position.play(point.into()));
            let (mut engine, mut ranked) =
                (Accumulator::new(network.clone(), &position), Vec::new());
            let pass = Pass::new(&mut batch, &model, &sample);
            let logit = engine.evaluate(&position) as f32 / PER_LOGIT;
            assert!(
                logit.abs() > 0.1 && (logit - pass.logit).abs() < 0.03,
                "{logit} {}",
                pass.logit
            );
            engine.rank(&position, sample.candidates, &mut ranked);
            assert_eq!(ranked.len(), pass.moves().len());
            for ((rank, _), (_, logit)) in ranked.into_iter().zip(pass.moves()) {
                assert!((rank as f32 / RANK_PER_LOGIT - logit).abs() < 0.15, "{rank} {logit}");
            }
        }
    }
}

#[test]
fn a_tiny_fit_learns_who_is_winning_and_where_to_play() {
    let games = [
        played("h8 a1 i8 o1 j8", &[("j8", 400)]),
        played("a1 h8 o1 i8 a15 f6 g8", &[("g8", -400)]),
    ];
    let mut random = StdRng::seed_from_u64(3);
    let mut model = Model::random(&mut random);
    let losses = |model: &Model| {
        let loss = |sample: Sample| {
            let mut batch = Batch::default();
            Pass::new(&mut batch, model, &sample).learn(&mut batch)
        };
        games.iter().flat_map(samples).map(loss).collect::<Vec<_>>()
    };
    assert!(losses(&model).iter().all(|loss| loss.value > 0.1 && loss.policy > 2.0));
    let schedule = Schedule { positions: 100_000, rate: 0.01 };
    fit(&mut model, &[&games[0], &games[1]], schedule, &mut random);
    assert!(losses(&model).iter().all(|loss| loss.value < 0.02 && loss.policy < 1.0));
}

#[test]
fn the_model_nearest_to_a_network_judges_as_it_does() {
    let network = wuzi_engine::tuning::Network::built_in();
    let again = std::sync::Arc::new(Model::nearest(&network).network());
    for game in Rule::ALL.map(middle_game) {
        let mut position = SearchBoard::new(&Board::new(game.size), game.rule, Colour::Black);
        for &point in &game.stones {
            position.play(point.into());
            let [(score, ranked), (score_again, ranked_again)] = [&network, &again].map(|it| {
                let (mut engine, mut ranked) = (Accumulator::new(it.clone(), &position), vec![]);
                engine.rank(&position, position.candidates(), &mut ranked);
                (engine.evaluate(&position), ranked)
            });
            let is_near = |a: i32, b: i32, logit: f32| {
                (a - b).abs() as f32 <= 0.3 * logit + 0.1 * a.abs() as f32
            };
            assert!(is_near(score, score_again, PER_LOGIT), "{score} {score_again}");
            for ((rank, _), (rank_again, _)) in ranked.into_iter().zip(ranked_again) {
                assert!(is_near(rank, rank_again, RANK_PER_LOGIT), "{rank} {rank_again}");
            }
        }
    }
}
