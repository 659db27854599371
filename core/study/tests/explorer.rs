use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use wuzi_records::{Info, NodeId, Record, Symmetry, parse};
use wuzi_rules::{Board, Colour, Move, Point, Size};
use wuzi_study::{Exploration, GameIndex, Reply, Results};

fn replies(games: &[Record], board: Board, to_move: Colour) -> Vec<Reply> {
    let (mut index, mut exploration) = (GameIndex::default(), Exploration::new(board, to_move));
    games.iter().for_each(|game| index.add(game));
    index.search(&mut exploration, |_, _| true);
    exploration.replies()
}

/// Each row as its point, its games, Black's wins, White's wins and the draws.
#[track_caller]
fn check(file: &str, position: &str, expected: &[&str]) {
    let read = |text: &str| parse(text.as_bytes(), "", None).unwrap();
    let position = read(position)[0].final_position();
    let row = |Reply { point, results: Results { games, black, white, draws } }| {
        format!("{point} {games} {black} {white} {draws}")
    };
    let rows = replies(&read(file), position.board, position.to_move).into_iter().map(row);
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn games_are_found_in_any_order_and_orientation() {
    let games = "black h8 h9 j10 a1\nwhite j10 h9 h8 a1\ndraw h8 i8 j6 a15\nunknown h8 h9 f10 a1\n\
        black h8 j10 h9 a1\nblack h8 h9 j10";
    check(games, "h8h9j10", &["a1 3 1 1 1", "o1 1 0 0 0"]);
}

#[test]
fn replies_that_symmetry_makes_equal_are_one_row() {
    let games =
        "black h8 i9\nblack h8 g7\nwhite h8 g7\ndraw h8 h9\nblack h8 i8 j9\nblack h8 h9 g10";
    check(games, "h8", &["g7 3 2 1 0", "h9 3 2 0 1"]);
    check(games, "h8h9", &["g10 2 2 0 0"]);
    check(games, "(;SZ[15])", &["h8 6 4 1 1"]);
}

#[test]
fn a_game_counts_by_its_main_line_and_a_library_by_every_line() {
    let tree = ";B[hh](;W[hg](;B[aa])(;B[bb]))(;W[ig]))";
    check(&format!("(;PB[ada]RE[W+R]{tree}"), "h8", &["h9 1 0 1 0"]);
    check(&format!("(;SZ[15]{tree}"), "h8", &["h9 2 0 0 0", "i9 1 0 0 0"]);
}

#[test]
fn a_five_is_a_result_and_the_turn_and_the_board_must_match() {
    check("h8 a1 h9 a2 h10 a3 h11 a4 h12", "h8", &["a1 1 1 0 0"]);
    check("h8 pass h9", "h8", &[]);
    check("h8 pass h9", "h8 pass", &["h9 1 0 0 0"]);
    check("(;SZ[19];B[hl];W[aa])", "h8", &[]);
    check("(;AB[hh]AW[hg];B[aa];AE[hh];W[bb])", "h8h9", &["a15 1 0 0 0"]);
    check("(;AB[hh]AW[hg];B[aa];AE[hh];W[bb])", "h8", &[]);
    check("(;AB[hh]AW[hg];B[aa];AE[hh];W[bb])", "h8h9a15", &[]);
}

fn leaves(record: &Record, node: NodeId) -> u32 {
    record.children(node).map(|child| leaves(record, child)).sum::<u32>().max(1)
}

#[test]
fn the_index_agrees_with_comparing_whole_boards() {
    for (seed, size) in (0..20).zip([Size::MIN, Size::try_from(10).unwrap()].into_iter().cycle()) {
        let mut random = StdRng::seed_from_u64(seed);
        let mut middle: Vec<Point> = size
            .points()
            .filter(|at| (3..6).contains(&at.row) && (3..6).contains(&at.column))
            .collect();
        let (mut library, mut nodes) = (Record::new(size, Info::default()), vec![Record::ROOT]);
        for _ in 0..150 {
            let parent = nodes[random.random_range(0..nodes.len())];
            let at = library.position(parent);
            middle.shuffle(&mut random);
            let free = middle.iter().find(|&&point| at.board.get(point).is_none());
            nodes.extend(free.map(|&to| library.add(parent, Some((at.to_move, Move::Place(to))))));
        }
        let boards: Vec<Board> = nodes.iter().map(|&node| library.position(node).board).collect();
        let turned = |board: &Board, symmetry: Symmetry| {
            let mut turned = Board::new(size);
            board.stones().for_each(|(at, it)| turned.set(symmetry.of(at, size), Some(it)));
            turned
        };
        for &node in nodes.iter().step_by(5) {
            let at = library.position(node);
            let alike = Symmetry::all().map(|symmetry| turned(&at.board, symmetry));
            let found = nodes.iter().zip(&boards).filter(|(_, board)| alike.contains(board));
            let next: Vec<NodeId> = found.flat_map(|(&it, _)| library.children(it)).collect();
            let rows = replies(&[library.clone()], at.board.clone(), at.to_move);
            assert_eq!(
                rows.iter().map(|row| row.results.games).sum::<u32>(),
                next.iter().map(|&child| leaves(&library, child)).sum::<u32>(),
                "seed {seed}"
            );
            for row in rows {
                let mut after = at.board.clone();
                after.set(row.point, Some(at.to_move));
                let alike = Symmetry::all().map(|symmetry| turned(&after, symmetry));
                let is_reached = |&child: &NodeId| alike.contains(&library.position(child).board);
                assert!(next.iter().any(is_reached), "seed {seed}");
            }
        }
    }
}
