//! Leads a player through each step of an opening rule.

use tr::tr;
use wuzi_rules::{Choice, Colour, Game, Move, Step, Zone};
use wuzi_ui::Tone;

use super::scene::Control;
use crate::window::{action::Prompt, words};

/// `actor` is whose step it is, and `is_here` whether that is someone at this window.
pub(super) fn guide(game: &Game, actor: &str, is_here: bool) -> Option<Prompt<Control>> {
    let (offered, due) = game.offers();
    let (task, hint) = match game.step() {
        Step::Play => return None,
        Step::Place(zone) => {
            let task = match game.colour_to_move() {
                Colour::Black => tr!("place stone {}, a black one", game.moves().len() + 1),
                Colour::White => tr!("place stone {}, a white one", game.moves().len() + 1),
            };
            (task, zone_words(zone))
        }
        Step::Decide(third) => {
            let hint = match third {
                Some(Choice::AddTwo) => tr!(
                    "The stones stay, and White moves next. Or add two stones, and let the other player choose."
                ),
                Some(_) => tr!(
                    "The stones stay, and Black moves next. Or stay Black and offer ten fifth moves, with no more swaps."
                ),
                None => tr!(
                    "To swap is to take over the other colour. The stones stay, and {} moves next.",
                    words::colour(game.colour_to_move())
                ),
            };
            (tr!("choose a colour"), hint)
        }
        Step::Declare => (
            tr!("say how many fifth moves Black must offer"),
            tr!("More offers favour White, but the other player may then swap."),
        ),
        Step::Offer => (
            tr!("offer fifth move {} of {}", offered.len() + 1, due),
            tr!("Anywhere, but no two may mirror each other. White will keep one."),
        ),
        Step::Pick => (
            tr!("keep one of the offered stones"),
            tr!("The others are removed, and White plays the sixth move."),
        ),
    };
    let tone = if is_here { Tone::Warning } else { Tone::Plain };
    let prompt = Prompt::new(tone, tr!("{}: {}", actor, task)).detail(hint);
    Some(game.choices().into_iter().filter(|_| is_here).fold(prompt, |prompt, choice| {
        prompt.answer(choice_label(game, choice), Control::Choose(Move::Choose(choice)))
    }))
}

/// Whether the prompt offers an opening's choices.
pub(super) fn is_guide(prompt: &Prompt<Control>) -> bool {
    let mut meanings = prompt.answers.iter().flat_map(|answer| &answer.means);
    meanings.any(|control| matches!(control, Control::Choose(_)))
}

fn zone_words(zone: Zone) -> String {
    match zone {
        Zone::Anywhere => tr!("Anywhere on the board."),
        Zone::Within(1) => tr!("In the centre."),
        Zone::Within(side) => tr!("Within the central {0}×{0} square.", side),
        Zone::Outside(side) => tr!("Outside the central {0}×{0} square.", side),
    }
}

pub(super) fn choice_label(game: &Game, choice: Choice) -> String {
    let own = game.colour_of(game.seat_to_act());
    match choice {
        Choice::Keep => tr!("Stay {}", words::colour(own)),
        Choice::Swap => tr!("Take {}", words::colour(own.other())),
        Choice::AddTwo => tr!("Add two"),
        Choice::OfferTen => tr!("Offer ten"),
        Choice::Declare(count) => count.to_string(),
        Choice::Offer(point) => words::action(Move::Place(point)),
    }
}
