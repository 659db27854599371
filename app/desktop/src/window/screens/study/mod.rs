//! The analysis board. It works on a copy, never on a signed log.

mod controls;
mod engine;
mod explorer;
mod notes;
mod review;
mod scene;
mod sitting;
mod solver;
mod tools;
mod tree;
mod verdict;

use std::time::Duration;

pub(super) use controls::connect;
use explorer::Explorer;
use review::Reviewer;
use scene::{Meanings, Scene};
use sitting::{Control, Sitting};
use solver::{Change, Solver};
use tools::Tools;
use tr::tr;
use wuzi_client::{ArchiveCommand, ComputerCommand, Contents, Update};
use wuzi_engine::Query;
use wuzi_records::Record;
use wuzi_rules::{Game, Point, Rule};
use wuzi_study::StudyAct;
use wuzi_ui::{BoardUi, Edits, Stone, StudyOptionsUi, StudyTab, StudyTool, StudyUi};

use crate::window::{
    action::{Action, Dialog, Screen},
    common::{
        adapter::{Adapter, Context},
        faces,
        models::{place_of, updated},
    },
    words,
};

#[derive(Default)]
pub(super) struct StudyScreen {
    sitting: Sitting,
    tools: Tools,
    reviewer: Reviewer,
    solver: Solver,
    explorer: Explorer,
    hides_numbers: bool,
    /// What the engine has been asked to analyse.
    analysed: Option<Query>,
    meanings: Meanings,
    /// What a click on each knot of the tree does.
    knots: Vec<Vec<StudyAct>>,
}

impl StudyScreen {
    pub(super) fn review(&mut self, cx: &Context, contents: Contents, game: &Game) {
        self.begin(cx, Sitting::of(contents, Some(game)));
        self.sitting.switch(StudyTab::Review);
    }

    fn begin(&mut self, cx: &Context, sitting: Sitting) {
        self.sitting.save(cx);
        (self.sitting, self.tools) = (sitting, Tools::default());
        cx.send(Screen::Study);
    }

    fn switch(&mut self, tab: StudyTab) {
        if tab == StudyTab::Solver {
            let study = self.sitting.study();
            self.solver.change(Change::Attacker(study.record().position(study.node()).to_move));
        }
        if tab != StudyTab::Notes {
            self.tools.tool = StudyTool::Move;
        }
        self.sitting.switch(tab);
    }

    fn work(&mut self, cx: &Context, control: Control) {
        match control {
            Control::Act(act) => self.sitting.apply(act),
            Control::Solver(change) => self.solver.change(change),
            Control::RetryEngine => cx.send(ComputerCommand::Retry),
            Control::PlayOn(node) => self.sitting.play_on(cx, node),
        }
    }

    /// Moves that are tried against the solver are not kept.
    fn click(&self, cx: &Context, point: Point) -> StudyAct {
        if (self.sitting.tab(), self.tools.tool) == (StudyTab::Solver, StudyTool::Move) {
            return StudyAct::Try(point);
        }
        self.tools.act(self.sitting.study(), point, &cx.ui::<StudyUi>().get_label())
    }

    fn copy(&self, cx: &Context) -> String {
        let text = wuzi_study::copied(self.sitting.study().record(), self.sitting.study().node());
        cx.toast(if text.is_empty() { tr!("There are no moves to copy") } else { tr!("Copied") });
        text
    }

    fn paste(&mut self, cx: &Context, text: &str) {
        cx.send(Action::Close);
        match wuzi_study::pasted(text, self.sitting.study().record().size) {
            Some(moves) => self.sitting.apply(StudyAct::Paste(moves)),
            None => cx.send(ArchiveCommand::OpenText(text.into())),
        }
    }

    /// Adds the game on the board to the player's games.
    fn keep(&self, cx: &Context) {
        cx.send(match self.sitting.signed() {
            Some(game) => ArchiveCommand::AddLog(game.id),
            None => ArchiveCommand::ImportGames(vec![self.sitting.study().own_record()].into()),
        });
        cx.send(Action::Close);
    }

    /// Has the client work on what that tab shows, and on nothing else.
    fn direct_client(&mut self, cx: &Context, tab: Option<StudyTab>) {
        let on = |wanted| (tab == Some(wanted)).then_some(self.sitting.study());
        let query = on(StudyTab::Engine).and_then(engine::query);
        if query != self.analysed {
            cx.send(ComputerCommand::Analyse(query.clone()));
            self.analysed = query;
        }
        self.solver.ask(cx, on(StudyTab::Solver));
        self.explorer.ask(cx, on(StudyTab::Explorer));
    }

    fn scene(&self, cx: &Context) -> Scene {
        let study = self.sitting.study();
        let mut scene = Scene::new(study, !self.hides_numbers);
        match self.sitting.tab() {
            StudyTab::Notes => scene.remark = notes::show(cx, &self.sitting),
            StudyTab::Review => self.reviewer.show(cx, study, &mut scene),
            StudyTab::Engine => engine::show(cx, study, &mut scene),
            StudyTab::Explorer => self.explorer.show(cx, study, &mut scene),
            StudyTab::Solver => self.solver.show(cx, study, &mut scene),
        }
        let question = notes::rule_question(&self.sitting).filter(|_| !cx.view.computer.is_off);
        scene.remark = question.or(scene.remark.take());
        scene
    }

    fn show_options(&self, cx: &Context) {
        let (ui, study) = (cx.ui::<StudyOptionsUi>(), self.sitting.study());
        ui.set_rules(updated(ui.get_rules(), Rule::ALL.map(|rule| words::rule(rule).into())));
        ui.set_rule(place_of(&Rule::ALL, &study.record().rule()));
        ui.set_moves(wuzi_study::copied(study.record(), study.node()).into());
        ui.set_is_signed(self.sitting.signed().is_some());
    }
}

impl Adapter for StudyScreen {
    fn show(&mut self, cx: &Context) {
        self.reviewer.ask(cx, &self.sitting);
        self.reviewer.greet(cx, &mut self.sitting);
        self.direct_client(cx, Some(self.sitting.tab()));
        let (ui, study, scene) = (cx.ui::<StudyUi>(), self.sitting.study(), self.scene(cx));
        ui.set_tab(self.sitting.tab());
        ui.set_shows_numbers(!self.hides_numbers);
        ui.set_is_playing(self.sitting.is_playing());
        ui.set_edits(Edits {
            can_undo: study.can_undo(),
            can_redo: study.can_redo(),
            is_move: study.node() != Record::ROOT,
        });
        self.knots = tree::show(&ui, study, &scene);
        let (diagram, meanings) = scene.show(&ui);
        self.meanings = meanings;
        notes::show_heading(cx, study.record(), &diagram.moves[..diagram.played]);
        self.tools.show(&ui, diagram.to_move);
        let (board, ghost) = (cx.ui::<BoardUi>(), self.tools.ghost(diagram.to_move));
        diagram.show(&board, true, String::new());
        board.set_ghost(ghost.map_or(Stone::None, faces::stone));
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
        self.direct_client(cx, None);
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        match update {
            Update::Opened(Ok(contents)) => {
                self.begin(cx, Sitting::of(contents.clone(), None));
                explorer::include(cx, self.sitting.collection());
            }
            Update::Opened(Err(error)) => cx.send(Dialog::Open(Some(words::open_error(error)))),
            _ => {}
        }
    }
}
