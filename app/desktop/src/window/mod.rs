//! The window. A click becomes an intent, an intent a command; the client answers with a view, and
//! the whole screen is described anew from it.

mod alerts;
mod art;
mod binder;
mod blocks;
mod catalogue;
mod coach;
mod emoji;
mod files;
mod game;
mod handover;
mod intent;
#[cfg(target_os = "linux")]
mod libraries;
mod pages;
mod sound;
mod state;
mod study;
mod words;

use std::{
    cell::{Cell, RefCell},
    path::{Path, PathBuf},
    rc::Rc,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use alerts::Moment;
use anyhow::Context;
use binder::Binder;
use intent::{Dialog, Intent};
use slint::{CloseRequestResponse, ComponentHandle, LogicalSize, Timer, TimerMode};
use state::State;
use study::StudyAct;
use wuzi_client::{ArchiveCommand, Client, Options, Profile, Update};
use wuzi_protocol::Command as NodeCommand;
use wuzi_ui::{App, MainWindow, Table};

use crate::cli::PlayerArgs;

/// How often clocks and countdowns are redrawn. Nothing ticks while none is shown.
const TICK: Duration = Duration::from_millis(100);
const LEAST_SIZE: [u16; 2] = [1024, 700];
const MAX_SIDE: u16 = 8192;

pub(crate) fn run(player: &PlayerArgs, file: Option<&Path>) -> anyhow::Result<()> {
    if let Some(file) = file {
        anyhow::ensure!(
            file.is_file(),
            "{} is neither a file nor a command; see `wuzi --help`",
            file.display()
        );
        if handover::send(player.profile.as_deref(), file) {
            return Ok(());
        }
    }
    #[cfg(target_os = "linux")]
    libraries::check()?;
    let (profile, options) = player.open()?;
    let shell = Shell::open(profile, options)?;
    shell.carry_out(file.map(|file| ArchiveCommand::OpenFile(file.into()).into()));
    ctrlc::set_handler(|| _ = slint::quit_event_loop())?;
    // It ties the window to its launcher and icon. Only Linux has such a name.
    let _ = slint::set_xdg_app_id("wuzi");
    shell.is_audible.set(true);
    shell.run().context("cannot open the window")
}

pub struct Shell {
    window: MainWindow,
    state: RefCell<State>,
    binder: RefCell<Binder>,
    updates: Receiver<Update>,
    handed_over: Receiver<PathBuf>,
    ticker: Timer,
    last_moment: RefCell<Moment>,
    /// A window that a test drives makes no sound.
    is_audible: Cell<bool>,
}

impl Shell {
    pub fn open(profile: Profile, options: Options) -> anyhow::Result<Rc<Self>> {
        let window = MainWindow::new().context("cannot open the window")?;
        emoji::use_outline_fonts();
        let (hand_over, handed_over) = mpsc::channel();
        let wake = waker(&window);
        // Without it, a second launch opens its file in a window of its own.
        let _ = handover::listen(&profile, move |file| {
            let _ = hand_over.send(file);
            wake();
        });
        let (sender, updates) = mpsc::channel();
        let wake = waker(&window);
        let (client, view) = Client::start(profile, options, move |update| {
            let _ = sender.send(update);
            wake();
        })?;
        let (state, binder) = (State::new(client, view).into(), RefCell::default());
        let shell = Rc::new(Self {
            window,
            state,
            binder,
            updates,
            handed_over,
            ticker: Timer::default(),
            last_moment: RefCell::default(),
            is_audible: Cell::new(false),
        });
        shell.connect();
        shell.refresh();
        Ok(shell)
    }

    /// Runs the event loop, with the window as large as it last was.
    fn run(self: &Rc<Self>) -> Result<(), slint::PlatformError> {
        let window = self.window.window();
        if let Some([width, height]) = self.state.borrow().preferences.window {
            let side = |side: u16, least| side.clamp(least, MAX_SIDE).into();
            window.set_size(LogicalSize::new(
                side(width, LEAST_SIZE[0]),
                side(height, LEAST_SIZE[1]),
            ));
        }
        self.window.show()?;
        slint::run_event_loop()?;
        let size = window.size().to_logical(window.scale_factor());
        let mut state = self.state.borrow_mut();
        let remember =
            state.preferring(|last| last.window = Some([size.width as u16, size.height as u16]));
        state.carry_out(remember);
        self.window.hide()
    }

    pub fn window(&self) -> &MainWindow {
        &self.window
    }

    /// Waits for news from the client and shows it, where there is no event loop to do so.
    pub fn wait(self: &Rc<Self>, patience: Duration) {
        let update = self.updates.recv_timeout(patience).ok();
        self.change(|state| update.into_iter().for_each(|update| state.update(update)));
    }

    fn connect(self: &Rc<Self>) {
        // The window owns its callbacks, so they must not own it.
        macro_rules! weakly {
            (|$shell:ident $(, $argument:ident)*| $body:expr) => {{
                let weak = Rc::downgrade(self);
                move |$($argument),*| weak.upgrade().map(|$shell| $body).unwrap_or_default()
            }};
        }
        let (app, table) = (self.window.global::<App>(), self.window.global::<Table>());
        let stones = RefCell::new(art::StoneCache::default());
        app.on_stone_image(move |stone, pixels| stones.borrow_mut().get(stone, pixels));
        app.on_woken(weakly!(|shell| shell.refresh()));
        app.on_chosen(weakly!(|shell, id| {
            let intent = shell.binder.borrow().intent(&id);
            shell.carry_out(intent);
        }));
        app.on_escaped(weakly!(|shell| shell.carry_out(Some(Intent::CloseDialog))));
        app.on_helped(weakly!(|shell| shell.carry_out(Some(Dialog::Shortcuts.into()))));
        app.on_shortcut(weakly!(|shell, key| {
            let intent = shell.binder.borrow().shortcut(&key);
            let is_known = intent.is_some();
            shell.carry_out(intent);
            is_known
        }));
        table.on_point_named(weakly!(|shell, name, cursor| {
            game::point_named(&name, cursor, shell.window.global::<Table>().get_lines())
                .unwrap_or(-1)
        }));
        app.on_edited(weakly!(|shell, id, text| {
            let intent = shell.binder.borrow().intent(&id);
            if let Some(Intent::Type(field, _)) = intent {
                shell.carry_out(Some(Intent::Type(field, text.into())));
            }
        }));
        table.on_placed(weakly!(|shell, index| {
            let intent = game::placement(&shell.state.borrow(), index);
            shell.carry_out(intent);
        }));
        let study = |act| Some(Intent::Study(act));
        table.on_stepped(weakly!(|shell, by| shell.carry_out(study(StudyAct::Step(by)))));
        table.on_jumped(weakly!(
            |shell, to| shell.carry_out(study(StudyAct::Jump(to.try_into().unwrap_or(0))))
        ));
        table.on_varied(weakly!(|shell| shell.carry_out(study(StudyAct::NextVariation))));
        app.on_scrolled(weakly!(
            |shell, row| shell.change(|state| state.first_row = row.try_into().unwrap_or(0))
        ));
        table.on_said(weakly!(|shell, text| shell.change(|state| say(state, &text))));
        self.window.window().on_close_requested(weakly!(|shell| shell.change(|state| {
            if state.dialog == Some(Dialog::Quit)
                || !state.view.tables.iter().any(state::is_playing)
            {
                return CloseRequestResponse::HideWindow;
            }
            state.dialog = Some(Dialog::Quit);
            CloseRequestResponse::KeepWindowShown
        })));
    }

    fn carry_out(self: &Rc<Self>, intent: Option<Intent>) {
        self.change(|state| intent.into_iter().for_each(|intent| state.carry_out(intent)));
    }

    fn change<T>(self: &Rc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.borrow_mut());
        self.refresh();
        result
    }

    fn alert(&self, state: &State) {
        let earlier = self.last_moment.replace(Moment::of(state));
        let moment = self.last_moment.borrow();
        let sound = moment
            .sound_since(&earlier)
            .filter(|_| state.preferences.sounds && self.is_audible.get());
        sound.into_iter().for_each(sound::Sound::play);
        if let Some(news) =
            moment.news_since(&earlier, state).filter(|_| state.preferences.notifications)
        {
            alerts::notify(self.window.window(), news);
        }
    }

    fn refresh(self: &Rc<Self>) {
        let mut state = self.state.borrow_mut();
        self.updates.try_iter().for_each(|update| state.update(update));
        self.handed_over
            .try_iter()
            .for_each(|file| state.client.send(ArchiveCommand::OpenFile(file)));
        state.tick();
        if let Some(purpose) = state.browse.take() {
            let shell = self.clone();
            let _ =
                slint::spawn_local(async move { shell.carry_out(files::browse(purpose).await) });
        }

        self.alert(&state);

        let mut binder = Binder::default();
        let ticks_from = pages::show(&state, &self.window, &mut binder);
        *self.binder.borrow_mut() = binder;
        let Some(from) = ticks_from else { return self.ticker.stop() };
        let (weak, wait) = (Rc::downgrade(self), from.since(wuzi_client::now()).max(TICK));
        self.ticker
            .start(TimerMode::SingleShot, wait, move || _ = weak.upgrade().map(|s| s.refresh()));
    }
}

/// Has the window's thread look at its channels.
fn waker(window: &MainWindow) -> impl Fn() + Send + Sync + use<> {
    let handle = window.as_weak();
    move || _ = handle.upgrade_in_event_loop(|window| window.global::<App>().invoke_woken())
}

/// Says whether the line was taken, so that a refused one stays in its field.
fn say(state: &mut State, text: &str) -> bool {
    match (text.parse(), state.table()) {
        (Ok(line), Some(table)) => {
            if let Err(denied) = table.game.chat_pause.check(wuzi_client::now()) {
                state.update(Update::Denied(denied));
                return false;
            }
            state.client.send(NodeCommand::Say(table.game.id, line));
        }
        (Err(error @ wuzi_protocol::BadText::TooLong(_)), _) => {
            state.toast(words::bad_text(error));
            return false;
        }
        _ => {}
    }
    true
}
