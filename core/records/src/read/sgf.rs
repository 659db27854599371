//! SGF as Gomoku programs really write it.

use wuzi_rules::{Colour, Move, Size};

use super::{
    Games, MAX_NESTING, MAX_NODES, ReadError, push, square,
    tokens::{Stray, Token, Tokens, capitals, short_name, unescaped},
};
use crate::{
    Info, NodeId, Record,
    spelling::{area, point, rule_named, score},
};

/// What these say is of the whole game, wherever they stand.
const OF_THE_GAME: [&[u8; 2]; 16] = [
    b"RE", b"RU", b"GN", b"CP", b"BR", b"WR", b"BT", b"WT", b"RO", b"PC", b"TM", b"OT", b"ON",
    b"SO", b"US", b"AN",
];

/// Where a line of play has got to.
#[derive(Clone, Copy)]
struct Cursor {
    /// Nothing once the line has met a corrupt move.
    node: Option<NodeId>,
    moves: usize,
    /// A node has begun, but is not made until it has content, so empty ones leave no trace.
    is_fresh: bool,
}

struct Reader {
    record: Record,
    at: Cursor,
    nodes: usize,
    /// iwzq.com puts the event here.
    copyright: String,
}

pub(super) fn read(text: &str, size: Option<Size>) -> Games {
    let (mut tokens, mut games) = (Tokens::new(text), Vec::new());
    while tokens.stray_nodes().is_some() && tokens.rest.starts_with(';')
        || tokens.any(|token| matches!(token, Token::Open))
    {
        if matches!(tokens.clone().next(), Some(Token::Node)) {
            tokens.next();
            push(&mut games, game(&mut tokens, size)?)?;
        }
    }
    Ok(games)
}

fn game(tokens: &mut Tokens, size: Option<Size>) -> Result<Record, ReadError> {
    // The size may come after points in the first node.
    let first_node = tokens.clone().map_while(|token| {
        if let Token::Value(name, value) = token { Some((short_name(name), value)) } else { None }
    });
    let mut size = size.unwrap_or_default();
    for (name, value) in first_node {
        match (&name, value.trim().parse()) {
            (b"SZ", _) => {
                size = value
                    .split_once(':')
                    .map_or_else(|| square(value, value), |(a, b)| square(a, b))?
            }
            (b"GM", Ok(other)) if ![1, 4, 5].contains(&other) => {
                return Err(ReadError::OtherGame(other));
            }
            _ => {}
        }
    }
    let at = Cursor { node: Some(Record::ROOT), moves: 0, is_fresh: false };
    let mut reader = Reader {
        record: Record::new(size, Info::default()),
        at,
        nodes: 0,
        copyright: String::new(),
    };
    let mut branches = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            Token::Open => branches.push(reader.at),
            Token::Close if branches.is_empty() => {
                if tokens.stray_nodes() != Some(Stray::MoreMoves) {
                    break;
                }
            }
            Token::Close => {
                let fork = branches.pop().unwrap_or(at);
                // An empty variation still counts: if it comes first, the main line ends there.
                if reader.at.node == fork.node {
                    reader.note(|_| ());
                }
                reader.at = fork;
            }
            Token::Node => reader.at.is_fresh = true,
            Token::Value(name, value) => reader.property(name, value),
        }
        if branches.len() > MAX_NESTING {
            return Err(ReadError::TooDeep(MAX_NESTING));
        }
        if reader.nodes > MAX_NODES {
            return Err(ReadError::TooManyNodes(MAX_NODES));
        }
    }
    if reader.record.info.event.is_empty() {
        reader.record.info.event = reader.copyright;
    }
    Ok(reader.record)
}

impl Reader {
    fn property(&mut self, full_name: &str, value: &str) {
        let name = short_name(full_name);
        let text = || unescaped(value).split_whitespace().collect::<Vec<_>>().join(" ");
        let (info, size) = (&mut self.record.info, self.record.size);
        match &name {
            b"B " => self.play(Colour::Black, value),
            b"W " => self.play(Colour::White, value),
            b"AB" => self.set_up(value, Some(Colour::Black)),
            b"AW" => self.set_up(value, Some(Colour::White)),
            b"AE" => self.set_up(value, None),
            b"PL" => self.note(|notes| {
                notes.to_move = Some(if value.trim().eq_ignore_ascii_case("w") {
                    Colour::White
                } else {
                    Colour::Black
                })
            }),
            b"C " | b"GC" if value.is_empty() => {}
            b"C " | b"GC" => {
                self.note(|notes| {
                    notes.comment.extend((!notes.comment.is_empty()).then_some('\n'));
                    notes.comment += &unescaped(value);
                });
                self.keep(full_name, value);
            }
            b"LB" => {
                let label = value
                    .split_once(':')
                    .and_then(|(at, label)| Some((point(at, size)?, unescaped(label).into())));
                self.note(|notes| notes.labels.extend(label));
            }
            b"PB" => info.black = text(),
            b"PW" => info.white = text(),
            b"EV" => info.event = text(),
            b"GN" if info.event.is_empty() => info.event = text(),
            b"CP" => self.copyright = text(),
            b"DT" => info.date = text(),
            b"RE" => info.score = score(value),
            b"RU" => info.rule = rule_named(value),
            b"GM" | b"FF" | b"CA" | b"SZ" => {}
            // The archive's own mark on a game against the computer.
            _ if full_name == "WUZI" => {}
            _ if OF_THE_GAME.contains(&&name) => {}
            _ => self.keep(full_name, value),
        }
        if OF_THE_GAME.contains(&&name) {
            self.nodes += 1;
            self.record.properties_mut(Record::ROOT).push(&capitals(full_name), &unescaped(value));
        }
    }

    fn keep(&mut self, name: &str, value: &str) {
        self.note(|_| ());
        if let Some(node) = self.at.node {
            self.record.properties_mut(node).push(&capitals(name), &unescaped(value));
        }
    }

    /// A second move in one node, as some programs write them all, begins another.
    fn play(&mut self, colour: Colour, value: &str) {
        let Some(node) = self.at.node else { return };
        let is_pass = value.trim().is_empty() || (value == "tt" && self.record.size < Size::MAX);
        let action = if is_pass {
            Some(Move::Pass)
        } else {
            point(value, self.record.size).map(Move::Place)
        };
        self.at.moves += 1;
        self.nodes += 1;
        self.at.node = match action {
            // Notes may come before the move in its node.
            Some(action)
                if !self.at.is_fresh
                    && node != Record::ROOT
                    && self.record.step(node).is_none() =>
            {
                self.record.set_step(node, (colour, action));
                Some(node)
            }
            Some(action) => Some(self.record.add(node, Some((colour, action)))),
            None => {
                self.record.warn_corrupt(self.at.moves, value);
                None
            }
        };
        self.at.is_fresh = false;
    }

    fn set_up(&mut self, value: &str, stone: Option<Colour>) {
        let Some(points) = area(value, self.record.size) else { return };
        let area = points.map(|point| (point, stone));
        self.nodes += area.clone().count();
        // Stones set up after a move belong to a node after it.
        self.at.is_fresh |= self.at.node.is_some_and(|node| self.record.step(node).is_some());
        self.note(|notes| notes.setup.extend(area));
    }

    fn note(&mut self, change: impl FnOnce(&mut crate::Notes)) {
        let Some(mut node) = self.at.node else { return };
        if std::mem::take(&mut self.at.is_fresh) {
            node = self.record.add(node, None);
            self.at.node = Some(node);
            self.nodes += 1;
        }
        change(self.record.notes_mut(node));
    }
}
