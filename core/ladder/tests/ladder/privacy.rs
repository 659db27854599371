//! What someone who is no member gets to learn.

use wuzi_ladder::{Membership, Refused, file};
use wuzi_protocol::encoding::encode;

use crate::{
    play::{TODAY, busy_ladder, ladder_of, win},
    world::{ANNOUNCE, ASK, DIGEST, GREETING, World, seconds},
};

const STRANGER: usize = 2;

fn two_members() -> World {
    World::new(1, 3, 2, &busy_ladder(2, 4))
}

fn tags_sent_to(world: &World, who: usize) -> Vec<u8> {
    let mut tags: Vec<u8> =
        world.sent.iter().filter(|it| it.to == who).map(|it| it.frame[0]).collect();
    tags.sort();
    tags.dedup();
    tags
}

#[test]
fn a_laptop_in_a_cafe_says_nothing_even_to_one_who_knows_the_id() {
    let mut world = two_members();
    world.set_link(0, 1, true);
    world.finish(&win(0, 1, TODAY + 99), &[0]);
    world.run(seconds(5));
    world.set_link(0, 1, false);
    world.set_link(0, STRANGER, true);
    let overheard = world.sent.iter().filter(|it| it.from == 1 && it.frame[0] != ANNOUNCE);
    for frame in overheard.map(|it| it.frame.clone()).collect::<Vec<_>>() {
        world.send(STRANGER, 0, frame);
    }
    world.run(seconds(3600));
    assert!(tags_sent_to(&world, 0).contains(&ASK));
    assert_eq!(tags_sent_to(&world, STRANGER), [0u8; 0]);
    assert_eq!(world.tell(STRANGER, |app, id, now| app.join(id, now)), Err(Refused::Unknown));
}

#[test]
fn two_members_in_a_cafe_announce_nothing_until_one_invites() {
    let mut world = two_members();
    world.seat(|_| 0);
    world.run(seconds(60));
    assert!(tags_sent_to(&world, STRANGER).is_empty() && !world.view(0).unwrap().is_inviting);
    world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    world.run(seconds(1));
    let seen = world.view(STRANGER).unwrap();
    assert_eq!((seen.title.to_string(), seen.members, seen.games), ("Office".into(), 2, 4));
    assert!(seen.rows.is_empty() && world.view(0).unwrap().is_inviting);
    assert_eq!(tags_sent_to(&world, STRANGER), [ANNOUNCE]);
}

#[test]
fn one_who_has_the_charter_gets_in_only_during_an_invitation() {
    let mut world = two_members();
    world.laptops[STRANGER].disk = Some(file::write(&ladder_of(0)));
    world.relaunch(STRANGER);
    world.seat(|_| 0);
    world.tell(STRANGER, |app, id, now| app.join(id, now).and(app.invite(id, now))).unwrap();
    world.run(seconds(3600));
    assert!(
        tags_sent_to(&world, 0).contains(&GREETING) && tags_sent_to(&world, STRANGER).is_empty()
    );
    world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    world.run(seconds(3));
    assert_eq!((world.games(STRANGER), world.view(1).unwrap().members), (4, 3));
}

#[test]
fn an_invitation_lasts_ten_minutes_unless_it_is_for_good() {
    let mut world = two_members();
    world.set_link(0, STRANGER, true);
    world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    world.run(seconds(599));
    assert!(world.view(STRANGER).is_some());
    world.run(seconds(2));
    assert!(world.view(STRANGER).is_none());
    world.tell(0, |app, id, _| app.invite_always(id)).unwrap();
    world.run(seconds(86_400));
    assert!(world.view(STRANGER).is_some());
}

#[test]
fn one_who_has_left_or_is_excluded_gets_no_more_games() {
    for membership in [Membership::Left, Membership::Excluded] {
        let mut world = World::new(1, 3, 3, &busy_ladder(3, 4));
        let key = world.laptops[2].key;
        world.seat(|_| 0);
        match membership {
            Membership::Left => world.tell(2, |app, id, now| app.leave(id, now)).unwrap(),
            _ => world.tell(0, |app, id, now| app.exclude(id, (key, true), now)).unwrap(),
        }
        world.run(seconds(3));
        assert_eq!(world.view(2).unwrap().membership, membership);
        let before = world.games(1);
        world.sent.clear();
        world.finish(&win(0, 1, TODAY + 99), &[0]);
        (0..2).for_each(|to| world.send(2, to, encode(&(ASK, world.id, 1u32, 0u8))));
        world.run(seconds(600));
        assert!(world.games(1) == before + 1 && tags_sent_to(&world, 1).contains(&DIGEST));
        assert!(tags_sent_to(&world, 2).iter().all(|tag| [ANNOUNCE, GREETING].contains(tag)));
    }
}

#[test]
fn nothing_is_said_to_a_member_who_is_linked_but_not_in_the_hall() {
    let mut world = two_members();
    world.set_link(0, 1, true);
    world.run(seconds(1));
    world.tell(0, |app, _, _| app.see([].into()));
    world.sent.clear();
    world.finish(&win(0, 1, TODAY + 99), &[0]);
    world.send(1, 0, encode(&(ASK, world.id, 1u32, 0u8)));
    world.run(seconds(600));
    assert_eq!(tags_sent_to(&world, 1), [0u8; 0]);
}
