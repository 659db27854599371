//! What two Wuzi apps sign and say to each other, and the state machines that decide it.
//!
//! Nothing here does I/O or reads a clock. A [`Node`] is handed messages, commands and the time,
//! and answers with [`Effect`]s for its driver to carry out in order.
#![warn(missing_docs)]

pub mod api;
mod chat;
mod cool_down;
mod effect;
#[doc(hidden)]
pub mod encoding;
mod feed;
mod hall;
mod identity;
mod live;
pub mod log;
mod node;
mod play;
mod terms;
mod text;
mod time;
pub mod wire;

pub use chat::{ChatLine, ChatPause};
#[doc(hidden)]
pub use chat::{HallChat, HallLine, HallTalk, Transcript};
pub use effect::{Denied, DropReason, Effect, Notice};
pub use encoding::Malformed;
#[doc(hidden)]
pub use feed::{Company, Feed};
pub use hall::{AnnouncedGame, Decline, Presence, Purpose, Request, Status};
#[doc(hidden)]
pub use identity::EventId;
pub use identity::{BadHex, GameId, Hash, Identity, Nonce, PlayerKey, Signable, Signed};
#[doc(hidden)]
pub use live::{LiveBoard, LiveFeed, LiveGame};
#[doc(hidden)]
pub use node::ServerWord;
pub use node::{AwaitingRuling, Command, HallView, Link, Node, Path, Profile, Role, TableView};
#[doc(hidden)]
pub use play::TurnNote;
pub use play::{
    Absence, Act, CatchingUp, OfferKind, OfferView, RunningClock, STALL_LIMIT, TurnStart,
};
pub use terms::Terms;
#[doc(hidden)]
pub use text::Title;
pub use text::{BadText, ChatText, Name};
pub use time::Time;

/// The name that 0.1.0 gave to [`AnnouncedGame`].
#[deprecated = "use `AnnouncedGame`"]
pub type Table = AnnouncedGame;
