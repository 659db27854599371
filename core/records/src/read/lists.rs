//! Lines of moves, which may be a game each, or one game that was broken into lines.

use std::collections::HashSet;

use wuzi_rules::{Colour, Move, Point, Size};

use super::{
    Games, MAX_GAMES, MAX_NODES, ReadError,
    strings::{self, Word, is_separator},
};
use crate::{Info, Record, Score};

/// A line that goes on with a game starts this near to one of its stones.
const NEAR: u8 = 4;
/// Unspaced moves are a whole game, unless they are enough to have been wrapped.
const WRAPPED_MOVES: usize = 16;

/// One line, or several that their move numbers join.
#[derive(Default)]
struct Stretch {
    moves: Vec<Move>,
    /// What stood in place of the next move.
    corrupt: Option<String>,
    /// From a first word such as `black` or `unknown`.
    result: Option<Option<Score>>,
    /// The last move number, and how many moves have come since.
    numbering: Option<(usize, usize)>,
    has_number_one: bool,
    is_spaced: bool,
    starts_paragraph: bool,
}

pub(super) fn read(text: &str, size: Option<Size>) -> Games {
    let stretches = stretches(&strings::narrowed(text))?;
    let is_large =
        stretches.iter().flat_map(Stretch::points).any(|point| !Size::default().contains(point));
    let size = size.unwrap_or(if is_large { Size::MAX } else { Size::default() });
    let is_single = is_one_game(&stretches);
    let games = stretches
        .chunk_by(|_, next| is_single || !next.starts_paragraph)
        .flat_map(|paragraph| {
            paragraph.chunks(if is_one_game(paragraph) { paragraph.len() } else { 1 })
        })
        .filter(|game| game.iter().flat_map(Stretch::points).next().is_some());
    Ok(games.map(|game| record(game, size)).collect())
}

fn record(game: &[Stretch], size: Size) -> Record {
    let mut record = Record::new(size, Info { score: game[0].result.flatten(), ..Info::default() });
    record.add_line(game.iter().flat_map(|stretch| {
        stretch.moves.iter().copied().map(Ok).chain(stretch.corrupt.clone().map(Err))
    }));
    record
}

/// Lines of prose are passed over.
fn stretches(text: &str) -> Result<Vec<Stretch>, ReadError> {
    let (mut stretches, mut starts_paragraph) = (Vec::<Stretch>::new(), true);
    for line in text.lines() {
        let (result, line) = split_result(line);
        let moves = || strings::moves(line);
        // Prose can begin with something like a point, but hardly with two.
        let has_moves = match moves().take(3).collect::<Vec<_>>()[..] {
            [Ok(_)] | [Ok(_), Ok(_), ..] => true,
            [Ok(_), Err(_)] => !stretches.is_empty(),
            _ => false,
        };
        // Under the next number, even what is corrupt is meant as a move.
        let next = stretches.last().and_then(|last| last.numbering?.0.checked_add(1));
        let is_next =
            next.is_some_and(|next| strings::words(line).next() == Some(Word::Number(next)));
        match stretches.last_mut() {
            Some(last)
                if result.is_none() && (has_moves || is_next) && last.is_numbered_on_by(line) =>
            {
                last.add(line)?;
            }
            _ if has_moves => {
                let is_spaced = line.trim_matches(is_separator).contains(is_separator);
                let mut stretch =
                    Stretch { result, is_spaced, starts_paragraph, ..Stretch::default() };
                stretch.add(line)?;
                stretches.push(stretch);
            }
            _ => {}
        }
        if stretches.len() > MAX_GAMES {
            return Err(ReadError::TooManyGames(MAX_GAMES));
        }
        starts_paragraph = !has_moves;
    }
    Ok(stretches)
}

fn split_result(line: &str) -> (Option<Option<Score>>, &str) {
    let (first, rest) =
        line.trim_start_matches(is_separator).split_once(is_separator).unwrap_or_default();
    match &*first.to_ascii_lowercase() {
        // Before a single move, a colour says whose it is.
        "black" | "white" if strings::moves(rest).nth(1).is_none() => (None, rest),
        "black" => (Some(Some(Score::Win(Colour::Black))), rest),
        "white" => (Some(Some(Score::Win(Colour::White))), rest),
        "draw" => (Some(Some(Score::Draw)), rest),
        "unknown" => (Some(None), rest),
        // A label, as in `Moves: 1. h8`.
        _ if matches!(strings::words(first).next(), Some(Word::Other(_)))
            && strings::words(rest).next() == Some(Word::Number(1)) =>
        {
            (None, rest)
        }
        _ => (None, line),
    }
}

impl Stretch {
    fn points(&self) -> impl Iterator<Item = Point> {
        self.moves.iter().filter_map(|action| action.point())
    }

    /// A number stands for a move or a pair of them. One that stands for more numbers the games.
    fn is_numbered_on_by(&self, line: &str) -> bool {
        let Some((last, mut since)) = self.numbering else { return false };
        if self.moves.first().is_some_and(|&first| strings::moves(line).next() == Some(Ok(first))) {
            return false;
        }
        for word in strings::words(line) {
            match word {
                // White's move may repeat Black's number, as in `1... i9`.
                Word::Number(next) if next == last => return since == 1,
                Word::Number(next) => return next > last && since.div_ceil(2) <= next - last,
                Word::Move(_) | Word::Other(_) => since += 1,
            }
        }
        since <= 2
    }

    fn add(&mut self, line: &str) -> Result<(), ReadError> {
        for word in strings::words(line) {
            match word {
                Word::Number(number) => {
                    // Moves are missing, or stand in another column.
                    if self
                        .numbering
                        .is_some_and(|(last, since)| number.saturating_sub(last) > since.max(1))
                    {
                        self.corrupt.get_or_insert(format!("{number}."));
                    }
                    self.numbering = Some((number, 0));
                    self.has_number_one |= number == 1;
                }
                _ if self.moves.len() > MAX_NODES => {
                    return Err(ReadError::TooManyNodes(MAX_NODES));
                }
                Word::Move(action) => {
                    self.moves.extend(self.corrupt.is_none().then_some(action));
                    self.numbering.iter_mut().for_each(|(_, since)| *since += 1);
                }
                Word::Other(text) => _ = self.corrupt.get_or_insert(text),
            }
        }
        Ok(())
    }
}

/// Games that are listed a line each share points, or lie far apart.
fn is_one_game(lines: &[Stretch]) -> bool {
    let Some((first, rest)) = lines.split_first() else { return false };
    let opening = first.points().next();
    let starts_anew = |line: &Stretch| {
        line.result.is_some() || line.has_number_one || line.points().next() == opening
    };
    if rest.iter().any(starts_anew) {
        return false;
    }
    if lines.iter().all(|line| line.moves.len() <= 2) {
        return true;
    }
    let mut stones: HashSet<Point> = first.points().collect();
    let could_be_wrapped = first.is_spaced || first.moves.len() >= WRAPPED_MOVES;
    could_be_wrapped
        && rest.iter().all(|line| {
            let is_near = |a: Point, b: &Point| {
                a.column.abs_diff(b.column).max(a.row.abs_diff(b.row)) <= NEAR
            };
            let goes_on = line
                .points()
                .next()
                .is_none_or(|start| stones.iter().any(|stone| is_near(start, stone)));
            goes_on && line.points().all(|point| stones.insert(point))
        })
}
