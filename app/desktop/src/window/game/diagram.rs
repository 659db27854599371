//! What is drawn on each point of the board.

use slint::SharedString;
use tr::tr;
use wuzi_records::Record;
use wuzi_rules::{Board, Colour, Ending, Game, Move, Point, Rule, Size, Step};
use wuzi_ui::{Intersection, Mark, Stone};

use crate::window::{blocks::stone, study::Study, words};

pub(super) struct Diagram {
    pub(super) size: Size,
    /// Row by row from the top left.
    pub(super) points: Vec<Intersection>,
    pub(super) to_move: Colour,
    pub(super) moves: Vec<Move>,
    /// What follows each of the first moves in the list, such as `??`.
    pub(super) move_marks: Vec<&'static str>,
    pub(super) is_won: bool,
    /// How many of the moves are on the board.
    pub(super) played: usize,
}

pub(super) fn points_from_top(size: Size) -> impl Iterator<Item = Point> {
    size.points().map(move |point| Point { row: size.get() - 1 - point.row, ..point })
}

/// Where a name such as `h8` puts the keyboard's cursor. A letter alone keeps its row.
pub(in crate::window) fn point_named(name: &str, cursor: i32, lines: i32) -> Option<i32> {
    let (point, is_whole) = name
        .parse::<Point>()
        .map(|point| (point, true))
        .or_else(|_| format!("{name}1").parse().map(|point| (point, false)))
        .ok()?;
    let from_top = if is_whole { lines - 1 - i32::from(point.row) } else { cursor / lines };
    let is_on_board =
        i32::from(point.column) < lines && from_top >= 0 && (is_whole || name.len() == 1);
    is_on_board.then(|| from_top * lines + i32::from(point.column))
}

impl Diagram {
    /// `refused` is a forbidden point that was just chosen, whose lines are shown.
    pub(super) fn of_game(game: &Game, refused: Option<Point>) -> Self {
        let (rule, board) = (game.setup().rule, game.board());
        let mut diagram = Self::new(board, game.colour_to_move(), game.moves().to_vec());
        match game.ending() {
            Some(Ending::Five { stones, .. }) => diagram.ring(stones),
            Some(_) => {}
            None => diagram.mark_forbidden(rule, board),
        }
        diagram.is_won = matches!(game.ending(), Some(Ending::Five { .. }));
        if let Some(point) =
            refused.filter(|&point| board.size().contains(point) && board.get(point).is_none())
        {
            diagram.ring(
                &rule
                    .explain(board, point, Colour::Black)
                    .into_iter()
                    .filter(|&at| at != point)
                    .collect::<Vec<_>>(),
            );
        }
        if let Step::Place(zone) = game.step() {
            board.empty_points().for_each(|point| {
                diagram.at(point).is_barred = !zone.contains(point, board.size())
            });
        }
        for (number, &point) in (1..).zip(game.offers().0) {
            let offer = diagram.at(point);
            (offer.stone, offer.mark, offer.text) =
                (Stone::Black, Mark::Offered, slint::format!("{number}"));
            offer.spoken = tr!("{}, offered", words::action(Move::Place(point))).into();
        }
        diagram
    }

    pub(super) fn of_study(study: &Study) -> Self {
        let (record, position) = (&study.record, study.record.position(study.node));
        let mut diagram = Self::new(&position.board, position.to_move, position.moves.clone());
        match &position.end {
            Some(end) => diagram.ring(&end.stones),
            None => diagram.mark_forbidden(record.rule(), &position.board),
        }
        let numbered = (1..)
            .zip(&position.moves)
            .filter_map(|(number, action)| Some((number, action.point()?)));
        for (number, point) in numbered
            .filter(|(_, point)| study.shows_numbers && position.board.get(*point).is_some())
        {
            diagram.at(point).text = slint::format!("{number}");
        }
        let next: Vec<Point> =
            record.children(study.node).filter_map(|child| record.step(child)?.1.point()).collect();
        for (letter, &point) in
            ('A'..='Z').chain(std::iter::repeat('·')).zip(&next).filter(|_| next.len() > 1)
        {
            diagram.at(point).text = letter.into();
        }
        for (point, label) in record.notes(study.node).into_iter().flat_map(|notes| &notes.labels) {
            diagram.at(*point).text = label.chars().take(3).collect::<String>().into();
        }
        let steps = |record: &Record| {
            study
                .line()
                .into_iter()
                .filter_map(|node| record.step(node))
                .map(|(_, action)| action)
                .collect()
        };
        Self { moves: steps(record), ..diagram }
    }

    fn new(board: &Board, to_move: Colour, moves: Vec<Move>) -> Self {
        let intersection = |point| {
            let (colour, name) = (board.get(point), words::action(Move::Place(point)));
            let spoken = match colour {
                None => tr!("{}, empty", name),
                Some(Colour::Black) => tr!("{}, black", name),
                Some(Colour::White) => tr!("{}, white", name),
            };
            Intersection {
                stone: colour.map_or(Stone::None, stone),
                mark: if moves.last() == Some(&Move::Place(point)) {
                    Mark::Last
                } else {
                    Mark::None
                },
                is_star: board.size().is_star(point),
                is_barred: false,
                text: SharedString::new(),
                spoken: spoken.into(),
            }
        };
        let points = points_from_top(board.size()).map(intersection).collect();
        Self {
            size: board.size(),
            points,
            to_move,
            played: moves.len(),
            moves,
            move_marks: Vec::new(),
            is_won: false,
        }
    }

    pub(super) fn suggest(&mut self, point: Point, text: &str) {
        let at = self.at(point);
        (at.mark, at.text) = (Mark::Suggested, text.into());
        at.spoken = tr!("{}, suggested", words::action(Move::Place(point))).into();
    }

    /// Shows a stone that waits to be confirmed, and says whether its point is still free.
    pub(super) fn aim(&mut self, point: Point) -> bool {
        let colour = stone(self.to_move);
        let is_free = self.size.contains(point)
            && (self.at(point).stone == Stone::None || self.at(point).mark == Mark::Offered);
        if is_free {
            let at = self.at(point);
            (at.stone, at.mark) = (colour, Mark::Offered);
            at.spoken = tr!("{}, to be confirmed", words::action(Move::Place(point))).into();
        }
        is_free
    }

    /// The last move on the board, for a screen reader.
    pub(super) fn announcement(&self) -> String {
        let last = self.played.checked_sub(1).and_then(|place| self.moves.get(place));
        last.map(|&last| {
            tr!(
                "Move {}: {} {}",
                self.played,
                words::colour(self.to_move.other()),
                words::action(last)
            )
        })
        .unwrap_or_default()
    }

    fn ring(&mut self, stones: &[Point]) {
        stones.iter().for_each(|&point| self.at(point).mark = Mark::Winning);
    }

    fn mark_forbidden(&mut self, rule: Rule, board: &Board) {
        for point in (self.to_move == Colour::Black)
            .then(|| rule.forbidden_points(board))
            .into_iter()
            .flatten()
        {
            let forbidden = self.at(point);
            (forbidden.mark, forbidden.spoken) =
                (Mark::Forbidden, tr!("{}, forbidden", words::action(Move::Place(point))).into());
        }
    }

    fn at(&mut self, point: Point) -> &mut Intersection {
        let lines = usize::from(self.size.get());
        &mut self.points[(lines - 1 - usize::from(point.row)) * lines + usize::from(point.column)]
    }
}
