//! Pins the bytes of every kind of frame, so that released apps and later ones understand each other.

use data_encoding::HEXLOWER;
use wuzi_protocol::{
    AnnouncedGame, Decline, GameId, Hash, Nonce, OfferKind, PlayerKey, Presence, Purpose, Request,
    Status, Terms,
    log::Proposal,
    wire::{HallState, Hello, Message, Offer, Stamp, Stance},
};
use wuzi_rules::{Opening, Rule, Seat, Setup};

use crate::formats::varied_game;

const GAME: GameId = GameId([7; 32]);
const AFTER: Hash = Hash([8; 32]);
const NONCE: Nonce = Nonce([9; 32]);
const STAMP: Stamp = Stamp { run: 300, count: 2 };

fn standing(status: Status, request: Option<Request>, decline: Option<Decline>) -> Message {
    let presence = Presence { name: "小明".parse().unwrap(), is_bot: true, status };
    let standing = HallState { presence, request, declined: decline.map(|why| (NONCE, why)) };
    Message::Standing { stamp: STAMP, waited_ms: 1500, standing: standing.into() }
}

fn hall_messages() -> Vec<Message> {
    let terms = Terms::default();
    let opponent_name = "ada".parse().unwrap();
    let table = AnnouncedGame { game: GAME, terms, opponent: PlayerKey([1; 32]), opponent_name };
    let setups = (Rule::ALL.map(|rule| Setup { rule, ..terms.setup }).into_iter())
        .chain(Opening::ALL.map(|opening| Setup { opening, ..terms.setup }));
    let clocks =
        ["none", "5+3", "30/move"].map(|clock| Terms { clock: clock.parse().unwrap(), ..terms });
    let seeks = setups.map(|setup| Terms { setup, ..terms }).chain(clocks).map(Status::Seeking);
    let statuses = [
        Status::Hosting { room: 4321, terms, host_seat: Seat::Second },
        Status::Playing(Some(table)),
        Status::Watching(GAME),
    ];
    let answers = [
        (Purpose::Challenge, Decline::No),
        (Purpose::JoinRoom, Decline::Busy),
        (Purpose::QuickMatch, Decline::TooSoon),
        (Purpose::Rematch(GAME), Decline::Gone),
    ];
    let requests = answers.map(|(purpose, decline)| {
        let request = Request { nonce: NONCE, terms, asker_seat: Some(Seat::First), purpose };
        standing(Status::Free, Some(request), Some(decline))
    });
    seeks.chain(statuses).map(|status| standing(status, None, None)).chain(requests).collect()
}

fn game_messages() -> Vec<Message> {
    let script = varied_game();
    let stances = [OfferKind::Takeback, OfferKind::Draw, OfferKind::Restart].map(|kind| {
        let stance = Stance {
            offer: Some(Offer { id: 5, kind, after: AFTER }),
            declined: Some(4),
            consent: Some(script.consent(Seat::First, Proposal::Draw)),
            holds: Some(AFTER),
            settled: true,
        };
        Message::Stance { game: GAME, stamp: STAMP, stance: stance.into() }
    });
    let others = [
        Message::Ping(1),
        Message::Pong(1),
        Message::Items { game: GAME, items: script.log.items().to_vec() },
        Message::Resend(GAME),
        Message::Unknown(GAME),
        Message::Turn { game: GAME, after: AFTER, elapsed_ms: 70_000 },
        Message::Chat { game: GAME, lines: vec![(6, "你好".parse().unwrap())] },
        Message::Crowded(GAME),
    ];
    others.into_iter().chain(stances).collect()
}

/// The file has a frame to a line, in hexadecimal.
#[test]
fn version_1_frames_keep_their_bytes() {
    let hello = Hello { versions: 1..=1, port: 29_455, name: "小明".parse().ok() };
    let messages = [hall_messages(), game_messages()].concat();
    let lines = include_str!("../fixtures/v1-frames.hex").lines();
    let frames: Vec<_> = lines.map(|line| HEXLOWER.decode(line.as_bytes()).unwrap()).collect();
    assert_eq!((hello.encode(), Ok(hello)), (frames[0].clone(), Hello::decode(&frames[0])));
    assert_eq!(frames.len(), 1 + messages.len());
    for (frame, message) in frames[1..].iter().zip(messages) {
        assert_eq!(message.encode(), *frame, "{message:?}");
        assert_eq!(Message::decode(frame), Ok(message));
    }
}
