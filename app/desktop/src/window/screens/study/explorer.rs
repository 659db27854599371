//! The explorer's tab: what was played from the position on the board.

use std::sync::Arc;

use tr::tr;
use wuzi_client::{ArchiveCommand, ExploreTask, Explored, ExplorerCommand, Scope};
use wuzi_records::Record;
use wuzi_rules::{Colour, Move, Point};
use wuzi_study::{Reply, Results, Study};
use wuzi_ui::{ExplorerFace, ReplyRow, StudyUi};

use super::scene::Scene;
use crate::window::{
    common::{
        adapter::Context,
        models::{nth, updated},
    },
    words,
};

const REPLIES_ON_BOARD: usize = 8;

#[derive(Default)]
pub(super) struct Explorer {
    /// A place among the scopes on screen.
    pub(super) scope: i32,
    asked: Option<Arc<ExploreTask>>,
}

/// One game alone tells nothing that the board does not.
pub(super) fn include(cx: &Context, games: Arc<Vec<Record>>) {
    if games.len() > 1 || games.iter().any(wuzi_study::is_library) {
        cx.send(ExplorerCommand::Include(games));
    }
}

impl Explorer {
    /// Has this study's position looked up, or none.
    pub(super) fn ask(&mut self, cx: &Context, study: Option<&Study>) {
        let task = study.map(|study| {
            let scopes = [Scope::All, Scope::Own, Scope::Rule(study.record().rule())];
            let scope = nth(&scopes, self.scope).copied().unwrap_or_default();
            let position = study.record().position(study.node());
            Arc::new(ExploreTask { board: position.board, to_move: position.to_move, scope })
        });
        if task != self.asked {
            if self.asked.is_none() {
                cx.send(ArchiveCommand::Load);
            }
            cx.send(ExplorerCommand::Explore(task.clone()));
            self.asked = task;
        }
    }

    pub(super) fn reply(&self, cx: &Context, row: i32) -> Option<Point> {
        Some(nth(&self.answer(cx)?.replies, row)?.point)
    }

    fn answer<'a>(&self, cx: &'a Context) -> Option<&'a Explored> {
        cx.view.explored.as_deref().filter(|found| Some(&found.task) == self.asked.as_ref())
    }

    pub(super) fn show(&self, cx: &Context, study: &Study, scene: &mut Scene) {
        let (ui, to_move) = (cx.ui::<StudyUi>(), scene.diagram.to_move);
        let mut face = ExplorerFace {
            scope: self.scope,
            rule: words::rule(study.record().rule()).into(),
            score_name: tr!("Score for {}", words::colour(to_move)).into(),
            ..ExplorerFace::default()
        };
        let answer = self.answer(cx);
        let replies = answer.map_or(&[][..], |found| &found.replies);
        let games: u32 = replies.iter().map(|reply| reply.results.games).sum();
        face.status = match answer.map(|found| found.indexed) {
            _ if cx.view.computer.is_off => tr!("It is off until your network game is over."),
            // The next answer is a moment away, and an empty list in between would flicker.
            None if cx.view.explored.is_some() => return,
            None => {
                face.is_indexing = true;
                tr!("Reading your games…")
            }
            Some([done, all]) if done < all => {
                (face.is_indexing, face.share) = (true, done as f32 / all as f32);
                tr!("Indexing: {} of {} games", done, all)
            }
            Some([0, _]) => {
                face.hint = tr!("Play or import some games, or open a library.").into();
                String::new()
            }
            Some([_, all]) if games == 0 => {
                face.hint = tr!("{n} game was searched." | "{n} games were searched." % all).into();
                String::new()
            }
            Some(_) => tr!("Found in {n} game" | "Found in {n} games" % games),
        }
        .into();
        ui.set_explorer(face);
        ui.set_replies(updated(ui.get_replies(), replies.iter().map(|reply| row(reply, to_move))));
        for Reply { point, results } in replies.iter().take(REPLIES_ON_BOARD) {
            let count = match results.games {
                games @ ..1000 => games.to_string(),
                games => format!("{}k", games / 1000),
            };
            scene.diagram.suggest(*point, &count);
        }
    }
}

fn row(reply: &Reply, to_move: Colour) -> ReplyRow {
    let Results { games, black, white, draws } = reply.results;
    let (point, share) = (words::action(Move::Place(reply.point)), |n| n as f32 / games as f32);
    let spoken = tr!(
        "{}: played {}, Black won {}, White won {}, drawn {}",
        point,
        games,
        black,
        white,
        draws
    );
    ReplyRow {
        point: point.into(),
        games: games.to_string().into(),
        score: reply.results.share(to_move).map_or("–".into(), words::percent).into(),
        black: share(black),
        draws: share(draws),
        white: share(white),
        spoken: spoken.into(),
    }
}
