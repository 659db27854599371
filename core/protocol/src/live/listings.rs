//! Listing other players' games, and asking one player of each for its board.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use wuzi_rules::Colour;

use super::{
    LiveGame,
    frame::{Frame, Snapshot},
};
use crate::{
    GameId, PlayerKey, Presence, Status, Time,
    feed::{Company, Frames},
    wire::Stamp,
};

/// After this the other player is asked too, since the first may have an app without the feed.
const PATIENCE: Duration = Duration::from_secs(1);

/// Whom a game's board is wanted from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Nobody,
    Host { until: Time },
    Either,
    Answered(PlayerKey),
}

#[derive(Debug)]
struct Listing {
    game: LiveGame,
    /// Whether both players announce it. Otherwise the host's opponent is not in this hall.
    is_mutual: bool,
    source: Source,
}

impl Listing {
    fn announced_by(host: PlayerKey, presence: &Presence) -> Option<Self> {
        let Status::Playing(Some(announced)) = &presence.status else { return None };
        let opponent = (announced.opponent, announced.opponent_name.clone());
        let players = [(host, presence.name.clone()), opponent];
        let game =
            LiveGame { id: announced.game, terms: announced.terms, players, host, board: None };
        (announced.opponent != host).then_some(Self {
            game,
            is_mutual: false,
            source: Source::Nobody,
        })
    }

    fn keys(&self) -> [PlayerKey; 2] {
        self.game.players.each_ref().map(|(key, _)| *key)
    }

    fn announcers(&self) -> impl Iterator<Item = PlayerKey> {
        self.keys().into_iter().filter(|&key| self.is_mutual || key == self.game.host)
    }

    fn asked(&self) -> impl Iterator<Item = PlayerKey> {
        self.announcers().filter(|&player| match self.source {
            Source::Nobody => false,
            Source::Host { .. } => player == self.game.host,
            Source::Either => true,
            Source::Answered(source) => player == source,
        })
    }

    /// Keeps what was learnt of the game, as far as it still holds.
    fn succeed(&mut self, old: Self) {
        if self.keys()[0] == old.keys()[1] {
            self.game.players.reverse();
        }
        let is_same = (self.keys(), self.game.terms) == (old.keys(), old.game.terms);
        if is_same && old.asked().all(|asked| self.announcers().any(|player| player == asked)) {
            (self.source, self.game.board) = (old.source, old.game.board);
        }
    }
}

#[derive(Debug, Default)]
struct Peer {
    stamp: Option<Stamp>,
    /// What they were last asked for.
    asked: Option<GameId>,
    /// A peer who never was is sent nothing at all.
    was_ever_asked: bool,
    must_be_told: bool,
}

#[derive(Debug)]
pub(super) struct Listings {
    key: PlayerKey,
    is_following: bool,
    listings: Vec<Listing>,
    linked: BTreeMap<PlayerKey, Peer>,
    games: Arc<Vec<LiveGame>>,
}

impl Listings {
    pub(super) fn new(key: PlayerKey) -> Self {
        let (listings, linked, games) = Default::default();
        Self { key, is_following: false, listings, linked, games }
    }

    pub(super) fn games(&self) -> &Arc<Vec<LiveGame>> {
        &self.games
    }

    pub(super) fn follow(&mut self, is_on: bool) {
        self.is_following = is_on;
        for listing in self.listings.iter_mut().filter(|_| !is_on) {
            (listing.source, listing.game.board) = (Source::Nobody, None);
        }
    }

    pub(super) fn see(&mut self, company: Company) {
        let mut announced = self.announced(company);
        let keep = |old: Listing| {
            let mut listing = announced.remove(&old.game.id)?;
            listing.succeed(old);
            Some(listing)
        };
        self.listings = self.listings.drain(..).filter_map(keep).collect();
        self.listings.extend(announced.into_values());
    }

    /// A game is believed unless one of its players is here and says otherwise.
    fn announced(&self, company: Company) -> BTreeMap<GameId, Listing> {
        let present: BTreeMap<_, _> = company.present().map(|(key, p)| (*key, p)).collect();
        let mut announced = BTreeMap::<GameId, Listing>::new();
        for (&host, presence) in &present {
            let Some(mut listing) = Listing::announced_by(host, presence) else { continue };
            let (id, [_, opponent]) = (listing.game.id, listing.keys());
            if let Some(presence) = present.get(&opponent) {
                let theirs = Listing::announced_by(opponent, presence);
                if theirs.is_none_or(|theirs| (theirs.game.id, theirs.keys()[1]) != (id, host)) {
                    continue;
                }
                (listing.is_mutual, listing.game.players[1].1) = (true, presence.name.clone());
            }
            let is_better =
                announced.get(&id).is_none_or(|held| listing.is_mutual && !held.is_mutual);
            if is_better && opponent != self.key && !(company.is_blocked)(opponent) {
                announced.insert(id, listing);
            }
        }
        announced
    }

    pub(super) fn connected(&mut self, peer: PlayerKey) {
        let peer = self.linked.entry(peer).or_default();
        peer.must_be_told = peer.was_ever_asked;
    }

    pub(super) fn disconnected(&mut self, peer: PlayerKey) {
        self.linked.remove(&peer);
    }

    pub(super) fn hear(&mut self, from: PlayerKey, stamp: Stamp, snapshot: &Snapshot, since: Time) {
        let is_awaited = |listing: &&mut Listing| {
            listing.game.id == snapshot.game && listing.asked().any(|asked| asked == from)
        };
        if let Some(listing) = self.listings.iter_mut().find(is_awaited)
            && self.linked.get_mut(&from).is_some_and(|peer| stamp.supersedes(&mut peer.stamp))
            && let Some(board) = snapshot.board(listing.game.terms.setup.size, since)
        {
            if (listing.keys()[0] == from) != (snapshot.sender == Colour::Black) {
                listing.game.players.reverse();
            }
            (listing.source, listing.game.board) = (Source::Answered(from), Some(board));
        }
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        let until = |listing: &Listing| match listing.source {
            Source::Host { until } => Some(until),
            _ => None,
        };
        self.listings.iter().filter_map(until).min()
    }

    pub(super) fn advance(&mut self, stamp: &mut Stamp, out: &mut Frames, now: Time) {
        let mut wanted = BTreeMap::new();
        for listing in &mut self.listings {
            listing.source = match listing.source {
                Source::Nobody if self.is_following => Source::Host { until: now + PATIENCE },
                Source::Host { until } if until <= now => Source::Either,
                source => source,
            };
            wanted.extend(listing.asked().map(|player| (player, listing.game.id)));
        }
        for (key, peer) in &mut self.linked {
            let game = wanted.get(key).copied();
            if std::mem::take(&mut peer.must_be_told) || game != peer.asked {
                (peer.asked, peer.was_ever_asked) = (game, true);
                out.send(*key, &Frame::Follow { stamp: stamp.advance(), game });
            }
        }
        let games = self.listings.iter().map(|listing| &listing.game);
        if games.clone().ne(self.games.iter()) {
            self.games = Arc::new(games.cloned().collect());
        }
    }
}
