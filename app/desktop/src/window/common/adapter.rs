//! What a screen's adapter is, and what it is lent while it works.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
    sync::Arc,
    time::Duration,
};

use slint::{ComponentHandle, Global};
use wuzi_client::{Preferences, Update, View};
use wuzi_guests::GuestsView;
use wuzi_protocol::{EventId, GameId};
use wuzi_ui::MainWindow;

use crate::window::action::{Action, Dialog, Screen};

/// Stands between one screen or dialog and the rest of the app, and holds that screen's state.
pub(in crate::window) trait Adapter {
    fn enter(&mut self, _: &Context) {}

    fn show(&mut self, cx: &Context);

    /// Shows what time alone changes, and says how soon it changes again.
    fn tick(&mut self, _: &Context) -> Option<Duration> {
        None
    }

    fn leave(&mut self, _: &Context) {}

    /// Takes any update but a view, whether it is on screen or not.
    fn hear(&mut self, _: &Context, _: &Update) {}
}

pub(in crate::window) struct Context {
    pub(in crate::window) window: MainWindow,
    pub(in crate::window) view: Arc<View>,
    /// The view that the screen shows already, unless all of it must be shown anew.
    pub(in crate::window) shown: Option<Arc<View>>,
    pub(in crate::window) guests: Arc<GuestsView>,
    /// The window's own copy, which is never behind.
    pub(in crate::window) preferences: Preferences,
    pub(in crate::window) screen: Screen,
    pub(in crate::window) dialog: Option<Dialog>,
    /// A game of the player's that ended while they were on another screen.
    pub(in crate::window) unseen: Option<GameId>,
    /// The tournament that the projector shows.
    pub(in crate::window) projected: Option<EventId>,
    pub(in crate::window) actions: RefCell<Vec<Action>>,
}

impl Context {
    pub(in crate::window) fn ui<'a, T: Global<'a, MainWindow>>(&'a self) -> T {
        self.window.global()
    }

    pub(in crate::window) fn send(&self, action: impl Into<Action>) {
        self.actions.borrow_mut().push(action.into());
    }

    pub(in crate::window) fn send_all(&self, actions: Vec<Action>) {
        self.actions.borrow_mut().extend(actions);
    }

    pub(in crate::window) fn toast(&self, text: String) {
        self.send(Action::Toast(text));
    }

    pub(in crate::window) fn prefer(&self, change: impl FnOnce(&mut Preferences)) {
        let mut preferences = self.preferences.clone();
        change(&mut preferences);
        self.send(preferences);
    }

    /// Whether that part of the view differs from what is on screen.
    pub(in crate::window) fn changed<T: PartialEq>(&self, part: impl Fn(&View) -> &T) -> bool {
        self.shown.as_ref().is_none_or(|shown| part(shown) != part(&self.view))
    }

    /// The same for a shared part, without a look inside it.
    pub(in crate::window) fn replaced<T>(&self, part: impl Fn(&View) -> &Arc<T>) -> bool {
        self.shown.as_ref().is_none_or(|shown| !Arc::ptr_eq(part(shown), part(&self.view)))
    }
}

/// The shell, as adapters know it.
pub(in crate::window) trait Host {
    /// Runs `work`, carries out the actions that it sends, and shows what came of them.
    fn lend(self: Rc<Self>, work: &mut dyn FnMut(&Context));
}

/// Makes Slint's callbacks out of an adapter's methods. The window owns them, so they own nothing.
pub(in crate::window) struct Link<A> {
    adapter: Weak<RefCell<A>>,
    host: Weak<dyn Host>,
}

impl<A: 'static> Link<A> {
    pub(in crate::window) fn new(adapter: &Rc<RefCell<A>>, host: &Weak<dyn Host>) -> Self {
        Self { adapter: Rc::downgrade(adapter), host: host.clone() }
    }

    /// Changes the adapter itself, while it is being connected.
    pub(in crate::window) fn set_up(&self, change: impl FnOnce(&mut A)) {
        if let Some(adapter) = self.adapter.upgrade() {
            change(&mut adapter.borrow_mut());
        }
    }

    pub(in crate::window) fn call_with<T, R: Default, F: Fn(&mut A, &Context, T) -> R>(
        &self,
        method: F,
    ) -> impl Fn(T) -> R + use<A, T, R, F> {
        let (adapter, host) = (self.adapter.clone(), self.host.clone());
        move |argument| {
            let (mut argument, mut result) = (Some(argument), R::default());
            if let Some((adapter, host)) = adapter.upgrade().zip(host.upgrade()) {
                host.lend(&mut |cx| {
                    if let Some(argument) = argument.take() {
                        result = method(&mut adapter.borrow_mut(), cx, argument);
                    }
                });
            }
            result
        }
    }

    pub(in crate::window) fn call<F: Fn(&mut A, &Context)>(
        &self,
        method: F,
    ) -> impl Fn() + use<A, F> {
        let call = self.call_with(move |adapter, cx, ()| method(adapter, cx));
        move || call(())
    }

    /// For a control that always means the same.
    pub(in crate::window) fn send(&self, action: impl Into<Action>) -> Box<dyn Fn()> {
        let action = action.into();
        Box::new(self.call(move |_, cx| cx.send(action.clone())))
    }
}
