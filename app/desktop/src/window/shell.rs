//! Owns the window and the client, and carries actions one way and views the other.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    path::{Path, PathBuf},
    rc::{Rc, Weak},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use anyhow::Context as _;
use slint::{
    CloseRequestResponse, ComponentHandle, Timer, TimerMode,
    platform::{Key, WindowEvent, WindowEventDispatchResult},
    winit_030::{EventResult, WinitWindowAccessor, winit},
};
use wuzi_client::{
    ArchiveCommand, Client, Options, Preferences, Profile, Setting, Theme, Update, View,
};
use wuzi_guests::{Guests, GuestsView, Inviter, Setup};
use wuzi_ui::{FrameUi, MainWindow};

use super::{
    action::{Action, Dialog, FileTask},
    alerts::Moment,
    art,
    common::adapter::{Context, Host},
    navigation::Navigation,
    platform::{chooser, fonts, handover, notification, placement},
    screens::{self, Screens},
    words,
};

const TOAST_TIME: Duration = Duration::from_secs(5);

/// What comes from other threads.
enum Arrival {
    Update(Update),
    Guests(Arc<GuestsView>),
    /// A file that a second launch handed over.
    File(PathBuf),
}

pub struct Shell {
    window: MainWindow,
    screens: Screens,
    /// Before the client, so that they say goodbye first.
    guests: Guests,
    client: Client,
    arrivals: Receiver<Arrival>,
    view: RefCell<Arc<View>>,
    guests_view: RefCell<Arc<GuestsView>>,
    /// The view that is on screen, unless everything must be shown anew.
    shown: RefCell<Option<Arc<View>>>,
    preferences: RefCell<Preferences>,
    navigation: RefCell<Navigation>,
    last_moment: RefCell<Moment>,
    ticker: Timer,
    toaster: Timer,
    /// The opening of the dialog that last asked whether to quit.
    quit_question: Cell<Option<u32>>,
    is_choosing: Cell<bool>,
    /// A window that a test drives makes no sound.
    is_audible: Cell<bool>,
}

impl Shell {
    pub fn open(profile: Profile, options: Options) -> anyhow::Result<Rc<Self>> {
        let window = MainWindow::new().context("cannot open the window")?;
        fonts::install();
        art::connect(&window.global());
        let (sender, arrivals) = mpsc::channel();
        let post = poster(&window, sender.clone());
        // Without it, a second launch opens its file in a window of its own.
        let _ = handover::listen(&profile, move |file| post(Arrival::File(file)));
        let post = poster(&window, sender.clone());
        let setup = Setup::beside(profile.folder(), &options);
        let (client, view) =
            Client::start(profile, options, move |update| post(Arrival::Update(update)))?;
        let post = poster(&window, sender);
        let guests =
            Guests::open(setup, Inviter::of(&view), move |view| post(Arrival::Guests(view)))?;
        let shell = Rc::new_cyclic(|shell: &Weak<Self>| Self {
            screens: Screens::connect(&window, &(shell.clone() as Weak<dyn Host>)),
            window,
            guests,
            client,
            guests_view: RefCell::default(),
            arrivals,
            preferences: view.settings.preferences.clone().into(),
            navigation: Navigation::new(&view).into(),
            view: view.into(),
            shown: RefCell::default(),
            last_moment: RefCell::default(),
            ticker: Timer::default(),
            toaster: Timer::default(),
            quit_question: Cell::default(),
            is_choosing: Cell::new(false),
            is_audible: Cell::new(false),
        });
        shell.connect();
        words::select(shell.preferences.borrow().language);
        shell.apply_theme();
        shell.settle(Vec::new());
        Ok(shell)
    }

    /// Runs the event loop, with the window as large as it last was.
    pub(super) fn run(self: &Rc<Self>, file: Option<&Path>) -> Result<(), slint::PlatformError> {
        file.into_iter().for_each(|file| self.client.send(ArchiveCommand::OpenFile(file.into())));
        self.is_audible.set(true);
        let (last, handle) = (self.preferences.borrow().window, self.window.clone_strong());
        placement::restore(self.window.window(), last);
        let _ =
            slint::spawn_local(
                async move { placement::keep_on_screen(handle.window(), last).await },
            );
        self.window.show()?;
        slint::run_event_loop()?;
        let mut preferences = self.preferences.borrow().clone();
        preferences.window = Some(placement::size(self.window.window()));
        self.client.send(Setting::Preferences(preferences));
        self.window.hide()
    }

    pub fn window(&self) -> &MainWindow {
        &self.window
    }

    /// Waits for news from the client and shows it, where there is no event loop to do so.
    pub fn wait(self: &Rc<Self>, patience: Duration) {
        self.take_in(self.arrivals.recv_timeout(patience).ok());
        self.tick();
    }

    /// When the control that had the keyboard is gone, keys would reach nothing at all.
    pub fn keep_keyboard(&self) {
        let probe = WindowEvent::KeyPressed { text: Key::F24.into() };
        let answer = self.window.window().dispatch_event_with_result(probe);
        if !matches!(answer, Ok(WindowEventDispatchResult::Accepted)) {
            self.window.invoke_recall_keyboard();
            slint::platform::update_timers_and_animations();
        }
    }

    fn connect(self: &Rc<Self>) {
        let weak = Rc::downgrade(self);
        self.window
            .global::<FrameUi>()
            .on_woken(move || _ = weak.upgrade().map(|shell| shell.take_in(None)));
        let weak = Rc::downgrade(self);
        self.window.window().on_close_requested(move || {
            weak.upgrade().map(|shell| shell.close()).unwrap_or_default()
        });
        let weak = Rc::downgrade(self);
        self.window.window().on_winit_window_event(move |_, event| {
            if let (winit::event::WindowEvent::KeyboardInput { .. }, Some(shell)) =
                (event, weak.upgrade())
            {
                shell.keep_keyboard();
            }
            EventResult::Propagate
        });
    }

    /// It asks once, if quitting would hold somebody up.
    fn close(self: &Rc<Self>) -> CloseRequestResponse {
        let (view, opening) = (self.view.borrow().clone(), self.navigation.borrow().opening());
        let is_asking = opening.is_some() && opening == self.quit_question.get();
        let Some(question) =
            screens::quit_question(&view, &self.guests_view.borrow()).filter(|_| !is_asking)
        else {
            // The projector's window would keep the app running.
            self.settle(vec![Action::Project(None)]);
            return CloseRequestResponse::HideWindow;
        };
        self.settle(vec![question.into()]);
        self.quit_question.set(self.navigation.borrow().opening());
        CloseRequestResponse::KeepWindowShown
    }

    fn context(&self) -> Context {
        let navigation = self.navigation.borrow();
        Context {
            window: self.window.clone_strong(),
            view: self.view.borrow().clone(),
            guests: self.guests_view.borrow().clone(),
            shown: self.shown.borrow().clone(),
            preferences: self.preferences.borrow().clone(),
            screen: navigation.screen(),
            dialog: navigation.dialog().cloned(),
            unseen: navigation.unseen(),
            projected: navigation.projected(),
            actions: RefCell::default(),
        }
    }

    /// The actions that `work` sends.
    fn ask(&self, work: impl FnOnce(&mut Context)) -> Vec<Action> {
        let mut cx = self.context();
        work(&mut cx);
        cx.actions.into_inner()
    }

    fn take_in(self: &Rc<Self>, first: Option<Arrival>) {
        let mut arrivals = first.into_iter().chain(self.arrivals.try_iter()).peekable();
        if arrivals.peek().is_none() {
            return;
        }
        for arrival in arrivals {
            match arrival {
                Arrival::Update(Update::View(view)) => self.take_view(view),
                Arrival::Update(update) => {
                    self.carry_out(self.ask(|cx| self.screens.hear(cx, &update)))
                }
                Arrival::Guests(view) => _ = self.guests_view.replace(view),
                Arrival::File(file) => {
                    self.client.send(ArchiveCommand::OpenFile(file));
                    placement::bring_forward(self.window.window());
                }
            }
        }
        self.settle(Vec::new());
    }

    fn take_view(&self, view: Arc<View>) {
        let is_current = self.client.is_current(&view);
        // An imported profile brings its own.
        if is_current && view.settings.preferences != *self.preferences.borrow() {
            self.adopt(view.settings.preferences.clone());
        }
        self.navigation.borrow_mut().follow(&view, is_current);
        self.guests.follow(Inviter::of(&view));
        self.view.replace(view);
    }

    fn carry_out(self: &Rc<Self>, actions: Vec<Action>) {
        let mut actions = VecDeque::from(actions);
        while let Some(action) = actions.pop_front() {
            match action {
                Action::Send(command) => self.client.send(command),
                Action::Host(command) => self.guests.send(command),
                Action::Go(screen) => self.navigation.borrow_mut().go(screen, &self.view.borrow()),
                Action::Await(id) => {
                    self.navigation.borrow_mut().await_event(id, &self.view.borrow())
                }
                Action::Project(id) => self.navigation.borrow_mut().project(id),
                Action::Open(dialog) => self.navigation.borrow_mut().open(dialog),
                Action::LeaveStudy => self.navigation.borrow_mut().leave_study(&self.view.borrow()),
                Action::Close => self.navigation.borrow_mut().close(),
                Action::Toast(text) => self.toast(text),
                Action::Prefer(preferences) => {
                    self.client.send(Setting::Preferences((*preferences).clone()));
                    self.adopt(*preferences);
                }
                Action::Review(game) => {
                    actions.extend(self.ask(|cx| self.screens.review(cx, *game)))
                }
                Action::ImportProfile(file) => {
                    actions.extend(self.ask(|cx| self.screens.import_profile(cx, file)))
                }
                Action::Choose(task) => self.choose(task),
                Action::Quit => _ = slint::quit_event_loop(),
            }
        }
        let commands = self.navigation.borrow_mut().take_commands();
        commands.into_iter().for_each(|command| self.client.send(command));
    }

    /// Carries out the actions, and whatever showing their results leads to.
    fn settle(self: &Rc<Self>, mut actions: Vec<Action>) {
        loop {
            self.carry_out(actions);
            let opening = self.navigation.borrow().opening();
            actions = self.ask(|cx| self.screens.show(cx, opening));
            self.shown.replace(Some(self.view.borrow().clone()));
            if actions.is_empty() {
                return self.tick();
            }
        }
    }

    /// Nothing ticks while no clock or countdown is shown.
    fn tick(self: &Rc<Self>) {
        self.alert();
        let mut wait = None;
        let actions = self.ask(|cx| wait = self.screens.tick(cx));
        if !actions.is_empty() {
            return self.settle(actions);
        }
        let Some(wait) = wait else { return self.ticker.stop() };
        let weak = Rc::downgrade(self);
        self.ticker.start(TimerMode::SingleShot, wait, move || {
            _ = weak.upgrade().map(|shell| shell.tick())
        });
    }

    fn adopt(&self, preferences: Preferences) {
        let language = preferences.language;
        // Selecting Chinese parses its whole catalogue.
        if self.preferences.replace(preferences).language != language {
            words::select(language);
        }
        self.apply_theme();
        self.shown.take();
    }

    fn apply_theme(&self) {
        let preferences = self.preferences.borrow();
        let theme = self.window.global::<wuzi_ui::Theme>();
        theme.set_follows_system(preferences.theme == Theme::System);
        theme.set_prefers_dark(preferences.theme == Theme::Dark);
    }

    fn toast(&self, text: String) {
        self.window.global::<FrameUi>().set_toast(text.into());
        let window = self.window.as_weak();
        self.toaster.start(TimerMode::SingleShot, TOAST_TIME, move || {
            window
                .upgrade()
                .into_iter()
                .for_each(|window| window.global::<FrameUi>().set_toast("".into()));
        });
    }

    fn alert(&self) {
        let (view, preferences) = (self.view.borrow(), self.preferences.borrow());
        let earlier = self.last_moment.replace(Moment::of(
            &view,
            &self.guests_view.borrow(),
            self.navigation.borrow().screen(),
        ));
        let moment = self.last_moment.borrow();
        moment.remark_since(&earlier).into_iter().for_each(|remark| self.toast(remark));
        if let Some(sound) =
            moment.sound_since(&earlier).filter(|_| preferences.sounds && self.is_audible.get())
        {
            sound.play();
        }
        if let Some(news) = moment.news_since(&earlier, &view).filter(|_| preferences.notifications)
        {
            notification::notify(self.window.window(), news);
        }
    }

    fn choose(self: &Rc<Self>, task: FileTask) {
        if self.is_choosing.replace(true) {
            return;
        }
        let by_hand = Dialog::File { task: task.clone(), has_chooser: false, typed: None };
        let (weak, fallback, opening) =
            (Rc::downgrade(self), by_hand.clone(), self.navigation.borrow().opening());
        let parent = self.window.clone_strong();
        let choosing = slint::spawn_local(async move {
            let chosen = chooser::choose(parent.window(), task.wanted(), task.kinds()).await;
            let Some(shell) = weak.upgrade() else { return };
            shell.is_choosing.set(false);
            let action = chosen.map(|files| {
                (!files.is_empty()).then(|| task.action(files, &shell.preferences.borrow()))
            });
            let is_same_dialog = shell.navigation.borrow().opening() == opening;
            shell.settle(match action {
                Err(chooser::NoChooser) => vec![fallback.into()],
                Ok(None) => Vec::new(),
                Ok(Some(Ok(action))) if is_same_dialog => vec![Action::Close, action],
                Ok(Some(Ok(action))) => vec![action],
                Ok(Some(Err(why))) => vec![Action::Toast(why)],
            });
        });
        if choosing.is_err() {
            self.is_choosing.set(false);
            self.navigation.borrow_mut().open(by_hand);
        }
    }
}

impl Host for Shell {
    fn lend(self: Rc<Self>, work: &mut dyn FnMut(&Context)) {
        self.settle(self.ask(|cx| work(cx)));
    }
}

impl Drop for Shell {
    /// What the screens have yet to save goes to the client before that stops.
    fn drop(&mut self) {
        for action in self.ask(|cx| self.screens.leave(cx)) {
            if let Action::Send(command) = action {
                self.client.send(command);
            }
        }
    }
}

/// Hands an arrival to the window's thread.
fn poster(window: &MainWindow, sender: Sender<Arrival>) -> impl Fn(Arrival) + Send + Sync + use<> {
    let handle = window.as_weak();
    move |arrival| {
        let _ = sender.send(arrival);
        let _ = handle.upgrade_in_event_loop(|window| window.global::<FrameUi>().invoke_woken());
    }
}
