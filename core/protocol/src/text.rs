//! Text that other people wrote. It is kept as signed and only ever shown cleaned, so a log stays
//! valid whatever later versions of Unicode call invisible.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize, Serializer};
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// Why text is no [`Name`] or [`ChatText`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadText {
    /// Nothing visible is in it.
    #[error("it is empty")]
    Empty,
    /// It has more than this many characters.
    #[error("it is longer than {0} characters")]
    TooLong(usize),
}

/// Enough for a family emoji; a taller stack of marks would spill over neighbouring lines.
const MAX_CHARS_PER_SYMBOL: usize = 8;

/// Drops whatever could hide, reorder or forge text, and leaves single spaces between words.
fn clean(text: &str) -> String {
    let visible: String = text
        .graphemes(true)
        .flat_map(|symbol| {
            // A joiner is visible only between the parts of an emoji.
            let is_emoji = symbol.chars().next().is_some_and(is_pictograph);
            let keeps = move |&c: &char| !is_invisible(c) || (is_emoji && c == '\u{200d}');
            symbol.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).filter(keeps)
        })
        .nfc()
        .collect();
    let short: String =
        visible.graphemes(true).flat_map(|s| s.chars().take(MAX_CHARS_PER_SYMBOL)).collect();
    short.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_pictograph(c: char) -> bool {
    get_general_category(c) == GeneralCategory::OtherSymbol
}

fn is_invisible(c: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    // Blank, though Unicode files them as letters, marks or symbols.
    const BLANKS: &str = "\u{34f}\u{115f}\u{1160}\u{17b4}\u{17b5}\u{2800}\u{3164}\u{ffa0}";
    matches!(get_general_category(c), Control | Format | PrivateUse) || BLANKS.contains(c)
}

fn within(text: String, max_chars: usize) -> Result<String, BadText> {
    match text.chars().count() {
        0 => Err(BadText::Empty),
        count if count > max_chars => Err(BadText::TooLong(max_chars)),
        _ => Ok(text),
    }
}

/// A nickname. Two players may share one: identity is the key.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(Arc<NameForms>);

#[derive(PartialEq, Eq)]
struct NameForms {
    signed: String,
    shown: String,
    skeleton: String,
}

impl Name {
    pub(crate) const MAX_CHARS: usize = 32;

    /// Whether a reader could take one for the other: case, width, spaces and look-alike letters
    /// make no difference.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.0.skeleton == other.0.skeleton
    }

    /// Whether this is the name that someone meant by typing `other`.
    pub fn is(&self, other: &Self) -> bool {
        caseless::default_caseless_match_str(self.as_str(), other.as_str())
    }

    /// Cleaned, and so safe to show.
    pub fn as_str(&self) -> &str {
        &self.0.shown
    }

    /// The nearest valid name to text that nobody typed, such as a host name.
    pub fn fitted(text: &str) -> Self {
        let cut: String = clean(text).chars().take(Self::MAX_CHARS).collect();
        cut.parse().unwrap_or_else(|_| Self::new("Player".into()))
    }

    /// This name with a number after it, shortened to make room.
    pub fn numbered(&self, number: u32) -> Self {
        let suffix = format!("-{number}");
        let stem: String = self.as_str().chars().take(Self::MAX_CHARS - suffix.len()).collect();
        Self::fitted(&(stem + &suffix))
    }

    fn new(signed: String) -> Self {
        let shown = Some(clean(&signed)).filter(|shown| !shown.is_empty()).unwrap_or("?".into());
        let fold = |text: String| {
            unicode_security::skeleton(&caseless::default_case_fold_str(&text)).collect::<String>()
        };
        // Skeletons turn 0 into a capital O, hence twice. A capital I passes for l, hence i too.
        let skeleton = fold(fold(shown.nfkc().collect())).replace('i', "l").replace(' ', "");
        Self(Arc::new(NameForms { signed, shown, skeleton }))
    }
}

/// Text as it came from a peer or a file.
impl TryFrom<String> for Name {
    type Error = BadText;

    fn try_from(text: String) -> Result<Self, BadText> {
        within(text, Self::MAX_CHARS).map(Self::new)
    }
}

/// Text as this app's user typed it.
impl FromStr for Name {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, BadText> {
        clean(text).try_into()
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.0.signed)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// One line of chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ChatText(String);

impl ChatText {
    const MAX_CHARS: usize = 300;

    pub(crate) fn shown(&self) -> Arc<str> {
        clean(&self.0).into()
    }
}

/// Cleaned, and so safe to show.
impl fmt::Display for ChatText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&clean(&self.0))
    }
}

impl TryFrom<String> for ChatText {
    type Error = BadText;

    fn try_from(text: String) -> Result<Self, BadText> {
        within(text, Self::MAX_CHARS).map(Self)
    }
}

impl FromStr for ChatText {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, BadText> {
        clean(text).try_into()
    }
}

/// What a tournament or a ladder is called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Title(String);

impl Title {
    /// The limit of its length.
    pub const MAX_CHARS: usize = 60;

    /// Whether this is the title that someone meant by typing `other`.
    pub fn is(&self, other: &Self) -> bool {
        caseless::default_caseless_match_str(&self.to_string(), &other.to_string())
    }
}

/// Text as it came from a peer or a file.
impl TryFrom<String> for Title {
    type Error = BadText;

    fn try_from(text: String) -> Result<Self, BadText> {
        within(text, Self::MAX_CHARS).map(Self)
    }
}

/// Text as this app's user typed it.
impl FromStr for Title {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, BadText> {
        clean(text).try_into()
    }
}

/// Cleaned, and so safe to show.
impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = clean(&self.0);
        f.pad(if shown.is_empty() { "?" } else { &shown })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn received(text: &str) -> Name {
        text.to_owned().try_into().unwrap()
    }

    #[test]
    fn control_and_direction_characters_are_never_shown() {
        for (sent, shown) in [
            ("ad\u{202e}nim", "adnim"),
            ("a\u{200b}d\u{200d}a\u{2066}", "ada"),
            ("ada\nbob: hi", "ada bob: hi"),
            ("\u{1b}[2Jada", "[2Jada"),
            ("\u{3164}\u{2800}", "?"),
            ("  三楼\u{3000}茶水间 ", "三楼 茶水间"),
            ("👩\u{200d}💻", "👩\u{200d}💻"),
        ] {
            assert_eq!(received(sent).as_str(), shown);
        }
        let stacked = format!("x{}", "\u{35c}".repeat(30));
        assert_eq!(received(&stacked).as_str().chars().count(), MAX_CHARS_PER_SYMBOL);
    }

    #[test]
    fn look_alike_names_are_recognised() {
        for disguise in
            ["ALICE", "аlice", "ａｌｉｃｅ", "aIice", "a1ice", "ali ce", "al\u{200b}ice"]
        {
            assert!(received(disguise).looks_like(&received("alice")), "{disguise}");
        }
        assert!(received("b0b").looks_like(&received("Bob")));
        assert!(!received("alice-2").looks_like(&received("alice")));
    }

    #[test]
    fn lengths_are_limited() {
        assert_eq!(" \u{202e} ".parse::<Name>(), Err(BadText::Empty));
        assert_eq!("棋".repeat(33).parse::<Name>(), Err(BadText::TooLong(32)));
        assert_eq!("x".repeat(301).parse::<ChatText>(), Err(BadText::TooLong(300)));
        let longest = Name::fitted(&"棋".repeat(40));
        assert_eq!(longest.numbered(12).as_str(), "棋".repeat(29) + "-12");
    }
}
