//! A ladder's games, and the digests by which two sets of them are compared.

use std::{
    collections::BTreeMap,
    ops::Bound::{Excluded, Included, Unbounded},
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    GameId, Hash, PlayerKey,
    encoding::{decode, encode},
    log::{Certificate, Outcome, Reason},
};
use wuzi_rules::{Opening, Seat};

use crate::{Invalid, MAX_CERTIFICATE_BYTES};

/// Games fall into buckets by the first byte of their id.
pub(crate) const BUCKETS: usize = 128;

/// Half of a hash, which is still too much to find two games for.
pub(crate) type Short = [u8; 16];

pub(crate) fn short(bytes: [u8; 32]) -> Short {
    std::array::from_fn(|at| bytes[at])
}

/// Orders the certified results that one game can have, as a log that held them all would. Each
/// needs the loser's signature, so nobody gains by a second one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Precedence(u8);

impl Precedence {
    pub(crate) fn of(outcome: Outcome) -> Self {
        let kind = match (outcome.reason, outcome.winner) {
            (Reason::Fork, _) => 3,
            (Reason::Resignation, None) => 2,
            (Reason::Resignation, Some(_)) => 1,
            _ => 0,
        };
        Self(3 * kind + outcome.winner.map_or(0, |seat| 1 + seat as u8))
    }
}

/// Names a game and its result. Two certificates with one mark are as good as each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub(crate) game: Short,
    pub(crate) precedence: Precedence,
}

/// All of a game that the table depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Played {
    pub(crate) id: GameId,
    pub(crate) players: [PlayerKey; 2],
    pub(crate) date: u64,
    pub(crate) winner: Option<Seat>,
    /// Whether the first seat had Black with no opening rule to even that out.
    pub(crate) is_free: bool,
    pub(crate) precedence: Precedence,
}

impl Played {
    pub(crate) fn mark(&self) -> Mark {
        Mark { game: short(self.id.0), precedence: self.precedence }
    }
}

/// A result with its proof, which stays encoded since it is only ever passed on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) played: Played,
    #[serde(with = "shared_bytes")]
    pub(crate) certificate: Arc<[u8]>,
}

impl Game {
    pub(crate) fn verify(bytes: &[u8], admits_bots: bool) -> Result<Self, Invalid> {
        let certificate: Certificate = decode(bytes, MAX_CERTIFICATE_BYTES)?;
        let (outcome, header) = (certificate.verify()?, certificate.header());
        let has_bot = header.players.iter().any(|player| player.is_bot);
        if header.terms.private || !outcome.reason.is_result() || (has_bot && !admits_bots) {
            return Err(Invalid::Impossible);
        }
        let played = Played {
            id: header.id(),
            players: header.players.each_ref().map(|player| player.key),
            date: header.date,
            winner: outcome.winner,
            is_free: header.terms.setup.opening == Opening::Free,
            precedence: Precedence::of(outcome),
        };
        Ok(Self { played, certificate: bytes.into() })
    }
}

mod shared_bytes {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[u8]>, D::Error> {
        <&[u8]>::deserialize(from).map(Arc::from)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GameSet {
    games: BTreeMap<Short, Game>,
    bytes: usize,
    digests: [OnceLock<Short>; BUCKETS],
}

impl Default for GameSet {
    fn default() -> Self {
        Self { games: BTreeMap::new(), bytes: 0, digests: [const { OnceLock::new() }; BUCKETS] }
    }
}

impl GameSet {
    pub(crate) fn len(&self) -> usize {
        self.games.len()
    }

    /// The size of all the certificates.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Game> {
        self.games.values()
    }

    pub(crate) fn get(&self, game: &Short) -> Option<&Game> {
        self.games.get(game)
    }

    pub(crate) fn lacks(&self, mark: Mark) -> bool {
        self.get(&mark.game).is_none_or(|held| held.played.precedence < mark.precedence)
    }

    pub(crate) fn insert(&mut self, game: Game) {
        let mark = game.played.mark();
        if self.lacks(mark) {
            self.remove(&mark.game);
            self.bytes += game.certificate.len();
            self.games.insert(mark.game, game);
        }
    }

    pub(crate) fn remove(&mut self, game: &Short) -> Option<Game> {
        self.digests[bucket_of(game)].take();
        self.games.remove(game).inspect(|game| self.bytes -= game.certificate.len())
    }

    /// Takes out those that are `chosen`.
    pub(crate) fn extract(&mut self, chosen: impl Fn(&Played) -> bool) -> Vec<Game> {
        let keys = self.games.iter().filter(|(_, game)| chosen(&game.played)).map(|(key, _)| *key);
        keys.collect::<Vec<_>>().iter().filter_map(|key| self.remove(key)).collect()
    }

    pub(crate) fn bucket_digests(&self) -> Vec<Short> {
        let digest = |bucket| {
            let mut lowest = Short::default();
            lowest[0] = (bucket * 256 / BUCKETS) as u8;
            let games = self.games.range((Included(lowest), Unbounded));
            let games = games.take_while(|(key, _)| bucket_of(key) == bucket);
            short(Hash::of(&encode(&Vec::from_iter(games.map(|(_, game)| game.played.mark())))).0)
        };
        (0..BUCKETS).map(|bucket| *self.digests[bucket].get_or_init(|| digest(bucket))).collect()
    }

    pub(crate) fn digest(&self) -> Hash {
        Hash::of(self.bucket_digests().as_flattened())
    }

    /// In order, the marks after that game in each bucket whose digest is not among `theirs`.
    pub(crate) fn marks_unlike(
        &self,
        theirs: &[Short],
        after: Option<Short>,
    ) -> impl Iterator<Item = Mark> {
        let own = self.bucket_digests();
        let games = self.games.range((after.map_or(Unbounded, Excluded), Unbounded));
        games
            .filter(move |(key, _)| theirs.get(bucket_of(key)) != own.get(bucket_of(key)))
            .map(|(_, game)| game.played.mark())
    }
}

fn bucket_of(game: &Short) -> usize {
    usize::from(game[0]) * BUCKETS / 256
}
