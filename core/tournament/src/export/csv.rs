//! The standings as one table, with each entrant's rounds after their totals.

use wuzi_pages::{Cell, Csv};

use super::Words;
use crate::{Format, RoundView, TieBreak, TournamentView};

pub(super) fn standings(view: &TournamentView, words: Words) -> Vec<u8> {
    // An arena's rounds are many, and each has few of its players.
    let rounds =
        if matches!(view.plan.format, Format::Arena { .. }) { &[] } else { &view.rounds[..] };
    // Wins have a column already.
    let is_listed = |kind: TieBreak| kind != TieBreak::Wins;
    let totals = words.pick(
        ["Rank", "Name", "Points", "Wins", "Draws", "Losses"],
        ["名次", "姓名", "积分", "胜", "和", "负"],
    );
    let tie_breaks = view.plan.format.tie_breaks().iter().filter(|&&kind| is_listed(kind));
    let headings = totals.into_iter().chain(tie_breaks.map(|&kind| words.tie_break(kind)));
    let mut csv = Csv::default();
    csv.row(
        headings.map(Cell::text).chain((0..rounds.len()).map(|it| Cell::Text(words.round(it)))),
    );
    for row in &view.standings {
        let mut cells = vec![
            Cell::Number(row.rank as f64),
            Cell::text(words.name(row.entrant)),
            Cell::Number(row.points.as_f64()),
        ];
        cells.extend([row.wins, row.draws, row.losses].map(|count| Cell::Number(count.into())));
        let tie_breaks = row.tie_breaks.iter().filter(|score| is_listed(score.kind));
        cells.extend(tie_breaks.map(|score| Cell::Number(score.value.as_f64())));
        cells.extend(rounds.iter().map(|round| outing(round, row.entrant, words)));
        csv.row(cells);
    }
    csv.into_bytes()
}

/// Such as `bo (1½–½)`.
fn outing(round: &RoundView, entrant: usize, words: Words) -> Cell {
    if round.byes.contains(&entrant) {
        return Cell::text(words.pick("bye", "轮空"));
    }
    let Some(encounter) = round.encounters.iter().find(|it| it.players.contains(&entrant)) else {
        return Cell::Empty;
    };
    let own = usize::from(encounter.players[1] == entrant);
    let opponent = words.name(encounter.players[1 - own]);
    if encounter.is_over {
        Cell::Text(format!("{opponent} ({}–{})", encounter.score[own], encounter.score[1 - own]))
    } else {
        Cell::text(opponent)
    }
}
