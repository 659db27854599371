//! The rows of a ladder, from its roster and its games.

use std::{cmp::Reverse, collections::BTreeMap};

use wuzi_protocol::{GameId, PlayerKey, Time};
use wuzi_rules::Seat;

use crate::{
    LadderGame, LadderRow, Score,
    games::{GameSet, Played},
    rating::{Bout, NEWCOMER, Rater},
    roster::Roster,
};

const OPPONENTS_TO_BE_ESTABLISHED: usize = 3;
const RECENT_GAMES: usize = 20;
const OWN_CHANGES: usize = 5;
/// After the rating that everyone starts with.
const HISTORY_POINTS: usize = 29;
/// A game dated further ahead than this is not shown under its own date.
const FUTURE_SECONDS: u64 = 86_400;

/// All that follows from the games alone. It is the costly part, and outlasts a change of roster.
pub(crate) struct Table {
    records: BTreeMap<PlayerKey, Record>,
    pub(crate) recent: Vec<LadderGame>,
    pub(crate) changes: Vec<(GameId, [i32; 2])>,
}

#[derive(Clone, Default)]
struct Record {
    /// The place of their first game among all.
    first: usize,
    score: Score,
    against: BTreeMap<PlayerKey, Score>,
    history: Vec<(u64, i32)>,
}

impl Table {
    /// The time changes no rating. It only keeps a false date off the graph and the recent games.
    /// The games `just_played` get their changes whatever their dates, as a tournament's are old.
    pub(crate) fn of(
        games: &GameSet,
        own: Option<PlayerKey>,
        just_played: &[GameId],
        now: Time,
    ) -> Self {
        let mut games: Vec<&Played> = games.iter().map(|game| &game.played).collect();
        games.sort_unstable_by_key(|game| (game.date, game.id));
        let past = games.partition_point(|game| game.date <= now.0 / 1000 + FUTURE_SECONDS);
        let last_date = games[..past].last().map_or(now.0 / 1000, |game| game.date);

        let mut records = records(&games);
        let keys: Vec<PlayerKey> = records.keys().copied().collect();
        let number = |key: &PlayerKey| keys.partition_point(|other| other < key);
        let bouts = games.iter().map(|game| Bout {
            players: game.players.each_ref().map(number),
            date: game.date,
            points: game.winner.map_or(0.5, |seat| f64::from(seat == Seat::First)),
            has_edge: game.is_free,
        });
        let rater = Rater::new(keys.len(), bouts);
        let stages: Vec<_> = stages(games.len()).map(|count| (count, rater.after(count))).collect();
        for record in records.values_mut() {
            record.history.push((games[record.first].date.min(last_date), NEWCOMER));
        }
        for (count, ratings) in &stages {
            let date = games[count - 1].date.min(last_date);
            for (player, record) in records.values_mut().enumerate() {
                record.history.extend((record.first < *count).then(|| (date, ratings.of(player))));
            }
        }

        let newest_first = || (0..past).rev().chain(past..games.len());
        let recent = newest_first().take(RECENT_GAMES).map(|at| {
            let Played { id, players, winner, date, .. } = *games[at];
            let winner = winner.map(|seat| players[seat]);
            LadderGame { id, players, winner, date: date.min(last_date) }
        });
        let mut changes = Vec::new();
        if let Some((own, (_, with))) = own.zip(stages.last()) {
            let theirs = newest_first().filter(|&at| games[at].players.contains(&own));
            let chosen = theirs
                .enumerate()
                .filter(|&(nth, at)| nth < OWN_CHANGES || just_played.contains(&games[at].id));
            changes.extend(chosen.map(|(_, at)| {
                (games[at].id, [&rater.without(with, at), with].map(|it| it.of(number(&own))))
            }));
        }
        Self { records, recent: recent.collect(), changes }
    }

    pub(crate) fn rows(&self, roster: &Roster) -> Vec<LadderRow> {
        let rows = roster.declarations().filter(|member| member.plays()).map(|member| {
            let Record { score, against, history, .. } =
                self.records.get(&member.key).cloned().unwrap_or_default();
            let mut against = Vec::from_iter(against);
            against.sort_by_key(|(_, score)| Reverse(score.games()));
            LadderRow {
                key: member.key,
                name: member.name.clone(),
                is_bot: member.is_bot,
                rank: None,
                rating: history.last().map_or(NEWCOMER, |(_, rating)| *rating),
                is_provisional: against.len() < OPPONENTS_TO_BE_ESTABLISHED,
                games: score.games(),
                score,
                history,
                against,
            }
        });
        ranked(rows.collect())
    }
}

fn records(games: &[&Played]) -> BTreeMap<PlayerKey, Record> {
    let mut records = BTreeMap::<_, Record>::new();
    for (at, game) in games.iter().enumerate() {
        for seat in Seat::BOTH {
            let new = || Record { first: at, ..Record::default() };
            let Record { score, against, .. } =
                records.entry(game.players[seat]).or_insert_with(new);
            for score in [score, against.entry(game.players[seat.other()]).or_default()] {
                match game.winner {
                    Some(winner) if winner == seat => score.wins += 1,
                    Some(_) => score.losses += 1,
                    None => score.draws += 1,
                }
            }
        }
    }
    records
}

/// The numbers of games after which the history has a point, up to all of them. They crowd toward
/// the present, so that a newcomer to an old ladder has a graph too.
fn stages(games: usize) -> impl Iterator<Item = usize> {
    let back =
        move |point: usize| (games as u64 * point.pow(3) as u64) / HISTORY_POINTS.pow(3) as u64;
    let back = (0..HISTORY_POINTS).rev().map(move |point| point.max(back(point) as usize));
    back.filter(move |&back| back < games).map(move |back| games - back)
}

fn ranked(mut rows: Vec<LadderRow>) -> Vec<LadderRow> {
    rows.sort_by_key(|row| (row.is_provisional, Reverse((row.rating, row.games)), row.key));
    let ratings: Vec<i32> =
        rows.iter().filter(|row| !row.is_provisional).map(|row| row.rating).collect();
    for row in &mut rows[..ratings.len()] {
        row.rank = Some(1 + ratings.partition_point(|&rating| rating > row.rating));
    }
    rows
}
