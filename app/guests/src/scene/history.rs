//! A guest's past games, and one of them to replay and to keep.

use std::{cmp::Reverse, fs, sync::Arc};

use data_encoding::BASE64;
use serde_json::{Value, json};
use wuzi_client::{Contents, LogFolder, View, Volume};
use wuzi_records::{Record, Score};
use wuzi_rules::Colour;

use super::{board, person};

/// Of the newest.
const LISTED: usize = 200;

pub(crate) fn games_kept(view: &View) -> usize {
    view.finished.len() + volumes(view).count()
}

pub(super) fn may_differ(a: &View, b: &View) -> bool {
    let volumes = |view: &View| view.archive.volumes.as_ref().map(Arc::as_ptr);
    !Arc::ptr_eq(&a.finished, &b.finished) || volumes(a) != volumes(b)
}

/// Newest first.
pub(super) fn list(view: &View) -> Value {
    let signed = view.finished.iter().rev().take(LISTED).map(|game| {
        let has_won = game.outcome.winner.map(|winner| winner == game.seat);
        json!({
            "id": game.game,
            "date": game.date,
            "opponent": person(view, game.opponent, &game.opponent_name),
            "colour": game.colour,
            "rule": game.terms.setup.rule,
            "moves": game.moves,
            "result": result(game.outcome.reason.is_result().then_some(has_won)),
        })
    });
    let against_computer = volumes(view).filter_map(|volume| {
        let game = volume.games.first()?;
        let own = game.own?;
        let opponent = if own == Colour::Black { &game.white } else { &game.black };
        Some(json!({
            "id": game.id.to_string(),
            "date": volume.saved,
            "opponent": { "key": "", "name": opponent },
            "colour": own,
            "rule": game.rule.unwrap_or_default(),
            "moves": game.moves,
            "result": result(game.result.map(|winner| winner.map(|winner| winner == own))),
        }))
    });
    let mut games: Vec<_> = signed.chain(against_computer).collect();
    games.sort_by_key(|game| Reverse(game["date"].as_u64()));
    games.into_iter().take(LISTED).collect()
}

/// With its files, so that a download needs no further request.
pub(crate) fn replay(contents: &Contents, view: &View) -> Value {
    let Some(record) = contents.games.first() else { return Value::Null };
    let steps = record.line_from(Record::ROOT).filter_map(|node| record.step(node));
    let moves = steps.map(|(_, action)| board::names(action.point()).pop());
    let signed = contents.signed.as_ref();
    let log = signed.and_then(|it| fs::read(LogFolder::Own.path(&view.folder, it.id)).ok());
    json!({
        "board": board::grid(record.size),
        "moves": moves.collect::<Value>(),
        "black": record.info.black,
        "white": record.info.white,
        "rule": record.rule(),
        "result": record.info.score.map(|score| match score {
            Score::Win(colour) => json!(colour),
            Score::Draw => json!("draw"),
        }),
        "reason": signed.and_then(|table| table.outcome).map(|outcome| outcome.reason),
        "sgf": wuzi_records::sgf(record),
        "log": log.map(|bytes| BASE64.encode(&bytes)),
    })
}

fn volumes(view: &View) -> impl Iterator<Item = &Arc<Volume>> {
    view.archive.volumes.iter().flat_map(|all| all.iter())
}

/// Whether there is a result, whether it has a winner, and whether that is the guest.
fn result(has_won: Option<Option<bool>>) -> &'static str {
    match has_won {
        Some(Some(true)) => "won",
        Some(Some(false)) => "lost",
        Some(None) => "drawn",
        None => "none",
    }
}
