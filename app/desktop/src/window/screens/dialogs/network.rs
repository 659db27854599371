//! The two dialogs for when discovery does not work.

use std::net::SocketAddr;

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{
    BadDestination, Checkup, Command, Finding, Joining, PeerCheck, ServerCheck, Transport, View,
};
use wuzi_ui::{Fact, MainWindow, NetworkUi, Tone};

use crate::window::{
    action::{Action, Dialog, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        faces,
        models::updated,
    },
    words::{self, dotted},
};

#[derive(Default)]
pub(in crate::window::screens) struct Network {
    /// What came of the last address that was typed here.
    attempt: Option<Result<(), BadDestination>>,
    findings: Vec<Prompt>,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Network>) {
    let ui = window.global::<NetworkUi>();
    ui.on_checked(link.send(Dialog::Checkup));
    ui.on_invited(link.send(Dialog::Join));
    ui.on_answered(link.call_with(|network, cx, answer| {
        cx.send_all(faces::meaning_among(&network.findings, &answer))
    }));
    ui.on_joined(link.call(|network, cx| {
        let destination = cx.ui::<NetworkUi>().get_destination().parse();
        network.attempt = Some(destination.map(|destination| cx.send(Command::Join(destination))));
    }));
}

impl Adapter for Network {
    fn enter(&mut self, cx: &Context) {
        self.attempt = None;
        if let Some(Dialog::Checkup) = cx.dialog {
            cx.send(Command::CheckNetwork(None));
        }
    }

    fn show(&mut self, cx: &Context) {
        let (ui, view) = (cx.ui::<NetworkUi>(), &*cx.view);
        let invitation = view.invitation.as_ref().and_then(|invitation| {
            Some((
                invitation.to_string(),
                SocketAddr::new(*invitation.ips.first()?, invitation.port).to_string(),
            ))
        });
        let (invitation, address) = invitation.unwrap_or_default();
        ui.set_invitation(invitation.into());
        ui.set_address(address.into());
        let progress = self.attempt.as_ref().and_then(|attempt| match attempt {
            Ok(()) => Some(progress(view, view.joining.as_ref()?)),
            Err(_) if ui.get_destination().contains("://") => Some(Prompt::new(
                Tone::Bad,
                tr!("This looks like a server's link. Paste it under Online."),
            )),
            Err(error) => Some(refusal(error)),
        });
        ui.set_progress(faces::notice(ui.get_progress(), progress.as_ref()));

        self.findings = match (&view.checkup, &view.invitation) {
            (Some(checkup), _) => findings(checkup),
            (None, Some(_)) => {
                vec![Prompt::new(Tone::Plain, tr!("Listening and dialling for a few seconds…"))]
            }
            (None, None) => vec![Prompt::new(Tone::Bad, tr!("No network is in use"))],
        };
        ui.set_findings(faces::notices(ui.get_findings(), &self.findings));
        ui.set_facts(updated(
            ui.get_facts(),
            view.checkup.iter().flat_map(|checkup| facts(checkup)),
        ));
        ui.set_is_checked(view.checkup.is_some());
    }
}

fn refusal(error: &BadDestination) -> Prompt {
    Prompt::new(
        Tone::Bad,
        match error {
            BadDestination::Invitation => {
                tr!("This invitation is incomplete. Copy all of it again.")
            }
            BadDestination::Address => {
                tr!("Paste an invitation, or type an address such as 192.168.1.20:29455.")
            }
        },
    )
}

fn progress(view: &View, joining: &Joining) -> Prompt {
    match joining {
        Joining::Trying => Prompt::new(Tone::Plain, tr!("Connecting…")),
        Joining::Reached(key) => match view.neighbour(*key) {
            Some(neighbour) => Prompt::new(Tone::Good, tr!("{} is now listed nearby.", neighbour.name)),
            None => Prompt::new(Tone::Warning, tr!("That computer answered, but its player is not in the hall.")),
        },
        Joining::UnknownHost => Prompt::new(Tone::Bad, tr!("No computer has that name. Try its IP address.")),
        Joining::OwnInvitation => Prompt::new(Tone::Bad, tr!("That is your own invitation. Send it to the other player.")),
        Joining::NoAnswer => Prompt::new(Tone::Warning, tr!("No answer yet; still trying"))
            .detail(tr!("Check the address, that Wuzi is running there, and that its firewall allows the port.")),
    }
}

fn findings(checkup: &Checkup) -> Vec<Prompt> {
    let finding = |&finding: &Finding| {
        let (cause, remedy) = words::finding(finding);
        let prompt = Prompt::new(if finding.is_fault() { Tone::Bad } else { Tone::Warning }, cause)
            .detail(remedy);
        match finding {
            Finding::SameKey => {
                prompt.answer(tr!("This is the copy"), Command::RenewKey).then(Action::Close)
            }
            _ => prompt,
        }
    };
    let well = checkup.findings.is_empty().then(|| Prompt::new(Tone::Good, tr!("All is well")));
    let error = checkup.discovery_error.iter().map(|error| Prompt::new(Tone::Bad, error.clone()));
    checkup.findings.iter().map(finding).chain(well).chain(error).collect()
}

fn facts(checkup: &Checkup) -> impl Iterator<Item = Fact> {
    let ports = (
        tr!("Ports"),
        tr!("Port {} (UDP and TCP) for games, 5353 (UDP) for discovery", checkup.port),
    );
    let interfaces = checkup
        .interfaces
        .iter()
        .map(|interface| (interface.name.clone(), words::interface(interface)));
    let all = checkup
        .peers
        .iter()
        .map(peer)
        .chain(checkup.server.iter().map(server))
        .chain([ports])
        .chain(interfaces);
    all.map(|(title, detail)| Fact { title: title.into(), detail: detail.into() })
}

fn server(server: &ServerCheck) -> (String, String) {
    let answer =
        server.error.as_ref().map_or_else(|| tr!("It answers"), |error| words::api_error(error).0);
    let route = server.proxy.as_ref().map(|proxy| tr!("Through the proxy {}", proxy));
    (server.address.clone(), dotted([answer, route.unwrap_or_default()]))
}

fn peer(peer: &PeerCheck) -> (String, String) {
    let source = if peer.heard { tr!("Heard") } else { tr!("Not heard") };
    let link = match peer.linked {
        Some(Transport::Quic) => tr!("Reached over UDP"),
        Some(Transport::Tcp) => tr!("Reached over TCP"),
        None => tr!("No answer"),
    };
    let name = peer.name.as_ref().map_or_else(|| tr!("Unknown player"), ToString::to_string);
    (name, dotted([source, link].into_iter().chain(peer.addresses.iter().map(ToString::to_string))))
}
