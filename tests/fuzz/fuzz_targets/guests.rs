//! A guest's player carries out whatever a page orders, a message to a line, and goes on answering.
#![no_main]

use std::{
    cell::RefCell,
    sync::{Arc, mpsc},
    time::Duration,
};

use wuzi_client::{Client, Host, Options, Profile, Update, View};
use wuzi_guests::Request;

struct Guest {
    client: Client,
    view: Arc<View>,
    updates: mpsc::Receiver<Update>,
    _folder: tempfile::TempDir,
}

impl Guest {
    fn start() -> Self {
        let (folder, (sender, updates)) = (tempfile::tempdir().unwrap(), mpsc::channel());
        let profile = Profile::open(Some(folder.path()), None).unwrap();
        let publish = move |update| _ = sender.send(update);
        let (client, view) =
            Host::start().unwrap().add(profile, Options::loopback(), publish).unwrap();
        Self { client, view, updates, _folder: folder }
    }

    fn hear(&mut self, message: &[u8]) {
        let Ok(Request::Order(order)) = serde_json::from_slice(message) else { return };
        order.commands(&self.view).into_iter().flatten().for_each(|it| self.client.send(it));
        while !self.client.is_current(&self.view) {
            if let Update::View(view) = self.updates.recv_timeout(Duration::from_secs(60)).unwrap()
            {
                self.view = view;
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|lines: &[u8]| {
    thread_local!(static GUEST: RefCell<Guest> = RefCell::new(Guest::start()));
    GUEST.with_borrow_mut(|guest| lines.split(|&byte| byte == b'\n').for_each(|it| guest.hear(it)));
});
