//! The archive's games in one list, searched and filtered.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use wuzi_client::{GameRef, Source, Summary, Tally, View, Volume};
use wuzi_protocol::Name;

use crate::window::{
    common::entry::{Entry, Fortune},
    words,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Filter {
    #[default]
    All,
    Ended(Fortune),
    Certified,
    From(Source),
}

fn passes(entry: Entry, filter: Filter) -> bool {
    match (entry, filter) {
        (_, Filter::All) => true,
        (_, Filter::Ended(fortune)) => entry.fortune() == Some(fortune),
        (Entry::Signed(game), Filter::Certified) => game.outcome.certified,
        (Entry::Unsigned(volume, _), Filter::From(source)) => volume.source == source,
        _ => false,
    }
}

fn matches(entry: Entry, own: &Name, wanted: &[&str]) -> bool {
    let named = |rule| format!("{rule} {}", words::rule(rule));
    let text = || match entry {
        Entry::Signed(game) => {
            let (rule, day) = (named(game.terms.setup.rule), words::day(game.date));
            format!("{} {} {rule} {day}", game.own_name_or(own), game.opponent_name)
        }
        Entry::Unsigned(_, game) => {
            let rule = game.rule.map(named).unwrap_or_default();
            let [black, white] = [&*game.black, &*game.white].map(words::player);
            [&*black, &white, &game.event, &game.date, &rule].join(" ")
        }
    };
    wanted.is_empty()
        || Some(text().to_lowercase())
            .is_some_and(|text| wanted.iter().all(|word| text.contains(word)))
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
        let wanted: Vec<&str> = self.asked.0.split_whitespace().collect();
        let is_wanted = |entry: Entry| {
            passes(entry, filter)
                && !self.asked.2.contains(&entry.game())
                && matches(entry, &view.settings.name, &wanted)
        };
        let all = (0..self.signed.len() as u32).rev().map(|place| (None, place)).chain(unsigned);
        let mut found: Vec<_> = all.filter(|&place| is_wanted(self.entry(place))).collect();
        found.sort_by_key(|&place| Reverse(self.entry(place).date()));
        self.found = found;
        self.count();
    }

    fn count(&mut self) {
        let (mut totals, mut rivals) = (Tally::default(), HashMap::new());
        for entry in self.entries(0) {
            match entry.fortune() {
                Some(Fortune::Won) => totals.wins += 1,
                Some(Fortune::Lost) => totals.losses += 1,
                Some(Fortune::Drawn) => totals.draws += 1,
                None => {}
            }
            if let Entry::Signed(game) = entry {
                rivals
                    .entry(game.opponent)
                    .or_insert((game.opponent_name.clone(), Tally::default()))
                    .1
                    .add(game.outcome, game.seat);
            }
        }
        (self.totals, self.rivals) = (
            totals,
            rivals.into_values().filter(|(_, tally)| *tally != Tally::default()).collect(),
        );
        self.rivals.sort_by_key(|(name, tally)| {
            (Reverse(tally.wins + tally.losses + tally.draws), name.to_string())
        });
    }

    fn entry(&self, (volume, place): (Option<u32>, u32)) -> Entry<'_> {
        match volume.zip(self.volumes.as_ref()).map(|(index, volumes)| &volumes[index as usize]) {
            Some(volume) => Entry::Unsigned(volume, &volume.games[place as usize]),
            None => Entry::Signed(&self.signed[place as usize]),
        }
    }
}
