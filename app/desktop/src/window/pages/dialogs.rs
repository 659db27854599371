use tr::tr;
use wuzi_client::{LocalCommand, Setting, View};
use wuzi_protocol::{Act, Command, Name, PlayerKey};
use wuzi_ui::Tone;

use super::{archive, help, network, online, terms};
use crate::window::{
    blocks::{Block, Button, button, copyable, note},
    intent::{Dialog, Intent, Page},
    state::State,
    words,
};

/// A dialog's title, content and buttons.
pub(super) type Description = (String, Vec<Block>, Vec<Button>);

pub(super) fn describe(state: &State) -> Option<Description> {
    let stay = button(tr!("Keep playing"), Intent::CloseDialog);
    Some(match state.dialog.as_ref()? {
        Dialog::Terms(draft) => terms::dialog(*draft, &state.preferences.engines),
        Dialog::Shortcuts => help::shortcuts(),
        Dialog::About => help::about(),
        Dialog::Join => network::join(state),
        Dialog::ChangePassword => online::account_dialog(state, false),
        Dialog::DeleteAccount => online::account_dialog(state, true),
        Dialog::Open => archive::open_dialog(state),
        Dialog::Study => archive::study_dialog(state),
        Dialog::Checkup => network::checkup(&state.view),
        Dialog::Person(key, name) => person(&state.view, *key, name),
        Dialog::Resign => {
            let (text, resign): (_, Intent) = match state.table() {
                Some(table) => (
                    tr!("Your opponent will win."),
                    Command::Act(table.game.id, Act::Resign).into(),
                ),
                None => {
                    let local = state.view.local.as_ref()?;
                    let loser = local
                        .computer()
                        .map_or(local.game().seat_to_act(), |computer| computer.seat.other());
                    let colour = local.game().colour_of(loser);
                    (tr!("{} will lose.", words::colour(colour)), LocalCommand::Resign.into())
                }
            };
            let resign = button(tr!("Yes, resign"), resign.then(Intent::CloseDialog)).primary();
            (tr!("Resign this game?"), vec![note(text)], vec![stay, resign])
        }
        Dialog::LeaveGame(game) => {
            let resign = Intent::from(Command::Act(*game, Act::Resign)).then(Page::Home);
            let text = tr!("You can step away and come back, but the game and its clock go on.");
            let buttons = vec![
                button(tr!("Resign and leave"), resign),
                button(tr!("Step away"), Page::Home),
                stay.primary(),
            ];
            (tr!("Leave this game?"), vec![note(text)], buttons)
        }
        Dialog::Quit => {
            let text = tr!(
                "The game resumes when you start Wuzi again, but your clock goes on and your opponent may claim the win."
            );
            (
                tr!("Quit during a game?"),
                vec![note(text)],
                vec![button(tr!("Quit"), Intent::Quit), stay.primary()],
            )
        }
    })
}

fn person(view: &View, key: PlayerKey, name: &Name) -> Description {
    let neighbour = view.neighbour(key);
    let mut blocks = vec![copyable(tr!("Key"), &key.to_string())];
    if neighbour.is_some_and(|neighbour| neighbour.has_new_key) {
        let text = tr!(
            "You first met this name with another key. It may be a new computer, or someone else."
        );
        blocks.push(note(text).tone(Tone::Warning));
    }
    let record =
        neighbour.map(|neighbour| words::record(neighbour.record)).filter(|text| !text.is_empty());
    blocks.extend(record.map(|record| note(tr!("Your games: {}", record))));
    blocks.push(note(tr!(
        "Muting hides their chat. Blocking also hides you from each other in the hall."
    )));

    let (is_muted, is_blocked) =
        (view.settings.muted.contains_key(&key), view.settings.blocked.contains_key(&key));
    let toggle = |label: String, setting: Setting| {
        button(label, Intent::from(setting).then(Intent::CloseDialog))
    };
    let buttons = vec![
        toggle(
            if is_muted { tr!("Unmute") } else { tr!("Mute") },
            Setting::Muted(key, (!is_muted).then(|| name.clone())),
        ),
        toggle(
            if is_blocked { tr!("Unblock") } else { tr!("Block") },
            Setting::Blocked(key, (!is_blocked).then(|| name.clone())),
        ),
        button(tr!("Close"), Intent::CloseDialog).primary(),
    ];
    (view.label(key, name), blocks, buttons)
}
