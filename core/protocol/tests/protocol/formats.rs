use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_protocol::{
    Act, Command, Malformed, OfferKind, Terms,
    log::{
        Claim, Proposal, StatementKind,
        file::{self, FileError},
    },
    wire::{Hello, MAX_FRAME_BYTES, Message},
};
use wuzi_rules::Seat;

use crate::{
    script::{BLACK_WINS, Script},
    world::World,
};

pub fn varied_game() -> Script {
    let mut script = Script::new(Terms { clock: "5+3".parse().unwrap(), ..Terms::default() });
    script.play("c3 pass");
    script.state(Seat::Second, StatementKind::Claim(Claim::Absent));
    script.add(&script.agreed(Proposal::Takeback { plies: 2 }));
    script.play(BLACK_WINS);
    script.state(Seat::Second, StatementKind::Seal);
    script
}

#[test]
fn version_1_logs_keep_their_bytes() {
    let stored = include_bytes!("../fixtures/v1.wuzi");
    assert_eq!(file::write(&varied_game().log), stored);
    assert_eq!(file::read(stored).unwrap().digest(), varied_game().log.digest());
}

#[test]
fn changing_any_byte_is_noticed_and_its_item_named() {
    let log = varied_game().log;
    let bytes = file::write(&log);
    let owners =
        (1..).zip(log.items()).flat_map(|(n, item)| vec![Some(n); file::record(item).len()]);
    let owners = vec![None; file::preamble().len()].into_iter().chain(owners);
    for (at, owner) in owners.enumerate() {
        for flip in [0x01, 0x10, 0x80] {
            let mut changed = bytes.clone();
            changed[at] ^= flip;
            let named = match file::read(&changed).expect_err("a changed log is invalid") {
                FileError::Malformed { number, .. } | FileError::Invalid { number, .. } => {
                    Some(number)
                }
                FileError::NotALog | FileError::Version(_) => None,
                other => panic!("byte {at}: {other}"),
            };
            assert_eq!(named, owner, "byte {at}, flip {flip:#x}");
        }
    }
}

#[test]
fn an_interrupted_write_is_told_from_damage() {
    let log = varied_game().log;
    let bytes = file::write(&log);
    let whole = bytes.len() - file::record(log.items().last().unwrap()).len();
    for length in whole + 1..bytes.len() {
        let cut = FileError::Cut { number: log.items().len(), whole };
        assert_eq!(file::read(&bytes[..length]).unwrap_err(), cut);
    }
}

#[test]
fn a_file_is_a_set() {
    let log = varied_game().log;
    let twice_reversed = log.items().iter().chain(log.items()).rev().flat_map(file::record);
    let bytes: Vec<u8> = file::preamble().into_iter().chain(twice_reversed).collect();
    assert_eq!(file::read(&bytes).unwrap().digest(), log.digest());
}

#[test]
fn other_files_are_refused_by_name() {
    let error = |bytes: &[u8]| file::read(bytes).unwrap_err();
    assert_eq!(error(b""), FileError::NotALog);
    assert_eq!(error(b"(;GM[4])"), FileError::NotALog);
    assert_eq!(error(b"WUZI-EVENT\x01\x00"), FileError::NotALog);
    assert_eq!(error(b"WUZI\x02\x00"), FileError::Version(2));
    assert_eq!(error(&file::preamble()), FileError::NoHeader);
    assert_eq!(
        error(&[file::preamble(), vec![0; file::MAX_FILE_BYTES]].concat()),
        FileError::TooLarge
    );
}

#[test]
fn a_hello_from_any_version_names_its_sender() {
    let hello = Hello::decode(b"WUZI\x07\x00\x09\x00\x10\x27future").unwrap();
    assert_eq!(hello, Hello { versions: 7..=9, port: 10_000, name: "future".parse().ok() });
    assert!(!hello.is_compatible());
    assert!(Hello { versions: 1..=9, ..hello.clone() }.is_compatible());
    assert_eq!(Hello::decode(&hello.encode()), Ok(hello));
    assert_eq!(Hello::decode(b"GET / HTTP/1.1"), Err(Malformed::Undecodable));
}

#[test]
fn whatever_frame_decodes_encodes_to_the_same_bytes() {
    let mut world = World::in_game(2, Terms::default());
    world.play("h8 i9");
    world.act(1, Act::Offer(OfferKind::Draw)).unwrap();
    world.must(0, Command::Say(world.table(0).id, "你好".parse().unwrap()));
    let mut random = StdRng::seed_from_u64(0);
    let (mut decoded, mut refused) = (0, 0);
    for (_, _, message) in world.overheard.iter().cycle().take(20_000) {
        let mut frame = message.encode();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..frame.len());
            frame[at] = random.random();
        }
        match Message::decode(&frame) {
            Ok(message) => {
                assert_eq!(message.encode(), frame);
                decoded += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(decoded > 1000 && refused > 1000, "{decoded} decoded, {refused} refused");
    assert_eq!(Message::decode(&vec![0; MAX_FRAME_BYTES + 1]), Err(Malformed::Oversized));
}
