//! Two clients play through a real server, on loopback.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::Path,
    sync::{Arc, mpsc},
};

use wuzi_client::{
    ApiError, Client, OnlineCommand, Options, Profile, Reach, Relation, Setting, Update, View,
};
use wuzi_protocol::{Act, Command, GameId, Terms, api::Secret};
use wuzi_rules::Move;
use wuzi_tests::{PATIENCE, Player, Storage};

struct Front {
    client: Client,
    view: Arc<View>,
    updates: mpsc::Receiver<Update>,
    /// Failures that are another player's doing.
    news: Vec<ApiError>,
}

impl Front {
    fn log_in(server: &str, folder: &Path, name: &str) -> Self {
        let (profile, (sender, updates)) =
            (Profile::open(Some(&folder.join(name)), None), mpsc::channel());
        let publish = move |update| _ = sender.send(update);
        let (client, view) = Client::start(profile.unwrap(), Options::loopback(), publish).unwrap();
        let (server, username, password) =
            (server.into(), name.into(), Secret(Player::PASSWORD.into()));
        client.send(OnlineCommand::LogIn { server, username, password, register: true });
        let mut front = Self { client, view, updates, news: Vec::new() };
        front.wait(|view| view.online.standing.is_some());
        front
    }

    /// Also checks every view on the way: an online opponent is no part of the hall.
    #[track_caller]
    fn wait(&mut self, wanted: impl Fn(&View) -> bool) {
        while !self.client.is_current(&self.view) || !wanted(&self.view) {
            match self.updates.recv_timeout(PATIENCE) {
                Ok(Update::View(view)) => self.view = view,
                Ok(Update::OnlineFailed(error)) if error.is_news() => self.news.push(error),
                Ok(Update::OnlineFailed(error)) => panic!("{error}"),
                Ok(_) => {}
                Err(_) => panic!("stuck at {:#?}", self.view),
            }
            let hall = &self.view.hall;
            assert!(
                self.view.nearby.is_empty() && hall.requests.is_empty() && hall.asking.is_none()
            );
        }
    }

    fn running_game(&mut self) -> GameId {
        self.wait(|view| view.tables.last().is_some_and(|table| table.game.is_running));
        let game = &self.view.tables.last().unwrap().game;
        assert!(game.header.pairing().is_some());
        game.id
    }
}

fn has_ticket(view: &View) -> bool {
    view.online.search.as_ref().is_some_and(|search| search.ticket.is_some())
}

/// Stands before a server, and has it find nothing at these routes.
fn without(routes: &'static [&str], server: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, server) = (listener.local_addr().unwrap(), server.replace("http://", ""));
    let pass = move |mut from: TcpStream, mut to: TcpStream| {
        let mut chunk = [0; 16 * 1024];
        while let Ok(length @ 1..) = from.read(&mut chunk) {
            if routes.iter().any(|route| chunk.starts_with(format!("GET /v1/{route}").as_bytes())) {
                chunk["GET /v".len()] = b'0';
            }
            let _ = to.write_all(&chunk[..length]);
        }
        to.shutdown(Shutdown::Both)
    };
    std::thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(&server) else { continue };
            for (from, to) in [(&near, &far), (&far, &near)] {
                let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                std::thread::spawn(move || pass(from, to));
            }
        }
    });
    address.to_string()
}

/// The first of the two has Black, and wins.
fn play(mut fronts: [&mut Front; 2]) -> GameId {
    let [game, theirs] = fronts.each_mut().map(|front| front.running_game());
    assert_eq!(game, theirs);
    for (played, point) in "h8 a1 h9 a2 h10 a3 h11 a4 h12".split(' ').enumerate() {
        let mover = &mut fronts[played % 2];
        mover.wait(|view| {
            view.tables
                .last()
                .is_some_and(|table| table.game.is_my_turn() && table.game.line.len() == played)
        });
        mover.client.send(Command::Act(game, Act::Play(Move::Place(point.parse().unwrap()))));
    }
    for (front, gains) in fronts.into_iter().zip([true, false]) {
        front.wait(|view| view.tables.last().is_some_and(|table| table.rating.is_some()));
        let [before, after] = front.view.tables.last().unwrap().rating.unwrap();
        assert_eq!(after > before, gains);
    }
    game
}

#[test]
fn a_rated_game_is_followed_by_a_rematch_that_the_opponent_is_shown() {
    let storage = Storage::sqlite();
    let server = storage.serve("");
    let [mut ada, mut bo] =
        ["ada", "bo"].map(|name| Front::log_in(&server.url, storage.folder(), name));
    let search = OnlineCommand::Search { terms: Terms::online(), friend: None };
    ada.client.send(search.clone());
    ada.wait(has_ticket);
    bo.client.send(search);
    let first = play([&mut ada, &mut bo]);

    bo.wait(|view| view.tables[0].game.links != [None; 2]);
    for (command, is_offered) in [
        (OnlineCommand::Rematch(first), true),
        (OnlineCommand::CancelSearch, false),
        (OnlineCommand::Rematch(first), true),
    ] {
        bo.client.send(command);
        bo.wait(|view| has_ticket(view) == is_offered);
        ada.wait(|view| view.tables[0].is_rematch_offered == is_offered);
    }
    ada.client.send(OnlineCommand::Rematch(first));
    let second = play([&mut bo, &mut ada]);

    for front in [&mut ada, &mut bo] {
        [first, second].into_iter().for_each(|game| front.client.send(Command::Leave(game)));
        front.wait(|view| view.tables.is_empty() && view.online.history.len() == 2);
    }
}

fn check_lobby(storage: &Storage, server: &str) {
    let log_in = |server: &str, name| Front::log_in(server, storage.folder(), name);
    let (mut ada, mut cy) = (log_in(server, "ada"), log_in(server, "cy"));
    let mut bo = log_in(&format!("{server}/#from=ada"), "bo");
    bo.wait(|view| {
        view.online.lobby.friends.friends.iter().any(|it| it.username == "ada" && it.online)
    });

    let challenge = OnlineCommand::Search { terms: Terms::online(), friend: Some("ada".into()) };
    bo.client.send(challenge);
    ada.wait(|view| view.online.challenge_from("bo").is_some());
    ada.client.send(OnlineCommand::Decline(ada.view.online.challenge_from("bo").unwrap().ticket));
    bo.wait(|view| view.online.search.is_none() && view.online.error.is_none());
    assert_eq!(bo.news, [ApiError::Declined]);

    let blitz = Terms { clock: "3+2".parse().unwrap(), ..Terms::online() };
    for (front, terms) in [(&mut ada, blitz), (&mut cy, Terms::online())] {
        front.client.send(OnlineCommand::Search { terms, friend: None });
        front.wait(has_ticket);
    }
    bo.client.send(OnlineCommand::FollowLobby(Some(0)));
    bo.wait(|view| view.online.lobby.lobby.as_ref().is_some_and(|lobby| lobby.seeks.len() == 2));
    let seek = Box::new(bo.view.online.lobby.lobby.as_ref().unwrap().seeks[0].clone());
    let accept = OnlineCommand::Accept(seek);
    bo.client.send(accept.clone());
    let game = bo.running_game();

    // Whoever comes too late keeps the seek that they had.
    let own = cy.view.online.search.clone().unwrap();
    cy.client.send(accept);
    cy.wait(|view| view.online.search.as_ref() == Some(&own));
    assert_eq!(cy.news[0].code(), "seek_gone");
    cy.client.send(OnlineCommand::Watch(game));
    assert_eq!(cy.running_game(), game);
    play([&mut ada, &mut bo]);
    cy.wait(|view| view.tables[0].game.is_final && view.tables[0].game.links == [None; 2]);
    assert_eq!(
        (cy.view.tables[0].game.line.len(), cy.view.tables[0].game.header.terms),
        (9, blitz)
    );

    // An offer of a rematch reaches one who has left the board.
    ada.client.send(Command::Leave(game));
    ada.wait(|view| view.tables.is_empty());
    bo.client.send(OnlineCommand::Rematch(game));
    ada.wait(|view| view.online.challenge_from("bo").is_some_and(|seek| seek.terms == blitz));
    bo.client.send(Setting::OnlineTerms(Terms { private: true, ..Terms::online() }));
    bo.client.send(OnlineCommand::Rematch(game));
    bo.wait(|view| has_ticket(view) && view.online.search.as_ref().unwrap().is_private);

    // A link from someone who is blocked leaves them so.
    cy.client.send(OnlineCommand::Relate("bo".parse().unwrap(), Relation::Blocked, true));
    cy.wait(|view| view.online.lobby.friends.blocked == ["bo"]);
    let (server, password) = (format!("{server}/#from=BO"), Secret(Player::PASSWORD.into()));
    cy.client.send(OnlineCommand::LogIn {
        server,
        username: "cy".into(),
        password,
        register: false,
    });
    cy.wait(|view| !view.online.is_busy && view.online.lobby.reach == Reach::Open);
    assert_eq!(cy.view.online.lobby.friends.blocked, ["bo"]);
}

#[test]
fn players_challenge_accept_and_watch_from_the_lobby() {
    let storage = Storage::sqlite();
    let server = storage.serve("");
    check_lobby(&storage, &server.url);
}

#[test]
fn the_lobby_works_through_a_proxy_that_passes_no_socket() {
    let storage = Storage::sqlite();
    let server = storage.serve("");
    check_lobby(&storage, &without(&["socket"], &server.url));
}

#[test]
fn a_server_with_only_the_routes_of_version_1_still_pairs() {
    let storage = Storage::sqlite();
    let server = storage.serve("");
    let old = without(&["socket", "lobby", "friends", "players", "games"], &server.url);
    let [mut ada, mut bo] = ["ada", "bo"].map(|name| Front::log_in(&old, storage.folder(), name));
    for front in [&mut ada, &mut bo] {
        front.wait(|view| view.online.lobby.reach == Reach::OldServer);
        front.client.send(OnlineCommand::Search { terms: Terms::online(), friend: None });
        front.wait(|view| has_ticket(view) || !view.tables.is_empty());
    }
    play([&mut ada, &mut bo]);
}
