//! The live boards and the hall's chat take any frame without panicking.
#![no_main]

use wuzi_protocol::{
    AnnouncedGame, Company, Feed, GameId, HallTalk, LiveFeed, Name, PlayerKey, Presence, Status,
    Terms, Time,
};

libfuzzer_sys::fuzz_target!(|frame: &[u8]| {
    let ([own, peer, opponent], now) = ([1, 2, 3].map(|byte| PlayerKey([byte; 32])), Time(1));
    let name: Name = "fuzz".parse().unwrap();
    let (game, terms) = (GameId([0; 32]), Terms::default());
    let announced = AnnouncedGame { game, terms, opponent, opponent_name: name.clone() };
    let peers =
        [(peer, Presence { name, is_bot: false, status: Status::Playing(Some(announced)) })];
    let company =
        Company { is_in_hall: true, peers: &peers, is_blocked: &|_| false, is_muted: &|_| false };

    let (mut live, mut talk) = (LiveFeed::new(own, 1), HallTalk::new(own));
    live.follow(true, now);
    live.see(company, [], now);
    talk.see(company, now);
    for feed in [&mut live as &mut dyn Feed, &mut talk] {
        feed.connected(peer, now);
        feed.receive(peer, frame, now);
    }
    assert_eq!(live.games().len(), 1);
    assert!(talk.view().lines.is_sorted_by_key(|line| line.date));
});
