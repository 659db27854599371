//! One line for each archived game, so that a launch need not verify them all again. It is only a
//! cache: whatever is missing or unreadable here is worked out from the game's own file.

use std::{
    collections::HashMap,
    fs::{self, Metadata, OpenOptions},
    io::{self, Write},
    path::PathBuf,
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    GameId, Name, PlayerKey, Terms,
    log::{Log, Origin, Outcome},
};
use wuzi_rules::{Colour, Seat};

/// A finished game, from this player's side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub game: GameId,
    pub follows: Option<GameId>,
    /// Seconds since 1970.
    pub date: u64,
    pub terms: Terms,
    pub seat: Seat,
    pub colour: Colour,
    pub opponent: PlayerKey,
    pub opponent_name: Name,
    pub moves: usize,
    pub outcome: Outcome,
    /// The server that paired it. Version 0.1.0 did not note this.
    #[serde(default)]
    pub server: Option<PlayerKey>,
    /// The name that this player had in it: online, their account's. Nor did 0.1.0 note this.
    #[serde(default)]
    pub own_name: Option<Name>,
}

impl Summary {
    /// The name that this player had in it, or their present one if that was not noted.
    pub fn own_name_or<'a>(&'a self, nickname: &'a Name) -> &'a Name {
        self.own_name.as_ref().unwrap_or(nickname)
    }

    pub(crate) fn of(log: &Log, own_keys: &[PlayerKey]) -> Option<Self> {
        let (header, game) = (log.header(), &log.position().game);
        let seat = own_keys.iter().find_map(|&key| header.seat_of(key))?;
        let opponent = &header.players[seat.other()];
        Some(Self {
            game: log.id(),
            follows: if let Origin::Follows(game) = header.origin { Some(game) } else { None },
            date: header.date,
            terms: header.terms,
            seat,
            colour: game.colour_of(seat),
            opponent: opponent.key,
            opponent_name: opponent.name.clone(),
            moves: game.moves().len(),
            outcome: log.outcome()?,
            server: header.pairing().map(|pairing| pairing.server),
            own_name: Some(header.players[seat].name.clone()),
        })
    }
}

/// Results, counted from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

impl Tally {
    /// Counts a game played in that seat, if it had a result.
    pub fn add(&mut self, outcome: Outcome, seat: Seat) {
        match outcome.winner {
            Some(winner) if winner == seat => self.wins += 1,
            Some(_) => self.losses += 1,
            None => self.draws += u32::from(outcome.reason.is_result()),
        }
    }
}

/// Tells whether a file has been touched since it was summarised.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct FileStamp(u64, Option<SystemTime>);

impl FileStamp {
    pub(super) fn has_length_of(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl From<Metadata> for FileStamp {
    fn from(metadata: Metadata) -> Self {
        Self(metadata.len(), metadata.modified().ok())
    }
}

#[derive(Clone)]
pub(super) struct HistoryFile(pub(super) PathBuf);

impl HistoryFile {
    pub(super) const NAME: &str = "history.jsonl";

    pub(super) fn read(&self) -> HashMap<GameId, (FileStamp, Summary)> {
        parse(&fs::read(&self.0).unwrap_or_default())
    }

    /// Adds what another profile's history says of games that this one lacks. The stamps lose their
    /// times, so each log is verified before it is listed.
    pub(super) fn merge(&self, other: &[u8]) -> io::Result<()> {
        let own = self.read();
        let mut new = parse(other).into_values().filter(|(_, it)| !own.contains_key(&it.game));
        new.try_for_each(|(stamp, summary)| self.append(&FileStamp(stamp.0, None), &summary))
    }

    pub(super) fn append(&self, stamp: &FileStamp, summary: &Summary) -> io::Result<()> {
        // Starting with the line break keeps a line clear of one that was cut short.
        let line = format!("\n{}", serde_json::to_string(&(stamp, summary))?);
        OpenOptions::new().create(true).append(true).open(&self.0)?.write_all(line.as_bytes())
    }
}

fn parse(bytes: &[u8]) -> HashMap<GameId, (FileStamp, Summary)> {
    let lines = bytes.split(|&byte| byte == b'\n');
    let entries = lines.filter_map(|line| serde_json::from_slice::<(_, Summary)>(line).ok());
    entries.map(|(stamp, summary)| (summary.game, (stamp, summary))).collect()
}
