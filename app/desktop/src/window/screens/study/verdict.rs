//! What a review says of one move, in words and on the board.

use tr::tr;
use wuzi_engine::{Grade, Proof, Query, Reviewed};
use wuzi_records::{NodeId, Record};
use wuzi_rules::Move;
use wuzi_study::{Attack, Proposal, Study, StudyAct};
use wuzi_ui::{Moment, Shape, Story, Tone};

use super::{
    scene::{Scene, no_answers},
    sitting::Control,
};
use crate::window::words;

pub(super) fn tone(grade: Grade) -> Tone {
    match grade {
        Grade::Best | Grade::Good => Tone::Plain,
        Grade::Inaccuracy | Grade::Mistake => Tone::Warning,
        Grade::Blunder => Tone::Bad,
    }
}

/// A reviewed move in its game.
pub(super) struct Verdict<'a> {
    pub(super) study: &'a Study,
    pub(super) reviewed: &'a Reviewed,
    pub(super) node: NodeId,
    pub(super) number: usize,
    pub(super) lost_the_game: bool,
}

/// A forced win that a move let go or let in.
struct Win<'a> {
    proof: &'a Proof,
    from: NodeId,
    query: Query,
    is_missed: bool,
}

impl Verdict<'_> {
    /// Whether there is more to say than that it was played.
    pub(super) fn is_notable(&self) -> bool {
        let Reviewed { foul, was_trapped, traps, ignored, .. } = self.reviewed;
        self.is_fault() || foul.is_some() || *was_trapped || traps.is_some() || ignored.is_some()
    }

    pub(super) fn moment(&self) -> Moment {
        let (reviewed, name) = (self.reviewed, words::action(self.reviewed.played));
        let title = match self.lost_the_game {
            true => tr!("{}. {} lost the game", self.number, name),
            false if reviewed.is_opening => tr!("{}. {} · Opening", self.number, name),
            false if reviewed.foul.is_some() => tr!("{}. {} · Forbidden", self.number, name),
            false => tr!("{}. {} · {}", self.number, name, words::grade(reviewed.grade)),
        };
        let (tone, badge) = match reviewed.grade {
            _ if reviewed.is_opening => (Tone::Plain, "–"),
            _ if reviewed.foul.is_some() => (Tone::Bad, "×"),
            Grade::Best if !self.was_lost() => (Tone::Good, "✓"),
            Grade::Best | Grade::Good => (Tone::Plain, "✓"),
            grade => (tone(grade), words::grade_mark(grade)),
        };
        let [from, to] = reviewed.chances.map(words::percent);
        Moment {
            tone,
            badge: badge.into(),
            title: title.into(),
            subtitle: words::gist(reviewed).into(),
            figure: if from == to { to } else { format!("{from} → {to}") }.into(),
        }
    }

    pub(super) fn show(&self, scene: &mut Scene) {
        let (reviewed, win) = (self.reviewed, self.win());
        let was_lost = self.was_lost();
        let better = reviewed.better.filter(|_| self.is_fault() || was_lost);
        let hints = [
            better.map(|point| words::action(Move::Place(point))).map(|point| match was_lost {
                true => tr!("{} would have held out longer.", point),
                false => tr!("{} was better.", point),
            }),
            win.as_ref()
                .map(|it| tr!("The faint stones show {}'s win.", words::colour(it.query.turn))),
        ];
        let Moment { tone, badge, title, subtitle, figure } = self.moment();
        if let Some(point) = reviewed.played.point().filter(|_| self.is_fault()) {
            scene.badge(point, &badge, tone);
        }
        scene.story = Story {
            tone,
            badge,
            title,
            subtitle,
            figure,
            figure_name: tr!("{}'s chance", words::colour(reviewed.colour)).into(),
            body: self.sentences().into(),
            hint: words::sentences(hints.into_iter().flatten()).into(),
        };

        if let Some(win) = &win {
            scene.lay_out(&win.query, win.proof, self.number + usize::from(!win.is_missed));
        }
        if let Some(point) = better {
            scene.draw(point, Shape::Ring);
            scene.diagram.describe(point, &tr!("better"));
            scene.call_out(point, tr!("Better"), Tone::Good);
            let missed =
                reviewed.missed_proof.as_ref().filter(|it| it.line.first() == Some(&point));
            let line = missed.map_or(vec![point], |proof| proof.line.clone());
            let caption = words::dotted([tr!("Better"), words::percent(reviewed.chances[0])]);
            scene.proposal = Some((Proposal { from: self.before(), line }, caption));
        }
        win.iter().for_each(|win| scene.name_blow(&Attack::of(&win.query, win.proof)));

        let mut choices = no_answers();
        if self.study.continuation(self.before()).is_some() {
            choices = choices
                .answer(tr!("Try again"), Control::PlayOn(self.before()))
                .spoken(tr!("Try again from here"));
            choices = if self.is_fault() && !was_lost { choices.likely() } else { choices };
        }
        if let Some(Win { proof, from, .. }) = win {
            choices =
                choices.answer(tr!("Show the win"), StudyAct::PlayOut(from, proof.line.clone()));
        }
        scene.choices = choices;
    }

    fn is_fault(&self) -> bool {
        self.reviewed.grade > Grade::Good
    }

    /// Only a proved loss leaves no chance at all.
    fn was_lost(&self) -> bool {
        self.reviewed.chances[0] == 0.0
    }

    fn before(&self) -> NodeId {
        self.study.record().parent(self.node).unwrap_or(Record::ROOT)
    }

    /// The win that the move let go, and the one that it let in.
    fn wins(&self) -> [Option<Win<'_>>; 2] {
        let Reviewed { missed_proof, allowed_proof, colour, .. } = self.reviewed;
        [(missed_proof, self.before(), true), (allowed_proof, self.node, false)].map(
            |(proof, from, is_missed)| {
                let mut query = wuzi_study::query_at(self.study.record(), from);
                query.turn = if is_missed { *colour } else { colour.other() };
                Some(Win { proof: proof.as_ref()?, from, query, is_missed })
            },
        )
    }

    /// The one to show. What was let in is often in the game itself, and what was missed never is.
    fn win(&self) -> Option<Win<'_>> {
        let [missed, allowed] = self.wins();
        missed.or(allowed)
    }

    fn sentences(&self) -> String {
        let reviewed = self.reviewed;
        if reviewed.is_opening {
            return tr!("This stone was placed under the opening rule, so it is not graded.");
        }
        let [side, opponent] = [reviewed.colour, reviewed.colour.other()].map(words::colour);
        let foul = reviewed.foul.map(|foul| tr!("Black may not make {}.", words::foul(foul)));
        let trapped = reviewed
            .was_trapped
            .then(|| tr!("White's four could be blocked only on a forbidden point."));
        let trap = reviewed.traps.map(|(point, foul)| {
            let point = words::action(Move::Place(point));
            tr!("Black cannot block this four, since {} would be {}.", point, words::foul(foul))
        });
        let threat = match (reviewed.made.map(words::tactic), reviewed.ignored.map(words::tactic)) {
            (Some(made), Some(faced)) => {
                Some(tr!("It makes {}, but leaves {} unanswered.", made, faced))
            }
            (None, Some(faced)) => Some(tr!("It leaves {} unanswered.", faced)),
            (Some(made), None) if reviewed.allowed_proof.is_some() => {
                Some(tr!("It makes {}, but that is too slow.", made))
            }
            (Some(made), None) if self.is_fault() => Some(tr!("It makes {}.", made)),
            _ => None,
        };
        let [missed, allowed] =
            self.wins().map(|win| win.map(|win| words::attack(&Attack::of(&win.query, win.proof))));
        let missed = missed.map(|attack| tr!("{} had a forced win: {}.", side, attack));
        let allowed = allowed.map(|attack| tr!("Now {} wins by force: {}.", opponent, attack));
        let lost = (self.was_lost() && !reviewed.was_trapped)
            .then(|| tr!("{} was already lost before this move.", side));
        let parts = [trapped, foul, trap, missed, threat, allowed, lost];
        words::sentences(parts.into_iter().flatten())
    }
}
