//! The whole tournament as one page.

mod rounds;
mod standings;

use maud::{Markup, html};

use super::Words;
use crate::{Format, Stage, TournamentView};

pub(super) fn page(view: &TournamentView, words: Words) -> String {
    let body = html! {
        @for caution in words.cautions() { p.banner { (caution) } }
        @if view.stage == Stage::Closed { (standings::podium(view, words)) }
        @if view.plan.format == Format::Knockout { (rounds::bracket(view, words)) }
        (standings::table(view, words))
        @if !view.rounds.is_empty() {
            @match view.plan.format {
                Format::Swiss { .. } => (rounds::by_round(view, words)),
                Format::RoundRobin { .. } => (rounds::by_opponent(view, words)),
                Format::Knockout | Format::Arena { .. } => {}
            }
            (standings::tie_breaks(view, words))
            (rounds::boards(view, words))
        }
        (decisions(view, words))
        p.note {
            (words.pick(
                "This page is not signed. The tournament's own file is, and Wuzi checks every game in it. Tournament ",
                "本页面没有签名。比赛文件带有签名，Wuzi 可以核验其中的每一局。比赛编号 ",
            ))
            code { (view.id) }
        }
    };
    wuzi_pages::page(&view.plan.title.to_string(), &words.facts(), words.language, body)
}

fn decisions(view: &TournamentView, words: Words) -> Markup {
    html! {
        @if !view.decisions.is_empty() {
            h2 { (words.pick("The director's decisions", "裁判长的决定")) }
            ol.card.list { @for decision in &view.decisions { li { (words.decision(decision)) } } }
        }
    }
}

/// Isolated, so that a name written from right to left does not reorder the numbers beside it.
fn name(words: Words, entrant: usize) -> Markup {
    html! { bdi { (words.name(entrant)) } }
}
