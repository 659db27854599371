//! A ladder's table as a spreadsheet, and as a web page that needs nothing beside it.

use maud::{Markup, html};
pub use wuzi_pages::Language;
use wuzi_pages::{Cell, Csv, date, page};
use wuzi_protocol::{PlayerKey, Time};

use crate::{LadderGame, LadderRow, LadderView, Ledger, Score, file};

/// What a ladder can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// All of it, for anyone to verify.
    File,
    /// The table.
    Csv,
    /// The table, with graphs, head-to-head scores and the recent games.
    Html,
}

impl Kind {
    /// The kind that a file's name asks for, in any case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            file::EXTENSION => Some(Self::File),
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// A whole file of that kind.
pub fn write(kind: Kind, ledger: &Ledger, language: Language, now: Time) -> Vec<u8> {
    match kind {
        Kind::File => file::write(ledger),
        Kind::Csv => csv(&ledger.view(None, now), language),
        Kind::Html => html(&ledger.view(None, now), language),
    }
}

fn headings(language: Language) -> [&'static str; 7] {
    language.pick(
        ["Rank", "Name", "Rating", "Games", "Wins", "Draws", "Losses"],
        ["名次", "棋手", "等级分", "对局", "胜", "和", "负"],
    )
}

fn counts(row: &LadderRow) -> [u32; 4] {
    [row.games, row.score.wins, row.score.draws, row.score.losses]
}

fn csv(view: &LadderView, language: Language) -> Vec<u8> {
    let mut csv = Csv::default();
    csv.row(headings(language).into_iter().chain([language.pick("Key", "公钥")]).map(Cell::text));
    for row in &view.rows {
        let rank = row.rank.map_or(Cell::Empty, |rank| Cell::Number(rank as f64));
        let cells = [rank, Cell::text(view.label(row.key)), Cell::Number(row.rating.into())];
        let counts = counts(row).map(|count| Cell::Number(count.into()));
        csv.row(cells.into_iter().chain(counts).chain([Cell::text(row.key)]));
    }
    csv.into_bytes()
}

fn html(view: &LadderView, language: Language) -> Vec<u8> {
    let (founder, members, games) = (&view.founder.1, view.members, view.games);
    let mut facts = Vec::from(language.pick(
        [
            format!("Ladder founded by {founder}"),
            format!("Members: {members}"),
            format!("Games: {games}"),
        ],
        [format!("{founder} 创建的天梯"), format!("{members} 名成员"), format!("{games} 局")],
    ));
    facts.extend(view.recent.first().map(|game| date(game.date)));
    let body = html! {
        .card { (table(view, language)) }
        p.note {
            (language.pick(
                "A newcomer has 1500, and is provisional until they have met three others.",
                "新成员从 1500 分起，与三名不同的对手下过棋后才有正式名次。",
            ))
        }
        @if !view.recent.is_empty() {
            h2 { (language.pick("Recent games", "最近的对局")) }
            .card { table.boards { tbody { @for game in &view.recent { (game_row(view, game)) } } } }
            h2 { (language.pick("Head to head: won, drawn, lost", "交手记录：胜、和、负")) }
            .card { @for row in view.rows.iter().filter(|row| row.games > 0) { (against(view, row)) } }
        }
        @if !view.excluded.is_empty() {
            h2 { (language.pick("Excluded by the founder", "被创建者移出")) }
            ul.card.list { @for (_, name) in &view.excluded { li { bdi { (name) } } } }
        }
    };
    page(&view.title.to_string(), &facts, language, body).into_bytes()
}

fn table(view: &LadderView, language: Language) -> Markup {
    let [rank, name, numbers @ ..] = headings(language);
    html! {
        table {
            thead { tr {
                th.rank { (rank) }
                th { (name) }
                @for heading in numbers { th.number { (heading) } }
                th.right { (language.pick("History", "走势")) }
            } }
            tbody { @for row in &view.rows { tr {
                td.rank { @if let Some(rank) = row.rank { (rank) } }
                td.name {
                    (player(view, row.key))
                    @if row.is_bot { span.tag { (language.pick("bot", "机器人")) } }
                    @if row.is_provisional { span.tag { (language.pick("provisional", "待确认")) } }
                }
                td.number.total { (row.rating) }
                @for count in counts(row) { td.number { (count) } }
                td.right { @if row.history.len() > 1 { (graph(&row.history)) } }
            } } }
        }
    }
}

/// Each point gets the same width, since they crowd toward the present.
fn graph(history: &[(u64, i32)]) -> Markup {
    const WIDTH: usize = 120;
    const HEIGHT: i32 = 24;
    /// So that a steady rating looks steady.
    const LEAST_RANGE: i32 = 100;
    let ratings = || history.iter().map(|(_, rating)| *rating);
    let (low, high) = (ratings().min().unwrap_or(0), ratings().max().unwrap_or(0));
    let points = ratings().enumerate().map(|(at, rating)| {
        let rise = (2 * rating - low - high) * (HEIGHT / 2 - 2) / LEAST_RANGE.max(high - low);
        format!("{},{}", at * WIDTH / (history.len() - 1), HEIGHT / 2 - rise)
    });
    html! {
        svg.won width=(WIDTH) height=(HEIGHT) role="img" style="vertical-align: middle" {
            title { (low) "–" (high) }
            polyline points=(Vec::from_iter(points).join(" ")) fill="none" stroke="currentColor"
                stroke-width="1.5" stroke-linejoin="round" {}
        }
    }
}

fn game_row(view: &LadderView, game: &LadderGame) -> Markup {
    let has_won = game.players.map(|key| game.winner == Some(key));
    html! {
        tr {
            td.right.won[has_won[0]] { (player(view, game.players[0])) }
            td.centre {
                (match has_won { [true, _] => "1–0", [_, true] => "0–1", _ => "½–½" })
                small { (date(game.date)) }
            }
            td.won[has_won[1]] { (player(view, game.players[1])) }
        }
    }
}

fn against(view: &LadderView, row: &LadderRow) -> Markup {
    html! {
        details {
            summary.name { (player(view, row.key)) }
            dl { @for (key, Score { wins, draws, losses }) in &row.against {
                dt { (player(view, *key)) }
                dd { (wins) "–" (draws) "–" (losses) }
            } }
        }
    }
}

fn player(view: &LadderView, key: PlayerKey) -> Markup {
    html! { bdi { (view.label(key)) } }
}
