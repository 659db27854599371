//! The window. A click becomes an intent, an intent a command; the client answers with a view, and
//! the whole screen is described anew from it.

mod art;
mod binder;
mod blocks;
mod catalogue;
mod emoji;
mod files;
mod game;
mod handover;
mod intent;
#[cfg(target_os = "linux")]
mod libraries;
mod pages;
mod state;
mod study;
mod words;

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    rc::Rc,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use anyhow::Context;
use binder::Binder;
use intent::{Dialog, Intent};
use slint::{CloseRequestResponse, ComponentHandle, Timer, TimerMode};
use state::State;
use study::StudyAct;
use wuzi_client::{ArchiveCommand, Client, Options, Profile, Update};
use wuzi_protocol::Command as NodeCommand;
use wuzi_ui::{App, MainWindow, Table};

use crate::cli::PlayerArgs;

/// How often clocks and countdowns are redrawn. Nothing ticks while none is shown.
const TICK: Duration = Duration::from_millis(100);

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
    shell.window().run().context("cannot open the window")
}

pub struct Shell {
    window: MainWindow,
    state: RefCell<State>,
    binder: RefCell<Binder>,
    updates: Receiver<Update>,
    handed_over: Receiver<PathBuf>,
    ticker: Timer,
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
        let shell =
            Rc::new(Self { window, state, binder, updates, handed_over, ticker: Timer::default() });
        shell.connect();
        shell.refresh();
        Ok(shell)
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

        let mut binder = Binder::default();
        let is_ticking = pages::show(&state, &self.window, &mut binder);
        *self.binder.borrow_mut() = binder;
        if !is_ticking {
            self.ticker.stop();
        } else if !self.ticker.running() {
            let weak = Rc::downgrade(self);
            self.ticker
                .start(TimerMode::Repeated, TICK, move || _ = weak.upgrade().map(|s| s.refresh()));
        }
    }
}

/// Has the window's thread look at its channels.
fn waker(window: &MainWindow) -> impl Fn() + Send + use<> {
    let handle = window.as_weak();
    move || _ = handle.upgrade_in_event_loop(|window| window.global::<App>().invoke_woken())
}

/// Says whether the line was taken, so that a refused one stays in its field.
fn say(state: &mut State, text: &str) -> bool {
    match (text.parse(), state.table()) {
        (Ok(line), Some(table)) => state.client.send(NodeCommand::Say(table.game.id, line)),
        (Err(error @ wuzi_protocol::BadText::TooLong(_)), _) => {
            state.toast(words::bad_text(error));
            return false;
        }
        _ => {}
    }
    true
}
