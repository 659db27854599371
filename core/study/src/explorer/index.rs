//! Games in a form that is quick to search for a position.
//!
//! Each stone takes two bytes. A search walks every line, but leaves one at the first stone that the
//! position lacks under all eight symmetries, so it is exact and needs no table of positions.

use std::collections::BTreeMap;

use wuzi_records::{NodeId, Record, Score};
use wuzi_rules::{Colour, Move, Point, Rule, Size};

use super::{Exploration, is_library};

/// A point and a colour, and whether the stone was played or only set up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stone(u16);

impl Stone {
    const ROW: usize = Size::MAX.get() as usize;
    pub(super) const KINDS: usize = 2 * Self::ROW * Self::ROW;
    const SET_UP: u16 = 1 << 15;

    pub(super) fn played(point: Point, colour: Colour) -> Self {
        let place = usize::from(point.row) * Self::ROW + usize::from(point.column);
        Self(2 * place as u16 + u16::from(colour == Colour::White))
    }

    /// Below [`Self::KINDS`], and different for each point and colour.
    pub(super) fn kind(self) -> usize {
        (self.0 & !Self::SET_UP).into()
    }

    /// Its point, if it was a move of that colour.
    pub(super) fn move_of(self, colour: Colour) -> Option<Point> {
        let place = self.kind() / 2;
        let point = Point::new((place % Self::ROW) as u8, (place / Self::ROW) as u8);
        (Self::played(point, colour).0 == self.0).then_some(point)
    }
}

/// A way from the start of a game to an end.
#[derive(Clone, Copy, Debug)]
struct Line {
    /// How many stones it has in common with the line before, which are not stored again.
    shared: u16,
    /// How many follow those.
    own: u16,
}

#[derive(Clone, Copy, Debug)]
struct Game {
    size: Size,
    rule: Option<Rule>,
    score: Option<Score>,
    lines: u32,
    stones: u32,
}

/// Any number of games and libraries.
#[derive(Clone, Debug, Default)]
pub struct GameIndex {
    games: Vec<Game>,
    lines: Vec<Line>,
    stones: Vec<Stone>,
}

impl GameIndex {
    /// Adds a game's main line with its result, or every line of a library.
    pub fn add(&mut self, record: &Record) {
        let before = (self.lines.len(), self.stones.len());
        let is_library = is_library(record);
        self.add_lines(record, if is_library { usize::MAX } else { 1 });
        let by_moves = || Some(Score::Win(record.final_position().end?.winner));
        self.games.push(Game {
            size: record.size,
            rule: record.info.rule,
            score: if is_library { None } else { record.info.score.or_else(by_moves) },
            lines: (self.lines.len() - before.0) as u32,
            stones: (self.stones.len() - before.1) as u32,
        });
    }

    /// The size of each record's board, in the order that they were added.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = Size> {
        self.games.iter().map(|game| game.size)
    }

    /// Gives back the room that was kept for more games.
    pub fn shrink(&mut self) {
        self.games.shrink_to_fit();
        self.lines.shrink_to_fit();
        self.stones.shrink_to_fit();
    }

    fn add_lines(&mut self, record: &Record, most_children: usize) {
        // Each node comes with the number of stones before it.
        let mut pending = vec![(Record::ROOT, 0)];
        let mut line = None;
        while let Some((node, before)) = pending.pop() {
            let Line { own, .. } = line.get_or_insert(Line { shared: before, own: 0 });
            let waiting = pending.len();
            if let Some(added) = self.add_stones(record, node, before) {
                *own += added;
                let children = record.children(node).take(most_children);
                pending.extend(children.map(|child| (child, before + added)));
                pending[waiting..].reverse();
            }
            if pending.len() == waiting {
                self.lines.extend(line.take());
            }
        }
    }

    /// Says how many a node has. Nothing where the board is rearranged in the middle of a line, since
    /// what follows that was not played from what came before.
    fn add_stones(&mut self, record: &Record, node: NodeId, before: u16) -> Option<u16> {
        let start = self.stones.len();
        if usize::from(before) >= record.size.area() {
            return None;
        }
        if let Some(notes) = record.notes(node).filter(|notes| !notes.setup.is_empty()) {
            (before == 0).then_some(())?;
            let board: BTreeMap<_, _> = notes.setup.iter().copied().collect();
            let stones = board.into_iter().filter(|(point, _)| record.size.contains(*point));
            let stones = stones.filter_map(|(point, colour)| Some(Stone::played(point, colour?)));
            self.stones.extend(stones.map(|stone| Stone(stone.0 | Stone::SET_UP)));
        }
        if let Some((colour, Move::Place(point))) = record.step(node) {
            self.stones.extend(record.size.contains(point).then(|| Stone::played(point, colour)));
        }
        Some((self.stones.len() - start) as u16)
    }

    /// Counts what was played next in the records that `is_wanted`, which is told of each its place in
    /// this index, and its rule if it names one.
    pub fn search(&self, into: &mut Exploration, is_wanted: impl Fn(usize, Option<Rule>) -> bool) {
        let (mut lines, mut stones) = (&self.lines[..], &self.stones[..]);
        let mut fits = Vec::new();
        for (place, game) in self.games.iter().enumerate() {
            let own_lines = lines.split_off(..game.lines as usize).unwrap_or_default();
            let own_stones = stones.split_off(..game.stones as usize).unwrap_or_default();
            if game.size == into.size() && is_wanted(place, game.rule) {
                search_game(own_lines, own_stones, game.score, &mut fits, into);
            }
        }
    }
}

/// `fits` gets, for each start of a line that lies within the position, a bit for each symmetry under
/// which it does.
fn search_game(
    lines: &[Line],
    mut stones: &[Stone],
    score: Option<Score>,
    fits: &mut Vec<u8>,
    into: &mut Exploration,
) {
    fits.clear();
    fits.push(u8::MAX);
    let (wanted, mut reply) = (into.stone_count(), None);
    for line in lines {
        let (shared, own) = (usize::from(line.shared), stones.split_off(..line.own.into()));
        if shared <= wanted {
            reply = None;
        }
        if shared < fits.len() {
            fits.truncate(shared + 1);
            for &stone in own.unwrap_or_default() {
                let so_far = fits[fits.len() - 1];
                if fits.len() > wanted {
                    reply = Some((stone, so_far));
                    break;
                }
                match so_far & into.symmetries_with(stone) {
                    0 => break,
                    still => fits.push(still),
                }
            }
        }
        if let Some((stone, symmetries)) = reply {
            into.count(stone, symmetries, score);
        }
    }
}
