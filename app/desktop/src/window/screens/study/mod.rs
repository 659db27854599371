//! The analysis board. It works on a copy, never on a signed log.

mod engine;
mod notes;
mod review;
mod sitting;

use std::{sync::Arc, time::Duration};

use sitting::{Control, Sitting};
use slint::{ComponentHandle, SharedString};
use wuzi_client::{ArchiveCommand, ComputerCommand, Contents, ReviewTask, Update};
use wuzi_engine::Query;
use wuzi_records::{NodeId, Record};
use wuzi_rules::{Game, Move, Rule, Size};
use wuzi_study::StudyAct;
use wuzi_ui::{Edits, MainWindow, StudyOptionsUi, StudyTab, StudyUi};

use crate::window::{
    action::{Action, Dialog, FileTask, Prompt, Screen},
    common::{
        adapter::{Adapter, Context, Link},
        diagram::{Diagram, point_at},
        faces,
        models::{nth, place_of, updated},
    },
    words::{self, dotted},
};

#[derive(Default)]
pub(super) struct StudyScreen {
    sitting: Sitting,
    hides_numbers: bool,
    remark: Option<Prompt<Control>>,
    /// What the engine has been asked to analyse.
    analysed: Option<Query>,
    /// What it has been asked to review: a sitting's number, its rule and its moves.
    reviewed: Option<(u64, Rule, Vec<NodeId>)>,
    /// Names the latest review.
    reviews: u64,
    /// The last review whose end has been seen.
    reviews_seen: u64,
}

pub(super) fn connect(window: &MainWindow, link: &Link<StudyScreen>) {
    let ui = window.global::<StudyUi>();
    let act = |act: StudyAct| link.call(move |screen, _| screen.sitting.apply(act.clone()));
    ui.on_varied(act(StudyAct::NextVariation));
    ui.on_undone(act(StudyAct::Undo));
    ui.on_redone(act(StudyAct::Redo));
    ui.on_promoted(act(StudyAct::Promote));
    ui.on_pruned(act(StudyAct::Prune));
    ui.on_passed(act(StudyAct::Play(Move::Pass)));
    ui.on_left(link.send(Screen::Games));
    ui.on_chose_more(link.send(Dialog::StudyOptions));
    ui.on_switched(link.call_with(|screen, _, tab| screen.sitting.switch(tab)));
    ui.on_stepped(link.call_with(|screen, _, by| screen.sitting.apply(StudyAct::Step(by))));
    ui.on_jumped(link.call_with(|screen, _, to: i32| {
        screen.sitting.apply(StudyAct::Jump(to.try_into().unwrap_or(0)))
    }));
    ui.on_commented(link.call_with(|screen, _, text: SharedString| {
        screen.sitting.apply(StudyAct::Comment(text.into()))
    }));
    ui.on_placed(link.call_with(|screen, _, index| {
        let point = point_at(screen.sitting.study().record().size, index);
        point
            .into_iter()
            .for_each(|point| screen.sitting.apply(StudyAct::Play(Move::Place(point))));
    }));
    ui.on_toggled_playing(link.call(|screen, _| screen.sitting.toggle_playing()));
    ui.on_toggled_numbers(link.call(|screen, _| screen.hides_numbers ^= true));
    ui.on_paced(link.call_with(|screen, _, by| screen.sitting.change_pace(by)));
    ui.on_leafed(link.call_with(|screen, cx, by| screen.begin(cx, screen.sitting.leafed(by))));
    ui.on_imported(
        link.call(|screen, cx| cx.send(ArchiveCommand::ImportGames(screen.sitting.collection()))),
    );
    ui.on_answered(link.call_with(|screen, cx, answer| {
        faces::meaning(screen.remark.as_ref(), answer)
            .into_iter()
            .for_each(|control| screen.sitting.work(cx, control));
    }));
    ui.on_followed(link.call_with(|screen, cx, line| {
        let first = engine::lines(cx, screen.sitting.study())
            .and_then(|lines| Some(nth(lines, line)?.first));
        first
            .into_iter()
            .for_each(|point| screen.sitting.apply(StudyAct::Play(Move::Place(point))));
    }));
    ui.on_played_on(link.call(|screen, cx| {
        screen.sitting.work(cx, Control::PlayOn(screen.sitting.study().node()))
    }));
    ui.on_plot_picked(link.call_with(|screen, _, index| {
        let node = screen.sitting.study().reviewed().and_then(|nodes| nth(nodes, index)).copied();
        node.into_iter().for_each(|node| screen.sitting.apply(StudyAct::Go(node)));
    }));
    ui.on_sought_error(link.call_with(|screen, cx, direction| {
        let node = review::done(cx, screen.reviews)
            .and_then(|done| review::error(done, screen.sitting.study(), direction));
        node.into_iter().for_each(|node| screen.sitting.apply(StudyAct::Go(node)));
    }));
    ui.on_exported(link.call(|screen, cx| {
        let study = screen.sitting.study();
        cx.send(Dialog::File {
            task: FileTask::ExportGame(Arc::new(study.own_record()), study.node()),
            has_chooser: true,
            typed: None,
        });
    }));

    let ui = window.global::<StudyOptionsUi>();
    ui.on_chose_rule(link.call_with(|screen, _, index| {
        nth(&Rule::ALL, index)
            .into_iter()
            .for_each(|rule| screen.sitting.apply(StudyAct::SetRule(*rule)));
    }));
    ui.on_emptied(link.call_with(|screen, cx, lines: i32| {
        screen.begin(cx, Sitting::empty(Size::try_from(lines as u8).unwrap_or_default()));
    }));
    ui.on_kept(link.call(|screen, cx| screen.keep(cx)));
    ui.on_saved_log(link.call(|screen, cx| {
        screen
            .sitting
            .signed()
            .into_iter()
            .for_each(|game| cx.send(Action::Choose(FileTask::SaveLog(game.id))));
    }));
}

impl StudyScreen {
    pub(super) fn review(&mut self, cx: &Context, contents: Contents, game: &Game) {
        self.begin(cx, Sitting::of(contents, Some(game)));
        self.sitting.switch(StudyTab::Review);
    }

    fn begin(&mut self, cx: &Context, sitting: Sitting) {
        self.sitting.save(cx);
        self.sitting = sitting;
        cx.send(Screen::Study);
    }

    /// Adds the game on the board to the player's games.
    fn keep(&self, cx: &Context) {
        cx.send(match self.sitting.signed() {
            Some(game) => ArchiveCommand::AddLog(game.id),
            None => ArchiveCommand::ImportGames(vec![self.sitting.study().own_record()].into()),
        });
        cx.send(Action::Close);
    }

    /// Has the engine work on what is on screen, and on nothing else.
    fn direct_engine(&mut self, cx: &Context) {
        let study = self.sitting.study();
        let query =
            (self.sitting.tab() == StudyTab::Engine).then(|| engine::query(study)).flatten();
        if query != self.analysed {
            cx.send(ComputerCommand::Analyse(query.clone()));
            self.analysed = query;
        }
        let nodes = study.reviewed().filter(|nodes| !nodes.is_empty());
        let subject =
            nodes.map(|nodes| (self.sitting.number(), study.record().rule(), nodes.to_vec()));
        if subject != self.reviewed {
            self.reviews += 1;
            cx.send(ComputerCommand::Review(nodes.map(|nodes| ReviewTask {
                id: self.reviews,
                moves: wuzi_study::moves_at(study.record(), nodes),
                opening_moves: study.opening_moves(),
            })));
            self.reviewed = subject;
        }
    }

    /// Goes to the losing move when a review ends, unless the player has moved about meanwhile.
    fn greet_review(&mut self, cx: &Context) {
        let Some(done) =
            review::done(cx, self.reviews).filter(|_| self.reviews_seen != self.reviews)
        else {
            return;
        };
        self.reviews_seen = self.reviews;
        let study = self.sitting.study();
        let is_waiting = self.sitting.tab() == StudyTab::Review
            && study.reviewed().and_then(<[_]>::last) == Some(&study.node());
        if let Some(node) = review::error(done, study, 0).filter(|_| is_waiting) {
            self.sitting.apply(StudyAct::Go(node));
        }
    }

    fn show_options(&self, cx: &Context) {
        let (ui, study) = (cx.ui::<StudyOptionsUi>(), self.sitting.study());
        ui.set_rules(updated(ui.get_rules(), Rule::ALL.map(|rule| words::rule(rule).into())));
        ui.set_rule(place_of(&Rule::ALL, &study.record().rule()));
        ui.set_moves(
            wuzi_records::move_string(study.record(), Some(study.node()))
                .unwrap_or_default()
                .into(),
        );
        ui.set_is_signed(self.sitting.signed().is_some());
    }
}

impl Adapter for StudyScreen {
    fn show(&mut self, cx: &Context) {
        self.direct_engine(cx);
        self.greet_review(cx);
        let (ui, study, tab) = (cx.ui::<StudyUi>(), self.sitting.study(), self.sitting.tab());
        let mut diagram = Diagram::of_study(study, !self.hides_numbers);
        ui.set_tab(tab);
        ui.set_chance(-1.0);
        ui.set_shows_numbers(!self.hides_numbers);
        ui.set_is_playing(self.sitting.is_playing());
        ui.set_edits(Edits {
            can_undo: study.can_undo(),
            can_redo: study.can_redo(),
            is_move: study.node() != Record::ROOT,
        });
        notes::show_heading(cx, study.record());
        let remark = match tab {
            StudyTab::Notes => notes::show(cx, &self.sitting),
            StudyTab::Engine => engine::show(cx, study, &mut diagram),
            StudyTab::Review => review::show(cx, study, self.reviews, &mut diagram),
        };
        self.remark = match (notes::rule_question(&self.sitting), remark) {
            (Some(question), _) if !cx.view.computer.is_off => Some(question),
            (_, remark) => remark,
        };
        ui.set_remark(faces::notice(ui.get_remark(), self.remark.as_ref()));
        let opening = words::named_opening(&diagram.moves[..diagram.played], study.record().size);
        diagram.show(&cx.ui(), true, dotted([words::rule(study.record().rule()), opening]));
        if let Some(Dialog::StudyOptions) = cx.dialog {
            self.show_options(cx);
        }
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        if self.sitting.catch_up(cx) {
            self.show(cx);
        }
        self.sitting.next_due()
    }

    fn leave(&mut self, cx: &Context) {
        self.sitting.put_aside(cx);
        if self.analysed.take().is_some() {
            cx.send(ComputerCommand::Analyse(None));
        }
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        match update {
            Update::Opened(Ok(contents)) => self.begin(cx, Sitting::of(contents.clone(), None)),
            Update::Opened(Err(error)) => cx.send(Dialog::Open(Some(words::open_error(error)))),
            _ => {}
        }
    }
}
