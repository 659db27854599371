//! A ladder takes any file, certificate or member's frames without panicking.
#![no_main]

use wuzi_ladder::{Ladders, Own, file};
use wuzi_protocol::{Feed, Hash, Identity, Nonce, Time, encoding::decode, log::Certificate};

const STORED: &[u8] = include_bytes!("../../../core/ladder/tests/fixtures/v1.wuzi-ladder");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let now = Time(1_800_000_000_000);
    if let Ok(certificate) = decode::<Certificate>(bytes, bytes.len()) {
        let _ = certificate.verify();
    }
    // Each part becomes a record, with the checksum that no fuzzer would guess.
    let mut stored = STORED.to_vec();
    for part in bytes.split(|&byte| byte == 0xfe) {
        stored.extend([&(part.len() as u32).to_le_bytes(), &Hash::of(part).0[..8], part].concat());
    }
    // A whole check takes milliseconds, which few inputs can be given.
    if bytes.len().is_multiple_of(16) {
        let _ = file::verify(&stored);
    }
    let (ledger, _) = file::restore(&[&stored, bytes].concat()).unwrap();
    assert_eq!(
        file::restore(&file::write(&ledger)).unwrap().0.view(None, now),
        ledger.view(None, now)
    );

    let [own, peer] = [1, 2].map(|byte| Own {
        identity: Identity::from_secret([byte; 32]),
        name: "fuzz".parse().unwrap(),
        is_bot: false,
    });
    let mut ledger = own.found("fuzz".parse().unwrap(), false, Nonce([0; 32]), now);
    peer.join(&mut ledger, now).unwrap();
    let (id, peer, mut ladders) = (ledger.id(), peer.key(), Ladders::new(own));
    ladders.keep(ledger, now);
    ladders.connected(peer, now);
    ladders.see([peer].into());
    ladders.tick(now);
    // Each frame is given the ladder's id after its tag, which no fuzzer would guess.
    for (tag, rest) in bytes.split(|&byte| byte == 0xfe).filter_map(<[u8]>::split_first) {
        let id = if *tag == 0 { &[][..] } else { &id.0 };
        ladders.receive(peer, &[&[*tag], id, rest].concat(), now);
        ladders.tick(now);
    }
    assert_eq!((ladders.views()[0].members, ladders.views()[0].games), (1, 0));
});
