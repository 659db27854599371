//! One tournament, for its players, its director and whoever follows it.

mod banner;
mod desk;
mod round;
mod tables;

use std::time::Duration;

use slint::{ComponentHandle, Model, SharedString};
use tr::tr;
use wuzi_client::{
    TournamentCommand, now,
    tournament::{Format, Participation, TournamentView},
};
use wuzi_ui::{DecisionRow, MainWindow, Tone, TournamentUi};

use crate::window::{
    action::{Action, Dialog, FileTask, Prompt, Screen},
    common::{
        adapter::{Adapter, Context, Link},
        clocks, events, faces, forms,
        models::{nth, updated},
    },
    words::{self, dotted, when},
};

const EXPORTS: [&str; 5] = ["html", "csv", "wuzi-event", "trf", "sgf"];

#[derive(Clone, Copy, Default)]
enum Tab {
    #[default]
    Standings,
    Table,
    Boards,
    Decisions,
}

#[derive(Default)]
pub(in crate::window::screens) struct TournamentPage {
    tab: Tab,
    /// The round that was turned to, unless that is the one in play.
    round: Option<usize>,
    banner: Option<Prompt>,
    /// The standings then hold their order.
    is_pointed_at: bool,
    is_stale: bool,
}

/// Makes a callback that works on the tournament on screen.
fn on<T>(
    link: &Link<TournamentPage>,
    work: fn(&mut TournamentPage, &Context, &TournamentView, T),
) -> impl Fn(T) + use<T> {
    link.call_with(move |page, cx, argument| {
        page.is_stale = true;
        if let Some(tournament) = on_screen(cx) {
            work(page, cx, tournament, argument);
        }
    })
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<TournamentPage>) {
    let ui = window.global::<TournamentUi>();
    let pressed = |work: fn(&Context, &TournamentView)| {
        link.call(move |_, cx| on_screen(cx).into_iter().for_each(|shown| work(cx, shown)))
    };
    ui.on_left(pressed(|cx, tournament| cx.send(leaving(tournament))));
    ui.on_projected(pressed(|cx, tournament| {
        cx.send(Action::Project(Some(tournament.id).filter(|id| cx.projected != Some(*id))))
    }));
    ui.on_exported(pressed(|cx, tournament| {
        let id = tournament.id;
        let task = move |name| FileTask::ExportTournament(id, name);
        cx.send(forms::export(&tournament.plan.title, &EXPORTS, task));
    }));
    ui.on_chose_tab(on(link, |page, _, _, tab| {
        let tabs = [Tab::Standings, Tab::Table, Tab::Boards, Tab::Decisions];
        (page.tab, page.is_pointed_at) = (nth(&tabs, tab).copied().unwrap_or_default(), false);
    }));
    ui.on_answered(on(link, |page, cx, _, answer| {
        cx.send_all(faces::meaning(page.banner.as_ref(), answer))
    }));
    ui.on_pointed_at(on(link, |page, _, _, is_pointed_at| page.is_pointed_at = is_pointed_at));
    ui.on_asked_about(on(link, |_, cx, tournament, key: SharedString| {
        let entrant = tournament.entrants.iter().position(|entrant| Ok(entrant.key) == key.parse());
        entrant.into_iter().for_each(|entrant| cx.send(Dialog::Standing(tournament.id, entrant)));
    }));
    ui.on_turned_round(on(link, |page, _, tournament, by: i32| {
        let open = events::open_round(tournament);
        let round = page.round.unwrap_or(open).checked_add_signed(by as isize);
        page.round = round.filter(|&round| round != open);
    }));
    ui.on_viewed(on(link, |_, cx, tournament, game: SharedString| {
        round::view(cx, tournament, &game)
    }));
    ui.on_decided(on(link, |_, cx, tournament, game: SharedString| {
        let leg = round::find(tournament, &game);
        leg.into_iter().for_each(|leg| cx.send(forms::verdict(tournament, leg)));
    }));
    ui.on_used(on(link, |_, cx, tournament, tool| {
        cx.send(desk::action(&cx.view, tournament, tool))
    }));
}

fn on_screen(cx: &Context) -> Option<&TournamentView> {
    let Screen::Tournament(id) = cx.screen else { return None };
    events::tournament(&cx.view, id)
}

fn has_no_part(tournament: &TournamentView) -> bool {
    let is_in = matches!(tournament.own.entry, Participation::Entered | Participation::Applied);
    tournament.stage.is_over() || (!is_in && tournament.desk.is_none())
}

fn leaving_label(tournament: &TournamentView) -> String {
    match tournament.own.entry {
        _ if has_no_part(tournament) => when(tournament.is_kept, tr!("Delete")),
        Participation::Entered if tournament.plan.is_arena() => tr!("Take a break"),
        Participation::Entered | Participation::Applied => tr!("Withdraw"),
        _ => String::new(),
    }
}

fn leaving(tournament: &TournamentView) -> Action {
    let (id, leave) = (tournament.id, TournamentCommand::Leave(tournament.id));
    let question = if has_no_part(tournament) {
        Prompt::new(Tone::Plain, tr!("Delete your copy?"))
            .detail(tr!("Your own games stay under Games, and other people keep their copies."))
            .answer(tr!("Yes, delete"), TournamentCommand::Forget(id))
    } else if tournament.rounds.is_empty() || tournament.plan.is_arena() {
        return leave.into();
    } else {
        Prompt::new(Tone::Plain, tr!("Withdraw from this tournament?"))
            .detail(tr!("You keep your results, and are not paired again."))
            .answer(tr!("Yes, withdraw"), leave)
    };
    Dialog::Question(question.answer(tr!("Cancel"), Action::Close).likely()).into()
}

/// Alarms first, then the newest decision.
fn decisions(tournament: &TournamentView) -> impl Iterator<Item = DecisionRow> {
    let alarms = tournament.alarms.iter().map(|alarm| words::alarm(tournament, alarm));
    let strays = Some(tournament.strays.len()).filter(|&count| count > 0).map(|count| (
        tr!("{n} signed game was played in the other version" | "{n} signed games were played in the other version" % count),
        tr!("Such a game is kept, and counts again if its players are paired with the same colours."),
    ));
    let decisions = tournament.decisions.iter().rev().map(|decision| {
        let reason = decision.reason.as_ref().map(|reason| tr!("“{}”", reason));
        let by = tr!("the word of {}", decision.by);
        let detail = dotted([reason.unwrap_or_default(), by, words::date(decision.date)]);
        (words::decided(tournament, &decision.what), detail)
    });
    alarms
        .chain(strays)
        .chain(decisions)
        .map(|(title, detail)| DecisionRow { title: title.into(), detail: detail.into() })
}

impl TournamentPage {
    fn show_standings(&self, ui: &TournamentUi, tournament: &TournamentView) {
        let tie_breaks = tournament.plan.format.tie_breaks().iter().copied();
        let headings = [tr!("Points")].into_iter().chain(tie_breaks.map(words::tie_break_heading));
        let headings = headings.filter(|_| !tournament.rounds.is_empty()).map(SharedString::from);
        ui.set_headings(updated(ui.get_headings(), headings));
        let mut standings = events::standings(tournament);
        if self.is_pointed_at {
            let order: Vec<_> =
                ui.get_standings().iter().map(|row| row.person.key.parse()).collect();
            standings.sort_by_key(|standing| {
                let key = Ok(tournament.entrants[standing.entrant].key);
                order.iter().position(|old| *old == key).unwrap_or(usize::MAX)
            });
        }
        ui.set_standings(events::rank_rows(ui.get_standings(), tournament, &standings));
        ui.set_podium(updated(ui.get_podium(), events::podium(tournament)));
    }
}

impl Adapter for TournamentPage {
    fn enter(&mut self, _: &Context) {
        *self = Self::default();
    }

    fn show(&mut self, cx: &Context) {
        let Some(tournament) = on_screen(cx) else { return };
        let ui = cx.ui::<TournamentUi>();
        ui.set_is_projected(cx.projected == Some(tournament.id));
        let has_changed =
            cx.replaced(|view| &view.tournaments) || cx.changed(|view| &view.hall.status);
        if !std::mem::take(&mut self.is_stale) && !has_changed {
            return;
        }
        let plan = &tournament.plan;
        let director = tr!("directed by {}", tournament.director.name);
        ui.set_title(plan.title.to_string().into());
        ui.set_detail(
            dotted([words::format(plan.format), words::terms(&plan.terms), director]).into(),
        );
        ui.set_leaving(leaving_label(tournament).into());
        ui.set_can_export(!tournament.rounds.is_empty());
        self.banner = Some(banner::prompt(tournament));
        ui.set_banner(faces::notice(ui.get_banner(), self.banner.as_ref()));
        ui.set_rounds(events::rounds(tournament));
        ui.set_desk(desk::state(&cx.view, tournament));
        ui.set_is_knockout(plan.format == Format::Knockout);
        ui.set_tab(self.tab as i32);
        round::show(cx, tournament, self.round);
        match self.tab {
            Tab::Standings => self.show_standings(&ui, tournament),
            Tab::Table => tables::show(&ui, tournament),
            Tab::Boards => {}
            Tab::Decisions => ui.set_decisions(updated(ui.get_decisions(), decisions(tournament))),
        }
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let countdown = on_screen(cx)?.countdown.filter(|countdown| countdown.until > now());
        cx.ui::<TournamentUi>()
            .set_countdown(countdown.map(words::countdown).unwrap_or_default().into());
        Some(clocks::until_next_reading(countdown?.until.since(now())))
    }
}
