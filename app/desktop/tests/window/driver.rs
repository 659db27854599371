use std::{
    cell::RefCell,
    rc::{Rc, Weak},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use i_slint_backend_testing::{AccessibleRole, ElementHandle, ElementRoot};
use slint::{
    ComponentHandle, SharedString,
    fontique_011::fontique::{Blob, GenericFamily},
    platform::{PointerEventButton, WindowEvent},
};
use tempfile::TempDir;
use wuzi::window::Shell;
use wuzi_client::{Options, Profile};

thread_local! {
    /// All of a test's windows, which must keep up with their clients while one is waited on.
    static SHELLS: RefCell<Vec<Weak<Shell>>> = RefCell::default();
}

/// Begins a test. The language is the whole process's, so tests take turns.
pub fn desk() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    i_slint_backend_testing::init_no_event_loop();
    use_bundled_font();
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a click lands depends on the width of text, and a machine may have no fonts at all.
fn use_bundled_font() {
    let mut fonts = slint::fontique_011::shared_collection();
    let bundled =
        fonts.register_fonts(Blob::new(Arc::new(epaint_default_fonts::UBUNTU_LIGHT)), None);
    let families = bundled.into_iter().map(|(family, _)| family);
    fonts.set_generic_families(GenericFamily::SansSerif, families);
}

pub struct Window {
    shell: Rc<Shell>,
    folder: TempDir,
}

impl Window {
    pub fn open(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings = format!(
            r#"{{"version": 1, "name": "{name}", "language": "english", "colours": "black"}}"#
        );
        std::fs::write(folder.path().join("settings.json"), settings).unwrap();
        Self::on(folder)
    }

    pub fn restart(self, meanwhile: impl FnOnce(&TempDir)) -> Self {
        let Self { shell, folder } = self;
        shell.window().hide().unwrap();
        drop(shell);
        meanwhile(&folder);
        Self::on(folder)
    }

    fn on(folder: TempDir) -> Self {
        let shell =
            Shell::open(Profile::open(Some(folder.path()), None).unwrap(), Options::loopback())
                .unwrap();
        shell.window().window().set_size(slint::LogicalSize::new(1024.0, 700.0));
        shell.window().show().unwrap();
        SHELLS.with_borrow_mut(|shells| shells.push(Rc::downgrade(&shell)));
        Self { shell, folder }
    }

    fn elements(&self) -> Vec<ElementHandle> {
        self.shell.window().root_element().query_descendants().find_all()
    }

    fn labels(&self) -> Vec<SharedString> {
        self.elements().iter().filter_map(ElementHandle::accessible_label).collect()
    }

    /// Presses Tab once for each control up to this one.
    pub fn tab_to(&self, label: &str) {
        let mut controls = self.elements().into_iter().filter(is_control);
        let place = controls.position(|control| control.accessible_label().unwrap() == label);
        (0..=place.unwrap()).for_each(|_| self.press(slint::platform::Key::Tab));
    }

    #[track_caller]
    fn until<T>(&self, what: &str, found: impl Fn() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            i_slint_backend_testing::mock_elapsed_time(Duration::ZERO);
            if let Some(found) = found() {
                return found;
            }
            let shown = || {
                self.labels()
                    .into_iter()
                    .filter(|label| !label.ends_with("empty"))
                    .collect::<Vec<_>>()
            };
            assert!(start.elapsed() < Duration::from_secs(120), "{what}: {:?}", shown());
            let shells = SHELLS.with_borrow(Vec::clone);
            shells
                .iter()
                .filter_map(Weak::upgrade)
                .for_each(|shell| shell.wait(Duration::from_millis(20)));
        }
    }

    /// The topmost enabled control with exactly this label.
    #[track_caller]
    pub fn find(&self, label: &str) -> ElementHandle {
        self.until(label, || {
            let found = ElementHandle::find_by_accessible_label(self.shell.window(), label);
            found.filter(is_control).last()
        })
    }

    #[track_caller]
    pub fn see(&self, text: &str) {
        self.until(text, || self.labels().into_iter().find(|label| label.contains(text)));
    }

    #[track_caller]
    pub fn see_no(&self, text: &str) {
        self.until(text, || self.labels().iter().all(|label| !label.contains(text)).then_some(()));
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        self.find(label).mock_single_click(PointerEventButton::Left);
    }

    pub fn press(&self, key: impl Into<SharedString>) {
        let (window, text) = (self.shell.window().window(), key.into());
        window.dispatch_event(WindowEvent::KeyPressed { text: text.clone() });
        window.dispatch_event(WindowEvent::KeyReleased { text });
    }

    pub fn press_with_control(&self, key: char) {
        let (window, text) =
            (self.shell.window().window(), SharedString::from(slint::platform::Key::Control));
        window.dispatch_event(WindowEvent::KeyPressed { text: text.clone() });
        self.press(key);
        window.dispatch_event(WindowEvent::KeyReleased { text });
    }

    pub fn scroll_down(&self) {
        self.press(slint::platform::Key::PageDown);
    }

    pub fn folder(&self) -> &std::path::Path {
        self.folder.path()
    }

    /// Replaces a field's text and presses Enter.
    #[track_caller]
    pub fn enter(&self, field: &str, text: &str) {
        self.click(field);
        self.find(field).set_accessible_value(text);
        self.press(slint::platform::Key::Return);
    }

    pub fn meet(&self, other: &Self) {
        other.click("Join by address or invitation");
        let invitation = other.find("Invitation").accessible_value().unwrap();
        other.click("Close");
        self.click("Join by address or invitation");
        self.enter("Their address", &invitation);
        self.see("is now listed nearby");
        self.click("Close");
    }
}

fn is_control(element: &ElementHandle) -> bool {
    matches!(element.accessible_role(), Some(AccessibleRole::Button | AccessibleRole::TextInput))
        && element.accessible_enabled() != Some(false)
}

/// The two windows, which may be one, place these stones in turn.
#[track_caller]
pub fn play(windows: [&Window; 2], points: &str) {
    for (turn, point) in points.split(' ').enumerate() {
        windows[turn % 2].click(&format!("{point}, empty"));
        for window in windows {
            let is_there = |colour| {
                ElementHandle::find_by_accessible_label(
                    window.shell.window(),
                    &format!("{point}, {colour}"),
                )
                .next()
            };
            window.until(point, || is_there("black").or_else(|| is_there("white")));
        }
    }
}
