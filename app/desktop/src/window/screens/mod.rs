//! One adapter for each screen and dialog, and which of them are at work.

mod dialogs;
mod events;
mod frame;
mod game;
mod games;
mod home;
mod live;
mod online;
mod projector;
mod settings;
mod study;
mod train;

use std::{
    cell::{Cell, RefCell},
    path::PathBuf,
    rc::{Rc, Weak},
    time::Duration,
};

pub(super) use dialogs::question::quit_question;
use dialogs::{
    account, file, form, guests, licences, member, network, person, plan, question, seating, share,
    standing, terms, unfinished,
};
use slint::ComponentHandle;
use wuzi_client::{Contents, Update};
use wuzi_protocol::PlayerKey;
use wuzi_rules::Game;
use wuzi_ui::{BoardUi, DialogKind, FrameUi, HelpUi, MainWindow, ScreenKind};

use super::{
    action::{Dialog, Screen},
    common::{
        adapter::{Adapter, Context, Host, Link},
        diagram,
    },
};

type Shared = Rc<RefCell<dyn Adapter>>;

/// Where an adapter is at work.
enum Post {
    Everywhere,
    Screens(&'static [ScreenKind]),
    Dialogs(&'static [DialogKind]),
}

pub(super) struct Screens {
    adapters: Vec<(Post, Shared)>,
    study: Rc<RefCell<study::StudyScreen>>,
    settings: Rc<RefCell<settings::Settings>>,
    key: Cell<Option<PlayerKey>>,
    /// The screen that is up.
    screen: Cell<Option<Screen>>,
    /// The dialog that is up, and which opening of one it is.
    dialog: Cell<Option<(DialogKind, u32)>>,
}

fn screen_kind(screen: Screen) -> ScreenKind {
    match screen {
        Screen::Home => ScreenKind::Home,
        Screen::Live => ScreenKind::Live,
        Screen::Local | Screen::Signed(_) => ScreenKind::Game,
        Screen::Events => ScreenKind::Events,
        Screen::Tournament(_) => ScreenKind::Tournament,
        Screen::Ladder(_) => ScreenKind::Ladder,
        Screen::Train => ScreenKind::Train,
        Screen::Drill => ScreenKind::Drill,
        Screen::Games => ScreenKind::Games,
        Screen::Study => ScreenKind::Study,
        Screen::Online => ScreenKind::Online,
        Screen::Settings => ScreenKind::Settings,
    }
}

fn dialog_kind(dialog: &Dialog) -> DialogKind {
    match dialog {
        Dialog::Terms(_) => DialogKind::Terms,
        Dialog::Question(_) | Dialog::GameQuestion(..) => DialogKind::Question,
        Dialog::Join => DialogKind::Join,
        Dialog::Checkup => DialogKind::Checkup,
        Dialog::Person(..) => DialogKind::Person,
        Dialog::Member(_) => DialogKind::Member,
        Dialog::ServerLink => DialogKind::ServerLink,
        Dialog::ChangePassword | Dialog::DeleteAccount => DialogKind::Account,
        Dialog::Open(_) => DialogKind::Open,
        Dialog::File { .. } => DialogKind::File,
        Dialog::StudyOptions => DialogKind::Study,
        Dialog::Share(_) => DialogKind::Share,
        Dialog::Notices => DialogKind::Notices,
        Dialog::Unfinished => DialogKind::Unfinished,
        Dialog::Plan(_) => DialogKind::Plan,
        Dialog::Form(_) => DialogKind::Form,
        Dialog::Seating(_) => DialogKind::Seating,
        Dialog::Standing(..) => DialogKind::Standing,
        Dialog::Guests => DialogKind::Guests,
        Dialog::Shortcuts => DialogKind::Shortcuts,
        Dialog::About => DialogKind::About,
        Dialog::Licences => DialogKind::Licences,
    }
}

impl Screens {
    pub(super) fn connect(window: &MainWindow, host: &Weak<dyn Host>) -> Self {
        fn made<A: Adapter + Default + 'static>(
            (window, host): (&MainWindow, &Weak<dyn Host>),
            connect: impl Fn(&MainWindow, &Link<A>),
        ) -> Rc<RefCell<A>> {
            let adapter = Rc::default();
            connect(window, &Link::new(&adapter, host));
            adapter
        }
        fn shared(adapter: Rc<RefCell<impl Adapter + 'static>>) -> Shared {
            adapter
        }
        let both = (window, host);
        let (study, settings) = (made(both, study::connect), made(both, settings::connect));
        let adapters = vec![
            (Post::Everywhere, shared(made(both, frame::connect))),
            (Post::Everywhere, shared(made(both, projector::connect))),
            (Post::Screens(&[ScreenKind::Home]), shared(made(both, home::connect))),
            (
                Post::Screens(&[ScreenKind::Home, ScreenKind::Live, ScreenKind::Tournament]),
                shared(made(both, live::connect)),
            ),
            (Post::Screens(&[ScreenKind::Game]), shared(made(both, game::connect))),
            (Post::Screens(&[ScreenKind::Events]), shared(made(both, events::list::connect))),
            (
                Post::Screens(&[ScreenKind::Tournament]),
                shared(made(both, events::tournament::connect)),
            ),
            (Post::Screens(&[ScreenKind::Ladder]), shared(made(both, events::ladder::connect))),
            (Post::Screens(&[ScreenKind::Train]), shared(made(both, train::connect))),
            (Post::Screens(&[ScreenKind::Drill]), shared(made(both, train::drill::connect))),
            (
                Post::Screens(&[ScreenKind::Home, ScreenKind::Train]),
                shared(made(both, train::daily::connect)),
            ),
            (Post::Screens(&[ScreenKind::Games]), shared(made(both, games::connect))),
            (Post::Screens(&[ScreenKind::Study]), study.clone()),
            (Post::Screens(&[ScreenKind::Online]), shared(made(both, online::connect))),
            (Post::Screens(&[ScreenKind::Settings]), settings.clone()),
            (Post::Dialogs(&[DialogKind::Terms]), shared(made(both, terms::connect))),
            (Post::Dialogs(&[DialogKind::Question]), shared(made(both, question::connect))),
            (
                Post::Dialogs(&[DialogKind::Join, DialogKind::Checkup]),
                shared(made(both, network::connect)),
            ),
            (Post::Dialogs(&[DialogKind::Person]), shared(made(both, person::connect))),
            (
                Post::Dialogs(&[DialogKind::Member, DialogKind::ServerLink]),
                shared(made(both, member::connect)),
            ),
            (Post::Dialogs(&[DialogKind::Account]), shared(made(both, account::connect))),
            (
                Post::Dialogs(&[DialogKind::Open, DialogKind::File]),
                shared(made(both, file::connect)),
            ),
            (Post::Dialogs(&[DialogKind::Share]), shared(made(both, share::connect))),
            (Post::Dialogs(&[DialogKind::Unfinished]), shared(made(both, unfinished::connect))),
            (Post::Dialogs(&[DialogKind::Plan]), shared(made(both, plan::connect))),
            (Post::Dialogs(&[DialogKind::Form]), shared(made(both, form::connect))),
            (Post::Dialogs(&[DialogKind::Seating]), shared(made(both, seating::connect))),
            (Post::Dialogs(&[DialogKind::Standing]), shared(made(both, standing::connect))),
            (Post::Dialogs(&[DialogKind::Guests]), shared(made(both, guests::connect))),
            (Post::Dialogs(&[DialogKind::Licences]), shared(made(both, licences::connect))),
        ];
        window.global::<BoardUi>().on_point_named(|name, cursor, lines| {
            diagram::point_named(&name, cursor, lines).unwrap_or(-1)
        });
        let help = window.global::<HelpUi>();
        help.set_version(env!("CARGO_PKG_VERSION").into());
        help.set_control(if cfg!(target_os = "macos") { "⌘" } else { "Ctrl+" }.into());
        Self {
            adapters,
            study,
            settings,
            key: Cell::default(),
            screen: Cell::default(),
            dialog: Cell::default(),
        }
    }

    /// Those at work on the screen, on the dialog, or on both.
    fn at_work(&self, on_screen: bool, on_dialog: bool) -> impl Iterator<Item = &Shared> {
        let screen = self.screen.get().filter(|_| on_screen).map(screen_kind);
        let dialog = self.dialog.get().filter(|_| on_dialog).map(|(kind, _)| kind);
        let is_at_work = move |post: &Post| match post {
            Post::Everywhere => screen.is_some(),
            Post::Screens(kinds) => screen.is_some_and(|kind| kinds.contains(&kind)),
            Post::Dialogs(kinds) => dialog.is_some_and(|kind| kinds.contains(&kind)),
        };
        self.adapters.iter().filter(move |(post, _)| is_at_work(post)).map(|(_, adapter)| adapter)
    }

    /// `opening` tells one opening of a dialog from the next.
    pub(super) fn show(&self, cx: &mut Context, opening: Option<u32>) {
        let dialog = cx.dialog.as_ref().map(dialog_kind).zip(opening);
        // A new key is a new player, who must be told what the screen needs.
        let is_new_player =
            cx.view.key != self.key.replace(Some(cx.view.key)).unwrap_or(cx.view.key);
        let new_screen = is_new_player || self.screen.get() != Some(cx.screen);
        let new_dialog = self.dialog.get() != dialog;
        if new_screen || new_dialog {
            self.at_work(new_screen, new_dialog).for_each(|adapter| adapter.borrow_mut().leave(cx));
            self.screen.set(Some(cx.screen));
            self.dialog.set(dialog);
            cx.shown = None;
            self.at_work(new_screen, new_dialog).for_each(|adapter| adapter.borrow_mut().enter(cx));
            let frame = cx.ui::<FrameUi>();
            frame.set_screen(screen_kind(cx.screen));
            frame.set_dialog(dialog.map_or(DialogKind::None, |(kind, _)| kind));
            frame.set_visits(frame.get_visits() + 1);
        }
        self.at_work(true, true).for_each(|adapter| adapter.borrow_mut().show(cx));
    }

    /// Says how soon the next tick is due.
    pub(super) fn tick(&self, cx: &Context) -> Option<Duration> {
        self.at_work(true, true).filter_map(|adapter| adapter.borrow_mut().tick(cx)).min()
    }

    pub(super) fn hear(&self, cx: &Context, update: &Update) {
        self.adapters.iter().for_each(|(_, adapter)| adapter.borrow_mut().hear(cx, update));
    }

    pub(super) fn leave(&self, cx: &Context) {
        self.at_work(true, true).for_each(|adapter| adapter.borrow_mut().leave(cx));
    }

    pub(super) fn review(&self, cx: &Context, (contents, game): (Contents, Game)) {
        self.study.borrow_mut().review(cx, contents, &game);
    }

    pub(super) fn import_profile(&self, cx: &Context, file: PathBuf) {
        self.settings.borrow_mut().import_profile(cx, file);
    }
}
