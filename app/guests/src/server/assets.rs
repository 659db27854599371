//! The page's files, which are part of the program. No request leads to the disk.

use std::{io::Write, sync::LazyLock};

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../page/", $name))),)*]
    };
}

const FILES: &[(&str, &str)] = files![
    "board.js",
    "dom.js",
    "follow.js",
    "icon.svg",
    "index.html",
    "line.js",
    "main.js",
    "points.js",
    "screens/events.js",
    "screens/frame.js",
    "screens/game.js",
    "screens/hall.js",
    "screens/join.js",
    "screens/lists.js",
    "screens/prompts.js",
    "screens/replay.js",
    "sheets/chat.js",
    "sheets/menu.js",
    "sheets/people.js",
    "sheets/terms.js",
    "state.js",
    "storage.js",
    "style/base.css",
    "style/game.css",
    "style/lists.css",
    "widgets.js",
    "words.js",
];

struct Served {
    plain: String,
    packed: Option<Vec<u8>>,
}

static SERVED: LazyLock<Vec<Served>> = LazyLock::new(|| {
    let prepare = |(_, source): &(&str, &str)| {
        let (plain, mut packer) =
            (trim(source), GzEncoder::new(Vec::new(), Compression::default()));
        let packed = packer.write_all(plain.as_bytes()).and_then(|()| packer.finish()).ok();
        Served { plain, packed }
    };
    FILES.iter().map(prepare).collect()
});

/// Drops indentation and one-line comments. Each line keeps its number, for a browser's errors.
fn trim(source: &str) -> String {
    let is_comment = |line: &str| {
        line.starts_with("//")
            || (line.starts_with("/*") && line.find("*/") == Some(line.len() - 2))
    };
    let lines = source.lines().map(str::trim_start);
    lines.flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect()
}

pub(super) fn respond(name: &str, request: &HeaderMap) -> Response {
    let Some(place) = FILES.iter().position(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    let takes_gzip = accepted.is_some_and(|list| list.split(',').any(|it| it.trim() == "gzip"));
    let kind = [(header::CONTENT_TYPE, kind)];
    match SERVED[place].packed.as_deref().filter(|_| takes_gzip) {
        Some(packed) => (kind, [(header::CONTENT_ENCODING, "gzip")], packed).into_response(),
        None => (kind, &*SERVED[place].plain).into_response(),
    }
}
