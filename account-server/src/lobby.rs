//! The lobby as this process last read it. Changes go out in rounds, which grow rarer as viewers
//! grow many, so the cost is the same however much happens.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::{
    sync::{Mutex, Notify, watch},
    time::{Instant, sleep},
};
use wuzi_lobby::Lobby;

use crate::{
    error::Result,
    store::{Store, Subscription, Topic},
    waits::revision_of,
};

const SHORTEST_ROUND: Duration = Duration::from_millis(250);
/// So a process sends at most a thousand pages a second.
const ROUND_FOR_EACH_VIEWER: Duration = Duration::from_millis(1);
/// So reading pages takes at most a twentieth of the database's time.
const ROUND_FOR_EACH_READING: u32 = 20;
/// A ban, or a process that dies, changes the lobby without a word.
const STALE_AFTER: Duration = Duration::from_secs(5);

pub struct LobbyPages {
    shelf: Mutex<Shelf>,
    /// When the last round began.
    rounds: watch::Sender<Instant>,
    is_round_wanted: Notify,
    /// Since the last round.
    microseconds_read: AtomicU64,
}

struct Shelf {
    changes: Subscription,
    /// No earlier than the last change.
    changed_at: Instant,
    /// Each with when its reading began.
    pages: HashMap<u16, (Instant, Arc<Lobby>)>,
}

impl LobbyPages {
    pub fn new(store: &Store) -> Self {
        let (changes, now) = (store.subscribe(Topic::Lobby), Instant::now());
        Self {
            shelf: Shelf { changes, changed_at: now, pages: HashMap::new() }.into(),
            rounds: watch::Sender::new(now),
            is_round_wanted: Notify::new(),
            microseconds_read: AtomicU64::new(0),
        }
    }

    /// The page with every change made before `as_of`. All who ask meanwhile share one reading.
    pub async fn read(&self, store: &Store, page: u16, as_of: Instant) -> Result<Arc<Lobby>> {
        let first = self.share(store, 0, as_of).await?;
        if page == 0 {
            return Ok(first);
        }
        if u32::from(page) < first.totals.pages() {
            return self.share(store, page, as_of).await;
        }
        let empty = Lobby { totals: first.totals, ..Lobby::default() };
        Ok(Arc::new(Lobby { revision: revision_of(&empty), ..empty }))
    }

    async fn share(&self, store: &Store, page: u16, as_of: Instant) -> Result<Arc<Lobby>> {
        let shelf = &mut *self.shelf.lock().await;
        let has_changed = shelf.changes.take_change();
        let now = Instant::now();
        if has_changed {
            shelf.changed_at = now;
        }
        shelf.pages.retain(|_, (read_at, _)| now - *read_at < STALE_AFTER);
        if let Some((read_at, lobby)) = shelf.pages.get(&page)
            && *read_at >= as_of.min(shelf.changed_at)
        {
            return Ok(lobby.clone());
        }
        let lobby = store.lobby(page).await?;
        self.microseconds_read.fetch_add(now.elapsed().as_micros() as u64, Relaxed);
        let lobby = Arc::new(Lobby { revision: revision_of(&lobby), ..lobby });
        shelf.pages.insert(page, (now, lobby.clone()));
        Ok(lobby)
    }

    pub fn rounds(&self) -> watch::Receiver<Instant> {
        self.rounds.subscribe()
    }

    pub fn ask_for_round(&self) {
        self.is_round_wanted.notify_one();
    }

    /// Never returns.
    pub async fn run(&self, store: &Store) {
        let mut changes = store.subscribe(Topic::Lobby);
        loop {
            tokio::select! {
                () = changes.changed() => {}
                () = self.is_round_wanted.notified() => {}
                () = sleep(STALE_AFTER) => {}
            }
            let viewers = u32::try_from(self.rounds.receiver_count()).unwrap_or(u32::MAX);
            let began = Instant::now();
            self.microseconds_read.store(0, Relaxed);
            self.rounds.send_replace(began);
            sleep(SHORTEST_ROUND.max(ROUND_FOR_EACH_VIEWER * viewers)).await;
            let reading = Duration::from_micros(self.microseconds_read.load(Relaxed));
            let pause = (reading * ROUND_FOR_EACH_READING).min(STALE_AFTER);
            tokio::time::sleep_until(began + pause).await;
        }
    }
}
