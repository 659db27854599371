//! Two guests' players carry out whatever their pages order, and go on answering. Each line is a
//! message, from one page and the other in turn.
#![no_main]

use std::{
    cell::RefCell,
    mem::ManuallyDrop,
    sync::{Arc, mpsc},
    time::Duration,
};

use wuzi_client::{Client, Host, Options, Profile, Update, View};
use wuzi_guests::Request;

struct Guest {
    /// By the time that this thread's locals are dropped, Tokio's own are gone.
    client: ManuallyDrop<Client>,
    view: Arc<View>,
    updates: mpsc::Receiver<Update>,
    _folder: tempfile::TempDir,
}

impl Guest {
    fn pair() -> [Self; 2] {
        let host = Host::start().unwrap();
        [(); 2].map(|()| {
            let (folder, (sender, updates)) = (tempfile::tempdir().unwrap(), mpsc::channel());
            let profile = Profile::open(Some(folder.path()), None).unwrap();
            let options = Options { guest_of: "fuzz".parse().ok(), ..Options::loopback() };
            let publish = move |update| _ = sender.send(update);
            let (client, view) = host.add(profile, options, publish).unwrap();
            Self { client: ManuallyDrop::new(client), view, updates, _folder: folder }
        })
    }

    fn hear(&mut self, message: &str) {
        while let Ok(update) = self.updates.try_recv() {
            self.take(update);
        }
        let Ok(Request::Order(order)) = serde_json::from_str(&self.filled_in(message)) else {
            return;
        };
        order.commands(&self.view).into_iter().flatten().for_each(|it| self.client.send(it));
        while !self.client.is_current(&self.view) {
            self.take(self.updates.recv_timeout(Duration::from_secs(60)).unwrap());
        }
    }

    fn take(&mut self, update: Update) {
        if let Update::View(view) = update {
            self.view = view;
        }
    }

    /// `@` stands for the other's key, `#` for their game and `%` for its turn, which no fuzzer
    /// would guess.
    fn filled_in(&self, message: &str) -> String {
        let peer = self.view.nearby.first().map_or(self.view.key, |other| other.key);
        let message = message.replace('@', &peer.to_string());
        let Some(game) = self.view.tables.last().map(|table| &table.game) else { return message };
        message.replace('#', &game.id.to_string()).replace('%', &game.position.seq.to_string())
    }
}

libfuzzer_sys::fuzz_target!(|lines: &str| {
    thread_local!(static GUESTS: RefCell<[Guest; 2]> = RefCell::new(Guest::pair()));
    for (place, line) in lines.lines().enumerate() {
        GUESTS.with_borrow_mut(|guests| guests[place % 2].hear(line));
    }
});
