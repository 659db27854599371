//! A standing table of ratings that its members keep among themselves, with no I/O and no clock.
//! `docs/ladder.md` gives the reasoning. It serves this workspace alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod announcements;
mod exchange;
pub mod export;
pub mod file;
mod frame;
mod games;
mod kept;
mod ladders;
mod ledger;
mod own;
mod pulls;
mod rating;
mod roster;
mod signed;
mod table;
mod view;

pub use kept::OwnGame;
pub use ladders::Ladders;
pub use ledger::{Invalid, Ledger, Taken};
pub use own::{Own, Refused};
pub use signed::{Charter, Declaration, Exclusion, Note, Spell};
pub use view::{LadderGame, LadderRow, LadderView, Membership, Score};

/// How many ladders a profile keeps, and a peer may announce.
pub const MAX_LADDERS: usize = 16;
/// The founder and those who have left count toward this, and the excluded do not.
pub const MAX_MEMBERS: usize = 256;
/// How many keys the founder can ever exclude.
pub const MAX_EXCLUSIONS: usize = 256;
/// How many games can count.
pub const MAX_GAMES: usize = 50_000;
/// For all their certificates.
const MAX_GAME_BYTES: usize = 64 << 20;
/// Enough for a full 20×20 board with a hundred takebacks.
const MAX_CERTIFICATE_BYTES: usize = 16 << 10;
