//! Games as the bytes of a file, in the format that its extension names.

use std::path::Path;

use resvg::{tiny_skia, usvg};
use wuzi_records::{NodeId, Record, WriteError};

pub(crate) const EXTENSIONS: [&str; 5] = ["sgf", "psq", "txt", "png", "svg"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error("the name must end in .sgf, .psq, .txt (move strings), .png or .svg")]
    UnknownFormat,
    #[error("that format holds one game and there are {0}: pick one with --game, or write .sgf")]
    ManyGames(usize),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("the picture could not be drawn")]
    Drawing,
}

/// A diagram shows the position at `node`, or at the end of the main line.
pub(crate) fn bytes(
    path: &Path,
    games: &[Record],
    node: Option<NodeId>,
) -> Result<Vec<u8>, ExportError> {
    let diagram = |game: &Record| {
        wuzi_records::diagram(
            &node.map_or_else(|| game.final_position(), |node| game.position(node)),
        )
    };
    let text =
        match (&*path.extension().unwrap_or_default().to_string_lossy().to_lowercase(), games) {
            ("sgf", _) => games.iter().map(wuzi_records::sgf).collect(),
            ("txt", _) => games
                .iter()
                .map(|game| Ok(wuzi_records::move_string(game, None)? + "\n"))
                .collect::<Result<_, WriteError>>()?,
            ("psq", [game]) => wuzi_records::psq(game)?,
            ("svg", [game]) => diagram(game),
            ("png", [game]) => return png(&diagram(game)).ok_or(ExportError::Drawing),
            ("psq" | "svg" | "png", _) => return Err(ExportError::ManyGames(games.len())),
            _ => return Err(ExportError::UnknownFormat),
        };
    Ok(text.into_bytes())
}

/// With a font of its own, so that it needs none on the machine.
fn png(svg: &str) -> Option<Vec<u8>> {
    const SCALE: u32 = 2;
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(epaint_default_fonts::HACK_REGULAR.into());
    options.fontdb_mut().set_sans_serif_family("Hack");
    let tree = usvg::Tree::from_str(svg, &options).ok()?;
    let side = tree.size().to_int_size().width() * SCALE;
    let mut pixels = tiny_skia::Pixmap::new(side, side)?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(SCALE as f32, SCALE as f32),
        &mut pixels.as_mut(),
    );
    pixels.encode_png().ok()
}
