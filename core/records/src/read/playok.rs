//! PlayOK's text, which is like chess's PGN. Its tokens alternate between seats, not colours.

use std::collections::BTreeMap;

use wuzi_rules::{Choice, Colour, Move, Opening, Rule, TimeControl};

use super::{Games, ReadError, push, square};
use crate::{Info, Record, Score};

pub(super) fn read(text: &str) -> Games {
    let mut games = Vec::new();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    while lines.peek().is_some() {
        let mut tags = BTreeMap::new();
        // A game with no moves is followed at once by the next one's first tag.
        while let Some(line) =
            lines.next_if(|line| line.starts_with('[') && !tags.contains_key(&tag(line).0))
        {
            tags.extend([tag(line)]);
        }
        let body: Vec<&str> =
            std::iter::from_fn(|| lines.next_if(|line| !line.starts_with('['))).collect();
        push(&mut games, game(&tags, &body.join(" ").to_lowercase())?)?;
    }
    Ok(games)
}

fn tag(line: &str) -> (String, &str) {
    let (name, value) = line[1..].split_once('"').unwrap_or_default();
    (name.trim().to_lowercase(), value.trim_end_matches([']', '"']))
}

fn game(tags: &BTreeMap<String, &str>, body: &str) -> Result<Record, ReadError> {
    let tag = |name: &str| tags.get(name).copied().unwrap_or_default();
    // The same site writes chess and its other games alike.
    let (kind @ ("60" | "61"), lines) = tag("gametype").split_once(',').unwrap_or_default() else {
        return Err(ReadError::OtherKind);
    };
    let is_move = |word: &&str| !word.is_empty() && !["1-0", "0-1", "1/2-1/2", "*"].contains(word);
    let words: Vec<&str> = body
        .split_whitespace()
        .filter_map(|word| word.rsplit('.').next())
        .filter(is_move)
        .collect();
    let is_choice =
        |index: usize| words.get(index).is_some_and(|word| ["black", "white"].contains(word));
    // A `--` beside the choice of colours only keeps the seats alternating.
    let is_filler = |index: usize| {
        words[index] == "--" && (is_choice(index + 1) || (index > 0 && words[index - 1] == "white"))
    };
    let played = (0..words.len())
        .filter(|&index| !is_choice(index) && !is_filler(index))
        .map(|index| words[index]);

    // The tags and the result name the seats. The second chooses after three stones, the first after five.
    let choice = (0..words.len()).find(|&index| is_choice(index));
    let is_swapped = choice.is_some_and(|index| (words[index] == "black") == (index % 2 == 1));
    let (first, mut names) =
        (if is_swapped { Colour::White } else { Colour::Black }, [tag("black"), tag("white")]);
    names.rotate_left(is_swapped.into());
    let score = match tag("result") {
        "1-0" => Some(Score::Win(first)),
        "0-1" => Some(Score::Win(first.other())),
        result => (result == "1/2-1/2").then_some(Score::Draw),
    };
    let [black, white] = names.map(Into::into);
    let info = Info {
        rule: Some(Rule::Standard),
        black,
        white,
        event: tag("site").into(),
        date: tag("date").replace('.', "-"),
        score,
    };
    let mut record = Record::new(square(lines, lines)?, info);
    record.add_line(played.map(|word| {
        if word == "--" {
            Ok(Move::Pass)
        } else {
            word.parse().map(Move::Place).map_err(|_| word.into())
        }
    }));
    let opening = if kind == "61" { Opening::Swap2 } else { Opening::Free };
    let decision = Move::Choose(if is_swapped { Choice::Swap } else { Choice::Keep });
    let mut opening_play: Vec<Move> = record.final_position().moves.into_iter().take(5).collect();
    match choice {
        Some(3) if opening_play.len() >= 3 => opening_play.insert(3, decision),
        Some(_) if opening_play.len() == 5 => {
            opening_play.insert(3, Move::Choose(Choice::AddTwo));
            opening_play.push(decision);
        }
        _ => {}
    }
    record.set_conditions(opening, opening_play, TimeControl::None);
    keep_other_tags(&mut record, tags, is_swapped);
    Ok(record)
}

fn keep_other_tags(record: &mut Record, tags: &BTreeMap<String, &str>, is_swapped: bool) {
    let root = record.properties_mut(Record::ROOT);
    for (name, value) in tags {
        match &**name {
            "site" | "date" | "black" | "white" | "result" | "gametype" => {}
            "event" => root.push_given("GN", value),
            "round" => root.push_given("RO", value),
            "timecontrol" if value.parse::<u32>().is_ok() => root.push("TM", value),
            "blackelo" => root.push_given(if is_swapped { "WR" } else { "BR" }, value),
            "whiteelo" => root.push_given(if is_swapped { "BR" } else { "WR" }, value),
            _ => root.push_foreign(name, value),
        }
    }
}
