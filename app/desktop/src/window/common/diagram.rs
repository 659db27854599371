//! What is drawn on each point of the board.

use slint::SharedString;
use tr::tr;
use wuzi_engine::Query;
use wuzi_rules::{Board, Colour, Ending, Game, Move, Point, Rule, Size, Step, Verdict};
use wuzi_study::{MAX_LABEL_CHARS, Study};
use wuzi_ui::{BoardUi, Intersection, Mark, Stone};

use super::{
    faces::{points_from_top, stone},
    models::updated,
};
use crate::window::words;

/// More than any game has. A file can hold any number of passes.
const MAX_LISTED_MOVES: usize = 1000;

pub(in crate::window) struct Diagram {
    size: Size,
    /// Row by row from the top left.
    points: Vec<Intersection>,
    pub(in crate::window) to_move: Colour,
    pub(in crate::window) moves: Vec<Move>,
    /// The ends of the row that won.
    row: Option<[Point; 2]>,
    /// How many of the moves are on the board.
    pub(in crate::window) played: usize,
}

/// The point at an index that came from the board.
pub(in crate::window) fn point_at(size: Size, index: i32) -> Option<Point> {
    points_from_top(size).nth(index.try_into().ok()?)
}

/// The two ends of a row of stones, from left to right.
pub(in crate::window) fn row_ends(stones: &[Point]) -> Option<[Point; 2]> {
    let order = |point: &&Point| (point.column, point.row);
    Some([*stones.iter().min_by_key(order)?, *stones.iter().max_by_key(order)?])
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
    pub(in crate::window) fn of_game(game: &Game, refused: Option<Point>) -> Self {
        let (rule, board) = (game.setup().rule, game.board());
        let mut diagram = Self::new(board, game.colour_to_move(), game.moves().to_vec());
        match game.ending() {
            Some(Ending::Five { stones, .. }) => diagram.crown(stones),
            Some(_) => {}
            None => diagram.mark_forbidden(rule, board),
        }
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

    pub(in crate::window) fn of_study(study: &Study, shows_numbers: bool) -> Self {
        let (record, position) = (study.record(), study.record().position(study.node()));
        let mut diagram = Self::new(&position.board, position.to_move, position.moves.clone());
        match &position.end {
            Some(end) if end.verdict == Verdict::Five => diagram.crown(&end.stones),
            Some(end) => diagram.ring(&end.stones),
            None => diagram.mark_forbidden(record.rule(), &position.board),
        }
        let numbered = (1..)
            .zip(&position.moves)
            .filter_map(|(number, action)| Some((number, action.point()?)));
        for (number, point) in
            numbered.filter(|(_, point)| shows_numbers && position.board.get(*point).is_some())
        {
            diagram.at(point).text = slint::format!("{number}");
        }
        let next: Vec<Point> = record
            .children(study.node())
            .filter_map(|child| record.step(child)?.1.point())
            .collect();
        for (letter, &point) in
            ('A'..='Z').chain(std::iter::repeat('·')).zip(&next).filter(|_| next.len() > 1)
        {
            diagram.at(point).text = letter.into();
        }
        for (point, label) in record.notes(study.node()).into_iter().flat_map(|notes| &notes.labels)
        {
            let text: String = label.chars().take(MAX_LABEL_CHARS).collect();
            diagram.label(*point, &text);
            diagram.describe(*point, &text);
        }
        let steps = study.line().into_iter().filter_map(|node| record.step(node));
        Self { moves: steps.map(|(_, action)| action).collect(), ..diagram }
    }

    /// A position that need not have come from a game. `foul` is a point whose rows are ringed.
    pub(in crate::window) fn of_position(
        Query { board, rule, turn, last, .. }: &Query,
        moves: Vec<Move>,
        shows_forbidden: bool,
        foul: Option<Point>,
    ) -> Self {
        let mut diagram = Self::new(board, *turn, moves);
        let five = last.filter(|&at| rule.judge(board, at, turn.other()) == Some(Verdict::Five));
        match five {
            Some(last) => diagram.crown(&rule.explain(board, last, turn.other())),
            None if shows_forbidden => diagram.mark_forbidden_whoever_moves(*rule, board),
            None => {}
        }
        let rows = foul.into_iter().flat_map(|point| rule.explain(board, point, Colour::Black));
        diagram.ring(&rows.filter(|&point| Some(point) != foul).collect::<Vec<_>>());
        diagram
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
                mark: Mark::None,
                is_last: colour.is_some() && moves.last() == Some(&Move::Place(point)),
                is_barred: false,
                text: SharedString::new(),
                spoken: spoken.into(),
            }
        };
        let points = points_from_top(board.size()).map(intersection).collect();
        Self { size: board.size(), points, to_move, played: moves.len(), moves, row: None }
    }

    pub(in crate::window) fn suggest(&mut self, point: Point, text: &str) {
        // The engine's answer may be for the position before this one.
        if !self.size.contains(point) || self.at(point).stone != Stone::None {
            return;
        }
        let at = self.at(point);
        (at.mark, at.text) = (Mark::Suggested, text.into());
        at.spoken = tr!("{}, suggested", words::action(Move::Place(point))).into();
    }

    /// Shows a line that has not been played, as faint stones numbered from `number`.
    pub(in crate::window) fn foresee(&mut self, first: Colour, line: &[Point], number: usize) {
        let colours = [first, first.other()].into_iter().cycle();
        for ((number, colour), &point) in (number..).zip(colours).zip(line) {
            if self.size.contains(point) && self.at(point).stone == Stone::None {
                let at = self.at(point);
                (at.stone, at.mark, at.text) =
                    (stone(colour), Mark::Foreseen, slint::format!("{number}"));
                self.describe(point, &tr!("foreseen as move {}", number));
            }
        }
    }

    pub(in crate::window) fn label(&mut self, point: Point, text: &str) {
        if self.size.contains(point) {
            self.at(point).text = text.into();
        }
    }

    /// Clears a point of its number and its lines, for a mark of that name.
    pub(in crate::window) fn make_room(&mut self, point: Point, mark: &str) {
        if self.at(point).text.chars().all(|letter| letter.is_ascii_digit()) {
            self.label(point, " ");
        }
        self.describe(point, mark);
    }

    /// Adds to what a screen reader says of a point.
    pub(in crate::window) fn describe(&mut self, point: Point, more: &str) {
        let at = self.at(point);
        at.spoken = tr!("{}, {}", at.spoken, more).into();
    }

    /// Shows a stone that waits to be confirmed.
    pub(in crate::window) fn aim(&mut self, point: Point) {
        let colour = stone(self.to_move);
        let at = self.at(point);
        (at.stone, at.mark) =
            (if at.stone == Stone::None { colour } else { at.stone }, Mark::Offered);
        at.spoken = tr!("{}, to be confirmed", words::action(Move::Place(point))).into();
    }

    pub(in crate::window) fn show(self, ui: &BoardUi, can_place: bool, caption: String) {
        let row = self.row.into_iter().flatten().map(|point| self.index(point) as i32);
        ui.set_row_ends(updated(ui.get_row_ends(), row));
        ui.set_announcement(self.announcement().into());
        ui.set_lines(self.size.get().into());
        ui.set_ghost(if can_place { stone(self.to_move) } else { Stone::None });
        ui.set_points(updated(ui.get_points(), self.points));
        let moves = self.moves.iter().take(MAX_LISTED_MOVES).map(|&it| words::action(it).into());
        ui.set_moves(updated(ui.get_moves(), moves));
        ui.set_played(self.played as i32);
        ui.set_caption(caption.into());
    }

    /// The last move on the board, for a screen reader.
    fn announcement(&self) -> String {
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

    /// Rings a winning row, and joins its stones unless two rows were made at once.
    fn crown(&mut self, stones: &[Point]) {
        let length = |[from, to]: &[Point; 2]| {
            from.column.abs_diff(to.column).max(from.row.abs_diff(to.row)) + 1
        };
        self.row = row_ends(stones).filter(|ends| usize::from(length(ends)) == stones.len());
        self.ring(stones);
    }

    pub(in crate::window) fn ring(&mut self, stones: &[Point]) {
        stones.iter().for_each(|&point| self.at(point).mark = Mark::Winning);
    }

    fn mark_forbidden(&mut self, rule: Rule, board: &Board) {
        if self.to_move == Colour::Black {
            self.mark_forbidden_whoever_moves(rule, board);
        }
    }

    fn mark_forbidden_whoever_moves(&mut self, rule: Rule, board: &Board) {
        for point in rule.forbidden_points(board) {
            let forbidden = self.at(point);
            (forbidden.mark, forbidden.spoken) =
                (Mark::Forbidden, tr!("{}, forbidden", words::action(Move::Place(point))).into());
        }
    }

    pub(in crate::window) fn index(&self, point: Point) -> usize {
        let lines = usize::from(self.size.get());
        (lines - 1 - usize::from(point.row)) * lines + usize::from(point.column)
    }

    fn at(&mut self, point: Point) -> &mut Intersection {
        let index = self.index(point);
        &mut self.points[index]
    }
}
