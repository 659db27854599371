use tr::tr;
use wuzi_client::{OnlineCommand, OnlineView, ServerAddress, now};
use wuzi_protocol::{
    Name,
    api::{MatchRecord, PlayerRating},
};
use wuzi_ui::Tone;

use super::dialogs::Description;
use crate::window::{
    blocks::{Block, banner, button, choices, field, heading, note, row},
    intent::{Dialog, Draft, Field, Intent, Submission, TermsFor},
    state::State,
    words::{self, dotted, when},
};

pub(super) fn page(state: &State) -> Vec<Block> {
    let online = &state.view.online;
    let mut blocks = if online.is_logged_in { lobby(state) } else { log_in(state) };
    let plain =
        || note(tr!("This connection is not encrypted. Use it only on a network that you trust."));
    let server = if online.is_logged_in { &online.server } else { state.typed(Field::Server) };
    if server.parse::<ServerAddress>().is_ok_and(|address| address.is_plain()) {
        blocks.push(plain().tone(Tone::Warning));
    }
    if online.is_logged_in {
        blocks.extend(history(online));
        blocks.extend(leaderboard(online));
    }
    blocks
}

/// The search, which follows the player from page to page.
pub(super) fn search_banner(online: &OnlineView) -> Option<Block> {
    let search = online.search.as_ref()?;
    let (tone, title) = match &search.friend {
        _ if search.is_retrying => (Tone::Warning, tr!("The server does not answer; still trying")),
        Some(friend) => (Tone::Good, tr!("Waiting for {} to name you too…", friend)),
        None => (Tone::Good, tr!("Looking for an opponent online…")),
    };
    let detail =
        dotted([words::clock(now().since(search.since)), words::online_terms(&search.terms)]);
    Some(
        banner(tone, title)
            .detail(detail)
            .button(button(tr!("Cancel"), OnlineCommand::CancelSearch)),
    )
}

pub(super) fn error_banner(online: &OnlineView) -> Option<Block> {
    let (what, remedy) = words::api_error(online.error.as_ref()?);
    Some(
        banner(Tone::Bad, what)
            .detail(remedy)
            .button(button(tr!("Dismiss"), OnlineCommand::DismissError)),
    )
}

pub(super) fn account_dialog(state: &State, is_deleting: bool) -> Description {
    let submission =
        if is_deleting { Submission::DeleteAccount } else { Submission::ChangePassword };
    let mut blocks =
        vec![field(tr!("Password"), Field::Password, state, submission).secret().focused()];
    let (title, confirm) = if is_deleting {
        blocks.insert(
            0,
            note(tr!("Your name, rating and history on this server are removed for good."))
                .tone(Tone::Bad),
        );
        (tr!("Delete your account?"), tr!("Delete for good"))
    } else {
        let new = field(tr!("New password"), Field::NewPassword, state, submission);
        blocks.push(new.secret().detail(tr!("At least 8 characters")));
        (tr!("Change password"), tr!("Save"))
    };
    blocks.extend(error_banner(&state.view.online));
    let confirm = button(confirm, submission).primary().enabled(!state.view.online.is_busy);
    (title, blocks, vec![button(tr!("Cancel"), Intent::CloseDialog), confirm])
}

fn log_in(state: &State) -> Vec<Block> {
    let is_busy = state.view.online.is_busy;
    let entry = |title, which| field(title, which, state, Submission::LogIn);
    let buttons = [
        button(tr!("Log in"), Submission::LogIn).primary(),
        button(tr!("Register"), Submission::Register),
    ];
    vec![
        heading(tr!("Play over the internet")),
        note(tr!(
            "Wuzi has no central server. Ask your club or a friend for the address of theirs."
        )),
        entry(tr!("Server"), Field::Server).detail("wuzi.example.org"),
        entry(tr!("Name"), Field::Username),
        entry(tr!("Password"), Field::Password).secret().detail(tr!("At least 8 characters")),
        choices(" ", buttons.map(|button| button.enabled(!is_busy)))
            .detail(when(is_busy, tr!("Connecting…"))),
    ]
}

fn rating(standing: &PlayerRating) -> String {
    let rating = format!("{}{}", standing.rating, if standing.provisional { "?" } else { "" });
    dotted([tr!("Rating {}", rating), tr!("{n} rated game" | "{n} rated games" % standing.games)])
}

fn lobby(state: &State) -> Vec<Block> {
    let (online, wanted) = (&state.view.online, state.view.settings.online_terms);
    let name = Name::fitted(&online.username);
    let me = row(name.as_str()).avatar(state.view.key, &name);
    let draft = Draft { purpose: TermsFor::Online, is_detailed: false, terms: wanted, seat: None };
    let find =
        button(tr!("Find opponent"), Submission::Search).primary().enabled(online.search.is_none());
    vec![
        heading(tr!("Online")).detail(&online.server).button(
            button(words::online_terms(&wanted), Dialog::Terms(draft))
                .spoken(tr!("Change the terms: {}", words::online_terms(&wanted))),
        ),
        field(tr!("Friend"), Field::Friend, state, Submission::Search)
            .detail(tr!("Leave empty for anyone, or name each other"))
            .button(find),
        me.detail(online.standing.as_ref().map(rating).unwrap_or_default()).buttons([
            button(tr!("Change password"), Dialog::ChangePassword),
            button(tr!("Delete account"), Dialog::DeleteAccount),
            button(tr!("Log out"), OnlineCommand::LogOut),
        ]),
    ]
}

fn empty(online: &OnlineView, text: String) -> Block {
    note(match online.standing {
        Some(_) => text,
        None if online.is_busy => tr!("Loading…"),
        None => tr!("Not available until the server answers."),
    })
}

fn history(online: &OnlineView) -> Vec<Block> {
    let refresh = button(tr!("Refresh"), OnlineCommand::Refresh).enabled(!online.is_busy);
    let mut blocks = vec![heading(tr!("History")).button(refresh)];
    blocks.extend(online.history.iter().map(record));
    if online.history.is_empty() {
        blocks.push(empty(online, tr!("Your finished games will be listed here.")));
    }
    blocks.extend(
        online
            .has_more_history
            .then(|| note("").button(button(tr!("Show older"), OnlineCommand::MoreHistory))),
    );
    blocks
}

fn record(record: &MatchRecord) -> Block {
    let name = if record.opponent.is_empty() {
        tr!("a deleted account")
    } else {
        Name::fitted(&record.opponent).to_string()
    };
    let title = words::result_against(
        &name,
        record.winner.map(|winner| winner == record.colour),
        record.reason,
    );
    let detail = dotted([
        words::reason(record.reason),
        record.rating.map(words::rating_change).unwrap_or_default(),
    ]);
    let download = button(tr!("Download"), OnlineCommand::Download(record.game))
        .spoken(tr!("Download: {}", title));
    row(title).stone(record.colour).detail(detail).aside(words::date(record.date)).button(download)
}

fn leaderboard(online: &OnlineView) -> Vec<Block> {
    let place = |(place, leader): (u32, &PlayerRating)| {
        row(format!("{place}. {}", Name::fitted(&leader.username))).detail(rating(leader))
    };
    let (unranked, ranked): (Vec<_>, Vec<_>) =
        online.leaderboard.iter().partition(|leader| leader.provisional);
    let mut blocks = vec![heading(tr!("Leaderboard"))];
    blocks.extend((1..).zip(ranked).map(place));
    if !unranked.is_empty() {
        blocks.push(note(tr!("Not ranked until they have played more:")));
    }
    let apart =
        |player: &PlayerRating| row(Name::fitted(&player.username).as_str()).detail(rating(player));
    blocks.extend(unranked.into_iter().map(apart));
    blocks.extend(
        online
            .leaderboard
            .is_empty()
            .then(|| empty(online, tr!("Nobody has played a rated game yet."))),
    );
    blocks
}
