//! The solver on the board. On the attacker's turn it looks for a win, and on the other for defences.

use tr::tr;
use wuzi_client::{Answer, ComputerCommand, Question, SOLVE_NODES, SolveTask};
use wuzi_engine::{Defences, Means, Proof, Query, Solution};
use wuzi_rules::{Colour, Move, Point};
use wuzi_study::{Attack, Proposal, Study, StudyAct};
use wuzi_ui::{Shape, SolverChoices, Story, StudyUi, Tone};

use super::{
    engine,
    scene::{Scene, no_answers},
    sitting::Control,
    tools::COLOURS,
};
use crate::window::{
    common::{adapter::Context, models::place_of},
    words,
};

pub(super) const MEANS: [Means; 3] = [Means::Fours, Means::Threes, Means::Threats];
const LONG_SEARCH_NODES: u64 = 15 * SOLVE_NODES;
const DEFENCES_LISTED: usize = 6;
const POINTS_NAMED: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Attacker(Colour),
    Means(Means),
    SearchLonger,
}

impl From<Change> for Control {
    fn from(change: Change) -> Self {
        Self::Solver(change)
    }
}

pub(super) struct Solver {
    attacker: Colour,
    means: Means,
    /// The position that is given a long search.
    pondered: Option<Query>,
    asked: Option<SolveTask>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { attacker: Colour::Black, means: Means::Threes, pondered: None, asked: None }
    }
}

impl Solver {
    pub(super) fn change(&mut self, change: Change) {
        self.pondered = None;
        match change {
            Change::Attacker(colour) => self.attacker = colour,
            Change::Means(means) => self.means = means,
            Change::SearchLonger => self.pondered = self.asked.clone().map(|task| task.query),
        }
    }

    /// Has this study's position solved, or none.
    pub(super) fn ask(&mut self, cx: &Context, study: Option<&Study>) {
        let task = study.and_then(engine::query).map(|query| SolveTask {
            means: self.means,
            question: if query.turn == self.attacker { Question::Win } else { Question::Defences },
            nodes: if self.is_pondering(&query) { LONG_SEARCH_NODES } else { SOLVE_NODES },
            query,
        });
        if task != self.asked {
            cx.send(ComputerCommand::Solve(task.clone()));
            self.asked = task;
        }
    }

    fn is_pondering(&self, query: &Query) -> bool {
        self.pondered.as_ref() == Some(query)
    }

    pub(super) fn show(&self, cx: &Context, study: &Study, scene: &mut Scene) {
        cx.ui::<StudyUi>().set_solver(SolverChoices {
            means: place_of(&MEANS, &self.means),
            attacker: place_of(&COLOURS, &self.attacker),
        });
        let solving = cx.view.computer.solving.as_ref();
        let answer = solving.filter(|(task, _)| Some(task) == self.asked.as_ref());
        match (&self.asked, answer.and_then(|(_, answer)| answer.as_deref())) {
            _ if cx.view.computer.is_off => {
                let why = tr!("The engine is off until your network game is over.");
                tell(scene, Tone::Plain, "–", tr!("Not now"), why);
            }
            (None, _) => {
                let winner = study.record().position(study.node()).end.map(|end| end.winner);
                tell(scene, Tone::Plain, "✓", words::winner(winner), String::new());
                scene.story.subtitle = tr!("The game is over here").into();
            }
            (Some(task), None) => {
                tell(scene, Tone::Plain, "…", tr!("Solving…"), String::new());
                if self.is_pondering(&task.query) {
                    scene.choices = no_answers().answer(tr!("Stop"), Change::Means(self.means));
                }
            }
            (Some(task), Some(Answer::Solution(Solution::Win(proof)))) => {
                self.show_win(study, &task.query, proof, scene);
            }
            (Some(task), Some(Answer::Solution(none))) => self.show_no_win(task, none, scene),
            (Some(task), Some(Answer::Defences(defences))) => match &defences.threat {
                Solution::Win(threat) => self.show_defences(&task.query, threat, defences, scene),
                none => self.show_no_win(task, none, scene),
            },
        }
        if scene.story.subtitle.is_empty() {
            scene.story.subtitle = words::means(self.means).into();
        }
        if let Some(start) = study.played_out_from() {
            scene.choices = scene.choices.clone().answer(tr!("Start over"), StudyAct::Go(start));
        }
    }

    fn show_win(&self, study: &Study, query: &Query, proof: &Proof, scene: &mut Scene) {
        let Some(&first) = proof.line.first() else { return };
        let (attack, side) = (Attack::of(query, proof), words::colour(self.attacker));
        let title = tr!("{0} wins in {n} move" | "{0} wins in {n} moves" % proof.moves(), side);
        tell(scene, Tone::Good, "!", title, tr!("The win: {}.", words::attack(&attack)));
        scene.story.subtitle = words::means(proof.means).into();
        if proof.line.len() > 1 {
            scene.story.hint = tr!("Play {}, then try any defence.", name(first)).into();
        }
        scene.lay_out(query, proof, scene.diagram.played + 1);
        scene.draw(first, Shape::Ring);
        scene.name_blow(&attack);
        let proposal = Proposal { from: study.node(), line: proof.line.clone() };
        scene.proposal = Some((proposal, words::winner(Some(self.attacker))));
        scene.choices = no_answers()
            .answer(tr!("Play {}", name(first)), StudyAct::Try(first))
            .likely()
            .answer(tr!("Show the win"), StudyAct::PlayOut(study.node(), proof.line.clone()));
    }

    fn show_no_win(&self, task: &SolveTask, solution: &Solution, scene: &mut Scene) {
        let (side, is_attacking) = (words::colour(self.attacker), task.query.turn == self.attacker);
        let mut choices = no_answers();
        if *solution == Solution::NoWin {
            let (title, body) = match is_attacking {
                true => (tr!("No win"), tr!("It is proved that {} has no win of this kind.", side)),
                false => (
                    tr!("No threat"),
                    tr!("Even with a free move, {} would have no win of this kind.", side),
                ),
            };
            tell(scene, Tone::Plain, "–", title, body);
            if let Some(wider) = MEANS.into_iter().find(|&means| means > self.means) {
                choices = choices.answer(tr!("Search wider"), Change::Means(wider));
            }
        } else {
            let body = tr!("The search found no win for {}, nor a proof that there is none.", side);
            tell(scene, Tone::Warning, "?", tr!("Unknown"), body);
            if !self.is_pondering(&task.query) {
                choices = choices.answer(tr!("Search longer"), Change::SearchLonger);
            }
        }
        if is_attacking {
            choices = choices.answer(tr!("Find defences"), Change::Attacker(self.attacker.other()));
        }
        scene.choices = choices;
    }

    fn show_defences(&self, query: &Query, threat: &Proof, found: &Defences, scene: &mut Scene) {
        let attack = words::attack(&Attack::of(&query.after(None), threat));
        let body = tr!("{} threatens to win: {}.", words::colour(self.attacker), attack);
        let Defences { holding, delaying, undecided, .. } = found;
        let (tone, badge, title) = match holding.len() {
            0 if undecided.is_empty() && delaying.is_empty() => (Tone::Bad, "×", tr!("No defence")),
            0 => (Tone::Warning, "?", tr!("No defence is proved")),
            count => (Tone::Good, "✓", tr!("{n} move defends" | "{n} moves defend" % count)),
        };
        tell(scene, tone, badge, title, body);
        let hints = [
            (!holding.is_empty()).then(|| tr!("It is stopped by {}.", names(holding))),
            (!delaying.is_empty()).then(|| tr!("A four at {} only puts it off.", names(delaying))),
            (!undecided.is_empty()).then(|| tr!("Unknown: {}.", names(undecided))),
            (tone == Tone::Bad).then(|| tr!("Try any point, and see how it loses.")),
        ];
        scene.story.hint = words::sentences(hints.into_iter().flatten()).into();
        holding.iter().for_each(|&point| scene.diagram.suggest(point, "✓"));
        undecided.iter().for_each(|&point| scene.diagram.label(point, "?"));
        found.losing.iter().for_each(|(point, _)| scene.diagram.label(*point, "×"));

        let held = holding.iter().map(|&point| (point, tr!("{} holds", name(point))));
        let lost = found.losing.iter();
        let lost = lost.map(|(at, win)| (*at, tr!("{} loses in {}", name(*at), win.moves())));
        let tries = held.chain(lost).take(DEFENCES_LISTED);
        scene.defences = tries.fold(no_answers(), |list, (point, text)| {
            list.answer(text.clone(), StudyAct::Try(point)).spoken(text)
        });
        if !undecided.is_empty() && !self.is_pondering(query) {
            scene.choices = no_answers().answer(tr!("Search longer"), Change::SearchLonger);
        }
    }
}

fn tell(scene: &mut Scene, tone: Tone, badge: &str, title: String, body: String) {
    let (badge, title, body) = (badge.into(), title.into(), body.into());
    scene.story = Story { tone, badge, title, body, ..Story::default() };
}

fn name(point: Point) -> String {
    words::action(Move::Place(point))
}

fn names(points: &[Point]) -> String {
    let more = (points.len() > POINTS_NAMED).then(|| "…".to_owned());
    words::listed(points.iter().copied().take(POINTS_NAMED).map(name).chain(more))
}
