use std::{
    cell::RefCell,
    collections::HashSet,
    rc::{Rc, Weak},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use i_slint_backend_testing::{AccessibleRole, ElementHandle, ElementRoot};
use slint::{
    ComponentHandle, SharedString,
    platform::{PointerEventButton, WindowEvent},
};
use tempfile::TempDir;
use wuzi::window::Shell;
use wuzi_client::{Options, Profile};

/// Longer than the window ignores clicks on what has just appeared.
const SETTLING: Duration = Duration::from_millis(400);

thread_local! {
    /// All of a test's windows, which must keep up with their clients while one is waited on.
    static SHELLS: RefCell<Vec<Weak<Shell>>> = RefCell::default();
}

/// Begins a test.
pub fn desk() -> MutexGuard<'static, ()> {
    i_slint_backend_testing::init_no_event_loop();
    turn()
}

/// The language is the whole process's, so tests take turns.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Window {
    shell: Rc<Shell>,
    folder: TempDir,
    /// Every label that a look has found.
    seen: RefCell<HashSet<SharedString>>,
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
        let Self { shell, folder, .. } = self;
        shell.window().hide().unwrap();
        drop(shell);
        meanwhile(&folder);
        Self::on(folder)
    }

    fn on(folder: TempDir) -> Self {
        let shell =
            Shell::open(Profile::open(Some(folder.path()), None).unwrap(), Options::loopback())
                .unwrap();
        shell.window().window().set_size(slint::LogicalSize::new(1200.0, 760.0));
        shell.window().show().unwrap();
        SHELLS.with_borrow_mut(|shells| shells.push(Rc::downgrade(&shell)));
        Self { shell, folder, seen: RefCell::default() }
    }

    fn elements(&self) -> Vec<ElementHandle> {
        self.shell.window().root_element().query_descendants().find_all()
    }

    fn labels(&self) -> Vec<SharedString> {
        let labels: Vec<_> =
            self.elements().iter().filter_map(ElementHandle::accessible_label).collect();
        self.seen.borrow_mut().extend(labels.iter().cloned());
        labels
    }

    pub fn resize(&self, width: f32, height: f32) {
        self.shell.window().window().set_size(slint::LogicalSize::new(width, height));
    }

    /// The label and the corners of each control on screen.
    pub fn controls(&self) -> Vec<(SharedString, [f32; 4])> {
        let placed = |control: ElementHandle| {
            let (at, size) = (control.absolute_position(), control.size());
            Some((control.accessible_label()?, [at.x, at.y, at.x + size.width, at.y + size.height]))
        };
        self.elements().into_iter().filter(is_control).filter_map(placed).collect()
    }

    /// Presses Tab once for each of the screen's controls up to this one.
    pub fn tab_to(&self, label: &str) {
        let rail = self.find("Settings");
        let is_on_screen =
            |control: &ElementHandle| middle(control).x > middle(&rail).x + rail.size().width / 2.0;
        let mut controls = self.elements().into_iter().filter(is_control).filter(is_on_screen);
        let place = controls.position(|control| control.accessible_label().unwrap() == label);
        (0..=place.unwrap()).for_each(|_| self.press(slint::platform::Key::Tab));
    }

    #[track_caller]
    pub fn until<T>(&self, what: &str, found: impl Fn() -> Option<T>) -> T {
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

    /// Whether the text is there just now.
    pub fn shows(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    /// Waits for text to go, which must have been seen first.
    #[track_caller]
    pub fn see_gone(&self, text: &str) {
        assert!(
            self.seen.borrow().iter().any(|label| label.contains(text)),
            "{text} was never seen"
        );
        self.until(text, || (!self.shows(text)).then_some(()));
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        let control = self.find(label);
        i_slint_backend_testing::mock_elapsed_time(SETTLING);
        control.mock_single_click(PointerEventButton::Left);
    }

    /// Clicks an item of a list or a tree.
    #[track_caller]
    pub fn pick(&self, label: &str) {
        let find = || ElementHandle::find_by_accessible_label(self.shell.window(), label).next();
        self.until(label, find).mock_single_click(PointerEventButton::Left);
    }

    /// The second click comes once `text` shows what the first one did.
    #[track_caller]
    pub fn double_click(&self, label: &str, text: &str) {
        let position = middle(&self.find(label));
        self.click(label);
        self.see(text);
        let (window, button) = (self.shell.window().window(), PointerEventButton::Left);
        window.dispatch_event(WindowEvent::PointerPressed { position, button });
        window.dispatch_event(WindowEvent::PointerReleased { position, button });
    }

    #[track_caller]
    pub fn point_at(&self, label: &str) {
        let position = middle(&self.find(label));
        i_slint_backend_testing::mock_elapsed_time(SETTLING);
        self.shell.window().window().dispatch_event(WindowEvent::PointerMoved { position });
    }

    pub fn press(&self, key: impl Into<SharedString>) {
        self.shell.keep_keyboard();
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

    pub fn invitation(&self) -> SharedString {
        self.click("Invite or join");
        let invitation = self.find("Invitation").accessible_value().unwrap();
        self.click("Close");
        invitation
    }

    pub fn meet(&self, other: &Self) {
        self.join(&other.invitation());
    }

    pub fn join(&self, invitation: &str) {
        self.click("Invite or join");
        self.enter("Their address", invitation);
        self.see("is now listed nearby");
        self.click("Close");
    }
}

fn middle(element: &ElementHandle) -> slint::LogicalPosition {
    let (at, size) = (element.absolute_position(), element.size());
    slint::LogicalPosition::new(at.x + size.width / 2.0, at.y + size.height / 2.0)
}

fn is_control(element: &ElementHandle) -> bool {
    use AccessibleRole::{Button, RadioButton, Switch, Tab, TextInput};
    matches!(element.accessible_role(), Some(Button | RadioButton | Switch | Tab | TextInput))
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
