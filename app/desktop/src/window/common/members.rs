//! The players of a server, as the lobby and their own pages show them.

use tr::tr;
use wuzi_client::{
    OnlineCommand, View,
    lobby::{Member, Seek},
};
use wuzi_protocol::{Name, Terms};
use wuzi_ui::{Person, Tone};

use super::faces;
use crate::window::words::{self, dotted, when};

/// A server's names are unique, so the name gives the hue.
pub(in crate::window) fn person(username: &str) -> Person {
    let hue = username.bytes().fold(0_u8, |hue, byte| hue.rotate_left(3).wrapping_add(byte));
    Person { key: username.into(), ..faces::keyless(Name::fitted(username).as_str(), hue) }
}

pub(in crate::window) fn status(member: &Member) -> (String, Tone) {
    match (member.playing, member.online) {
        (true, _) => (tr!("In a game"), Tone::Warning),
        (false, true) => (tr!("Online"), Tone::Good),
        (false, false) => (tr!("Offline"), Tone::Plain),
    }
}

pub(in crate::window) fn rating(rating: i32, is_provisional: bool) -> String {
    format!("{rating}{}", if is_provisional { "?" } else { "" })
}

pub(in crate::window) fn rated_games(games: u32) -> String {
    tr!("{n} rated game" | "{n} rated games" % games)
}

pub(in crate::window) fn terms_of(seek: &Seek) -> String {
    dotted([
        if seek.rated { tr!("Rated") } else { tr!("Unrated") },
        words::terms(&Terms { takebacks: true, ..seek.terms }),
        when(seek.bot, tr!("Computer")),
    ])
}

pub(in crate::window) fn accept(seek: &Seek) -> OnlineCommand {
    OnlineCommand::Accept(seek.clone().into())
}

/// The word for what can be done with them, what a screen reader says, and the command.
pub(in crate::window) fn approach(
    view: &View,
    member: &Member,
) -> Option<(String, String, OnlineCommand)> {
    let name = Name::fitted(&member.username);
    if member.username == view.online.username {
        return None;
    }
    if let Some(challenge) = view.online.challenge_from(&member.username) {
        return Some((tr!("Accept"), tr!("Accept {}", name), accept(challenge)));
    }
    if member.playing {
        return Some((tr!("Watch"), tr!("Watch {}", name), OnlineCommand::Watch(member.game?)));
    }
    let (terms, friend) = (view.settings.online_terms, Some(member.username.clone()));
    Some((tr!("Challenge"), tr!("Challenge {}", name), OnlineCommand::Search { terms, friend }))
}
