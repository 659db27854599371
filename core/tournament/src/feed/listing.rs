//! The views of all the tournaments that a player is shown.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use wuzi_protocol::{Company, EventId, PlayerKey};

use super::{copies::Copies, peers::Peers};
use crate::{TournamentView, tournament::Tournament};

#[derive(Default)]
pub(super) struct Listing {
    /// Those that are only seen, if their directors are blocked or this player is invisible.
    hidden: BTreeSet<EventId>,
    views: Arc<Vec<Arc<TournamentView>>>,
}

impl Listing {
    pub(super) fn views(&self) -> &Arc<Vec<Arc<TournamentView>>> {
        &self.views
    }

    pub(super) fn see(&mut self, copies: &Copies, company: Company) {
        let is_hidden = |copy: &&Tournament| {
            let director = copy.replica.state().director.key;
            !copy.is_kept() && (!company.is_in_hall || (company.is_blocked)(director))
        };
        self.hidden = copies.all.values().filter(is_hidden).map(Tournament::id).collect();
    }

    pub(super) fn is_stale(&self, copies: &Copies) -> bool {
        let mut shown = copies.all.values().filter(|copy| !self.hidden.contains(&copy.id()));
        shown.clone().count() != self.views.len() || shown.any(Tournament::is_view_stale)
    }

    pub(super) fn refresh(&mut self, copies: &mut Copies, key: PlayerKey, peers: &Peers) {
        let shown = copies.all.values_mut().filter(|copy| !self.hidden.contains(&copy.id()));
        let mut views: Vec<_> = shown.map(|copy| copy.view(key, peers)).collect();
        views.sort_by_key(|view| (view.stage.is_over(), Reverse(view.date)));
        if !views.iter().map(Arc::as_ptr).eq(self.views.iter().map(Arc::as_ptr)) {
            self.views = views.into();
        }
    }
}
