use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};
use wuzi_rules::{Board, Size};

use super::{simd::Portable, *};
use crate::position::SearchBoard;

/// On a processor with AVX2, this holds one set of instructions against the other.
#[test]
fn every_processor_gets_the_same_scores_and_ranks() {
    let mut random = StdRng::seed_from_u64(1);
    for (rule, size) in Rule::ALL.into_iter().zip([Size::MAX, Size::MIN].into_iter().cycle()) {
        let mut position = SearchBoard::new(&Board::new(size), rule, Colour::Black);
        let [mut best, mut portable] =
            [(); 2].map(|()| Accumulator::new(Network::built_in(), &position));
        while let Some(cell) = position.empty().into_iter().choose(&mut random) {
            position.play(cell);
            let score = accumulator::evaluate(Portable, &mut portable, &position);
            assert_eq!(best.evaluate(&position), score, "{rule}");
            let (mut ranked, mut expected) = (Vec::new(), Vec::new());
            best.rank(&position, position.empty(), &mut ranked);
            accumulator::rank(Portable, &mut portable, &position, position.empty(), &mut expected);
            assert_eq!(ranked, expected, "{rule}");
        }
    }
}

#[test]
fn the_file_stays_under_four_megabytes() {
    assert!(include_bytes!("../../network.bin").len() < 4_000_000);
}
