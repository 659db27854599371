//! A board, with all that the rules say of it, so that the page needs none.

use serde_json::{Map, Value, json};
use wuzi_rules::{Board, Colour, Ending, Foul, Game, Move, Point, Refusal, Size, Step, Zone};

pub(super) fn names(points: impl IntoIterator<Item = Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

/// An empty one.
pub(super) fn grid(size: Size) -> Value {
    json!({ "size": size, "stars": names(size.points().filter(|&point| size.is_star(point))) })
}

pub(super) fn stones(board: &Board, last: Option<Point>) -> Value {
    let of = |wanted| names(board.stones().filter(|it| it.1 == wanted).map(|it| it.0));
    let (black, white, last) = (of(Colour::Black), of(Colour::White), names(last).pop());
    super::with(grid(board.size()), json!({ "black": black, "white": white, "last": last }))
}

/// Forbidden points are shown to all, and other refusals only to the player who is to act.
pub(super) fn of_game(game: &Game, can_act: bool) -> Value {
    let refusal = |point| match game.check(game.move_at(point)).err()? {
        Refusal::Forbidden(_, Foul::Overline) => Some("overline"),
        Refusal::Forbidden(_, Foul::DoubleFour) => Some("double_four"),
        Refusal::Forbidden(_, Foul::DoubleThree) => Some("double_three"),
        Refusal::OutsideZone(_) if can_act => Some("zone"),
        Refusal::Symmetrical(_) if can_act => Some("mirror"),
        _ => None,
    };
    let refused =
        game.board().empty_points().filter_map(|at| Some((at.to_string(), refusal(at)?.into())));
    let row = match game.ending() {
        Some(Ending::Five { stones, .. }) => names(stones.iter().copied()),
        _ => Vec::new(),
    };
    let last = game.moves().last().copied().and_then(Move::point);
    let offers = names(game.offers().0.iter().copied());
    let marks = json!({ "row": row, "offers": offers, "refused": refused.collect::<Map<_, _>>() });
    super::with(stones(game.board(), last), marks)
}

/// What an opening rule asks for now.
pub(super) fn step(game: &Game) -> Value {
    let step = match game.step() {
        Step::Play => return Value::Null,
        Step::Place(Zone::Anywhere) => json!({ "kind": "place" }),
        Step::Place(Zone::Within(side)) => json!({ "kind": "place", "within": side }),
        Step::Place(Zone::Outside(side)) => json!({ "kind": "place", "outside": side }),
        Step::Decide(_) => json!({ "kind": "decide" }),
        Step::Declare => json!({ "kind": "declare" }),
        Step::Offer => json!({ "kind": "offer", "due": game.offers().1 }),
        Step::Pick => json!({ "kind": "pick" }),
    };
    super::with(step, json!({ "choices": game.choices() }))
}
