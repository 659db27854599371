//! A server whose database was restored has forgotten games, which their players' logs give back.

use std::path::PathBuf;

use wuzi_lobby::PlayedMatch;
use wuzi_protocol::{
    GameId,
    log::{Log, file},
};
use wuzi_referee::Appeal;

use super::AccountClient;
use crate::{Summary, read_log};

/// Whether the newest page of the server's history should have this game and does not, or has it
/// with another result.
pub(crate) fn is_forgotten(game: &Summary, history: &[PlayedMatch], has_more: bool) -> bool {
    let winner = game
        .outcome
        .winner
        .map(|seat| if seat == game.seat { game.colour } else { game.colour.other() });
    let records = || history.iter().map(|played| &played.record);
    match records().find(|record| record.game == game.game) {
        Some(record) => (record.winner, record.reason) != (winner, game.outcome.reason),
        None => {
            let is_in_page = !has_more || records().any(|record| record.date < game.date);
            game.outcome.reason.is_result() && is_in_page
        }
    }
}

#[derive(Default)]
pub(crate) struct Reminded {
    /// The server's logs of the games that it took.
    pub(crate) taken: Vec<Log>,
    /// Those that it neither took nor refused.
    pub(crate) unanswered: Vec<GameId>,
}

pub(crate) async fn remind(api: AccountClient, games: Vec<(GameId, PathBuf)>) -> Reminded {
    let mut reminded = Reminded::default();
    for (game, path) in games {
        let Some(log) = read_log(&path).ok().filter(|log| !log.awaits_ruling()) else { continue };
        let exchange = async {
            api.upload(game, file::write(&log), Appeal::None).await?;
            api.download(game).await
        };
        match exchange.await {
            Ok(bytes) => {
                tracing::info!(?game, "reminded the server of a game");
                reminded.taken.extend(file::read(&bytes).ok().filter(|log| log.id() == game));
            }
            Err(error) if error.is_transient() => reminded.unanswered.push(game),
            // Another account played it on this profile.
            Err(_) => {}
        }
    }
    reminded
}
