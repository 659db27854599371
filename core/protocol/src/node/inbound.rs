//! What a node does with its peers' messages.

use super::{Node, context, link::Cost};
use crate::{
    ChatText, DropReason, Effect, GameId, Notice, PlayerKey, Status, Time,
    chat::GameChat,
    log::{Invalid, Item},
    wire::Message,
};

impl Node {
    /// Takes a message. One from a peer who is not [connected](Node::connected) is ignored.
    pub fn receive(&mut self, peer: PlayerKey, message: Message, now: Time) {
        self.now = now;
        let Some(health) = self.links.get_mut(&peer) else { return };
        let is_heartbeat = matches!(message, Message::Ping(_) | Message::Pong(_));
        let cost = match message {
            Message::Ping(token) => {
                self.out.send(peer, Message::Pong(token));
                Cost::Plain
            }
            Message::Pong(token) => {
                let before = health.link;
                health.pong(token, now);
                let differs = health.link != before;
                self.has_changed |= differs && self.companions().contains(&peer);
                Cost::Plain
            }
            message => self.route(peer, message),
        };
        let is_abusive = self.links.get_mut(&peer).is_some_and(|health| !health.hear(cost, now));
        if is_abusive {
            self.drop_peer(peer, DropReason::Abusive);
        }
        if is_abusive || !is_heartbeat {
            self.advance();
        }
    }

    /// The table at which `peer` is the opponent in `game`.
    fn table_with(&self, game: GameId, peer: PlayerKey) -> Option<usize> {
        self.table(game).filter(|&index| self.tables[index].game.opponent() == peer)
    }

    fn route(&mut self, peer: PlayerKey, message: Message) -> Cost {
        let watches = |game| self.watch.as_ref().is_some_and(|watch| watch.is_fed_by(game, peer));
        match message {
            Message::Standing { stamp, waited_ms, standing } => {
                self.hall.hear(peer, stamp, waited_ms, *standing, context!(self));
            }
            Message::Items { game, items } => return self.receive_items(peer, game, &items),
            Message::Resend(game) => {
                if let Some(index) = self.table_with(game, peer) {
                    self.tables[index].game.send_everything(context!(self));
                } else if let Some(index) = self.table(game) {
                    self.tables[index].gallery.resend_to(peer);
                }
                return Cost::Heavy;
            }
            Message::Unknown(game) => match self.table_with(game, peer) {
                Some(index) if self.tables[index].game.log().awaits_ruling() => {}
                Some(index) if !self.tables[index].game.log().has_started() => {
                    self.give_up_start(index)
                }
                Some(index) => self.tables[index].game.disowned(context!(self)),
                None => {}
            },
            Message::Stance { game, stamp, stance } => {
                if let Some(index) = self.table_with(game, peer) {
                    self.tables[index].game.hear_stance(stamp, *stance, context!(self));
                } else if stance.holds.is_some() && !stance.settled {
                    self.out.push(Effect::Recall { game, peer });
                    return Cost::Heavy;
                }
            }
            Message::Turn { game, after, elapsed_ms } => {
                if let Some(index) = self.table_with(game, peer) {
                    self.tables[index].game.hear_turn(after, elapsed_ms, self.now);
                } else if let Some(watch) = self.watch.as_mut().filter(|w| w.is_fed_by(game, peer))
                {
                    watch.turn.adopt(after, elapsed_ms, self.now);
                }
            }
            Message::Chat { game, lines } => return self.receive_chat(peer, game, lines),
            Message::Crowded(game) if watches(game) => {
                // The other player may have room.
                if self.watch.take_if(|watch| watch.turned_away_by(peer)).is_some() {
                    self.out.notify(Notice::TooManySpectators);
                }
            }
            Message::Crowded(_) | Message::Ping(_) | Message::Pong(_) => {}
        }
        Cost::Plain
    }

    fn receive_items(&mut self, peer: PlayerKey, game: GameId, items: &[Item]) -> Cost {
        let verdict = if let Some(index) = self.table_with(game, peer) {
            let table = &mut self.tables[index];
            let grew = table.game.receive(items, context!(self));
            // A claimant who has left must learn that the opponent is back.
            table.is_open |= grew == Ok(true) && !table.game.log().is_final();
            grew
        } else if let Some(watch) = self.watch.as_mut().filter(|watch| watch.is_fed_by(game, peer))
        {
            watch.receive(items, self.now)
        } else if let [item @ Item::Header { seat, header }] = items
            && header.body.id() == game
            && header.body.players[*seat].key == peer
            && self.hall.asked_for(peer, &header.body)
        {
            self.sign_up(header.body.clone(), Some(item)).map(|()| true)
        } else {
            self.out.push(Effect::Recall { game, peer });
            return Cost::Heavy;
        };
        match verdict {
            Ok(true) => Cost::Free,
            Ok(false) => Cost::Plain,
            Err(Invalid::Gap) => {
                self.out.send(peer, Message::Resend(game));
                Cost::Heavy
            }
            Err(reason) => {
                self.out.notify(Notice::ItemRefused { from: peer, reason });
                Cost::Rubbish
            }
        }
    }

    fn receive_chat(
        &mut self,
        author: PlayerKey,
        game: GameId,
        lines: Vec<(u64, ChatText)>,
    ) -> Cost {
        if !GameChat::is_plausible_batch(lines.len()) {
            return Cost::Rubbish;
        }
        let header = self.log(game).map(|log| log.header());
        let as_player =
            header.and_then(|header| Some(&header.players[header.seat_of(author)?].name));
        let presence = self.hall.presence_of(author);
        let speaker = match (as_player, presence) {
            (Some(name), _) => Some((name.clone(), false)),
            (None, _) if header.is_some_and(|header| header.terms.private) => None,
            (None, Some(presence)) if presence.status == Status::Watching(game) => {
                Some((presence.name.clone(), true))
            }
            // A player's lines can reach a new spectator before the header does.
            (None, Some(presence)) => (self.watch.as_ref())
                .filter(|watch| watch.is_fed_by(game, author))
                .map(|_| (presence.name.clone(), false)),
            (None, None) => None,
        };
        if let Some((name, by_spectator)) = speaker.filter(|_| !self.blocked.contains(&author))
            && let Some(chat) = self.chat_mut(game)
        {
            chat.hear((author, name), by_spectator, lines);
        }
        Cost::Heavy
    }

    pub(super) fn chat_mut(&mut self, game: GameId) -> Option<&mut GameChat> {
        match self.table(game) {
            Some(index) => Some(&mut self.tables[index].chat),
            None => self.watch.as_mut().filter(|watch| watch.game == game).map(|w| &mut w.chat),
        }
    }
}
