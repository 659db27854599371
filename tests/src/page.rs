//! What a guest's page says and hears, with no browser.

use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::{Error, Message, WebSocket, client::IntoClientRequest};
use wuzi_protocol::{Nonce, Terms};

use crate::PATIENCE;

pub struct Page {
    pub socket: WebSocket<TcpStream>,
    pub token: String,
    /// Each part as it was last sent.
    pub scene: Value,
}

impl Page {
    pub fn new_token() -> String {
        Nonce(rand::random()).to_string()
    }

    /// A link's address and secret.
    pub fn split(link: &str) -> (&str, &str) {
        link.strip_prefix("http://").unwrap().split_once('/').unwrap()
    }

    /// Fails with the status of the refusal.
    pub fn open(link: &str, token: &str) -> Result<Self, u16> {
        Self::open_with(link, token, &[("origin", &format!("http://{}", Self::split(link).0))])
    }

    pub fn open_with(
        link: &str,
        token: &str,
        headers: &[(&'static str, &str)],
    ) -> Result<Self, u16> {
        let (address, secret) = Self::split(link);
        let url = format!("ws://{address}/guest/socket?secret={secret}&token={token}");
        let mut request = url.into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).and_then(|()| stream.set_read_timeout(Some(PATIENCE))).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Self { socket, token: token.into(), scene: json!({}) }),
            Err(tungstenite::HandshakeError::Failure(Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(other) => panic!("{other}"),
        }
    }

    /// A new browser that has asked to be admitted.
    pub fn knock(link: &str, name: &str) -> Self {
        let mut page = Self::open(link, &Self::new_token()).unwrap();
        page.send(json!({ "knock": name }));
        page
    }

    /// The same, once it has been.
    #[track_caller]
    pub fn join(link: &str, name: &str) -> Self {
        let mut page = Self::knock(link, name);
        page.wait_inside();
        page
    }

    pub fn send(&mut self, request: Value) {
        self.socket.send(Message::text(request.to_string())).unwrap();
    }

    pub fn order(&mut self, order: Value) {
        self.send(json!({ "order": order }));
    }

    /// Sends an order, and returns the part that answers it.
    #[track_caller]
    pub fn ask(&mut self, order: Value, part: &str) -> Value {
        self.scene[part] = Value::Null;
        self.order(order);
        self.wait(|scene| !scene[part].is_null())[part].clone()
    }

    /// Takes in one message, or fails with the code that the socket was closed with, if any.
    #[track_caller]
    pub fn hear(&mut self) -> Result<(), Option<u16>> {
        match self.socket.read() {
            Ok(Message::Text(text)) => {
                let Ok(Value::Object(parts)) = serde_json::from_str(&text) else {
                    panic!("{text}")
                };
                self.scene.as_object_mut().unwrap().extend(parts);
                Ok(())
            }
            Ok(Message::Close(frame)) => Err(frame.map(|frame| frame.code.into())),
            Ok(_) => Ok(()),
            Err(_) => Err(None),
        }
    }

    #[track_caller]
    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> &Value {
        let start = std::time::Instant::now();
        while !wanted(&self.scene) {
            let heard = self.hear();
            assert!(heard.is_ok() && start.elapsed() < PATIENCE, "{heard:?} at {:#}", self.scene);
        }
        &self.scene
    }

    #[track_caller]
    pub fn wait_inside(&mut self) -> &Value {
        self.wait(|scene| scene["door"]["stage"] == "in")
    }

    #[track_caller]
    pub fn wait_until_closed(&mut self) -> Option<u16> {
        let start = std::time::Instant::now();
        loop {
            match self.hear() {
                Ok(()) => assert!(start.elapsed() < PATIENCE, "it stays open"),
                Err(code) => return code,
            }
        }
    }

    pub fn key(&self) -> Value {
        self.scene["you"]["key"].clone()
    }

    #[track_caller]
    pub fn meet(&mut self, key: &Value) {
        self.wait(|scene| scene["nearby"].as_array().unwrap().iter().any(|it| it["key"] == *key));
    }

    /// Starts a game in which this page has the first seat.
    #[track_caller]
    pub fn challenge(&mut self, other: &mut Self, terms: Terms) {
        self.meet(&other.key());
        self.order(
            json!({ "challenge": { "peer": other.key(), "terms": terms, "seat": "first" } }),
        );
        other.wait(|scene| scene["hall"]["requests"][0].is_object());
        other.order(json!({ "accept": self.key() }));
        for page in [self, other] {
            page.wait(|scene| scene["tables"][0]["is_running"] == true);
        }
    }

    /// At the first table, as it was last seen.
    pub fn act(&mut self, deed: Value) {
        let table = &self.scene["tables"][0];
        self.order(json!({ "act": { "game": table["id"], "turn": table["turn"], "deed": deed } }));
    }

    /// Each point is chosen by the page whose turn it is, and seen by both.
    #[track_caller]
    pub fn play(&mut self, other: &mut Self, points: &str) {
        for point in points.split(' ') {
            let table = self.scene["tables"][0].clone();
            let mover = if table["to_act"] == table["seat"] { &mut *self } else { &mut *other };
            mover.wait(|scene| scene["tables"][0]["can_act"] == true);
            mover.act(json!({ "point": point }));
            for page in [&mut *self, &mut *other] {
                page.wait(|scene| scene["tables"][0]["turn"].as_u64() > table["turn"].as_u64());
            }
        }
    }
}
