//! The hall's chat.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    ChatPause, MAX_LINES_KEPT, MAX_LINES_SENT,
    own::{BURST, BURST_SPAN, OwnLines},
};
use crate::{
    ChatText, Denied, Name, PlayerKey, Time,
    feed::{self, Company, Feed, Frames},
    time::{millis, span},
};

/// A newcomer is sent no line older than this.
const MAX_AGE: Duration = Duration::from_secs(60 * 60);
const TIME_PER_LINE: Duration = BURST_SPAN.checked_div(BURST as u32).unwrap();
/// How far ahead of that pace an author may be: all that a newcomer is sent, a burst, and lag.
const ALLOWANCE: Duration = TIME_PER_LINE.saturating_mul((MAX_LINES_SENT + 2 * BURST) as u32);

/// The hall's chat as it is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HallChat {
    /// Oldest first. It is the same `Arc` until a line comes, goes or is muted.
    pub lines: Arc<Vec<HallLine>>,
    /// Until when this player must wait to write again.
    pub pause: ChatPause,
}

/// One line of the hall's chat.
#[derive(Clone, Debug, PartialEq)]
pub struct HallLine {
    /// Who wrote it.
    pub author: PlayerKey,
    /// Their nickname when it arrived.
    pub name: Name,
    /// When it was written, by this machine's clock.
    pub date: Time,
    /// Cleaned, and so safe to show. There is none while the author is muted.
    pub text: Option<Arc<str>>,
}

/// A variant's place is its tag.
#[derive(Serialize, Deserialize)]
enum Frame {
    /// The sender's own, oldest first.
    Lines(Vec<SentLine>),
}

#[derive(Debug, Serialize, Deserialize)]
struct SentLine {
    id: u64,
    /// An age and not a date, since two machines' clocks are never compared.
    age_ms: u32,
    text: ChatText,
}

#[derive(Debug)]
struct Heard {
    id: u64,
    date: Time,
    text: Arc<str>,
}

#[derive(Debug)]
struct Speaker {
    key: PlayerKey,
    name: Name,
    is_muted: bool,
}

#[derive(Debug)]
struct Held {
    by: Speaker,
    line: Heard,
}

/// One player's side of the hall's chat.
#[derive(Debug)]
pub struct HallTalk {
    key: PlayerKey,
    is_in_hall: bool,
    /// Each one's name, and whether they are muted.
    present: BTreeMap<PlayerKey, (Name, bool)>,
    /// For each linked peer, lines that overtook their presence, which comes by another stream.
    early: BTreeMap<PlayerKey, Vec<Heard>>,
    /// When each author's allowance will be whole again. It outlasts their link.
    repaid_at: BTreeMap<PlayerKey, Time>,
    /// Oldest first.
    held: Vec<Held>,
    own: OwnLines,
    shown: Arc<Vec<HallLine>>,
    out: Frames,
}

impl HallTalk {
    /// The name of its libp2p protocol.
    pub const PROTOCOL: &str = "/wuzi/chat/1";
    /// A longer frame ends its stream.
    pub const MAX_FRAME_BYTES: usize = 64 * 1024;

    /// It says and shows nothing until it has [seen](Self::see) the hall.
    pub fn new(key: PlayerKey) -> Self {
        Self {
            key,
            is_in_hall: false,
            present: BTreeMap::new(),
            early: BTreeMap::new(),
            repaid_at: BTreeMap::new(),
            held: Vec::new(),
            own: OwnLines::default(),
            shown: Arc::default(),
            out: Frames::default(),
        }
    }

    /// What to show.
    pub fn view(&self) -> HallChat {
        HallChat { lines: self.shown.clone(), pause: self.own.pause() }
    }

    /// Call this whenever the hall may have changed.
    pub fn see(&mut self, company: Company, now: Time) {
        self.is_in_hall = company.is_in_hall;
        let present = company.present();
        self.present =
            present.map(|(key, p)| (*key, (p.name.clone(), (company.is_muted)(*key)))).collect();
        self.repaid_at.retain(|_, at| *at > now);
        self.held.retain(|held| !(company.is_blocked)(held.by.key));
        self.held.iter_mut().for_each(|held| held.by.is_muted = (company.is_muted)(held.by.key));
        let waiting = self.early.iter().filter(|(_, lines)| !lines.is_empty());
        let waiting: Vec<PlayerKey> = waiting.map(|(author, _)| *author).collect();
        waiting.into_iter().for_each(|author| self.admit_lines_of(author, now));
        self.deliver(now);
        self.show();
    }

    /// Writes a line to all who are present.
    pub fn say(&mut self, name: Name, text: ChatText, now: Time) -> Result<(), Denied> {
        if !self.is_in_hall {
            return Err(Denied::OutsideHall);
        }
        let line = Heard { text: text.shown(), id: self.own.write(text, now)?, date: now };
        self.hold(Held { by: Speaker { key: self.key, name, is_muted: false }, line });
        self.deliver(now);
        self.show();
        Ok(())
    }

    fn admit_lines_of(&mut self, key: PlayerKey, now: Time) {
        let Some((name, is_muted)) = self.present.get(&key).cloned() else { return };
        for line in self.early.get_mut(&key).map(std::mem::take).unwrap_or_default() {
            let is_held =
                self.held.iter().any(|held| (held.by.key, held.line.id) == (key, line.id));
            let is_too_old =
                self.held.len() == MAX_LINES_KEPT && line.date < self.held[0].line.date;
            let repaid_at = self.repaid_at.get(&key).map_or(now, |at| now.max(*at)) + TIME_PER_LINE;
            if !is_held && !is_too_old && repaid_at <= now + ALLOWANCE {
                self.repaid_at.insert(key, repaid_at);
                self.hold(Held { by: Speaker { key, name: name.clone(), is_muted }, line });
            }
        }
    }

    fn hold(&mut self, mut new: Held) {
        if new.line.text.is_empty() {
            return;
        }
        // Lag can skew a date, but must not change the order of one author's lines.
        let by_author = |held: &Held| held.by.key == new.by.key;
        let earlier =
            self.held.iter().rposition(|held| by_author(held) && held.line.id < new.line.id);
        let later = self.held.iter().position(|held| by_author(held) && held.line.id > new.line.id);
        let by_date = self.held.partition_point(|held| held.line.date <= new.line.date);
        let place = by_date.min(later.unwrap_or(by_date)).max(earlier.map_or(0, |at| at + 1));
        let date_at = |at: usize| self.held.get(at).map(|held| held.line.date);
        let least = place.checked_sub(1).and_then(date_at).unwrap_or_default();
        new.line.date = new.line.date.max(least).min(date_at(place).unwrap_or(Time(u64::MAX)));
        self.held.insert(place, new);
        self.held.drain(..self.held.len().saturating_sub(MAX_LINES_KEPT));
    }

    fn deliver(&mut self, now: Time) {
        let readers: Vec<PlayerKey> = self.present.keys().copied().collect();
        for (reader, lines) in self.own.take_unsent(&readers) {
            let aged = |(id, text)| SentLine { id, age_ms: millis(now.since(Time(id))), text };
            let recent = lines.into_iter().map(aged).filter(|line| span(line.age_ms) <= MAX_AGE);
            let lines: Vec<SentLine> = recent.collect();
            if !lines.is_empty() {
                self.out.send(reader, &Frame::Lines(lines));
            }
        }
    }

    fn show(&mut self) {
        let lines = self.held.iter().map(|Held { by, line }| HallLine {
            author: by.key,
            name: by.name.clone(),
            date: line.date,
            text: (!by.is_muted).then(|| line.text.clone()),
        });
        let lines: Vec<HallLine> = lines.collect();
        if lines != *self.shown {
            self.shown = lines.into();
        }
    }
}

impl Feed for HallTalk {
    fn connected(&mut self, peer: PlayerKey, now: Time) {
        self.early.entry(peer).or_default();
        self.own.resend_to(peer);
        self.deliver(now);
    }

    fn disconnected(&mut self, peer: PlayerKey, _: Time) {
        self.early.remove(&peer);
    }

    fn receive(&mut self, peer: PlayerKey, frame: &[u8], now: Time) {
        let (Some(early), Some(Frame::Lines(lines))) =
            (self.early.get_mut(&peer), feed::decode(frame))
        else {
            return;
        };
        for SentLine { id, age_ms, text } in lines.into_iter().take(MAX_LINES_SENT) {
            if early.iter().all(|line| line.id != id) {
                let date = now.before(span(age_ms).min(MAX_AGE));
                early.push(Heard { id, date, text: text.shown() });
            }
        }
        early.drain(..early.len().saturating_sub(MAX_LINES_SENT));
        self.admit_lines_of(peer, now);
        self.show();
    }

    fn next_frame(&mut self) -> Option<(PlayerKey, Vec<u8>)> {
        self.out.0.pop_front()
    }
}
