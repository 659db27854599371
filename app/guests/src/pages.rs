//! The pages that are open, and what each is to show.

use std::sync::Arc;

use tokio::sync::watch;

use crate::{
    Inviter,
    player::GuestPlayer,
    players::Players,
    register::{Credentials, Register, Status},
};

/// One more sends the oldest away.
const MAX_PAGES_PER_GUEST: usize = 4;

/// Where a page's visitor stands. The page is closed when its sender goes.
#[derive(Clone)]
pub(crate) enum Standing {
    /// They are no guest, or not yet.
    Outside(Status, Inviter),
    /// Their player is being started.
    Arriving,
    /// There is no room for their player just now.
    Full,
    Inside(Arc<GuestPlayer>, Inviter),
    /// Newer pages of the same guest have taken its place.
    Displaced,
}

impl PartialEq for Standing {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Outside(a, x), Self::Outside(b, y)) => a == b && x == y,
            (Self::Inside(a, x), Self::Inside(b, y)) => Arc::ptr_eq(a, b) && x == y,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct Pages(Vec<(Credentials, watch::Sender<Standing>)>);

impl Pages {
    pub(crate) fn open(&mut self, shown: Credentials) -> watch::Receiver<Standing> {
        let (sender, standing) = watch::channel(Standing::Arriving);
        self.0.push((shown, sender));
        standing
    }

    /// What each page that is still open has shown.
    pub(crate) fn present(&mut self) -> Vec<Credentials> {
        self.0.retain(|(_, page)| !page.is_closed());
        self.0.iter().map(|(shown, _)| *shown).collect()
    }

    pub(crate) fn inform(&self, register: &Register, players: &Players, inviter: &Inviter) {
        let mut newer = Vec::new();
        for (shown, page) in self.0.iter().rev() {
            let standing = match register.status(*shown) {
                Status::Guest(guest) => {
                    newer.push(guest);
                    let count = newer.iter().filter(|&&other| other == guest).count();
                    match players.get(guest) {
                        _ if count > MAX_PAGES_PER_GUEST => Standing::Displaced,
                        Some(player) => Standing::Inside(player.clone(), inviter.clone()),
                        None if players.has_place_for(guest) => Standing::Arriving,
                        None => Standing::Full,
                    }
                }
                status => Standing::Outside(status, inviter.clone()),
            };
            if *page.borrow() != standing {
                page.send_replace(standing);
            }
        }
    }
}
