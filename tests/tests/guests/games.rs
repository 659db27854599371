use std::sync::{Arc, mpsc};

use data_encoding::BASE64;
use serde_json::json;
use wuzi_client::{
    Client, Options, Profile, TournamentCommand, Update, View,
    tournament::{Conduct, Format, Plan},
};
use wuzi_guests::{GuestCommand, Inviter};
use wuzi_protocol::{Terms, log::file};
use wuzi_rules::{Opening, Rule, Setup};
use wuzi_tests::{PATIENCE, Page};

use crate::house::{House, finish};

#[test]
fn a_guests_game_is_an_ordinary_signed_one_that_they_can_keep() {
    let house = House::admitting_all();
    let mut pair = house.pair();
    finish(&mut pair);
    let [kiwi, _] = &mut pair;
    let game = kiwi.wait(|scene| scene["history"][0]["result"] == "won")["history"][0].clone();
    let replay = kiwi.ask(json!({ "replay": game["id"] }), "replay");
    let log =
        file::read(&BASE64.decode(replay["log"].as_str().unwrap().as_bytes()).unwrap()).unwrap();
    assert!(log.outcome().unwrap().certified && json!(log.id()) == game["id"]);
    let records =
        wuzi_records::parse(replay["sgf"].as_str().unwrap().as_bytes(), "sgf", None).unwrap();
    assert_eq!((&*records[0].info.black, &replay["moves"][8]), ("kiwi", &json!("e1")));
}

/// The host's own player, and its views from the first.
fn host_player(house: &House) -> (Client, impl Iterator<Item = Arc<View>> + use<>) {
    let profile = Profile::open(Some(house.folder.path()), "bo".parse().ok().as_ref()).unwrap();
    let (sender, views) = mpsc::channel();
    let publish = move |update| {
        if let Update::View(view) = update {
            let _ = sender.send(view);
        }
    };
    let (client, first) = Client::start(profile, Options::loopback(), publish).unwrap();
    (
        client,
        [first].into_iter().chain(std::iter::from_fn(move || views.recv_timeout(PATIENCE).ok())),
    )
}

#[test]
fn the_host_meets_each_guest_as_their_own_with_no_discovery() {
    let house = House::admitting_all();
    let (_client, mut views) = host_player(&house);
    house.guests.follow(Inviter::of(&views.next().unwrap()));
    let mut kiwi = Page::join(&house.link(), "kiwi");
    assert!(kiwi.wait(|scene| scene["nearby"][0]["name"] == "bo")["nearby"][0]["host"].is_null());
    assert_eq!(views.find_map(|view| view.nearby.first()?.host.clone()).unwrap().as_str(), "bo");
}

#[test]
fn a_guest_meets_a_host_who_comes_into_the_hall_after_them() {
    let house = House::admitting_all();
    let mut kiwi = Page::join(&house.link(), "kiwi");
    let (_client, mut views) = host_player(&house);
    house.guests.follow(Inviter::of(&views.next().unwrap()));
    kiwi.wait(|scene| scene["nearby"][0]["name"] == "bo");
}

#[test]
fn a_newcomer_is_offered_the_hosts_tournament_and_leaves_it_when_removed() {
    let mut house = House::admitting_all();
    let (client, mut views) = host_player(&house);
    let (title, format) = ("Friday Cup".parse().unwrap(), Format::Swiss { rounds: 5 });
    let plan = Plan { title, format, terms: Terms::default(), legs: 1 };
    client.send(TournamentCommand::Create { plan, conduct: Conduct::default(), plays: false });
    house.guests.follow(Inviter::of(&views.find(|view| !view.tournaments.is_empty()).unwrap()));
    let mut kiwi = Page::open(&house.link(), &Page::new_token()).unwrap();
    let event =
        kiwi.wait(|scene| scene["door"]["event"]["rounds"] == 5)["door"]["event"]["id"].clone();
    kiwi.send(json!({ "knock": "kiwi" }));
    kiwi.wait(|scene| scene["tournaments"][0]["can_enter"] == true);
    kiwi.order(json!({ "enter": { "event": event, "is_on": true } }));
    kiwi.wait(|scene| scene["tournaments"][0]["entry"] == "entered");
    views.find(|view| view.tournaments[0].entrants.len() == 1).unwrap();

    let id = house.wait(|view| view.guests.len() == 1).guests[0].id;
    house.guests.send(GuestCommand::Remove(id));
    views.find(|view| view.tournaments[0].entrants.iter().all(|it| it.is_withdrawn)).unwrap();
}

#[test]
fn the_page_is_told_what_the_rules_allow_and_a_stale_move_is_not_made() {
    let house = House::admitting_all();
    let [mut kiwi, mut plum] = ["kiwi", "plum"].map(|name| Page::join(&house.link(), name));
    let setup = Setup { rule: Rule::Renju, opening: Opening::Pro, ..Setup::default() };
    kiwi.challenge(&mut plum, Terms { setup, ..Terms::default() });
    let table = kiwi.scene["tables"][0].clone();
    assert_eq!(table["board"]["refused"].as_object().unwrap().len(), 15 * 15 - 1);
    kiwi.play(&mut plum, "h8 a1 l8 a3 l9 a5 m10 a7 n10 a9");
    assert_eq!(plum.scene["tables"][0]["board"]["refused"], json!({ "l10": "double_three" }));
    for (turn, point) in [(10, "l10"), (8, "c3"), (10, "z99")] {
        let act =
            json!({ "act": { "game": table["id"], "turn": turn, "deed": { "point": point } } });
        assert_eq!(kiwi.ask(act, "news")["kind"], "not_now");
    }
    kiwi.play(&mut plum, "c3");
}

#[test]
fn a_game_against_the_computer_goes_on_after_a_restart() {
    let house = House::admitting_all();
    let mut kiwi = Page::join(&house.link(), "kiwi");
    kiwi.order(
        json!({ "play_computer": { "level": 1, "setup": Setup::default(), "seat": "first" } }),
    );
    let act = |page: &mut Page, deed| {
        let turn =
            page.wait(|scene| scene["computer"]["can_act"] == true)["computer"]["turn"].clone();
        page.order(json!({ "act": { "turn": turn, "deed": deed } }));
        page.wait(|scene| scene["computer"]["turn"] != turn);
    };
    act(&mut kiwi, json!({ "point": "h8" }));
    let mut house = house.restart();
    house.wait(|view| !view.links.is_empty());
    let mut kiwi = Page::open(&house.link(), &kiwi.token).unwrap();
    act(&mut kiwi, json!("resign"));
    let game = kiwi.wait(|scene| scene["history"][0]["result"] == "lost")["history"][0].clone();
    let replay = kiwi.ask(json!({ "replay": game["id"] }), "replay");
    assert_eq!((&replay["moves"][0], &game["moves"]), (&json!("h8"), &json!(2)));
}
