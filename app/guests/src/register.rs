//! Who is a guest, and who asks to be. It does no I/O, and is told the time.

use std::{
    collections::BTreeMap, fmt, net::IpAddr, num::ParseIntError, str::FromStr, time::Duration,
};

use data_encoding::BASE32_NOPAD;
use serde::{Deserialize, Serialize};
use wuzi_protocol::{Hash, Name, Nonce, Time};

use crate::Knock;

const MAX_GUESTS: usize = 256;
const MAX_KNOCKS: usize = 64;
const MAX_KNOCKS_PER_ADDRESS: usize = 8;
/// Past this, an address's newcomers wait for the host even if all are admitted.
const MAX_UNASKED_PER_ADDRESS: usize = 64;
/// How long a knock outlasts its page, and a refusal holds.
const KNOCK_LIFE: Duration = Duration::from_secs(60);
/// A full register forgets a guest who has not come for this long.
const MEMORY: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Noting each visit would write the file as often.
const VISIT_GRAIN: Duration = Duration::from_secs(60 * 60);

/// Names a guest to their host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GuestId(u32);

impl fmt::Display for GuestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl FromStr for GuestId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u32::from_str_radix(text, 16).map(Self)
    }
}

/// The 80 random bits in the link.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Secret([u8; 10]);

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE32_NOPAD.encode(&self.0).to_lowercase())
    }
}

/// What a browser shows. Only hashes are compared, so timing gives nothing away.
#[derive(Clone, Copy)]
pub(crate) struct Credentials {
    secret: Hash,
    token: Option<Hash>,
}

impl Credentials {
    /// A token is 32 bytes in hexadecimal, which the browser draws and keeps.
    pub(crate) fn new(secret: &str, token: &str) -> Self {
        let token = token.parse::<Nonce>().ok().map(|token| Hash::of(&token.0));
        Self { secret: Hash::of(secret.to_lowercase().as_bytes()), token }
    }
}

/// What is kept between runs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Book {
    pub(crate) is_on: bool,
    pub(crate) admits_all: bool,
    pub(crate) port: Option<u16>,
    secret: Secret,
    guests: Vec<Admitted>,
}

impl Book {
    pub(crate) fn blank() -> Self {
        let secret = Secret(rand::random());
        Self { is_on: false, admits_all: false, port: None, secret, guests: Vec::new() }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Admitted {
    pub(crate) id: GuestId,
    pub(crate) name: Name,
    token: Hash,
    came: Time,
}

struct Request {
    knock: Knock,
    token: Hash,
    is_refused: bool,
    lapses: Time,
}

/// What some credentials are good for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    Stranger,
    /// They have the link.
    Newcomer,
    Waiting(Knock),
    Refused,
    Guest(GuestId),
}

/// Too many wait, or were admitted.
#[derive(Debug, PartialEq)]
pub(crate) struct Crowded;

pub(crate) struct Register {
    pub(crate) book: Book,
    admits_all: bool,
    requests: Vec<Request>,
    unasked: BTreeMap<IpAddr, usize>,
}

impl Register {
    pub(crate) fn new(book: Book, admits_all: bool) -> Self {
        Self { book, admits_all, requests: Vec::new(), unasked: BTreeMap::new() }
    }

    pub(crate) fn status(&self, shown: Credentials) -> Status {
        if let Some(guest) = self.book.guests.iter().find(|it| Some(it.token) == shown.token) {
            return Status::Guest(guest.id);
        } else if Hash::of(self.book.secret.to_string().as_bytes()) != shown.secret {
            return Status::Stranger;
        }
        match self.requests.iter().find(|request| Some(request.token) == shown.token) {
            None => Status::Newcomer,
            Some(request) if request.is_refused => Status::Refused,
            Some(request) => Status::Waiting(request.knock.clone()),
        }
    }

    pub(crate) fn knock(
        &mut self,
        shown: Credentials,
        name: Name,
        address: IpAddr,
        now: Time,
    ) -> Result<(), Crowded> {
        let (Status::Newcomer, Some(token)) = (self.status(shown), shown.token) else {
            return Ok(());
        };
        let from_there = self.requests.iter().filter(|it| it.knock.address == address).count();
        if self.requests.len() >= MAX_KNOCKS || from_there >= MAX_KNOCKS_PER_ADDRESS {
            return Err(Crowded);
        }
        self.displaced(now)?;
        let number = draw(
            || rand::random_range(1000..10_000),
            |number| self.requests.iter().any(|request| request.knock.number == number),
        );
        let knock = Knock { number, name, address };
        self.requests.push(Request { knock, token, is_refused: false, lapses: now + KNOCK_LIFE });
        if self.admits_all {
            let unasked = self.unasked.entry(address).or_default();
            *unasked += 1;
            if *unasked <= MAX_UNASKED_PER_ADDRESS {
                self.admit(number, now);
            }
        }
        Ok(())
    }

    /// A refusal cannot be withdrawn from.
    pub(crate) fn withdraw(&mut self, shown: Credentials) {
        self.requests.retain(|request| request.is_refused || Some(request.token) != shown.token);
    }

    pub(crate) fn admit(&mut self, number: u16, now: Time) {
        let is_meant = |request: &Request| request.knock.number == number && !request.is_refused;
        let Some(place) = self.requests.iter().position(is_meant) else { return };
        if let Ok(displaced) = self.displaced(now) {
            displaced.into_iter().for_each(|guest| self.remove(guest));
            let Request { knock, token, .. } = self.requests.remove(place);
            let id = draw(|| GuestId(rand::random()), |id| self.name_of(id).is_some());
            self.book.guests.push(Admitted { id, name: knock.name, token, came: now });
        }
    }

    pub(crate) fn refuse(&mut self, number: u16, now: Time) {
        for request in self.requests.iter_mut().filter(|request| request.knock.number == number) {
            (request.is_refused, request.lapses) = (true, now + KNOCK_LIFE);
        }
    }

    pub(crate) fn admit_all(&mut self, is_on: bool, now: Time) {
        self.admits_all = is_on;
        for knock in self.waiting().into_iter().filter(|_| is_on) {
            self.admit(knock.number, now);
        }
    }

    pub(crate) fn remove(&mut self, id: GuestId) {
        self.book.guests.retain(|guest| guest.id != id);
    }

    pub(crate) fn rename(&mut self, id: GuestId, name: &Name) {
        for guest in self.book.guests.iter_mut().filter(|guest| guest.id == id) {
            guest.name = name.clone();
        }
    }

    pub(crate) fn renew(&mut self) {
        self.book.secret = Secret(rand::random());
        self.requests.clear();
    }

    /// Takes those who have a page open, and lets the others' knocks lapse.
    pub(crate) fn see(&mut self, present: &[Credentials], now: Time) {
        let is_present = |token| present.iter().any(|shown| shown.token == Some(token));
        for request in self.requests.iter_mut().filter(|it| !it.is_refused && is_present(it.token))
        {
            request.lapses = now + KNOCK_LIFE;
        }
        self.requests.retain(|request| request.lapses > now);
        for guest in self.book.guests.iter_mut().filter(|it| now.since(it.came) >= VISIT_GRAIN) {
            if is_present(guest.token) {
                guest.came = now;
            }
        }
    }

    pub(crate) fn secret(&self) -> &Secret {
        &self.book.secret
    }

    pub(crate) fn admits_all(&self) -> bool {
        self.admits_all
    }

    pub(crate) fn waiting(&self) -> Vec<Knock> {
        self.requests.iter().filter(|it| !it.is_refused).map(|it| it.knock.clone()).collect()
    }

    pub(crate) fn guests(&self) -> &[Admitted] {
        &self.book.guests
    }

    pub(crate) fn name_of(&self, id: GuestId) -> Option<&Name> {
        self.book.guests.iter().find(|guest| guest.id == id).map(|guest| &guest.name)
    }

    /// Who would be forgotten to make room for a newcomer.
    fn displaced(&self, now: Time) -> Result<Option<GuestId>, Crowded> {
        if self.book.guests.len() < MAX_GUESTS {
            return Ok(None);
        }
        let oldest = self.book.guests.iter().min_by_key(|guest| guest.came);
        Ok(Some(oldest.filter(|guest| now.since(guest.came) > MEMORY).ok_or(Crowded)?.id))
    }
}

fn draw<T: Copy>(random: impl Fn() -> T, is_taken: impl Fn(T) -> bool) -> T {
    loop {
        let drawn = random();
        if !is_taken(drawn) {
            return drawn;
        }
    }
}

#[cfg(test)]
mod tests;
