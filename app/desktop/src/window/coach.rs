//! What the window has asked of the computer, and its answers.

pub(super) use wuzi_client::Reviewing;
use wuzi_client::{Client, ComputerCommand, ComputerView, EngineFault, Outlook, ReviewTask};
use wuzi_engine::{Query, Review};
use wuzi_records::NodeId;
use wuzi_rules::{Move, Rule};

use super::study::Study;
use crate::analyst;

#[derive(Clone, Copy, Debug)]
pub(super) enum CoachAct {
    Hint,
    /// Asks again whatever an outside engine failed to answer.
    Retry,
}

#[derive(Default)]
pub(super) struct Coach {
    pub(super) view: ComputerView,
    query: Option<Query>,
    reviewed: Option<(u64, Rule, Vec<NodeId>)>,
    review_id: u64,
    has_shown_review: bool,
}

impl Coach {
    pub(super) fn rival_fault(&self) -> Option<&EngineFault> {
        self.view.fault.as_ref()
    }

    pub(super) fn hint(&self) -> Option<Option<Move>> {
        self.view.hint
    }

    pub(super) fn analyse(&mut self, client: &Client, query: Option<Query>) {
        if std::mem::replace(&mut self.query, query.clone()) != query {
            client.send(ComputerCommand::Analyse(query));
        }
    }

    pub(super) fn live(&self) -> Option<&Result<Outlook, EngineFault>> {
        let (query, outlook) = self.view.analysis.as_ref()?;
        (self.query.as_ref() == Some(query)).then_some(outlook)
    }

    /// Reviews the study's chosen line, and returns the review at the moment that it is finished.
    pub(super) fn review(&mut self, client: &Client, study: &Study) -> Option<&Review> {
        let wanted = study.reviewed.clone().map(|nodes| (study.number, study.record.rule(), nodes));
        if std::mem::replace(&mut self.reviewed, wanted) != self.reviewed {
            (self.review_id, self.has_shown_review) = (self.review_id + 1, false);
            client.send(ComputerCommand::Review(study.reviewed.as_ref().map(|nodes| ReviewTask {
                id: self.review_id,
                moves: analyst::moves_at(&study.record, nodes),
                opening_moves: study.opening_moves,
            })));
        }
        let (id, Reviewing::Done(review)) = self.view.review.as_ref()? else { return None };
        (*id == self.review_id && !std::mem::replace(&mut self.has_shown_review, true))
            .then_some(review)
    }

    pub(super) fn reviewing(&self) -> Option<&Reviewing> {
        self.view.review.as_ref().filter(|(id, _)| *id == self.review_id).map(|(_, going)| going)
    }
}
