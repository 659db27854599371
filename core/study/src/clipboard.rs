//! Moves as text, to and from other programs.

use wuzi_records::{Info, NodeId, Record};
use wuzi_rules::{Colour, Move, Size};

/// More than any game takes. Longer text is a file's, and is not read while the player waits.
const MAX_PASTED_BYTES: usize = 4096;

/// The moves up to a node, as in `h8i9`. A position that they do not explain is copied as SGF.
pub fn copied(record: &Record, node: NodeId) -> String {
    let position = record.position(node);
    let is_in_turn = (position.to_move == Colour::Black) == position.moves.len().is_multiple_of(2);
    if let Some(text) = wuzi_records::move_string(record, Some(node)).ok().filter(|_| is_in_turn) {
        return text;
    }
    let mut diagram = Record::new(record.size, Info { rule: record.info.rule, ..Info::default() });
    let notes = diagram.notes_mut(Record::ROOT);
    notes.setup = position.board.stones().map(|(point, colour)| (point, Some(colour))).collect();
    notes.to_move = Some(position.to_move);
    wuzi_records::sgf(&diagram).trim_end().into()
}

/// The moves in a text, if it has nothing else and they fit the board. Any other text is to be opened
/// as a file is, which loses none of it and explains its faults.
pub fn pasted(text: &str, size: Size) -> Option<Vec<Move>> {
    let is_plain = text.len() <= MAX_PASTED_BYTES && !text.contains("(;");
    let games = is_plain.then(|| wuzi_records::parse(text.as_bytes(), "", Some(size)).ok())??;
    let [game] = &games[..] else { return None };
    let moves = game.final_position().moves;
    let is_bare = game.info == Info::default() && game.size == size && game.warnings.is_empty();
    (is_bare && !moves.is_empty()).then_some(moves)
}
