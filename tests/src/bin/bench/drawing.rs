//! The real game screen with a stone on every point, drawn whole by the software renderer.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use slint::{
    ComponentHandle, Model, PhysicalSize,
    platform::{
        Platform, PlatformError, WindowAdapter, WindowEvent,
        software_renderer::{MinimalSoftwareWindow, PremultipliedRgbaColor, RepaintBufferType},
    },
};
use wuzi::window::Shell;
use wuzi_client::{Options, Profile};
use wuzi_ui::{App, Stone, Table};

use crate::report;

struct Offscreen(Rc<MinimalSoftwareWindow>);

impl Platform for Offscreen {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(self.0.clone())
    }
}

pub fn full_board() {
    let surface = MinimalSoftwareWindow::new(RepaintBufferType::NewBuffer);
    slint::platform::set_platform(Box::new(Offscreen(surface.clone()))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let shell =
        Shell::open(Profile::open(Some(folder.path()), None).unwrap(), Options::default()).unwrap();
    let (app, table) = (shell.window().global::<App>(), shell.window().global::<Table>());
    shell.window().show().unwrap();
    app.invoke_chosen(app.get_page().row_data(0).unwrap().choices.row_data(0).unwrap().id);
    let wait = |is_ready: &dyn Fn() -> bool| {
        while !is_ready() {
            shell.wait(Duration::from_millis(50));
        }
    };
    wait(&|| app.get_shows_game());
    // In this pattern no line holds more than two of a colour in a row.
    let (black, white): (Vec<i32>, Vec<i32>) =
        (0..225).partition(|at| (at % 15 + at / 15 * 2) % 4 < 2);
    for index in
        black.iter().zip(&white).flat_map(|(black, white)| [black, white]).chain(black.last())
    {
        table.invoke_placed(*index);
        wait(&|| table.get_points().row_data(*index as usize).unwrap().stone != Stone::None);
    }
    for scale in [1, 2] {
        let (width, height) = (1024 * scale, 700 * scale);
        surface.dispatch_event(WindowEvent::ScaleFactorChanged { scale_factor: scale as f32 });
        surface.set_size(PhysicalSize::new(width, height));
        let mut pixels = vec![PremultipliedRgbaColor::default(); (width * height) as usize];
        let frames = (0..61).map(|_| {
            surface.request_redraw();
            let start = Instant::now();
            assert!(
                surface.draw_if_needed(|renderer| _ = renderer.render(&mut pixels, width as usize))
            );
            start.elapsed()
        });
        report(&format!("the whole window with a full board, at {scale}x"), frames.skip(1));
    }
}
