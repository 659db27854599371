//! Keeping every copy in step with those of the peers. It is all by comparing what is held, so a
//! frame that is lost, repeated or late does no harm.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{EventId, PlayerKey, Signable, Time};

use super::{
    fetch::{Fetch, answer},
    held::Held,
    links::Links,
    message::{Batch, Message, size_of_record},
    room::Room,
};
use crate::{Dossier, Fault, Taken, signed::Record};

/// The debt for a record that no honest app sends, or that makes the journal be replayed.
const PENALTY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Exchange {
    pub(super) room: Room,
    pub(super) links: Links,
    fetches: BTreeMap<EventId, Fetch>,
}

impl Exchange {
    pub(super) fn part_with(&mut self, peer: PlayerKey) {
        self.room.remove(peer);
        self.links.close(peer);
        self.fetches.values_mut().for_each(|fetch| fetch.forget(peer));
    }

    pub(super) fn receive(&mut self, peer: PlayerKey, frame: &[u8], held: &mut Held, now: Time) {
        for (message, bytes) in Message::all_in(frame) {
            let outlet = self.links.listen_to(peer);
            let Some(outlet) = outlet.filter(|outlet| outlet.has_credit(now)) else { return };
            outlet.charge_bytes(bytes, now);
            match message {
                Message::Status { sent_at, wants_yours, bulletins } => {
                    let change = self.room.hear(peer, sent_at, bulletins, now);
                    if wants_yours || change.offers_more {
                        outlet.owe_status(now);
                    }
                    for event in change.events {
                        held.all.get_mut(&event).into_iter().for_each(|it| it.mark_stale());
                    }
                }
                Message::Ask { event, holds, games } => {
                    let Some(tournament) = held.all.get(&event) else { continue };
                    let frame = answer(tournament.replica.dossier(), &holds, &games).to_frame();
                    outlet.charge_bytes(frame.len(), now);
                    outlet.send(frame);
                }
                Message::Records { event, batch, records } if held.wants(event, peer) => {
                    self.take_records(peer, (event, batch), &records, held, now);
                }
                Message::Records { .. } => {}
            }
        }
    }

    /// Asks for what is lacking of each tournament that is held or offered.
    pub(super) fn fetch(&mut self, offered: &BTreeSet<EventId>, held: &Held, now: Time) {
        let spoken_of = held.all.keys().filter(|&&it| self.room.bulletins(it).next().is_some());
        let events: BTreeSet<EventId> = spoken_of.chain(offered).copied().collect();
        self.fetches.retain(|event, _| events.contains(event));
        for event in events {
            let own = held.all.get(&event).map(|it| (it.replica.dossier(), it.replica.holding()));
            // For one that is held, the answer is the same for every peer, and takes some counting.
            let wants_more = own.is_some() && held.wants(event, PlayerKey([0; 32]));
            let peers = self.room.bulletins(event).filter(|(peer, theirs)| {
                wants_more || (own.is_none() && theirs.is_offered && held.wants(event, *peer))
            });
            let peers = peers.map(|(peer, theirs)| (peer, theirs.holding));
            let fetch = self.fetches.entry(event).or_default();
            if let Some((peer, ask)) = fetch.next_ask(event, own, peers, now) {
                self.links.tell(peer, &ask);
            }
        }
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.fetches.values().filter_map(Fetch::deadline).min()
    }

    fn take_records(
        &mut self,
        peer: PlayerKey,
        (event, batch): (EventId, Batch),
        records: &[Record],
        held: &mut Held,
        now: Time,
    ) {
        let (Some(outlet), fetch) =
            (self.links.listen_to(peer), self.fetches.entry(event).or_default())
        else {
            return;
        };
        if let (None, Some(Record::Charter(charter))) = (held.all.get(&event), records.first())
            && fetch.has_asked(peer)
        {
            match Dossier::new(charter.clone()) {
                Ok(dossier) if dossier.id() == event => held.add_seen(dossier, peer),
                _ => outlet.charge(PENALTY, now),
            }
        }
        let Some(tournament) = held.all.get_mut(&event) else { return };
        let (head, mut reached, mut has_added) = (tournament.replica.dossier().head(), None, false);
        tournament.replica.take_batch(|take| {
            for record in records {
                outlet.charge_bytes(0, now);
                match take(record) {
                    // It may have been verified for nothing, so it counts twice.
                    Ok(Taken::Nothing) => outlet.charge_bytes(size_of_record(record), now),
                    Ok(Taken::Added | Taken::Rival) => has_added = true,
                    Ok(Taken::NewRival) => {
                        has_added = true;
                        outlet.charge(PENALTY, now);
                    }
                    // Of a game whose round is missing here. Those after it may be of others.
                    Err(Fault::Gap) if matches!(record, Record::Game(_)) => {}
                    Err(Fault::Gap) if batch == Batch::News => return fetch.note_gap(peer),
                    Err(Fault::Gap) => return,
                    Err(_) => return outlet.charge(PENALTY, now),
                }
                if let Record::Posting(posting, _) = record {
                    reached = Some((posting.body.number, posting.body.hash(event)));
                }
                if !outlet.has_credit(now) {
                    return;
                }
            }
        });
        if batch != Batch::News {
            fetch.note_answer(peer, batch, reached, has_added);
        }
        if tournament.replica.dossier().head() != head {
            tournament.note_postings(batch == Batch::News, now);
        }
    }
}
