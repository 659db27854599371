//! A pasted link, a frame on the socket and a server's answers are refused or taken.
#![no_main]

use wuzi_lobby::{
    Broadcast, FollowedMatch, Friends, Lobby, PlayerPage, Registration, SeekRequest, ServerLink,
    TicketAnswer,
    socket::{Ask, Reply},
};

macro_rules! read_as {
    ($text:expr, $($kind:ty),*) => {$(
        if let Ok(read) = serde_json::from_str::<$kind>($text) {
            serde_json::from_str::<$kind>(&serde_json::to_string(&read).unwrap()).unwrap();
        }
    )*};
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let link = ServerLink { address: "https://wuzi.example/".into(), ..ServerLink::read(text) };
    assert_eq!(ServerLink::read(&link.to_string()), link);

    if let Ok(Ask { question: Some(question), .. }) = serde_json::from_str::<Ask>(text) {
        question.route();
    }
    read_as!(text, Registration, SeekRequest, TicketAnswer, FollowedMatch, Reply<Lobby>);
    read_as!(text, Friends, PlayerPage, Broadcast);
});
