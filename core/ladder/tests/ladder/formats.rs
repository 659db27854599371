use wuzi_ladder::{
    Invalid, Ledger, Own,
    file::{self, Condition, FileError},
};
use wuzi_protocol::Feed;

use crate::{
    play::{START, TODAY, busy_ladder, ladder_of, padded, person, table, win},
    world::{World, seconds},
};

const STORED: &[u8] = include_bytes!("../fixtures/v1.wuzi-ladder");

/// With games, a leaving and an exclusion.
fn varied_ladder() -> Ledger {
    let mut ledger = busy_ladder(4, 5);
    ledger.add_log(&win(0, 1, TODAY + 200_000)).unwrap();
    Own { name: "小明".parse().unwrap(), ..person(2) }
        .leave(&mut ledger, START + seconds(9))
        .unwrap();
    person(0).exclude(&mut ledger, (person(3).key(), true), START).unwrap();
    ledger
}

/// All that is said while a newcomer joins that ladder.
fn conversation() -> Vec<u8> {
    let mut world = World::new(1, 5, 1, &varied_ladder());
    world.tell(0, |app, id, now| app.invite(id, now)).unwrap();
    world.set_link(0, 4, true);
    world.run(seconds(1));
    world.tell(4, |app, id, now| app.join(id, now)).unwrap();
    world.run(seconds(3));
    assert_eq!(world.games(4), 4);
    let mut frames: Vec<_> = world.sent.into_iter().map(|it| it.frame).collect();
    frames.sort();
    frames.dedup();
    postcard::to_stdvec(&frames).unwrap()
}

#[test]
fn version_1_files_keep_their_bytes_and_their_ratings() {
    assert_eq!(file::write(&varied_ladder()), STORED);
    let view = table(&file::verify(STORED).unwrap());
    assert_eq!(view, table(&varied_ladder()));
    assert_eq!(Vec::from_iter(view.rows.iter().map(|row| row.rating)), [1692, 1468]);
}

#[test]
fn version_1_frames_keep_their_bytes() {
    assert_eq!(conversation(), include_bytes!("../fixtures/v1.frames"));
}

#[test]
fn a_later_versions_tags_and_fields_are_skipped() {
    let mut world = World::new(1, 2, 2, &ladder_of(2));
    world.laptops[0].trick =
        Some(Box::new(|frame, _| vec![vec![9; 40], [frame, vec![1, 2]].concat()]));
    world.finish(&win(0, 1, TODAY), &[0]);
    world.seat(|_| 0);
    let key = world.laptops[0].key;
    world.laptops[1].app.receive(key, &[], START);
    world.run(seconds(3));
    assert_eq!(world.games(1), 1);
}

#[test]
fn changing_cutting_or_adding_any_byte_is_noticed() {
    for at in 0..STORED.len() {
        let mut changed = STORED.to_vec();
        changed[at] ^= 1 << (at % 8);
        assert!(file::verify(&changed).is_err() && file::verify(&STORED[..at]).is_err(), "{at}");
    }
    assert!(matches!(file::verify(&[STORED, &[0]].concat()), Err(FileError::Damaged(_))));
    assert_eq!(file::verify(b"WUZI\x01\x00").err(), Some(FileError::NotALadder));
    assert_eq!(file::verify(b"WUZI-LADDER\x02\x00").err(), Some(FileError::Version(2)));
}

#[test]
fn a_changed_result_is_noticed_even_with_its_checksum_put_right() {
    let mut bytes = file::write(&busy_ladder(2, 1));
    let id = win(0, 1, TODAY).id().0;
    let body = bytes.windows(32).position(|it| it == id).unwrap() - 1;
    // After the tag come the id, two keys, the date in five bytes, and `Some` of the winning seat.
    bytes[body + 1 + 96 + 5 + 1] = 1;
    let check = wuzi_protocol::Hash::of(&bytes[body..]);
    bytes[body - 8..body].copy_from_slice(&check.0[..8]);
    assert_eq!(table(&file::restore(&bytes).unwrap().0).recent[0].winner, Some(person(1).key()));
    assert_eq!(file::verify(&bytes).err(), Some(FileError::Invalid(4, Invalid::Impossible)));
    let unproven = file::verify(&padded(&ladder_of(2), 1, 600));
    assert!(matches!(unproven, Err(FileError::Invalid(4, Invalid::Malformed(_)))));
}

#[test]
fn a_torn_append_or_a_damaged_record_loses_nothing_else() {
    let (whole, grown) = (file::write(&ladder_of(2)).len(), padded(&ladder_of(2), 3, 40));
    let record = (grown.len() - whole) / 3;
    let read = |bytes: &[u8]| file::restore(bytes).map(|(it, state)| (table(&it).games, state));
    for cut in 1..record {
        assert_eq!(read(&grown[..grown.len() - cut]), Ok((2, Condition::Torn)));
        let mut damaged = grown.clone();
        damaged[whole + cut - 1] ^= 0x40;
        assert_eq!(read(&damaged), Ok((2, Condition::Damaged(FileError::Damaged(4)))));
    }
    assert_eq!(read(&[&grown[..], &[0; 4096]].concat()), Ok((3, Condition::Torn)));
    assert_eq!(read(&grown), Ok((3, Condition::Whole)));
}
