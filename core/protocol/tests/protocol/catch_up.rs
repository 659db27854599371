//! A game that is taken up from the disk, which may hold an old copy of it.

use std::time::Duration;

use wuzi_protocol::{Act, Denied, Terms, log::Reason};
use wuzi_rules::Seat::First;

use crate::world::World;

/// Peer 0's profile was copied on its turn after `h8 i9`, and is put back after these moves.
fn put_back(clock: &str, later_moves: &str) -> World {
    let mut world = World::in_game(2, Terms { clock: clock.parse().unwrap(), ..Terms::default() });
    world.play("h8 i9");
    let copy = world.peers[0].disk.clone();
    world.play(later_moves);
    world.crash(0);
    world.cut(0, 1);
    world.peers[0].disk = copy;
    world.start(0);
    world
}

fn reconnect(world: &mut World) {
    world.heal(0, 1);
    world.run(1);
}

#[test]
fn an_old_copy_writes_nothing_until_it_has_caught_up() {
    let mut world = put_back("none", "a1 a2 a3");
    world.play("o15");
    assert_eq!(world.table(0).position.seq, 2);
    reconnect(&mut world);
    assert_eq!((world.table(0).position.seq, world.table(0).outcome), (5, None));
}

#[test]
fn an_old_copy_learns_of_an_ending_that_its_opponent_has_settled() {
    let mut world = put_back("none", "h9 a1 h10 a2 h11 a3 h12");
    reconnect(&mut world);
    assert_eq!(
        world.table(0).outcome.map(|end| (end.winner, end.certified)),
        Some((Some(First), true))
    );
}

#[test]
fn the_wait_costs_no_time_and_a_move_made_in_it_follows() {
    let mut world = put_back("30/move", "");
    world.run(50);
    world.play("a1");
    reconnect(&mut world);
    assert_eq!((world.table(1).position.seq, world.table(1).outcome), (3, None));
}

#[test]
fn a_clock_that_stands_still_does_so_through_another_restart() {
    let mut world = World::in_game(2, Terms { clock: "1+0".parse().unwrap(), ..Terms::default() });
    let restart = |world: &mut World| {
        world.crash(0);
        world.run(10);
        world.start(0);
    };
    world.cut(0, 1);
    restart(&mut world);
    world.run(55);
    restart(&mut world);
    reconnect(&mut world);
    assert_eq!(world.table(0).outcome, None);
    assert_eq!(world.time_left(0, First).as_secs(), 48);
    // Now that it runs again, downtime counts again.
    restart(&mut world);
    world.run(1);
    assert_eq!(world.time_left(0, First).as_secs(), 37);
}

#[test]
fn what_an_old_copy_writes_for_want_of_an_opponent_is_withdrawn_if_it_would_fork() {
    let mut world = put_back("none", "a1 a2");
    world.run(61);
    world.play("o15");
    world.act(0, Act::Claim).unwrap();
    assert_eq!(world.table(0).outcome.unwrap().reason, Reason::Abandoned);
    reconnect(&mut world);
    assert_eq!(world.table(0).position, world.table(1).position);
    assert_eq!((world.table(0).position.seq, world.table(1).outcome), (4, None));
    assert_eq!(world.peers[0].disk[&world.table(0).id].log().position().seq, 4);
}

#[test]
fn a_step_of_the_wall_clock_between_runs_costs_no_time() {
    let mut world = World::in_game(2, Terms { clock: "1+0".parse().unwrap(), ..Terms::default() });
    world.run(10);
    world.crash(0);
    world.peers[0].skew += 3_600_000;
    world.run(5);
    world.start(0);
    world.run(1);
    assert!(world.time_left(0, First).abs_diff(Duration::from_secs(44)) < Duration::from_secs(1));
}

#[test]
fn a_staller_can_be_claimed_against_with_no_clock_and_restarting_does_not_help() {
    let mut world = World::in_game(2, Terms::default());
    world.play("h8 i9 j10");
    world.run(290);
    world.crash(1);
    world.start(1);
    world.run(1);
    assert_eq!(world.act(0, Act::Claim), Err(Denied::NotNow));
    world.run(20);
    world.act(0, Act::Claim).unwrap();
    assert_eq!(
        world.table(1).outcome.map(|end| (end.winner, end.reason)),
        Some((Some(First), Reason::Time))
    );
}
