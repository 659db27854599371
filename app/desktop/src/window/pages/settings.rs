use tr::tr;
use wuzi_client::{Interface, InterfaceKind, Language, Setting, View};
use wuzi_ui::Tone;

use crate::window::{
    blocks::{Block, button, choices, copyable, field, heading, note, row},
    intent::{Field, Intent, Submission},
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
    let languages = [
        (tr!("System"), Language::System),
        ("English".into(), Language::English),
        ("简体中文".into(), Language::Chinese),
    ];
    let languages = languages.map(|(label, language)| {
        button(label, Setting::Language(language)).selected(language == view.settings.language)
    });
    blocks.extend([
        choices(tr!("Language"), languages),
        copyable(tr!("Key"), &view.key.to_string()),
        copyable(tr!("Folder"), &view.folder.display().to_string()),
    ]);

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
