//! The short forms about events that more than one screen opens.

use tr::tr;
use wuzi_client::{
    TournamentCommand,
    tournament::{Direction, LegState, LegView, TournamentView, Verdict},
};
use wuzi_protocol::{BadText, ChatText, Title};
use wuzi_ui::Alternative;

use super::events;
use crate::window::{
    action::{Action, FileTask, Form},
    words::{self, dotted},
};

pub(in crate::window) fn alternative(title: String, hint: String) -> Alternative {
    Alternative { title: title.into(), hint: hint.into(), ..Alternative::default() }
}

/// A reason that may be left out.
pub(in crate::window) fn reason(text: &str) -> Result<Option<ChatText>, String> {
    match text.parse() {
        Err(BadText::Empty) => Ok(None),
        other => other.map(Some).map_err(words::bad_text),
    }
}

/// Its winner or none, once it has a result.
fn result_of(leg: &LegView) -> Option<Option<usize>> {
    if let LegState::Over { winner, .. } = leg.state { Some(winner) } else { None }
}

/// The director's word on one game.
pub(in crate::window) fn verdict(tournament: &TournamentView, leg: &LegView) -> Form {
    let winners = [Some(leg.seats[0]), Some(leg.seats[1]), None];
    let was_played = matches!(leg.state, LegState::Over { .. } | LegState::Undecided);
    let result = |winner| match was_played {
        true => Verdict::Correct { winner },
        false => Verdict::RealBoard { winner },
    };
    let replay = (was_played || leg.state == LegState::Playing).then_some(Verdict::Replay);
    let forfeits = winners.map(|winner| Verdict::Forfeit { winner });
    let verdicts: Vec<_> = winners.map(result).into_iter().chain(forfeits).chain(replay).collect();
    let face =
        |verdict: &Verdict| alternative(words::verdict_on_leg(tournament, *verdict), "".into());
    let (id, place, seen) = (tournament.id, leg.id, (leg.game, result_of(leg)));
    Form {
        title: words::encounter(tournament, place),
        detail: dotted([
            words::leg(tournament, place),
            tr!("Everyone is shown this as your word."),
        ]),
        alternatives: verdicts.iter().map(face).collect(),
        chosen: None,
        field: tr!("Reason"),
        confirm: tr!("Decide"),
        submit: Box::new(move |view, chosen, text| {
            let now = events::tournament(view, id).and_then(|tournament| tournament.leg(place));
            if now.is_none_or(|now| (now.game, result_of(now)) != seen) {
                return Err(tr!(
                    "This game's result has changed meanwhile. Cancel, and look again."
                ));
            }
            let (verdict, reason) = (verdicts[chosen], reason(text)?);
            if reason.is_none() && (seen.1.is_some() || matches!(verdict, Verdict::Correct { .. }))
            {
                return Err(tr!("A correction needs a reason."));
            }
            Ok(TournamentCommand::Direct(id, Direction::Decide(place, verdict, reason)).into())
        }),
    }
}

/// Asks which kind of file, by its extension, and then where.
pub(in crate::window) fn export(
    title: &Title,
    extensions: &'static [&'static str],
    task: impl Fn(String) -> FileTask + 'static,
) -> Form {
    let face = |&extension: &&str| {
        let (title, hint) = match extension {
            "html" => (tr!("Web page"), tr!("One file that any browser opens")),
            "csv" => (tr!("Spreadsheet"), tr!("The standings, as CSV")),
            "trf" => (tr!("Tournament report"), tr!("FIDE's TRF, for pairing and rating programs")),
            "sgf" => (tr!("Game records"), tr!("All its games, as SGF")),
            _ => (tr!("Signed file"), tr!("With every game; anyone can verify it offline")),
        };
        Alternative { aside: slint::format!(".{extension}"), ..alternative(title, hint) }
    };
    // With its prefix, the name is neither empty nor one that Windows reserves.
    let name = format!("wuzi {title}");
    let words = name.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("-");
    Form {
        title: tr!("Export"),
        detail: title.to_string(),
        alternatives: extensions.iter().map(face).collect(),
        chosen: Some(0),
        field: String::new(),
        confirm: tr!("Choose where"),
        submit: Box::new(move |_, chosen, _| {
            Ok(Action::Choose(task(format!("{stem}.{}", extensions[chosen]))))
        }),
    }
}
