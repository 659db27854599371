//! The games in the order of their rounds and boards.

use std::collections::HashMap;

use wuzi_protocol::log::Log;
use wuzi_records::{Info, Record, Score};
use wuzi_rules::Colour;

use super::{Unfit, Words};
use crate::{LegState, LegView, Source, TournamentView};

pub(super) fn collection(
    view: &TournamentView,
    logs: &[&Log],
    words: Words,
) -> Result<String, Unfit> {
    let logs: HashMap<_, _> = logs.iter().map(|&log| (log.id(), log)).collect();
    let legs = view.rounds.iter().flat_map(|round| &round.encounters).flat_map(|it| &it.legs);
    let records = legs.filter_map(|leg| Some(record(view, leg, logs.get(&leg.game)?, words)));
    let collection: String = records.map(|record| wuzi_records::sgf(&record)).collect();
    if collection.is_empty() { Err(Unfit::NoGames) } else { Ok(collection) }
}

/// Its result is the one that counts in the tournament, and its comment says if the log has another.
fn record(view: &TournamentView, leg: &LegView, log: &Log, words: Words) -> Record {
    let game = &log.position().game;
    let player = |colour| leg.seats[game.seat_of(colour)];
    let (round, board) = (words.round(leg.id.round), leg.id.board + 1);
    let mut comment =
        words.pick(format!("{round}, board {board}"), format!("{round}，第 {board} 台"));
    let mut score = None;
    if let LegState::Over { winner, by, .. } = leg.state {
        let colour =
            [Colour::Black, Colour::White].into_iter().find(|&it| Some(player(it)) == winner);
        let is_draw = by != Source::Forfeit;
        score = colour.map(Score::Win).or(is_draw.then_some(Score::Draw));
        comment.extend(words.source(by).map(|source| format!(" ({source})")));
    }
    let info = Info {
        black: words.name(player(Colour::Black)).to_string(),
        white: words.name(player(Colour::White)).to_string(),
        event: view.plan.title.to_string(),
        date: wuzi_pages::date(log.header().date),
        score,
        ..Info::default()
    };
    let mut record = Record::of_game(game, info);
    record.notes_mut(Record::ROOT).comment = comment;
    record
}
