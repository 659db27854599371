//! Keeping every copy in step with those of the peers. It is all by comparing what is held, so a
//! frame that is lost, repeated or late does no harm.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{EventId, PlayerKey, Signable, Signed, Time};

use super::{
    copies::Copies,
    fetch::{Fetch, answer},
    links::Links,
    message::{Batch, Message, is_full, size_of_record},
    peers::Peers,
};
use crate::{
    Dossier, Fault, Taken,
    signed::{Posting, Record, Step},
};

/// The debt for a record that no honest app sends, or that makes the journal be replayed. A long
/// journal adds to it.
const PENALTY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Exchange {
    pub(super) peers: Peers,
    pub(super) links: Links,
    fetches: BTreeMap<EventId, Fetch>,
}

impl Exchange {
    pub(super) fn part_with(&mut self, peer: PlayerKey) {
        self.peers.remove(peer);
        self.links.close(peer);
        self.fetches.values_mut().for_each(|fetch| fetch.forget(peer));
    }

    pub(super) fn receive(
        &mut self,
        peer: PlayerKey,
        frame: &[u8],
        copies: &mut Copies,
        now: Time,
    ) {
        for (message, bytes) in Message::all_in(frame) {
            if matches!(message, Message::Ask { event, .. } if !self.links.may_tell(peer, event)) {
                continue;
            }
            let outlet = self.links.listen_to(peer);
            let Some(outlet) = outlet.filter(|outlet| outlet.has_credit(now)) else { return };
            outlet.charge_bytes(bytes, now);
            match message {
                Message::Status { sent_at, wants_yours, bulletins } => {
                    let change = self.peers.hear(peer, sent_at, bulletins, now);
                    if wants_yours || change.offers_more {
                        outlet.owe_status(now);
                    }
                    for event in change.events {
                        copies.all.get_mut(&event).into_iter().for_each(|it| it.mark_stale());
                    }
                }
                Message::Ask { event, holds, games } => {
                    let Some(tournament) = copies.all.get(&event) else { continue };
                    let frame = answer(tournament.replica.dossier(), &holds, &games).to_frame();
                    outlet.charge_bytes(frame.len(), now);
                    outlet.send(frame);
                }
                Message::Records { event, batch, records } if copies.wants(event, peer) => {
                    self.take_records(peer, (event, batch), &records, copies, now);
                }
                Message::Records { .. } => {}
                Message::Ending { event, log } => {
                    let taken = copies.all.get_mut(&event).map(|it| it.take_ending(peer, &log));
                    if !matches!(taken, None | Some(Ok(()) | Err(Fault::Gap))) {
                        outlet.charge(PENALTY, now);
                    }
                }
            }
        }
    }

    /// Asks for what is lacking of each tournament that is held or offered.
    pub(super) fn fetch(&mut self, offered: &BTreeSet<EventId>, copies: &Copies, now: Time) {
        let spoken_of = copies.all.keys().filter(|&&it| self.peers.bulletins(it).next().is_some());
        let events: BTreeSet<EventId> = spoken_of.chain(offered).copied().collect();
        self.fetches.retain(|event, _| events.contains(event));
        for event in events {
            let own = copies.all.get(&event).map(|it| (it.replica.dossier(), it.replica.holding()));
            // For one that is held, the answer is the same for every peer, and takes some counting.
            let wants_more = own.is_some() && copies.wants(event, PlayerKey([0; 32]));
            let peers = self.peers.bulletins(event).filter(|(peer, theirs)| {
                wants_more || (own.is_none() && theirs.is_offered && copies.wants(event, *peer))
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
        copies: &mut Copies,
        now: Time,
    ) {
        let (Some(outlet), fetch) =
            (self.links.listen_to(peer), self.fetches.entry(event).or_default())
        else {
            return;
        };
        if let (None, Some(Record::Charter(charter))) = (copies.all.get(&event), records.first())
            && fetch.has_asked(peer)
        {
            match Dossier::new(charter.clone()) {
                Ok(dossier) if dossier.id() == event => copies.add_seen(dossier, peer),
                _ => outlet.charge(PENALTY, now),
            }
        }
        let Some(tournament) = copies.all.get_mut(&event) else { return };
        let (head, mut reached, mut has_added) = (tournament.replica.dossier().head(), None, false);
        let penalty = PENALTY + Duration::from_millis(head.0.into());
        tournament.replica.take_batch(|take| {
            for record in records {
                outlet.charge(work_for(record), now);
                match take(record) {
                    // It may have been verified for nothing, so it counts twice.
                    Ok(Taken::Nothing) => outlet.charge_bytes(size_of_record(record), now),
                    Ok(Taken::Added | Taken::Rival) => has_added = true,
                    Ok(Taken::NewRival) => {
                        has_added = true;
                        outlet.charge(penalty, now);
                    }
                    // Of a game whose round is missing here. Those after it may be of others.
                    Err(Fault::Gap) if matches!(record, Record::Game(_)) => {}
                    Err(Fault::Gap) if batch == Batch::News => return fetch.note_gap(peer),
                    Err(Fault::Gap) => return,
                    Err(_) => return outlet.charge(penalty, now),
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
            let goes_on = batch == Batch::Part && is_full(records);
            fetch.note_answer(peer, reached, goes_on, has_added);
        }
        if tournament.replica.dossier().head() != head {
            tournament.note_postings(batch == Batch::News, now);
        }
    }
}

/// Beyond its bytes. A round is checked against all before it.
fn work_for(record: &Record) -> Duration {
    Duration::from_millis(match record {
        Record::Posting(Signed { body: Posting { number, step: Step::Round(_), .. }, .. }, _) => {
            1 + u64::from(*number / 200).min(100)
        }
        _ => 1,
    })
}
