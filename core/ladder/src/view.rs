//! A ladder as a front shows it.

use std::collections::BTreeMap;

use wuzi_protocol::{EventId, GameId, Name, PlayerKey, Title};

/// A ladder that this player keeps, or is told of in the hall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LadderView {
    /// The hash of its charter.
    pub id: EventId,
    /// What it is called.
    pub title: Title,
    /// Who made it, and may exclude a key.
    pub founder: (PlayerKey, Name),
    /// Whether bots may join, and their games count.
    pub admits_bots: bool,
    /// This player's part in it.
    pub membership: Membership,
    /// Whether the profile holds a copy.
    pub is_kept: bool,
    /// How many play on it now.
    pub members: usize,
    /// How many count.
    pub games: usize,
    /// Best first, the established before the provisional. Empty for a non-member.
    pub rows: Vec<LadderRow>,
    /// The newest games, newest first.
    pub recent: Vec<LadderGame>,
    /// Those whom the founder has excluded.
    pub excluded: Vec<(PlayerKey, Name)>,
    /// Everyone who has joined, with those who have left and so have no row.
    pub names: BTreeMap<PlayerKey, Name>,
    /// This player's rating without and with each of their latest games.
    pub changes: Vec<(GameId, [i32; 2])>,
    /// The games held and the games known of, while there are more to fetch.
    pub fetching: Option<(usize, usize)>,
    /// Whether non-members in the hall are told of it.
    pub is_inviting: bool,
}

impl LadderView {
    /// Nothing for anyone but a member.
    pub fn row_of(&self, key: PlayerKey) -> Option<&LadderRow> {
        self.rows.iter().find(|row| row.key == key)
    }

    /// The name of anyone who appears in [`LadderView::recent`] or [`LadderRow::against`].
    pub fn name_of(&self, key: PlayerKey) -> Option<&Name> {
        self.names.get(&key)
    }

    /// That name, with as much of its key as it takes to tell it from look-alikes on the ladder.
    pub fn label(&self, key: PlayerKey) -> String {
        let Some(name) = self.name_of(key) else { return format!("#{key:.4}") };
        let twins =
            self.names.iter().filter(|(other, twin)| **other != key && twin.looks_like(name));
        let shared =
            twins.map(|(other, _)| other.0.iter().zip(key.0).take_while(|(a, b)| *a == b).count());
        match shared.max() {
            Some(bytes) => format!("{name} #{key:.*}", (2 * bytes + 2).max(4)),
            None => name.to_string(),
        }
    }

    /// This player's rating without and with a recent game of theirs.
    pub fn change_by(&self, game: GameId) -> Option<[i32; 2]> {
        self.changes.iter().find(|(id, _)| *id == game).map(|(_, change)| *change)
    }
}

/// A player's part in a ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Membership {
    /// They have never joined.
    None,
    /// They have asked to join, and no member has answered yet.
    Joining,
    /// Their games count.
    Member,
    /// They have left, and may join again.
    Left,
    /// The founder has excluded them.
    Excluded,
    /// They are its founder, and do not play.
    Host,
}

/// One member in the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LadderRow {
    /// Who.
    pub key: PlayerKey,
    /// As they last declared it.
    pub name: Name,
    /// As their own app declares.
    pub is_bot: bool,
    /// From 1, and shared by equal ratings. Nothing while provisional.
    pub rank: Option<usize>,
    /// On Elo's scale, where a newcomer has 1500.
    pub rating: i32,
    /// They have yet to meet three others.
    pub is_provisional: bool,
    /// How many of their games count.
    pub games: u32,
    /// Over all of those.
    pub score: Score,
    /// Their rating at up to 30 dates, in seconds since 1970, from a newcomer's at their first game.
    pub history: Vec<(u64, i32)>,
    /// Their score against each opponent, most games first.
    pub against: Vec<(PlayerKey, Score)>,
}

/// Results, counted from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Games won.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost.
    pub losses: u32,
}

impl Score {
    /// All of them.
    pub fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }
}

/// A game that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LadderGame {
    /// The hash of its header.
    pub id: GameId,
    /// By seat.
    pub players: [PlayerKey; 2],
    /// Nobody, for a draw.
    pub winner: Option<PlayerKey>,
    /// Seconds since 1970.
    pub date: u64,
}
