//! The archive's games in one list, searched and filtered.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use wuzi_client::{GameRef, Listed, Source, Summary, Tally, View, Volume};
use wuzi_protocol::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Filter {
    #[default]
    All,
    Won,
    Lost,
    Drawn,
    Certified,
    From(Source),
}

#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    Signed(&'a Summary),
    Unsigned(&'a Volume, &'a Listed),
}

impl Entry<'_> {
    pub(super) fn id(self) -> GameRef {
        match self {
            Self::Signed(game) => GameRef::Signed(game.game),
            Self::Unsigned(_, game) => GameRef::Unsigned(game.id),
        }
    }

    fn passes(self, filter: Filter) -> bool {
        match (self, filter) {
            (_, Filter::All) => true,
            (Self::Signed(game), Filter::Won) => game.outcome.winner == Some(game.seat),
            (Self::Signed(game), Filter::Lost) => game.outcome.winner == Some(game.seat.other()),
            (Self::Signed(game), Filter::Drawn) => {
                game.outcome.winner.is_none() && game.outcome.reason.is_result()
            }
            (Self::Signed(game), Filter::Certified) => game.outcome.certified,
            (Self::Unsigned(volume, _), Filter::From(source)) => volume.source == source,
            _ => false,
        }
    }

    fn matches(self, words: &[&str]) -> bool {
        let text = || match self {
            Self::Signed(game) => format!(
                "{} {} {}",
                game.opponent_name,
                game.terms.setup.rule,
                super::words::day(game.date)
            ),
            Self::Unsigned(_, game) => [
                &*game.black,
                &game.white,
                &game.event,
                &game.date,
                &game.rule.map(|rule| rule.to_string()).unwrap_or_default(),
            ]
            .join(" "),
        };
        words.is_empty()
            || Some(text().to_lowercase())
                .is_some_and(|text| words.iter().all(|word| text.contains(word)))
    }
}

/// Kept between frames, and made again only when what it was made from changes.
#[derive(Default)]
pub(super) struct Catalogue {
    signed: Arc<Vec<Summary>>,
    volumes: Option<Arc<Vec<Arc<Volume>>>>,
    asked: (String, Filter, Vec<GameRef>),
    /// Newest first, each as a volume (none for a signed game) and a place in it.
    found: Vec<(Option<u32>, u32)>,
    pub(super) totals: Tally,
    /// The opponents played most among the games found.
    pub(super) rivals: Vec<(Name, Tally)>,
}

impl Catalogue {
    pub(super) fn len(&self) -> usize {
        self.found.len()
    }

    pub(super) fn entries(&self, from: usize) -> impl Iterator<Item = Entry<'_>> {
        self.found.iter().skip(from).map(|&place| self.entry(place))
    }

    pub(super) fn update(&mut self, view: &View, query: &str, filter: Filter) {
        let asked = (query.to_lowercase(), filter, view.archive.deleted.clone());
        let address = |volumes: &Option<Arc<_>>| volumes.as_ref().map(Arc::as_ptr);
        if asked == self.asked
            && Arc::ptr_eq(&self.signed, &view.finished)
            && address(&self.volumes) == address(&view.archive.volumes)
        {
            return;
        }
        *self = Self {
            signed: view.finished.clone(),
            volumes: view.archive.volumes.clone(),
            asked,
            ..Self::default()
        };
        let volumes = (0..).zip(self.volumes.iter().flat_map(|all| all.iter()));
        let unsigned = volumes.flat_map(|(index, volume)| {
            (0..volume.games.len() as u32).map(move |place| (Some(index), place))
        });
        let words: Vec<&str> = self.asked.0.split_whitespace().collect();
        let is_wanted = |entry: Entry| {
            entry.passes(filter) && !self.asked.2.contains(&entry.id()) && entry.matches(&words)
        };
        let all = (0..self.signed.len() as u32).rev().map(|place| (None, place)).chain(unsigned);
        let mut found: Vec<_> = all.filter(|&place| is_wanted(self.entry(place))).collect();
        found.sort_by_key(|&place| match self.entry(place) {
            Entry::Signed(game) => Reverse(game.date),
            Entry::Unsigned(volume, _) => Reverse(volume.saved),
        });
        self.found = found;
        self.count();
    }

    fn count(&mut self) {
        let (mut totals, mut rivals) = (Tally::default(), HashMap::new());
        for entry in self.entries(0) {
            if let Entry::Signed(game) = entry {
                totals.add(game.outcome, game.seat);
                rivals
                    .entry(game.opponent)
                    .or_insert((game.opponent_name.clone(), Tally::default()))
                    .1
                    .add(game.outcome, game.seat);
            }
        }
        (self.totals, self.rivals) = (
            totals,
            rivals.into_values().filter(|(_, record)| *record != Tally::default()).collect(),
        );
        self.rivals.sort_by_key(|(name, record)| {
            (Reverse(record.wins + record.losses + record.draws), name.to_string())
        });
    }

    fn entry(&self, (volume, place): (Option<u32>, u32)) -> Entry<'_> {
        match volume.zip(self.volumes.as_ref()).map(|(index, volumes)| &volumes[index as usize]) {
            Some(volume) => Entry::Unsigned(volume, &volume.games[place as usize]),
            None => Entry::Signed(&self.signed[place as usize]),
        }
    }
}
