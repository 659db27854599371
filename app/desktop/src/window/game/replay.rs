use tr::tr;
use wuzi_records::{Record, Score};
use wuzi_rules::{Colour, Rule, Verdict};
use wuzi_ui::{SeatCard, Tone};

use super::{Diagram, Scene, live, remote_banners, review};
use crate::window::{
    blocks::{Block, banner, button, choices, field, note, stone},
    intent::{Dialog, Field, Intent, Page, Submission},
    state::State,
    study::{PACES_MS, Study, StudyAct, Tab},
    words::{self, dotted, when},
};

pub(super) fn scene(state: &State) -> Scene {
    let (study, info) = (&state.study, &state.study.record.info);
    let mut diagram = Diagram::of_study(study);
    let panel = panel(state, &mut diagram);
    let card = |(colour, name): (Colour, &String)| {
        let name = if name.is_empty() { words::colour(colour) } else { name.clone() };
        let status = info.score.map(|score| match score {
            Score::Win(winner) if winner == colour => tr!("Won"),
            Score::Win(_) => tr!("Lost"),
            Score::Draw => tr!("Drawn"),
        });
        let about = if colour == Colour::Black { &info.date } else { &info.event };
        let status = dotted([status.unwrap_or_default(), about.clone()]).into();
        (
            SeatCard {
                name: name.into(),
                stone: stone(colour),
                status,
                is_active: diagram.to_move == colour,
                ..SeatCard::default()
            },
            None,
        )
    };
    let step = |label, spoken, by| button(label, StudyAct::Step(by)).spoken(spoken);
    let playback = if study.plays_at.is_some() { tr!("Pause") } else { tr!("Auto") };
    Scene {
        can_place: true,
        back: button(tr!("‹ Back"), Page::Archive).spoken(tr!("Back")),
        terms: dotted([
            words::rule(study.record.rule()),
            words::named_opening(&diagram.moves[..diagram.played], diagram.size),
        ]),
        seats: [(Colour::Black, &info.black), (Colour::White, &info.white)].map(card),
        actions: vec![
            step("«", tr!("First move"), i32::MIN),
            step("‹", tr!("Previous move"), -1),
            button(playback, StudyAct::TogglePlayback).primary(),
            step("›", tr!("Next move"), 1),
            step("»", tr!("Last move"), i32::MAX),
        ],
        chat: None,
        panel,
        // A review needs the room, and says as much itself.
        banners: if study.tab == Tab::Review { Vec::new() } else { banners(study) },
        ticks_from: study.plays_at.or(study.unsaved_since).map(|_| wuzi_client::now()),
        diagram,
    }
}

fn panel(state: &State, diagram: &mut Diagram) -> Vec<Block> {
    let tab =
        |label: String, tab| button(label, StudyAct::Show(tab)).selected(state.study.tab == tab);
    let tabs = [
        tab(tr!("Notes"), Tab::Notes),
        tab(tr!("Engine"), Tab::Engine),
        tab(tr!("Review"), Tab::Review).shortcut('r'),
        button(tr!("More"), Dialog::Study),
    ];
    let content = match state.study.tab {
        Tab::Notes => notes(state),
        _ if !state.may_use_engine() => {
            vec![note(tr!("The engine is off until your network game is over."))]
        }
        Tab::Engine => live::panel(state, diagram),
        Tab::Review => review::panel(state, diagram),
    };
    [choices("", tabs)].into_iter().chain(rule_question(&state.study)).chain(content).collect()
}

/// Most Renju records name no rule, and the engine would then overlook forbidden moves.
fn rule_question(study: &Study) -> Option<Block> {
    let (games, place) = &study.collection;
    let has_moves = games.get(*place)?.children(Record::ROOT).next().is_some();
    let answer = |rule| button(words::rule(rule), StudyAct::SetRule(rule));
    (has_moves && study.tab != Tab::Notes && study.record.info.rule.is_none()).then(|| {
        note(tr!("Which rule?"))
            .tone(Tone::Warning)
            .buttons([Rule::Freestyle, Rule::Renju].map(answer))
    })
}

fn notes(state: &State) -> Vec<Block> {
    let study = &state.study;
    let pace = |label, spoken, to: Option<&u32>| {
        button(label, StudyAct::SetPace(to.copied().unwrap_or(study.pace_ms)))
            .spoken(spoken)
            .enabled(to.is_some())
    };
    let mut blocks = vec![choices(
        "",
        [
            pace("−", tr!("Faster"), PACES_MS.iter().rfind(|&&pace| pace < study.pace_ms)),
            button(tr!("{} s", f64::from(study.pace_ms) / 1000.0), StudyAct::SetPace(1000))
                .spoken(tr!("{} s a move", f64::from(study.pace_ms) / 1000.0)),
            pace("+", tr!("Slower"), PACES_MS.iter().find(|&&pace| pace > study.pace_ms)),
            button("123", StudyAct::ToggleNumbers)
                .spoken(tr!("Move numbers"))
                .selected(study.shows_numbers),
        ],
    )];
    let (games, place) = (study.collection.0.len(), study.collection.1);
    if games > 1 {
        blocks.push(choices(
            "",
            [
                button("‹", Intent::ShowGame(place.saturating_sub(1)))
                    .spoken(tr!("Previous game"))
                    .enabled(place > 0),
                button(format!("{} / {games}", place + 1), Dialog::Study),
                button("›", Intent::ShowGame(place + 1))
                    .spoken(tr!("Next game"))
                    .enabled(place + 1 < games),
                button(tr!("Import all"), Intent::ImportCollection),
            ],
        ));
    }
    blocks
        .push(field("", Field::Comment, state, Submission::Nothing).tall().detail(tr!("Comment")));
    blocks
}

fn banners(study: &Study) -> Vec<Block> {
    let position = study.record.position(study.node);
    let by_rules = position.end.map(|end| {
        let why = match end.verdict {
            Verdict::Five => tr!("Five in a row"),
            Verdict::Forbidden(foul) => tr!("Black played a forbidden move: {}", words::foul(foul)),
        };
        banner(Tone::Good, words::winner(Some(end.winner))).detail(why)
    });
    let by_log = study
        .signed
        .as_deref()
        .filter(|table| table.position.game.moves() == position.moves)
        .and_then(|table| remote_banners::result(table, None));
    let warnings = &study.record.warnings;
    let warning = warnings.first().map(|first| {
        banner(Tone::Warning, words::warning(first))
            .detail(when(warnings.len() > 1, tr!("Other variations are cut short too.")))
    });
    by_log.or(by_rules).into_iter().chain(warning).collect()
}
