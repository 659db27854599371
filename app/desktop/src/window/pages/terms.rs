//! The form in which a game's terms are chosen.

use std::path::PathBuf;

use tr::tr;
use wuzi_client::Opponent;
use wuzi_engine::Level;
use wuzi_rules::{Opening, Rule, Seat, Setup, Size, TimeControl};

use super::dialogs::Description;
use crate::window::{
    blocks::{Block, Button, button, choices, illustration, note},
    intent::{Dialog, Draft, Intent, Rival, TermsFor},
    words,
};

const BASE_SECONDS: [u32; 12] = [30, 60, 120, 180, 300, 600, 900, 1200, 1800, 2700, 3600, 7200];
const INCREMENTS: [u32; 9] = [0, 1, 2, 3, 5, 10, 15, 30, 60];
const MOVE_SECONDS: [u32; 9] = [5, 10, 15, 20, 30, 45, 60, 120, 300];

pub(super) fn seat_words(seat: Option<Seat>) -> String {
    match seat {
        Some(Seat::First) => tr!("you play Black"),
        Some(Seat::Second) => tr!("you play White"),
        None => tr!("colours by lot"),
    }
}

struct Form(Draft);

impl Form {
    fn option(&self, label: impl AsRef<str>, change: impl FnOnce(&mut Draft)) -> Button {
        let mut changed = self.0;
        change(&mut changed);
        button(label, Dialog::Terms(changed)).selected(changed == self.0)
    }

    fn switch(&self, title: String, set: impl Fn(&mut Draft, bool)) -> Block {
        let option = |label: String, is_on| {
            self.option(&label, |draft| set(draft, is_on)).spoken(format!("{title}: {label}"))
        };
        choices(&title, [option(tr!("Allowed"), true), option(tr!("Not allowed"), false)])
    }

    fn stepper(
        &self,
        title: String,
        steps: &[u32],
        value: u32,
        shown: String,
        set: impl Fn(&mut Draft, u32),
    ) -> Block {
        let step = |label, spoken, to: Option<&u32>| {
            let mut changed = self.0;
            set(&mut changed, to.copied().unwrap_or(value));
            button(label, Dialog::Terms(changed)).enabled(to.is_some()).spoken(spoken)
        };
        let less = step("−", tr!("{}: less", title), steps.iter().rfind(|&&step| step < value));
        let more = step("+", tr!("{}: more", title), steps.iter().find(|&&step| step > value));
        choices(&title, [less, self.option(shown, |_| ()), more])
    }

    fn clock(&self) -> Vec<Block> {
        let clock = self.0.terms.clock;
        let kinds = [
            (tr!("None"), TimeControl::None),
            (tr!("Fischer"), TimeControl::Fischer { base_seconds: 300, increment_seconds: 3 }),
            (tr!("Per move"), TimeControl::PerMove { seconds: 30 }),
        ];
        let kinds = kinds.map(|(label, usual)| {
            let is_current = std::mem::discriminant(&usual) == std::mem::discriminant(&clock);
            self.option(label, |draft| draft.terms.clock = if is_current { clock } else { usual })
        });
        let mut blocks = vec![choices(tr!("Clock"), kinds)];
        match clock {
            TimeControl::None => {}
            TimeControl::Fischer { base_seconds, increment_seconds } => blocks.extend([
                self.stepper(
                    tr!("Time each"),
                    &BASE_SECONDS,
                    base_seconds,
                    words::minutes(base_seconds),
                    |draft, base_seconds| {
                        draft.terms.clock =
                            TimeControl::Fischer { base_seconds, increment_seconds };
                    },
                ),
                self.stepper(
                    tr!("Added a move"),
                    &INCREMENTS,
                    increment_seconds,
                    tr!("{} s", increment_seconds),
                    |draft, increment_seconds| {
                        draft.terms.clock =
                            TimeControl::Fischer { base_seconds, increment_seconds };
                    },
                ),
            ]),
            TimeControl::PerMove { seconds } => {
                blocks.push(self.stepper(
                    tr!("Time a move"),
                    &MOVE_SECONDS,
                    seconds,
                    tr!("{} s", seconds),
                    |draft, seconds| {
                        draft.terms.clock = TimeControl::PerMove { seconds };
                    },
                ));
            }
        }
        blocks
    }
}

fn presets(form: &Form) -> [Block; 2] {
    let setup = |rule, opening| Setup { rule, opening, ..Setup::default() };
    let presets = [
        (
            tr!("Casual"),
            Setup::default(),
            "......./..O..../.XXXXX./..OO.O./.......",
            tr!(
                "Take turns, and make five or more in a row. Black starts, and has the better chances."
            ),
        ),
        (
            tr!("Gomoku championship"),
            setup(Rule::Standard, Opening::Swap2),
            "......./.X...../....O../......./...X...",
            tr!(
                "Exactly five wins. One player sets out three stones and the other chooses a colour, so the start is fair (Swap2)."
            ),
        ),
        (
            tr!("Renju championship"),
            setup(Rule::Renju, Opening::Taraguchi10),
            "....X../....X../..XX!../.O...O./..O.O..",
            tr!(
                "Black may not make two threes, two fours or six with one stone. Colours may be swapped after each early move (Taraguchi-10)."
            ),
        ),
    ];
    let chosen = presets.iter().find(|(_, setup, ..)| *setup == form.0.terms.setup);
    let about = chosen.map_or_else(
        || note(words::terms(&form.0.terms)),
        |(.., picture, text)| illustration(text, picture),
    );
    [
        choices(
            "",
            presets.map(|(label, setup, ..)| form.option(label, |draft| draft.terms.setup = setup)),
        ),
        about,
    ]
}

fn details(form: &Form) -> Vec<Block> {
    let (setup, lines) = (form.0.terms.setup, form.0.terms.setup.size.get());
    let rules =
        Rule::ALL.map(|rule| form.option(words::rule(rule), |draft| draft.terms.setup.rule = rule));
    let openings = Opening::ALL.map(|opening| {
        form.option(words::opening(opening), |draft| draft.terms.setup.opening = opening)
    });
    let sizes: Vec<u32> = (Size::MIN.get().into()..=Size::MAX.get().into()).collect();
    let mut blocks = vec![
        choices(tr!("Rule"), rules),
        note(words::rule_hint(setup.rule)),
        choices(tr!("Opening"), openings),
        form.stepper(
            tr!("Board"),
            &sizes,
            lines.into(),
            format!("{lines}×{lines}"),
            |draft, lines| {
                draft.terms.setup.size = Size::try_from(lines as u8).unwrap_or_default();
            },
        ),
        form.switch(tr!("Passing"), |draft, is_on| draft.terms.setup.passing = is_on),
    ];
    if matches!(form.0.purpose, TermsFor::Challenges | TermsFor::Room) {
        blocks.push(form.switch(tr!("Takebacks"), |draft, is_on| draft.terms.takebacks = is_on));
        blocks.push(form.switch(tr!("Spectators"), |draft, is_on| draft.terms.private = !is_on));
    }
    blocks
}

fn rivals(form: &Form, chosen: Rival, engines: &[PathBuf]) -> Vec<Block> {
    let option = |label: String, rival| {
        form.option(label, |draft| draft.purpose = TermsFor::Computer(rival))
    };
    let levels = Level::all()
        .map(|level| option(level.to_string(), Rival::Level(level)).spoken(tr!("Level {}", level)));
    let programs = engines.iter().enumerate().map(|(place, path)| {
        option(Opponent::Program(path.clone()).to_string(), Rival::Program(place))
    });
    let mut blocks = vec![choices(tr!("Level"), levels)];
    blocks.extend((!engines.is_empty()).then(|| choices(tr!("Other engine"), programs)));
    if let Rival::Level(level) = chosen {
        blocks.push(note(words::level_hint(level)));
    }
    blocks
}

pub(super) fn dialog(draft: Draft, engines: &[PathBuf]) -> Description {
    let form = Form(draft);
    let mut blocks = if draft.is_detailed { details(&form) } else { presets(&form).into() };
    blocks.extend(match draft.purpose {
        TermsFor::Computer(rival) => rivals(&form, rival, engines),
        _ => form.clock(),
    });
    let seats = [
        (tr!("Black"), Some(Seat::First)),
        (tr!("White"), Some(Seat::Second)),
        (tr!("By lot"), None),
    ];
    blocks.extend(match draft.purpose {
        TermsFor::Local => None,
        TermsFor::Online => Some(note(tr!(
            "You are paired with someone who chose the same terms. Games with a clock are rated."
        ))),
        TermsFor::Challenges | TermsFor::Room | TermsFor::Computer(_) => {
            let seats = choices(
                tr!("Your colour"),
                seats.map(|(label, seat)| form.option(label, |draft| draft.seat = seat)),
            );
            Some(seats.detail(words::when(
                draft.terms.setup.opening != Opening::Free,
                tr!("Black opens."),
            )))
        }
    });
    let mode = if draft.is_detailed { tr!("Presets") } else { tr!("More options") };
    let mode = button(mode, Dialog::Terms(Draft { is_detailed: !draft.is_detailed, ..draft }));
    let (title, confirm) = match draft.purpose {
        TermsFor::Challenges => (tr!("Terms of your challenges"), tr!("Save")),
        TermsFor::Online => (tr!("Terms of your search"), tr!("Save")),
        TermsFor::Room => (tr!("Open a room"), tr!("Open the room")),
        TermsFor::Computer(_) => (tr!("Play the computer"), tr!("Start")),
        TermsFor::Local => (tr!("New game"), tr!("Start")),
    };
    let buttons = vec![
        mode,
        button(tr!("Cancel"), Intent::CloseDialog),
        button(confirm, Intent::Adopt(draft)).primary(),
    ];
    (title, blocks, buttons)
}
