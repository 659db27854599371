//! Live boards and chat, between real players.

use std::{fs, path::Path, sync::Arc};

use futures::{AsyncReadExt, AsyncWriteExt};
use libp2p::{StreamProtocol, identity::Keypair};
use tempfile::tempdir;
use wuzi_client::{Command, Problem, Setting, Update, View, peer_id};
use wuzi_protocol::{
    Act, Command as NodeCommand, Denied, HallLine, Presence, Status,
    wire::{HallState, Message, Stamp},
};
use wuzi_rules::Colour;

use crate::{
    front::Front,
    links::{connect_openly, frame, hello},
};

fn players<const N: usize>(home: &Path, names: [&str; N]) -> [Front; N] {
    names.map(|name| Front::start(&home.join(name), name))
}

fn moves_shown(view: &View) -> Option<usize> {
    Some(view.live.first()?.board.as_ref()?.moves)
}

fn in_hall(text: &str) -> Command {
    Command::SayInHall(text.parse().unwrap())
}

fn hall_chat(view: &View) -> Vec<String> {
    let text = |line: &HallLine| format!("{}: {}", line.name, line.text.as_deref().unwrap_or("-"));
    view.hall_chat.lines.iter().map(text).collect()
}

fn say(front: &mut Front, text: &str) {
    front.tell(NodeCommand::Say(front.view.tables[0].game.id, text.parse().unwrap()));
}

fn game_chat(view: &View) -> Vec<&str> {
    view.tables.iter().flat_map(|table| &table.game.chat).map(|line| &*line.text).collect()
}

#[test]
fn a_player_in_one_game_follows_another_until_it_ends() {
    let home = tempdir().unwrap();
    let [mut ada, mut bo, mut cy, mut di] = players(home.path(), ["ada", "bo", "cy", "di"]);
    ada.start_game(&mut bo);
    cy.start_game(&mut di);
    ada.play(&mut bo, "h8 i9");
    cy.meet(&mut ada);
    cy.meet(&mut bo);
    cy.wait(|view| view.live.len() == 1 && view.live[0].board.is_none());

    cy.tell(Command::FollowLive(true));
    cy.wait(|view| moves_shown(view) == Some(2));
    ada.play(&mut bo, "j10");
    cy.wait(|view| moves_shown(view) == Some(3));
    let (games, table) = (cy.view.live.clone(), &ada.view.tables[0].game);
    let live = games[0].board.as_ref().unwrap();
    assert_eq!((&live.board, live.to_move), (table.position.game.board(), Colour::White));
    assert_eq!(games[0].players.each_ref().map(|(_, name)| name.as_str()), ["ada", "bo"]);
    cy.play(&mut di, "a1");
    assert!(Arc::ptr_eq(&games, &cy.view.live));

    cy.tell(Setting::Blocked(bo.view.key, Some(bo.view.settings.name.clone())));
    assert_eq!(*cy.view.live, []);
    cy.tell(Setting::Blocked(bo.view.key, None));
    cy.wait(|view| moves_shown(view) == Some(3));
    bo.tell(NodeCommand::Act(games[0].id, Act::Resign));
    cy.wait(|view| view.live.is_empty());
}

#[test]
fn the_halls_chat_reaches_a_latecomer_and_heeds_mute_and_invisibility() {
    let home = tempdir().unwrap();
    let [mut ada, mut bo] = players(home.path(), ["ada", "bo"]);
    ada.tell(in_hall("anyone?"));
    bo.meet(&mut ada);
    bo.wait(|view| hall_chat(view) == ["ada: anyone?"]);
    bo.tell(in_hall("来了"));
    ada.wait(|view| hall_chat(view) == ["ada: anyone?", "bo: 来了"]);
    ada.tell(Setting::Muted(bo.view.key, Some(bo.view.settings.name.clone())));
    assert_eq!(hall_chat(&ada.view), ["ada: anyone?", "bo: -"]);
    bo.tell(Setting::Invisible(true));
    let denied = |update| if let Update::Denied(why) = update { Some(why) } else { None };
    assert_eq!(bo.ask(in_hall("boo"), denied), Denied::OutsideHall);
}

#[test]
fn a_games_chat_outlasts_both_apps_and_goes_once_the_game_is_settled() {
    let home = tempdir().unwrap();
    let [mut ada, mut bo] = players(home.path(), ["ada", "bo"]);
    ada.start_game(&mut bo);
    say(&mut bo, "good luck");
    ada.wait(|view| game_chat(view) == ["good luck"]);
    drop(bo);
    say(&mut ada, "still there?");
    drop(ada);

    let [mut ada, mut bo] = players(home.path(), ["ada", "bo"]);
    assert_eq!(game_chat(&ada.view), ["good luck", "still there?"]);
    ada.meet(&mut bo);
    bo.wait(|view| game_chat(view) == ["good luck", "still there?"]);
    bo.tell(NodeCommand::Act(bo.view.tables[0].game.id, Act::Resign));
    ada.wait(|view| view.tables[0].game.is_settled);
    assert_eq!(fs::read_dir(home.path().join("ada/chats")).unwrap().count(), 0);
}

#[test]
fn a_damaged_chat_is_set_aside_and_a_newer_one_is_left_alone() {
    let home = tempdir().unwrap();
    let [mut ada, mut bo] = players(home.path(), ["ada", "bo"]);
    ada.start_game(&mut bo);
    say(&mut ada, "hello");
    let file = home.path().join(format!("ada/chats/{}.json", ada.view.tables[0].game.id));
    drop((ada, bo));
    for (content, is_damaged) in [("{\"version\":1,\"lin", true), ("{\"version\":2}", false)] {
        fs::write(&file, content).unwrap();
        let [mut ada] = players(home.path(), ["ada"]);
        say(&mut ada, "again");
        assert_eq!(game_chat(&ada.view), ["again"]);
        let kept = match &ada.view.problems[..] {
            [Problem::Damaged { file, .. }] if is_damaged => file,
            [] if !is_damaged => &file,
            other => panic!("{other:?}"),
        };
        assert_eq!(fs::read_to_string(kept).unwrap(), content);
    }
}

#[test]
fn nonsense_on_a_feed_costs_at_most_its_stream() {
    let home = tempdir().unwrap();
    let [mut ada] = players(home.path(), ["ada"]);
    let app = peer_id(ada.view.key).unwrap();
    let _peer = connect_openly(
        &ada,
        Keypair::generate_ed25519(),
        move |mut link, mut control| async move {
            let presence =
                Presence { name: "eve".parse().unwrap(), is_bot: true, status: Status::Free };
            let standing = HallState { presence, request: None, declined: None }.into();
            let here =
                Message::Standing { stamp: Stamp { run: 1, count: 1 }, waited_ms: 0, standing };
            link.write_all(&[hello(1), frame(&here.encode())].concat()).await.unwrap();

            let mut live =
                control.open_stream(app, StreamProtocol::new("/wuzi/live/1")).await.unwrap();
            live.write_all(&[frame(&[0xff; 9]), frame(&[0; 1025])].concat()).await.unwrap();
            let _ended = live.read_to_end(&mut Vec::new()).await;
            let mut chat =
                control.open_stream(app, StreamProtocol::new("/wuzi/chat/1")).await.unwrap();
            let frames = [&[][..], b"\x07a later kind", b"\x00\x01\x01\x00\x02hi"].map(frame);
            chat.write_all(&frames.concat()).await.unwrap();
            std::future::pending::<()>().await;
        },
    );
    ada.wait(|view| hall_chat(view) == ["eve: hi"]);
}
