//! Other programs' files, to and from one game tree. `docs/files.md` lists the formats and their quirks.
#![warn(missing_docs)]

mod diagram;
mod position;
mod read;
mod record;
mod write;

pub use diagram::diagram;
pub use position::{End, Position};
pub use read::{MAX_FILE_BYTES, ReadError, parse, read};
pub use record::{Fault, Info, NodeId, Notes, Record, Score, Warning};
pub use write::{WriteError, move_string, psq, sgf};
