use wuzi_ladder::{
    Declaration, Ladders, MAX_EXCLUSIONS, MAX_GAMES, MAX_LADDERS, MAX_MEMBERS, Membership, Note,
    Refused, Spell, Taken, file,
};
use wuzi_protocol::{Name, Nonce, encoding::encode};

use crate::{
    play::{START, TODAY, ladder_of, padded, person, table, win},
    world::{ANNOUNCE, World, seconds},
};

#[test]
fn a_full_ladder_refuses_a_newcomer_until_the_founder_excludes_someone() {
    let mut ledger = ladder_of(1);
    (2..=MAX_MEMBERS).for_each(|who| person(who).join(&mut ledger, START).unwrap());
    assert_eq!(person(1).join(&mut ledger, START), Err(Refused::Full));
    let mut world = World::new(1, 2, 1, &ledger);
    world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    world.seat(|_| 0);
    world.run(seconds(1));
    assert_eq!(world.tell(1, |app, id, now| app.join(id, now)), Err(Refused::Full));
    world.tell(0, |app, id, now| app.exclude(id, (person(2).key(), true), now)).unwrap();
    world.run(seconds(1));
    world.tell(1, |app, id, now| app.join(id, now)).unwrap();
    world.run(seconds(2));
    assert_eq!(world.view(1).unwrap().rows.len(), MAX_MEMBERS);
}

#[test]
fn the_largest_roster_fits_in_a_frame() {
    let (mut ledger, founder) = (ladder_of(2), person(0));
    let name: Name = "🀄".repeat(32).parse().unwrap();
    let crowd = 2..MAX_MEMBERS + MAX_EXCLUSIONS;
    for who in crowd.clone() {
        let own = person(who);
        for serial in [u64::MAX - 1, u64::MAX] {
            let spells = vec![Spell { from: serial - 1, until: Some(u64::MAX) }; 8];
            let body =
                Declaration { key: own.key(), serial, name: name.clone(), is_bot: false, spells };
            let note = Note::Declaration(own.identity.sign(ledger.id(), body));
            assert_eq!(ledger.add_note(note), Ok(Taken::New));
        }
        let excluded = founder.exclude(&mut ledger, (own.key(), true), START);
        assert_eq!(excluded, if who < 2 + MAX_EXCLUSIONS { Ok(()) } else { Err(Refused::Full) });
    }
    crowd.for_each(|who| founder.exclude(&mut ledger, (person(who).key(), false), START).unwrap());
    let mut world = World::new(1, 2, 2, &ladder_of(2));
    world.laptops[0].disk = Some(file::write(&ledger));
    world.relaunch(0);
    world.seat(|_| 0);
    world.run(seconds(60));
    assert!(world.sent.iter().any(|it| it.frame.len() > 230_000));
    assert_eq!(world.view(1).unwrap().names.len(), MAX_MEMBERS);
}

#[test]
fn a_ladder_with_all_the_games_that_it_can_hold_declines_more() {
    let mut ledger = file::restore(&padded(&ladder_of(4), MAX_GAMES - 1, 1)).unwrap().0;
    let taken = [1, 2].map(|second| ledger.add_log(&win(2, 3, TODAY + second)));
    assert_eq!(taken, [Ok(Taken::New), Ok(Taken::Declined)]);
    person(0).exclude(&mut ledger, (person(1).key(), true), START).unwrap();
    assert_eq!(ledger.add_log(&win(2, 3, TODAY + 2)), Ok(Taken::New));
    assert_eq!(table(&ledger).games, 2);
}

#[test]
fn a_profile_keeps_and_a_peer_announces_only_so_many_ladders() {
    let mut app = Ladders::new(person(0));
    let mut create =
        |byte| app.create("x".parse().unwrap(), (true, false), Nonce([byte; 32]), START);
    (0..MAX_LADDERS as u8).for_each(|byte| _ = create(byte).unwrap());
    assert_eq!(create(99), Err(Refused::TooManyLadders));

    let mut world = World::new(1, 2, 0, &ladder_of(0));
    world.seat(|_| 0);
    let announcements = |signer: usize| {
        let charters = (0..40).map(|byte| wuzi_ladder::Charter {
            title: "spam".parse().unwrap(),
            founder: person(1).key(),
            founder_name: person(1).name,
            admits_bots: false,
            nonce: Nonce([byte; 32]),
        });
        let list = charters.map(|it| (person(signer).identity.sign((), it), 1u32, 0u32, false));
        encode(&(ANNOUNCE, Vec::from_iter(list)))
    };
    for (signer, listed) in [(1, MAX_LADDERS), (2, 0)] {
        world.send(1, 0, announcements(signer));
        world.run(seconds(1));
        let views = world.laptops[0].app.views();
        assert!(views.len() == listed && views.iter().all(|it| it.membership == Membership::None));
    }
}
