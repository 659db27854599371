//! The pixels themselves, from the real renderer.

use std::rc::Rc;

use slint::{
    ComponentHandle, ModelRc, PhysicalSize,
    platform::{
        Platform, PlatformError, WindowAdapter,
        software_renderer::{MinimalSoftwareWindow, RepaintBufferType, Rgb565Pixel},
    },
};
use wuzi::window::Shell;
use wuzi_client::{Options, Profile};
use wuzi_ui::{HomeUi, LiveClocks, LiveRow, LiveUi};

use crate::driver::turn;

const WIDTH: usize = 1200;
const HEIGHT: usize = 760;

struct Offscreen(Rc<MinimalSoftwareWindow>);

impl Platform for Offscreen {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(self.0.clone())
    }
}

#[test]
fn a_text_that_changes_after_minutes_of_ticking_clocks_is_drawn() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let surface = MinimalSoftwareWindow::new(RepaintBufferType::ReusedBuffer);
    slint::platform::set_platform(Box::new(Offscreen(surface.clone()))).unwrap();
    let profile = Profile::open(Some(folder.path()), None).unwrap();
    let shell = Shell::open(profile, Options::loopback()).unwrap();
    surface.set_size(PhysicalSize::new(WIDTH as u32, HEIGHT as u32));
    shell.window().show().unwrap();
    let draw = |pixels: &mut [Rgb565Pixel]| {
        surface.request_redraw();
        surface.draw_if_needed(|renderer| _ = renderer.render(pixels, WIDTH));
    };

    let (live, home) = (shell.window().global::<LiveUi>(), shell.window().global::<HomeUi>());
    let mut pixels = vec![Rgb565Pixel::default(); WIDTH * HEIGHT];
    live.set_games(ModelRc::from(vec![LiveRow::default(); 4].as_slice()));
    for seconds in 0..150 {
        let clocks = LiveClocks { black: seconds, white: seconds, ..LiveClocks::default() };
        live.set_clocks(ModelRc::from(vec![clocks; 4].as_slice()));
        draw(&mut pixels);
    }
    for change in [HomeUi::set_headcount, HomeUi::set_quick_terms, HomeUi::set_terms] {
        let before = pixels.clone();
        change(&home, "something else".into());
        draw(&mut pixels);
        assert!(pixels != before);
    }
}
