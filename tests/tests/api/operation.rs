use reqwest::Method;
use wuzi_client::{AccountClient, ApiError};
use wuzi_protocol::api::Failure;
use wuzi_tests::{Player, credentials};

use crate::{Site, plain_http, results::Game, tickets::pair_of};

pub async fn page(site: &Site, path: &str) -> String {
    plain_http()
        .get(format!("{}/{path}", site.server.url))
        .send()
        .await
        .unwrap()
        .error_for_status()
        .unwrap()
        .text()
        .await
        .unwrap()
}

pub async fn malformed_requests_get_clear_refusals(site: Site) {
    Player::register(&site.api, "ada").await;
    let token = site.api.log_in(&credentials("ada", Player::PASSWORD)).await.unwrap().token.0;
    let log = format!("v1/matches/{}/log", "0".repeat(64));
    for (method, path, body, status) in [
        (Method::POST, "v1/accounts", "{".into(), 400),
        (Method::POST, "v1/accounts", r#"{"username": 5}"#.into(), 422),
        (Method::POST, "v1/accounts", "[".repeat(5000), 422),
        (Method::POST, "v1/sessions", " ".repeat(10_000), 413),
        (Method::POST, "v1/tickets", r#"{"key": "short"}"#.into(), 422),
        (Method::GET, "v1/tickets/99999999999999999999", String::new(), 400),
        (Method::GET, "v1/tickets/-1?wait=true", String::new(), 404),
        (Method::GET, "v1/matches?before=soon", String::new(), 400),
        (Method::PUT, &log, "x".repeat(20_000), 404),
        (Method::PUT, &log, "x".repeat(270_000), 413),
        (Method::PATCH, "v1/me", String::new(), 405),
        (Method::GET, "v2", String::new(), 404),
    ] {
        let request =
            plain_http().request(method, format!("{}/{path}", site.server.url)).bearer_auth(&token);
        let response =
            request.header("content-type", "application/json").body(body).send().await.unwrap();
        assert_eq!(response.status(), status, "{path}");
        let failure: Failure = response.json().await.unwrap();
        assert!(!failure.error.is_empty() && failure.message.ends_with('.'), "{failure:?}");
    }
}

pub async fn the_status_page_metrics_and_description_tell_the_truth(site: Site) {
    assert!(page(&site, "health").await.contains("ok"));
    let mut game = Game::nearly_won(&site).await;
    let metrics = page(&site, "metrics").await;
    assert!(metrics.contains("wuzi_games_in_progress 1"), "{metrics}");
    assert!(metrics.contains(r#"wuzi_requests_total{route="/v1/accounts",status="201"} 2"#));
    game.win_sealed().await;
    assert!(page(&site, "").await.contains("<bdi>player0</bdi></td><td>1662?</td>"));
    let description: serde_json::Value =
        serde_json::from_str(&page(&site, "openapi.json").await).unwrap();
    assert!(description["paths"]["/v1/tickets/{number}"]["delete"]["responses"]["409"].is_object());
    assert!(
        description["components"]["schemas"]["Credentials"]["properties"]["password"].is_object()
    );
}

pub async fn https_is_served_and_checked(site: Site) {
    let issue = || rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (issued, [cert, key]) =
        (issue(), ["cert.pem", "key.pem"].map(|name| site.storage.folder().join(name)));
    std::fs::write(&cert, issued.cert.pem())
        .and(std::fs::write(&key, issued.signing_key.serialize_pem()))
        .unwrap();
    let server =
        site.storage.serve(&format!("--tls-cert {} --tls-key {}", cert.display(), key.display()));
    assert!(server.url.starts_with("https://"));
    let trusting = |pem: String| {
        AccountClient::new(server.url.parse().unwrap(), Some(pem.as_bytes())).unwrap()
    };
    Player::register(&trusting(issued.cert.pem()), "ada").await.api.me().await.unwrap();
    assert!(matches!(
        trusting(issue().cert.pem()).leaderboard(None).await,
        Err(ApiError::Certificate(_))
    ));
    assert_eq!(
        AccountClient::new("http://192.0.2.1".parse().unwrap(), None).err(),
        Some(ApiError::Insecure)
    );
}

pub async fn the_queue_survives_a_kill(site: Site) {
    let [ada, bo] = site.players().await;
    ada.api.take_ticket(&ada.request()).await.unwrap();
    let Site { server, storage, .. } = site;
    let listen = format!("--listen {}", server.url.trim_start_matches("http://"));
    drop(server);
    let _server = storage.serve(&listen);
    // A pooled connection to the dead process may be tried first.
    let take = async |player: &Player| loop {
        if let Ok(ticket) = player.api.take_ticket(&player.request()).await {
            break ticket;
        }
    };
    assert_eq!(pair_of(&take(&bo).await), [1, 2]);
}

#[cfg(unix)]
pub async fn a_shutdown_answers_its_polls(site: Site) {
    let [cy] = site.players().await;
    let number = cy.api.take_ticket(&cy.request()).await.unwrap().number;
    let mut server = site.server;
    let stop = async {
        cy.api.me().await.unwrap();
        tokio::task::spawn_blocking(move || server.process.terminate()).await.unwrap();
    };
    assert_eq!(
        tokio::join!(cy.api.ticket(number, true), stop).0.unwrap().state,
        wuzi_protocol::api::TicketState::Waiting
    );
}
