//! The lines of the lobby and of the lists of people, each with what its button does.

use tr::tr;
use wuzi_client::{
    OnlineCommand, Relation, View,
    lobby::{Lobby, Member, OpenGame, Seek},
};
use wuzi_protocol::Name;
use wuzi_ui::{LobbyRow, PeopleTab};

use crate::window::{
    common::members,
    words::{self, dotted, when},
};

pub(super) type Row = (LobbyRow, Option<OnlineCommand>);

fn heading(id: &str, text: String, count: usize) -> Row {
    let heading = dotted([text, when(count > 0, count.to_string())]).into();
    (LobbyRow { id: id.into(), heading, ..LobbyRow::default() }, None)
}

fn remark(id: &str, text: String) -> Row {
    (LobbyRow { id: id.into(), detail: text.into(), ..LobbyRow::default() }, None)
}

fn about(view: &View, id: String, username: &str, detail: String) -> LobbyRow {
    let person = members::person(username);
    LobbyRow {
        id: id.into(),
        title: person.name.clone(),
        person,
        detail: detail.into(),
        is_own: username == view.online.username,
        ..LobbyRow::default()
    }
}

fn with_button(row: LobbyRow, (text, spoken, command): (String, String, OnlineCommand)) -> Row {
    (
        LobbyRow { action: text.into(), spoken: spoken.into(), is_enabled: true, ..row },
        Some(command),
    )
}

fn seek(view: &View, seek: &Seek) -> Row {
    let mut row =
        about(view, format!("seek {}", seek.ticket), &seek.username, members::terms_of(seek));
    row.rating =
        seek.rating.map(|it| members::rating(it.rating, it.provisional)).unwrap_or_default().into();
    if row.is_own {
        let is_here = view.online.search.as_ref().is_some_and(|it| it.ticket == Some(seek.ticket));
        let cancel = (tr!("Cancel"), tr!("Cancel your seek"), OnlineCommand::CancelSearch);
        return if is_here { with_button(row, cancel) } else { (row, None) };
    }
    let button = (tr!("Accept"), tr!("Accept {}", row.title), members::accept(seek));
    with_button(LobbyRow { is_likely: true, ..row }, button)
}

fn game(view: &View, game: &OpenGame) -> Row {
    let players = format!("{} – {}", Name::fitted(&game.black), Name::fitted(&game.white));
    let row =
        about(view, format!("game {}", game.game), &game.black, words::online_terms(&game.terms));
    let is_own = row.is_own || game.white == view.online.username;
    let button = (tr!("Watch"), tr!("Watch {}", players), OnlineCommand::Watch(game.game));
    let row = LobbyRow { title: players.into(), is_own, ..row };
    if is_own { (row, None) } else { with_button(row, button) }
}

pub(super) fn lobby(view: &View, lobby: &Lobby) -> Vec<Row> {
    let blocked = &view.online.lobby.friends.blocked;
    let seeks = lobby.seeks.iter().filter(|seek| !blocked.contains(&seek.username));
    let count =
        (lobby.totals.seeks as usize).saturating_sub(lobby.seeks.len() - seeks.clone().count());
    let mut rows = vec![heading("seeks", tr!("Seeking a game"), count)];
    rows.extend(seeks.map(|it| seek(view, it)));
    rows.extend((count == 0).then(|| {
        remark("no seeks", tr!("Nobody yet. Find an opponent, and others see you here."))
    }));
    rows.push(heading("games", tr!("In progress"), lobby.totals.games as usize));
    rows.extend(lobby.games.iter().map(|it| game(view, it)));
    rows.extend(
        (lobby.totals.games == 0).then(|| remark("no games", tr!("No games to watch just now."))),
    );
    rows
}

fn member(view: &View, member: &Member) -> Row {
    let (status, tone) = members::status(member);
    let row = about(view, format!("player {}", member.username), &member.username, status);
    let row = LobbyRow { tone, ..row };
    match members::approach(view, member) {
        Some(button) => with_button(row, button),
        None => (row, None),
    }
}

fn friends(view: &View) -> Vec<Row> {
    let all = &view.online.lobby.friends;
    let those = |online| all.friends.iter().filter(move |friend| friend.online == online);
    let mut rows: Vec<_> = those(true).chain(those(false)).map(|it| member(view, it)).collect();
    rows.extend(
        (!all.blocked.is_empty()).then(|| heading("blocked", tr!("Blocked"), all.blocked.len())),
    );
    rows.extend(all.blocked.iter().filter_map(|name| {
        let lift = OnlineCommand::Relate(name.parse().ok()?, Relation::Blocked, false);
        let row = about(view, format!("blocked {name}"), name, tr!("Cannot play or watch you"));
        Some(with_button(row, (tr!("Unblock"), tr!("Unblock {}", name), lift)))
    }));
    rows
}

/// Those who have played too little to be ranked come last.
fn leaders(view: &View) -> Vec<Row> {
    let those = |provisional| {
        view.online.leaderboard.iter().filter(move |it| it.provisional == provisional)
    };
    let ranked = (1_u32..).zip(those(false).chain(those(true))).map(|(place, player)| {
        let rank = if player.provisional { tr!("not ranked yet") } else { format!("#{place}") };
        let detail = dotted([rank, members::rated_games(player.games)]);
        let row = about(view, format!("leader {}", player.username), &player.username, detail);
        (
            LobbyRow { rating: members::rating(player.rating, player.provisional).into(), ..row },
            None,
        )
    });
    ranked.collect()
}

pub(super) fn people(view: &View, tab: PeopleTab) -> Vec<Row> {
    match tab {
        PeopleTab::Friends => friends(view),
        PeopleTab::Leaders => leaders(view),
        PeopleTab::Everyone => {
            let Some(lobby) = &view.online.lobby.lobby else { return Vec::new() };
            let blocked = &view.online.lobby.friends.blocked;
            let here = lobby.players.iter().filter(|player| !blocked.contains(&player.username));
            let count = heading("everyone", tr!("Online"), lobby.totals.players as usize);
            [count].into_iter().chain(here.map(|it| member(view, it))).collect()
        }
    }
}
