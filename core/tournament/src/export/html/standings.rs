//! The podium, the table, and where each tie-break comes from.

use maud::{Markup, html};

use super::{Words, name};
use crate::{Format, Points, Share, Standing, TieBreak, TournamentView};

/// More than this share a place only when hardly anything was played.
const MOST_ON_PODIUM: usize = 6;

pub(super) fn podium(view: &TournamentView, words: Words) -> Markup {
    let placed: Vec<&Standing> = view.standings.iter().filter(|row| row.rank <= 3).collect();
    let points = |points: Points| {
        let unit = if points == Points::ONE || points == Points::HALF { "point" } else { "points" };
        format!("{points} {}", words.pick(unit, "分"))
    };
    html! {
        @if placed.len() <= MOST_ON_PODIUM {
            ol.podium {
                @for row in placed {
                    li.card.first[row.rank == 1] {
                        span.place { (row.rank) }
                        div { strong { (name(words, row.entrant)) } span.muted { (points(row.points)) } }
                    }
                }
            }
        }
    }
}

pub(super) fn table(view: &TournamentView, words: Words) -> Markup {
    html! {
        h2 { (words.pick("Standings", "排名")) }
        div.card { table {
            thead { tr {
                th { "#" }
                th { (words.pick("Player", "选手")) }
                th.number { (words.pick("Points", "积分")) }
                th.centre { (words.pick("Won–drawn–lost", "胜–和–负")) }
                @for &kind in view.plan.format.tie_breaks() { th.number { (words.tie_break(kind)) } }
            } }
            tbody { @for row in &view.standings { (table_row(view, row, words)) } }
        } }
    }
}

fn table_row(view: &TournamentView, row: &Standing, words: Words) -> Markup {
    let entrant = &view.entrants[row.entrant];
    let tags = [
        (entrant.is_bot, words.pick("computer", "电脑")),
        (entrant.is_late, words.pick("entered late", "中途加入")),
        (entrant.is_withdrawn, words.pick("withdrew", "已退出")),
    ];
    html! {
        tr {
            td.rank { (row.rank) }
            td.name {
                (name(words, row.entrant))
                @for (applies, tag) in tags { @if applies { " " span.tag { (tag) } } }
            }
            td.number.total { (row.points) }
            td.centre.muted { (row.wins) "–" (row.draws) "–" (row.losses) }
            @for score in &row.tie_breaks {
                td.number.(if row.decided_by == Some(score.kind) { "won" } else { "muted" }) { (score.value) }
            }
        }
    }
}

pub(super) fn tie_breaks(view: &TournamentView, words: Words) -> Markup {
    let kinds = view.plan.format.tie_breaks();
    let is_tied =
        |row: &&Standing| view.standings.iter().filter(|it| it.points == row.points).count() > 1;
    let tied: Vec<&Standing> = view.standings.iter().filter(is_tied).collect();
    html! {
        @if !kinds.is_empty() && !tied.is_empty() {
            h2 { (words.pick("How the ties fell", "同分如何排名")) }
            div.card { @for row in tied { (explanation(row, words)) } }
            p.note {
                @for &kind in kinds {
                    b { (words.tie_break(kind)) } (words.pick(": ", "：")) (words.meaning(kind)) (words.pick(". ", "。"))
                }
                @if matches!(view.plan.format, Format::Swiss { .. }) {
                    (words.pick(
                        "Unplayed rounds count as in FIDE's tie-break regulations (C.07) of March 2026.",
                        "未下的轮次按国际棋联 2026 年 3 月的破同分规则（C.07）计算。",
                    ))
                }
            }
        }
    }
}

fn explanation(row: &Standing, words: Words) -> Markup {
    let why = match row.decided_by.map(|kind| words.tie_break(kind)) {
        Some(kind) => words.pick(format!("decided by {kind}"), format!("按{kind}排定")),
        None => words.pick("the place is shared", "名次并列").into(),
    };
    html! {
        details {
            summary { (row.rank) ". " b { (name(words, row.entrant)) } span.muted { " · " (row.points) " · " (why) } }
            dl { @for score in &row.tie_breaks {
                dt { (words.tie_break(score.kind)) }
                dd {
                    b { (score.value) }
                    @for (index, share) in score.shares.iter().enumerate() {
                        @if score.kind != TieBreak::FewerGames {
                            (if index == 0 { " = " } else { " + " })
                            @if share.is_cut { s { (term(share, words)) } } @else { (term(share, words)) }
                        }
                    }
                }
            } }
        }
    }
}

fn term(share: &Share, words: Words) -> Markup {
    let round = share.round;
    html! {
        (share.value) " "
        span.muted { "(" @match share.opponent {
            Some(opponent) => (name(words, opponent)),
            None => (words.pick(format!("round {round}, unplayed"), format!("第 {round} 轮未下"))),
        } ")" }
    }
}
