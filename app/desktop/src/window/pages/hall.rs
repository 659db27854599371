//! Banners for what the hall asks of the player, and what the player waits for. They follow the
//! player from page to page.

use tr::tr;
use wuzi_client::{View, now};
use wuzi_protocol::{Command, PlayerKey, Purpose, Request, Status};
use wuzi_rules::Seat;
use wuzi_ui::Tone;

use super::terms::seat_words;
use crate::window::{
    blocks::{Block, banner, button},
    state::State,
    words::{self, dotted, when},
};

pub(super) fn banners(state: &State) -> impl Iterator<Item = Block> {
    let view = &*state.view;
    view.hall.requests.iter().map(|(peer, asked)| request(view, *peer, asked)).chain(waiting(view))
}

fn label(view: &View, key: PlayerKey) -> String {
    view.neighbour(key).map(|neighbour| view.label(key, &neighbour.name)).unwrap_or_default()
}

fn request(view: &View, peer: PlayerKey, request: &Request) -> Block {
    let name = label(view, peer);
    let title = match request.purpose {
        Purpose::Challenge | Purpose::QuickMatch => tr!("{} challenges you", name),
        Purpose::JoinRoom => tr!("{} asks to join your room", name),
        Purpose::Rematch(_) => tr!("{} asks for a rematch", name),
    };
    let has_new_key = view.neighbour(peer).is_some_and(|neighbour| neighbour.has_new_key);
    let detail = dotted([
        when(has_new_key, tr!("New key: may not be the player you know")),
        words::terms(&request.terms),
        seat_words(request.asker_seat.map(Seat::other)),
    ]);
    banner(Tone::Warning, title).detail(detail).buttons([
        button(tr!("Decline"), Command::Decline(peer)).spoken(tr!("Decline {}", name)),
        button(tr!("Accept"), Command::Accept(peer)).spoken(tr!("Accept {}", name)).primary(),
    ])
}

fn waiting(view: &View) -> Option<Block> {
    let cancel = button(tr!("Cancel"), Command::Withdraw);
    let (title, terms, cancel) = match (&view.hall.asking, &view.hall.status) {
        (Some((peer, request)), _) => {
            (tr!("Waiting for {} to answer…", label(view, *peer)), &request.terms, cancel)
        }
        (_, Status::Seeking(terms)) => {
            let waited = words::clock(now().since(view.hall.seeking_since));
            let looking = banner(Tone::Good, tr!("Looking for an opponent…"));
            return Some(looking.detail(dotted([waited, words::terms(terms)])).button(cancel));
        }
        (_, Status::Hosting { room, terms, .. }) => {
            (tr!("Room {} is open", room), terms, button(tr!("Close the room"), Command::Withdraw))
        }
        (_, Status::Playing(_)) if !view.tables.iter().any(|table| table.game.is_running) => {
            return Some(banner(Tone::Good, tr!("Starting the game…")));
        }
        (_, Status::Watching(game)) if view.tables.iter().all(|table| table.game.id != *game) => {
            let stop = button(tr!("Cancel"), Command::Leave(*game));
            return Some(banner(Tone::Good, tr!("Fetching the game…")).button(stop));
        }
        _ => return None,
    };
    Some(banner(Tone::Good, title).detail(words::terms(terms)).button(cancel))
}
