//! Offers within a game. They live beside the log until the player to act writes an agreement.

use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use crate::{
    Denied, Time,
    cool_down::CoolDown,
    log::{Action, GameState, Proposal},
    wire::Offer,
};

/// What one player can put to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OfferKind {
    /// To undo the asker's last move.
    Takeback,
    /// To end the game as a draw.
    Draw,
    /// To end it with no result, and start another.
    Restart,
}

impl OfferKind {
    /// A takeback undoes the asker's last move, and with it any reply.
    fn proposal(self, asker: Seat, position: &GameState) -> Proposal {
        match self {
            Self::Takeback => Proposal::Takeback { plies: position.game.plies_to_undo(asker) },
            Self::Draw => Proposal::Draw,
            Self::Restart => Proposal::Restart,
        }
    }
}

/// The offers that await an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OfferView {
    /// This player's.
    pub made: Option<Proposal>,
    /// The opponent's.
    pub received: Option<Proposal>,
}

#[derive(Debug)]
pub(super) struct Offers {
    seat: Seat,
    mine: Option<(u64, OfferKind)>,
    theirs: Option<Offer>,
    /// What this player said yes to, in the current position only.
    accepted: Option<Proposal>,
    declined: Option<u64>,
    last_id: u64,
    their_last_id: Option<u64>,
    my_cool_downs: [CoolDown; 3],
    their_cool_downs: [CoolDown; 3],
}

impl Offers {
    pub(super) fn new(seat: Seat) -> Self {
        Self {
            seat,
            mine: None,
            theirs: None,
            accepted: None,
            declined: None,
            last_id: 0,
            their_last_id: None,
            my_cool_downs: Default::default(),
            their_cool_downs: Default::default(),
        }
    }

    pub(super) fn make(
        &mut self,
        kind: OfferKind,
        at: &GameState,
        now: Time,
    ) -> Result<(), Denied> {
        at.allows(kind.proposal(self.seat, at))?;
        if self.mine.is_some_and(|(_, made)| made == kind) {
            return Ok(());
        }
        self.my_cool_downs[kind as usize].check(now)?;
        self.my_cool_downs[kind as usize].begin(now);
        // The time keeps ids from repeating after a restart.
        self.last_id = now.0.max(self.last_id + 1);
        self.mine = Some((self.last_id, kind));
        Ok(())
    }

    pub(super) fn answer(&mut self, accept: bool, at: &GameState) -> Result<(), Denied> {
        let proposal = self.received(at).ok_or(Denied::NotNow)?;
        if accept {
            self.accepted = Some(proposal);
        } else {
            self.declined = self.theirs.map(|offer| offer.id);
        }
        Ok(())
    }

    /// Takes the opponent's latest word, and returns this player's offer if it was declined.
    pub(super) fn hear(
        &mut self,
        offer: Option<Offer>,
        declined: Option<u64>,
        now: Time,
    ) -> Option<OfferKind> {
        self.theirs = offer;
        if let Some(offer) = offer.filter(|offer| self.their_last_id != Some(offer.id)) {
            self.their_last_id = Some(offer.id);
            let cool_down = &mut self.their_cool_downs[offer.kind as usize];
            if cool_down.is_flouted(now) {
                self.declined = Some(offer.id);
            } else {
                cool_down.begin(now);
            }
        }
        self.mine.take_if(|(id, _)| Some(*id) == declined).map(|(_, kind)| kind)
    }

    pub(super) fn forget_theirs(&mut self) {
        self.theirs = None;
    }

    /// A takeback request stands until its asker moves; any other offer, until its receiver does.
    pub(super) fn after_entry(&mut self, writer: Seat, action: &Action) {
        self.accepted = None;
        if matches!(action, Action::Agreed(_)) {
            self.mine = None;
            self.my_cool_downs = Default::default();
            self.their_cool_downs = Default::default();
        }
        self.mine.take_if(|(_, kind)| (*kind == OfferKind::Takeback) == (writer == self.seat));
    }

    /// What this player agrees to in this position.
    pub(super) fn wanted(&self, at: &GameState) -> Option<Proposal> {
        self.accepted.or_else(|| self.made(at))
    }

    pub(super) fn on_wire(&self, at: &GameState) -> (Option<Offer>, Option<u64>) {
        (self.mine.map(|(id, kind)| Offer { id, kind, after: at.head }), self.declined)
    }

    pub(super) fn view(&self, at: &GameState) -> OfferView {
        OfferView { made: self.made(at), received: self.received(at) }
    }

    fn made(&self, at: &GameState) -> Option<Proposal> {
        self.mine.map(|(_, kind)| kind.proposal(self.seat, at))
    }

    fn received(&self, at: &GameState) -> Option<Proposal> {
        let offer = self.theirs.filter(|o| o.after == at.head && Some(o.id) != self.declined)?;
        let proposal = offer.kind.proposal(self.seat.other(), at);
        (at.allows(proposal).is_ok() && self.accepted != Some(proposal)).then_some(proposal)
    }
}
