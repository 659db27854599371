//! The real window, drawn into memory by the software renderer. As on a screen, a frame draws only
//! what has changed.

use std::{path::Path, rc::Rc, thread::sleep, time::Duration};

use slint::{
    ComponentHandle, LogicalPosition, Model, PhysicalSize,
    platform::{
        Platform, PlatformError, WindowAdapter, WindowEvent,
        software_renderer::{MinimalSoftwareWindow, PremultipliedRgbaColor, RepaintBufferType},
    },
};
use wuzi::window::Shell;
use wuzi_client::{Host, Options, Profile};
use wuzi_rules::Point;
use wuzi_ui::{
    BoardUi, FrameUi, GameUi, HomeUi, LiveUi, NetworkUi, ScreenKind, Term, TermChange, TermsUi,
};

use crate::{
    crowd::{self, GAMES},
    report, timed,
};

const SIZE: [u32; 2] = [1200, 760];
/// Long enough for the client to answer, and for the window to take clicks again.
const PAUSE: Duration = Duration::from_millis(400);

struct Offscreen(Rc<MinimalSoftwareWindow>);

impl Platform for Offscreen {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(self.0.clone())
    }
}

pub struct Canvas {
    pub shell: Rc<Shell>,
    surface: Rc<MinimalSoftwareWindow>,
    pixels: Vec<PremultipliedRgbaColor>,
}

impl Canvas {
    pub fn open(profile: &Path) -> Self {
        thread_local! {
            static SURFACE: Rc<MinimalSoftwareWindow> = MinimalSoftwareWindow::new(RepaintBufferType::ReusedBuffer);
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

    /// Says whether anything needed drawing.
    pub fn draw(&mut self) -> bool {
        slint::platform::update_timers_and_animations();
        let width = self.surface.size().width as usize;
        self.surface.draw_if_needed(|renderer| _ = renderer.render(&mut self.pixels, width))
    }

    /// The time of a change and of its frame.
    fn frame(&mut self, change: impl FnOnce(&Rc<Shell>)) -> Option<Duration> {
        let mut is_drawn = false;
        let time = timed(|| {
            change(&self.shell);
            is_drawn = self.draw();
        });
        is_drawn.then_some(time)
    }

    fn settle(&mut self) {
        for _ in 0..2 {
            self.shell.wait(Duration::ZERO);
            self.draw();
            sleep(PAUSE);
        }
        self.draw();
    }

    fn set_scale(&mut self, scale: u32) {
        let [width, height] = SIZE.map(|side| side * scale);
        self.surface.dispatch_event(WindowEvent::ScaleFactorChanged { scale_factor: scale as f32 });
        self.surface.set_size(PhysicalSize::new(width, height));
        self.pixels.resize((width * height) as usize, Default::default());
        self.surface.request_redraw();
        self.draw();
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        let _ = self.shell.window().hide();
    }
}

/// A game with a clock, until half the board is full.
pub fn game() {
    let folder = tempfile::tempdir().unwrap();
    let mut canvas = Canvas::open(folder.path());
    canvas.set_scale(2);
    let window = canvas.shell.window().clone_strong();
    let (game, terms) = (window.global::<GameUi>(), window.global::<TermsUi>());
    window.global::<HomeUi>().invoke_chose_two_players();
    canvas.wait(|| window.global::<FrameUi>().get_screen() == ScreenKind::Game);
    game.invoke_restarted();
    terms.invoke_changed_term(TermChange { term: Term::Clock, to: 1 });
    terms.invoke_confirmed();
    canvas.settle();

    let (mut moves, mut landings) = (Vec::new(), Vec::new());
    for (played, index) in (1..).zip(quiet_moves().take(112)) {
        game.invoke_placed(index);
        while window.global::<BoardUi>().get_played() < played {
            sleep(Duration::from_millis(20));
            moves.extend(canvas.frame(|shell| shell.wait(Duration::ZERO)));
        }
        for _ in 0..10 {
            sleep(Duration::from_millis(16));
            landings.extend(canvas.frame(|_| ()));
        }
    }
    report("a move's first frame, at 2x", moves);
    report("a later frame, as the stone lands", landings);
    let hovers = (0..100).filter_map(|step| {
        let position = LogicalPosition::new(160.0 + 44.0 * (step % 14) as f32, 640.0);
        canvas.frame(|shell| {
            shell.window().window().dispatch_event(WindowEvent::PointerMoved { position })
        })
    });
    report("a hover, at 2x", hovers.collect::<Vec<_>>());
    let ticks = (0..200).filter_map(|_| {
        sleep(Duration::from_millis(100));
        canvas.frame(|_| ())
    });
    report("a clock tick, at 2x", ticks.collect::<Vec<_>>());
}

/// Indices for Black and White in turn. No line then holds more than two of a colour in a row.
fn quiet_moves() -> impl Iterator<Item = i32> {
    let (black, white): (Vec<i32>, Vec<i32>) =
        (0..225).partition(|at| (at % 15 + at / 15 * 2) % 4 < 2);
    black.into_iter().zip(white).flat_map(|(black, white)| [black, white])
}

/// A hall of 100 players, 60 of whom play.
pub fn scrolling() {
    let (folder, host) = (tempfile::tempdir().unwrap(), Host::start().unwrap());
    let mut canvas = Canvas::open(folder.path());
    let window = canvas.shell.window().clone_strong();
    let (frame, home, live) =
        (window.global::<FrameUi>(), window.global::<HomeUi>(), window.global::<LiveUi>());
    let mut crowd = crowd::gather(&host);
    for (played, index) in (0..).zip(quiet_moves().skip(76).take(30)) {
        let point = Point::new((index % 15) as u8, (index / 15) as u8);
        crowd::pairs(&mut crowd)
            .iter_mut()
            .for_each(|pair| pair[played as usize % 2].play(played, point));
    }
    home.invoke_invited();
    for (count, member) in (1..).zip(&crowd) {
        let network = window.global::<NetworkUi>();
        network.set_destination(member.view.invitation.as_ref().unwrap().to_string().into());
        network.invoke_joined();
        canvas.wait(|| home.get_player_count() >= count);
    }
    frame.invoke_closed();

    for (what, screen) in [
        ("the list of 100 players", ScreenKind::Home),
        ("the page of 30 live boards", ScreenKind::Live),
    ] {
        frame.invoke_went(screen);
        canvas.wait(|| {
            live.get_count() == GAMES as i32
                && live.get_games().iter().all(|game| game.remark.is_empty())
        });
        canvas.settle();
        let frames = (0..240).filter_map(|step| {
            let (position, delta_y) =
                (LogicalPosition::new(300.0, 500.0), if step % 60 < 30 { -24.0 } else { 24.0 });
            sleep(Duration::from_millis(16));
            canvas.frame(|shell| {
                shell.wait(Duration::ZERO);
                shell.window().window().dispatch_event(WindowEvent::PointerScrolled {
                    position,
                    delta_x: 0.0,
                    delta_y,
                });
            })
        });
        report(&format!("a frame of scrolling {what}"), frames.collect::<Vec<_>>());
    }
}
