//! Getting what other copies of a tournament hold and this one lacks, from one peer at a time.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use wuzi_protocol::{EventId, Hash, PlayerKey, Time, encoding::encode};

use super::message::{Batch, Holding, Message, fill};
use crate::{Dossier, Proof, signed::Record};

/// After this, another peer is asked. A late answer is still taken.
const PATIENCE: Duration = Duration::from_millis(1500);
/// Before a peer is asked again, if what they hold has changed since, and if it has not.
const REST_IF_CHANGED: Duration = Duration::from_millis(300);
const REST: Duration = Duration::from_secs(4);
const MAX_PLACES: usize = 32;
const MAX_GAMES_LISTED: usize = 16_384;

#[derive(Default)]
struct Source {
    /// When they were last asked, and what they had said that they held.
    asked: Option<(Time, Holding)>,
    /// The last posting that they sent.
    reached: Option<(u32, Hash)>,
    /// They have shown that they hold more, whatever their status says.
    has_more: bool,
}

#[derive(Default)]
pub(super) struct Fetch {
    awaited: Option<(PlayerKey, Time)>,
    /// Who is in the middle of an answer. Another's branch would take the place of theirs.
    continued: Option<PlayerKey>,
    sources: BTreeMap<PlayerKey, Source>,
    wake_at: Option<Time>,
}

impl Fetch {
    pub(super) fn deadline(&self) -> Option<Time> {
        self.wake_at
    }

    pub(super) fn has_asked(&self, peer: PlayerKey) -> bool {
        self.sources.get(&peer).is_some_and(|source| source.asked.is_some())
    }

    pub(super) fn forget(&mut self, peer: PlayerKey) {
        self.sources.remove(&peer);
        self.awaited.take_if(|(asked, _)| *asked == peer);
    }

    /// The peer sent news that follows something missing here.
    pub(super) fn note_gap(&mut self, peer: PlayerKey) {
        self.sources.entry(peer).or_default().has_more = true;
    }

    /// `goes_on` says that the batch was full, and is not the last. Only one that also brought
    /// something keeps its sender the turn.
    pub(super) fn note_answer(
        &mut self,
        peer: PlayerKey,
        reached: Option<(u32, Hash)>,
        goes_on: bool,
        has_added: bool,
    ) {
        let source = self.sources.entry(peer).or_default();
        source.has_more = goes_on && reached > source.reached;
        source.reached = reached.or(source.reached);
        if self.awaited.take_if(|(asked, _)| *asked == peer).is_some() {
            self.continued = (goes_on && has_added).then_some(peer);
        }
    }

    /// Whom to ask now, and what. `own` is this copy with its holding, if there is one yet.
    pub(super) fn next_ask(
        &mut self,
        event: EventId,
        own: Option<(&Dossier, Holding)>,
        peers: impl Iterator<Item = (PlayerKey, Holding)>,
        now: Time,
    ) -> Option<(PlayerKey, Message)> {
        self.awaited.take_if(|(_, until)| *until <= now);
        self.wake_at = self.awaited.map(|(_, until)| until);
        if self.awaited.is_some() {
            return None;
        }
        let continued = self.continued.take();
        let candidates = peers.filter_map(|(peer, theirs)| {
            let source = self.sources.get(&peer);
            let has_more = source.is_some_and(|source| source.has_more);
            let differs = own.is_none_or(|(dossier, own)| {
                !dossier.knows(theirs.head)
                    || (theirs.head == own.head && theirs.beside.is_some() && theirs != own)
            });
            let due = match source.and_then(|source| source.asked) {
                _ if continued == Some(peer) => return Some((Time(0), peer, theirs)),
                Some((at, was)) if was == theirs && !has_more => at + REST,
                Some((at, _)) => at + REST_IF_CHANGED,
                // Keys cost nothing, so strangers wait until every entrant has had a turn.
                None if own.is_some_and(|(it, _)| it.state().entrant(peer).is_some()) => Time(1),
                None => Time(2),
            };
            (has_more || differs).then_some((due, peer, theirs))
        });
        let (due, peer, theirs) = candidates.min_by_key(|(due, ..)| *due)?;
        self.wake_at = Some(if now < due { due } else { now + PATIENCE });
        if now < due {
            return None;
        }
        self.awaited = Some((peer, now + PATIENCE));
        let source = self.sources.entry(peer).or_default();
        (source.asked, source.has_more) = (Some((now, theirs)), false);
        let dossier = own.map(|(dossier, _)| dossier);
        let holds = dossier.map(|it| places(it, source.reached)).unwrap_or_default();
        let games = dossier.into_iter().flat_map(Dossier::unposted).map(short_name);
        Some((peer, Message::Ask { event, holds, games: games.take(MAX_GAMES_LISTED).collect() }))
    }
}

/// The head and ever sparser postings before it, one of which another branch must share.
fn places(dossier: &Dossier, reached: Option<(u32, Hash)>) -> Vec<(u32, Hash)> {
    let (journal, (count, _)) = (dossier.journal(), dossier.head());
    let numbers = (0..u32::BITS).map_while(|step| count.checked_sub((1 << step) - 1)).chain([0]);
    let own = numbers.filter_map(|number| Some((number, journal.hash_at(number)?)));
    own.chain(reached.filter(|&place| dossier.knows(place))).collect()
}

fn short_name(proof: &Proof) -> [u8; 8] {
    Hash::of(&encode(&proof.finding())).0.first_chunk().copied().unwrap_or_default()
}

/// The first batch of what the asker lacks.
pub(super) fn answer(dossier: &Dossier, holds: &[(u32, Hash)], games: &[[u8; 8]]) -> Message {
    let journal = dossier.journal();
    let shared = holds.iter().take(MAX_PLACES).filter(|&&place| journal.holds(place));
    let shared = shared.map(|(number, _)| *number as usize).max();
    let charter = shared.is_none().then(|| Record::Charter(journal.charter().clone()));
    let postings = journal.lines()[shared.unwrap_or(0)..].iter().map(|line| line.record());
    let held: HashSet<_> = games.iter().collect();
    let unposted = dossier.unposted().filter(|proof| !held.contains(&short_name(proof)));
    let unposted = unposted.map(|proof| Record::Game(proof.bytes().into()));
    let mut lacking =
        charter.into_iter().chain(postings).chain(dossier.fork_record()).chain(unposted);
    let records = fill(&mut lacking);
    let batch = if lacking.next().is_some() { Batch::Part } else { Batch::Rest };
    Message::Records { event: dossier.id(), batch, records }
}
