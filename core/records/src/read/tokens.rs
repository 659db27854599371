//! SGF's brackets, names and values, with the slips that programs make in them.

use std::borrow::Cow;

const MAX_NAME_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    /// A property's name, and one of its values, still escaped.
    Value(&'a str, &'a str),
}

#[derive(PartialEq)]
pub(super) enum Stray {
    /// The bracket came too early.
    MoreMoves,
    /// It lacks its opening bracket.
    NextGame,
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    pub(super) rest: &'a str,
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
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, name: "" }
    }

    /// After a game's closing bracket: what the nodes are that follow outside any game, if they move.
    pub(super) fn stray_nodes(&mut self) -> Option<Stray> {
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
fn letters_of(name: &str) -> impl Iterator<Item = u8> {
    let name = &name.as_bytes()[..name.len().min(MAX_NAME_BYTES)];
    let has_capitals = name.iter().any(u8::is_ascii_uppercase);
    name.iter().copied().filter(move |byte| !has_capitals || !byte.is_ascii_lowercase())
}

pub(super) fn capitals(name: &str) -> String {
    letters_of(name).map(char::from).collect()
}

pub(super) fn short_name(name: &str) -> [u8; 2] {
    let mut letters = letters_of(name);
    let short = [(); 2].map(|()| letters.next().unwrap_or(b' ').to_ascii_uppercase());
    if letters.next().is_some() { *b"  " } else { short }
}

pub(super) fn unescaped(value: &str) -> Cow<'_, str> {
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
