//! The settings.

use std::path::PathBuf;

use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{BundleError, Command, Language, Opponent, Setting, Theme, Update, View};
use wuzi_protocol::Name;
use wuzi_ui::{EngineRow, InterfaceRow, MainWindow, SettingsUi, SilencedRow, Toggle, Tone};

use crate::window::{
    action::{Action, Dialog, FileTask, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        faces,
        file_task::typed_path,
        models::{nth, place_of, updated},
    },
    words,
};

/// Both in the order of the screen's options.
const LANGUAGES: [Language; 3] = [Language::System, Language::English, Language::Chinese];
const THEMES: [Theme; 3] = [Theme::System, Theme::Light, Theme::Dark];

#[derive(Default)]
pub(super) struct Settings {
    /// The file of the profile that is being imported.
    importing: Option<PathBuf>,
}

pub(super) fn connect(window: &MainWindow, link: &Link<Settings>) {
    let ui = window.global::<SettingsUi>();
    ui.on_edited(link.call(|_, cx| clear_errors(cx)));
    ui.on_renamed(link.call(|_, cx| rename(cx)));
    ui.on_toggled(link.call_with(|_, cx, toggle| match toggle {
        Toggle::Visible => cx.send(Setting::Invisible(!cx.view.settings.invisible)),
        Toggle::Sounds => cx.prefer(|preferences| preferences.sounds ^= true),
        Toggle::Notifications => cx.prefer(|preferences| preferences.notifications ^= true),
        Toggle::ConfirmMoves => cx.prefer(|preferences| preferences.confirm_moves ^= true),
    }));
    ui.on_chose_language(link.call_with(|_, cx, index| {
        cx.prefer(|preferences| {
            preferences.language = nth(&LANGUAGES, index).copied().unwrap_or_default()
        });
    }));
    ui.on_chose_theme(link.call_with(|_, cx, index| {
        cx.prefer(|preferences| {
            preferences.theme = nth(&THEMES, index).copied().unwrap_or_default()
        });
    }));
    ui.on_exported_profile(link.send(Action::Choose(FileTask::ExportProfile)));
    ui.on_imported_profile(link.send(Action::Choose(FileTask::ImportProfile)));
    ui.on_browsed_engine(link.send(Action::Choose(FileTask::AddEngine)));
    ui.on_added_engine(link.call(|_, cx| add_engine(cx)));
    ui.on_employed_engine(link.call_with(|_, cx, path| {
        let program =
            engine_at(cx, &path).filter(|program| cx.preferences.analyst.as_ref() != Some(program));
        cx.prefer(|preferences| preferences.analyst = program);
    }));
    ui.on_removed_engine(link.call_with(|_, cx, path| {
        engine_at(cx, &path).into_iter().for_each(|program| remove_engine(cx, program))
    }));
    ui.on_toggled_interface(link.call_with(|_, cx, name: SharedString| {
        cx.send(Setting::Interfaces(interfaces_after(&cx.view, &name)))
    }));
    ui.on_used_all_interfaces(link.send(Setting::Interfaces(Vec::new())));
    ui.on_checked_network(link.send(Dialog::Checkup));
    ui.on_lifted(link.call_with(|_, cx, row: SilencedRow| {
        let lift = if row.is_blocked { Setting::Blocked } else { Setting::Muted };
        row.person.key.parse().into_iter().for_each(|key| cx.send(lift(key, None)));
    }));
    ui.on_chose_about(link.send(Dialog::About));
    ui.on_chose_shortcuts(link.send(Dialog::Shortcuts));
}

fn clear_errors(cx: &Context) {
    cx.ui::<SettingsUi>().set_nickname_error("".into());
    cx.ui::<SettingsUi>().set_program_error("".into());
}

fn rename(cx: &Context) {
    let ui = cx.ui::<SettingsUi>();
    match ui.get_nickname().parse::<Name>() {
        Ok(name) => {
            cx.send(Setting::Name(name));
            cx.toast(tr!("Your nickname is saved."));
        }
        Err(error) => ui.set_nickname_error(words::bad_text(error).into()),
    }
}

fn add_engine(cx: &Context) {
    let ui = cx.ui::<SettingsUi>();
    match FileTask::AddEngine
        .action(typed_path(&ui.get_program()).into_iter().collect(), &cx.preferences)
    {
        Ok(action) => {
            cx.send(action);
            ui.set_program("".into());
        }
        Err(why) => ui.set_program_error(why.into()),
    }
}

fn engine_at(cx: &Context, path: &SharedString) -> Option<PathBuf> {
    cx.preferences
        .engines
        .iter()
        .find(|program| program.to_string_lossy() == path.as_str())
        .cloned()
}

fn remove_engine(cx: &Context, program: PathBuf) {
    cx.prefer(|preferences| {
        preferences.engines.retain(|other| *other != program);
        preferences.analyst.take_if(|analyst| *analyst == program);
        if preferences.opponent == Opponent::Program(program) {
            preferences.opponent = Opponent::default();
        }
    });
}

/// The interfaces in use once that one is toggled.
fn interfaces_after(view: &View, toggled: &str) -> Vec<String> {
    let after =
        view.interfaces.iter().filter(|interface| interface.in_use != (interface.name == toggled));
    after.map(|interface| interface.name.clone()).collect()
}

impl Settings {
    pub(super) fn import_profile(&mut self, cx: &Context, file: PathBuf) {
        self.importing = Some(file.clone());
        cx.send(Command::ImportProfile { file, replace: false });
    }
}

impl Adapter for Settings {
    fn enter(&mut self, cx: &Context) {
        clear_errors(cx);
        cx.ui::<SettingsUi>().set_nickname(cx.view.settings.name.as_str().into());
    }

    fn show(&mut self, cx: &Context) {
        let (ui, view, preferences) = (cx.ui::<SettingsUi>(), &*cx.view, &cx.preferences);
        let alternative =
            ui.get_nickname().parse().ok().and_then(|name| view.alternative_to(&name));
        ui.set_alternative(alternative.map(|name| name.as_str().into()).unwrap_or_default());
        ui.set_is_visible(!view.settings.invisible);
        ui.set_language(place_of(&LANGUAGES, &preferences.language));
        ui.set_theme(place_of(&THEMES, &preferences.theme));
        ui.set_has_sounds(preferences.sounds);
        ui.set_has_notifications(preferences.notifications);
        ui.set_confirms_moves(preferences.confirm_moves);
        ui.set_key(view.key.to_string().into());
        ui.set_folder(slint::format!("{}", view.folder.display()));
        ui.set_log(slint::format!("{}", crate::diagnostics::file(&view.folder).display()));
        let engines = preferences.engines.iter().map(|program| EngineRow {
            name: Opponent::Program(program.clone()).to_string().into(),
            path: program.to_string_lossy().as_ref().into(),
            is_analyst: preferences.analyst.as_ref() == Some(program),
        });
        ui.set_engines(updated(ui.get_engines(), engines));
        let interfaces = view.interfaces.iter().map(|interface| InterfaceRow {
            name: interface.name.as_str().into(),
            detail: words::interface(interface).into(),
            is_used: interface.in_use,
            // No interface chosen would mean all of them.
            can_change: !interfaces_after(view, &interface.name).is_empty(),
        });
        ui.set_interfaces(updated(ui.get_interfaces(), interfaces));
        ui.set_uses_all_interfaces(view.settings.interfaces.is_empty());
        let silenced = [(&view.settings.muted, false), (&view.settings.blocked, true)]
            .into_iter()
            .flat_map(|(players, is_blocked)| {
                players.iter().map(move |(&key, name)| SilencedRow {
                    person: faces::person(view, key, name),
                    is_blocked,
                })
            });
        ui.set_silenced(updated(ui.get_silenced(), silenced));
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        let Update::ProfileImported(result) = update else { return };
        let question = match (result, self.importing.take()) {
            (Ok(name), _) => return cx.toast(tr!("Welcome back, {}. Your games and settings are here.", name)),
            (Err(BundleError::OtherKey { name }), Some(file)) => Prompt::new(Tone::Plain, tr!("Become {}?", name))
                .detail(tr!("That file holds another player. Their key and settings replace yours on this computer. Your games are kept."))
                .answer(tr!("Yes, replace"), Command::ImportProfile { file, replace: true })
                .answer(tr!("Cancel"), Action::Close),
            (Err(error), _) => Prompt::new(Tone::Bad, tr!("Nothing was imported")).detail(words::bundle_error(error)).answer(tr!("OK"), Action::Close),
        };
        cx.send(Dialog::Question(question.likely()));
    }
}
