//! Members whose apps have been tampered with.

use rand::RngExt;
use wuzi_ladder::{Declaration, Exclusion, Ladders, Note, Spell, file};
use wuzi_protocol::{EventId, Hash, encoding::encode};

use crate::{
    play::{TODAY, busy_ladder, padded, person},
    world::{ANSWER, ASK, DIGEST, GREETING, Trick, World, seconds},
};

/// Claims to hold many games that nobody else has, and never answers.
pub fn staller() -> Trick {
    Box::new(|frame, rng| match frame[0] {
        ANSWER => Vec::new(),
        DIGEST => {
            vec![[&frame[..33], &encode(&(Hash(rng.random()), Hash(rng.random()), 9_000))].concat()]
        }
        _ => vec![frame],
    })
}

/// Changes a byte of most frames, past the ladder's id.
pub fn forger() -> Trick {
    Box::new(|mut frame, rng| {
        if frame.len() > 33 && rng.random_bool(0.7) {
            let at = rng.random_range(33..frame.len());
            frame[at] ^= rng.random_range(1..=255u8);
        }
        vec![frame]
    })
}

/// Adds replays of all that it has ever sent, and noise.
pub fn flooder() -> Trick {
    let mut earlier = Vec::new();
    Box::new(move |frame, rng| {
        earlier.push(frame.clone());
        let replay = earlier[rng.random_range(0..earlier.len())].clone();
        let noise = (0..rng.random_range(0..80)).map(|_| rng.random());
        let noise = frame.iter().copied().take(33).chain(noise).collect();
        vec![frame, replay, noise]
    })
}

/// Answers each request for games with the first alone.
fn trickler() -> Trick {
    Box::new(|frame, _| {
        let trickle = || {
            let (tag, id, number, answer): (u8, EventId, u32, &[u8]) =
                postcard::from_bytes(&frame).ok()?;
            let (games, rest) = postcard::take_from_bytes::<Vec<&[u8]>>(answer).ok()?;
            let first = games.get(..1).filter(|_| tag == ANSWER && rest.is_empty())?;
            Some(encode(&(tag, id, number, encode(&first))))
        };
        vec![trickle().unwrap_or(frame)]
    })
}

/// Person 0 is honest, and the last to be met by person 9, who holds none of the games.
fn newcomer_among(trick: fn() -> Trick) -> World {
    let mut world = World::new(1, 10, 9, &busy_ladder(10, 120));
    world.laptops[9].disk = Some(file::write(&busy_ladder(10, 0)));
    world.relaunch(9);
    for liar in 1..9 {
        world.laptops[liar].trick = Some(trick());
        world.set_link(9, liar, true);
    }
    world.run(seconds(1));
    world.set_link(9, 0, true);
    world
}

#[test]
fn eight_liars_cannot_keep_a_newcomer_from_the_one_honest_member() {
    for trick in [staller, forger, flooder, trickler] {
        let mut world = newcomer_among(trick);
        world.run(seconds(6));
        assert_eq!(world.view(9).unwrap().rows, world.view(0).unwrap().rows);
        assert_eq!(world.games(9), 120);
    }
}

#[test]
fn one_who_never_answers_is_asked_ever_more_seldom() {
    let mut world = newcomer_among(staller);
    world.run(seconds(600));
    world.sent.clear();
    world.run(seconds(600));
    let asked = world.sent.iter().filter(|it| (it.from, it.to, it.frame[0]) == (9, 1, ASK));
    assert!((1..=3).contains(&asked.count()));
}

#[test]
fn games_with_no_proof_go_no_further_than_the_file_that_has_them() {
    let ledger = busy_ladder(2, 3);
    let mut world = World::new(1, 2, 2, &ledger);
    world.laptops[0].disk = Some(padded(&ledger, 50, 600));
    world.relaunch(0);
    world.seat(|_| 0);
    world.run(seconds(60));
    assert!(world.sent.iter().any(|it| it.frame[0] == ANSWER && it.frame.len() > 50 * 600));
    assert_eq!([0, 1].map(|who| world.games(who)), [53, 3]);
}

#[test]
fn nobody_can_leave_for_another_or_exclude_like_the_founder() {
    let mut world = World::new(1, 3, 3, &busy_ladder(3, 6));
    world.seat(|_| 0);
    world.run(seconds(2));
    let (before, id, [victim, liar]) =
        (world.view(1).unwrap().clone(), world.id, [1, 2].map(person));
    let (key, serial, name) = (victim.key(), u64::MAX, victim.name.clone());
    let spells = vec![Spell { from: TODAY, until: Some(TODAY) }];
    let leaving = Declaration { key, serial, name: name.clone(), is_bot: false, spells };
    let exclusion = Exclusion { key, serial, name, is_in_force: true };
    let forgeries = [
        Note::Declaration(liar.identity.sign(id, leaving.clone())),
        Note::Declaration(victim.identity.sign(EventId([1; 32]), leaving.clone())),
        Note::Exclusion(liar.identity.sign(id, exclusion)),
    ];
    let greet = |world: &mut World, note: Note| {
        world.send(2, 1, encode(&(GREETING, id, vec![note], false)));
        world.run(seconds(2));
        *world.view(1).unwrap() == before
    };
    assert!(forgeries.into_iter().all(|note| greet(&mut world, note)));
    assert!(!greet(&mut world, Note::Declaration(victim.identity.sign(id, leaving))));
}

#[test]
fn a_member_who_asks_without_end_gets_a_megabyte_a_second() {
    let ledger = busy_ladder(2, 0);
    let mut world = World::new(1, 2, 2, &ledger);
    world.laptops[0].disk = Some(padded(&ledger, 1, 16_000));
    world.relaunch(0);
    world.seat(|_| 0);
    let game: [u8; 16] = *Hash::of(&encode(&0usize)).0.first_chunk().unwrap();
    (0..600u32).for_each(|number| {
        world.send(1, 0, encode(&(ASK, world.id, number, 2u8, vec![game; 512])))
    });
    world.run(seconds(60));
    let sent: usize = world.sent.iter().filter(|it| it.from == 0).map(|it| it.frame.len()).sum();
    assert!((60_000_000..76_000_000 + Ladders::MAX_FRAME_BYTES).contains(&sent), "{sent}");
}
