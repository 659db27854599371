//! The one connection over which changes are pushed, and who may ask what.

use std::{net::TcpStream, process::Command, time::Duration};

use reqwest::Method;
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket, client::IntoClientRequest};
use wuzi_client::lobby::{Friends, TicketAnswer, socket::Question};
use wuzi_protocol::{
    Terms,
    api::{Secret, TicketState},
};
use wuzi_tests::{PATIENCE, Player, Storage, credentials};

use crate::{
    Site, client,
    lobby::{finish, friends_until, nearly_won, seeking},
    operation::page,
    plain_http, refusal,
};

async fn token(site: &Site, name: &str) -> Secret {
    site.api.log_in(&credentials(name, Player::PASSWORD)).await.unwrap().token
}

fn connect(site: &Site, token: &Secret) -> WebSocket<TcpStream> {
    let address = site.server.url.trim_start_matches("http://");
    let mut request = format!("ws://{address}/v1/socket").into_client_request().unwrap();
    request.headers_mut().insert("authorization", format!("Bearer {}", token.0).parse().unwrap());
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    tungstenite::client(request, stream).unwrap().0
}

fn ask(socket: &mut WebSocket<TcpStream>, question: Value) -> Value {
    socket.send(json!({ "id": 1, "question": question }).to_string().into()).unwrap();
    serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap()
}

/// Keeps it alive meanwhile, so that silence is not what closes it.
#[track_caller]
fn check_is_closed(mut socket: WebSocket<TcpStream>) {
    wuzi_tests::poll("the socket to close", || {
        std::thread::sleep(Duration::from_millis(50));
        socket.send(Message::Ping(Vec::new().into())).and_then(|()| socket.read()).err()
    });
}

pub async fn a_socket_is_closed_for_rubbish_and_with_its_session(site: Site) {
    let [_ada] = site.players().await;
    let own = token(&site, "player0").await;
    let mut socket = connect(&site, &own);
    assert_eq!(
        ask(&mut socket, json!({ "about": "the weather" }))["body"]["error"],
        "unknown_question"
    );
    let friends = ask(&mut socket, json!({ "about": "friends", "revision": 0 }));
    assert_eq!(friends["status"], 200);
    let held = |id| json!({ "id": id, "question": { "about": "friends", "revision": friends["body"]["revision"] } });
    let floods = [
        vec!["{".to_owned()],
        vec![" ".repeat(2000)],
        (0..40).map(|id| held(id).to_string()).collect(),
    ];
    for frames in floods {
        let mut socket = connect(&site, &own);
        frames.into_iter().for_each(|frame| _ = socket.send(frame.into()));
        check_is_closed(socket);
    }

    let mut other = connect(&site, &token(&site, "player0").await);
    site.api.with_token(own).log_out().await.unwrap();
    check_is_closed(socket);
    assert_eq!(ask(&mut other, json!({ "about": "friends", "revision": 0 }))["status"], 200);
    assert!(
        site.storage.command(Command::new).args(["ban", "player0"]).status().unwrap().success()
    );
    check_is_closed(other);
}

pub async fn a_socket_keeps_its_ticket_and_match_with_no_request_or_write(site: Site) {
    let [ada, bo, cy, di] = site.players().await.map(|player| player.on_socket());
    let mut log = nearly_won([&ada, &bo], Terms::online()).await;
    let (game, revision) = (log.id(), ada.api.follow(log.id(), 0).await.unwrap().state.revision);
    let number = cy.api.take_ticket(&cy.request()).await.unwrap().number;
    // Its owner asks once and falls silent, which makes it the clock of this test.
    let unrated = Terms { takebacks: true, ..Terms::online() };
    let silent = di.api.seek(&seeking(&di, unrated)).await.unwrap().number;
    let mut mute = connect(&site, &token(&site, "player3").await);
    let question = json!({ "id": 1, "question": { "about": "ticket", "number": silent } });
    mute.send(question.to_string().into()).unwrap();

    let pool = site.storage.connect().await;
    let last_heard = async || {
        let query = "SELECT MAX(heard_at) - MIN(heard_at) FROM attendance";
        let spread: i64 = sqlx::query_scalar(query).fetch_one(&pool).await.unwrap();
        Duration::from_millis(spread as u64)
    };
    let meanwhile = async {
        while !page(&site, "metrics").await.contains("wuzi_tickets_waiting 1") {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        // Bo has not asked since the start, and for Ada's wait nothing was written either.
        assert!(last_heard().await < wuzi_client::lobby::socket::PING_EVERY);
        assert_eq!(di.api.ticket(silent, false).await.unwrap().state, TicketState::Expired);
        di.api.take_ticket(&di.request()).await.unwrap();
        finish([&ada, &bo], &mut log).await;
    };
    let ticket = cy.api.ask::<TicketAnswer>(Question::Ticket { number });
    let (ticket, followed, ()) = tokio::join!(ticket, ada.api.follow(game, revision), meanwhile);
    assert_eq!(ticket.unwrap().ticket.state, TicketState::Paired);
    assert!(followed.unwrap().state.result.is_some());
    assert!(!page(&site, "metrics").await.contains(r#"route="/v1/matches/{game}""#));
}

pub async fn nobody_reads_or_acts_on_what_is_not_theirs(site: Site) {
    let [ada, bo, cy, eve] = site.players().await;
    let game = nearly_won([&ada, &bo], Terms::online()).await;
    let number = cy.api.take_ticket(&cy.request()).await.unwrap().number;
    for eve in [eve.on_socket(), eve] {
        let log = wuzi_protocol::log::file::write(&game);
        let refusals = [
            refusal(eve.api.ask::<Value>(Question::Ticket { number }).await),
            refusal(eve.api.cancel_ticket(number).await),
            refusal(eve.api.decline(number).await),
            refusal(eve.api.follow(game.id(), 0).await),
            refusal(eve.api.download(game.id()).await),
            refusal(eve.api.upload(game.id(), log, wuzi_client::Appeal::Absence).await),
        ];
        assert_eq!(refusals, ["404 not_found"; 6]);
    }
    assert_eq!(cy.api.ticket(number, false).await.unwrap().state, TicketState::Waiting);

    let description: Value = serde_json::from_str(&page(&site, "openapi.json").await).unwrap();
    let mut open = Vec::new();
    for (path, methods) in description["paths"].as_object().unwrap() {
        let url = path.replace("{game}", &game.id().to_string()).replace("{name}", "player0");
        let url = url.replace("{number}", "1").replace("{ticket}", "1");
        for method in methods.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let request = plain_http()
                .request(method.parse::<Method>().unwrap(), format!("{}{url}", site.server.url));
            if request.bearer_auth("a guess").send().await.unwrap().status() != 401 {
                open.push(format!("{method} {path}"));
            }
        }
    }
    open.sort();
    let public = [
        "GET /health",
        "GET /metrics",
        "GET /v1/leaderboard",
        "POST /v1/accounts",
        "POST /v1/sessions",
    ];
    assert_eq!(open, public);
}

#[tokio::test]
#[ignore = "needs root and PostgreSQL"]
async fn processes_push_each_others_changes_even_after_the_database_restarts() {
    let site = Site::start(Storage::postgres());
    let other = site.storage.serve("");
    let ada = Player::register(&site.api, "ada").await;
    let bo = Player::register(&client(&other), "bo").await.on_socket();
    let revision = friends_until(&bo, |_| true).await.revision;
    let challenge = async {
        let database = site.storage.postgres.as_ref().unwrap();
        database.kill();
        database.start();
        let request =
            wuzi_protocol::api::TicketRequest { friend: Some("bo".into()), ..ada.request() };
        while ada.api.take_ticket(&request).await.is_err() {}
    };
    let hear = async {
        loop {
            if let Ok(friends) = bo.api.ask::<Friends>(Question::Friends { revision }).await {
                break friends;
            }
        }
    };
    let both = tokio::time::timeout(PATIENCE, async { tokio::join!(hear, challenge) });
    assert_eq!(both.await.unwrap().0.challenges[0].username, "ada");
}
