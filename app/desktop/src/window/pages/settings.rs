use tr::tr;
use wuzi_client::{
    Interface, InterfaceKind, Language, Opponent, Preferences, Setting, Theme, View,
};
use wuzi_ui::Tone;

use crate::window::{
    blocks::{Block, button, choices, copyable, field, heading, note, row},
    files::Browse,
    intent::{Dialog, Field, Intent, Submission},
    state::State,
    words::{dotted, when},
};

pub(super) fn page(state: &State) -> Vec<Block> {
    let view = &*state.view;
    let save = button(tr!("Save"), Submission::Rename).primary();
    let mut blocks = vec![
        heading(tr!("You")),
        field(tr!("Nickname"), Field::Nickname, state, Submission::Rename).button(save),
    ];
    blocks.extend(state.error_in(Submission::Rename));
    if let Some(other) =
        state.typed(Field::Nickname).parse().ok().and_then(|name| view.alternative_to(&name))
    {
        let instead = button(
            tr!("Use {}", other),
            Intent::Type(Field::Nickname, other.to_string()).then(Submission::Rename),
        );
        blocks
            .push(note(tr!("That nickname is in use nearby.")).tone(Tone::Warning).button(instead));
    }
    blocks.extend([
        copyable(tr!("Key"), &view.key.to_string()),
        copyable(tr!("Folder"), &view.folder.display().to_string()),
        copyable(tr!("Log"), &crate::diagnostics::file(&view.folder).display().to_string()),
        note(tr!("Attach the log when you report a fault. It holds no password and no chat.")),
    ]);
    blocks.extend(window(state));
    blocks.extend(engines(state));

    let all = button(tr!("Use all"), Setting::Interfaces(Vec::new()));
    blocks.push(
        heading(tr!("Network interfaces"))
            .button(all.enabled(!view.settings.interfaces.is_empty())),
    );
    blocks.extend(
        view.interfaces
            .iter()
            .map(|interface| interface_row(interface).button(toggle(view, interface))),
    );

    blocks.push(heading(tr!("Muted and blocked")));
    let settings = &view.settings;
    for (&key, name) in &settings.muted {
        let lift = button(tr!("Unmute"), Setting::Muted(key, None)).spoken(tr!("Unmute {}", name));
        blocks.push(row(name.as_str()).avatar(key, name).detail(tr!("Muted")).button(lift));
    }
    for (&key, name) in &settings.blocked {
        let lift =
            button(tr!("Unblock"), Setting::Blocked(key, None)).spoken(tr!("Unblock {}", name));
        blocks.push(row(name.as_str()).avatar(key, name).detail(tr!("Blocked")).button(lift));
    }
    if settings.muted.is_empty() && settings.blocked.is_empty() {
        blocks.push(note(tr!("You have muted or blocked nobody.")));
    }
    blocks
}

fn window(state: &State) -> [Block; 6] {
    let chosen = &state.preferences;
    let option = |label: &str, change: &dyn Fn(&mut Preferences)| {
        let mut changed = chosen.clone();
        change(&mut changed);
        let is_current = changed == *chosen;
        button(label, changed).selected(is_current)
    };
    let switch = |title: String, set: fn(&mut Preferences, bool)| {
        let side = |label: String, is_on| {
            option(&label, &|changed| set(changed, is_on)).spoken(format!("{title}: {label}"))
        };
        choices(&title, [side(tr!("On"), true), side(tr!("Off"), false)])
    };
    let languages = [
        (tr!("System"), Language::System),
        ("English".into(), Language::English),
        ("简体中文".into(), Language::Chinese),
    ];
    let themes =
        [(tr!("System"), Theme::System), (tr!("Light"), Theme::Light), (tr!("Dark"), Theme::Dark)];
    [
        heading(tr!("Window")).buttons([
            button(tr!("Keyboard shortcuts"), Dialog::Shortcuts),
            button(tr!("About Wuzi"), Dialog::About),
        ]),
        choices(
            tr!("Language"),
            languages
                .map(|(label, language)| option(&label, &|changed| changed.language = language)),
        ),
        choices(
            tr!("Theme"),
            themes.map(|(label, theme)| option(&label, &|changed| changed.theme = theme)),
        ),
        switch(tr!("Sounds"), |changed, is_on| changed.sounds = is_on),
        switch(tr!("Notifications"), |changed, is_on| changed.notifications = is_on)
            .detail(tr!("For a challenge or your turn, while you are in another window.")),
        switch(tr!("Confirm moves"), |changed, is_on| changed.confirm_moves = is_on)
            .detail(tr!("A stone is placed only when you choose its point a second time.")),
    ]
}

fn engines(state: &State) -> Vec<Block> {
    let path = field(tr!("Program"), Field::Engine, state, Submission::AddEngine)
        .detail(tr!("The path of a Gomocup engine"));
    let mut blocks = vec![
        heading(tr!("Other engines")).detail(tr!("To play against, or to analyse with")),
        path.buttons([
            button(tr!("Add"), Submission::AddEngine),
            button(tr!("Browse"), Intent::Browse(Browse::Engine)),
        ]),
    ];
    blocks.extend(state.error_in(Submission::AddEngine));
    blocks.extend(state.preferences.engines.iter().map(|program| {
        let opponent = Opponent::Program(program.clone());
        let is_analyst = state.preferences.analyst.as_ref() == Some(program);
        let employ =
            state.preferring(|changed| changed.analyst = (!is_analyst).then(|| program.clone()));
        let remove = state.preferring(|changed| {
            changed.engines.retain(|other| other != program);
            changed.analyst.take_if(|_| is_analyst);
            if changed.opponent == opponent {
                changed.opponent = Opponent::default();
            }
        });
        row(opponent.to_string()).detail(program.display().to_string()).buttons([
            button(tr!("Analyst"), employ)
                .selected(is_analyst)
                .spoken(tr!("Analyse with {}", opponent)),
            button(tr!("Remove"), remove).spoken(tr!("Remove {}", opponent)),
        ])
    }));
    blocks
}

pub(super) fn interface_row(interface: &Interface) -> Block {
    let kind = match interface.kind {
        InterfaceKind::Loopback => tr!("This computer only"),
        InterfaceKind::Network => String::new(),
        InterfaceKind::Vpn => "VPN".into(),
        InterfaceKind::Virtual => tr!("Virtual adapter"),
    };
    let addresses = interface.addresses.iter().map(ToString::to_string);
    let detail =
        dotted([when(!interface.in_use, tr!("Not used")), kind].into_iter().chain(addresses));
    row(&interface.name).detail(detail)
}

fn toggle(view: &View, toggled: &Interface) -> crate::window::blocks::Button {
    let after = view.interfaces.iter().filter(|other| other.in_use != (other.name == toggled.name));
    let names: Vec<String> = after.map(|interface| interface.name.clone()).collect();
    let (label, spoken) = if toggled.in_use {
        (tr!("Stop using"), tr!("Stop using {}", toggled.name))
    } else {
        (tr!("Use"), tr!("Use {}", toggled.name))
    };
    // No interface chosen would mean all of them.
    let is_possible = !names.is_empty();
    button(label, Setting::Interfaces(names)).spoken(spoken).enabled(is_possible)
}
