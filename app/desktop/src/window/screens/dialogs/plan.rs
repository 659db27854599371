//! The form in which a tournament is planned.

use chrono::{Datelike, Local, Weekday};
use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{
    TournamentCommand,
    tournament::{Conduct, Format, Plan},
};
use wuzi_protocol::{Terms, Title};
use wuzi_rules::TimeControl;
use wuzi_ui::{Alternative, MainWindow, PlanChange, PlanForm, PlanPart, PlanUi, Stepped};

use crate::window::{
    action::{Action, Dialog, TermsFor},
    common::{
        adapter::{Adapter, Context, Link},
        forms::alternative,
        models::updated,
        steps::{step, stepped},
    },
    words,
};

const PLAYERS: [usize; 16] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64];
const ROUNDS: [u8; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 15];
const CYCLES: [u8; 2] = [1, 2];
const MINUTES: [u16; 9] = [5, 10, 15, 20, 30, 45, 60, 90, 120];

pub(in crate::window::screens) struct Planning {
    /// Each format as it has been set, so that a look at another loses nothing.
    formats: [Format; 5],
    chosen: usize,
    /// How many are expected. It serves the estimates alone.
    players: usize,
    legs: u8,
    terms: Terms,
    plays: bool,
    complaint: String,
}

impl Default for Planning {
    fn default() -> Self {
        let clock = TimeControl::Fischer { base_seconds: 180, increment_seconds: 2 };
        let terms = Terms { clock, takebacks: false, ..Terms::default() };
        Self {
            formats: [
                Format::Swiss { rounds: 3 },
                Format::RoundRobin { cycles: 1, is_league: false },
                Format::Knockout,
                Format::Arena { minutes: 30 },
                Format::RoundRobin { cycles: 1, is_league: true },
            ],
            chosen: 0,
            players: 8,
            legs: Plan::default_legs(&terms),
            terms,
            plays: true,
            complaint: String::new(),
        }
    }
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Planning>) {
    let ui = window.global::<PlanUi>();
    ui.on_changed_plan(link.call_with(|planning, _, change| _ = planning.change(&change)));
    ui.on_chose_terms(
        link.call(|planning, cx| cx.send(Dialog::Terms(TermsFor::Tournament(planning.terms)))),
    );
    ui.on_confirmed(link.call(|planning, cx| match cx.ui::<PlanUi>().get_title().parse() {
        Ok(title) => {
            let (plan, plays) = (planning.plan(title, planning.format()), planning.plays);
            cx.send(Action::Close);
            cx.send(TournamentCommand::Create { plan, conduct: Conduct::default(), plays });
        }
        Err(error) => planning.complaint = tr!("Title: {}", words::bad_text(error)),
    }));
}

fn title_for_today() -> String {
    match Local::now().weekday() {
        Weekday::Mon => tr!("Monday Cup"),
        Weekday::Tue => tr!("Tuesday Cup"),
        Weekday::Wed => tr!("Wednesday Cup"),
        Weekday::Thu => tr!("Thursday Cup"),
        Weekday::Fri => tr!("Friday Cup"),
        Weekday::Sat | Weekday::Sun => tr!("Weekend Cup"),
    }
}

impl Planning {
    fn format(&self) -> Format {
        self.formats[self.chosen]
    }

    fn plan(&self, title: Title, format: Format) -> Plan {
        Plan { title, format, terms: self.terms, legs: self.legs }
    }

    /// Gives nothing if the change does not apply.
    fn change(&mut self, &PlanChange { part, to }: &PlanChange) -> Option<()> {
        self.complaint.clear();
        match part {
            PlanPart::Format => {
                self.chosen = usize::try_from(to).ok().filter(|&to| to < self.formats.len())?
            }
            PlanPart::Players => self.players = step(&PLAYERS, self.players, to)?,
            PlanPart::Legs => self.legs = if to == 0 { 1 } else { 2 },
            PlanPart::Plays => self.plays ^= true,
            PlanPart::Length => match &mut self.formats[self.chosen] {
                Format::Swiss { rounds } => *rounds = step(&ROUNDS, *rounds, to)?,
                Format::RoundRobin { cycles, .. } => *cycles = step(&CYCLES, *cycles, to)?,
                Format::Arena { minutes } => *minutes = step(&MINUTES, *minutes, to)?,
                Format::Knockout => {}
            },
        }
        Some(())
    }

    fn length(&self) -> (String, Stepped) {
        match self.format() {
            Format::Swiss { rounds } => {
                (tr!("Rounds"), stepped(&ROUNDS, rounds, rounds.to_string()))
            }
            Format::RoundRobin { cycles, .. } => {
                let shown = if cycles == 1 { tr!("once") } else { tr!("twice") };
                (tr!("All meet"), stepped(&CYCLES, cycles, shown))
            }
            Format::Arena { minutes } => {
                (tr!("Length"), stepped(&MINUTES, minutes, tr!("{} min", minutes)))
            }
            Format::Knockout => {
                let rounds = Format::Knockout.rounds_for(self.players).unwrap_or_default();
                (tr!("Rounds"), stepped(&[], rounds, rounds.to_string()))
            }
        }
    }

    fn complaint(&self) -> String {
        match (self.format(), self.format().rounds_for(self.players)) {
            _ if !self.complaint.is_empty() => self.complaint.clone(),
            (Format::Swiss { rounds }, Some(most)) if most < rounds.into() => {
                words::too_few_for_rounds(most)
            }
            _ => String::new(),
        }
    }
}

impl Adapter for Planning {
    fn enter(&mut self, cx: &Context) {
        match cx.dialog {
            Some(Dialog::Plan(Some(terms))) => {
                if Plan::default_legs(&terms) != Plan::default_legs(&self.terms) {
                    self.legs = Plan::default_legs(&terms);
                }
                self.terms = terms;
            }
            _ => {
                let present = cx.view.nearby.len() + 1;
                let expected = step(&PLAYERS, present - 1, 1).filter(|_| present > 2);
                self.players = expected.unwrap_or(self.players);
                self.complaint.clear();
                cx.ui::<PlanUi>().set_title(title_for_today().into());
            }
        }
    }

    fn show(&mut self, cx: &Context) {
        let Ok(title) = title_for_today().parse::<Title>() else { return };
        let formats = self.formats.map(|format| Alternative {
            aside: words::length(self.plan(title.clone(), format).estimate(self.players)).into(),
            ..alternative(words::format(format), words::format_hint(format))
        });
        let (ui, (length_name, length)) = (cx.ui::<PlanUi>(), self.length());
        ui.set_formats(updated(ui.get_formats(), formats));
        ui.set_form(PlanForm {
            format: self.chosen as i32,
            players: stepped(&PLAYERS, self.players, words::player_count(self.players)),
            length_name: length_name.into(),
            length,
            legs: self.legs.into(),
            terms: words::terms(&self.terms).into(),
            plays: self.plays,
            complaint: self.complaint().into(),
        });
    }
}
