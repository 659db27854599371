//! A stored game, as a row of a list.

use slint::SharedString;
use tr::tr;
use wuzi_client::{GameRef, Listed, Source, Summary, Volume};
use wuzi_protocol::Name;
use wuzi_rules::Colour;
use wuzi_ui::{GameRow, Tone};

use crate::window::words::{self, dotted, when};

#[derive(Clone, Copy)]
pub(in crate::window) enum Entry<'a> {
    Signed(&'a Summary),
    Unsigned(&'a Volume, &'a Listed),
}

/// How a game went for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::window) enum Fortune {
    Won,
    Lost,
    Drawn,
}

impl Fortune {
    pub(in crate::window) fn of(has_won: Option<bool>) -> Self {
        has_won.map_or(Self::Drawn, |has_won| if has_won { Self::Won } else { Self::Lost })
    }

    pub(in crate::window) fn badge(self) -> (String, Tone) {
        match self {
            Self::Won => (tr!("Won"), Tone::Good),
            Self::Lost => (tr!("Lost"), Tone::Bad),
            Self::Drawn => (tr!("Drawn"), Tone::Plain),
        }
    }
}

/// The two names, Black's first.
pub(in crate::window) fn pairing(own: &str, colour: Colour, opponent: &str) -> String {
    if colour == Colour::Black {
        format!("{own} – {opponent}")
    } else {
        format!("{opponent} – {own}")
    }
}

impl Entry<'_> {
    pub(in crate::window) fn game(self) -> GameRef {
        match self {
            Self::Signed(game) => GameRef::Signed(game.game),
            Self::Unsigned(_, game) => GameRef::Unsigned(game.id),
        }
    }

    /// What its row is known by.
    pub(in crate::window) fn id(self) -> SharedString {
        match self {
            Self::Signed(game) => slint::format!("{}", game.game),
            Self::Unsigned(_, game) => slint::format!("{}", game.id),
        }
    }

    /// Seconds since 1970.
    pub(in crate::window) fn date(self) -> u64 {
        match self {
            Self::Signed(game) => game.date,
            Self::Unsigned(volume, _) => volume.saved,
        }
    }

    /// Nothing if the game has no result, or is not the player's own.
    pub(in crate::window) fn fortune(self) -> Option<Fortune> {
        let has_won = match self {
            Self::Signed(game) if !game.outcome.reason.is_result() => return None,
            Self::Signed(game) => game.outcome.winner.map(|winner| winner == game.seat),
            Self::Unsigned(_, game) => {
                let own = game.own?;
                game.result?.map(|winner| winner == own)
            }
        };
        Some(Fortune::of(has_won))
    }

    pub(in crate::window) fn row(self, nickname: &Name) -> GameRow {
        let (row, score) = match self {
            Self::Signed(game) => (signed_row(game, nickname), None),
            Self::Unsigned(volume, game) => (unsigned_row(volume, game), game.result),
        };
        let (result, tone) = self
            .fortune()
            .map_or_else(|| (words::score(score).into(), Tone::Plain), Fortune::badge);
        GameRow { id: self.id(), result: result.into(), tone, ..row }
    }
}

fn signed_row(game: &Summary, nickname: &Name) -> GameRow {
    let own = game.own_name_or(nickname);
    let detail = dotted([
        words::reason(game.outcome.reason),
        words::rule(game.terms.setup.rule),
        words::move_count(game.moves),
        if game.outcome.certified { tr!("certified") } else { tr!("not certified") },
    ]);
    GameRow {
        players: pairing(own.as_str(), game.colour, game.opponent_name.as_str()).into(),
        detail: detail.into(),
        date: words::date(game.date).into(),
        is_signed: true,
        ..GameRow::default()
    }
}

fn unsigned_row(volume: &Volume, game: &Listed) -> GameRow {
    let (names, is_local) = ([&*game.black, &*game.white], volume.source == Source::Local);
    let has_names = names != ["", ""];
    let players = match has_names {
        true => {
            names.map(|name| words::player(if name.is_empty() { "?" } else { name })).join(" – ")
        }
        false if game.event.is_empty() => source(volume.source),
        false => game.event.to_string(),
    };
    let detail = dotted([
        game.result.map(words::winner).unwrap_or_default(),
        game.rule.map(words::rule).unwrap_or_default(),
        words::move_count(game.moves as usize),
        when(game.is_signed, tr!("signed")),
        when(has_names && !is_local, game.event.to_string()),
    ]);
    let date: String = match is_local || game.date.is_empty() {
        true => words::date(volume.saved),
        false => game.date.chars().take(12).collect(),
    };
    GameRow {
        players: players.into(),
        detail: detail.into(),
        date: date.into(),
        ..GameRow::default()
    }
}

fn source(source: Source) -> String {
    match source {
        Source::Local => tr!("Played here"),
        Source::Analysis => tr!("Analysis"),
        Source::Import => tr!("Imported"),
    }
}
