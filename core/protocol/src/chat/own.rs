//! This player's lines: how fast they may be written, and who has been sent them.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use super::MAX_LINES_SENT;
use crate::{ChatText, Denied, PlayerKey, Time};

pub(super) const BURST: usize = 5;
pub(super) const BURST_SPAN: Duration = Duration::from_secs(5);

/// Until when this player, having written quickly, must wait.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ChatPause(Option<Time>);

impl ChatPause {
    /// Refuses while the wait lasts, with the seconds that are left of it.
    pub fn check(self, now: Time) -> Result<(), Denied> {
        match self.0.map_or(0, |until| until.since(now).as_millis()) {
            0 => Ok(()),
            wait => Err(Denied::CoolingDown { seconds: wait.div_ceil(1000) as u32 }),
        }
    }
}

/// Lines with their ids. An id is the time of writing, so it is not reused after a restart.
pub(super) type Batch = Vec<(u64, ChatText)>;

#[derive(Debug, Default)]
pub(super) struct OwnLines {
    lines: VecDeque<(u64, ChatText)>,
    /// When the last few were written. Ids will not do: stored ones may be from a faster clock.
    written_at: VecDeque<Time>,
    /// The last id that each reader has been sent.
    sent: BTreeMap<PlayerKey, u64>,
}

impl OwnLines {
    pub(super) fn pause(&self) -> ChatPause {
        ChatPause(self.written_at.iter().nth_back(BURST - 1).map(|at| *at + BURST_SPAN))
    }

    /// Returns the line's id.
    pub(super) fn write(&mut self, text: ChatText, now: Time) -> Result<u64, Denied> {
        self.pause().check(now)?;
        self.written_at.push_back(now);
        self.written_at.drain(..self.written_at.len().saturating_sub(BURST));
        let id = self.lines.back().map_or(now.0, |(last, _)| now.0.max(last.saturating_add(1)));
        self.keep(id, text);
        Ok(id)
    }

    /// Takes up a line from an earlier run, which every reader is then sent again.
    pub(super) fn restore(&mut self, id: u64, text: ChatText) {
        self.keep(id, text);
        self.sent.clear();
    }

    pub(super) fn resend_to(&mut self, reader: PlayerKey) {
        self.sent.remove(&reader);
    }

    /// What each of these readers lacks, which from now on counts as sent.
    pub(super) fn take_unsent(&mut self, readers: &[PlayerKey]) -> Vec<(PlayerKey, Batch)> {
        let Some(&(latest, _)) = self.lines.back() else { return Vec::new() };
        self.sent.retain(|reader, _| readers.contains(reader));
        let unsent = |&reader: &PlayerKey| {
            let sent = self.sent.insert(reader, latest).unwrap_or(0);
            let newer = self.lines.iter().filter(|(id, _)| *id > sent);
            (sent < latest).then(|| (reader, newer.cloned().collect()))
        };
        readers.iter().filter_map(unsent).collect()
    }

    fn keep(&mut self, id: u64, text: ChatText) {
        if let Err(place) = self.lines.binary_search_by_key(&id, |(id, _)| *id) {
            self.lines.insert(place, (id, text));
            self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES_SENT));
        }
    }
}
