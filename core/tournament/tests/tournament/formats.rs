//! The bytes that are stored and sent. The fixtures are never regenerated.

use wuzi_protocol::{Hash, PlayerKey, Time};
use wuzi_rules::Seat;
use wuzi_tournament::{
    Awaited, Conduct, Countdown, Format, LegId, Stage, Verdict,
    file::{self, FileError},
    message::{Batch, Message, Report, Stance},
    signed::{Record, Step},
};

use crate::{
    cheats::{offer, status},
    script::{FIRST_LEG, Script, game_record, identity, posting, up_to},
    world::World,
};

const FILE: &[u8] = include_bytes!("../fixtures/v1.wuzi-event");
const FRAME: &[u8] = include_bytes!("../fixtures/v1.frame");

/// It has every kind of record, step and verdict, and a playoff.
fn pinned() -> Script {
    let mut script = Script::entered(Format::Knockout, 1, &["ada", "小明", "cy", "di"]);
    script.post(script.grant(3, "cy", 2, false));
    script.post(Step::Withdraw(3, "went home".parse().ok()));
    let two = [true, false].map(|it| posting(&script.dossier, &identity(0), Step::Pause(it)));
    script.dossier.take(&Record::Fork(two.into())).unwrap();
    script.pair();
    script.post(Step::Pause(true));
    script.post(Step::HandOver(1, Conduct::default()));
    script.dossier.take(&game_record(&script.play(FIRST_LEG, &[Seat::First]))).unwrap();
    let (winner, reason) = (Some(0), "on the club's board".parse().ok());
    for verdict in [Verdict::Forfeit { winner }, Verdict::Correct { winner }, Verdict::Replay] {
        script.post(Step::Decide(FIRST_LEG, verdict, reason.clone()));
    }
    script.post(Step::Decide(FIRST_LEG, Verdict::RealBoard { winner: None }, reason));
    script.win(LegId { leg: 1, ..FIRST_LEG }, Seat::Second);
    script.post(Step::Close { is_early: false });
    script
}

fn pinned_frame() -> Vec<u8> {
    let script = pinned();
    let (dossier, game) = (&script.dossier, script.game(FIRST_LEG));
    let Step::Grant(application) = script.grant(1, "ada", 4, false) else { unreachable!() };
    let reports = [Report::Playing { is_alone: true }, Report::Ended];
    let stance = Stance {
        application: Some(application),
        ready: vec![game],
        reports: reports.map(|report| (game, report)).into(),
        countdown: Some(Countdown { until: Time(9000), to: Awaited::Close }),
        refused: vec![(PlayerKey([4; 32]), 2)],
    };
    let event = dossier.id();
    let ask = Message::Ask { event, holds: vec![dossier.head()], games: vec![[6; 8]] };
    let records = Message::Records {
        event,
        batch: Batch::Rest,
        records: dossier.records().take(2).collect(),
    };
    [
        status(vec![offer(dossier, stance)], Time(5000)),
        ask.to_frame(),
        records.to_frame(),
        Message::Ending { event, log: vec![1, 2] }.to_frame(),
    ]
    .concat()
}

#[test]
fn version_one_is_read_and_written_as_it_was() {
    assert_eq!(file::write(&pinned().dossier), FILE);
    let view = file::read(FILE).unwrap().view();
    assert_eq!((view.stage, view.decisions.len(), view.alarms.len()), (Stage::Closed, 7, 2));
    assert_eq!(view, pinned().dossier.view());
    assert_eq!(pinned_frame(), FRAME);
    assert_eq!(Message::all_in(FRAME).flat_map(|(it, _)| it.to_frame()).collect::<Vec<_>>(), FRAME);
}

#[test]
fn a_later_versions_messages_and_fields_are_skipped() {
    let ask = Message::Ask { event: pinned().dossier.id(), holds: Vec::new(), games: Vec::new() };
    let mut longer = [ask.to_frame(), vec![1, 2]].concat();
    longer[0] += 2;
    let frame = [&[3, 77, 0, 0], &longer[..]].concat();
    assert_eq!(Message::all_in(&frame).map(|(it, _)| it).collect::<Vec<_>>(), [ask]);
    let later = [&FILE[..10], &[2, 0], &FILE[12..]].concat();
    assert_eq!(file::read(&later).err(), Some(FileError::Version(2)));
}

#[test]
fn no_byte_of_a_closed_file_can_be_changed_added_or_removed() {
    for at in 0..FILE.len() {
        let (before, after) = FILE.split_at(at);
        let changed = [before, &[after[0] ^ 1], &after[1..]].concat();
        let (added, removed) = ([before, &[0], after].concat(), [before, &after[1..]].concat());
        for bytes in [&changed, &added, &removed, before] {
            assert!(file::read_own(bytes).is_err(), "at {at}");
        }
    }
    assert!(file::read_own(&[FILE, &[0]].concat()).is_err());
    let unsealed = [&FILE[..12], b"G", &FILE[13..]].concat();
    assert!(file::read_own(&unsealed).is_err());
    assert!(file::read_own(&unsealed[..FILE.len() - 32]).is_err());
}

#[test]
fn a_forger_gains_nothing_by_mending_the_checksum() {
    for at in (0..FILE.len() - 32).step_by(5) {
        let mut bytes = FILE[..FILE.len() - 32].to_vec();
        bytes[at] ^= 1;
        bytes.extend(Hash::of(&bytes).0);
        assert!(file::read(&bytes).is_err(), "at {at}");
    }
}

#[test]
fn a_torn_append_loses_only_itself_and_other_damage_is_not_taken_for_one() {
    let world = World::in_first_round(2, Format::Knockout, 1, Conduct::default());
    let bytes = &world.machines[0].disk.events[&world.event];
    let whole = file::read(bytes).unwrap();
    let (torn, was_cut) = file::read_own(&bytes[..bytes.len() - 1]).unwrap();
    assert_eq!((torn.head(), was_cut), (up_to(&whole, whole.head().0 - 1).head(), true));
    let (padded, was_cut) = file::read_own(&[bytes, &[0; 100][..]].concat()).unwrap();
    assert_eq!((padded.head(), was_cut), (whole.head(), true));
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x40;
        assert!(file::read_own(&damaged).is_err(), "at {at}");
    }
}
