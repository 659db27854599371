//! The one connection over which a server pushes what the app waits for. Where it cannot be had, as
//! from a 0.1.0 server or through some proxies, the same questions are asked as long polls.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use futures::{SinkExt, StreamExt};
use serde_json::value::RawValue;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, MissedTickBehavior, interval_at, sleep, timeout},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        protocol::{Role, WebSocketConfig},
    },
};
use wuzi_lobby::socket::{Ask, PING_EVERY, Question, Reply, SILENCE};

use super::{
    AccountClient, ApiError,
    api::{MAX_ANSWER_BYTES, answer_of},
};

/// Of random length, so that apps do not all come back at once after a restart.
const PAUSE: Range<Duration> = Duration::from_millis(100)..Duration::from_millis(1500);
const FIRST_PONG_PATIENCE: Duration = Duration::from_secs(5);
/// While long polls stand in for the socket.
const TRY_AGAIN: Duration = Duration::from_secs(60);

/// An answer's body, or nothing if the question must be asked as a long poll.
type Outcome = Result<Option<Vec<u8>>, ApiError>;
type Connection = WebSocketStream<reqwest::Upgraded>;
type Requests = mpsc::UnboundedReceiver<Request>;

struct Request {
    id: u32,
    /// Nothing withdraws the question.
    asked: Option<(Question, oneshot::Sender<Outcome>)>,
}

impl Request {
    fn answer(self, outcome: Outcome) {
        self.asked.into_iter().for_each(|(_, reply)| _ = reply.send(outcome.clone()));
    }
}

/// It connects when there is a question, and closes when its last clone is dropped.
#[derive(Clone)]
pub(super) struct Socket {
    requests: mpsc::UnboundedSender<Request>,
    last_id: Arc<AtomicU32>,
}

/// Withdraws its question when whoever asked stops waiting.
struct Pending<'a>(&'a Socket, u32);

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        let _ = self.0.requests.send(Request { id: self.1, asked: None });
    }
}

impl Socket {
    pub(super) fn start(api: AccountClient) -> Self {
        let (requests, received) = mpsc::unbounded_channel();
        tokio::spawn(run(api, received));
        Self { requests, last_id: Arc::default() }
    }

    pub(super) async fn ask(&self, question: Question) -> Outcome {
        let (id, (reply, outcome)) = (self.last_id.fetch_add(1, Relaxed), oneshot::channel());
        let _ = self.requests.send(Request { id, asked: Some((question, reply)) });
        let _pending = Pending(self, id);
        outcome.await.unwrap_or_else(|_| Err(ApiError::Unreachable("the connection ended".into())))
    }
}

async fn run(api: AccountClient, mut requests: Requests) -> Option<()> {
    loop {
        let first = requests.recv().await?;
        if first.asked.is_none() {
            continue;
        }
        match connect(&api).await {
            Ok(Some(socket)) => converse(socket, Some(first), &mut requests).await?,
            Ok(None) => {
                first.answer(Ok(None));
                let socket = tokio::select! {
                    socket = keep_trying(&api) => socket,
                    () = refer_to_polls(&mut requests) => return None,
                };
                converse(socket, None, &mut requests).await?;
            }
            Err(error) => {
                let queued = std::iter::from_fn(|| requests.try_recv().ok());
                [first].into_iter().chain(queued).for_each(|it| it.answer(Err(error.clone())));
            }
        }
        sleep(rand::random_range(PAUSE)).await;
    }
}

/// Gives nothing if plain requests get through where a socket does not.
async fn connect(api: &AccountClient) -> Result<Option<Connection>, ApiError> {
    let limit = Some(MAX_ANSWER_BYTES);
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let config = config.max_message_size(limit).max_frame_size(limit);
    if let Some(upgraded) = api.upgrade().await? {
        let mut socket = Connection::from_raw_socket(upgraded, Role::Client, Some(config)).await;
        // A proxy may grant the upgrade and then pass nothing on.
        let echo = async {
            socket.send(Message::Ping(Vec::new().into())).await.ok()?;
            socket.next().await?.ok()
        };
        if let Ok(Some(_)) = timeout(FIRST_PONG_PATIENCE, echo).await {
            return Ok(Some(socket));
        }
    }
    api.me().await.map(|_| None)
}

async fn keep_trying(api: &AccountClient) -> Connection {
    loop {
        sleep(TRY_AGAIN).await;
        if let Ok(Some(socket)) = connect(api).await {
            return socket;
        }
    }
}

async fn refer_to_polls(requests: &mut Requests) {
    while let Some(request) = requests.recv().await {
        request.answer(Ok(None));
    }
}

/// Ends with the socket, whose open questions then fail. Gives nothing if nobody can ask any more.
async fn converse(
    mut socket: Connection,
    mut first: Option<Request>,
    requests: &mut Requests,
) -> Option<()> {
    let mut open = BTreeMap::new();
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    let mut silence = std::pin::pin!(sleep(SILENCE));
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let next_request =
            async { if first.is_some() { first.take() } else { requests.recv().await } };
        let message = tokio::select! {
            request = next_request => {
                let Request { id, asked } = request?;
                let (question, reply) = asked.unzip();
                match reply {
                    Some(reply) => _ = open.insert(id, reply),
                    None if open.remove(&id).is_none() => continue,
                    None => {}
                }
                Message::text(serde_json::json!(Ask { id, question }).to_string())
            }
            frame = socket.next() => {
                let Some(Ok(frame)) = frame else { return Some(()) };
                silence.as_mut().reset(Instant::now() + SILENCE);
                if let Message::Text(text) = frame
                    && let Ok(Reply::<&RawValue> { id, status, body }) = serde_json::from_str(&text)
                    && let Some(reply) = open.remove(&id)
                {
                    let _: Result<(), Outcome> = reply.send(answer_of(status, body.get().into()).map(Some));
                }
                continue;
            }
            _ = pings.tick() => Message::Ping(Vec::new().into()),
            () = &mut silence => return Some(()),
        };
        if !matches!(timeout(SILENCE, socket.send(message)).await, Ok(Ok(()))) {
            return Some(());
        }
    }
}
