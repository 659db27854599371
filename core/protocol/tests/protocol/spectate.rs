use wuzi_protocol::{Act, Command, Denied, Notice, OfferKind, Terms, wire::Message};
use wuzi_rules::Seat;

use crate::world::World;

fn watched(peers: usize, moves: &str) -> World {
    let mut world =
        World::in_game(peers, Terms { clock: "5+0".parse().unwrap(), ..Terms::default() });
    world.play(moves);
    world.run(10);
    (2..peers).for_each(|peer| world.must(peer, Command::Watch(world.peers[0].key)));
    world
}

fn say(world: &mut World, peer: usize, text: &str) -> Result<(), Denied> {
    let said = world.command(peer, Command::Say(world.table(peer).id, text.parse().unwrap()));
    world.run_ms(100);
    said
}

fn chat(world: &World, peer: usize) -> Vec<String> {
    world.table(peer).chat.iter().map(|line| format!("{}: {}", line.name, line.text)).collect()
}

#[test]
fn a_latecomer_gets_the_whole_log_and_the_running_clock() {
    let world = watched(3, "h8 i9 j10");
    assert_eq!(world.table(2).position, world.table(0).position);
    assert_eq!(world.time_left(2, Seat::Second), world.time_left(1, Seat::Second));
    assert_eq!(world.table(0).spectators, ["peer-2".parse().unwrap()]);
}

#[test]
fn a_spectator_follows_a_takeback_through_one_player_when_the_other_is_cut_off() {
    let mut world = watched(3, "h8 i9");
    world.cut(0, 2);
    world.play("j10");
    world.act(0, Act::Offer(OfferKind::Takeback)).unwrap();
    world.act(1, Act::Answer { accept: true }).unwrap();
    assert_eq!(world.table(2).position, world.table(0).position);
    assert_eq!(world.table(2).position.writer(), Seat::First);
}

#[test]
fn a_private_game_cannot_be_watched() {
    let mut world = World::in_game(3, Terms { private: true, ..Terms::default() });
    assert_eq!(world.command(2, Command::Watch(world.peers[0].key)), Err(Denied::Gone));
    world.inject(2, 0, &Message::Resend(world.table(0).id));
    world.play("h8");
    assert!(world.overheard.iter().all(|(_, to, _)| *to != 2));
}

#[test]
fn spectators_are_limited() {
    let world = watched(35, "h8");
    assert_eq!(world.table(33).position.seq, 1);
    assert_eq!(world.peers[34].notices, [Notice::TooManySpectators]);
}

#[test]
fn spectators_chat_is_not_even_sent_to_the_players_until_the_end() {
    let mut world = watched(4, "h8 i9");
    say(&mut world, 0, "再来一局？👍").unwrap();
    say(&mut world, 2, "play j10").unwrap();
    let both = ["peer-0: 再来一局？👍", "peer-2: play j10"];
    assert_eq!(chat(&world, 3), both);
    let leaked = |(from, to, message): &(_, _, _)| {
        *from == 2 && *to < 2 && matches!(message, Message::Chat { .. })
    };
    assert!(!world.overheard.iter().any(leaked));
    world.act(0, Act::Resign).unwrap();
    assert_eq!(chat(&world, 1), both);
}

#[test]
fn a_dishonest_spectators_advice_stays_hidden() {
    let mut world = watched(3, "h8");
    let lines = vec![(1, "play j10".parse().unwrap())];
    world.inject(2, 0, &Message::Chat { game: world.table(0).id, lines });
    world.run(1);
    assert_eq!(chat(&world, 0), [""; 0]);
}

#[test]
fn chat_survives_a_cut_once_and_has_a_rate_limit() {
    let mut world = watched(2, "h8");
    say(&mut world, 0, "one").unwrap();
    world.cut(0, 1);
    say(&mut world, 0, "two").unwrap();
    world.heal(0, 1);
    world.run(1);
    assert_eq!(chat(&world, 1), ["peer-0: one", "peer-0: two"]);
    (0..3).for_each(|_| say(&mut world, 0, "more").unwrap());
    assert!(matches!(say(&mut world, 0, "too much"), Err(Denied::CoolingDown { .. })));
}

#[test]
fn chat_survives_a_restart_of_both_players_and_an_undelivered_line_then_arrives() {
    let mut world = watched(2, "h8");
    let game = world.table(0).id;
    say(&mut world, 1, "hello").unwrap();
    world.cut(0, 1);
    (0..5).for_each(|_| say(&mut world, 0, "late").unwrap());
    let take = |world: &mut World, peer| world.step(peer, |node, _| node.take_unsaved_chat(game));
    for peer in 0..2 {
        let transcript = take(&mut world, peer).flatten().unwrap();
        world.crash(peer);
        world.peers[peer].skew -= 60_000;
        world.start(peer);
        world.step(peer, |node, now| node.restore_chat(game, transcript, now));
        assert_eq!(take(&mut world, peer), Some(None));
    }
    world.heal(0, 1);
    world.run(1);
    say(&mut world, 0, "back").unwrap();
    let all = [&["peer-1: hello"][..], &["peer-0: late"; 5], &["peer-0: back"]].concat();
    assert_eq!([chat(&world, 0), chat(&world, 1)], [all.clone(), all]);
}
