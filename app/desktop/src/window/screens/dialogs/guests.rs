//! Inviting phones: the code, who is asking, and who is in.

use std::time::Duration;

use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::now;
use wuzi_guests::{Attendance, Guest, GuestCommand, GuestsView, Obstacle};
use wuzi_ui::{GuestsUi, MainWindow, Tone};

use crate::window::{
    action::{Action, Dialog, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        faces, guests,
        models::updated,
    },
    words::{self, dotted, when},
};

/// How long it takes to get a phone out and scan. After that, something may be in the way.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(in crate::window::screens) struct Invitation {
    /// A place among the links.
    network: usize,
    entries: Vec<Prompt>,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Invitation>) {
    let ui = window.global::<GuestsUi>();
    ui.on_retried(link.send(GuestCommand::Start));
    ui.on_chose_network(link.call_with(|invitation, _, index: i32| {
        invitation.network = index.try_into().unwrap_or_default()
    }));
    ui.on_toggled_admission(
        link.call(|_, cx| cx.send(GuestCommand::AdmitAll(!cx.guests.admits_all))),
    );
    ui.on_answered(link.call_with(|invitation, cx, answer| {
        cx.send_all(faces::meaning_among(&invitation.entries, &answer))
    }));
    ui.on_renewed(link.call(|_, cx| {
        let question = Prompt::new(Tone::Plain, tr!("Renew the link?"))
            .detail(tr!("The old link and its code let nobody new in. Your guests stay."))
            .answer(tr!("Yes, renew"), GuestCommand::RenewLink)
            .then(Dialog::Guests);
        cx.send(asked(question));
    }));
    ui.on_stopped(link.call(|_, cx| {
        match cx.guests.playing() {
            0 => cx.send_all(vec![GuestCommand::Stop.into(), Action::Close]),
            _ => cx.send(asked(
                Prompt::new(Tone::Plain, tr!("Stop while guests are playing?"))
                    .detail(tr!(
                        "They cannot move until you invite them again, and may lose their games."
                    ))
                    .answer(tr!("Yes, stop"), GuestCommand::Stop),
            )),
        }
    }));
}

fn asked(question: Prompt) -> Dialog {
    Dialog::Question(question.answer(tr!("Cancel"), Dialog::Guests).likely())
}

fn entry(guest: &Guest) -> Prompt {
    let question = Prompt::new(Tone::Plain, tr!("Remove {}?", guest.name))
        .detail(tr!("A game in progress is resigned, and their games and key are deleted from this computer."))
        .answer(tr!("Yes, remove"), GuestCommand::Remove(guest.id))
        .then(Dialog::Guests);
    let attendance = match guest.attendance {
        Attendance::Connected => tr!("Connected"),
        Attendance::Away => tr!("Their page is closed or asleep"),
        Attendance::Gone => tr!("Not here, and may come back"),
    };
    Prompt::new(Tone::Plain, guest.name.to_string())
        .detail(dotted([attendance, when(guest.is_playing, tr!("in a game"))]))
        .answer(tr!("Remove"), asked(question))
        .spoken(tr!("Remove {}", guest.name))
}

fn trouble(guests: &GuestsView) -> Option<Prompt> {
    if let Some((title, detail)) = guests.trouble.as_ref().map(words::guest_trouble) {
        let prompt = Prompt::new(Tone::Bad, title).detail(detail);
        return Some(prompt.answer(tr!("Try again"), GuestCommand::Start));
    }
    let is_certain =
        matches!(guests.obstacles.first()?, Obstacle::NoNetwork | Obstacle::PublicNetwork);
    let causes: Vec<_> = guests.obstacles.iter().map(words::obstacle).collect();
    (is_certain || now() >= guests.since + PATIENCE).then(|| {
        Prompt::new(Tone::Warning, tr!("No phone has got through yet")).detail(causes.join("\n"))
    })
}

impl Adapter for Invitation {
    fn enter(&mut self, cx: &Context) {
        cx.send(GuestCommand::Start);
    }

    fn show(&mut self, cx: &Context) {
        let (ui, guests) = (cx.ui::<GuestsUi>(), &*cx.guests);
        self.network = self.network.min(guests.links.len().saturating_sub(1));
        let link = guests.links.get(self.network);
        let url = link.map(|link| SharedString::from(&link.url)).unwrap_or_default();
        if ui.get_link() != url {
            ui.set_code(link.map(|link| guests::image(&link.code)).unwrap_or_default());
            ui.set_link(url);
        }
        let networks = guests.links.iter().map(|link| slint::format!("{}", link.address.ip()));
        ui.set_networks(updated(ui.get_networks(), networks));
        ui.set_network(self.network as i32);
        ui.set_admits_all(guests.admits_all);
        // Newcomers go last, so that no button moves.
        let admitted = guests.guests.iter();
        let people =
            admitted.clone().map(|guest| (&guest.name, guest.key.map_or(0, |key| key.0[31])));
        let people = people.chain(guests.waiting.iter().map(|knock| (&knock.name, 0)));
        ui.set_people(updated(
            ui.get_people(),
            people.map(|(name, hue)| faces::keyless(name.as_str(), hue)),
        ));
        self.entries =
            admitted.map(entry).chain(guests.waiting.iter().map(guests::admission)).collect();
        ui.set_entries(faces::notices(ui.get_entries(), &self.entries));
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let ui = cx.ui::<GuestsUi>();
        ui.set_trouble(faces::notice(ui.get_trouble(), trouble(&cx.guests).as_ref()));
        Some((cx.guests.since + PATIENCE).since(now())).filter(|wait| !wait.is_zero())
    }
}
