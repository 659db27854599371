//! A game's chat. Each author sends their own lines to each reader, so none can be forged or passed
//! on early: an honest spectator sends nothing to the players until the game is over.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use crate::{ChatText, Denied, GameId, Name, PlayerKey, Time, effect::Outbox, wire::Message};

const MAX_LINES_KEPT: usize = 200;
/// How many of an author's lines a newcomer gets. So many of the longest still fit in a frame.
const MAX_LINES_SENT: usize = 40;
const BURST: usize = 5;
const BURST_SPAN: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq)]
pub struct ChatLine {
    pub author: PlayerKey,
    pub name: Name,
    pub text: Arc<str>,
    pub by_spectator: bool,
}

/// Until when this player, having written quickly, must wait.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ChatPause(Option<Time>);

impl ChatPause {
    pub fn check(self, now: Time) -> Result<(), Denied> {
        match self.0.map_or(0, |until| until.since(now).as_millis()) {
            0 => Ok(()),
            wait => Err(Denied::CoolingDown { seconds: wait.div_ceil(1000) as u32 }),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Chat {
    lines: VecDeque<(u64, ChatLine)>,
    /// This player's lines. An id is the time of writing, so it is not reused after a restart.
    own: VecDeque<(u64, ChatText)>,
    /// The last of them that each reader has been sent.
    sent: BTreeMap<PlayerKey, u64>,
}

impl Chat {
    pub(super) fn lines(&self) -> impl Iterator<Item = &ChatLine> {
        self.lines.iter().map(|(_, line)| line)
    }

    pub(super) fn pause(&self) -> ChatPause {
        ChatPause(self.own.iter().nth_back(BURST - 1).map(|(id, _)| Time(*id) + BURST_SPAN))
    }

    pub(super) fn write(
        &mut self,
        line: ChatLine,
        text: ChatText,
        now: Time,
    ) -> Result<(), Denied> {
        self.pause().check(now)?;
        let id = self.own.back().map_or(now.0, |(last, _)| now.0.max(last + 1));
        self.own.push_back((id, text));
        self.own.drain(..self.own.len().saturating_sub(MAX_LINES_SENT));
        self.add(id, line);
        Ok(())
    }

    pub(super) fn add(&mut self, id: u64, line: ChatLine) {
        let is_held = self.lines.iter().any(|(held, by)| *held == id && by.author == line.author);
        if !is_held && !line.text.is_empty() {
            self.lines.push_back((id, line));
            self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES_KEPT));
        }
    }

    pub(super) fn is_plausible_batch(lines: usize) -> bool {
        lines <= MAX_LINES_SENT
    }

    pub(super) fn resend_to(&mut self, reader: PlayerKey) {
        self.sent.remove(&reader);
    }

    pub(super) fn deliver(&mut self, game: GameId, readers: &[PlayerKey], out: &mut Outbox) {
        let Some(&(latest, _)) = self.own.back() else { return };
        self.sent.retain(|reader, _| readers.contains(reader));
        for &reader in readers {
            let sent = self.sent.insert(reader, latest).unwrap_or(0);
            if sent < latest {
                let lines = self.own.iter().filter(|(id, _)| *id > sent).cloned().collect();
                out.send(reader, Message::Chat { game, lines });
            }
        }
    }
}
