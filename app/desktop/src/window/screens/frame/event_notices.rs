//! What tournaments ask of their players and their director.

use tr::tr;
use wuzi_client::{
    TournamentCommand,
    tournament::{Alarm, Direction, Matter, Person, TournamentView},
};
use wuzi_ui::Tone;

use crate::window::{
    action::{Prompt, Screen},
    common::{adapter::Context, calls, forms},
    words::{self, dotted},
};

fn open(cx: &Context) -> impl Iterator<Item = &TournamentView> {
    cx.view.tournaments.iter().map(AsRef::as_ref).filter(|tournament| !tournament.stage.is_over())
}

/// A tournament's own page has its call in the banner.
pub(super) fn calls(cx: &Context) -> impl Iterator<Item = Prompt> {
    open(cx)
        .filter(|tournament| cx.screen != Screen::Tournament(tournament.id))
        .filter_map(|tournament| Some(calls::prompt(tournament, calls::pressing(tournament)?)))
}

pub(super) fn for_director(cx: &Context) -> impl Iterator<Item = Prompt> {
    open(cx).filter_map(|tournament| Some((tournament, tournament.desk.as_ref()?))).flat_map(
        |(tournament, desk)| {
            let matters = desk.matters.iter().filter_map(|it| matter(tournament, it));
            matters.chain(desk.applicants.iter().map(|person| applicant(tournament, person)))
        },
    )
}

/// Those of the tournament on screen that concern all of it.
pub(super) fn alarms(cx: &Context) -> impl Iterator<Item = Prompt> {
    let shown = cx.view.tournaments.iter().filter(|it| cx.screen == Screen::Tournament(it.id));
    shown.flat_map(|tournament| {
        let general =
            tournament.alarms.iter().filter(|alarm| !matches!(alarm, Alarm::LogDisagrees(_)));
        general.map(|alarm| {
            let (title, detail) = words::alarm(tournament, alarm);
            Prompt::new(if *alarm == Alarm::CatchingUp { Tone::Plain } else { Tone::Bad }, title)
                .detail(detail)
        })
    })
}

fn matter(tournament: &TournamentView, matter: &Matter) -> Option<Prompt> {
    let (trouble, leg) = (words::trouble(tournament, matter), tournament.leg(matter.leg)?);
    let decide = Direction::Decide(matter.leg, matter.suggested, trouble.parse().ok());
    let prompt = Prompt::new(Tone::Warning, trouble)
        .detail(dotted([
            words::encounter(tournament, matter.leg),
            words::leg(tournament, matter.leg),
        ]))
        .answer(tr!("Other…"), forms::verdict(tournament, leg))
        .spoken(tr!("Decide otherwise"));
    let suggested = words::verdict_on_leg(tournament, matter.suggested);
    Some(prompt.answer(suggested, TournamentCommand::Direct(tournament.id, decide)))
}

fn applicant(tournament: &TournamentView, Person { key, name }: &Person) -> Prompt {
    let direct = |direction| TournamentCommand::Direct(tournament.id, direction);
    Prompt::new(Tone::Good, tr!("{} asks to join {}", name, tournament.plan.title))
        .detail(tr!("They score nothing for the rounds that they have missed."))
        .answer(tr!("Refuse"), direct(Direction::Refuse(*key)))
        .spoken(tr!("Refuse {}", name))
        .answer(tr!("Admit"), direct(Direction::Admit(*key)))
        .spoken(tr!("Admit {}", name))
        .likely()
}
