//! A game's chat. An honest spectator sends nothing to the players until the game is over.

use std::{collections::VecDeque, mem, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{ChatPause, MAX_LINES_KEPT, MAX_LINES_SENT, own::OwnLines};
use crate::{ChatText, Denied, GameId, Name, PlayerKey, Time, effect::Outbox, wire::Message};

/// One line of a game's chat.
#[derive(Clone, Debug, PartialEq)]
pub struct ChatLine {
    /// Who wrote it.
    pub author: PlayerKey,
    /// Their nickname at the time.
    pub name: Name,
    /// Cleaned, and so safe to show.
    pub text: Arc<str>,
    /// Whether the author was watching the game, not playing it.
    pub by_spectator: bool,
}

/// A game's chat as it is kept between runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    lines: Vec<KeptLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KeptLine {
    id: u64,
    author: PlayerKey,
    name: Name,
    text: ChatText,
    by_spectator: bool,
}

#[derive(Debug, Default)]
pub(crate) struct GameChat {
    /// Each as it was sent, and its text as it is shown.
    lines: VecDeque<(KeptLine, Arc<str>)>,
    own: OwnLines,
    is_unsaved: bool,
}

impl GameChat {
    pub(crate) fn lines(&self) -> impl Iterator<Item = ChatLine> {
        self.lines.iter().map(|(line, shown)| ChatLine {
            author: line.author,
            name: line.name.clone(),
            text: shown.clone(),
            by_spectator: line.by_spectator,
        })
    }

    pub(crate) fn pause(&self) -> ChatPause {
        self.own.pause()
    }

    pub(crate) fn write(
        &mut self,
        (author, name): (PlayerKey, Name),
        by_spectator: bool,
        text: ChatText,
        now: Time,
    ) -> Result<(), Denied> {
        let id = self.own.write(text.clone(), now)?;
        self.add(KeptLine { id, author, name, text, by_spectator });
        Ok(())
    }

    pub(crate) fn hear(
        &mut self,
        (author, name): (PlayerKey, Name),
        by_spectator: bool,
        lines: Vec<(u64, ChatText)>,
    ) {
        for (id, text) in lines {
            self.add(KeptLine { id, author, name: name.clone(), text, by_spectator });
        }
    }

    pub(crate) fn is_plausible_batch(lines: usize) -> bool {
        lines <= MAX_LINES_SENT
    }

    pub(crate) fn resend_to(&mut self, reader: PlayerKey) {
        self.own.resend_to(reader);
    }

    pub(crate) fn deliver(&mut self, game: GameId, readers: &[PlayerKey], out: &mut Outbox) {
        for (reader, lines) in self.own.take_unsent(readers) {
            out.send(reader, Message::Chat { game, lines });
        }
    }

    pub(crate) fn take_unsaved(&mut self) -> Option<Transcript> {
        let lines = self.lines.iter().map(|(line, _)| line.clone());
        mem::take(&mut self.is_unsaved).then(|| Transcript { lines: lines.collect() })
    }

    /// Puts the stored lines before any that this run has heard.
    pub(crate) fn restore(&mut self, transcript: Transcript, own_key: PlayerKey) {
        let heard = mem::take(&mut self.lines);
        for line in transcript.lines {
            if line.author == own_key {
                self.own.restore(line.id, line.text.clone());
            }
            self.add(line);
        }
        self.is_unsaved = false;
        heard.into_iter().for_each(|(line, _)| self.add(line));
    }

    fn add(&mut self, line: KeptLine) {
        if self.lines.iter().any(|(held, _)| (held.id, held.author) == (line.id, line.author)) {
            return;
        }
        let shown = line.text.shown();
        if !shown.is_empty() {
            self.lines.push_back((line, shown));
            self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES_KEPT));
            self.is_unsaved = true;
        }
    }
}
