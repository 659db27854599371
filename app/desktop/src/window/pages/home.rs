use tr::tr;
use wuzi_client::{Command, GameRef, LocalCommand, Mismatch, Neighbour, Setting, View};
use wuzi_protocol::{Command as NodeCommand, Status, Terms};
use wuzi_rules::{Setup, TimeControl};
use wuzi_ui::Tone;

use super::{archive::signed_row, terms::seat_words};
use crate::window::{
    blocks::{Block, Button, banner, button, heading, note, row, tiles},
    intent::{Dialog, Draft, Intent, Page, TermsFor},
    state::State,
    words::{self, dotted, when},
};

const RECENT_GAMES: usize = 5;

pub(super) fn page(state: &State) -> Vec<Block> {
    let view = &*state.view;
    let mut blocks = vec![tiles(starts(state))];
    let unfinished = view.tables.iter().map(|t| &t.game).filter(|game| !game.is_final);
    let unfinished = unfinished.filter_map(|game| {
        let (seat, opponent) = (game.seat?, &game.header.players[game.seat?.other()]);
        let standing =
            game.outcome.map_or_else(|| tr!("In progress"), |end| words::reason(end.reason));
        let row = row(tr!("Against {}", opponent.name)).stone(game.position.game.colour_of(seat));
        Some(row.detail(standing).button(button(tr!("Return"), Page::Table(game.id)).primary()))
    });
    blocks.extend(unfinished);
    blocks.extend(nearby(state));
    blocks.push(heading(tr!("Recent")));
    let kept = view
        .finished
        .iter()
        .rev()
        .filter(|game| !view.archive.deleted.contains(&GameRef::Signed(game.game)));
    blocks.extend(kept.take(RECENT_GAMES).map(signed_row));
    if !view.is_finished_listed {
        blocks.push(note(tr!("Loading…")));
    } else if view.finished.is_empty() {
        blocks.push(note(tr!("Your finished network games will be listed here.")));
    }
    blocks
}

fn starts(state: &State) -> [Button; 4] {
    let view = &state.view;
    let last = |is_against_computer| {
        view.local.as_ref().filter(|local| local.computer().is_some() == is_against_computer)
    };
    let resume = |label: String, is_against_computer| {
        let local =
            last(is_against_computer).filter(|local| local.end().is_none() && local.can_undo())?;
        Some(
            button(label, Page::Local)
                .spoken(tr!("Continue from move {}", local.game().moves().len())),
        )
    };
    let local = resume(tr!("Two players"), false).unwrap_or_else(|| {
        let terms = last(false).map(|local| (local.game().setup(), local.clock()));
        let (setup, clock) = terms.unwrap_or((Setup::default(), TimeControl::None));
        button(tr!("Two players"), Intent::from(LocalCommand::New(setup, clock)).then(Page::Local))
            .spoken(tr!("Take turns on this computer"))
    });
    let computer = resume(tr!("Play the computer"), true).unwrap_or_else(|| {
        button(tr!("Play the computer"), Dialog::Terms(Draft::against_computer(state)))
            .spoken(tr!("Eight levels, with hints"))
    });
    let room = Draft {
        purpose: TermsFor::Room,
        is_detailed: false,
        terms: view.settings.terms,
        seat: state.hall_seat(),
    };
    let in_hall = !view.settings.invisible;
    [
        local,
        computer,
        button(tr!("Quick match"), NodeCommand::Seek(Terms::default()))
            .spoken(tr!("Play whoever else is looking"))
            .enabled(in_hall),
        button(tr!("Open a room"), Dialog::Terms(room))
            .spoken(tr!("Set the terms and wait"))
            .enabled(in_hall),
    ]
}

fn nearby(state: &State) -> Vec<Block> {
    let view = &*state.view;
    if view.settings.invisible {
        let enter = button(tr!("Become visible"), Setting::Invisible(false)).primary();
        let outside = banner(Tone::Plain, tr!("You are outside the hall"));
        return vec![
            heading(tr!("Nearby")),
            outside.detail(tr!("Nobody can see you, and you see nobody.")).button(enter),
        ];
    }
    let draft = Draft {
        purpose: TermsFor::Challenges,
        is_detailed: false,
        terms: view.settings.terms,
        seat: state.hall_seat(),
    };
    let terms = dotted([words::terms(&draft.terms), seat_words(draft.seat)]);
    let change = button(&terms, Dialog::Terms(draft)).spoken(tr!("Change the terms: {}", terms));
    let count =
        when(!view.nearby.is_empty(), tr!("{n} player" | "{n} players" % view.nearby.len()));
    let mut blocks = vec![heading(tr!("Nearby")).detail(count).button(change)];
    blocks.extend(view.nearby.iter().map(|neighbour| neighbour_row(view, neighbour)));
    if view.nearby.is_empty() {
        let hint = tr!("Anyone who starts Wuzi on this network appears here at once.");
        blocks.push(row(tr!("Looking for players…")).detail(hint));
    }
    if let Some(other) = view.alternative_to(&view.settings.name) {
        let rename = button(tr!("Use {}", other), Setting::Name(other));
        blocks.push(
            note(tr!("Someone nearby also uses your nickname.")).tone(Tone::Warning).button(rename),
        );
    }
    blocks.push(note(tr!("Someone missing?")).buttons([
        button(
            tr!("Check my network"),
            Intent::from(Command::CheckNetwork(None)).then(Dialog::Checkup),
        ),
        button(tr!("Join by address or invitation"), Dialog::Join),
    ]));
    blocks
}

fn neighbour_row(view: &View, neighbour: &Neighbour) -> Block {
    let (key, label) = (neighbour.key, view.label(neighbour.key, &neighbour.name));
    let challenge =
        button(tr!("Challenge"), Intent::Challenge(key)).spoken(tr!("Challenge {}", label));
    let (status, action) = match &neighbour.status {
        Ok(Status::Free) => (tr!("Free"), Some(challenge)),
        Ok(Status::Watching(_)) => (tr!("Watching a game"), Some(challenge)),
        Ok(Status::Seeking(terms)) => (
            dotted([tr!("Seeking a game"), words::terms(terms)]),
            Some(
                button(tr!("Join"), NodeCommand::Seek(*terms))
                    .primary()
                    .spoken(tr!("Join {}", label)),
            ),
        ),
        Ok(Status::Hosting { room, terms, host_seat }) => (
            dotted([
                tr!("Room {}", room),
                words::terms(terms),
                seat_words(Some(host_seat.other())),
            ]),
            Some(
                button(tr!("Join"), NodeCommand::JoinRoom(key))
                    .primary()
                    .spoken(tr!("Join {}", label)),
            ),
        ),
        Ok(Status::Playing(Some(table))) => (
            dotted([
                tr!("Playing {}", view.label(table.opponent, &table.opponent_name)),
                words::terms(&table.terms),
            ]),
            (table.opponent != view.key).then(|| {
                button(tr!("Watch"), NodeCommand::Watch(key)).spoken(tr!("Watch {}", label))
            }),
        ),
        Ok(Status::Playing(None)) => (tr!("Playing a private game"), None),
        Err(Mismatch::TheyNeedUpdate) => (tr!("Needs an update to play with you"), None),
        Err(Mismatch::WeNeedUpdate) => {
            (tr!("Has a newer Wuzi: you need an update to play them"), None)
        }
    };
    let is_asked = view.hall.asking.as_ref().is_some_and(|(peer, _)| *peer == key);
    let is_asking = view.hall.requests.iter().any(|(peer, _)| *peer == key);
    let detail = dotted([
        when(neighbour.has_new_key, tr!("New key: may not be the player you know")),
        when(neighbour.is_bot, tr!("Computer")),
        status,
        words::record(neighbour.record),
    ]);
    let tone = if neighbour.has_new_key || neighbour.status.is_err() {
        Tone::Warning
    } else {
        Tone::Plain
    };
    let more = button("…", Dialog::Person(key, neighbour.name.clone()))
        .spoken(tr!("More about {}", label));
    let action = action.map(|action| action.enabled(!is_asked && !is_asking));
    row(&label).avatar(key, &neighbour.name).detail(detail).tone(tone).buttons(action).button(more)
}
