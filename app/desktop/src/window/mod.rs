//! The window. A click becomes an intent, an intent a command; the client answers with a view, and
//! the whole screen is described anew from it.

mod art;
mod binder;
mod blocks;
mod emoji;
mod game;
mod intent;
#[cfg(target_os = "linux")]
mod libraries;
mod pages;
mod state;
mod words;

use std::{
    cell::RefCell,
    rc::Rc,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use anyhow::Context;
use binder::Binder;
use intent::{Dialog, Intent};
use slint::{CloseRequestResponse, ComponentHandle, Timer, TimerMode};
use state::State;
use wuzi_client::{Client, Options, Profile, Update, now};
use wuzi_protocol::Command as NodeCommand;
use wuzi_ui::{App, MainWindow, Table};

use crate::cli::PlayerArgs;

/// How often clocks and countdowns are redrawn. Nothing ticks while none is shown.
const TICK: Duration = Duration::from_millis(200);

pub(crate) fn run(player: &PlayerArgs) -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    libraries::check()?;
    let (profile, options) = player.open()?;
    let shell = Shell::open(profile, options)?;
    ctrlc::set_handler(|| _ = slint::quit_event_loop())?;
    shell.window().run().context("cannot open the window")
}

pub struct Shell {
    window: MainWindow,
    state: RefCell<State>,
    binder: RefCell<Binder>,
    updates: Receiver<Update>,
    ticker: Timer,
}

impl Shell {
    pub fn open(profile: Profile, options: Options) -> anyhow::Result<Rc<Self>> {
        let window = MainWindow::new().context("cannot open the window")?;
        emoji::use_outline_fonts();
        let (sender, updates) = mpsc::channel();
        let handle = window.as_weak();
        let (client, view) = Client::start(profile, options, move |update| {
            let _ = sender.send(update);
            let _ = handle.upgrade_in_event_loop(|window| window.global::<App>().invoke_woken());
        })?;
        let (state, binder) = (State::new(client, view).into(), RefCell::default());
        let shell = Rc::new(Self { window, state, binder, updates, ticker: Timer::default() });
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
        state.toast.take_if(|(_, until)| *until <= now());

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
