use std::{sync::Arc, time::Duration};

use rand::RngExt;
use wuzi_protocol::{Denied, HallLine};

use super::Hall;
use crate::seeds;

const CHAT: usize = 1;

fn chat(hall: &Hall, peer: usize) -> Vec<String> {
    let text = |line: &HallLine| format!("{}: {}", line.name, line.text.as_deref().unwrap_or("-"));
    hall.apps[peer].talk.view().lines.iter().map(text).collect()
}

fn say(hall: &mut Hall, peer: usize, text: &str) {
    hall.say(peer, text).unwrap();
    hall.run_ms(1000);
}

/// One line, written just now.
fn frame(id: u8, text: &str) -> Vec<u8> {
    [&[0, 1, id, 0, text.len() as u8], text.as_bytes()].concat()
}

#[test]
fn a_newcomer_gets_the_last_hour_in_order_with_dates_by_their_own_clock() {
    let mut hall = Hall::new(3, 1);
    say(&mut hall, 0, "long ago");
    hall.world.run(3600);
    for (peer, text) in [(0, "再来一局？"), (1, "yes"), (0, "good")] {
        say(&mut hall, peer, text);
    }
    hall.restart(2);
    hall.run_ms(300);
    assert_eq!(chat(&hall, 2), ["peer-0: 再来一局？", "peer-1: yes", "peer-0: good"]);
    let lines = hall.apps[2].talk.view().lines;
    assert_eq!(hall.world.now(2).since(lines[0].date).as_secs(), 3);
    hall.run_ms(1000);
    assert!(Arc::ptr_eq(&lines, &hall.apps[2].talk.view().lines));
}

#[test]
fn muting_hides_the_text_and_blocking_the_line() {
    let mut hall = Hall::new(3, 1);
    let [muted, blocked] = [1, 2].map(|peer| hall.key(peer));
    say(&mut hall, 1, "one");
    say(&mut hall, 2, "two");
    hall.apps[0].muted.insert(muted);
    hall.apps[0].blocked.insert(blocked);
    hall.run_ms(100);
    (0..3).for_each(|peer| say(&mut hall, peer, "more"));
    assert_eq!(chat(&hall, 0), ["peer-1: -", "peer-0: more", "peer-1: -"]);
    assert!(!chat(&hall, 2).contains(&"peer-0: more".into()));
    hall.apps[0].muted.clear();
    hall.run_ms(100);
    assert_eq!(chat(&hall, 0), ["peer-1: one", "peer-0: more", "peer-1: more"]);
}

#[test]
fn an_invisible_player_neither_writes_nor_reads() {
    let mut hall = Hall::new(2, 1);
    hall.apps[0].is_in_hall = false;
    say(&mut hall, 1, "anyone?");
    assert_eq!((hall.say(0, "no"), chat(&hall, 0).len()), (Err(Denied::OutsideHall), 0));
}

#[test]
fn a_writer_pauses_after_five_lines_and_one_who_does_not_is_cut_short() {
    let mut hall = Hall::new(3, 1);
    (0..5).for_each(|_| hall.say(0, "hi").unwrap());
    let wait = Err(Denied::CoolingDown { seconds: 5 });
    assert_eq!(
        [hall.say(0, "hi"), hall.apps[0].talk.view().pause.check(hall.world.now(0))],
        [wait; 2]
    );
    (0..100).for_each(|id| hall.inject(1, 2, CHAT, &frame(id, "flood")));
    assert_eq!(chat(&hall, 2).len(), 50);
    hall.world.run(3);
    (100..120).for_each(|id| hall.inject(1, 2, CHAT, &frame(id, "flood")));
    assert_eq!(chat(&hall, 2).len(), 53);
}

#[test]
fn the_longest_lines_at_the_fastest_pace_all_arrive_and_the_last_200_are_kept() {
    let mut hall = Hall::new(2, 1);
    let text = |number: usize| format!("{number:03}{}", "😀".repeat(297));
    (0..230).for_each(|number| say(&mut hall, 0, &text(number)));
    let expected: Vec<_> = (30..230).map(|number| format!("peer-0: {}", text(number))).collect();
    assert_eq!(chat(&hall, 1), expected);
    hall.restart(1);
    hall.run_ms(300);
    assert_eq!(chat(&hall, 1), expected[160..]);
}

#[test]
fn version_1_frames_keep_their_bytes_and_others_are_skipped() {
    let mut hall = Hall::new(2, 1);
    for bytes in [&[][..], &[9, 9], &frame(1, "cut")[..6], &frame(2, "\u{202e}"), &frame(3, "a\nb")]
    {
        hall.inject(0, 1, CHAT, bytes);
    }
    hall.inject(0, 1, CHAT, &[0, 1, 0, 0xff, 0xff, 0xff, 0xff, 0x0f, 1, b'c']);
    assert_eq!(chat(&hall, 1), ["peer-0: c", "peer-0: a b"]);
    let oldest = hall.apps[1].talk.view().lines[0].date;
    assert_eq!(hall.world.now(1).since(oldest), Duration::from_secs(3600));
}

fn simulate(seed: u64) -> Vec<String> {
    let mut hall = Hall::new(3, seed);
    hall.max_delay_ms = hall.world.random.random_range(0..700);
    let (mut said, mut met) = (Vec::new(), Vec::new());
    for number in 0..30 {
        let (a, b) = hall.two_peers();
        match hall.world.random.random_range(0..10) {
            0..2 => hall.cut(a, b),
            2..4 => hall.link(a, b),
            4 if a == 2 => hall.restart(a),
            _ if a == 2 => {}
            _ if hall.say(a, &number.to_string()).is_ok() => {
                said.push(format!("peer-{a}: {number}"))
            }
            _ => met.push("paused".into()),
        }
        hall.run_ms(100);
    }
    hall.heal();
    hall.run_ms(1500);
    for peer in 0..3 {
        let heard = chat(&hall, peer);
        for author in ["peer-0", "peer-1"] {
            let by_author = |line: &&String| line.starts_with(author);
            assert!(heard.iter().filter(by_author).eq(said.iter().filter(by_author)), "{heard:?}");
        }
    }
    met
}

#[test]
fn every_reader_ends_with_each_line_once_and_in_its_authors_order() {
    seeds::run(simulate, "paused");
}
