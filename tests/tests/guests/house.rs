use std::{
    io::{Read, Write},
    net::TcpStream,
    path::Path,
    sync::{Arc, mpsc},
};

use tempfile::TempDir;
use wuzi_client::Options;
use wuzi_guests::{GuestCommand, Guests, GuestsView, Inviter, Setup};
use wuzi_protocol::Terms;
use wuzi_tests::{PATIENCE, Page};

/// A host on loopback, with no player of their own.
pub struct House {
    pub guests: Guests,
    pub view: Arc<GuestsView>,
    views: mpsc::Receiver<Arc<GuestsView>>,
    pub folder: TempDir,
}

impl House {
    /// As a launch leaves it.
    pub fn launch(folder: TempDir, setup: impl FnOnce(&Path) -> Setup) -> Self {
        let inviter = Inviter::alone("ada".parse().unwrap(), Options::loopback().interfaces);
        let (sender, views) = mpsc::channel();
        let guests = Guests::open(setup(folder.path()), inviter, move |view| _ = sender.send(view));
        Self { guests: guests.unwrap(), view: Arc::default(), views, folder }
    }

    pub fn started(setup: impl FnOnce(&Path) -> Setup) -> Self {
        let mut house = Self::launch(tempfile::tempdir().unwrap(), setup);
        house.tell(GuestCommand::Start, |view| !view.links.is_empty());
        house
    }

    pub fn admitting_all() -> Self {
        let mut house = Self::started(Setup::loopback);
        house.tell(GuestCommand::AdmitAll(true), |view| view.admits_all);
        house
    }

    pub fn restart(self) -> Self {
        drop(self.guests);
        Self::launch(self.folder, Setup::loopback)
    }

    #[track_caller]
    pub fn wait(&mut self, wanted: impl Fn(&GuestsView) -> bool) -> &GuestsView {
        self.view = self.views.try_iter().last().unwrap_or(self.view.clone());
        while !wanted(&self.view) {
            let Ok(view) = self.views.recv_timeout(PATIENCE) else { panic!("{:#?}", self.view) };
            self.view = view;
        }
        &self.view
    }

    #[track_caller]
    pub fn tell(&mut self, command: GuestCommand, done: impl Fn(&GuestsView) -> bool) {
        self.guests.send(command);
        self.wait(done);
    }

    pub fn link(&self) -> String {
        self.view.links[0].url.clone()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.view.links[0].address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The whole answer. `headers` end in a line break.
    pub fn get_with(&self, path: &str, headers: &str) -> String {
        let mut stream = self.connect();
        let request = format!("GET {path} HTTP/1.1\r\n{headers}connection: close\r\n\r\n");
        let mut answer = Vec::new();
        // A refusal may reset the connection.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut answer);
        String::from_utf8_lossy(&answer).into()
    }

    pub fn get(&self, path: &str) -> String {
        self.get_with(path, &format!("host: {}\r\n", self.view.links[0].address))
    }

    /// Two guests, two stones into a game.
    pub fn pair(&self) -> [Page; 2] {
        let [mut black, mut white] = ["kiwi", "plum"].map(|name| Page::join(&self.link(), name));
        black.challenge(&mut white, Terms::default());
        black.play(&mut white, "a1 a2");
        [black, white]
    }
}

/// Plays the game of [`House::pair`] out.
#[track_caller]
pub fn finish([black, white]: &mut [Page; 2]) {
    black.play(white, "b1 b2 c1 c2 d1 d2 e1");
    for page in [black, white] {
        let scene = page.wait(|scene| scene["tables"][0]["outcome"]["is_certified"] == true);
        assert_eq!(scene["tables"][0]["outcome"]["winner"], 0);
    }
}

pub fn status(answer: &str) -> &str {
    answer.split(' ').nth(1).unwrap_or("none")
}
