//! Logging in to a server, and what it offers after that.

use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{OnlineCommand, OnlineView, ServerAddress, Update};
use wuzi_protocol::{
    Name,
    api::{MatchRecord, PlayerRating, Secret},
};
use wuzi_ui::{GameRow, Leader, MainWindow, OnlineUi, Tone};

use crate::window::{
    action::{Dialog, TermsFor},
    common::{
        adapter::{Adapter, Context, Link},
        entry::{Fortune, pairing},
        faces,
        models::updated,
    },
    words::{self, dotted, when},
};

#[derive(Default)]
pub(super) struct Online;

pub(super) fn connect(window: &MainWindow, link: &Link<Online>) {
    let ui = window.global::<OnlineUi>();
    // Showing the screen again is all that it takes to warn of a plain address.
    ui.on_edited_server(link.call(|_, _| ()));
    ui.on_logged_in(link.call(|_, cx| log_in(cx, false)));
    ui.on_registered(link.call(|_, cx| log_in(cx, true)));
    ui.on_logged_out(link.send(OnlineCommand::LogOut));
    ui.on_chose_password(link.send(Dialog::ChangePassword));
    ui.on_chose_deletion(link.send(Dialog::DeleteAccount));
    ui.on_chose_terms(link.send(Dialog::Terms(TermsFor::Online)));
    ui.on_refreshed(link.send(OnlineCommand::Refresh));
    ui.on_asked_older(link.send(OnlineCommand::MoreHistory));
    ui.on_searched(link.call(|_, cx| {
        let friend = Some(cx.ui::<OnlineUi>().get_friend().trim().to_owned())
            .filter(|name| !name.is_empty());
        cx.send(OnlineCommand::Search { terms: cx.view.settings.online_terms, friend });
    }));
    ui.on_replayed(link.call_with(|_, cx, id: SharedString| {
        id.parse().into_iter().for_each(|game| cx.send(OnlineCommand::Download(game)));
    }));
}

fn log_in(cx: &Context, register: bool) {
    let ui = cx.ui::<OnlineUi>();
    cx.send(OnlineCommand::LogIn {
        server: ui.get_server().into(),
        username: ui.get_username().into(),
        password: Secret(ui.get_password().into()),
        register,
    });
}

impl Adapter for Online {
    fn enter(&mut self, cx: &Context) {
        let ui = cx.ui::<OnlineUi>();
        ui.set_server(cx.view.online.server.as_str().into());
        ui.set_username(cx.view.online.username.as_str().into());
        cx.send(OnlineCommand::Refresh);
    }

    fn show(&mut self, cx: &Context) {
        let (ui, online) = (cx.ui::<OnlineUi>(), &cx.view.online);
        if online.is_logged_in {
            ui.set_server(online.server.as_str().into());
        }
        ui.set_is_unencrypted(
            ui.get_server().parse::<ServerAddress>().is_ok_and(|address| address.is_plain()),
        );
        ui.set_is_logged_in(online.is_logged_in);
        ui.set_is_busy(online.is_busy);
        ui.set_is_searching(online.search.is_some());
        ui.set_me(faces::keyless(Name::fitted(&online.username).as_str(), cx.view.key.0[31]));
        let rating = online
            .standing
            .as_ref()
            .map(|own| dotted([tr!("Rating {}", rating(own)), rated_games(own)]));
        ui.set_rating(rating.unwrap_or_default().into());
        ui.set_terms(words::online_terms(&cx.view.settings.online_terms).into());
        ui.set_has_older(online.has_more_history);
        let absence = if online.is_busy {
            tr!("Loading…")
        } else {
            tr!("Not available until the server answers.")
        };
        ui.set_absence(when(online.standing.is_none(), absence).into());
        if cx.replaced(|view| &view.online.history) {
            ui.set_history(updated(
                ui.get_history(),
                online.history.iter().map(|game| history_row(online, game)),
            ));
        }
        if cx.replaced(|view| &view.online.leaderboard) {
            ui.set_leaders(updated(ui.get_leaders(), leaders(online)));
        }
    }

    fn leave(&mut self, cx: &Context) {
        forget_password(cx);
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        if let Update::LoggedIn = update {
            forget_password(cx);
        }
    }
}

fn forget_password(cx: &Context) {
    cx.ui::<OnlineUi>().set_password("".into());
}

fn rating(player: &PlayerRating) -> String {
    format!("{}{}", player.rating, if player.provisional { "?" } else { "" })
}

fn rated_games(player: &PlayerRating) -> String {
    tr!("{n} rated game" | "{n} rated games" % player.games)
}

fn history_row(online: &OnlineView, game: &MatchRecord) -> GameRow {
    let opponent = if game.opponent.is_empty() {
        tr!("a deleted account")
    } else {
        Name::fitted(&game.opponent).to_string()
    };
    let (result, tone) = match game.reason.is_result() {
        true => Fortune::of(game.winner.map(|winner| winner == game.colour)).badge(),
        false => (words::score(None).into(), Tone::Plain),
    };
    GameRow {
        id: game.game.to_string().into(),
        players: pairing(Name::fitted(&online.username).as_str(), game.colour, &opponent).into(),
        detail: dotted([
            words::reason(game.reason),
            game.rating.map(words::rating_change).unwrap_or_default(),
        ])
        .into(),
        date: words::date(game.date).into(),
        result: result.into(),
        tone,
        is_signed: true,
    }
}

/// Those who have played too little to be ranked come last.
fn leaders(online: &OnlineView) -> impl Iterator<Item = Leader> {
    let those = |provisional| {
        online.leaderboard.iter().filter(move |player| player.provisional == provisional)
    };
    (1..).zip(those(false).chain(those(true))).map(|(place, player): (u32, _)| Leader {
        place: when(!player.provisional, place.to_string()).into(),
        name: Name::fitted(&player.username).as_str().into(),
        games: dotted([rated_games(player), when(player.provisional, tr!("not ranked yet"))])
            .into(),
        rating: rating(player).into(),
        is_me: player.username == online.username,
    })
}
