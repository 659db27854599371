//! Formats that give each stone as numbers from the top left: Piskvork's, Gomotur's and Yixin's.

use wuzi_rules::{Move, Size};

use super::{Games, from_top, square};
use crate::{Info, Record, properties::TIME_TAKEN, spelling::rule_named};

/// Nothing if the text is in none of them.
pub(super) fn read(text: &str) -> Option<Games> {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    if lines().next()?.to_lowercase().starts_with("piskvorky") {
        Some(psq(&lines().collect::<Vec<_>>()))
    } else if lines().take(2).all(|line| triple(line).is_none())
        && lines().nth(2).and_then(triple).is_some()
    {
        let (mut record, _) = stones(&lines().skip(2).collect::<Vec<_>>(), Size::MAX, 0);
        (record.info.black, record.info.white) = (lines().next()?.into(), lines().nth(1)?.into());
        Some(Ok(vec![record]))
    } else {
        sav(text)
    }
}

/// `x,y,milliseconds`, of which the last may be missing.
fn triple(line: &str) -> Option<(i64, i64)> {
    let numbers: Vec<i64> =
        line.split(',').take(4).map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    (2..=3).contains(&numbers.len()).then(|| (numbers[0], numbers[1]))
}

/// Reads up to the first line that is no stone, and says how many lines that was.
fn stones(lines: &[&str], size: Size, origin: i64) -> (Record, usize) {
    let index = |number: i64| usize::try_from(number.checked_sub(origin)?).ok();
    let moves = lines.iter().map_while(|line| {
        let (x, y) = triple(line)?;
        Some(
            index(x)
                .zip(index(y))
                .and_then(|(x, y)| from_top(x, y, size))
                .ok_or_else(|| line.to_string()),
        )
    });
    let moves: Vec<Result<Move, String>> = moves.collect();
    let (mut record, count) = (Record::new(size, Info::default()), moves.len());
    record.add_line(moves);
    let nodes: Vec<_> = record.line_from(Record::ROOT).skip(1).collect();
    for (node, line) in nodes.into_iter().zip(lines) {
        if let Some(time) = line.split(',').nth(2).map(str::trim).filter(|&time| time != "0") {
            record.properties_mut(node).push(TIME_TAKEN, time);
        }
    }
    (record, count)
}

fn psq(lines: &[&str]) -> Games {
    let heading = lines[0].to_lowercase();
    let dimensions = heading
        .split(',')
        .next()
        .and_then(|first| first.trim_start_matches("piskvorky").split_once('x'));
    let (width, height) = dimensions.unwrap_or_default();
    let (mut record, count) = stones(&lines[1..], square(width, height)?, 1);
    // The digit before the league is not a colour, so the result is left to the board.
    let trailer = &lines[1 + count..];
    record.info.rule = trailer
        .last()
        .and_then(|line| line.split_once(','))
        .and_then(|(_, league)| rule_named(league));
    let is_name = |line: &&&str| line.contains(char::is_alphabetic) && !line.contains(',');
    if let [black, white] = trailer.iter().filter(is_name).collect::<Vec<_>>()[..] {
        (record.info.black, record.info.white) = (black.to_string(), white.to_string());
    }
    Ok(vec![record])
}

/// Height, width and count, then a row and a column for each stone.
fn sav(text: &str) -> Option<Games> {
    let mut words = text.split_whitespace();
    let [height, width, count] =
        [(); 3].map(|()| words.next().filter(|word| word.parse::<u16>().is_ok()));
    let count: usize = count?.parse().ok()?;
    let size = match square(width?, height?) {
        Ok(size) => size,
        Err(error) => return (width == height).then_some(Err(error)),
    };
    let mut record = Record::new(size, Info::default());
    record.add_line((0..count).map(|_| {
        let [row, column] = [(); 2].map(|()| words.next().unwrap_or_default());
        let stone = column
            .parse()
            .ok()
            .zip(row.parse().ok())
            .and_then(|(column, row)| from_top(column, row, size));
        stone.ok_or_else(|| format!("{row} {column}"))
    }));
    Some(Ok(vec![record]))
}
