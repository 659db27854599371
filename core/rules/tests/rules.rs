use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use wuzi_rules::{Colour, Ending, Game, Move, Point, Refusal, Rule, Setup, Size};

fn place(text: &str) -> Move {
    Move::Place(text.parse().unwrap())
}

/// Draws Black's row along the bottom edge, plays `*` last, and lets White scatter elsewhere.
fn after_row(rule: Rule, diagram: &str) -> Game {
    let marks: Vec<&str> = diagram.split(' ').collect();
    let columns = |mark| (0..).zip(&marks).filter(move |(_, m)| **m == mark).map(|(at, _)| at);
    let mut game = Game::new(Setup { rule, ..Setup::default() });
    for (turn, column) in (0..).zip(columns("X")) {
        game.play(Move::Place(Point::new(column, 0))).unwrap();
        game.play(Move::Place(Point::new(turn * 2, 10))).unwrap();
    }
    game.play(Move::Place(Point::new(columns("*").next().unwrap(), 0))).unwrap();
    game
}

fn winner(game: &Game) -> Option<Colour> {
    match game.ending() {
        Some(Ending::Five { winner, .. }) => Some(*winner),
        _ => None,
    }
}

#[test]
fn five_wins_and_four_does_not() {
    for rule in Rule::ALL {
        assert_eq!(winner(&after_row(rule, "X X * X X")), Some(Colour::Black));
        assert_eq!(winner(&after_row(rule, "X X * X . X")), None);
    }
}

#[test]
fn six_in_a_row_wins_only_in_freestyle() {
    let diagram = ". X X X * X X .";
    let (freestyle, standard) =
        (after_row(Rule::Freestyle, diagram), after_row(Rule::Standard, diagram));
    assert_eq!(winner(&freestyle), Some(Colour::Black));
    assert_eq!(freestyle.idle_row(), None);
    assert_eq!(winner(&standard), None);
    assert_eq!(standard.idle_row(), Some(6));
}

#[test]
fn each_refusal_has_its_name_and_changes_nothing() {
    let mut game = Game::new(Setup { passing: false, ..Setup::default() });
    game.play(place("h8")).unwrap();
    let before = game.clone();
    assert_eq!(game.play(place("h8")), Err(Refusal::Occupied(Point::new(7, 7))));
    assert_eq!(game.play(place("p1")), Err(Refusal::OffBoard(Point::new(15, 0))));
    assert_eq!(game.play(Move::Pass), Err(Refusal::PassingOff));
    assert_eq!(game.undo(2), Err(Refusal::NothingToUndo));
    assert_eq!(game.undo(0), Err(Refusal::NothingToUndo));
    assert_eq!(game, before);
    let mut won = after_row(Rule::Freestyle, "X X X X *");
    assert_eq!(won.play(place("h8")), Err(Refusal::GameOver));
}

#[test]
fn only_consecutive_passes_draw() {
    let mut game = Game::new(Setup::default());
    for action in [Move::Pass, place("h8"), Move::Pass] {
        game.play(action).unwrap();
    }
    assert_eq!(game.ending(), None);
    assert_eq!(game.board().get(Point::new(7, 7)), Some(Colour::White));
    game.play(Move::Pass).unwrap();
    assert_eq!(game.ending(), Some(&Ending::TwoPasses));
}

/// Tries every five points in a line on the whole board; shares no code with the rules.
fn referee(grid: &[Vec<Option<Colour>>], rule: Rule) -> Option<Colour> {
    let at = |x: i32, y: i32| *grid.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?)?;
    let lines = grid.len() as i32;
    (0..lines * lines).find_map(|index| {
        let (x, y) = (index % lines, index / lines);
        let colour = at(x, y)?;
        let wins = [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().any(|(dx, dy)| {
            let own = |step: i32| at(x + dx * step, y + dy * step) == Some(colour);
            (0..5).all(own) && (rule == Rule::Freestyle || !(own(-1) || own(5)))
        });
        wins.then_some(colour)
    })
}

#[test]
fn rules_agree_with_a_brute_force_referee_at_every_size() {
    let (mut wins, mut full_boards, mut overlines) = (0, 0, 0);
    for lines in Size::MIN.get()..=Size::MAX.get() {
        for seed in 0..120 {
            let mut random = StdRng::seed_from_u64(u64::from(lines) * 1000 + seed);
            let (rule, size) = (Rule::ALL[seed as usize % 2], Size::try_from(lines).unwrap());
            let mut game = Game::new(Setup { rule, size, ..Setup::default() });
            let mut grid = vec![vec![None; lines.into()]; lines.into()];
            let mut points: Vec<Point> = size.points().collect();
            points.shuffle(&mut random);
            let mut colour = Colour::Black;
            while game.ending().is_none() {
                if random.random_ratio(1, 40) {
                    game.play(Move::Pass).unwrap();
                    colour = colour.other();
                }
                let point = points.pop().unwrap();
                game.play(Move::Place(point)).unwrap();
                grid[usize::from(point.row)][usize::from(point.column)] = Some(colour);
                colour = colour.other();
                let expected = referee(&grid, rule);
                assert_eq!(winner(&game), expected, "{lines} lines, seed {seed}");
                let drawn = game.ending() == Some(&Ending::FullBoard);
                assert_eq!(drawn, expected.is_none() && points.is_empty());
                wins += usize::from(expected.is_some());
                full_boards += usize::from(drawn);
                overlines += usize::from(game.idle_row().is_some());
            }
        }
    }
    assert!(wins > 1000 && full_boards > 0 && overlines > 50, "{wins} {full_boards} {overlines}");
}

#[test]
fn after_an_undo_the_game_equals_a_fresh_replay() {
    for seed in 0..200 {
        let mut random = StdRng::seed_from_u64(seed);
        let setup = Setup { size: Size::MIN, ..Setup::default() };
        let mut points: Vec<Point> = setup.size.points().collect();
        points.shuffle(&mut random);
        let mut game = Game::new(setup);
        let mut history = Vec::new();
        while game.ending().is_none() {
            history.push(game.clone());
            game.play(Move::Place(points.pop().unwrap())).unwrap();
        }
        let kept = random.random_range(0..history.len());
        game.undo(history.len() - kept).unwrap();
        assert_eq!(game, history[kept], "seed {seed}");
    }
}
