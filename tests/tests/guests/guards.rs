//! Each is tried beside a game, which must then be played out.

use std::{
    io::{ErrorKind, Read, Write},
    net::TcpStream,
    time::Duration,
};

use serde_json::json;
use tungstenite::Message;
use wuzi_guests::{GuestCommand, Setup};
use wuzi_rules::Setup as Rules;
use wuzi_tests::{Page, poll};

use crate::house::{House, finish, status};

fn beside_a_game(trial: impl FnOnce(&House, &mut [Page; 2])) {
    let house = House::admitting_all();
    let mut pair = house.pair();
    trial(&house, &mut pair);
    finish(&mut pair);
}

fn is_ended(mut stream: TcpStream) -> bool {
    let end = stream.read_to_end(&mut Vec::new());
    end.is_ok() || end.is_err_and(|error| error.kind() == ErrorKind::ConnectionReset)
}

#[test]
fn nothing_opens_without_the_secret_or_a_guests_token() {
    beside_a_game(|house, _| {
        let (link, token) = (house.link(), Page::new_token());
        let (address, secret) = Page::split(&link);
        assert_eq!(status(&house.get(&format!("/{secret}"))), "200");
        for wrong in ["", &secret[1..], &format!("{secret}a")] {
            let answer = house.get(&format!("/{wrong}"));
            assert!(status(&answer) == "403" && !answer.contains(secret));
            assert_eq!(
                status(&house.get(&format!("/guest/check?secret={wrong}&token={token}"))),
                "403"
            );
            for token in ["", "junk", &token] {
                assert_eq!(
                    Page::open(&format!("http://{address}/{wrong}"), token).err(),
                    Some(403)
                );
            }
        }
    });
}

#[test]
fn another_site_gets_nothing_even_with_the_secret_and_a_token() {
    beside_a_game(|house, [kiwi, _]| {
        let (link, port) = (house.link(), house.view.links[0].address.port());
        let ((address, secret), other) = (Page::split(&link), format!("other.test:{port}"));
        for host in [&other, "127.0.0.1", "127.0.0.1:1", ""] {
            for path in [secret, "page/index.html"] {
                let answer = house.get_with(&format!("/{path}"), &format!("host: {host}\r\n"));
                assert!(status(&answer) == "403" && answer.ends_with("\r\n\r\n"), "{answer}");
            }
        }
        assert_eq!(status(&house.get_with(&format!("/{secret}"), "")), "403");
        let open = |headers: &[_]| Page::open_with(&link, &kiwi.token, headers).err();
        let (rebound, secure) = (format!("http://{other}"), format!("https://{address}"));
        for origin in [&rebound, &secure, "http://127.0.0.1:1", "null", ""] {
            assert_eq!(open(&[("origin", origin)]), Some(403), "{origin}");
        }
        assert_eq!(open(&[("host", &other), ("origin", &rebound)]), Some(403));
        assert_eq!(open(&[]), Some(403));
    });
}

#[test]
fn every_answer_has_a_strict_policy_and_no_path_leads_to_a_file() {
    let house = House::admitting_all();
    for path in ["/page/../register.json", "/page/%2e%2e/key", "/browser-guests/register.json"] {
        assert_eq!(status(&house.get(path)), "404");
    }
    for path in [&format!("/{}", Page::split(&house.link()).1), "/", "/page/index.html", "/a/b"] {
        let answer = house.get(path);
        let policy =
            answer.lines().find(|line| line.starts_with("content-security-policy")).unwrap();
        for part in ["default-src 'none';", "script-src 'self';", "frame-ancestors 'none';"] {
            assert!(policy.contains(part) && !policy.contains("unsafe"), "{policy}");
        }
    }
}

#[test]
fn a_guest_reaches_only_their_own_player() {
    beside_a_game(|house, [kiwi, _]| {
        let (mut fig, table) = (Page::join(&house.link(), "fig"), kiwi.scene["tables"][0].clone());
        let resign =
            json!({ "act": { "game": table["id"], "turn": table["turn"], "deed": "resign" } });
        assert_eq!(fig.ask(resign.clone(), "news")["kind"], "gone");
        fig.meet(&kiwi.key());
        fig.order(json!({ "watch": kiwi.key() }));
        fig.wait(|scene| scene["tables"][0]["id"] == table["id"]);
        assert_eq!(fig.ask(resign, "news")["kind"], "gone");
        for id in [&table["id"], &json!("../../key"), &json!("7")] {
            assert_eq!(fig.ask(json!({ "replay": id }), "news")["kind"], "gone");
        }
        let seen = fig.scene.to_string();
        assert!(
            !seen.contains(&kiwi.token) && !seen.contains(house.folder.path().to_str().unwrap())
        );

        // Neither a public key, nor what the host stores, nor another host's token is a way in.
        let stored =
            std::fs::read(house.folder.path().join("browser-guests/register.json")).unwrap();
        let stored: serde_json::Value = serde_json::from_slice(&stored).unwrap();
        let foreign = json!(Page::join(&House::admitting_all().link(), "lime").token);
        let no_secret = format!("http://{}/", house.view.links[0].address);
        for token in [&kiwi.key(), &stored["guests"][0]["token"], &foreign] {
            assert_eq!(Page::open(&no_secret, token.as_str().unwrap()).err(), Some(403));
        }
    });
}

#[test]
fn a_message_that_is_no_order_or_is_too_large_ends_its_socket() {
    beside_a_game(|house, [kiwi, _]| {
        let program = json!({ "level": { "program": "engine" }, "setup": Rules::default() });
        let orders = [
            json!({ "export_profile": "file" }),
            json!({ "online": "log_out" }),
            json!({ "join": "127.0.0.1:1" }),
            json!({ "play_computer": program }),
        ];
        let texts = orders.map(|order| json!({ "order": order }).to_string());
        let texts = texts.into_iter().chain(["[".repeat(4000), String::new()]);
        let malformed = texts.map(Message::text).chain([Message::binary(vec![0])]);
        for message in malformed {
            let mut tab = Page::open(&house.link(), &kiwi.token).unwrap();
            tab.socket.send(message).unwrap();
            assert_eq!(tab.wait_until_closed(), Some(1007));
        }
        let mut tab = Page::open(&house.link(), &Page::new_token()).unwrap();
        tab.send(json!({ "knock": "x".repeat(4096) }));
        // With the rest unread, the connection may be reset before the code is read.
        assert!(matches!(tab.wait_until_closed(), Some(1009) | None));
        let long =
            format!("host: {}\r\nx: {}\r\n", house.view.links[0].address, "x".repeat(40_000));
        assert!(matches!(status(&house.get_with("/", &long)), "431" | "none"));
    });
}

#[test]
fn a_flood_ends_its_socket() {
    beside_a_game(|house, [kiwi, _]| {
        let mut tab = Page::open(&house.link(), &kiwi.token).unwrap();
        (0..190).for_each(|_| tab.socket.write(Message::text("\"ping\"")).unwrap());
        tab.socket.flush().unwrap();
        assert_eq!(tab.wait_until_closed(), Some(1008));
    });
}

#[test]
fn the_engine_is_held_to_its_lower_levels_and_to_a_pace_across_all_tabs() {
    beside_a_game(|house, _| {
        let mut fig = Page::join(&house.link(), "fig");
        let mut tab = Page::open(&house.link(), &fig.token).unwrap();
        tab.wait_inside();
        let game =
            |level| json!({ "play_computer": { "level": level, "setup": Rules::default() } });
        assert_eq!(fig.ask(game(6), "news")["kind"], "not_now");
        assert!(fig.scene["computer"].is_null());
        // Each tab by itself is within the allowance.
        let answers = (0..8).flat_map(|_| [&mut fig, &mut tab].map(|it| it.ask(game(8), "news")));
        assert!(answers.into_iter().any(|news| news["kind"] == "wait"));
    });
}

#[test]
fn text_is_cleaned_and_held_to_its_length() {
    beside_a_game(|house, [kiwi, plum]| {
        for (name, fault) in [("\u{202e} ", "empty"), (&*"五".repeat(33), "too_long")] {
            Page::knock(&house.link(), name).wait(|scene| scene["news"]["kind"] == fault);
        }
        let fig = Page::join(&house.link(), "<b>\u{1b}[2J\u{202e}fig");
        assert_eq!(fig.scene["you"]["name"], "<b>[2Jfig");
        let say = |text: &str| json!({ "say": { "text": text } });
        assert_eq!(kiwi.ask(say(&"😀".repeat(301)), "news")["kind"], "too_long");
        kiwi.order(say("<img src=x>\n\u{7}"));
        plum.wait(|scene| scene["chat"][0]["text"] == "<img src=x>");
    });
}

#[test]
fn an_address_gets_only_so_many_connections() {
    let patience = Duration::from_secs(3600);
    let mut house = House::started(|it| Setup { patience, ..Setup::loopback(it) });
    house.tell(GuestCommand::AdmitAll(true), |view| view.admits_all);
    let mut pair = house.pair();
    let hoard: Vec<_> = (pair.len()..128).map(|_| house.connect()).collect();
    assert!(is_ended(house.connect()));
    finish(&mut pair);
    drop(hoard);
    poll("room for another", || (status(&house.get("/")) == "403").then_some(()));
}

#[test]
fn slow_and_silent_connections_are_ended() {
    let patience = Duration::from_secs(1);
    let mut house = House::started(|it| Setup { patience, ..Setup::loopback(it) });
    house.tell(GuestCommand::AdmitAll(true), |view| view.admits_all);
    let [idle, mut slow, mut kept] = [(); 3].map(|()| house.connect());
    slow.write_all(b"GET / HTTP/1.1\r\nhost:").unwrap();
    write!(kept, "GET / HTTP/1.1\r\nhost: {}\r\n\r\n", house.view.links[0].address).unwrap();
    assert!([idle, slow, kept].into_iter().all(is_ended));

    // Only a page that reads answers the pings.
    let (_deaf, mut awake) =
        (Page::join(&house.link(), "deaf"), Page::join(&house.link(), "awake"));
    house.wait(|view| view.connected() == 2);
    poll("the silent page to be dropped", || {
        awake.hear().unwrap();
        (house.wait(|_| true).connected() == 1).then_some(())
    });
    awake.order(json!({ "rename": "here" }));
    awake.wait(|scene| scene["you"]["name"] == "here");
}
