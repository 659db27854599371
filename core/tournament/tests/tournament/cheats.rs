//! What a dishonest entrant or director sends beside their app.

use rand::{RngExt, seq::IndexedRandom};
use wuzi_protocol::{Hash, Identity, Nonce, Time};
use wuzi_rules::Seat;
use wuzi_tournament::{
    Dossier, Format, Proof, Tournaments,
    message::{Batch, Bulletin, Holding, Message, Stance},
    signed::{Record, Step},
};

use crate::{
    script::{application, charter, game_record, identity, plan, posting, resigned, up_to},
    world::World,
};

pub fn news(dossier: &Dossier, records: Vec<Record>) -> Vec<u8> {
    Message::Records { event: dossier.id(), batch: Batch::News, records }.to_frame()
}

pub fn offer(dossier: &Dossier, stance: Stance) -> Bulletin {
    let holding = Holding { head: dossier.head(), beside: None };
    Bulletin { event: dossier.id(), is_offered: true, holding, stance }
}

pub fn status(bulletins: Vec<Bulletin>, sent_at: Time) -> Vec<u8> {
    Message::Status { sent_at, wants_yours: false, bulletins }.to_frame()
}

fn tell_some(world: &mut World, from: usize, frame: &[u8]) {
    for to in (0..world.machines.len()).filter(|&to| to != from) {
        if world.random.random_bool(0.7) {
            world.inject(from, to, frame.into());
        }
    }
}

/// A certified game between the players of the last leg, which is not that leg's, and the leg's id.
fn friendly_game(world: &World, dossier: &Dossier) -> Option<(Proof, wuzi_protocol::GameId)> {
    let game = dossier.view().rounds.last()?.encounters[0].legs.last()?.game;
    let mut header = dossier.header(game)?;
    header.players[0].nonce = Nonce([3; 32]);
    let keys: Vec<Identity> = world.machines.iter().map(|it| it.identity.clone()).collect();
    Some((Proof::of(&resigned(header, &keys, &[Seat::First]))?, game))
}

/// `victim` never asks to enter. Returns the trick's name.
pub fn as_entrant(world: &mut World, cheat: usize, victim: usize) -> Option<&'static str> {
    let (dossier, own) = (world.dossier(cheat)?.clone(), world.machines[cheat].identity.clone());
    let now = world.now(cheat);
    let (trick, frame) = match world.random.random_range(0..7) {
        0 => (
            "garbage",
            (0..world.random.random_range(0..300)).map(|_| world.random.random()).collect(),
        ),
        1 => ("replayed", world.overheard.choose(&mut world.random)?.2.clone()),
        2 => {
            let huge = Record::Game(vec![1; Tournaments::MAX_FRAME_BYTES - 100]);
            ("oversized", news(&dossier, vec![huge]))
        }
        3 if dossier.view().director.key != own.key() => {
            let close = posting(&dossier, &own, Step::Close { is_early: true });
            ("forged", news(&dossier, vec![Record::Posting(close, None)]))
        }
        4 => {
            let (proof, _) = friendly_game(world, &dossier)?;
            ("friendly", news(&dossier, vec![game_record(&proof.log())]))
        }
        5 => {
            let theirs = application(&world.machines[victim].identity, "victim", 1, true);
            let stance =
                Stance { application: Some(own.sign(dossier.id(), theirs)), ..Stance::default() };
            ("impostor", status(vec![offer(&dossier, stance)], now))
        }
        _ => {
            let mut boast = offer(&dossier, Stance::default());
            boast.holding = Holding { head: (9999, Hash([9; 32])), beside: Some(Hash([8; 32])) };
            let others =
                (0..40).map(|seed| charter(&identity(99), plan(Format::Knockout, 1), seed));
            let others = others.map(|it| offer(&Dossier::new(it).unwrap(), Stance::default()));
            ("boast", status([boast].into_iter().chain(others.take(5)).collect(), now))
        }
    };
    tell_some(world, cheat, &frame);
    Some(trick)
}

/// Machine 0 signs behind its app's back, whether or not it still directs.
pub fn as_director(world: &mut World, victim: usize) -> Option<&'static str> {
    let (dossier, own) = (world.dossier(0)?.clone(), world.machines[0].identity.clone());
    let (trick, records) = match world.random.random_range(0..4) {
        0 => {
            let (proof, game) = friendly_game(world, &dossier)?;
            let result = posting(&dossier, &own, Step::Result { game, proof: proof.hash() });
            ("false-result", vec![Record::Posting(result, Some(proof.bytes().into()))])
        }
        1 => {
            let theirs = application(&world.machines[victim].identity, "victim", 1, true);
            let grant = posting(&dossier, &own, Step::Grant(own.sign(dossier.id(), theirs)));
            ("unsigned-admission", vec![Record::Posting(grant, None)])
        }
        _ => {
            let mut branch = up_to(&dossier, world.random.random_range(0..=dossier.head().0));
            let (date, pauses) = (world.now(0).0 / 1000, 2 * world.random.random_range(1..12));
            let mut post = |is_on| branch.post(&own, Step::Pause(is_on), None, date).ok();
            ("branch", (0..pauses).map(|count| post(count % 2 == 0)).collect::<Option<_>>()?)
        }
    };
    tell_some(world, 0, &news(&dossier, records));
    Some(trick)
}
