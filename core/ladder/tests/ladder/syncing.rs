//! Honest members keeping each other's copies up to date.

use wuzi_ladder::{Membership, file};
use wuzi_protocol::Time;

use crate::{
    play::{DAY, START, TODAY, busy_ladder, ladder_of, padded, person, win},
    world::{ASK, World, seconds},
};

fn bytes_sent(world: &mut World) -> usize {
    world.sent.drain(..).map(|it| it.frame.len()).sum()
}

#[test]
fn a_steady_hall_of_fifty_exchanges_almost_nothing() {
    let mut world = World::new(1, 50, 50, &busy_ladder(50, 60));
    world.seat(|_| 0);
    world.run(seconds(2));
    assert!(world.sent.iter().all(|it| it.frame[0] != ASK));
    bytes_sent(&mut world);
    world.run(seconds(10));
    assert_eq!(bytes_sent(&mut world), 0);

    world.finish(&win(3, 4, TODAY + 99), &[3, 4]);
    world.run(seconds(2));
    assert!((0..50).all(|who| world.games(who) == 61));
    let each = bytes_sent(&mut world) / 50;
    assert!(each < 15_000, "{each}");
}

#[test]
fn a_newcomer_fetches_each_game_about_once_and_sees_how_far_it_has_got() {
    let ledger = busy_ladder(4, 1_600);
    let mut world = World::new(1, 5, 4, &ledger);
    world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    world.seat(|_| 0);
    world.run(seconds(1));
    bytes_sent(&mut world);
    world.tell(4, |app, id, now| app.join(id, now)).unwrap();
    assert_eq!(world.view(4).unwrap().membership, Membership::Joining);
    let mut progress = Vec::new();
    while world.games(4) < 1_600 && world.now < START + seconds(4) {
        world.run(seconds(1) / 20);
        progress.extend(world.view(4).unwrap().fetching);
    }
    assert_eq!(world.view(4).unwrap().rows, world.view(0).unwrap().rows);
    assert!(progress.first().is_some_and(|&(held, known)| held < known && known == 1_600));
    assert_eq!(world.view(4).unwrap().fetching, None);
    assert!(bytes_sent(&mut world) < 2 * file::write(&ledger).len());
}

#[test]
fn marks_come_in_pages_where_two_large_copies_differ_throughout() {
    let mut world = World::new(1, 2, 2, &ladder_of(2));
    for (who, games) in [(0, 400), (1, 0)] {
        world.laptops[who].disk = Some(padded(&busy_ladder(2, games), 14_000, 1));
        world.relaunch(who);
    }
    world.seat(|_| 0);
    world.run(seconds(3));
    assert_eq!(world.games(1), 14_400);
}

#[test]
fn a_loser_cannot_hide_a_loss_by_dropping_it_and_leaving() {
    let mut world = World::new(1, 3, 3, &ladder_of(3));
    world.finish(&win(0, 1, TODAY), &[0]);
    world.run(seconds(60));
    world.tell(1, |app, id, now| app.forget(id, now)).unwrap();
    world.seat(|_| 0);
    world.run(seconds(60));
    world.tell(1, |app, id, now| app.join(id, now + seconds(30 * DAY))).unwrap();
    world.run(seconds(5));
    let key = world.laptops[1].key;
    assert!((0..3).all(|who| world.view(who).unwrap().row_of(key).unwrap().score.losses == 1));
}

#[test]
fn a_game_counts_only_if_it_was_played_while_both_were_members() {
    let mut world = World::new(1, 2, 2, &ladder_of(2));
    world.seat(|_| 0);
    world.run(seconds(100));
    world.tell(1, |app, id, now| app.leave(id, now)).unwrap();
    world.run(seconds(100));
    world.tell(1, |app, id, now| app.join(id, now)).unwrap();
    world.run(seconds(100));
    for date in [TODAY - 1, TODAY + 50, TODAY + 150, TODAY + 250] {
        world.finish(&win(0, 1, date), &[0, 1]);
    }
    world.run(seconds(2));
    let dates = world.view(0).unwrap().recent.iter().map(|game| game.date - TODAY);
    assert_eq!(dates.collect::<Vec<_>>(), [250, 50]);
}

#[test]
fn a_game_that_began_between_members_counts_whatever_date_the_loser_gave_it() {
    let (mut world, log) = (World::new(1, 3, 3, &busy_ladder(3, 30)), win(0, 1, 1));
    world.seat(|_| 0);
    world.tell(0, |app, _, _| app.witness(log.id(), person(1).key()));
    world.finish(&log, &[0]);
    world.run(seconds(2));
    assert_eq!([0, 1, 2].map(|who| world.games(who)), [31; 3]);
    let [without, with] = world.view(0).unwrap().change_by(log.id()).unwrap();
    assert!(without < with);
}

#[test]
fn a_joining_under_a_clock_that_was_years_ahead_is_put_right() {
    let mut ledger = ladder_of(1);
    person(1).join(&mut ledger, Time(2 * START.0)).unwrap();
    let mut world = World::new(1, 2, 2, &ledger);
    world.seat(|_| 0);
    world.finish(&win(0, 1, TODAY + 1), &[0]);
    world.run(seconds(3));
    assert_eq!([0, 1].map(|who| world.games(who)), [1, 1]);
}

#[test]
fn two_who_joined_through_different_members_can_invite_each_other() {
    let mut world = World::new(1, 4, 2, &ladder_of(2));
    world.seat(|who| who % 2);
    (0..2).for_each(|who| world.tell(who, |app, id, now| app.invite(id, now)).unwrap());
    world.run(seconds(1));
    (2..4).for_each(|who| world.tell(who, |app, id, now| app.join(id, now)).unwrap());
    world.run(seconds(2));
    world.seat(|who| who.min(2));
    world.finish(&win(2, 3, TODAY + 3), &[2]);
    (2..4).for_each(|who| world.tell(who, |app, id, now| app.invite(id, now)).unwrap());
    world.run(seconds(3));
    assert_eq!([2, 3].map(|who| (world.games(who), world.view(who).unwrap().members)), [(1, 4); 2]);
}
