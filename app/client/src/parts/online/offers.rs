//! Offers of an online rematch. One travels as the hall's request for a rematch, but only the
//! server can make the game, so the node never sees it: it would sign a game of its own.

use std::collections::BTreeMap;

use wuzi_protocol::{
    GameId, HallView, Node, PlayerKey, Purpose, Request, TableView, wire::Message,
};

/// The game after which each opponent asks for another.
#[derive(Default)]
pub(super) struct Offers(BTreeMap<PlayerKey, GameId>);

impl Offers {
    pub(super) fn take(&mut self, peer: PlayerKey, message: &mut Message, node: &Node) {
        let Message::Standing { standing, .. } = message else { return };
        self.0.remove(&peer);
        if let Some(game) = standing.request.as_ref().and_then(|it| online_game_before(it, node)) {
            standing.request = None;
            self.0.insert(peer, game);
        }
    }

    /// Drops those that are not from a linked opponent at one of these tables.
    pub(super) fn keep_those_for(&mut self, tables: &[TableView]) {
        self.0.retain(|&peer, game| {
            let table = tables.iter().find(|table| table.id == *game && table.seat.is_some());
            table.and_then(|table| table.links[table.header.seat_of(peer)?]).is_some()
        });
    }

    pub(super) fn is_made_after(&self, game: GameId) -> bool {
        self.0.values().any(|after| *after == game)
    }
}

/// Whether this player holds out such an offer.
pub(super) fn is_offering(hall: &HallView, node: &Node) -> bool {
    hall.asking.as_ref().is_some_and(|(_, request)| online_game_before(request, node).is_some())
}

fn online_game_before(request: &Request, node: &Node) -> Option<GameId> {
    let Purpose::Rematch(game) = request.purpose else { return None };
    node.log(game)?.header().pairing().map(|_| game)
}
