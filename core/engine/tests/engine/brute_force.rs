//! The solver against a search that tries every move, with the rules crate as its only judge.

use std::collections::HashMap;

use rand::{
    RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};
use wuzi_engine::{Limits, Means, Proof, Query, Solution, Solver, Stop};
use wuzi_rules::{Board, Colour, DIRECTIONS, Point, Rule, Size, Verdict};

const LIMITS: Limits = Limits::nodes(300_000);
const ANY_LENGTH: i32 = 1000;
const ALL_MEANS: [Means; 3] = [Means::Fours, Means::Threes, Means::Threats];
const LANES: usize = 8;
/// Most boards are of one kind, and brute force is too slow to spend on all of those.
const BOARDS_OF_A_KIND: usize = 8;
const BOARDS: u64 = 30;

struct BruteForce {
    board: Board,
    rule: Rule,
    attacker: Colour,
    /// The points that were empty at the start, and a bit for each that either side has taken.
    points: Vec<Point>,
    taken: [u128; 2],
    /// Whether the win after a pass must be short enough too. It must always be there.
    times_passes: bool,
    known: HashMap<([u128; 2], u8, i32), bool>,
}

impl BruteForce {
    fn new(query: &Query) -> Self {
        let (board, points) = (query.board.clone(), query.board.empty_points().collect());
        let (rule, attacker) = (query.rule, query.turn);
        Self {
            board,
            rule,
            attacker,
            points,
            taken: [0; 2],
            times_passes: true,
            known: HashMap::new(),
        }
    }

    fn moves(&self, colour: Colour, verdict: Option<Verdict>) -> impl Iterator<Item = usize> {
        let free =
            (0..self.points.len()).filter(|it| (self.taken[0] | self.taken[1]) >> it & 1 == 0);
        free.filter(move |&it| self.rule.judge(&self.board, self.points[it], colour) == verdict)
    }

    fn has_five(&self, colour: Colour) -> bool {
        self.moves(colour, Some(Verdict::Five)).next().is_some()
    }

    fn after(&mut self, colour: Colour, index: usize, ask: impl Fn(&mut Self) -> bool) -> bool {
        self.board.set(self.points[index], Some(colour));
        self.taken[colour as usize] ^= 1 << index;
        let answer = ask(self);
        self.taken[colour as usize] ^= 1 << index;
        self.board.set(self.points[index], None);
        answer
    }

    /// Whether the attacker, to move, makes five within so many plies.
    fn wins(&mut self, means: Means, plies: i32) -> bool {
        let plies = if plies > ANY_LENGTH / 2 { ANY_LENGTH } else { plies };
        if plies < 1 || self.has_five(self.attacker) {
            return plies >= 1;
        } else if let Some(&known) = self.known.get(&(self.taken, means as u8, plies)) {
            return known;
        }
        let moves: Vec<_> = self.moves(self.attacker, None).filter(|_| plies >= 3).collect();
        let wins = means > Means::Fours && self.wins(Means::Fours, plies)
            || moves
                .into_iter()
                .any(|it| self.after(self.attacker, it, |it| it.loses(means, plies - 1)));
        self.known.insert((self.taken, means as u8, plies), wins);
        wins
    }

    /// Whether the defender, to move, is under threat and loses after a pass and after every stone.
    fn loses(&mut self, means: Means, plies: i32) -> bool {
        let defender = self.attacker.other();
        let threat = match means {
            Means::Fours => 1,
            Means::Threes => 3,
            Means::Threats => ANY_LENGTH,
        };
        let threat = if self.times_passes || plies < 2 { threat.min(plies - 1) } else { threat };
        self.wins(Means::Fours, threat) && !self.has_five(defender) && {
            let replies: Vec<_> = self.moves(defender, None).collect();
            replies.into_iter().all(|it| self.after(defender, it, |it| it.wins(means, plies - 1)))
        }
    }
}

/// The smallest board with no four on it. It is full but for so many short lanes that cross each
/// other and hold a few stones, most of them the attacker's.
fn with_lanes(rule: Rule, seed: u64, lanes: usize) -> Query {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let attacker = if seed.is_multiple_of(2) { Colour::Black } else { Colour::White };
    let (mut open, mut stones) = (vec![Size::MIN.centre()], Vec::new());
    for _ in 0..lanes {
        // Five points make a four at most, and six an open three too. Caro needs one more.
        let length = random.random_range(5..=6) + if rule == Rule::Caro { 1 } else { 0 };
        let direction = random.random_range(0..4);
        let (crossing, from) = (*open.choose(&mut random).unwrap(), random.random_range(-4..0));
        let lane = (from..from + length).filter_map(|it| crossing.step(DIRECTIONS[direction], it));
        let mut lane: Vec<_> = lane.filter(|&it| Size::MIN.contains(it)).collect();
        lane.retain(|it| !open.contains(it) && stones.iter().all(|(taken, _)| taken != it));
        lane.shuffle(&mut random);
        let owner = if random.random_bool(0.9) { attacker } else { attacker.other() };
        let count = if length == 5 && random.random_bool(0.4) { 3 } else { 2 };
        stones.extend(lane.drain(..lane.len().min(count)).map(|point| (point, owner)));
        open.extend(lane);
    }
    let mut rest: Vec<_> = Size::MIN.points().filter(|it| !open.contains(it)).collect();
    rest.shuffle(&mut random);
    let filling =
        |point| (point, if random.random_bool(0.1) { attacker } else { attacker.other() });
    let mut board = Board::new(Size::MIN);
    for (point, first) in stones.into_iter().chain(rest.into_iter().map(filling)) {
        for colour in [first, first.other()] {
            if board.get(point).is_none() {
                board.set(point, Some(colour));
                let is_five = |it| rule.judge(&board, it, colour) == Some(Verdict::Five);
                if board.empty_points().any(is_five) {
                    board.set(point, None);
                }
            }
        }
    }
    Query::new(board, rule, attacker)
}

/// Only the last move of a line decides anything: the winner's five, or the loser's foul.
#[track_caller]
pub fn check_line(start: &Query, proof: &Proof) {
    let mut query = start.clone();
    for (ply, &point) in (1..).zip(&proof.line) {
        let ending = proof.trap.map_or(Verdict::Five, Verdict::Forbidden);
        let expected = (ply == proof.line.len()).then_some(ending);
        assert_eq!(query.board.get(point), None, "{proof:?}");
        assert_eq!(query.rule.judge(&query.board, point, query.turn), expected, "{proof:?}");
        query = query.after(Some(point));
    }
    assert_eq!(query.turn == start.turn, proof.trap.is_some(), "{proof:?}");
}

fn solutions(query: &Query) -> [Solution; 3] {
    ALL_MEANS.map(|means| Solver::new().solve(query, means, LIMITS, &Stop::default()))
}

fn check_solutions(query: &Query, solutions: [Solution; 3], seed: u64) {
    let mut brute_force = BruteForce::new(query);
    // A line shows no pass, though on a crowded board that may be Black's longest defence.
    let mut by_stones = BruteForce { times_passes: false, ..BruteForce::new(query) };
    for (means, solution) in ALL_MEANS.into_iter().zip(solutions) {
        let case = format!("{}, seed {seed}, {means:?}", query.rule);
        match solution {
            Solution::Win(proof) => {
                check_line(query, &proof);
                let plies = 2 * proof.moves() as i32 - 1;
                assert!(brute_force.wins(means, ANY_LENGTH), "{case}: {proof:?} is false");
                assert!(by_stones.wins(means, plies), "{case}: {proof:?} follows a weak defence");
                let is_slow = proof.is_shortest && brute_force.wins(means, plies - 2);
                assert!(!is_slow, "{case}: {proof:?} is not the shortest");
            }
            Solution::NoWin => assert!(!brute_force.wins(means, ANY_LENGTH), "{case}"),
            Solution::Unknown => panic!("{case} is unsolved"),
        }
    }
}

/// `quiet_seeds` give boards that only a quiet threat wins, which are too rare to look for.
fn check_against_brute_force(rule: Rule, quiet_seeds: &[u64]) {
    for &seed in quiet_seeds {
        let query = with_lanes(rule, seed, LANES);
        let found = solutions(&query);
        assert_eq!(found.each_ref().map(|it| it.proof().is_some()), [false, false, true]);
        check_solutions(&query, found, seed);
    }
    // Won by fours, by threes, by a trap, and not at all.
    let mut wanted = [BOARDS_OF_A_KIND; 4];
    wanted[2] *= usize::from(rule == Rule::Renju);
    for seed in 0..10_000 {
        let query = with_lanes(rule, seed, LANES);
        let found = solutions(&query);
        let kind = match found.iter().find_map(Solution::proof) {
            Some(proof) if proof.trap.is_some() => 2,
            Some(proof) => usize::from(proof.means > Means::Fours),
            None => 3,
        };
        if wanted[kind] > 0 {
            wanted[kind] -= 1;
            check_solutions(&query, found, seed);
        } else if wanted == [0; 4] {
            return;
        }
    }
    panic!("too few boards of some kind: {wanted:?}");
}

#[test]
fn freestyle_agrees() {
    check_against_brute_force(Rule::Freestyle, &[336, 2099, 7397]);
}

#[test]
fn standard_agrees() {
    check_against_brute_force(Rule::Standard, &[4430]);
}

#[test]
fn renju_agrees() {
    check_against_brute_force(Rule::Renju, &[8049, 8385, 8435, 8513, 11783]);
}

#[test]
fn caro_agrees() {
    check_against_brute_force(Rule::Caro, &[]);
}

/// On boards too open for brute force, the replies that the solver passed over are tried one by one.
#[test]
fn no_reply_outside_a_zone_defends() {
    let (stop, mut replies) = (Stop::default(), 0);
    for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..BOARDS).map(move |it| (rule, it)))
    {
        let (mut query, mut solver) = (with_lanes(rule, seed, 14), Solver::new());
        let solution = solver.solve(&query, Means::Threats, Limits::nodes(5_000), &stop);
        for pair in solution.proof().iter().flat_map(|proof| proof.line.chunks_exact(2)) {
            let pressed = query.after(Some(pair[0]));
            for reply in pressed.board.empty_points() {
                let verdict = rule.judge(&pressed.board, reply, pressed.turn);
                assert_ne!(verdict, Some(Verdict::Five), "{rule}, seed {seed}");
                if verdict.is_none() {
                    let wins =
                        solver.wins(&pressed.after(Some(reply)), Means::Threats, LIMITS, &stop);
                    assert_eq!(wins, Some(true), "{rule}, seed {seed}, {} {reply}", pair[0]);
                    replies += 1;
                }
            }
            query = pressed.after(Some(pair[1]));
        }
    }
    assert!(replies > 1000);
}

#[test]
fn the_moves_that_win_and_the_moves_that_hold_agree() {
    let (stop, means, mut threats) = (Stop::default(), Means::Threes, 0);
    for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..BOARDS).map(move |it| (rule, it)))
    {
        let query = with_lanes(rule, seed, 4);
        let (mut all, attacker) = (BruteForce::new(&query), query.turn);
        let mut those = |colour, ask: &dyn Fn(&mut BruteForce) -> bool| {
            let mut moves: Vec<_> = all.moves(colour, None).collect();
            moves.retain(|&it| all.after(colour, it, ask));
            moves.into_iter().map(|it| all.points[it]).collect::<Vec<_>>()
        };
        let in_order = |mut points: Vec<Point>| {
            points.sort_by_key(|point| (point.row, point.column));
            points
        };
        let (winning, is_all) = Solver::new().winning_moves(&query, means, LIMITS, &stop);
        let expected = those(attacker, &|it| it.loses(means, ANY_LENGTH));
        assert_eq!((in_order(winning), is_all), (expected, true), "{rule}, seed {seed}");

        let found = Solver::new().defences(&query.after(None), means, LIMITS, &stop);
        if found.threat.proof().is_some() {
            let safe = in_order([found.holding, found.delaying].concat());
            let expected = those(attacker.other(), &|it| !it.wins(means, ANY_LENGTH));
            assert_eq!(safe, expected, "{rule}, seed {seed}");
            threats += 1;
        }
    }
    assert!(threats > 10);
}
