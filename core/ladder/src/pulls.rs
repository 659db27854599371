//! Fetching what other members hold: the roster, then the marks that differ, then those games.
//!
//! Nothing is taken unasked. A few members are asked at once, in turn, and one who is slow loses
//! their turn but is still heard, so no liar can hold up the rest.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use wuzi_protocol::{PlayerKey, Time};

use crate::{
    Ledger, MAX_GAMES, Note, Taken,
    frame::{BATCH_BYTES, BATCH_GAMES, Digest, Frame, Outbox, PAGE_MARKS, Question},
    games::{Mark, Short},
};

const TURNS: usize = 3;
const SLOW: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(15);
/// Between two pulls from one member. It doubles with each that fails.
const REST: Duration = Duration::from_millis(500);
const MAX_DOUBLINGS: u32 = 9;
/// A member whose digest this copy once had is only behind, and has nothing to give.
const REMEMBERED_DIGESTS: usize = 64;

#[derive(Default)]
pub(crate) struct Pulls {
    sources: BTreeMap<PlayerKey, Source>,
    own_digests: VecDeque<Digest>,
    questions_asked: u32,
}

#[derive(Default)]
struct Source {
    heard: Option<Digest>,
    /// Their digest when they last had nothing more to give.
    drained: Option<Digest>,
    rests_until: Time,
    failures: u32,
    pull: Option<Pull>,
}

struct Pull {
    target: Digest,
    needs_roster: bool,
    /// Where the next page of marks begins, while there is one.
    next_page: Option<Option<Short>>,
    pages: usize,
    wanted: Vec<Mark>,
    asked: Option<Asked>,
}

struct Asked {
    number: u32,
    at: Time,
    what: Awaited,
}

enum Awaited {
    Roster,
    Marks,
    Games(Vec<Mark>),
}

/// Why a pull stops short.
enum Stop {
    /// They were late, lied, or no longer hold what they listed.
    Failed,
    /// What they hold cannot count here, so they are not asked until that changes.
    Useless,
}

impl Pulls {
    pub(crate) fn hear(&mut self, peer: PlayerKey, digest: Digest) {
        self.sources.entry(peer).or_default().heard = Some(digest);
    }

    pub(crate) fn heard_from(&self, peer: PlayerKey) -> Option<Digest> {
        self.sources.get(&peer)?.heard
    }

    pub(crate) fn forget(&mut self, peer: PlayerKey) {
        self.sources.remove(&peer);
    }

    /// The most games that anyone who is being asked says that they hold.
    pub(crate) fn games_known_of(&self) -> usize {
        let counts = self.pulls().map(|pull| pull.target.count as usize);
        counts.max().unwrap_or(0).min(MAX_GAMES)
    }

    pub(crate) fn take_answer(
        &mut self,
        (peer, number): (PlayerKey, u32),
        answer: &[u8],
        ledger: &mut Ledger,
        now: Time,
    ) {
        let Some(source) = self.sources.get_mut(&peer) else { return };
        let Some(pull) = &mut source.pull else { return };
        let Some(asked) = pull.asked.take_if(|asked| asked.number == number) else { return };
        let taken = match asked.what {
            Awaited::Roster => pull.take_roster(answer, ledger),
            Awaited::Marks => pull.take_marks(answer),
            Awaited::Games(marks) => pull.take_games(&marks, answer, ledger),
        };
        if taken.is_err() {
            source.end(taken, now);
        }
    }

    /// Goes on with each pull and begins others. Returns when there is next something to do.
    pub(crate) fn advance(
        &mut self,
        (ledger, own): (&Ledger, Digest),
        may_ask: impl Fn(PlayerKey) -> bool,
        outbox: &mut Outbox,
        now: Time,
    ) -> Option<Time> {
        if self.own_digests.back() != Some(&own) {
            self.own_digests.push_back(own);
            self.own_digests.drain(..self.own_digests.len().saturating_sub(REMEMBERED_DIGESTS));
        }
        let (mut answered, mut waiting) = (Vec::new(), Vec::new());
        for (&peer, source) in &mut self.sources {
            let is_news =
                |it: &Digest| source.drained != Some(*it) && !self.own_digests.contains(it);
            match source.pull.as_ref().map(|pull| &pull.asked) {
                _ if !may_ask(peer) => source.pull = None,
                Some(None) => answered.push(peer),
                Some(Some(asked)) if now < asked.at + PATIENCE => {}
                Some(Some(_)) => {
                    source.end(Err(Stop::Failed), now);
                    waiting.push(peer);
                }
                None if source.heard.as_ref().is_some_and(is_news) => waiting.push(peer),
                None => {}
            }
        }
        for &peer in &answered {
            self.ask(peer, (ledger, own), outbox, now);
        }
        waiting.sort_by_key(|peer| self.sources[peer].rests_until);
        for &peer in &waiting {
            let has_turn = self.questions().filter(|asked| now < asked.at + SLOW).count() < TURNS;
            let source = self.sources.entry(peer).or_default();
            if has_turn && source.rests_until <= now {
                source.pull = source.heard.map(|target| Pull::new(target, own));
                self.ask(peer, (ledger, own), outbox, now);
            }
        }
        let idle = waiting.iter().chain(&answered).map(|peer| &self.sources[peer]);
        let rests = idle.filter(|it| it.pull.is_none() && it.heard != it.drained);
        let waits = self.questions().flat_map(|asked| [asked.at + SLOW, asked.at + PATIENCE]);
        waits.chain(rests.map(|source| source.rests_until)).filter(|&at| at > now).min()
    }

    fn pulls(&self) -> impl Iterator<Item = &Pull> {
        self.sources.values().filter_map(|source| source.pull.as_ref())
    }

    fn questions(&self) -> impl Iterator<Item = &Asked> {
        self.pulls().filter_map(|pull| pull.asked.as_ref())
    }

    fn ask(&mut self, peer: PlayerKey, copy: (&Ledger, Digest), outbox: &mut Outbox, now: Time) {
        let on_their_way = self.questions().flat_map(|asked| match &asked.what {
            Awaited::Games(marks) => &marks[..],
            Awaited::Roster | Awaited::Marks => &[],
        });
        let on_their_way = on_their_way.map(|mark| mark.game).collect();
        let source = self.sources.entry(peer).or_default();
        let Some(pull) = &mut source.pull else { return };
        let Some((question, what)) = pull.next_question(copy, &on_their_way) else {
            return source.end(Ok(()), now);
        };
        self.questions_asked = self.questions_asked.wrapping_add(1);
        let number = self.questions_asked;
        pull.asked = Some(Asked { number, at: now, what });
        outbox.send(peer, &Frame::Ask { ladder: copy.0.id(), number, question });
    }
}

impl Source {
    fn end(&mut self, how: Result<(), Stop>, now: Time) {
        let target = self.pull.take().map(|pull| pull.target);
        self.failures = if how.is_ok() { 0 } else { MAX_DOUBLINGS.min(self.failures + 1) };
        self.rests_until = now + REST * (1 << self.failures);
        if !matches!(how, Err(Stop::Failed)) {
            self.drained = target;
        }
    }
}

impl Pull {
    fn new(target: Digest, own: Digest) -> Self {
        let needs_roster = target.roster != own.roster;
        Self {
            target,
            needs_roster,
            next_page: Some(None),
            pages: 0,
            wanted: Vec::new(),
            asked: None,
        }
    }

    fn next_question(
        &mut self,
        (ledger, own): (&Ledger, Digest),
        on_their_way: &BTreeSet<Short>,
    ) -> Option<(Question, Awaited)> {
        if self.needs_roster {
            return Some((Question::Roster, Awaited::Roster));
        }
        self.wanted.retain(|&mark| ledger.lacks(mark));
        if self.wanted.is_empty() {
            let after = self.next_page.filter(|_| self.target.games != own.games)?;
            let buckets = ledger.games().bucket_digests();
            return Some((Question::Marks { buckets, after }, Awaited::Marks));
        }
        // What another was asked for comes last, but it does come: they may never answer.
        let fresh = self.wanted.iter().filter(|mark| !on_their_way.contains(&mark.game));
        let mut marks: Vec<Mark> = fresh.take(BATCH_GAMES).copied().collect();
        if marks.is_empty() {
            marks.extend(self.wanted.iter().take(BATCH_GAMES));
        }
        Some((Question::Games(marks.iter().map(|mark| mark.game).collect()), Awaited::Games(marks)))
    }

    fn take_roster(&mut self, answer: &[u8], ledger: &mut Ledger) -> Result<(), Stop> {
        let notes: Vec<Note> = postcard::from_bytes(answer).map_err(|_| Stop::Failed)?;
        self.needs_roster = false;
        notes
            .into_iter()
            .try_for_each(|note| ledger.add_note(note).map(drop))
            .map_err(|_| Stop::Failed)
    }

    fn take_marks(&mut self, answer: &[u8]) -> Result<(), Stop> {
        self.wanted = postcard::from_bytes(answer).map_err(|_| Stop::Failed)?;
        self.pages += 1;
        let has_more = self.wanted.len() >= PAGE_MARKS && self.pages * PAGE_MARKS < 2 * MAX_GAMES;
        self.next_page = has_more.then(|| self.wanted.last().map(|mark| mark.game));
        Ok(())
    }

    fn take_games(
        &mut self,
        asked: &[Mark],
        answer: &[u8],
        ledger: &mut Ledger,
    ) -> Result<(), Stop> {
        let certificates: Vec<&[u8]> = postcard::from_bytes(answer).map_err(|_| Stop::Failed)?;
        let mut taken = Vec::new();
        for (&mark, certificate) in asked.iter().zip(&certificates) {
            if ledger.lacks(mark) {
                let game = ledger.verify_game(certificate).map_err(|_| Stop::Failed)?;
                let proven = game.played.mark();
                if proven.game != mark.game || proven.precedence < mark.precedence {
                    return Err(Stop::Failed);
                }
                taken.push(ledger.add_game(game));
            }
        }
        let answered: BTreeSet<_> =
            asked.iter().take(certificates.len()).map(|mark| mark.game).collect();
        self.wanted.retain(|mark| !answered.contains(&mark.game));
        let bytes = certificates.iter().map(|certificate| certificate.len()).sum::<usize>();
        if certificates.len() < asked.len() && bytes < BATCH_BYTES / 2 {
            // A trickle would keep its turn for ever.
            Err(Stop::Failed)
        } else if taken.contains(&Taken::Declined) && !taken.contains(&Taken::New) {
            Err(Stop::Useless)
        } else {
            Ok(())
        }
    }
}
