//! What every exported table and page shares: other people's text stays text in them. It serves
//! this workspace alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod csv;
mod page;

pub use csv::{Cell, Csv};
pub use page::page;

/// The language of an export's headings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// Also for any language that Wuzi lacks.
    #[default]
    English,
    /// Simplified.
    Chinese,
}

impl Language {
    /// The one of two wordings that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// The day, as `2026-03-01`, of so many seconds since 1970. It is by UTC, so that all copies agree.
pub fn date(seconds: u64) -> String {
    let time =
        seconds.try_into().ok().and_then(|seconds| chrono::DateTime::from_timestamp(seconds, 0));
    time.unwrap_or_default().date_naive().to_string()
}
