//! Logging in to a server, and what it offers after that.

mod rows;

use rows::Row;
use slint::{ComponentHandle, Model, ModelRc, SharedString};
use tr::tr;
use wuzi_client::{
    OnlineCommand, OnlineView, Reach, Relation, ServerAddress, Update, View,
    lobby::{PlayedMatch, ServerLink},
};
use wuzi_protocol::{Name, api::Secret};
use wuzi_rules::Rule;
use wuzi_ui::{GameRow, LobbyRow, MainWindow, OnlineUi, PeopleTab, Tone};

use crate::window::{
    action::{Dialog, Screen, TermsFor},
    common::{
        adapter::{Adapter, Context, Link},
        entry::{Fortune, pairing},
        members,
        models::{held, nth, place_of, updated},
    },
    words::{self, dotted},
};

#[derive(Default)]
pub(super) struct Online {
    /// Until one is chosen, it depends on whether the player has friends.
    tab: Option<PeopleTab>,
    /// The lists then hold their order.
    is_pointed_at: bool,
    rows: Vec<Row>,
}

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
    ui.on_chose_computer(link.send(Dialog::Terms(TermsFor::Computer)));
    ui.on_invited(link.send(Dialog::ServerLink));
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
    ui.on_turned(link.call_with(|_, cx, by: i32| {
        let page = cx.view.online.lobby.page.saturating_add_signed(by as i16);
        cx.send(OnlineCommand::FollowLobby(Some(page)));
    }));
    ui.on_chose_tab(
        link.call_with(|online, _, tab| (online.tab, online.is_pointed_at) = (Some(tab), false)),
    );
    ui.on_chose_rule(link.call_with(|_, cx, index| {
        nth(&Rule::ALL, index).into_iter().for_each(|&rule| cx.send(OnlineCommand::RankBy(rule)));
    }));
    ui.on_added_friend(link.call(|_, cx| {
        let ui = cx.ui::<OnlineUi>();
        let Ok(name) = ui.get_new_friend().parse() else {
            return cx.toast(tr!("No other account has that name"));
        };
        ui.set_new_friend("".into());
        cx.send(OnlineCommand::Relate(name, Relation::Friend, true));
    }));
    ui.on_acted(link.call_with(|online, cx, id: SharedString| {
        let row = online.rows.iter().find(|(row, _)| row.id == id);
        row.and_then(|(_, command)| command.clone()).into_iter().for_each(|it| cx.send(it));
    }));
    ui.on_opened(link.call_with(|_, cx, name: SharedString| {
        name.parse().into_iter().for_each(|name| cx.send(Dialog::Member(name)));
    }));
    ui.on_pointed_at(
        link.call_with(|online, _, is_pointed_at| online.is_pointed_at = is_pointed_at),
    );
}

fn log_in(cx: &Context, register: bool) {
    let ui = cx.ui::<OnlineUi>();
    let mut link = ServerLink::read(&ui.get_server());
    link.invitation = Some(ui.get_invitation().into())
        .filter(|code: &String| !code.is_empty())
        .or(link.invitation);
    cx.send(OnlineCommand::LogIn {
        server: link.to_string(),
        username: ui.get_username().into(),
        password: Secret(ui.get_password().into()),
        register,
    });
}

/// Asks for all that the screen shows of the server.
fn follow(cx: &Context) {
    cx.send(OnlineCommand::RankBy(cx.view.settings.online_terms.setup.rule));
    cx.send(OnlineCommand::FollowLobby(Some(0)));
}

impl Online {
    fn list(&self, old: ModelRc<LobbyRow>, fresh: &[Row]) -> ModelRc<LobbyRow> {
        let mut rows: Vec<_> = fresh.iter().map(|(row, _)| row.clone()).collect();
        if self.is_pointed_at && old.iter().any(|row| row.is_enabled) {
            let gone = |row| LobbyRow { is_enabled: false, ..row };
            rows = held(old.iter(), rows, |row| &row.id, gone);
        }
        updated(old, rows)
    }

    fn show_lists(&mut self, cx: &Context) {
        let (ui, view) = (cx.ui::<OnlineUi>(), &*cx.view);
        let pushed = &view.online.lobby;
        let usual = if pushed.friends.friends.is_empty() {
            PeopleTab::Everyone
        } else {
            PeopleTab::Friends
        };
        let tab = if pushed.reach == Reach::OldServer {
            PeopleTab::Leaders
        } else {
            self.tab.unwrap_or(usual)
        };
        let lobby = pushed.lobby.as_ref().map(|lobby| rows::lobby(view, lobby)).unwrap_or_default();
        let people = rows::people(view, tab);
        ui.set_lobby(self.list(ui.get_lobby(), &lobby));
        ui.set_people(self.list(ui.get_people(), &people));
        self.rows = [lobby, people].concat();
        ui.set_tab(tab);
        ui.set_is_old_server(pushed.reach == Reach::OldServer);
        let pages = pushed.lobby.as_ref().map_or(1, |lobby| lobby.totals.pages());
        ui.set_page(pushed.page.into());
        ui.set_pages(pages.max(u32::from(pushed.page) + 1).min(u16::MAX.into()) as i32);
        ui.set_rule(place_of(&Rule::ALL, &view.online.ranked_by.unwrap_or_default()));

        let silence = match pushed.reach {
            Reach::Lost => tr!("The server does not answer; still trying"),
            Reach::OldServer => tr!(
                "This server is too old for a lobby, friends or spectators. You can still find an opponent."
            ),
            Reach::Connecting | Reach::Open => tr!("Loading…"),
        };
        let or_silence = |text| match (view.online.standing.is_some(), view.online.is_busy) {
            (true, _) => text,
            (false, true) => tr!("Loading…"),
            (false, false) => tr!("Not available until the server answers."),
        };
        ui.set_no_history(or_silence(tr!("Your finished games will be listed here.")).into());
        ui.set_no_people(SharedString::from(match tab {
            PeopleTab::Friends if pushed.reach == Reach::Open => {
                tr!("Add a friend, and see here when they are online.")
            }
            PeopleTab::Friends | PeopleTab::Everyone => silence.clone(),
            PeopleTab::Leaders => or_silence(tr!("Nobody has played a rated game yet.")),
        }));
        ui.set_no_lobby(silence.into());
    }
}

impl Adapter for Online {
    fn enter(&mut self, cx: &Context) {
        let ui = cx.ui::<OnlineUi>();
        self.is_pointed_at = false;
        ui.set_server(cx.view.online.server.as_str().into());
        ui.set_username(cx.view.online.username.as_str().into());
        ui.set_rules(updated(ui.get_rules(), Rule::ALL.map(|rule| words::rule(rule).into())));
        follow(cx);
        cx.send(OnlineCommand::Refresh);
    }

    fn show(&mut self, cx: &Context) {
        let (ui, online) = (cx.ui::<OnlineUi>(), &cx.view.online);
        if online.is_logged_in {
            ui.set_server(online.server.as_str().into());
        }
        let address = ServerLink::read(&ui.get_server()).address.parse::<ServerAddress>();
        ui.set_is_unencrypted(address.is_ok_and(|address| address.is_plain()));
        ui.set_is_logged_in(online.is_logged_in);
        ui.set_is_busy(online.is_busy);
        ui.set_is_searching(online.search.is_some());
        ui.set_me(members::person(&online.username));
        ui.set_rating(own_rating(&cx.view).unwrap_or_default().into());
        ui.set_terms(words::online_terms(&cx.view.settings.online_terms).into());
        ui.set_has_older(online.has_more_history);
        if cx.replaced(|view| &view.online.history) {
            ui.set_history(updated(
                ui.get_history(),
                online.history.iter().map(|game| history_row(online, game)),
            ));
        }
        self.show_lists(cx);
    }

    fn leave(&mut self, cx: &Context) {
        forget_secrets(cx);
        cx.send(OnlineCommand::FollowLobby(None));
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        match update {
            Update::LoggedIn => {
                forget_secrets(cx);
                if cx.screen == Screen::Online {
                    follow(cx);
                }
            }
            Update::OnlineFailed(error) if error.code() == "bad_invitation" => {
                cx.ui::<OnlineUi>().set_asks_for_invitation(true);
            }
            _ => {}
        }
    }
}

fn forget_secrets(cx: &Context) {
    let ui = cx.ui::<OnlineUi>();
    ui.set_password("".into());
    ui.set_invitation("".into());
    ui.set_asks_for_invitation(false);
}

/// For the rule of the player's terms, where the server rates by rule.
fn own_rating(view: &View) -> Option<String> {
    let (overall, rule) = (view.online.standing.as_ref()?, view.settings.online_terms.setup.rule);
    let Some(page) = &view.online.own_page else {
        let rating = members::rating(overall.rating, overall.provisional);
        return Some(dotted([tr!("Rating {}", rating), members::rated_games(overall.games)]));
    };
    let now = page.ratings.get(&rule.to_string()).map(|rating| rating.now);
    let rating = now.map(|now| format!(" {}", members::rating(now.rating, now.provisional)));
    let games = members::rated_games(now.map_or(0, |now| now.games));
    Some(dotted([words::rule(rule) + &rating.unwrap_or_default(), games]))
}

fn history_row(online: &OnlineView, played: &PlayedMatch) -> GameRow {
    let game = &played.record;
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
            played.rule.map(words::rule).unwrap_or_default(),
            words::reason(game.reason),
            played.rating().map(words::rating_change).unwrap_or_default(),
        ])
        .into(),
        date: words::date(game.date).into(),
        result: result.into(),
        tone,
        is_signed: true,
    }
}
