//! Mines the book of puzzles from the engine's own games.

use std::collections::{BTreeMap, HashSet};

use rand::{rngs::StdRng, seq::SliceRandom};
use wuzi_engine::{Query, Stop};
use wuzi_rules::{Board, Colour, Rule, Size};
use wuzi_train::{Goal, Miner, Puzzle, PuzzleId, Theme};

use crate::games::Played;

/// How many puzzles are wanted under each rule, by the moves of the win or the threat. The last
/// number is for all that are longer too.
const WINS: [usize; 9] = [50, 130, 380, 380, 320, 240, 150, 90, 90];
const DEFENCES: [usize; 5] = [15, 150, 70, 40, 25];
const MAX_MOVES: usize = 14;
/// Where more first moves win than this, there is nothing to find.
const MAX_WAYS: usize = 4;
/// Ruling out a shorter win grows too dear beyond this many moves.
const SHORTEST_UP_TO: usize = 5;
/// Long wins are scarce, so each move counts as this much of an unfilled quota.
const LENGTH_BONUS: usize = 100;
/// How many positions of one game are tried for each goal.
const WIN_TRIES: usize = 3;
const DEFENCE_TRIES: usize = 10;

/// The puzzles so far, and what is still wanted.
#[derive(Default)]
struct Haul {
    puzzles: Vec<Puzzle>,
    ids: HashSet<PuzzleId>,
    /// By whether it is Renju, the goal, and the place in the quotas.
    counts: BTreeMap<(bool, Goal, usize), usize>,
}

impl Haul {
    fn bin(rule: Rule, goal: Goal, moves: usize) -> ((bool, Goal, usize), usize) {
        let quotas: &[usize] = if goal == Goal::Win { &WINS } else { &DEFENCES };
        let place = moves.clamp(1, quotas.len()) - 1;
        ((rule == Rule::Renju, goal, place), quotas[place])
    }

    /// What share of that quota is unfilled, in thousandths.
    fn want(&self, rule: Rule, goal: Goal, moves: usize) -> usize {
        let (bin, quota) = Self::bin(rule, goal, moves);
        quota.saturating_sub(self.counts.get(&bin).copied().unwrap_or(0)) * 1000 / quota
    }

    fn add(&mut self, puzzle: Puzzle, moves: usize) -> bool {
        let is_new = self.ids.insert(puzzle.id());
        if is_new {
            *self.counts.entry(Self::bin(puzzle.rule, puzzle.goal, moves).0).or_default() += 1;
            self.puzzles.push(puzzle);
        }
        is_new
    }

    /// Takes one win, so that no puzzle is the tail of another. `wins` begins with the last move.
    fn take_win(&mut self, miner: &mut Miner, wins: &[&Query]) {
        // The moves that the game took are a fair guess at those that the win takes.
        let mut guesses: Vec<_> = (1..=MAX_MOVES).zip(wins).collect();
        guesses.retain(|(moves, start)| self.want(start.rule, Goal::Win, *moves) > 0);
        guesses.sort_by_key(|&(moves, start)| {
            self.want(start.rule, Goal::Win, moves) + LENGTH_BONUS * moves
        });
        for (_, start) in guesses.into_iter().rev().take(WIN_TRIES) {
            let Some(proof) = miner.prove(start) else { continue };
            let moves = proof.moves();
            let is_wanted = (proof.is_shortest || moves > SHORTEST_UP_TO)
                && moves <= MAX_MOVES
                && Miner::counter_fours(start, &proof.line) <= moves / 4
                && (proof.trap.is_some() || self.want(start.rule, Goal::Win, moves) > 0);
            if let Some((puzzle, ..=MAX_WAYS)) = is_wanted.then(|| miner.win(start, &proof))
                && self.add(puzzle, moves)
            {
                return;
            }
        }
    }

    /// Looks at a position before the game was decided, if it has a threat of a kind still wanted.
    fn take_defence(&mut self, miner: &mut Miner, start: &Query) -> bool {
        let is_wanted = |moves| self.want(start.rule, Goal::Defend, moves) > 0;
        (1..=DEFENCES.len()).any(is_wanted)
            && miner.has_win(&start.after(None))
            && miner.prove(&start.after(None)).is_some_and(|threat| is_wanted(threat.moves()))
            && miner.defence(start).is_some_and(|(puzzle, moves)| self.add(puzzle, moves))
    }
}

/// The position before each move.
fn positions(game: &Played) -> Vec<Query> {
    let mut position = Query::new(Board::new(game.size), game.rule, Colour::Black);
    let before = |&point| {
        let after = position.after(Some(point));
        std::mem::replace(&mut position, after)
    };
    game.stones.iter().map(before).collect()
}

/// At most one win and one defence from each game. `nodes` is the most for a proof.
pub fn mine(mut games: Vec<Played>, nodes: u64, random: &mut StdRng) -> Vec<Puzzle> {
    games.retain(|game| {
        game.size == Size::default() && matches!(game.rule, Rule::Freestyle | Rule::Renju)
    });
    games.shuffle(random);
    let mut haul = Haul::default();
    for game in &games {
        let (mut miner, positions) = (Miner::new(nodes, Stop::default()), positions(game));
        let winners_turns = positions.iter().rev().step_by(2);
        let wins: Vec<_> = winners_turns.take_while(|it| miner.has_win(it)).collect();
        let undecided = &positions[..(positions.len() + 1).saturating_sub(2 * wins.len().max(1))];
        haul.take_win(&mut miner, &wins);
        undecided
            .iter()
            .rev()
            .take(DEFENCE_TRIES)
            .any(|start| haul.take_defence(&mut miner, start));
    }
    haul.puzzles
}

/// Their numbers by rule, length and theme.
pub fn summary(puzzles: &[Puzzle]) -> String {
    let count = |is_counted: &dyn Fn(&Puzzle) -> bool| {
        let of = |rule| puzzles.iter().filter(|it| it.rule == rule && is_counted(it)).count();
        format!("{:>9} {:>5}", of(Rule::Freestyle), of(Rule::Renju))
    };
    let mut lines = vec![format!("{:<12} Freestyle Renju", "")];
    for moves in 1..=MAX_MOVES {
        let counts = count(&|it| it.goal == Goal::Win && it.moves() == moves);
        lines.push(format!("{:<12} {counts}", format!("Win in {moves}")));
    }
    for theme in Theme::ALL {
        let counts = count(&|it| it.themes.contains(theme));
        lines.push(format!("{:<12} {counts}", format!("{theme:?}")));
    }
    lines.push(format!("{:<12} {}", "All", count(&|_| true)));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use wuzi_engine::{Engine, Level};
    use wuzi_train::Book;

    use super::*;

    #[test]
    fn one_seed_gives_one_book() {
        let book = |seed| {
            let random = &mut StdRng::seed_from_u64(seed);
            let mut engine = Engine::new(Level::MIN.options(seed));
            let games = (0..8).map(|_| crate::spar::game(&mut engine, random)).collect();
            Book::write(mine(games, 3_000, random)).unwrap()
        };
        let bytes = book(1);
        assert!(Book::read(&bytes).unwrap().puzzles().count() >= 4);
        assert_eq!(bytes, book(1));
        assert_ne!(bytes, book(2));
    }
}
