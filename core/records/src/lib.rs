//! Other programs' files, to and from one game tree. `docs/files.md` lists the formats and their quirks.
#![warn(missing_docs)]

mod conditions;
mod diagram;
mod position;
mod properties;
mod read;
mod record;
mod spelling;
mod symmetry;
mod write;

pub use conditions::Conditions;
pub use diagram::diagram;
pub use position::{End, Position};
pub use properties::{Mark, Properties};
pub use read::{MAX_FILE_BYTES, ReadError, parse, read};
pub use record::{Fault, Info, NodeId, Notes, Record, Score, Warning};
pub use symmetry::Symmetry;
pub use write::{WriteError, move_string, psq, sgf};
