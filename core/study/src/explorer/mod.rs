//! What was played from a position, in any order of moves and however the board was turned.

mod index;

use std::{cmp::Reverse, collections::BTreeMap};

pub use index::GameIndex;
use index::Stone;
use wuzi_records::{Record, Score, Symmetry};
use wuzi_rules::{Board, Colour, Point, Size};

/// Whether a record is a tree of lines to study, and not a game that was played.
pub fn is_library(record: &Record) -> bool {
    let info = &record.info;
    let is_game = info.score.is_some() || !info.black.is_empty() || !info.white.is_empty();
    !is_game && record.line_from(Record::ROOT).any(|node| record.children(node).nth(1).is_some())
}

/// How some games ended. Each line of a library counts as a game with no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// With those whose result is unknown.
    pub games: u32,
    /// Black's wins.
    pub black: u32,
    /// White's wins.
    pub white: u32,
    /// Drawn games.
    pub draws: u32,
}

impl Results {
    /// A side's share of the points, if any game has a result.
    pub fn share(self, colour: Colour) -> Option<f32> {
        let wins = if colour == Colour::Black { self.black } else { self.white };
        let known = self.black + self.white + self.draws;
        (known > 0).then(|| (wins as f32 + self.draws as f32 / 2.0) / known as f32)
    }

    fn add(&mut self, other: Self) {
        self.games += other.games;
        self.black += other.black;
        self.white += other.white;
        self.draws += other.draws;
    }
}

/// A move that was made in a position, together with those that its symmetry makes the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// Of those, the one most often played.
    pub point: Point,
    /// How the games ended.
    pub results: Results,
}

/// One position being looked up, in as many indexes as there are.
#[derive(Clone, Debug)]
pub struct Exploration {
    board: Board,
    to_move: Colour,
    stone_count: usize,
    /// For each kind of stone, a bit for each symmetry under which the position has it.
    holders: Vec<u8>,
    found: BTreeMap<Point, Results>,
}

impl Exploration {
    /// Nothing is found until [`GameIndex::search`] is given it.
    pub fn new(board: Board, to_move: Colour) -> Self {
        let mut holders = vec![0; Stone::KINDS];
        for (bit, symmetry) in Symmetry::all().into_iter().enumerate() {
            for (point, colour) in board.stones() {
                holders[Stone::played(symmetry.of(point, board.size()), colour).kind()] |= 1 << bit;
            }
        }
        let stone_count = board.stones().count();
        Self { board, to_move, stone_count, holders, found: BTreeMap::new() }
    }

    /// The most played first.
    pub fn replies(&self) -> Vec<Reply> {
        let size = self.size();
        let is_own = |symmetry: &Symmetry| {
            self.board.stones().all(|(at, it)| self.board.get(symmetry.of(at, size)) == Some(it))
        };
        let own: Vec<Symmetry> = Symmetry::all().into_iter().filter(is_own).collect();
        let mut found: Vec<_> = self.found.iter().collect();
        found.sort_by_key(|(_, results)| Reverse(results.games));
        let mut rows = BTreeMap::new();
        for (&point, &results) in found {
            let first_alike = own.iter().map(|symmetry| symmetry.of(point, size)).min();
            let row = Reply { point, results: Results::default() };
            rows.entry(first_alike).or_insert(row).results.add(results);
        }
        let mut replies: Vec<Reply> = rows.into_values().collect();
        replies.sort_by_key(|reply| (Reverse(reply.results.games), reply.point));
        replies
    }

    fn size(&self) -> Size {
        self.board.size()
    }

    fn stone_count(&self) -> usize {
        self.stone_count
    }

    fn symmetries_with(&self, stone: Stone) -> u8 {
        self.holders[stone.kind()]
    }

    /// Counts the next stone of a game that has the position under these symmetries.
    fn count(&mut self, stone: Stone, symmetries: u8, score: Option<Score>) {
        let Some(point) = stone.move_of(self.to_move) else { return };
        let back = Symmetry::all()[symmetries.trailing_zeros() as usize].inverse();
        let one_if = |wanted| u32::from(score == Some(wanted));
        self.found.entry(back.of(point, self.size())).or_default().add(Results {
            games: 1,
            black: one_if(Score::Win(Colour::Black)),
            white: one_if(Score::Win(Colour::White)),
            draws: one_if(Score::Draw),
        });
    }
}
