//! Whatever decodes encodes to the same bytes, and a node takes it without panicking.
#![no_main]

use wuzi_protocol::{
    Command, Identity, Node, Nonce, Path, PlayerKey, Profile, Role, Time,
    wire::{Hello, Message},
};

libfuzzer_sys::fuzz_target!(|frame: &[u8]| {
    if let Ok(hello) = Hello::decode(frame) {
        assert_eq!(Hello::decode(&hello.encode()).unwrap().versions, hello.versions);
    }
    let Ok(message) = Message::decode(frame) else { return };
    assert_eq!(message.encode(), frame);

    let (identity, name) = (Identity::from_secret([1; 32]), "fuzz".parse().unwrap());
    let profile = Profile { identity, name, role: Role::Person, in_hall: true, blocked: [].into() };
    let (peer, now) = (PlayerKey([2; 32]), Time(1));
    let mut node = Node::new(profile, Nonce([3; 32]), now);
    node.connected(peer, Path::Direct, now);
    node.receive(peer, message, now);
    let _ = node.command(Command::Accept(peer), now);
    node.tick(Time(100_000));
});
