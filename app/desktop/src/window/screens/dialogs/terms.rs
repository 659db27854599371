//! The form in which a game's terms are chosen.

use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{Colours, Command, Computer, LocalCommand, Opponent, Setting};
use wuzi_engine::Level;
use wuzi_protocol::Terms;
use wuzi_rules::{Opening, Rule, Seat, Setup, Size, TimeControl};
use wuzi_ui::{MainWindow, Pick, Sketch, Stepped, Term, TermChange, TermsForm, TermsUi};

use crate::window::{
    action::{Action, Dialog, Screen, TermsFor},
    common::{
        adapter::{Adapter, Context, Link},
        models::{nth, place_of, updated},
        steps::{step, stepped},
    },
    words,
};

const BASE_SECONDS: [u32; 12] = [30, 60, 120, 180, 300, 600, 900, 1200, 1800, 2700, 3600, 7200];
const INCREMENTS: [u32; 9] = [0, 1, 2, 3, 5, 10, 15, 30, 60];
const MOVE_SECONDS: [u32; 9] = [5, 10, 15, 20, 30, 45, 60, 120, 300];
/// Each kind of clock, as it starts out.
const CLOCKS: [TimeControl; 3] = [
    TimeControl::None,
    TimeControl::Fischer { base_seconds: 300, increment_seconds: 3 },
    TimeControl::PerMove { seconds: 30 },
];
/// In the hall the first is alternation, and against the computer a draw of lots.
const COLOURS: [(Colours, Option<Seat>); 3] = [
    (Colours::Alternate, None),
    (Colours::Black, Some(Seat::First)),
    (Colours::White, Some(Seat::Second)),
];
/// Each with a picture of seven lines, in the signs of a [`Sketch`].
const PRESETS: [(Rule, Opening, &str); 3] = [
    (Rule::Freestyle, Opening::Free, "................O.....XXXXX...OO.O..............."),
    (Rule::Standard, Opening::Swap2, "...............X.........O............X.........."),
    (Rule::Renju, Opening::Taraguchi10, "...........X......X....XX!...O...O...O.O........."),
];

/// Terms that are being chosen.
#[derive(Default)]
pub(in crate::window::screens) struct Draft {
    purpose: TermsFor,
    terms: Terms,
    /// A place in [`COLOURS`].
    colour: usize,
    opponent: Opponent,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Draft>) {
    let ui = window.global::<TermsUi>();
    ui.on_changed_term(link.call_with(|draft, cx, change| _ = draft.change(cx, &change)));
    ui.on_confirmed(link.call(|draft, cx| draft.adopt(cx)));
}

fn preset_setups() -> [Setup; 3] {
    PRESETS.map(|(rule, opening, _)| Setup { rule, opening, ..Setup::default() })
}

fn clock_kind(clock: TimeControl) -> i32 {
    place_of(&CLOCKS.each_ref().map(std::mem::discriminant), &std::mem::discriminant(&clock))
}

impl Draft {
    /// Gives nothing if the change does not apply.
    fn change(&mut self, cx: &Context, &TermChange { term, to }: &TermChange) -> Option<()> {
        let Terms { setup, clock, takebacks, private, .. } = &mut self.terms;
        match (term, clock) {
            (Term::Preset, _) => *setup = *nth(&preset_setups(), to)?,
            (Term::Rule, _) => setup.rule = *nth(&Rule::ALL, to)?,
            (Term::Opening, _) => setup.opening = *nth(&Opening::ALL, to)?,
            (Term::Size, _) => {
                setup.size = Size::try_from((i32::from(setup.size.get()) + to) as u8).ok()?
            }
            (Term::Passing, _) => setup.passing ^= true,
            (Term::Takebacks, _) => *takebacks ^= true,
            (Term::Spectators, _) => *private ^= true,
            (Term::Clock, clock) if clock_kind(*clock) != to => *clock = *nth(&CLOCKS, to)?,
            (Term::Time, TimeControl::PerMove { seconds }) => {
                *seconds = step(&MOVE_SECONDS, *seconds, to)?
            }
            (Term::Time, TimeControl::Fischer { base_seconds: seconds, .. }) => {
                *seconds = step(&BASE_SECONDS, *seconds, to)?
            }
            (Term::Increment, TimeControl::Fischer { increment_seconds: seconds, .. }) => {
                *seconds = step(&INCREMENTS, *seconds, to)?
            }
            (Term::Clock | Term::Time | Term::Increment, _) => return None,
            (Term::Level, _) => {
                self.opponent = Opponent::Level(Level::all().nth(to.try_into().ok()?)?)
            }
            (Term::Program, _) => {
                self.opponent = Opponent::Program(nth(&cx.preferences.engines, to)?.clone())
            }
            (Term::Colour, _) => {
                self.colour = usize::try_from(to).ok().filter(|&to| to < COLOURS.len())?
            }
        }
        Some(())
    }

    fn adopt(&self, cx: &Context) {
        let (terms, (colours, seat)) = (self.terms, COLOURS[self.colour]);
        cx.send(Action::Close);
        match self.purpose {
            TermsFor::Online => cx.send(Setting::OnlineTerms(terms)),
            TermsFor::Tournament(_) => cx.send(Dialog::Plan(Some(terms))),
            TermsFor::TwoPlayers => cx.send(LocalCommand::New(terms.setup, terms.clock)),
            TermsFor::Challenges | TermsFor::Room => {
                cx.send(Setting::Terms(terms));
                cx.prefer(|preferences| preferences.colours = colours);
                if self.purpose == TermsFor::Room {
                    cx.send(Command::OpenRoom(terms));
                }
            }
            TermsFor::Computer => {
                cx.prefer(|last| {
                    (last.opponent, last.computer_seat, last.computer_setup) =
                        (self.opponent.clone(), seat, terms.setup)
                });
                let own = seat.unwrap_or(if rand::random() { Seat::First } else { Seat::Second });
                let computer = Computer { seat: own.other(), opponent: self.opponent.clone() };
                cx.send(LocalCommand::Against(computer, terms.setup, Vec::new()));
                cx.send(Screen::Local);
            }
        }
    }

    fn form(&self) -> TermsForm {
        let Terms { setup, clock, .. } = self.terms;
        let (title, confirm) = match self.purpose {
            TermsFor::Challenges => (tr!("Terms of your challenges"), tr!("Save")),
            TermsFor::Online => (tr!("Terms of your search"), tr!("Save")),
            TermsFor::Tournament(_) => (tr!("Terms of the tournament"), tr!("Save")),
            TermsFor::Room => (tr!("Open a room"), tr!("Open the room")),
            TermsFor::Computer => (tr!("Play the computer"), tr!("Start")),
            TermsFor::TwoPlayers => (tr!("New game"), tr!("Start")),
        };
        let preset = place_of(&preset_setups(), &setup);
        let about = match preset {
            0 => tr!(
                "Take turns, and make five or more in a row. Black starts, and has the better chances."
            ),
            1 => tr!(
                "Exactly five wins. One player sets out three stones and the other chooses a colour, so the start is fair (Swap2)."
            ),
            2 => tr!(
                "Black may not make two threes, two fours or six with one stone. Colours may be swapped after each early move (Taraguchi-10)."
            ),
            _ => format!("{}\n{}", words::terms(&self.terms), words::rule_hint(setup.rule)),
        };
        let none = || Stepped { value: "–".into(), ..Stepped::default() };
        let (time, increment) = match clock {
            TimeControl::None => (none(), none()),
            TimeControl::PerMove { seconds } => {
                (stepped(&MOVE_SECONDS, seconds, tr!("{} s", seconds)), none())
            }
            TimeControl::Fischer { base_seconds, increment_seconds } => (
                stepped(&BASE_SECONDS, base_seconds, words::minutes(base_seconds)),
                stepped(&INCREMENTS, increment_seconds, tr!("{} s", increment_seconds)),
            ),
        };
        TermsForm {
            title: title.into(),
            confirm: confirm.into(),
            about: about.into(),
            rule_hint: words::rule_hint(setup.rule).into(),
            sketch: Sketch {
                lines: 7,
                stones: nth(&PRESETS, preset).map_or("", |(.., picture)| picture).into(),
            },
            size: Stepped {
                value: slint::format!("{0}×{0}", setup.size.get()),
                can_lessen: setup.size != Size::MIN,
                can_raise: setup.size != Size::MAX,
            },
            time,
            increment,
            allows_passing: setup.passing,
            is_for_hall: self.is_for_hall() || matches!(self.purpose, TermsFor::Tournament(_)),
            is_online: self.purpose == TermsFor::Online,
            allows_takebacks: self.terms.takebacks,
            allows_spectators: !self.terms.private,
            footnote: self.footnote().into(),
        }
    }

    fn is_for_hall(&self) -> bool {
        matches!(self.purpose, TermsFor::Challenges | TermsFor::Room)
    }

    fn footnote(&self) -> String {
        let note = match (self.purpose, &self.opponent) {
            (TermsFor::Online, _) => {
                return tr!(
                    "Anyone may accept these terms. Games with a clock are rated, and More options can keep yours private."
                );
            }
            (TermsFor::TwoPlayers | TermsFor::Tournament(_), _) => return String::new(),
            (TermsFor::Computer, Opponent::Level(level)) => Some(words::level_hint(*level)),
            _ if self.is_for_hall() && self.colour == 0 => Some(tr!(
                "Lots are drawn for your first game with someone. After that you take turns."
            )),
            _ => None,
        };
        words::sentences(
            note.into_iter()
                .chain((self.terms.setup.opening != Opening::Free).then(|| tr!("Black opens."))),
        )
    }
}

/// `old` with those options, each with what a screen reader says of it if that is more.
fn pick(
    old: Pick,
    options: impl IntoIterator<Item = String>,
    spoken: Vec<String>,
    chosen: i32,
) -> Pick {
    let spoken = updated(old.spoken, spoken.into_iter().map(SharedString::from));
    Pick {
        options: updated(old.options, options.into_iter().map(SharedString::from)),
        spoken,
        chosen,
    }
}

impl Adapter for Draft {
    fn enter(&mut self, cx: &Context) {
        let Some(Dialog::Terms(purpose)) = cx.dialog else { return };
        let (last, local) = (&cx.preferences, cx.view.local.as_ref());
        let terms = match purpose {
            TermsFor::Challenges | TermsFor::Room => cx.view.settings.terms,
            TermsFor::Online => cx.view.settings.online_terms,
            TermsFor::Tournament(terms) => terms,
            TermsFor::Computer => Terms { setup: last.computer_setup, ..Terms::default() },
            TermsFor::TwoPlayers => local.map_or_else(Terms::default, |local| Terms {
                setup: local.game().setup(),
                clock: local.clock(),
                ..Terms::default()
            }),
        };
        let is_last = |&(colours, seat): &(Colours, _)| {
            if purpose == TermsFor::Computer {
                seat == last.computer_seat
            } else {
                colours == last.colours
            }
        };
        *self = Self {
            purpose,
            terms,
            colour: COLOURS.iter().position(is_last).unwrap_or(0),
            opponent: last.opponent.clone(),
        };
        cx.ui::<TermsUi>().set_is_detailed(false);
    }

    fn show(&mut self, cx: &Context) {
        let (ui, setup) = (cx.ui::<TermsUi>(), self.terms.setup);
        let is_computer = self.purpose == TermsFor::Computer;
        ui.set_form(self.form());
        let presets = [tr!("Casual"), tr!("Gomoku championship"), tr!("Renju championship")];
        ui.set_presets(pick(
            ui.get_presets(),
            presets,
            Vec::new(),
            place_of(&preset_setups(), &setup),
        ));
        ui.set_rules(pick(
            ui.get_rules(),
            Rule::ALL.map(words::rule),
            Vec::new(),
            place_of(&Rule::ALL, &setup.rule),
        ));
        ui.set_openings(pick(
            ui.get_openings(),
            Opening::ALL.map(words::opening),
            Vec::new(),
            place_of(&Opening::ALL, &setup.opening),
        ));
        let clocks =
            [tr!("None"), tr!("Fischer"), tr!("Per move")].into_iter().filter(|_| !is_computer);
        ui.set_clocks(pick(ui.get_clocks(), clocks, Vec::new(), clock_kind(self.terms.clock)));

        let levels: Vec<_> = Level::all().filter(|_| is_computer).collect();
        let spoken = levels.iter().map(|level| tr!("Level {}", level)).collect();
        let chosen =
            if let Opponent::Level(level) = &self.opponent { place_of(&levels, level) } else { -1 };
        ui.set_levels(pick(
            ui.get_levels(),
            levels.iter().map(ToString::to_string),
            spoken,
            chosen,
        ));
        let programs: Vec<_> = cx
            .preferences
            .engines
            .iter()
            .filter(|_| is_computer)
            .cloned()
            .map(Opponent::Program)
            .collect();
        ui.set_programs(pick(
            ui.get_programs(),
            programs.iter().map(ToString::to_string),
            Vec::new(),
            place_of(&programs, &self.opponent),
        ));
        let colours = [
            if is_computer { tr!("By lot") } else { tr!("Alternate") },
            tr!("Black"),
            tr!("White"),
        ];
        let colours = colours.into_iter().filter(|_| is_computer || self.is_for_hall());
        ui.set_colours(pick(ui.get_colours(), colours, Vec::new(), self.colour as i32));
    }
}
