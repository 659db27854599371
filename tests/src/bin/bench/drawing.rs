//! The real game screen with a stone on every point, drawn whole by the software renderer.

use std::{path::Path, rc::Rc, time::Duration};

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

use crate::{report, timed};

struct Offscreen(Rc<MinimalSoftwareWindow>);

impl Platform for Offscreen {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(self.0.clone())
    }
}

/// The real window, drawn into memory.
pub struct Canvas {
    pub shell: Rc<Shell>,
    surface: Rc<MinimalSoftwareWindow>,
    pixels: Vec<PremultipliedRgbaColor>,
}

impl Canvas {
    pub fn open(profile: &Path) -> Self {
        thread_local! {
            static SURFACE: Rc<MinimalSoftwareWindow> = MinimalSoftwareWindow::new(RepaintBufferType::NewBuffer);
        }
        let surface = SURFACE.with(Rc::clone);
        // Only the first canvas sets it.
        let _ = slint::platform::set_platform(Box::new(Offscreen(surface.clone())));
        let shell =
            Shell::open(Profile::open(Some(profile), None).unwrap(), Options::loopback()).unwrap();
        shell.window().show().unwrap();
        let mut canvas = Self { shell, surface, pixels: Vec::new() };
        canvas.set_scale(1);
        canvas
    }

    pub fn wait(&self, is_ready: impl Fn() -> bool) {
        while !is_ready() {
            self.shell.wait(Duration::from_millis(50));
        }
    }

    pub fn draw(&mut self) {
        slint::platform::update_timers_and_animations();
        self.surface.request_redraw();
        let width = self.surface.size().width as usize;
        assert!(
            self.surface.draw_if_needed(|renderer| _ = renderer.render(&mut self.pixels, width))
        );
    }

    fn set_scale(&mut self, scale: u32) {
        self.surface.dispatch_event(WindowEvent::ScaleFactorChanged { scale_factor: scale as f32 });
        self.surface.set_size(PhysicalSize::new(1024 * scale, 700 * scale));
        self.pixels.resize((1024 * 700 * scale * scale) as usize, Default::default());
        self.draw();
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        let _ = self.shell.window().hide();
    }
}

pub fn full_board() {
    let folder = tempfile::tempdir().unwrap();
    let mut canvas = Canvas::open(folder.path());
    let shell = canvas.shell.clone();
    let (app, table) = (shell.window().global::<App>(), shell.window().global::<Table>());
    app.invoke_chosen(app.get_page().row_data(0).unwrap().choices.row_data(0).unwrap().id);
    canvas.wait(|| app.get_shows_game());
    // In this pattern no line holds more than two of a colour in a row.
    let (black, white): (Vec<i32>, Vec<i32>) =
        (0..225).partition(|at| (at % 15 + at / 15 * 2) % 4 < 2);
    for index in
        black.iter().zip(&white).flat_map(|(black, white)| [black, white]).chain(black.last())
    {
        table.invoke_placed(*index);
        canvas.wait(|| table.get_points().row_data(*index as usize).unwrap().stone != Stone::None);
    }
    for scale in [1, 2] {
        canvas.set_scale(scale);
        report(
            &format!("the whole window with a full board, at {scale}x"),
            (0..60).map(|_| timed(|| canvas.draw())),
        );
    }
}
