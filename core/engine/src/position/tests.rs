//! The engine's own idea of a position, held against the rules crate.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use wuzi_rules::Point;

use super::*;
use crate::network::{Accumulator, Network};

/// Crowded boards, on which nobody has five yet.
fn boards(rule: Rule, mut check: impl FnMut(&mut SearchBoard, &Board)) {
    for seed in 0..40 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut board = Board::new(if seed % 8 == 0 { Size::MAX } else { Size::MIN });
        let mut position = SearchBoard::new(&board, rule, Colour::Black);
        for _ in 0..60 {
            // Stones in runs of one colour make more threats.
            position.turn = if random.random_bool(0.6) { Colour::Black } else { Colour::White };
            let is_quiet = |&point: &Point| {
                point.column.min(point.row) + 9 >= board.size().get()
                    && rule.judge(&board, point, position.turn).is_none()
            };
            let Some(point) = board.empty_points().filter(is_quiet).choose(&mut random) else {
                break;
            };
            board.set(point, Some(position.turn));
            position.play(point.into());
            check(&mut position, &board);
        }
    }
}

fn fives(board: &Board, rule: Rule, colour: Colour) -> CellSet {
    let wins = |&point: &Point| rule.judge(board, point, colour) == Some(Verdict::Five);
    board.empty_points().filter(wins).map(Cell::from).collect()
}

#[test]
fn fives_fouls_and_blocks_are_those_of_the_rules() {
    for rule in Rule::ALL {
        let mut fours_faced = 0;
        boards(rule, |position, board| {
            let (us, them) = (position.turn, position.turn.other());
            assert_eq!(position.cells(us, Threat::Five), fives(board, rule, us), "{rule}");
            assert_eq!(position.cells(them, Threat::Five), fives(board, rule, them), "{rule}");
            let fouls =
                board.empty_points().filter(|&point| !position.allows(Colour::Black, point.into()));
            assert_eq!(fouls.collect::<Vec<_>>(), rule.forbidden_points(board));
            if position.faces_four() {
                fours_faced += 1;
                let blocks = board.empty_points().filter(|&point| {
                    let mut after = board.clone();
                    after.set(point, Some(us));
                    position.allows(us, point.into()) && fives(&after, rule, them).is_empty()
                });
                assert_eq!(position.blocks(), blocks.map(Cell::from).collect(), "{rule}");
            }
        });
        assert!(fours_faced > 100);
    }
}

#[test]
fn undoing_leaves_what_a_fresh_start_gives() {
    let summary = |position: &SearchBoard, accumulator: &mut Accumulator| {
        let threats =
            [Colour::Black, Colour::White].map(|colour| position.cells_from(colour, Threat::Three));
        let stars = position.size().points().map(|point| position.prospects.star(point.into()));
        (
            position.hash(),
            position.near(),
            threats,
            stars.collect::<Vec<_>>(),
            accumulator.evaluate(position),
        )
    };
    let accumulator = |position: &SearchBoard| Accumulator::new(Network::built_in(), position);
    boards(Rule::Standard, |position, board| {
        if position.stones().len() % 10 == 0 {
            let mut used = accumulator(position);
            for cell in position.near().into_iter().take(3) {
                let expected = position.hash_after(cell);
                position.play(cell);
                assert_eq!(position.hash(), expected);
                used.evaluate(position);
                position.undo();
                used.rewind(position);
            }
            let fresh = SearchBoard::new(board, Rule::Standard, position.turn);
            assert_eq!(summary(position, &mut used), summary(&fresh, &mut accumulator(&fresh)));
        }
    });
}
