use std::{sync::Arc, time::Duration};

use data_encoding::HEXLOWER;
use rand::RngExt;
use wuzi_protocol::{Act, Command, LiveGame, Terms};
use wuzi_rules::{Choice, Colour, Move, Opening, Point, Seat, Setup, Size};

use super::Hall;
use crate::seeds;

const LIVE: usize = 0;

/// Peer 2 follows the game of peers 0 and 1.
fn followed(peers: usize, terms: Terms) -> Hall {
    let mut hall = Hall::new(peers, 1);
    hall.start_game(0, 1, terms);
    hall.follow(2, true);
    hall
}

fn listed(hall: &Hall, peer: usize) -> &[LiveGame] {
    hall.apps[peer].live.games()
}

fn boards_sent_to(hall: &Hall, peer: usize) -> usize {
    hall.overheard.iter().filter(|sent| sent.to == peer && sent.frame[0] == 1).count()
}

#[test]
fn a_follower_who_is_playing_sees_the_board_and_the_clocks() {
    let mut hall = followed(4, Terms { clock: "5+3".parse().unwrap(), ..Terms::default() });
    hall.start_game(2, 3, Terms::default());
    hall.world.play("h8 i9 j10");
    hall.run_ms(2000);
    let ([game], table) = (listed(&hall, 2), hall.world.table(0)) else { panic!("not one game") };
    let live = game.board.as_ref().unwrap();
    assert_eq!(game.players.each_ref().map(|(_, name)| name.as_str()), ["peer-0", "peer-1"]);
    assert_eq!((game.id, &live.board), (table.id, table.position.game.board()));
    assert_eq!((live.moves, live.last, live.to_move), (3, "j10".parse().ok(), Colour::White));
    let shown = live.left.unwrap()[1] - hall.world.now(2).since(live.since);
    assert!(shown.abs_diff(hall.world.time_left(1, Seat::Second)) <= Duration::from_millis(200));
}

#[test]
fn black_is_listed_first_after_a_swap() {
    let setup = Setup { opening: Opening::Swap2, ..Setup::default() };
    let mut hall = followed(3, Terms { setup, ..Terms::default() });
    hall.world.play("h8 i9 j10");
    hall.run_ms(1000);
    assert_eq!(listed(&hall, 2)[0].players[0].0, hall.key(0));
    hall.world.act(1, Act::Play(Move::Choose(Choice::Swap))).unwrap();
    hall.run_ms(1000);
    assert_eq!(listed(&hall, 2)[0].players[0].0, hall.key(1));
}

#[test]
fn nothing_is_sent_and_nothing_changes_while_nothing_happens_or_nobody_follows() {
    let mut hall = followed(4, Terms::default());
    hall.run_ms(1000);
    let (games, sent) = (hall.apps[2].live.games().clone(), hall.overheard.len());
    hall.run_ms(30_000);
    assert!(Arc::ptr_eq(&games, hall.apps[2].live.games()) && hall.overheard.len() == sent);
    hall.follow(2, false);
    hall.run_ms(200);
    hall.world.play("h8");
    hall.run_ms(1000);
    assert_eq!([2, 3].map(|peer| boards_sent_to(&hall, peer)), [1, 0]);
    assert_eq!([2, 3].map(|peer| listed(&hall, peer)[0].board.clone()), [None, None]);
}

#[test]
fn quick_moves_share_a_frame() {
    let mut hall = followed(3, Terms::default());
    hall.run_ms(1000);
    for column in 0..10 {
        hall.world.play(&Point::new(column, 0).to_string());
        hall.run_ms(100);
    }
    hall.run_ms(1000);
    assert_eq!(listed(&hall, 2)[0].board.as_ref().unwrap().moves, 10);
    assert!(boards_sent_to(&hall, 2) <= 6);
}

#[test]
fn a_game_has_a_board_if_either_player_has_the_feed() {
    for (old, has_board) in [(&[0][..], true), (&[1], true), (&[0, 1], false)] {
        let mut hall = followed(3, Terms::default());
        old.iter().for_each(|&peer| hall.apps[peer].is_old = true);
        hall.run_ms(2000);
        assert_eq!(listed(&hall, 2)[0].board.is_some(), has_board, "{old:?}");
    }
}

#[test]
fn a_private_game_is_not_listed_nor_sent_to_one_who_knows_its_id() {
    for private in [false, true] {
        let mut hall = Hall::new(3, 1);
        hall.start_game(0, 1, Terms { private, ..Terms::default() });
        let follow = [&[0, 1, 1, 1][..], &hall.world.table(0).id.0].concat();
        hall.inject(2, 0, LIVE, &follow);
        hall.run_ms(1000);
        assert_eq!([listed(&hall, 2).len(), boards_sent_to(&hall, 2)], [usize::from(!private); 2]);
    }
}

#[test]
fn a_block_hides_the_game_or_withholds_its_board() {
    let mut hall = followed(4, Terms::default());
    hall.follow(3, true);
    let (player, follower) = (hall.key(1), hall.key(3));
    hall.apps[2].blocked.insert(player);
    (0..2).for_each(|peer| _ = hall.apps[peer].blocked.insert(follower));
    hall.run_ms(3000);
    assert_eq!((listed(&hall, 2).len(), boards_sent_to(&hall, 3)), (0, 0));
}

#[test]
fn version_1_frames_keep_their_bytes_and_others_are_skipped() {
    let setup = Setup { size: Size::MIN, ..Setup::default() };
    let mut hall = followed(4, Terms { setup, clock: "1+0".parse().unwrap(), ..Terms::default() });
    hall.apps[..2].iter_mut().for_each(|app| app.is_old = true);
    hall.run_ms(2000);
    let game = hall.world.table(0).id;
    let board = |count: u8, last: &str, stones: &str| {
        let empty = "00".repeat(20);
        let hex = format!("0101{count:02x}e807{game}00010101{last}01e0d403904e15{stones}{empty}");
        HEXLOWER.decode(hex.as_bytes()).unwrap()
    };
    let good = board(9, "0100", "04");
    for bad in
        [&good[..good.len() - 1], &board(1, "0000", "04"), &board(2, "0100", "0c"), &[7], &[]]
    {
        hall.inject(0, 2, LIVE, bad);
    }
    hall.inject(3, 2, LIVE, &good);
    assert_eq!(listed(&hall, 2)[0].board, None);

    hall.inject(0, 2, LIVE, &[&good[..], b"a later field"].concat());
    let live = listed(&hall, 2)[0].board.clone().unwrap();
    assert_eq!(live.board.stones().collect::<Vec<_>>(), [(Point::new(1, 0), Colour::Black)]);
    assert_eq!(live.left, Some([60, 10].map(Duration::from_secs)));
    assert_eq!(hall.world.now(2).since(live.since), Duration::from_secs(1));
}

fn try_to(hall: &mut Hall, peer: usize, act: Act) {
    if let Some(table) = hall.world.node(peer).table_views().pop() {
        let _ = hall.world.command(peer, Command::Act(table.id, act));
    }
}

/// Peers 0 and 1 play, as do 2 and 3. Peer 4 only looks on.
fn simulate(seed: u64) -> Vec<String> {
    let mut hall = Hall::new(5, seed);
    hall.max_delay_ms = hall.world.random.random_range(0..700);
    for peer in 0..5 {
        hall.apps[peer].is_old = peer < 4 && hall.world.random.random_bool(0.3);
        hall.follow(peer, true);
    }
    let private = hall.world.random.random_bool(0.2);
    hall.start_game(0, 1, Terms::default());
    hall.start_game(3, 2, Terms { private, ..Terms::default() });
    for _ in 0..25 {
        let (a, b) = hall.two_peers();
        match hall.world.random.random_range(0..20) {
            0..3 => hall.cut(a, b),
            3..5 => hall.link(a, b),
            5 => hall.restart(a),
            6..10 => hall.follow(a, b % 2 == 0),
            10 if a == 0 => try_to(&mut hall, a, Act::Resign),
            _ => {
                let point = Point::new(hall.world.random.random_range(0..15), 2 * a as u8);
                try_to(&mut hall, a, Act::Play(Move::Place(point)));
            }
        }
        hall.run_ms(100);
    }
    hall.heal();
    (0..5).for_each(|peer| hall.follow(peer, true));
    hall.run_ms(4000);

    let mut met = Vec::new();
    for peer in (0..5).filter(|&peer| !hall.apps[peer].is_old) {
        let mut expected = 0;
        for players in [[0, 1], [3, 2]].into_iter().filter(|players| !players.contains(&peer)) {
            let table = hall.world.node(players[0]).table_views().pop();
            let Some(table) = table.filter(|t| t.is_running && !t.header.terms.private) else {
                met.push("unlisted".into());
                continue;
            };
            let game = listed(&hall, peer).iter().find(|game| game.id == table.id).unwrap();
            let has_feed = players.iter().any(|&player| !hall.apps[player].is_old);
            let board = game.board.as_ref().map(|live| &live.board);
            assert_eq!(board, has_feed.then(|| table.position.game.board()));
            assert!(!has_feed || game.players[0].0 == hall.key(players[0]));
            met.push(if has_feed { "board" } else { "no-board" }.into());
            expected += 1;
        }
        assert_eq!(listed(&hall, peer).len(), expected);
    }
    met
}

#[test]
fn every_follower_ends_with_the_true_boards() {
    seeds::run(simulate, "board no-board unlisted");
}
