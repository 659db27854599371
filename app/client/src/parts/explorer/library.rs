//! Every game that the explorer counts, in batches that are indexed one at a time.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::PathBuf,
    sync::Arc,
};

use wuzi_protocol::GameId;
use wuzi_records::Record;
use wuzi_study::{Exploration, GameIndex};

use super::{ExploreTask, Explored, Scope};
use crate::{GameRef, Source, Summary, Volume, archive::import_id, profile::LogFolder, read_games};

/// About as many as a volume holds, which take a few milliseconds.
const BATCH_GAMES: usize = 1000;

/// The games of a profile.
#[derive(Clone)]
pub(super) struct Holdings {
    pub(super) volumes: Arc<Vec<Arc<Volume>>>,
    pub(super) signed: Arc<Vec<Summary>>,
    pub(super) deleted: Vec<GameRef>,
}

impl Holdings {
    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.volumes, &other.volumes)
            && Arc::ptr_eq(&self.signed, &other.signed)
            && self.deleted == other.deleted
    }
}

enum Origin {
    Volume(Arc<Volume>),
    Signed(GameId),
    Opened(Arc<Vec<Record>>, Range<usize>),
}

impl Origin {
    fn games(&self) -> usize {
        match self {
            Self::Volume(volume) => volume.games.len(),
            Self::Signed(_) => 1,
            Self::Opened(_, range) => range.len(),
        }
    }
}

/// Tells a batch of the profile's from every other, and from what its file held before.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Volume(PathBuf, u128),
    Signed(GameId),
}

impl Key {
    fn of(volume: &Volume) -> Self {
        let sum = volume.games.iter().fold(0, |sum: u128, game| sum.wrapping_add(game.id));
        Self::Volume(volume.path().into(), sum)
    }
}

struct Member {
    game: GameRef,
    is_own: bool,
    is_counted: bool,
}

#[derive(Default)]
struct Batch {
    index: GameIndex,
    /// In step with the index.
    members: Vec<Member>,
}

impl Batch {
    fn of<'a>(games: impl Iterator<Item = (&'a Record, (GameRef, bool))>) -> Self {
        let mut batch = Self::default();
        for (record, (game, is_own)) in games {
            batch.index.add(record);
            batch.members.push(Member { game, is_own, is_counted: true });
        }
        batch.index.shrink();
        batch.members.shrink_to_fit();
        batch
    }

    fn games(&self) -> impl Iterator<Item = GameRef> {
        self.members.iter().map(|member| member.game)
    }
}

#[derive(Default)]
pub(super) struct Library {
    folder: PathBuf,
    /// Nothing until the profile's games are known.
    deleted: Option<HashSet<GameRef>>,
    held: HashMap<Key, Batch>,
    opened: Vec<Batch>,
    /// The last is next. Opened files come before the profile's games, since they fill memory.
    waiting: Vec<Origin>,
    is_counting_stale: bool,
}

impl Library {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    pub(super) fn include(&mut self, games: Arc<Vec<Record>>) {
        let batch = |from| Origin::Opened(games.clone(), from..games.len().min(from + BATCH_GAMES));
        self.waiting.extend((0..games.len()).step_by(BATCH_GAMES).map(batch));
    }

    pub(super) fn hold(&mut self, holdings: Holdings) {
        let signed =
            holdings.signed.iter().map(|it| (Key::Signed(it.game), Origin::Signed(it.game)));
        // An analysis is a copy of a game, or was never played.
        let volumes = holdings.volumes.iter().filter(|volume| volume.source != Source::Analysis);
        let volumes = volumes.map(|volume| (Key::of(volume), Origin::Volume(volume.clone())));
        let (mut earlier, mut waiting) = (std::mem::take(&mut self.held), Vec::new());
        for (key, origin) in signed.chain(volumes) {
            match earlier.remove(&key) {
                Some(batch) => _ = self.held.insert(key, batch),
                None => waiting.push(origin),
            }
        }
        waiting.extend(self.waiting.drain(..).filter(|it| matches!(it, Origin::Opened(..))));
        self.waiting = waiting;
        self.deleted = Some(holdings.deleted.into_iter().collect());
        self.is_counting_stale = true;
    }

    /// The profile's games are indexed only while somebody `is_asking`.
    pub(super) fn has_work(&self, is_asking: bool) -> bool {
        self.waiting.last().is_some_and(|next| is_asking || matches!(next, Origin::Opened(..)))
    }

    /// Indexes one batch. A file that cannot be read has no games; the archive reports it.
    pub(super) fn work(&mut self) {
        let read = |path: &_| read_games(path, None).map(|it| it.games).unwrap_or_default();
        match self.waiting.pop() {
            Some(Origin::Volume(volume)) => {
                let is_local = volume.source == Source::Local;
                let listed = volume.games.iter();
                let members =
                    listed.map(|it| (GameRef::Unsigned(it.id), is_local || it.own.is_some()));
                self.held
                    .insert(Key::of(&volume), Batch::of(read(volume.path()).iter().zip(members)));
            }
            Some(Origin::Signed(game)) => {
                let records = read(&LogFolder::Own.path(&self.folder, game));
                let batch = Batch::of(records.iter().zip([(GameRef::Signed(game), true)]));
                self.held.insert(Key::Signed(game), batch);
            }
            Some(Origin::Opened(games, range)) => {
                let member = |record| (record, (GameRef::Unsigned(import_id(record)), false));
                let batch = Batch::of(games[range].iter().map(member));
                // A file that is opened again takes no more memory.
                self.opened.retain(|earlier| !earlier.games().eq(batch.games()));
                self.opened.push(batch);
            }
            None => {}
        }
        self.is_counting_stale = true;
    }

    /// Nothing until the profile's games are known.
    pub(super) fn explore(&mut self, task: &Arc<ExploreTask>) -> Option<Explored> {
        self.settle_counting()?;
        let mut exploration = Exploration::new(task.board.clone(), task.to_move);
        let mut indexed = 0;
        for batch in self.held.values().chain(&self.opened) {
            indexed += batch.members.iter().filter(|member| member.is_counted).count();
            batch.index.search(&mut exploration, |place, rule| {
                let member = &batch.members[place];
                member.is_counted
                    && match task.scope {
                        Scope::All => true,
                        Scope::Own => member.is_own,
                        Scope::Rule(wanted) => rule == Some(wanted),
                    }
            });
        }
        let all = indexed + self.waiting.iter().map(Origin::games).sum::<usize>();
        Some(Explored {
            task: task.clone(),
            replies: exploration.replies(),
            indexed: [indexed, all],
        })
    }

    /// A deleted game does not count, and an opened one counts once, and only if it is not held too.
    fn settle_counting(&mut self) -> Option<()> {
        let deleted = self.deleted.as_ref()?;
        if std::mem::take(&mut self.is_counting_stale) {
            let mut seen = HashSet::new();
            for member in self.held.values_mut().flat_map(|batch| &mut batch.members) {
                member.is_counted = !deleted.contains(&member.game);
                seen.extend((member.is_counted && !self.opened.is_empty()).then_some(member.game));
            }
            for member in self.opened.iter_mut().flat_map(|batch| &mut batch.members) {
                member.is_counted = seen.insert(member.game);
            }
        }
        Some(())
    }
}
