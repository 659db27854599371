//! What each control of the analysis board does.

use std::sync::Arc;

use slint::{ComponentHandle, SharedString};
use wuzi_client::ArchiveCommand;
use wuzi_records::Symmetry;
use wuzi_rules::{Move, Rule, Size};
use wuzi_study::StudyAct;
use wuzi_ui::{MainWindow, StudyOptionsUi, StudyUi};

use super::{
    StudyScreen, engine,
    sitting::{Control, Sitting},
    solver::{Change, MEANS},
    tools::COLOURS,
};
use crate::window::{
    action::{Action, Dialog, FileTask},
    common::{
        adapter::{Context, Link},
        diagram::point_at,
        faces,
        models::nth,
    },
    words,
};

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<StudyScreen>) {
    let ui = window.global::<StudyUi>();
    connect_walking(&ui, link);
    connect_editing(&ui, link);
    connect_tabs(&ui, link);
    connect_options(&window.global(), link);
}

/// For a control that is pressed with a number, and may mean something to the study.
fn acting(
    link: &Link<StudyScreen>,
    meaning: fn(&StudyScreen, &Context, i32) -> Option<StudyAct>,
) -> impl Fn(i32) + use<> {
    link.call_with(move |screen, cx, number| {
        meaning(screen, cx, number).into_iter().for_each(|act| screen.sitting.apply(act));
    })
}

fn answering(
    link: &Link<StudyScreen>,
    meaning: fn(&StudyScreen, i32) -> Vec<Control>,
) -> impl Fn(i32) + use<> {
    link.call_with(move |screen, cx, answer| {
        meaning(screen, answer).into_iter().for_each(|control| screen.work(cx, control));
    })
}

fn connect_walking(ui: &StudyUi, link: &Link<StudyScreen>) {
    ui.on_left(link.call(|_, cx| cx.send(Action::LeaveStudy)));
    ui.on_varied(link.call(|screen, _| screen.sitting.apply(StudyAct::NextVariation)));
    ui.on_stepped(acting(link, |_, _, by| Some(StudyAct::Step(by))));
    ui.on_jumped(acting(link, |_, _, to| Some(StudyAct::Jump(to.try_into().unwrap_or(0)))));
    ui.on_knot_picked(answering(link, |screen, index| {
        nth(&screen.knots, index).into_iter().flatten().cloned().map(Control::Act).collect()
    }));
    ui.on_toggled_playing(link.call(|screen, _| screen.sitting.toggle_playing()));
    ui.on_toggled_numbers(link.call(|screen, _| screen.hides_numbers ^= true));
    ui.on_paced(link.call_with(|screen, _, by| screen.sitting.change_pace(by)));
    ui.on_leafed(link.call_with(|screen, cx, by| screen.begin(cx, screen.sitting.leafed(by))));
    ui.on_imported(
        link.call(|screen, cx| cx.send(ArchiveCommand::ImportGames(screen.sitting.collection()))),
    );
    ui.on_exported(link.call(|screen, cx| {
        let study = screen.sitting.study();
        cx.send(Action::Choose(FileTask::ExportGame(Arc::new(study.own_record()), study.node())));
    }));
    ui.on_chose_more(link.send(Dialog::StudyOptions));
}

fn connect_editing(ui: &StudyUi, link: &Link<StudyScreen>) {
    let act = |act: StudyAct| link.call(move |screen, _| screen.sitting.apply(act.clone()));
    ui.on_undone(act(StudyAct::Undo));
    ui.on_redone(act(StudyAct::Redo));
    ui.on_promoted(act(StudyAct::Promote));
    ui.on_pruned(act(StudyAct::Prune));
    ui.on_rotated(act(StudyAct::Turn(Symmetry::QUARTER_TURN)));
    ui.on_mirrored(act(StudyAct::Turn(Symmetry::MIRROR)));
    ui.on_placed(acting(link, |screen, cx, index| {
        Some(screen.click(cx, point_at(screen.sitting.study().record().size, index)?))
    }));
    ui.on_commented(link.call_with(|screen, _, text: SharedString| {
        screen.sitting.apply(StudyAct::Comment(text.into()))
    }));
    ui.on_chose_tool(link.call_with(|screen, _, tool| screen.tools.tool = tool));
    ui.on_chose_stone(link.call_with(|screen, _, index| screen.tools.stone = index));
    ui.on_chose_sign(link.call_with(|screen, _, index| screen.tools.sign = index));
    ui.on_chose_turn(acting(link, |_, _, index| Some(StudyAct::SetTurn(*nth(&COLOURS, index)?))));
    let copy = link.call_with(|screen, cx, ()| screen.copy(cx).into());
    ui.on_copied(move || copy(()));
    ui.on_pasted(link.call_with(|screen, cx, text: SharedString| screen.paste(cx, &text)));
}

fn connect_tabs(ui: &StudyUi, link: &Link<StudyScreen>) {
    ui.on_emphasised(|text| words::with_points_in_bold(&text));
    ui.on_switched(link.call_with(|screen, _, tab| screen.switch(tab)));
    ui.on_answered(answering(link, |it, at| faces::meaning(it.meanings.remark.as_ref(), at)));
    ui.on_story_answered(answering(link, |it, at| {
        faces::meaning(it.meanings.choices.as_ref(), at)
    }));
    ui.on_defended(answering(link, |it, at| faces::meaning(it.meanings.defences.as_ref(), at)));

    ui.on_followed(acting(link, |screen, cx, line| {
        let first = nth(engine::lines(cx, screen.sitting.study())?, line)?.first;
        Some(StudyAct::Play(Move::Place(first)))
    }));
    ui.on_played_on(
        link.call(|screen, cx| screen.work(cx, Control::PlayOn(screen.sitting.study().node()))),
    );

    ui.on_plot_picked(acting(link, |screen, _, index| {
        Some(StudyAct::Go(*nth(screen.sitting.study().reviewed()?, index)?))
    }));
    ui.on_sought_error(acting(link, |screen, cx, direction| {
        screen.reviewer.error(cx, screen.sitting.study(), direction).map(StudyAct::Go)
    }));
    ui.on_moment_picked(link.call_with(|screen, cx, index| {
        let node = screen.reviewer.moment(cx, screen.sitting.study(), index);
        screen.reviewer.close_summary();
        node.into_iter().for_each(|node| screen.sitting.apply(StudyAct::Go(node)));
    }));
    ui.on_summed_up(link.call(|screen, _| {
        let end = screen.reviewer.sum_up(screen.sitting.study());
        end.into_iter().for_each(|end| screen.sitting.apply(StudyAct::Go(end)));
    }));

    ui.on_chose_means(answering(link, |_, index| {
        nth(&MEANS, index).map(|&means| Change::Means(means).into()).into_iter().collect()
    }));
    ui.on_chose_attacker(answering(link, |_, index| {
        nth(&COLOURS, index).map(|&side| Change::Attacker(side).into()).into_iter().collect()
    }));

    ui.on_chose_scope(link.call_with(|screen, _, index| screen.explorer.scope = index));
    ui.on_reply_picked(acting(link, |screen, cx, row| {
        screen.explorer.reply(cx, row).map(StudyAct::Try)
    }));
}

fn connect_options(ui: &StudyOptionsUi, link: &Link<StudyScreen>) {
    ui.on_chose_rule(acting(link, |_, _, index| Some(StudyAct::SetRule(*nth(&Rule::ALL, index)?))));
    ui.on_emptied(link.call_with(|screen, cx, lines: i32| {
        screen.begin(cx, Sitting::empty(Size::try_from(lines as u8).unwrap_or_default()));
    }));
    ui.on_passed(link.call(|screen, cx| {
        screen.sitting.apply(StudyAct::Play(Move::Pass));
        cx.send(Action::Close);
    }));
    ui.on_kept(link.call(|screen, cx| screen.keep(cx)));
    ui.on_saved_log(link.call(|screen, cx| {
        if let Some(game) = screen.sitting.signed() {
            cx.send(Action::Choose(FileTask::SaveLog(game.id)));
        }
    }));
}
