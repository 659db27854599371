//! Spectating. A spectator's presence names the game; both players then feed them the log, and they
//! check all of it themselves.

use std::{collections::BTreeMap, time::Duration};

use super::Node;
use crate::{
    Denied, GameId, PlayerKey, Status, Time, TurnStart,
    chat::GameChat,
    effect::Outbox,
    hall::Hall,
    log::{Invalid, Item, Log},
    play::Match,
    wire::Message,
};

const MAX_SPECTATORS: usize = 32;
/// The opponent is served first, and alone.
const FEED_DELAY: Duration = Duration::from_millis(30);

/// A player's spectators.
#[derive(Debug, Default)]
pub(super) struct Gallery {
    /// How many items each has been sent.
    fed: BTreeMap<PlayerKey, usize>,
    turned_away: Vec<PlayerKey>,
    feed_at: Option<Time>,
}

impl Gallery {
    pub(super) fn spectators(&self) -> impl Iterator<Item = PlayerKey> {
        self.fed.keys().copied()
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.feed_at
    }

    pub(super) fn resend_to(&mut self, spectator: PlayerKey) {
        if let Some(fed) = self.fed.get_mut(&spectator) {
            *fed = 0;
        }
    }

    /// Seats those who want to watch, as far as there is room, and sees off those who no longer do.
    pub(super) fn admit(&mut self, game: GameId, wanting: &[PlayerKey], out: &mut Outbox) {
        self.fed.retain(|spectator, _| wanting.contains(spectator));
        self.turned_away.retain(|spectator| wanting.contains(spectator));
        for &spectator in wanting {
            if self.fed.len() < MAX_SPECTATORS || self.fed.contains_key(&spectator) {
                self.fed.entry(spectator).or_default();
            } else if !self.turned_away.contains(&spectator) {
                self.turned_away.push(spectator);
                out.send(spectator, Message::Crowded(game));
            }
        }
    }

    pub(super) fn advance(&mut self, game: &Match, now: Time, out: &mut Outbox) {
        if self.feed_at.is_some_and(|at| at <= now) {
            self.feed(game, now, out);
        } else if self.fed.values().any(|&fed| fed < game.log().items().len()) {
            self.feed_at.get_or_insert(now + FEED_DELAY);
        }
    }

    pub(super) fn feed(&mut self, game: &Match, now: Time, out: &mut Outbox) {
        let items = game.log().items();
        self.feed_at = None;
        for (&spectator, fed) in self.fed.iter_mut().filter(|(_, fed)| **fed < items.len()) {
            out.send_items(spectator, game.log().id(), &items[*fed..]);
            if *fed == 0 {
                out.send(spectator, game.turn_message(now));
            }
            *fed = items.len();
        }
    }
}

/// The game that this player is watching.
#[derive(Debug)]
pub(super) struct Watch {
    pub(super) game: GameId,
    /// As announced, until the header says.
    pub(super) players: [PlayerKey; 2],
    pub(super) log: Option<Log>,
    pub(super) turn: TurnStart,
    pub(super) chat: GameChat,
    full: Option<PlayerKey>,
}

impl Watch {
    pub(super) fn new(game: GameId, players: [PlayerKey; 2], now: Time) -> Self {
        let turn = TurnStart { after: game.root(), at: now };
        Self { game, players, log: None, turn, chat: GameChat::default(), full: None }
    }

    pub(super) fn is_fed_by(&self, game: GameId, peer: PlayerKey) -> bool {
        self.game == game && self.players.contains(&peer)
    }

    /// Notes that a player has no room, and says whether neither has.
    pub(super) fn turned_away_by(&mut self, player: PlayerKey) -> bool {
        self.full.replace(player).is_some_and(|other| other != player)
    }

    pub(super) fn receive(&mut self, items: &[Item], now: Time) -> Result<bool, Invalid> {
        let log = match (&mut self.log, items.first()) {
            (Some(log), _) => log,
            (None, Some(Item::Header { header, .. })) if header.body.id() == self.game => {
                self.players = [0, 1].map(|seat| header.body.players[seat].key);
                self.log.insert(Log::new(header.body.clone())?)
            }
            (None, Some(Item::Header { .. })) => return Err(Invalid::OtherGame),
            (None, _) => return Err(Invalid::Gap),
        };
        let grew = items.iter().try_fold(false, |grew, item| Ok(log.insert(item)? || grew));
        self.turn.follow(log.position(), now);
        grew
    }
}

impl Node {
    /// Watches a game whose log comes from its server, by [`Node::hear_broadcast`].
    #[doc(hidden)]
    pub fn watch_broadcast(&mut self, game: GameId, now: Time) -> Result<(), Denied> {
        self.now = now;
        if self.hall.is_playing() {
            return Err(Denied::Busy);
        }
        if self.table(game).is_some() {
            return Err(Denied::NotNow);
        }
        self.hall.withdraw();
        // Until the header names the players, no peer is one of them.
        self.watch = Some(Watch::new(game, [self.key; 2], now));
        self.advance();
        Ok(())
    }

    /// Takes the server's log of the watched game, which last grew `turn` ago.
    #[doc(hidden)]
    pub fn hear_broadcast(&mut self, log: &Log, turn: Duration, now: Time) {
        self.now = now;
        let Some(watch) = self.watch.as_mut().filter(|watch| watch.game == log.id()) else {
            return;
        };
        let head = watch.log.as_ref().map(|held| held.position().head);
        if watch.receive(log.items(), now).is_ok() && head != Some(watch.turn.after) {
            watch.turn.at = now.before(turn);
        }
        self.advance();
    }

    fn spectators_of(hall: &Hall, game: GameId) -> impl Iterator<Item = PlayerKey> {
        let watching =
            hall.present().filter(move |(_, peer)| peer.status == Status::Watching(game));
        watching.map(|(key, _)| key)
    }

    pub(super) fn serve_audiences(&mut self) {
        for table in &mut self.tables {
            let (log, opponent) = (table.game.log(), table.game.opponent());
            if log.has_started() && !log.header().terms.private {
                let wanting: Vec<_> = Self::spectators_of(&self.hall, log.id()).collect();
                table.gallery.admit(log.id(), &wanting, &mut self.out);
                table.gallery.advance(&table.game, self.now, &mut self.out);
            }
            let readers: Vec<_> = table.gallery.spectators().chain([opponent]).collect();
            table.chat.deliver(log.id(), &readers, &mut self.out);
        }
        if let Some(watch) = &mut self.watch {
            let is_over = watch.log.as_ref().is_some_and(Log::is_final);
            let players = watch.players.into_iter().filter(|_| is_over);
            let others = Self::spectators_of(&self.hall, watch.game);
            let others = others.filter(|peer| !watch.players.contains(peer));
            let readers: Vec<_> = others.chain(players).collect();
            watch.chat.deliver(watch.game, &readers, &mut self.out);
        }
    }
}
