//! The window's state as it concerns the computer: as opponent, adviser and reviewer.

use wuzi_client::{Computer, ComputerCommand, LocalCommand, Opponent, Setting};
use wuzi_rules::{Opening, Seat, Setup};

use super::{State, is_playing, or_by_lot};
use crate::{
    analyst,
    window::{
        coach::CoachAct,
        intent::{Draft, Intent, Page, Rival},
        study::{StudyAct, Tab},
    },
};

impl State {
    /// An engine helps nobody while they have a network game of their own going.
    pub(in crate::window) fn may_use_engine(&self) -> bool {
        !self.view.tables.iter().any(is_playing)
    }

    pub(super) fn act_on_coach(&mut self, act: CoachAct) {
        self.client.send(match act {
            CoachAct::Hint => ComputerCommand::Hint,
            CoachAct::Retry => ComputerCommand::Retry,
        });
    }

    pub(super) fn direct_coach(&mut self) {
        let is_allowed = self.may_use_engine();
        self.coach.view = self.view.computer.clone();
        let study = &self.study;
        let is_live = is_allowed && self.page == Page::Study && study.tab == Tab::Engine;
        let is_open = is_live && study.record.position(study.node).end.is_none();
        self.coach
            .analyse(&self.client, is_open.then(|| analyst::query_at(&study.record, study.node)));

        let nodes = study.reviewed.as_deref().unwrap_or_default();
        let review = self.coach.review(&self.client, study);
        let losing_move = review.and_then(|done| analyst::losing_move(done, &study.record, nodes));
        // A player who has moved about meanwhile is left where they are.
        if let Some(&node) = losing_move.and_then(|place| nodes.get(place))
            && study.tab == Tab::Review
            && nodes.last() == Some(&study.node)
        {
            self.study.act(StudyAct::Go(node));
        }
    }

    pub(in crate::window) fn rival_of(&self, opponent: &Opponent) -> Rival {
        match opponent {
            Opponent::Level(level) => Rival::Level(*level),
            Opponent::Program(program) => {
                let place = self.preferences.engines.iter().position(|known| known == program);
                place.map_or(Rival::Level(Default::default()), Rival::Program)
            }
        }
    }

    pub(super) fn play_computer(&mut self, draft: Draft, rival: Rival) {
        let opponent = match rival {
            Rival::Level(level) => Opponent::Level(level),
            Rival::Program(place) => self
                .preferences
                .engines
                .get(place)
                .cloned()
                .map_or_else(Opponent::default, Opponent::Program),
        };
        let preferences = &mut self.preferences;
        (preferences.opponent, preferences.computer_seat) = (opponent.clone(), draft.seat);
        preferences.computer_setup = draft.terms.setup;
        self.client.send(Setting::Preferences(preferences.clone()));
        let computer = Computer { seat: or_by_lot(draft.seat).other(), opponent };
        self.client.send(LocalCommand::Against(computer, draft.terms.setup, Vec::new()));
        self.go(Page::Local);
    }

    /// Continues the study's game from a node against the computer, with the player to move. There
    /// is no such game if the position could not have come from play.
    pub(in crate::window) fn continuation(&self, node: wuzi_records::NodeId) -> Option<Intent> {
        let (record, position) = (&self.study.record, self.study.record.position(node));
        let setup =
            Setup { rule: record.rule(), size: record.size, opening: Opening::Free, passing: true };
        let mut game = wuzi_rules::Game::new(setup);
        position.moves.iter().try_for_each(|&action| game.play(action)).ok()?;
        let is_same = (game.board(), game.colour_to_move()) == (&position.board, position.to_move);
        let seat: Seat = game.seat_to_act().other();
        let computer = Computer { seat, opponent: self.preferences.opponent.clone() };
        let start = Intent::from(LocalCommand::Against(computer, setup, position.moves));
        (is_same && game.ending().is_none()).then(|| start.then(Page::Local))
    }
}
