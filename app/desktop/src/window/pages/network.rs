//! The two dialogs for when discovery does not work.

use tr::tr;
use wuzi_client::{Checkup, Command, Finding, Joining, PeerCheck, ServerCheck, Transport, View};
use wuzi_ui::Tone;

use super::{dialogs::Description, settings::interface_row};
use crate::window::{
    blocks::{Block, Button, banner, button, copyable, field, heading, note, row},
    intent::{Dialog, Field, Intent, Page, Submission},
    state::State,
    words::{self, dotted},
};

pub(super) fn join(state: &State) -> Description {
    let view = &*state.view;
    let connect = button(tr!("Connect"), Submission::Join).primary();
    let destination = field(tr!("Their address"), Field::Destination, state, Submission::Join);
    let mut blocks =
        vec![destination.detail(tr!("An invitation, or host:port")).button(connect).focused()];
    blocks.extend(
        state.error_in(Submission::Join).or_else(|| Some(progress(view, view.joining.as_ref()?))),
    );
    blocks.push(heading(tr!("Or let them join you")));
    match view.invitation.as_ref().filter(|invitation| !invitation.ips.is_empty()) {
        Some(invitation) => blocks.extend([
            copyable(tr!("Invitation"), &invitation.to_string()),
            copyable(
                tr!("Your address"),
                &std::net::SocketAddr::new(invitation.ips[0], invitation.port).to_string(),
            ),
            note(tr!("This works wherever a route exists: another subnet, a VPN or IPv6.")),
        ]),
        None => blocks.push(note(tr!("No network is in use")).tone(Tone::Bad)),
    }
    (tr!("Join by address or invitation"), blocks, vec![button(tr!("Close"), Intent::CloseDialog)])
}

fn progress(view: &View, joining: &Joining) -> Block {
    match joining {
        Joining::Trying => banner(Tone::Plain, tr!("Connecting…")),
        Joining::Reached(key) => match view.neighbour(*key) {
            Some(neighbour) => banner(Tone::Good, tr!("{} is now listed nearby.", neighbour.name)),
            None => banner(
                Tone::Warning,
                tr!("That computer answered, but its player is not in the hall."),
            ),
        },
        Joining::UnknownHost => {
            banner(Tone::Bad, tr!("No computer has that name. Try its IP address."))
        }
        Joining::OwnInvitation => {
            banner(Tone::Bad, tr!("That is your own invitation. Send it to the other player."))
        }
        Joining::NoAnswer => banner(Tone::Warning, tr!("No answer yet; still trying")).detail(tr!(
            "Check the address, that Wuzi is running there, and that its firewall allows the port."
        )),
    }
}

pub(super) fn checkup(view: &View) -> Description {
    let blocks = match (&view.checkup, &view.invitation) {
        (Some(checkup), _) => report(checkup),
        (None, Some(_)) => {
            vec![banner(Tone::Plain, tr!("Listening and dialling for a few seconds…"))]
        }
        (None, None) => vec![banner(Tone::Bad, tr!("No network is in use"))],
    };
    let buttons = vec![
        button(tr!("Choose interfaces"), Page::Settings),
        button(tr!("Invitation"), Dialog::Join),
        button(tr!("Check again"), Command::CheckNetwork(None)).enabled(view.checkup.is_some()),
        button(tr!("Close"), Intent::CloseDialog).primary(),
    ];
    (tr!("Check my network"), blocks, buttons)
}

fn report(checkup: &Checkup) -> Vec<Block> {
    let findings = checkup.findings.iter().map(|&finding| {
        let (cause, remedy) = words::finding(finding);
        let tone = if finding.is_fault() { Tone::Bad } else { Tone::Warning };
        banner(tone, cause).detail(remedy).buttons((finding == Finding::SameKey).then(renew_key))
    });
    let mut blocks: Vec<Block> = findings.collect();
    if blocks.is_empty() {
        blocks.push(banner(Tone::Good, tr!("All is well")));
    }
    blocks.extend(checkup.discovery_error.iter().map(|error| note(error).tone(Tone::Bad)));
    let ports = tr!("Port {} (UDP and TCP) for games, 5353 (UDP) for discovery", checkup.port);
    blocks.push(heading(tr!("Network interfaces")).detail(ports));
    blocks.extend(checkup.interfaces.iter().map(interface_row));
    blocks.extend((!checkup.peers.is_empty()).then(|| heading(tr!("Players"))));
    blocks.extend(checkup.peers.iter().map(peer_row));
    blocks.extend(
        checkup.server.iter().flat_map(|server| [heading(tr!("Server")), server_row(server)]),
    );
    blocks
}

pub(super) fn renew_key() -> Button {
    button(tr!("This is the copy"), Intent::from(Command::RenewKey).then(Intent::CloseDialog))
        .primary()
}

fn server_row(server: &ServerCheck) -> Block {
    let answer =
        server.error.as_ref().map_or_else(|| tr!("It answers"), |error| words::api_error(error).0);
    let route = server.proxy.as_ref().map(|proxy| tr!("Through the proxy {}", proxy));
    row(&server.address).detail(dotted([answer, route.unwrap_or_default()]))
}

fn peer_row(peer: &PeerCheck) -> Block {
    let source = if peer.heard { tr!("Heard") } else { tr!("Not heard") };
    let link = match peer.linked {
        Some(Transport::Quic) => tr!("Reached over UDP"),
        Some(Transport::Tcp) => tr!("Reached over TCP"),
        None => tr!("No answer"),
    };
    let addresses = peer.addresses.iter().map(ToString::to_string);
    let name = peer.name.as_ref().map_or_else(|| tr!("Unknown player"), ToString::to_string);
    row(name).detail(dotted([source, link].into_iter().chain(addresses)))
}
