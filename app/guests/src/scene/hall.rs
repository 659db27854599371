//! The hall: who is there, who asks for a game, what is said, and what is being played.

use serde_json::{Value, json};
use wuzi_client::{Problem, Tally, View};
use wuzi_protocol::{PlayerKey, Purpose, Request, Status};
use wuzi_rules::Board;

use super::{board, person, with};

/// Of the newest.
const CHAT_LINES: usize = 60;

/// Of a problem the guest learns no more than this: its text names the host's files.
pub(super) fn you(view: &View) -> Value {
    let cannot_save = view.problems.iter().any(Problem::is_unsaved_game);
    json!({ "key": view.key, "name": view.settings.name.as_str(), "cannot_save": cannot_save })
}

pub(super) fn nearby(view: &View) -> Value {
    let rows = view.nearby.iter().map(|other| {
        let about = json!({
            "is_bot": other.is_bot,
            "host": other.host.as_ref().map(|host| host.as_str()),
            "status": other.status.as_ref().map_or(json!({ "kind": "mismatch" }), status),
            "record": tally(other.record),
            "has_new_key": other.has_new_key,
            "is_muted": view.settings.muted.contains_key(&other.key),
        });
        with(person(view, other.key, &other.name), about)
    });
    rows.collect()
}

pub(super) fn requests(view: &View) -> Value {
    let request = |(key, request): &(PlayerKey, Request)| {
        Some(json!({
            "from": person(view, *key, &view.neighbour(*key)?.name),
            "terms": request.terms,
            "asker_seat": request.asker_seat,
            "is_rematch": matches!(request.purpose, Purpose::Rematch(_)),
        }))
    };
    json!({
        "status": status(&view.hall.status),
        "asking": view.hall.asking.as_ref().and_then(request),
        "requests": view.hall.requests.iter().filter_map(request).collect::<Value>(),
    })
}

pub(super) fn chat(view: &View) -> Value {
    let lines = &view.hall_chat.lines;
    let lines = lines[lines.len().saturating_sub(CHAT_LINES)..].iter().filter_map(|line| {
        let author = person(view, line.author, &line.name);
        Some(json!({ "author": author, "text": line.text.as_deref()?, "date": line.date }))
    });
    lines.collect()
}

pub(super) fn live(view: &View) -> Value {
    let games = view.live.iter().map(|game| {
        let board = match &game.board {
            Some(live) => board::stones(&live.board, live.last),
            None => board::stones(&Board::new(game.terms.setup.size), None),
        };
        json!({
            "id": game.id,
            "terms": game.terms,
            "players": game.players.each_ref().map(|(key, name)| person(view, *key, name)),
            "through": game.host,
            "board": board,
            "moves": game.board.as_ref().map(|live| live.moves),
        })
    });
    games.collect()
}

pub(super) fn tally(Tally { wins, losses, draws }: Tally) -> Value {
    json!({ "wins": wins, "losses": losses, "draws": draws })
}

fn status(status: &Status) -> Value {
    match status {
        Status::Free => json!({ "kind": "free" }),
        Status::Seeking(terms) => json!({ "kind": "seeking", "terms": terms }),
        Status::Hosting { terms, .. } => json!({ "kind": "room", "terms": terms }),
        Status::Playing(None) => json!({ "kind": "playing" }),
        Status::Playing(Some(game)) => {
            json!({ "kind": "playing", "game": game.game, "opponent": game.opponent_name.as_str() })
        }
        Status::Watching(_) => json!({ "kind": "watching" }),
    }
}
