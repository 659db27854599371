//! The player's finished games that have yet to be searched for mistakes.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use wuzi_engine::Level;
use wuzi_records::Record;
use wuzi_rules::Colour;
use wuzi_train::{OwnGame, Progress};

use super::calendar::day_of;
use crate::{
    ArchiveView, Contents, GameRef, Listed, Opponent, Source, Summary, Volume, profile::LogFolder,
    read_games,
};

enum Place {
    Log(PathBuf),
    Volume(Arc<Volume>, usize),
}

pub(super) struct Unexamined {
    pub(super) id: String,
    place: Place,
    /// Seconds since 1970.
    date: u64,
    opponent: String,
    colour: Colour,
    beaten: Option<Level>,
}

impl Unexamined {
    fn signed(profile: &Path, summary: &Summary) -> Self {
        Self {
            id: summary.game.to_string(),
            place: Place::Log(LogFolder::Own.path(profile, summary.game)),
            date: summary.date,
            opponent: summary.opponent_name.to_string(),
            colour: summary.colour,
            beaten: None,
        }
    }

    /// Nothing unless it is a finished game against the computer.
    fn local(volume: &Arc<Volume>, place: usize, listed: &Listed) -> Option<Self> {
        let (colour, winner) = listed.own.zip(listed.result)?;
        let opponent = if colour == Colour::Black { &listed.white } else { &listed.black };
        Some(Self {
            id: format!("{:032x}", listed.id),
            place: Place::Volume(volume.clone(), place),
            date: volume.saved,
            opponent: opponent.to_string(),
            colour,
            beaten: Opponent::level_named(opponent).filter(|_| winner == Some(colour)),
        })
    }

    /// Oldest first.
    pub(super) fn all(
        profile: &Path,
        finished: &[Summary],
        archive: &ArchiveView,
        progress: &Progress,
    ) -> Vec<Self> {
        let is_kept = |game| !archive.deleted.contains(&game);
        let mut all: Vec<_> = (finished.iter())
            .filter(|it| it.outcome.reason.is_result() && is_kept(GameRef::Signed(it.game)))
            .map(|summary| Self::signed(profile, summary))
            .collect();
        let volumes = archive.volumes.iter().flat_map(|volumes| volumes.iter());
        for volume in volumes.filter(|volume| volume.source == Source::Local) {
            let kept = (0..).zip(&volume.games).filter(|(_, it)| is_kept(GameRef::Unsigned(it.id)));
            all.extend(kept.filter_map(|(place, listed)| Self::local(volume, place, listed)));
        }
        all.retain(|game| !progress.has_examined(&game.id));
        all.sort_by_key(|game| game.date);
        all
    }

    /// Nothing if its file cannot be read, which the archive reports.
    pub(super) fn read(self) -> Option<OwnGame> {
        let contents = match &self.place {
            Place::Log(file) => read_games(file, None),
            Place::Volume(volume, place) => volume.read(*place).map(Contents::from),
        };
        let record = contents.ok()?.games.pop()?;
        let nodes = wuzi_study::reviewed_nodes(&record, record.line_from(Record::ROOT));
        let Self { id, date, opponent, colour, beaten, .. } = self;
        let moves = wuzi_study::moves_at(&record, &nodes);
        Some(OwnGame { id, day: day_of(date), opponent, colour, beaten, moves })
    }
}
