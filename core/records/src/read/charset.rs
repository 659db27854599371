//! Which charset a file's text is in.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8};

/// Names that programs write, and that the web's list of charsets lacks.
const ALIASES: [(&str, &str); 5] = [
    ("latin-1", "latin1"),
    ("cp932", "sjis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
];

/// Files are joined end to end into collections, so each SGF game may declare another charset.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if bytes.is_ascii() {
        return decode_whole(bytes);
    }
    let (mut text, mut from, mut end, mut label) = (String::new(), 0, 0, None);
    for tree in bytes.chunk_by(|a, b| !(*b == b'(' && (*a == b')' || a.is_ascii_whitespace()))) {
        let start = end;
        end += tree.len();
        let Some(declared) = tree.strip_prefix(b"(;").and_then(sgf_label) else { continue };
        if label.replace(declared).is_some_and(|earlier| earlier != declared) {
            text += &decode_whole(&bytes[from..start]);
            from = start;
        }
    }
    if from == 0 { decode_whole(bytes) } else { (text + &decode_whole(&bytes[from..])).into() }
}

fn decode_whole(bytes: &[u8]) -> Cow<'_, str> {
    of_text(bytes).decode(bytes).0
}

fn named(label: &[u8]) -> Option<&'static Encoding> {
    let alias =
        ALIASES.iter().find(|(alias, _)| label.trim_ascii().eq_ignore_ascii_case(alias.as_bytes()));
    Encoding::for_label(alias.map_or(label, |(_, name)| name.as_bytes()))
        .map(Encoding::output_encoding)
}

/// Files in GBK say that they are UTF-8, and the reverse. Any other declaration is believed.
fn of_text(bytes: &[u8]) -> &'static Encoding {
    let is_xml = bytes.trim_ascii_start().starts_with(b"<");
    let label = if is_xml { xml_label(bytes) } else { sgf_label(bytes) };
    match label.and_then(named) {
        // It is all ASCII, which passes for UTF-8.
        Some(declared) if declared == ISO_2022_JP => declared,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        Some(declared) if declared != UTF_8 => declared,
        _ if is_xml => UTF_8,
        _ => detect(bytes),
    }
}

/// A name or two of Chinese pass for other things, unless Chinese is expected.
pub(super) fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"cn"), Utf8Detection::Allow)
}

fn xml_label(bytes: &[u8]) -> Option<&[u8]> {
    let declaration = bytes.split(|&byte| byte == b'>').next()?;
    value_after(declaration, |byte| b"\"'".contains(byte), b"encoding=")
}

fn sgf_label(bytes: &[u8]) -> Option<&[u8]> {
    value_after(bytes, |byte| b"[]".contains(byte), b"CA")
}

fn value_after<'a>(bytes: &'a [u8], is_quote: fn(&u8) -> bool, name: &[u8]) -> Option<&'a [u8]> {
    let mut pieces = bytes.split(is_quote);
    pieces.find(|piece| {
        let mut words =
            piece.trim_ascii_end().rsplit(|&byte| byte == b';' || byte.is_ascii_whitespace());
        words.next().is_some_and(|word| word.eq_ignore_ascii_case(name))
    })?;
    pieces.next()
}
