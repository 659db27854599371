//! What is said of one ladder to each peer. Only an insider gets a digest or an answer.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{PlayerKey, Time, encoding::encode};

use crate::{
    Ledger, Note,
    frame::{BATCH_BYTES, BATCH_GAMES, Digest, Frame, Outbox, PAGE_MARKS, Question},
    pulls::Pulls,
};

/// An exclusion and a declaration, for each of two keys.
const MAX_GREETING_NOTES: usize = 4;
/// The least time between two changed digests, and the same during a long fetch.
const DIGEST_GAP: Duration = Duration::from_secs(1);
const FETCHING_DIGEST_GAP: Duration = Duration::from_secs(10);
/// Fewer missing games than this arrive too soon to be worth a word.
const LONG_FETCH: usize = 20;
/// One peer is sent a megabyte a second, and this much of it ahead of time.
const TIME_PER_BYTE: Duration = Duration::from_micros(1);
const BURST: Duration = Duration::from_secs(16);

/// The peers around one ladder.
#[derive(Clone, Copy)]
pub(crate) struct Audience<'a> {
    pub(crate) present: &'a BTreeSet<PlayerKey>,
    /// Whether that peer announces this ladder, and so knows its id.
    pub(crate) announces: &'a dyn Fn(PlayerKey) -> bool,
}

pub(crate) struct Exchange {
    own: PlayerKey,
    contacts: BTreeMap<PlayerKey, Contact>,
    pulls: Pulls,
    digest_changed_at: Time,
}

/// A peer who is known to know of the ladder.
#[derive(Default)]
struct Contact {
    was_greeted: bool,
    greeting: Option<Vec<Note>>,
    told: Option<Digest>,
    /// Only their latest is answered.
    question: Option<(u32, Question)>,
    /// When all that they have been sent is paid for.
    in_debt_until: Time,
}

impl Exchange {
    pub(crate) fn new(own: PlayerKey) -> Self {
        let (contacts, pulls) = Default::default();
        Self { own, contacts, pulls, digest_changed_at: Time::default() }
    }

    pub(crate) fn forget(&mut self, peer: PlayerKey) {
        self.contacts.remove(&peer);
        self.pulls.forget(peer);
    }

    /// Says everything to that peer again, since a frame may have been dropped.
    pub(crate) fn repeat(&mut self, peer: PlayerKey) {
        if let Some(contact) = self.contacts.get_mut(&peer) {
            (contact.greeting, contact.told) = (None, None);
        }
    }

    /// The games held and known of, during a long fetch.
    pub(crate) fn fetching(&self, ledger: &Ledger) -> Option<(usize, usize)> {
        let (held, known) = (ledger.games().len(), self.pulls.games_known_of());
        (known >= held + LONG_FETCH).then_some((held, known))
    }

    pub(crate) fn receive(
        &mut self,
        peer: PlayerKey,
        frame: Frame,
        ledger: &mut Ledger,
        now: Time,
    ) {
        let contact = self.contacts.entry(peer).or_default();
        match frame {
            Frame::Greeting { notes, is_first, .. } => {
                let notes = notes.into_iter().take(MAX_GREETING_NOTES);
                let mut notes = notes.filter(|note| [peer, self.own].contains(&note.key()));
                // A forgery costs its sender the rest of the frame, and nothing else.
                let _ = notes.try_for_each(|note| ledger.add_note(note).map(drop));
                if is_first {
                    self.repeat(peer);
                }
            }
            Frame::Digest { digest, .. } => self.pulls.hear(peer, digest),
            Frame::Ask { number, question, .. } => contact.question = Some((number, question)),
            Frame::Answer { number, answer, .. } => {
                self.pulls.take_answer((peer, number), answer, ledger, now);
            }
            Frame::Announce(_) => {}
        }
    }

    /// Says all that is due. Returns when there is next something to do.
    pub(crate) fn advance(
        &mut self,
        ledger: &Ledger,
        audience: Audience,
        outbox: &mut Outbox,
        now: Time,
    ) -> Option<Time> {
        let (roster, games, own) = (ledger.roster(), ledger.games(), self.own);
        if roster.knows(own) {
            self.greet(ledger, audience, outbox);
        }
        let is_trusted = |peer| {
            audience.present.contains(&peer) && roster.is_insider(peer) && roster.is_insider(own)
        };
        for (_, contact) in self.contacts.iter_mut().filter(|(peer, _)| !is_trusted(**peer)) {
            (contact.told, contact.question) = (None, None);
        }
        let digest =
            Digest { roster: roster.digest(), games: games.digest(), count: games.len() as u32 };
        let deadlines = [
            self.pulls.advance((ledger, digest), is_trusted, outbox, now),
            self.tell((ledger, digest), is_trusted, outbox, now),
            self.answer(ledger, outbox, now),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// This is how a joining, a leaving and an exclusion reach someone who is sent no digest.
    fn greet(&mut self, ledger: &Ledger, audience: Audience, outbox: &mut Outbox) {
        let roster = ledger.roster();
        for &peer in audience.present {
            let is_in_touch = self.contacts.contains_key(&peer) && roster.knows(peer);
            if !(is_in_touch || roster.is_insider(peer) || (audience.announces)(peer)) {
                continue;
            }
            let contact = self.contacts.entry(peer).or_default();
            let notes: Vec<_> =
                roster.notes_about(self.own).chain(roster.notes_about(peer)).collect();
            if contact.greeting.as_ref() != Some(&notes) {
                contact.greeting = Some(notes.clone());
                let is_first = !std::mem::replace(&mut contact.was_greeted, true);
                outbox.send(peer, &Frame::Greeting { ladder: ledger.id(), notes, is_first });
            }
        }
    }

    fn tell(
        &mut self,
        (ledger, digest): (&Ledger, Digest),
        is_trusted: impl Fn(PlayerKey) -> bool,
        outbox: &mut Outbox,
        now: Time,
    ) -> Option<Time> {
        let gap = if self.fetching(ledger).is_some() { FETCHING_DIGEST_GAP } else { DIGEST_GAP };
        let (due, mut deadline) = (self.digest_changed_at + gap, None);
        for (&peer, contact) in self.contacts.iter_mut().filter(|(peer, _)| is_trusted(**peer)) {
            match contact.told {
                // One who holds the same has nothing to gain by hearing so.
                Some(told) if told == digest || self.pulls.heard_from(peer) == Some(digest) => {}
                Some(_) if now < due => {
                    deadline = Some(due);
                    continue;
                }
                told => {
                    if told.is_some() {
                        self.digest_changed_at = now;
                    }
                    outbox.send(peer, &Frame::Digest { ladder: ledger.id(), digest });
                }
            }
            contact.told = Some(digest);
        }
        deadline
    }

    fn answer(&mut self, ledger: &Ledger, outbox: &mut Outbox, now: Time) -> Option<Time> {
        for (&peer, contact) in &mut self.contacts {
            let is_affordable = contact.in_debt_until <= now + BURST;
            if let Some((number, question)) = contact.question.take_if(|_| is_affordable) {
                let answer = &answer_to(&question, ledger);
                let cost = TIME_PER_BYTE * answer.len() as u32;
                contact.in_debt_until = contact.in_debt_until.max(now) + cost;
                outbox.send(peer, &Frame::Answer { ladder: ledger.id(), number, answer });
            }
        }
        let waiting = self.contacts.values().filter(|contact| contact.question.is_some());
        waiting.map(|contact| contact.in_debt_until.before(BURST)).min()
    }
}

fn answer_to(question: &Question, ledger: &Ledger) -> Vec<u8> {
    let games = ledger.games();
    match question {
        Question::Roster => encode(&Vec::from_iter(ledger.roster().shared_notes())),
        Question::Marks { buckets, after } => {
            encode(&Vec::from_iter(games.marks_unlike(buckets, *after).take(PAGE_MARKS)))
        }
        Question::Games(wanted) => {
            let held = wanted.iter().take(BATCH_GAMES).map(|game| games.get(game));
            let certificates = held.map(|game| game.map_or(&[][..], |game| &game.certificate));
            let mut bytes = 0;
            encode(&Vec::from_iter(certificates.take_while(|certificate| {
                bytes += certificate.len();
                bytes <= BATCH_BYTES
            })))
        }
    }
}
