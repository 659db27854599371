//! SGF as Gomoku programs really write it.

use std::borrow::Cow;

use wuzi_rules::{Colour, Move, Point, Size};

use super::{Games, MAX_NESTING, MAX_NODES, ReadError, from_top, push, rule_named, square};
use crate::{Info, NodeId, Record, Score};

#[derive(Clone, Copy)]
enum Token<'a> {
    Open,
    Close,
    Node,
    /// A property's name, and one of its values, still escaped.
    Value(&'a str, &'a str),
}

#[derive(PartialEq)]
enum Stray {
    /// The bracket came too early.
    MoreMoves,
    /// It lacks its opening bracket.
    NextGame,
}

#[derive(Clone)]
struct Tokens<'a> {
    rest: &'a str,
    name: &'a str,
}

/// The text from its first game on, if it holds one.
pub(super) fn start(text: &str) -> Option<&str> {
    let is_game = |rest: &&str| {
        let properties = rest[1..].trim_start().strip_prefix(';').map(str::trim_start);
        properties.is_some_and(|next| next.is_empty() || ends_value(next))
    };
    text.match_indices('(').map(|(at, _)| &text[at..]).find(is_game)
}

fn ends_value(rest: &str) -> bool {
    let rest = rest.trim_start();
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    rest.is_empty() || rest.starts_with([';', '(', ')']) || after_name.trim_start().starts_with('[')
}

impl<'a> Tokens<'a> {
    /// After a game's closing bracket: what the nodes are that follow outside any game, if they move.
    fn stray_nodes(&mut self) -> Option<Stray> {
        self.rest = self.rest.trim_start_matches(|c: char| c == ')' || c.is_whitespace());
        let has = |wanted: &[&[u8; 2]]| {
            let mut outside =
                self.clone().take_while(|token| !matches!(token, Token::Open | Token::Close));
            outside.any(|token| matches!(token, Token::Value(name, _) if wanted.contains(&&short_name(name))))
        };
        (ends_value(self.rest) && has(&[b"B ", b"W "]))
            .then(|| if has(&[b"GM", b"FF"]) { Stray::NextGame } else { Stray::MoreMoves })
    }

    /// Brackets inside a value are often left unescaped, as in `PW[[club]name]`.
    fn value(&mut self) -> &'a str {
        let (text, mut is_escaped, mut has_bracket) = (self.rest, false, false);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = true,
                b'[' => has_bracket = true,
                b']' if !has_bracket || ends_value(&text[at + 1..]) => {
                    self.rest = &text[at + 1..];
                    return &text[..at];
                }
                _ => {}
            }
        }
        std::mem::take(&mut self.rest)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let name = self.rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
            if name > 0 {
                (self.name, self.rest) = self.rest.split_at(name);
            }
            let mut chars = self.rest.chars();
            let next = chars.next()?;
            self.rest = chars.as_str();
            match next {
                '(' => return Some(Token::Open),
                ')' => return Some(Token::Close),
                ';' => return Some(Token::Node),
                '[' => return Some(Token::Value(self.name, self.value())),
                _ => {}
            }
        }
    }
}

/// Old files spell names out (`SiZe`), and only the capitals count. Some have none.
fn short_name(name: &str) -> [u8; 2] {
    let has_capitals = name.bytes().any(|byte| byte.is_ascii_uppercase());
    let mut letters = name.bytes().filter(|byte| !has_capitals || !byte.is_ascii_lowercase());
    let short = [(); 2].map(|()| letters.next().unwrap_or(b' ').to_ascii_uppercase());
    if letters.next().is_some() { *b"  " } else { short }
}

fn unescaped(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    let mut chars = value.chars();
    let kept = std::iter::from_fn(|| match chars.next()? {
        '\\' => Some(chars.next().filter(|&escaped| escaped != '\n')),
        plain => Some(Some(plain)),
    });
    kept.flatten().collect::<String>().into()
}

fn point(value: &str, size: Size) -> Option<Point> {
    let &[column, row] = value.trim().as_bytes() else { return None };
    let [column, row] =
        [column, row].map(|letter| letter.to_ascii_lowercase().wrapping_sub(b'a').into());
    from_top(column, row, size)?.point()
}

fn score(result: &str) -> Option<Score> {
    let result = result.trim().to_uppercase();
    let starts = |prefixes: [&str; 3]| prefixes.iter().any(|prefix| result.starts_with(prefix));
    [
        (["B+", "黑胜", "黑勝"], Score::Win(Colour::Black)),
        (["W+", "白胜", "白勝"], Score::Win(Colour::White)),
        (["0", "DRAW", "和"], Score::Draw),
    ]
    .into_iter()
    .find_map(|(prefixes, score)| starts(prefixes).then_some(score))
}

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
    let (mut tokens, mut games) = (Tokens { rest: text, name: "" }, Vec::new());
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
            Token::Value(name, value) => reader.property(short_name(name), value),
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
    fn property(&mut self, name: [u8; 2], value: &str) {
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
            b"C " | b"GC" if !value.is_empty() => self.note(|notes| {
                notes.comment.extend((!notes.comment.is_empty()).then_some('\n'));
                notes.comment += &unescaped(value);
            }),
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
            _ => {}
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
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let Some((from, to)) = point(from, self.record.size).zip(point(to, self.record.size))
        else {
            return;
        };
        let area = (to.row..=from.row).flat_map(|row| {
            (from.column..=to.column).map(move |column| (Point { column, row }, stone))
        });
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
