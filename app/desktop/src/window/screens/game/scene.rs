//! What every kind of game gives the screen, and what the screen gives back.

use std::{sync::Arc, time::Duration};

use tr::tr;
use wuzi_protocol::{Act, RunningClock, log::Reason};
use wuzi_rules::{Clocks, Ending, Game, Move, Rule, Seat};
use wuzi_ui::{GameKind, GameResult, SeatFace, Tone, Tools};

use crate::window::{
    action::{Action, Dialog, Prompt},
    art::Keepsake,
    common::diagram::row_ends,
    words,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Control {
    Nothing,
    /// A move that may need confirming.
    Choose(Move),
    Play(Move),
    /// An answer in a signed game.
    Act(Act),
    Undo,
    Pass,
    Hint,
    Draw,
    Restart,
    Resign,
    Leave,
    Rematch,
    DropRematch,
    Search,
    Review,
    Share,
    RetryEngine,
    UseOwnEngine,
}

pub(super) struct Scene<'a> {
    pub(super) kind: GameKind,
    pub(super) game: &'a Game,
    pub(super) terms: String,
    /// Whether the next step is for someone at this window.
    pub(super) can_act: bool,
    pub(super) hint: Option<Move>,
    /// The seat on the upper card.
    pub(super) upper: Seat,
    /// The upper card, then the lower.
    pub(super) seats: [SeatFace; 2],
    pub(super) clocks: Clocks,
    pub(super) running: Option<RunningClock>,
    pub(super) tools: Tools,
    pub(super) result: GameResult,
    /// The most pressing first.
    pub(super) prompts: Vec<Prompt<Control>>,
    /// How soon time alone changes the prompts.
    pub(super) countdown: Option<Duration>,
}

impl Scene<'_> {
    pub(super) fn can_place(&self) -> bool {
        self.can_act && self.game.choices().is_empty()
    }

    /// The terms, and the opening's name once it has one.
    pub(super) fn caption(&self) -> String {
        let (setup, moves) = (self.game.setup(), self.game.moves());
        let name = words::when(setup.rule == Rule::Renju, words::named_opening(moves, setup.size));
        words::dotted([self.terms.clone(), name])
    }
}

pub(super) fn reason(game: &Game, reason: Reason) -> String {
    let row =
        if let Some(Ending::Five { stones, .. }) = game.ending() { row_ends(stones) } else { None };
    match row
        .filter(|_| reason == Reason::Five)
        .map(|ends| ends.map(|end| words::action(Move::Place(end))))
    {
        Some([from, to]) => tr!("Five in a row, {} to {}", from, to),
        None => words::reason(reason),
    }
}

/// Says why a row of five or more has not won.
pub(super) fn idle_row(game: &Game) -> Option<Prompt<Control>> {
    let title = if game.idle_row()? > 5 {
        tr!("Six in a row does not win")
    } else {
        tr!("A five blocked at both ends does not win")
    };
    Some(Prompt::new(Tone::Plain, title).detail(words::rule_hint(game.setup().rule)))
}

/// A question whose safe answer is to play on. `others` adds the rest.
pub(super) fn question(
    title: String,
    detail: String,
    others: impl FnOnce(Prompt) -> Prompt,
) -> Prompt {
    others(Prompt::new(Tone::Plain, title).detail(detail))
        .answer(tr!("Keep playing"), Action::Close)
        .likely()
}

pub(super) fn pass_question(pass: impl Into<Action>) -> Prompt {
    let detail = tr!("You place no stone. If both players pass in a row, the game is drawn.");
    question(tr!("Pass this turn?"), detail, |prompt| prompt.answer(tr!("Yes, pass"), pass))
}

/// `players` are Black and White, and `date` is in seconds since 1970.
pub(super) fn share(scene: &Scene, players: [String; 2], title: String, date: u64) -> Dialog {
    let count = words::move_count(scene.game.moves().len());
    let details = vec![
        scene.result.reason.to_string(),
        scene.caption(),
        words::dotted([count, words::day(date)]),
    ];
    Dialog::Share(Arc::new(Keepsake { game: scene.game.clone(), players, title, details }))
}
