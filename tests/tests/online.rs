//! Two clients play through a real server, on loopback.

use std::{
    path::Path,
    sync::{Arc, mpsc},
};

use wuzi_client::{Client, OnlineCommand, Options, Profile, Update, View};
use wuzi_protocol::{Act, Command, GameId, Terms, api::Secret};
use wuzi_rules::Move;
use wuzi_tests::{PATIENCE, Player, Storage};

struct Front {
    client: Client,
    view: Arc<View>,
    updates: mpsc::Receiver<Update>,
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
        let mut front = Self { client, view, updates };
        front.wait(|view| view.online.standing.is_some());
        front
    }

    /// Also checks every view on the way: an online opponent is no part of the hall.
    #[track_caller]
    fn wait(&mut self, wanted: impl Fn(&View) -> bool) {
        while !self.client.is_current(&self.view) || !wanted(&self.view) {
            match self.updates.recv_timeout(PATIENCE) {
                Ok(Update::View(view)) => self.view = view,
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
    let has_ticket =
        |view: &View| view.online.search.as_ref().is_some_and(|search| search.ticket.is_some());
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
