//! Descriptions of the pages, banners and dialogs.

mod archive;
mod dialogs;
mod hall;
mod help;
mod home;
mod network;
mod online;
mod settings;
mod terms;

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{Command, Problem, Setting, Theme, now};
use wuzi_protocol::{Status, Time};
use wuzi_ui::{App, MainWindow, Tone};

use super::{
    binder::Binder,
    blocks::{Block, banner, button, row},
    game,
    intent::{Dialog, Page},
    state::State,
    words,
};

/// More would squeeze out the rest of the screen. The others wait their turn.
const MAX_BANNERS: usize = 2;

/// Describes the whole window, and says from when something in it counts time.
pub(super) fn show(state: &State, window: &MainWindow, binder: &mut Binder) -> Option<Time> {
    let app = window.global::<App>();
    let mut scene = game::scene(state);
    let mut banners =
        scene.as_mut().map(|scene| std::mem::take(&mut scene.banners)).unwrap_or_default();
    banners.extend(hall::banners(state));
    banners.extend(online::search_banner(&state.view.online));
    banners.extend(online::error_banner(&state.view.online).filter(|_| state.dialog.is_none()));
    banners.extend(archive::progress(&state.view));
    banners.extend(problem(state));
    banners.extend(archive::undo_banner(&state.view).filter(|_| state.page == Page::Archive));
    banners.truncate(MAX_BANNERS);
    banners.extend(state.toast.iter().map(|(text, _)| banner(Tone::Plain, text)));
    let news = banners.first().map(|first| first.face.title.to_string()).unwrap_or_default();
    app.set_banners(binder.blocks(app.get_banners(), banners));

    let is_seeking =
        matches!(state.view.hall.status, Status::Seeking(_)) || state.view.online.search.is_some();
    let ticks_from =
        (state.toast.is_some() || is_seeking).then(now).or_else(|| scene.as_ref()?.ticks_from);
    app.set_title(format!("Wuzi – {}", state.view.settings.name).into());
    let theme = window.global::<wuzi_ui::Theme>();
    theme.set_follows_system(state.preferences.theme == Theme::System);
    theme.set_prefers_dark(state.preferences.theme == Theme::Dark);
    binder.add_shortcut('o', Dialog::Open.into());
    binder.add_shortcut('m', state.preferring(|preferences| preferences.sounds ^= true));
    app.set_shows_game(scene.is_some());
    match scene {
        Some(scene) => scene.show(news, window, binder),
        None => show_page(state, &app, binder),
    }

    let (title, blocks, buttons) = dialogs::describe(state).unwrap_or_default();
    app.set_dialog(binder.blocks(app.get_dialog(), blocks));
    app.set_dialog_choices(binder.choices(app.get_dialog_choices(), buttons));
    app.set_dialog_title(title.into());
    ticks_from
}

fn show_page(state: &State, app: &App, binder: &mut Binder) {
    let sections = [
        (tr!("Play"), Page::Home),
        (tr!("Online"), Page::Online),
        (tr!("My games"), Page::Archive),
        (tr!("Analyse"), Page::Study),
        (tr!("Settings"), Page::Settings),
    ];
    let sections =
        sections.map(|(label, page)| button(label, page.clone()).selected(state.page == page));
    app.set_section(sections.iter().position(|section| section.face.is_primary).unwrap_or(0) as i32);
    app.set_sections(binder.choices(app.get_sections(), sections.into()));
    app.set_me(binder.block(Some(app.get_me()), me(state)));
    let blocks = match state.page {
        Page::Settings => settings::page(state),
        Page::Archive => archive::page(state),
        Page::Online => online::page(state),
        _ => home::page(state),
    };
    app.set_page(binder.blocks(app.get_page(), blocks));
    let is_archive = state.page == Page::Archive;
    app.set_row_count(if is_archive { state.catalogue.len() as i32 } else { 0 });
    app.set_first_row(state.first_row as i32);
    app.set_rows(
        binder.blocks(app.get_rows(), if is_archive { archive::rows(state) } else { Vec::new() }),
    );
}

fn me(state: &State) -> Block {
    let (key, settings) = (state.view.key, &state.view.settings);
    let me = row(state.view.label(key, &settings.name)).avatar(key, &settings.name);
    if settings.invisible {
        me.detail(tr!("Invisible")).button(button(tr!("Enter the hall"), Setting::Invisible(false)))
    } else {
        let leave = button(tr!("Leave the hall"), Setting::Invisible(true));
        me.detail(tr!("Visible nearby")).tone(Tone::Good).button(leave)
    }
}

fn problem(state: &State) -> Option<Block> {
    let problem = state.view.problems.first()?;
    let (headline, particulars) = words::problem(problem);
    let remedy = (*problem == Problem::SameKey).then(network::renew_key);
    let dismiss = button(tr!("Dismiss"), Command::DismissProblem);
    Some(banner(Tone::Bad, headline).detail(particulars).buttons(remedy).button(dismiss))
}
