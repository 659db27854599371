//! One connection over which an app is told of every change that it waits for.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    response::Response,
};
use futures::{
    StreamExt,
    future::{AbortHandle, abortable},
    stream::FuturesUnordered,
};
use serde::Serialize;
use tokio::time::{Instant, sleep, timeout};
use wuzi_lobby::socket::{Ask, Question, Reply, SILENCE};
use wuzi_protocol::api::Failure;

use super::{Server, Shared};
use crate::{
    error::{Error, Result},
    store::{LastSign, Login, Subject, Topic},
    waits::Asker,
};

const MAX_FRAME_BYTES: usize = 1024;
const MAX_OPEN_QUESTIONS: usize = 32;
/// As many as an account has sessions, in each process.
const MAX_SOCKETS: usize = 32;
/// Connecting again is what renews a session.
const LIFE: std::ops::Range<Duration> = Duration::from_hours(24)..Duration::from_hours(48);

/// Open a WebSocket that takes the place of the long polls
///
/// Send `{"id":1,"question":{"about":"ticket","number":7}}`, and a ping every 8 s. The reply,
/// `{"id":1,"status":200,"body":...}`, is that route's answer, and comes when there is news.
#[utoipa::path(get, path = "/v1/socket", security(("token" = [])), responses(
    (status = 101, description = "The socket is open"), (status = 400, body = Failure), (status = 401, body = Failure), (status = 426, body = Failure), (status = 429, body = Failure),
))]
pub async fn open(
    State(server): Shared,
    login: Login,
    upgrade: WebSocketUpgrade,
) -> Result<Response> {
    if server.store.holds_of(login.account, Subject::Socket) >= MAX_SOCKETS {
        return Err(Error::TooMany { seconds: SILENCE.as_secs() });
    }
    // The default buffer, of 128 KiB, would be most of what a client costs.
    let upgrade = upgrade.read_buffer_size(256).write_buffer_size(0);
    let upgrade = upgrade.max_frame_size(MAX_FRAME_BYTES).max_message_size(MAX_FRAME_BYTES);
    Ok(upgrade.on_upgrade(|socket| serve(server, login, socket)))
}

async fn serve(server: Arc<Server>, login: Login, mut socket: WebSocket) {
    let sign = LastSign::default();
    let asker = Asker { server: &server, account: login.account, socket: Some(&sign) };
    let _online = server.store.hold(login.account, Subject::Socket, sign.clone());
    server.metrics.sockets.inc();
    let conversation = converse(asker, &sign, &mut socket);
    tokio::select! {
        _ = conversation => {}
        () = until_logged_out(asker, &login) => {}
        () = server.stopping.cancelled() => {}
    }
    server.metrics.sockets.dec();
}

async fn until_logged_out(asker: Asker<'_>, login: &Login) {
    let store = &asker.server.store;
    let mut logouts = store.subscribe(Topic::Sessions(login.account));
    loop {
        logouts.changed().await;
        // If the database cannot say, connecting again will.
        if asker.read(&|| store.check_session(login)).await.is_err() {
            return;
        }
    }
}

/// Ends when the app leaves, falls silent or misbehaves.
async fn converse(asker: Asker<'_>, sign: &LastSign, socket: &mut WebSocket) -> Option<()> {
    let (server, ends_at) = (asker.server, Instant::now() + rand::random_range(LIFE));
    let (mut open, mut replies) = (HashMap::<u32, AbortHandle>::new(), FuturesUnordered::new());
    let mut silence = std::pin::pin!(sleep(SILENCE));
    loop {
        // A question that is replaced takes its answer with it.
        let (id, reply) = tokio::select! {
            Some(answered) = replies.next() => match answered {
                Ok(reply) => reply,
                Err(_) => continue,
            },
            () = &mut silence => return None,
            frame = socket.recv() => {
                sign.note(server.store.now());
                silence.as_mut().reset(ends_at.min(Instant::now() + SILENCE));
                server.pace.check(asker.account).ok()?;
                let Message::Text(text) = frame?.ok()? else { continue };
                let Ask::<serde_json::Value> { id, question } = serde_json::from_str(&text).ok()?;
                open.remove(&id).inspect(AbortHandle::abort);
                match question.map(serde_json::from_value) {
                    None => continue,
                    Some(Err(_)) => (id, reply::<()>(id, Err(Error::UnknownQuestion))),
                    Some(Ok(_)) if open.len() >= MAX_OPEN_QUESTIONS => return None,
                    Some(Ok(question)) => {
                        let (answer, abort) = abortable(answer(asker, id, question));
                        open.insert(id, abort);
                        replies.push(answer);
                        continue;
                    }
                }
            }
        };
        open.remove(&id);
        timeout(SILENCE, socket.send(Message::text(reply))).await.ok()?.ok()?;
    }
}

/// Each kind is boxed, so that none takes the room of the largest.
async fn answer(asker: Asker<'_>, id: u32, question: Question) -> (u32, String) {
    let reply = match question {
        Question::Ticket { number } => {
            reply(id, Box::pin(asker.ticket(number.cast_signed(), true)).await)
        }
        Question::Match { game, revision } => {
            reply(id, Box::pin(asker.followed(game, Some(revision))).await)
        }
        Question::Lobby { page, revision } => {
            reply(id, Box::pin(asker.lobby(page, Some(revision))).await)
        }
        Question::Friends { revision } => reply(id, Box::pin(asker.friends(Some(revision))).await),
        Question::Player { name, revision } => {
            reply(id, Box::pin(asker.player(&name, Some(revision))).await)
        }
        Question::Game { game, revision } => {
            reply(id, Box::pin(asker.game(game, Some(revision))).await)
        }
    };
    (id, reply)
}

fn reply<T: Serialize>(id: u32, answer: Result<T>) -> String {
    let frame = match answer.map_err(|error| error.report()) {
        Ok(body) => serde_json::to_string(&Reply { id, status: 200, body }),
        Err((status, body)) => serde_json::to_string(&Reply { id, status: status.as_u16(), body }),
    };
    frame.unwrap_or_default()
}
