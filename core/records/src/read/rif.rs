//! renju.net's database: XML tables of rules, players and tournaments, which its games name by id.

use std::collections::{BTreeMap, HashMap};

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};
use wuzi_rules::{Colour, Rule, Size};

use super::{Games, ReadError, push, strings};
use crate::{Info, Record, Score, properties::OTHER_FIFTHS, spelling::rule_named};

type Row = BTreeMap<String, String>;

fn attributes(element: &BytesStart) -> Row {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let pairs = element
        .html_attributes()
        .with_checks(false)
        .flatten()
        .map(|pair| (text(pair.key.as_ref()), text(&pair.value)))
        .collect::<Vec<_>>();
    pairs
        .into_iter()
        .map(|(name, value)| (name, unescape(&value).map_or_else(|_| value.clone(), Into::into)))
        .collect()
}

pub(super) fn read(text: &str) -> Games {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let (mut tables, mut games, mut is_database) =
        (HashMap::<(Vec<u8>, String), Row>::new(), Vec::new(), false);
    // For each game, the ids of its players, tournament, rule and opening. The tables may come after it.
    let mut ids = Vec::new();
    loop {
        let (element, has_content) = match reader.read_event() {
            Ok(Event::Start(element)) => (element, true),
            Ok(Event::Empty(element)) => (element, false),
            Err(error) if is_database && games.is_empty() => {
                return Err(ReadError::Xml(error.to_string()));
            }
            Err(error) => {
                games.last_mut().into_iter().for_each(|last: &mut Record| {
                    last.warn_corrupt(last.line_from(Record::ROOT).count(), &error.to_string())
                });
                break;
            }
            Ok(Event::Eof) => break,
            Ok(_) => continue,
        };
        match (element.name().as_ref(), games.last_mut()) {
            (b"database", _) => is_database = true,
            _ if !is_database => return Err(ReadError::OtherKind),
            (table @ (b"player" | b"tournament" | b"rule" | b"opening"), _) => {
                let row = attributes(&element);
                tables.insert((table.to_vec(), row.get("id").cloned().unwrap_or_default()), row);
            }
            (b"game", _) => {
                let mut row = attributes(&element);
                let score = match row.remove("bresult").as_deref() {
                    Some("1") => Some(Score::Win(Colour::Black)),
                    Some("0") => Some(Score::Win(Colour::White)),
                    result => (result == Some("0.5")).then_some(Score::Draw),
                };
                ids.push(
                    ["black", "white", "tournament", "rule", "opening"]
                        .map(|name| row.remove(name).unwrap_or_default()),
                );
                let mut game = Record::new(Size::default(), Info { score, ..Info::default() });
                let root = game.properties_mut(Record::ROOT);
                for (name, value) in &row {
                    match &**name {
                        "round" => root.push_given("RO", value),
                        "swap" => root.push_given("SW", value),
                        "alt" => root.push_given(OTHER_FIFTHS, value),
                        _ => root.push_foreign(name, value),
                    }
                }
                push(&mut games, game)?;
            }
            (name @ (b"move" | b"info"), Some(game)) if has_content => {
                let rest = &text[reader.buffer_position() as usize..];
                let content = rest.split('<').next().unwrap_or_default().trim();
                if name == b"move" {
                    game.add_line(strings::moves(content));
                } else if !content.is_empty() {
                    game.notes_mut(Record::ROOT).comment =
                        unescape(content).unwrap_or(content.into()).into();
                }
            }
            _ => {}
        }
    }
    let cell = |table: &str, id: &str, name: &str| {
        tables
            .get(&(table.into(), id.into()))
            .and_then(|row| row.get(name))
            .map_or("", String::as_str)
    };
    for (game, [black, white, tournament, rule, opening]) in games.iter_mut().zip(ids) {
        let player = |id: &str| {
            format!("{} {}", cell("player", id, "name"), cell("player", id, "surname"))
                .trim()
                .to_owned()
        };
        (game.info.black, game.info.white) = (player(&black), player(&white));
        game.info.event = cell("tournament", &tournament, "name").into();
        game.info.date = cell("tournament", &tournament, "start").into();
        let name = cell("rule", &rule, "name");
        game.info.rule = Some(rule_of(name, cell("rule", &rule, "category")));
        let root = game.properties_mut(Record::ROOT);
        root.push_given("ON", name);
        root.push_given("OPENING", cell("opening", &opening, "name"));
    }
    Ok(games)
}

/// A rule's name is mostly that of an opening rule, so it decides only where there is no category.
fn rule_of(name: &str, category: &str) -> Rule {
    let name = name.to_lowercase();
    match category.trim() {
        "1" => Rule::Renju,
        _ if name.contains("freestyle") => Rule::Freestyle,
        "2" => Rule::Standard,
        _ if name.contains("gomoku") => Rule::Standard,
        _ => rule_named(&name).unwrap_or(Rule::Renju),
    }
}
