//! RenLib's two formats, both for 15x15.

use wuzi_rules::{Colour, Move, Rule, Size};

use super::{Games, MAX_NODES, ReadError, charset, from_top};
use crate::{Info, NodeId, Record};

pub(super) const RENLIB_MAGIC: &[u8] = b"\xffRenLib\xff";

const SIBLING_FOLLOWS: u8 = 0x80;
const NO_CHILD: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
const MARKED: u8 = 0x10;
const COMMENT: u8 = 0x08;
const START: u8 = 0x04;
const NOT_A_MOVE: u8 = 0x02;
const MORE_FLAGS: u8 = 0x01;
const BOARD_TEXT: u8 = 0x01;

/// Takes pairs of bytes up to the one that `is_last`, and gives the text in them.
fn text<'a>(pairs: &mut &'a [[u8; 2]], is_last: impl Fn(u8) -> bool) -> &'a [u8] {
    let length = pairs
        .iter()
        .position(|pair| pair.iter().any(|&byte| is_last(byte)))
        .map_or(pairs.len(), |at| at + 1);
    let taken = pairs.split_off(..length).unwrap_or_default().as_flattened();
    taken.split(|&byte| is_last(byte)).next().unwrap_or_default()
}

/// The nodes of a `.lib` file, depth first.
pub(super) fn renlib(bytes: &[u8]) -> Games {
    let size = Size::default();
    let mut record = Record::new(size, Info { rule: Some(Rule::Renju), ..Info::default() });
    let mut pairs = bytes.as_chunks::<2>().0;
    if pairs.len() > 4 * MAX_NODES {
        return Err(ReadError::TooManyNodes(MAX_NODES));
    }
    // Where the next node hangs, if its line is sound, and how many moves lead there.
    let (mut at, mut branches) = ((Some(Record::ROOT), 0), Vec::new());
    let mut texts: Vec<(NodeId, Option<_>, &[u8])> = Vec::new();
    let mut is_first = true;
    while let Some(&[place, flags]) = pairs.split_off_first() {
        let more = if flags & MORE_FLAGS == 0 {
            0
        } else {
            pairs.split_off_first().map_or(0, |pair| pair[1])
        };
        let comment = match flags {
            _ if flags & COMMENT != 0 => text(&mut pairs, |byte| byte == 0),
            _ if flags & OLD_COMMENT != 0 => text(&mut pairs, |byte| byte >= 0x80),
            _ => &[],
        };
        let label = if more & BOARD_TEXT == 0 { &[] } else { text(&mut pairs, |byte| byte == 0) };
        if flags & SIBLING_FOLLOWS != 0 {
            branches.push(at);
        }
        let stone = (usize::from(place & 15).checked_sub(1))
            .and_then(|column| from_top(column, (place >> 4).into(), size));
        let action = if place == 0 { Some(Move::Pass) } else { stone };
        if let (Some(parent), moves) = at {
            texts.extend(stone.and_then(Move::point).map(|point| (parent, Some(point), label)));
            let colour = if moves % 2 == 0 { Colour::Black } else { Colour::White };
            at = match action {
                _ if flags & NOT_A_MOVE != 0 || (is_first && place == 0) => at,
                Some(action) => (Some(record.add(parent, Some((colour, action)))), moves + 1),
                None => {
                    record.warn_corrupt(moves + 1, &format!("{place:#04x}"));
                    (None, moves)
                }
            };
            // SGF's hotspot is the nearest to RenLib's mark.
            for (flag, name) in [(MARKED, "HO"), (START, "START")] {
                if let Some(node) = at.0.filter(|_| flags & flag != 0) {
                    record.properties_mut(node).push(name, "1");
                }
            }
            texts.extend(at.0.map(|node| (node, None, comment)));
            while texts.last().is_some_and(|(.., text)| text.is_empty()) {
                texts.pop();
            }
        }
        is_first = false;
        if flags & NO_CHILD != 0 {
            at = branches.pop().unwrap_or((Some(Record::ROOT), 0));
        }
    }
    texts.retain(|(.., text)| !text.is_empty());
    let encoding =
        charset::detect(&texts.iter().map(|(.., text)| *text).collect::<Vec<_>>().join(&b' '));
    for (node, point, text) in texts {
        // Byte 8 divides a comment's title from its body.
        let text =
            encoding.decode(text).0.replace('\r', "").replace('\u{8}', "\n").trim().to_owned();
        match point {
            Some(point) => record.notes_mut(node).labels.push((point, text)),
            None => record.notes_mut(node).comment += &text,
        }
    }
    Ok(vec![record])
}

/// A count, then a byte for each stone. Some programs use the extension for text, which repeats
/// bytes as no game does.
pub(super) fn pos(bytes: &[u8]) -> Option<Record> {
    const PASS: u8 = 240;
    let (&count, rest) = bytes.split_first()?;
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    if is_text && rest.len() != usize::from(count) {
        return None;
    }
    let mut record = Record::new(Size::default(), Info::default());
    record.add_line((0..usize::from(count)).map(|index| {
        match rest.get(index) {
            Some(&PASS) => Ok(Move::Pass),
            Some(&byte) => from_top((byte % 15).into(), (byte / 15).into(), Size::default())
                .ok_or(byte.to_string()),
            None => Err(String::new()),
        }
    }));
    Some(record)
}
