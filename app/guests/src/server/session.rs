//! One page's WebSocket: orders come in, and the parts of its scene that have changed go out.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{Instant, MissedTickBehavior, interval, timeout},
};
use wuzi_client::{Update, now};
use wuzi_protocol::Denied;

use super::Connection;
use crate::{
    allowance::Allowance,
    order::{Order, Request},
    pages::Standing,
    player::Subscription,
    reception::{Call, Visit, ask},
    register::{Credentials, Status},
    scene::{self, Parts, Scene},
};

/// In multiples of the patience, which is also the time between heartbeats.
const SILENCE: u32 = 4;
const WRITE_PATIENCE: u32 = 2;
const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);
/// What a guest's allowance is charged for a whole scene.
const ENTRY_COST: u32 = 5;

/// Why a session ends. The page knows these codes.
#[derive(Clone, Copy)]
enum End {
    Lost = 1001,
    Malformed = 1007,
    TooFast = 1008,
    TooLarge = 1009,
    Stopped = 4000,
    Unwelcome = 4001,
    Removed = 4002,
    Displaced = 4003,
}

struct Session {
    socket: WebSocket,
    caller: Arc<Connection>,
    shown: Credentials,
    standing: Standing,
    updates: Option<Subscription>,
    scene: Scene,
    allowance: Allowance,
    /// The guest's other pages are told of an opened game too, and must not show it.
    awaits_replay: bool,
}

pub(super) async fn run(socket: WebSocket, caller: Arc<Connection>, shown: Credentials) {
    let calls = caller.shared.calls.clone();
    let Some(standings) = ask(&calls, |answer| Visit::Enter(shown, answer)).await else { return };
    let (updates, scene, allowance, awaits_replay) = Default::default();
    let standing = Standing::Arriving;
    let mut session =
        Session { socket, caller, shown, standing, updates, scene, allowance, awaits_replay };
    let Err(end) = session.serve(standings).await;
    let _ = calls.send(Call::Look);
    let farewell = async {
        let frame = CloseFrame { code: end as u16, reason: "".into() };
        let _ = session.socket.send(Message::Close(Some(frame))).await;
        // Closing with something unread would reset the connection, and lose the code.
        for _ in 0..100 {
            let Some(Ok(_)) = session.socket.recv().await else { break };
        }
    };
    let _ = timeout(FAREWELL_PATIENCE, farewell).await;
}

impl Session {
    async fn serve(
        &mut self,
        mut standings: watch::Receiver<Standing>,
    ) -> Result<std::convert::Infallible, End> {
        let patience = self.caller.shared.patience;
        let (mut heartbeats, mut heard) = (interval(patience), Instant::now());
        heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                changed = standings.changed() => {
                    changed.map_err(|_| End::Stopped)?;
                    let standing = standings.borrow_and_update().clone();
                    self.stand(standing).await?;
                }
                message = self.socket.recv() => {
                    heard = Instant::now();
                    self.hear(message.ok_or(End::Lost)?.map_err(|_| End::TooLarge)?).await?;
                }
                update = next_update(&mut self.updates) => self.tell(update).await?,
                _ = heartbeats.tick() => {
                    if heard.elapsed() > patience * SILENCE {
                        return Err(End::Lost);
                    }
                    // A browser answers the ping even while the page sleeps; the page hears the rest.
                    self.write(Message::Ping(Default::default())).await?;
                    self.send(Parts::new()).await?;
                }
            }
        }
    }

    async fn stand(&mut self, standing: Standing) -> Result<(), End> {
        match (&standing, &self.updates) {
            (Standing::Displaced, _) => return Err(End::Displaced),
            (Standing::Outside(..), Some(_)) => return Err(End::Removed),
            (Standing::Outside(Status::Stranger, _), None) => return Err(End::Unwelcome),
            (Standing::Inside(player, _), None) if !player.spend(ENTRY_COST) => {
                return Err(End::TooFast);
            }
            (Standing::Inside(player, _), _) => self.updates = Some(player.subscribe()),
            _ => {}
        }
        self.standing = standing;
        self.tell(None).await
    }

    /// Sends what has changed, with this news if there is any.
    async fn tell(&mut self, update: Option<Update>) -> Result<(), End> {
        let mut parts = self.scene.changes(&self.standing);
        match (update, &self.standing) {
            (Some(Update::Opened(Ok(contents))), Standing::Inside(player, _)) => {
                if std::mem::take(&mut self.awaits_replay) {
                    parts.insert("replay", scene::replay(&contents, &player.view()));
                }
            }
            (Some(update), _) => parts.extend(scene::news(&update).map(|news| ("news", news))),
            (None, _) => {}
        }
        if parts.is_empty() { Ok(()) } else { self.send(parts).await }
    }

    async fn hear(&mut self, message: Message) -> Result<(), End> {
        if !self.allowance.spend(1, now()) {
            return Err(End::TooFast);
        }
        let request = match message {
            Message::Text(text) => serde_json::from_str(&text).map_err(|_| End::Malformed)?,
            Message::Binary(_) => return Err(End::Malformed),
            Message::Close(_) => return Err(End::Lost),
            Message::Ping(_) | Message::Pong(_) => return Ok(()),
        };
        let (calls, shown, from) = (&self.caller.shared.calls, self.shown, self.caller.remote);
        let refusal = match request {
            Request::Ping => return self.send(Parts::new()).await,
            Request::Knock(name) => match name.parse() {
                Ok(name) => {
                    match ask(calls, |answer| Visit::Knock(shown, name, from, answer)).await {
                        Some(Err(_)) => Some(json!({ "kind": "crowded" })),
                        _ => None,
                    }
                }
                Err(fault) => Some(scene::bad_text(fault)),
            },
            Request::Unknock => {
                let _ = calls.send(Call::Visit(Visit::Withdraw(shown)));
                None
            }
            Request::Order(order) => self.obey(order).err(),
        };
        match refusal {
            Some(news) => self.send(Parts::from([("news", news)])).await,
            None => Ok(()),
        }
    }

    /// Fails with the news of why not.
    fn obey(&mut self, order: Order) -> Result<(), Value> {
        let Standing::Inside(player, _) = &self.standing else {
            return Err(scene::denial(Denied::NotNow));
        };
        if !player.spend(order.cost()) {
            return Err(scene::denial(Denied::CoolingDown { seconds: 1 }));
        }
        self.awaits_replay |= matches!(order, Order::Replay(_));
        order.commands(&player.view())?.into_iter().for_each(|command| player.send(command));
        Ok(())
    }

    async fn send(&mut self, mut parts: Parts) -> Result<(), End> {
        parts.insert("now", json!(now()));
        self.write(Message::text(serde_json::to_string(&parts).unwrap_or_default())).await
    }

    async fn write(&mut self, message: Message) -> Result<(), End> {
        let patience = self.caller.shared.patience * WRITE_PATIENCE;
        let written = timeout(patience, self.socket.send(message)).await;
        written.ok().and_then(Result::ok).ok_or(End::Lost)
    }
}

async fn next_update(updates: &mut Option<Subscription>) -> Option<Update> {
    match updates {
        Some(updates) => updates.next().await,
        None => std::future::pending().await,
    }
}
