use wuzi_protocol::{Command, Decline, Denied, Notice, Status, Terms, log::Reason};
use wuzi_rules::Seat::{First, Second};

use crate::world::World;

fn challenge(world: &World, peer: usize) -> Command {
    Command::Challenge { peer: world.peers[peer].key, terms: Terms::default(), seat: First }
}

fn declined(by: &str, reason: Decline) -> [Notice; 1] {
    [Notice::RequestDeclined { by: by.parse().unwrap(), reason }]
}

fn games(world: &World, peer: usize) -> usize {
    world.peers[peer].disk.len()
}

#[test]
fn a_challenge_can_be_cancelled_or_declined_and_then_cools_down() {
    let mut world = World::new(2, 0);
    let asker = world.peers[0].key;
    world.must(0, challenge(&world, 1));
    assert_eq!(world.node(1).hall_view().requests[0].0, asker);
    world.must(0, Command::Withdraw);
    assert_eq!(world.command(1, Command::Accept(asker)), Err(Denied::Gone));
    world.must(0, challenge(&world, 1));
    world.must(1, Command::Decline(asker));
    assert_eq!(world.peers[0].notices, declined("peer-1", Decline::No));
    assert_eq!(world.command(0, challenge(&world, 1)), Err(Denied::CoolingDown { seconds: 5 }));
}

#[test]
fn a_cancellation_that_crosses_an_acceptance_leaves_no_game() {
    let mut world = World::new(2, 0);
    world.must(0, challenge(&world, 1));
    world.command(1, Command::Accept(world.peers[0].key)).unwrap();
    world.must(0, Command::Withdraw);
    assert_eq!((games(&world, 0), games(&world, 1)), (0, 0));
    assert_eq!(world.node(1).hall_view().status, Status::Free);
    assert_eq!(
        world.peers[1].notices,
        [Notice::StartFailed { opponent: "peer-0".parse().unwrap() }]
    );
}

#[test]
fn a_countersignature_that_comes_too_late_aborts_the_game() {
    let mut world = World::new(2, 0);
    world.must(0, challenge(&world, 1));
    world.command(1, Command::Accept(world.peers[0].key)).unwrap();
    world.cut(0, 1);
    world.run(1);
    world.play("h8");
    world.run(30);
    world.heal(0, 1);
    world.run(1);
    assert_eq!(world.table(0).outcome.unwrap().reason, Reason::Aborted);
    assert_eq!(games(&world, 1), 0);
}

#[test]
fn crossing_challenges_make_one_game() {
    for seed in 0..20 {
        let mut world = World::new(2, seed);
        world.faults.max_delay_ms = 20;
        world.command(0, challenge(&world, 1)).unwrap();
        world.must(1, challenge(&world, 0));
        assert_eq!((games(&world, 0), games(&world, 1)), (1, 1));
        assert_eq!(world.table(0).id, world.table(1).id);
    }
}

#[test]
fn a_player_in_a_game_is_busy() {
    let mut world = World::in_game(3, Terms::default());
    world.must(2, challenge(&world, 0));
    assert_eq!(world.peers[2].notices, declined("peer-0", Decline::Busy));
    assert_eq!(world.command(0, challenge(&world, 2)), Err(Denied::Busy));
}

#[test]
fn pending_requests_are_limited() {
    let mut world = World::new(11, 0);
    (1..11).for_each(|asker| world.must(asker, challenge(&world, 0)));
    assert_eq!(world.node(0).hall_view().requests.len(), 8);
    assert_eq!(
        world.peers.iter().filter(|p| p.notices == declined("peer-0", Decline::Busy)).count(),
        2
    );
}

#[test]
fn rooms_opened_at_once_get_different_numbers() {
    let mut world = World::new(5, 0);
    for host in 0..5 {
        world.command(host, Command::OpenRoom { terms: Terms::default(), seat: First }).unwrap();
    }
    world.run(1);
    let number = |host| match world.node(host).hall_view().status {
        Status::Hosting { room, .. } => room,
        other => panic!("{other:?}"),
    };
    assert_eq!((0..5).map(number).collect::<std::collections::BTreeSet<_>>().len(), 5);
}

#[test]
fn a_host_picks_one_guest_and_plays_on_the_rooms_terms() {
    let mut world = World::new(3, 0);
    let (host, terms) = (world.peers[0].key, Terms { private: true, ..Terms::default() });
    world.must(0, Command::OpenRoom { terms, seat: Second });
    world.must(1, Command::JoinRoom(host));
    world.must(2, Command::JoinRoom(host));
    world.must(0, Command::Accept(world.peers[2].key));
    assert_eq!((world.table(0).header.terms, world.table(2).seat), (terms, Some(First)));
    assert_eq!(world.peers[1].notices, declined("peer-0", Decline::Busy));
}

#[test]
fn closing_a_room_turns_its_guests_away() {
    let mut world = World::new(2, 0);
    world.must(0, Command::OpenRoom { terms: Terms::default(), seat: First });
    world.must(1, Command::JoinRoom(world.peers[0].key));
    world.must(0, Command::Withdraw);
    assert_eq!(world.peers[1].notices, declined("peer-0", Decline::Gone));
}

#[test]
fn the_longer_wait_plays_black() {
    for seed in 0..10 {
        let mut world = World::new(2, seed);
        world.must(0, Command::Seek(Terms::default()));
        world.must(1, Command::Seek(Terms::default()));
        assert_eq!(world.table(0).seat, Some(First), "seed {seed}");
    }
}

#[test]
fn simultaneous_seekers_each_get_exactly_one_game() {
    for (seed, seekers) in (0..).zip([2, 3, 4, 5, 8, 9, 12, 20]) {
        let mut world = World::new(seekers, seed);
        world.faults.max_delay_ms = 30;
        for peer in 0..seekers {
            world.command(peer, Command::Seek(Terms::default())).unwrap();
        }
        world.run(5);
        let with = |count| (0..seekers).filter(|&peer| games(&world, peer) == count).count();
        assert_eq!((with(1), with(0)), (seekers / 2 * 2, seekers % 2), "{seekers} seekers");
    }
}

#[test]
fn seekers_of_different_terms_are_not_paired() {
    let mut world = World::new(2, 0);
    world.must(0, Command::Seek(Terms::default()));
    world.must(1, Command::Seek(Terms { clock: "5+3".parse().unwrap(), ..Terms::default() }));
    assert_eq!(games(&world, 0), 0);
}

#[test]
fn leaving_the_hall_hides_a_player_from_all_but_their_opponent() {
    let mut world = World::in_game(3, Terms::default());
    world.must(0, Command::SetInHall(false));
    world.reconnect(0, 2);
    world.play("h8 i9");
    let listed: Vec<_> = world.node(2).hall_view().peers.into_iter().map(|(key, _)| key).collect();
    assert_eq!(listed, [world.peers[1].key]);
}

#[test]
fn a_blocked_player_is_gone_and_a_crashed_one_soon_after() {
    let mut world = World::new(3, 0);
    world.must(0, Command::SetBlocked(world.peers[1].key, true));
    assert_eq!(world.command(1, challenge(&world, 0)), Err(Denied::Gone));
    world.crash(2);
    world.run(14);
    assert_eq!(world.node(0).hall_view().peers, []);
}
