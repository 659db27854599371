//! Chat, in a game and in the hall. Each author sends their own lines to each reader, so none can
//! be forged or passed on early.

mod game;
mod hall;
mod own;

pub(crate) use game::GameChat;
pub use game::{ChatLine, Transcript};
pub use hall::{HallChat, HallLine, HallTalk};
pub use own::ChatPause;

const MAX_LINES_KEPT: usize = 200;
/// How many of an author's lines a newcomer gets. So many of the longest still fit in a frame.
const MAX_LINES_SENT: usize = 40;
