//! A tournament takes any file, record or frame without panicking, and what it took it can store.
#![no_main]

use wuzi_protocol::{
    Company, EventId, Feed, GameId, Hash, Identity, Name, Node, Nonce, Presence, Profile, Role,
    Status, Time, encoding::decode, log::Log,
};
use wuzi_tournament::{
    DiskFailed, Dossier, Notes, Storage, Tournaments, file,
    signed::{Record, Step},
};

const STORED: &[u8] = include_bytes!("../../../core/tournament/tests/fixtures/v1.wuzi-event");

struct Nowhere;

impl Storage for Nowhere {
    fn replace(&mut self, _: EventId, bytes: &[u8]) -> Result<(), DiskFailed> {
        file::read(bytes).unwrap();
        Ok(())
    }

    fn append(&mut self, _: EventId, _: &[u8], _: bool) -> Result<(), DiskFailed> {
        Ok(())
    }

    fn note(&mut self, _: EventId, _: &Notes) -> Result<(), DiskFailed> {
        Ok(())
    }

    fn has_stored_all_games(&self) -> bool {
        true
    }

    fn own_game(&mut self, _: GameId) -> Result<Option<Log>, DiskFailed> {
        Ok(None)
    }

    fn put_aside(&mut self, _: &Log) -> Result<(), DiskFailed> {
        Ok(())
    }

    fn bring_back(&mut self, _: &Log) -> Result<(), DiskFailed> {
        Ok(())
    }
}

/// The stored tournament once its four players have entered.
fn entered() -> Dossier {
    let stored = file::read(STORED).unwrap();
    let mut records = stored.records();
    let Some(Record::Charter(charter)) = records.next() else { unreachable!() };
    let mut dossier = Dossier::new(charter).unwrap();
    records.take(4).for_each(|record| _ = dossier.take(&record).unwrap());
    dossier
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static ENTERED: std::sync::LazyLock<Dossier> = std::sync::LazyLock::new(entered);
    let sealed = [&STORED[..13], bytes].concat();
    let _ = file::read_own(&[&sealed[..], &Hash::of(&sealed).0].concat());
    let _ = file::read_own(&[&STORED[..12], b"G", bytes].concat());

    // The director signs whatever steps the bytes hold, since no fuzzer would guess a signature.
    let (director, mut dossier) = (Identity::from_secret([1; 32]), ENTERED.clone());
    for part in bytes.split(|&byte| byte == 0xfe) {
        if let Ok(step) = decode::<Step>(part, part.len()) {
            let _ = dossier.post(&director, step, None, u64::MAX >> (part.len() % 64));
        }
    }
    assert_eq!(file::read(&file::write(&dossier)).unwrap().view(), dossier.view());

    let (now, name): (_, Name) = (Time(1_800_000_000_000), "fuzz".parse().unwrap());
    let (identity, peer) = (director.clone(), Identity::from_secret([2; 32]).key());
    let blocked = [].into();
    let profile = Profile { identity, name: name.clone(), role: Role::Bot, in_hall: true, blocked };
    let mut node = Node::new(profile, Nonce([0; 32]), now);
    let mut feed = Tournaments::new(director, name.clone(), true, None);
    let id = dossier.id();
    feed.restore(dossier, Notes::default(), true, now);
    let peers = [(peer, Presence { name: name.clone(), is_bot: true, status: Status::Free })];
    let company =
        Company { is_in_hall: true, peers: &peers, is_blocked: &|_| false, is_muted: &|_| false };
    feed.see(&name, company, &[], now);
    // 0xfd stands for the tournament's id, which no fuzzer would guess either.
    let frame = bytes.split(|&byte| byte == 0xfd).collect::<Vec<_>>().join(&id.0[..]);
    for now in [now, Time(now.0 + 20_000)] {
        feed.advance(&mut node, &mut Nowhere, now);
        feed.receive(peer, &frame, now);
        feed.advance(&mut node, &mut Nowhere, now);
        assert!(feed.deadline().is_none_or(|at| now < at));
    }
    feed.refresh_views();
    assert_eq!(feed.views().iter().filter(|view| view.is_kept).count(), 1);
});
