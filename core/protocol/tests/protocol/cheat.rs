//! What a dishonest player can make with their own key and all that they have overheard.

use rand::{RngExt, seq::IndexedRandom};
use wuzi_protocol::{
    GameId, Signed,
    log::{Action, Claim, Consent, Entry, Item, Log, Statement, StatementKind},
    wire::Message,
};
use wuzi_rules::Move;

use crate::world::{World, log_of};

/// Cuts the log at a random point and signs something there: a fork, an agreement with a consent
/// that is stale or was passed over, a false claim, or a resignation that may pass for an abort.
/// Returns the cut log and the forgery, which need not be valid.
pub fn forge(world: &mut World, cheat: usize, game: GameId) -> Option<(Log, Item)> {
    let consents = consents_received(world, cheat, game);
    let (peer, random) = (&world.peers[cheat], &mut world.random);
    let items = &peer.disk.get(&game).filter(|stored| stored.items.len() >= 2)?.items;
    let consent = consents.choose(random).cloned();
    let offered_at = consent.as_ref().and_then(|consent| {
        items.iter().position(|i| matches!(i, Item::Entry(e) if e.body.after == consent.body.after))
    });
    let kept = match random.random_range(0..3) {
        0 => items.len(),
        1 => offered_at.unwrap_or(items.len()),
        _ => random.random_range(2..=items.len()),
    };
    let log = if kept == items.len() { peer.disk[&game].log() } else { log_of(&items[..kept]) };
    let (seat, position) = (log.header().seat_of(peer.key)?, log.position());
    let entry = |action| {
        let entry = Entry { seq: position.seq + 1, after: position.head, action, spent_ms: 1 };
        Item::Entry(peer.identity.sign(game, entry))
    };
    let statement = |kind| {
        Item::Statement(peer.identity.sign(game, Statement { seat, after: position.head, kind }))
    };
    let item = match (random.random_range(0..8), consent) {
        (0..4, Some(consent)) => entry(Action::Agreed(consent)),
        (0..2 | 4, _) => {
            entry(Action::Move(Move::Place(position.game.board().empty_points().last()?)))
        }
        (5, _) => statement(StatementKind::Seal),
        (6, _) => statement(StatementKind::Resignation),
        _ => statement(StatementKind::Claim(Claim::Absent)),
    };
    Some((log, item))
}

fn consents_received(world: &World, cheat: usize, of: GameId) -> Vec<Signed<Consent>> {
    let received = world.overheard.iter().filter(|(_, to, _)| *to == cheat);
    let consents = received.filter_map(|(_, _, message)| match message {
        Message::Stance { game, stance, .. } if *game == of => stance.consent.clone(),
        _ => None,
    });
    consents.collect()
}
