//! What is asked of the player and what they wait for. It follows them from screen to screen.

use tr::tr;
use wuzi_client::{
    ArchiveCommand, Command, GameView, OnlineCommand, OnlineView, Problem, Reach, View,
    lobby::Seek, now,
};
use wuzi_protocol::{Command as NodeCommand, Name, PlayerKey, Purpose, Request, Status};
use wuzi_rules::Seat;
use wuzi_ui::Tone;

use super::event_notices;
use crate::window::{
    action::{Dialog, Prompt, Screen},
    common::{adapter::Context, guests, members},
    navigation::{awaits_online_rematch, is_playing, online_challenges, signed_game},
    words::{self, dotted, when},
};

/// The most pressing first.
pub(super) fn all(cx: &Context) -> Vec<Prompt> {
    let view = &*cx.view;
    let on_screen =
        if let Screen::Signed(game) = cx.screen { signed_game(view, game) } else { None };
    // A rematch is arranged on the result's own card.
    let is_elsewhere = |(_, request): &&(PlayerKey, Request)| {
        on_screen.is_none_or(|table| request.purpose != Purpose::Rematch(table.game.id))
    };
    let requests = view
        .hall
        .requests
        .iter()
        .filter(is_elsewhere)
        .map(|(peer, asked)| request(view, *peer, asked));
    let is_on_card = |seek: &Seek| {
        on_screen.is_some_and(|table| {
            table.is_rematch_offered
                && table.game.header.players.iter().any(|it| it.name.as_str() == seek.username)
        })
    };
    let challenges = online_challenges(view).filter(|seek| !is_on_card(seek));
    let requests = requests.chain(challenges.map(challenge));
    let is_in_dialog = matches!(cx.dialog, Some(Dialog::ChangePassword | Dialog::DeleteAccount));
    let of_events = event_notices::calls(cx)
        .chain(event_notices::for_director(cx))
        .chain(event_notices::alarms(cx));
    let knocks = cx.guests.waiting.iter().filter(|_| !matches!(cx.dialog, Some(Dialog::Guests)));
    let others = [
        view.hall
            .asking
            .as_ref()
            .filter(is_elsewhere)
            .map(|(peer, asked)| asking(view, *peer, asked)),
        waiting(view),
        cx.unseen.and_then(|game| ended(signed_game(view, game)?)),
        online_error(&view.online).filter(|_| !is_in_dialog),
        search(&view.online)
            .filter(|_| !on_screen.is_some_and(|table| awaits_online_rematch(view, table))),
        problem(view),
        importing(view),
        deleted(view).filter(|_| cx.screen == Screen::Games),
    ];
    let pressing = requests
        .chain(game_elsewhere(view, cx.screen))
        .chain(of_events)
        .chain(knocks.map(guests::admission));
    pressing.chain(others.into_iter().flatten()).collect()
}

fn label(view: &View, key: PlayerKey) -> String {
    view.neighbour(key).map(|neighbour| view.label(key, &neighbour.name)).unwrap_or_default()
}

fn request(view: &View, peer: PlayerKey, request: &Request) -> Prompt {
    let name = label(view, peer);
    let title = match request.purpose {
        Purpose::Challenge | Purpose::QuickMatch => tr!("{} challenges you", name),
        Purpose::JoinRoom => tr!("{} asks to join your room", name),
        Purpose::Rematch(_) => tr!("{} asks for a rematch", name),
    };
    let has_new_key = view.neighbour(peer).is_some_and(|neighbour| neighbour.has_new_key);
    Prompt::new(Tone::Good, title)
        .detail(dotted([
            when(has_new_key, tr!("New key: may not be the player you know")),
            words::terms(&request.terms),
            words::part(&request.terms, request.asker_seat.map(Seat::other)),
        ]))
        .answer(tr!("Decline"), NodeCommand::Decline(peer))
        .spoken(tr!("Decline {}", name))
        .answer(tr!("Accept"), NodeCommand::Accept(peer))
        .spoken(tr!("Accept {}", name))
        .likely()
}

fn challenge(seek: &Seek) -> Prompt {
    let name = Name::fitted(&seek.username);
    let rating = seek.rating.map(|it| tr!("Rating {}", members::rating(it.rating, it.provisional)));
    Prompt::new(Tone::Good, tr!("{} challenges you online", name))
        .detail(dotted([
            members::terms_of(seek),
            words::part(&seek.terms, Some(Seat::Second)),
            rating.unwrap_or_default(),
        ]))
        .answer(tr!("Decline"), OnlineCommand::Decline(seek.ticket))
        .spoken(tr!("Decline {}", name))
        .answer(tr!("Accept"), members::accept(seek))
        .spoken(tr!("Accept {}", name))
        .likely()
}

fn game_elsewhere(view: &View, screen: Screen) -> Option<Prompt> {
    let mut games = view.tables.iter().filter(|table| is_playing(table)).map(|table| &table.game);
    let game = games.find(|game| screen != Screen::Signed(game.id))?;
    let opponent = &game.header.players[game.seat?.other()].name;
    let prompt = match game.is_my_turn() {
        true => Prompt::new(Tone::Bad, tr!("Your move against {}", opponent)),
        false => Prompt::new(Tone::Plain, tr!("Your game against {} goes on", opponent)),
    };
    Some(prompt.answer(tr!("Return"), Screen::Signed(game.id)))
}

fn ended(table: &GameView) -> Option<Prompt> {
    let game = Some(&table.game).filter(|game| game.is_settled)?;
    let opponent = &game.header.players[game.seat?.other()].name;
    let title = match table.is_rematch_offered {
        true => tr!("{} asks for a rematch", opponent),
        false => tr!("Your game against {} is over", opponent),
    };
    let prompt = Prompt::new(Tone::Warning, title)
        .detail(dotted([words::verdict(game, game.seat)?, words::reason(game.outcome?.reason)]))
        .answer(tr!("Dismiss"), NodeCommand::Leave(game.id));
    Some(prompt.answer(tr!("See the result"), Screen::Signed(game.id)))
}

fn asking(view: &View, peer: PlayerKey, request: &Request) -> Prompt {
    Prompt::new(Tone::Good, tr!("Waiting for {} to answer…", label(view, peer)))
        .detail(dotted([
            words::terms(&request.terms),
            words::part(&request.terms, request.asker_seat),
        ]))
        .answer(tr!("Cancel"), NodeCommand::Withdraw)
}

fn waiting(view: &View) -> Option<Prompt> {
    let prompt = |title| Prompt::new(Tone::Good, title);
    Some(match &view.hall.status {
        _ if view.hall.asking.is_some() => return None,
        Status::Seeking(terms) => prompt(tr!("Looking for an opponent…"))
            .detail(dotted([
                words::clock(now().since(view.hall.seeking_since)),
                words::terms(terms),
            ]))
            .answer(tr!("Cancel"), NodeCommand::Withdraw),
        Status::Hosting { room, terms, .. } => prompt(tr!("Room {} is open", room))
            .detail(words::terms(terms))
            .answer(tr!("Close the room"), NodeCommand::Withdraw),
        Status::Playing(_) if !view.tables.iter().any(|table| table.game.is_running) => {
            prompt(tr!("Starting the game…"))
        }
        Status::Watching(game) if signed_game(view, *game).is_none() => {
            prompt(tr!("Fetching the game…")).answer(tr!("Cancel"), NodeCommand::Leave(*game))
        }
        _ => return None,
    })
}

fn search(online: &OnlineView) -> Option<Prompt> {
    let search = online.search.as_ref()?;
    let prompt = match &search.friend {
        _ if search.is_retrying => {
            Prompt::new(Tone::Warning, tr!("The server does not answer; still trying"))
        }
        _ if search.accepts.is_some() && search.ticket.is_none() => {
            Prompt::new(Tone::Good, tr!("Starting the game…"))
        }
        Some(friend) if online.lobby.reach == Reach::OldServer => {
            Prompt::new(Tone::Good, tr!("Waiting for {} to ask for you too…", friend))
        }
        Some(friend) => Prompt::new(Tone::Good, tr!("Waiting for {} to answer…", friend)),
        None => Prompt::new(Tone::Good, tr!("Looking for an opponent online…")),
    };
    let detail =
        dotted([words::clock(now().since(search.since)), words::online_terms(&search.terms)]);
    Some(prompt.detail(detail).answer(tr!("Cancel"), OnlineCommand::CancelSearch))
}

fn online_error(online: &OnlineView) -> Option<Prompt> {
    let (what, remedy) = words::api_error(online.error.as_ref()?);
    Some(
        Prompt::new(Tone::Bad, what)
            .detail(remedy)
            .answer(tr!("Dismiss"), OnlineCommand::DismissError),
    )
}

fn problem(view: &View) -> Option<Prompt> {
    let problem = view.problems.first()?;
    let (headline, particulars) = words::problem(problem);
    let mut prompt = Prompt::new(Tone::Bad, headline).detail(particulars);
    if *problem == Problem::SameKey {
        prompt = prompt.answer(tr!("This is the copy"), Command::RenewKey);
    }
    Some(prompt.answer(tr!("Dismiss"), Command::DismissProblem))
}

fn importing(view: &View) -> Option<Prompt> {
    let Some((done, found)) = view.archive.importing else {
        return view.archive.is_opening.then(|| Prompt::new(Tone::Plain, tr!("Opening…")));
    };
    let prompt =
        Prompt::new(Tone::Good, tr!("Importing…")).detail(tr!("{} of {} games", done, found));
    Some(prompt.answer(tr!("Cancel"), ArchiveCommand::CancelImport))
}

fn deleted(view: &View) -> Option<Prompt> {
    let count = Some(view.archive.deleted.len()).filter(|&count| count > 0)?;
    let prompt = Prompt::new(Tone::Plain, tr!("{n} game deleted" | "{n} games deleted" % count));
    Some(
        prompt
            .detail(tr!("You can undo this until you quit Wuzi."))
            .answer(tr!("Undo delete"), ArchiveCommand::Undelete),
    )
}
