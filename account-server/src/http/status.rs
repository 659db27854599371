//! What anyone may look at.

use axum::{
    Json,
    extract::{Query, State},
    http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    response::{Html, IntoResponse},
};
use maud::{DOCTYPE, PreEscaped, html};
use serde::Deserialize;
use wuzi_protocol::api::{Failure, PlayerRating};
use wuzi_rules::Rule;

use super::Shared;
use crate::error::{Error, Result};

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Under {
    /// By the rating for this rule, in place of the one over all rules.
    #[param(value_type = Option<String>, pattern = "^(freestyle|standard|renju|caro)$")]
    rule: Option<Rule>,
}

/// The fifty best rated players, with provisional ones after all others
#[utoipa::path(get, path = "/v1/leaderboard", params(Under), responses((status = 200, body = Vec<PlayerRating>)))]
pub async fn leaderboard(
    State(server): Shared,
    Query(under): Query<Under>,
) -> Result<Json<Vec<PlayerRating>>> {
    server.store.leaderboard(under.rule).await.map(Json)
}

/// Whether the server can read and write its database
#[utoipa::path(get, path = "/health", responses((status = 200), (status = 503, body = Failure)))]
pub async fn health(State(server): Shared) -> Result<Json<serde_json::Value>> {
    server.health.check(&server.store).await.map(|()| Json(serde_json::json!({ "status": "ok" })))
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", responses((status = 200, content_type = "application/openmetrics-text")))]
pub async fn metrics(State(server): Shared) -> Result<impl IntoResponse> {
    let (metrics, activity) = (&server.metrics, server.store.activity().await?);
    metrics.players_online.set(activity.players_online);
    metrics.tickets_waiting.set(activity.tickets_waiting);
    metrics.games_in_progress.set(activity.games_in_progress);
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(CONTENT_TYPE, kind)], metrics.text().map_err(Error::internal)?))
}

pub async fn page(State(server): Shared) -> Result<impl IntoResponse> {
    let (activity, leaders) =
        (server.store.activity().await?, server.store.leaderboard(None).await?);
    let both =
        |english: &str, chinese: &str| html! { (english) " " span lang="zh-Hans" { (chinese) } };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Wuzi 五子" }
            style { (PreEscaped(include_str!("status.css"))) }
            main {
                h1 { (both("Wuzi", "五子")) }
                p { (both("This server is running. Paste this page's whole link under Online in the app.", "服务器运行中。请把本页的完整链接粘贴到应用的“在线”页面。")) }
                dl {
                    div { dt { (both("Players online", "在线玩家")) } dd { (activity.players_online) } }
                    div { dt { (both("Waiting", "等待匹配")) } dd { (activity.tickets_waiting) } }
                    div { dt { (both("Games in progress", "进行中的对局")) } dd { (activity.games_in_progress) } }
                }
                h2 { (both("Leaderboard", "排行榜")) }
                @if leaders.is_empty() {
                    p { (both("No rated games yet.", "还没有积分对局。")) }
                } @else {
                    table {
                        tr { th { "#" } th { (both("Player", "玩家")) } th { (both("Rating", "积分")) } th { (both("Games", "局数")) } }
                        @for (place, leader) in (1..).zip(&leaders) {
                            tr { td { @if leader.provisional { "–" } @else { (place) } } td { bdi { (leader.username) } } td { (leader.rating) @if leader.provisional { "?" } } td { (leader.games) } }
                        }
                    }
                    @if leaders.iter().any(|leader| leader.provisional) {
                        p { (both("A rating with ? is provisional, and has no rank yet.", "带 ? 的积分为暂定积分，暂不排名。")) }
                    }
                }
            }
        }
    };
    Ok((
        [(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")],
        Html(page.into_string()),
    ))
}
