use std::{fs, net::TcpStream};

use serde_json::json;
use wuzi_client::{Bundle, Profile};
use wuzi_guests::{Attendance, GuestCommand, Setup, Term, Trouble};
use wuzi_tests::{Page, poll};

use crate::house::{House, finish, status};

#[test]
fn the_host_admits_or_refuses_by_the_number_that_both_screens_show() {
    let mut house = House::started(Setup::loopback);
    let [mut kiwi, mut plum] = ["kiwi", "plum"].map(|name| Page::knock(&house.link(), name));
    let waiting = house.wait(|view| view.waiting.len() == 2).waiting.clone();
    let number = |name| waiting.iter().find(|knock| knock.name.as_str() == name).unwrap().number;
    assert_eq!(
        kiwi.wait(|scene| scene["door"]["stage"] == "waiting")["door"]["number"],
        number("kiwi")
    );
    assert_eq!(kiwi.ask(json!({ "follow_live": true }), "news")["kind"], "not_now");
    assert!(kiwi.scene["nearby"].is_null());

    house.guests.send(GuestCommand::Admit(number("kiwi")));
    house.guests.send(GuestCommand::Refuse(number("plum")));
    assert_eq!(kiwi.wait_inside()["you"]["name"], "kiwi");
    plum.wait(|scene| scene["door"]["stage"] == "refused");
    let view = house.wait(|view| view.waiting.is_empty() && view.connected() == 1);
    assert_eq!(view.guests.len(), 1);
    drop(kiwi);
    house.wait(|view| view.guests[0].attendance == Attendance::Away);
}

#[test]
fn more_tabs_are_the_same_player_and_too_many_send_the_oldest_away() {
    let mut house = House::admitting_all();
    let mut first = Page::join(&house.link(), "kiwi");
    let tabs = [(); 4].map(|()| {
        let mut tab = Page::open(&house.link(), &first.token).unwrap();
        tab.send(json!({ "knock": "another" }));
        assert_eq!(tab.wait_inside()["you"], first.scene["you"]);
        tab
    });
    assert_eq!(first.wait_until_closed(), Some(4003));
    assert_eq!(house.wait(|view| view.connected() == 1).guests.len(), 1);
    drop(tabs);
}

#[test]
fn a_renewed_link_shuts_newcomers_out_and_keeps_guests_in() {
    let mut house = House::admitting_all();
    let old = house.link();
    let (kiwi, mut idler) =
        (Page::join(&old, "kiwi"), Page::open(&old, &Page::new_token()).unwrap());
    house.tell(GuestCommand::RenewLink, |view| view.links[0].url != old);
    assert_eq!(idler.wait_until_closed(), Some(4001));
    assert_eq!(Page::open(&old, &idler.token).err(), Some(403));
    assert_eq!(status(&house.get(&format!("/{}", Page::split(&old).1))), "403");
    assert_eq!(Page::open(&old, &kiwi.token).unwrap().wait_inside()["you"]["key"], kiwi.key());
    Page::join(&house.link(), "plum");
}

#[test]
fn a_removed_guest_resigns_and_loses_their_token_and_their_folder() {
    let mut house = House::admitting_all();
    let [mut kiwi, mut plum] = house.pair();
    let id = house.wait(|view| view.playing() == 2).guests[0].id;
    let folder = house.folder.path().join(format!("browser-guests/{id}"));
    assert!(folder.join("key").exists());
    house.tell(GuestCommand::Remove(id), |view| view.guests.len() == 1);
    assert_eq!(kiwi.wait_until_closed(), Some(4002));
    plum.wait(|scene| scene["tables"][0]["outcome"]["reason"] == "resignation");
    poll("the folder to go", || (!folder.exists()).then_some(()));
    Page::open(&house.link(), &kiwi.token).unwrap().wait(|scene| scene["door"]["stage"] == "new");
}

#[test]
fn a_restart_keeps_the_link_the_guests_and_their_game() {
    let house = House::admitting_all();
    let (link, before) = (house.link(), house.pair());
    let mut house = house.restart();
    // Their players come back before their pages do.
    assert!(house.wait(|view| view.playing() == 2).admits_all);
    assert_eq!(house.link(), link);
    let mut after = before.each_ref().map(|old| {
        let mut page = Page::open(&link, &old.token).unwrap();
        assert_eq!(page.wait_inside()["tables"][0]["id"], old.scene["tables"][0]["id"]);
        page
    });
    finish(&mut after);
}

#[test]
fn it_is_off_until_asked_for_and_after_being_stopped() {
    let house = House::launch(tempfile::tempdir().unwrap(), Setup::loopback).restart();
    assert_eq!(fs::read_dir(house.folder.path()).unwrap().count(), 0);

    let mut house = House::admitting_all();
    let (link, mut kiwi) = (house.view.links[0].clone(), Page::join(&house.link(), "kiwi"));
    house.tell(GuestCommand::Stop, |view| !view.is_on);
    assert_eq!(kiwi.wait_until_closed(), Some(4000));
    assert!(TcpStream::connect(link.address).is_err());

    // A run with no window leaves it off for the window, whose commands then come to nothing.
    drop(house.guests);
    let term = Term::ThisRun { admits_all: true };
    let mut house = House::launch(house.folder, |it| Setup { term, ..Setup::loopback(it) });
    house.wait(|view| view.admits_all);
    let mut house = house.restart();
    house.guests.send(GuestCommand::RenewLink);
    house.tell(GuestCommand::Start, |view| view.is_on);
    assert_eq!((house.link(), house.view.admits_all), (link.url, false));
    assert_eq!(
        Page::open(&house.link(), &kiwi.token).unwrap().wait_inside()["you"]["key"],
        kiwi.key()
    );
}

#[test]
fn a_port_that_is_named_for_one_run_is_not_kept() {
    let house = House::admitting_all();
    let (link, address) = (house.link(), house.view.links[0].address);
    let listen = std::net::TcpListener::bind((address.ip(), 0)).unwrap().local_addr().ok();
    drop(house.guests);
    let mut house = House::launch(house.folder, |it| Setup { listen, ..Setup::loopback(it) });
    assert_eq!(Some(house.wait(|view| !view.links.is_empty()).links[0].address), listen);
    let mut house = house.restart();
    assert_eq!(house.wait(|view| !view.links.is_empty()).links[0].url, link);
}

#[test]
fn an_exported_profile_carries_nothing_of_its_guests() {
    let house = House::admitting_all();
    drop(Profile::open(Some(house.folder.path()), None).unwrap());
    let elsewhere = tempfile::tempdir().unwrap();
    let export = || {
        Bundle::export(house.folder.path(), &elsewhere.path().join("file")).unwrap();
        fs::read(elsewhere.path().join("file")).unwrap()
    };
    let before = export();
    finish(&mut house.pair());
    assert_eq!(export(), before);
}

fn launched_on(register: &str) -> House {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("browser-guests")).unwrap();
    fs::write(folder.path().join("browser-guests/register.json"), register).unwrap();
    House::launch(folder, Setup::loopback)
}

#[test]
fn a_stored_register_opens() {
    let mut house = launched_on(include_str!("../../fixtures/v1-guests.json"));
    house.wait(|view| !view.links.is_empty());
    assert_eq!(Page::split(&house.link()).1, "aebagbafaydqqcik");
    let no_secret = format!("http://{}/", house.view.links[0].address);
    assert_eq!(
        Page::open(&no_secret, &"0".repeat(64)).unwrap().wait_inside()["you"]["name"],
        "kiwi"
    );
}

#[test]
fn a_damaged_register_is_set_aside_and_a_newer_one_left_alone() {
    let mut house = launched_on("{");
    let Some(Trouble::Damaged { file }) = &house.wait(|view| view.trouble.is_some()).trouble else {
        panic!()
    };
    assert_eq!(fs::read(file).unwrap(), b"{");
    house.tell(GuestCommand::Start, |view| view.is_on);
    assert!(matches!(house.view.trouble, Some(Trouble::Damaged { .. })));
    house.tell(GuestCommand::Start, |view| view.trouble.is_none());

    let newer = r#"{"version":2}"#;
    let mut house = launched_on(newer);
    house
        .tell(GuestCommand::Start, |view| matches!(view.trouble, Some(Trouble::Unreadable { .. })));
    drop(house.guests);
    assert_eq!(
        fs::read_to_string(house.folder.path().join("browser-guests/register.json")).unwrap(),
        newer
    );
}

#[test]
fn a_port_that_is_taken_is_reported_and_taken_once_it_is_free() {
    let squatter = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = squatter.local_addr().ok();
    let mut house =
        House::launch(tempfile::tempdir().unwrap(), |it| Setup { listen, ..Setup::loopback(it) });
    house.tell(GuestCommand::Start, |view| {
        matches!(view.trouble, Some(Trouble::CannotListen { .. }))
    });
    drop(squatter);
    assert_eq!(Some(house.wait(|view| view.trouble.is_none()).links[0].address), listen);
}
