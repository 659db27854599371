//! One copy of a ladder: its charter, its roster and its games.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    EventId, Malformed, PlayerKey, Signed, Time, Title,
    encoding::encode,
    log::{self, Certificate, Log},
};

use crate::{
    Charter, LadderView, MAX_GAME_BYTES, MAX_GAMES, Membership, Note,
    games::{Game, GameSet, Mark, Played},
    roster::Roster,
    table::Table,
};

/// Why something can be in no copy of a ladder, so that no honest app sends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// Its bytes make no sense.
    #[error("{0}")]
    Malformed(#[from] Malformed),
    /// It is not signed by whom it must be.
    #[error("bad signature")]
    BadSignature,
    /// It is a certificate that proves no result.
    #[error("its game proves no result: {0}")]
    Unproven(#[from] log::Invalid),
    /// It is signed, but the charter or the rules of a ladder forbid it.
    #[error("this ladder cannot hold it")]
    Impossible,
}

/// What came of offering something valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    /// It was added.
    New,
    /// It, or something that replaces it, was held already.
    Held,
    /// It is about someone who is excluded or has never joined, or the ladder is full.
    Declined,
}

/// A verified addition to a ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Addition {
    Note(Note),
    Game(Game),
}

/// Two that have been offered the same things, in any order, give the same table.
#[derive(Clone, Debug)]
pub struct Ledger {
    id: EventId,
    charter: Signed<Charter>,
    roster: Roster,
    games: GameSet,
    /// Games that have ceased to count, kept in case an exclusion is lifted.
    dormant: GameSet,
    unsaved: Vec<Addition>,
    revision: u64,
}

impl Ledger {
    /// A ladder with nobody on it.
    pub fn new(charter: Signed<Charter>) -> Result<Self, Invalid> {
        if !charter.is_by(charter.body.founder, ()) {
            return Err(Invalid::BadSignature);
        }
        Ok(Self {
            id: charter.body.id(),
            roster: Roster::new(&charter.body),
            charter,
            games: GameSet::default(),
            dormant: GameSet::default(),
            unsaved: Vec::new(),
            revision: 0,
        })
    }

    /// The hash of its charter.
    pub fn id(&self) -> EventId {
        self.id
    }

    /// What it is called.
    pub fn title(&self) -> &Title {
        &self.charter.body.title
    }

    /// Who made it.
    pub fn founder(&self) -> PlayerKey {
        self.charter.body.founder
    }

    /// Verifies a note, unless it is held, and adds it.
    pub fn add_note(&mut self, note: Note) -> Result<Taken, Invalid> {
        if !self.roster.is_news(&note) {
            return Ok(Taken::Held);
        }
        self.roster.verify(&note)?;
        if !self.roster.has_room_for(&note) {
            return Ok(Taken::Declined);
        }
        Ok(self.add(Addition::Note(note)))
    }

    /// Adds a game, if its log proves a result between two who have joined.
    pub fn add_log(&mut self, log: &Log) -> Result<Taken, Invalid> {
        let certificate = Certificate::of(log).ok_or(Invalid::Impossible)?;
        Ok(self.add_game(self.verify_game(&encode(&certificate))?))
    }

    /// Takes in all that another copy of this ladder holds.
    pub fn merge(&mut self, other: &Self) {
        if other.id == self.id {
            other.additions().for_each(|addition| self.restore(addition));
        }
    }

    /// The ladder as that player sees it. With no player, it is as a reader of its file does.
    pub fn view(&self, own: Option<PlayerKey>, now: Time) -> LadderView {
        self.view_with(own, &Table::of(&self.games, own, &[], now))
    }

    pub(crate) fn view_with(&self, own: Option<PlayerKey>, table: &Table) -> LadderView {
        let (roster, charter) = (&self.roster, &self.charter.body);
        let membership = own.map_or(Membership::None, |key| self.membership(key));
        let is_shown = own.is_none_or(|key| roster.is_insider(key));
        let (rows, recent, changes) = match is_shown {
            true => (table.rows(roster), table.recent.clone(), table.changes.clone()),
            false => Default::default(),
        };
        let founder = roster.declaration(charter.founder).map(|declaration| &declaration.name);
        LadderView {
            id: self.id,
            title: charter.title.clone(),
            founder: (charter.founder, founder.unwrap_or(&charter.founder_name).clone()),
            admits_bots: charter.admits_bots,
            membership,
            is_kept: true,
            members: roster.members(),
            games: self.games.len(),
            rows,
            recent,
            excluded: roster.excluded().map(|it| (it.key, it.name.clone())).collect(),
            names: roster.declarations().map(|it| (it.key, it.name.clone())).collect(),
            changes,
            fetching: None,
            is_inviting: false,
        }
    }

    pub(crate) fn membership(&self, key: PlayerKey) -> Membership {
        // Every copy but a new one has the founder's declaration.
        let is_answered = self.roster.declaration(self.founder()).is_some();
        match self.roster.declaration(key) {
            _ if self.roster.is_excluded(key) => Membership::Excluded,
            Some(own) if own.plays() && is_answered => Membership::Member,
            Some(own) if own.plays() => Membership::Joining,
            _ if key == self.founder() => Membership::Host,
            Some(_) => Membership::Left,
            None => Membership::None,
        }
    }

    pub(crate) fn charter(&self) -> &Signed<Charter> {
        &self.charter
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Those that count.
    pub(crate) fn games(&self) -> &GameSet {
        &self.games
    }

    /// Rises with each change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// About what its games take in a file.
    pub(crate) fn rough_size(&self) -> usize {
        [&self.games, &self.dormant].iter().map(|set| set.bytes() + 128 * set.len()).sum()
    }

    pub(crate) fn lacks(&self, mark: Mark) -> bool {
        self.games.lacks(mark) && self.dormant.lacks(mark)
    }

    pub(crate) fn verify_game(&self, certificate: &[u8]) -> Result<Game, Invalid> {
        Game::verify(certificate, self.charter.body.admits_bots)
    }

    pub(crate) fn add_game(&mut self, game: Game) -> Taken {
        if !self.lacks(game.played.mark()) {
            return Taken::Held;
        }
        let has_room = |games: usize, bytes: usize| {
            games < MAX_GAMES && bytes + game.certificate.len() <= MAX_GAME_BYTES
        };
        let (games, bytes) = (self.games.len(), self.games.bytes());
        if !counts(&self.roster, &game.played) || !has_room(games, bytes) {
            return Taken::Declined;
        }
        if !has_room(games + self.dormant.len(), bytes + self.dormant.bytes()) {
            self.dormant = GameSet::default();
        }
        self.add(Addition::Game(game))
    }

    /// All that is held, in an order in which it can be restored.
    pub(crate) fn additions(&self) -> impl Iterator<Item = Addition> {
        let games = self.games.iter().chain(self.dormant.iter()).cloned();
        self.roster.notes().map(Addition::Note).chain(games.map(Addition::Game))
    }

    /// What was added since this was last asked.
    pub(crate) fn take_unsaved(&mut self) -> Vec<Addition> {
        std::mem::take(&mut self.unsaved)
    }

    /// Takes back something that has been verified before.
    pub(crate) fn restore(&mut self, addition: Addition) {
        self.revision += 1;
        match addition {
            Addition::Note(note) if self.roster.is_news(&note) => {
                let (key, was_rated) = (note.key(), self.roster.is_rated(note.key()));
                self.roster.insert(note);
                if self.roster.is_rated(key) != was_rated {
                    self.sort_out_games_of(key);
                }
            }
            Addition::Note(_) => {}
            Addition::Game(game) if counts(&self.roster, &game.played) => self.games.insert(game),
            Addition::Game(game) => self.dormant.insert(game),
        }
    }

    fn add(&mut self, addition: Addition) -> Taken {
        self.unsaved.push(addition.clone());
        self.restore(addition);
        Taken::New
    }

    fn sort_out_games_of(&mut self, key: PlayerKey) {
        let (roster, is_theirs) = (&self.roster, |game: &Played| game.players.contains(&key));
        let woken = self.dormant.extract(|game| is_theirs(game) && counts(roster, game));
        let dropped = self.games.extract(|game| is_theirs(game) && !counts(roster, game));
        woken.into_iter().for_each(|game| self.games.insert(game));
        dropped.into_iter().for_each(|game| self.dormant.insert(game));
    }
}

/// The date has no part in this. One player's app writes it, so a loser could put it out of range.
fn counts(roster: &Roster, game: &Played) -> bool {
    game.players.iter().all(|&key| roster.is_rated(key))
}
