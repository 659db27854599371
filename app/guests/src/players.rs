//! Starts each guest's player when they come, and ends it when they have left.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    sync::Arc,
    time::Duration,
};

use tokio::task::JoinSet;
use wuzi_client::{Host, Options, Profile};
use wuzi_protocol::{Name, Time};

use crate::{GuestId, Inviter, Setup, Trouble, player::GuestPlayer, store::Store};

/// As many as a tournament takes.
const MAX_PLAYERS: u16 = 64;
/// Longer than a reload takes.
const STAND_DOWN_AFTER: Duration = Duration::from_secs(5);
/// For a removed guest's last words to reach their opponent and their director.
const PARTING_TIME: Duration = Duration::from_secs(1);
const RETRY_AFTER: Duration = Duration::from_secs(10);

enum Stage {
    /// A job is starting or ending the player, and holds its profile.
    Busy,
    Running {
        player: Arc<GuestPlayer>,
        attended: Time,
        is_stood_down: bool,
    },
    Failed {
        trouble: Trouble,
        retry_at: Time,
    },
}

struct Place {
    /// No two have the same.
    number: u16,
    stage: Stage,
}

/// A job's result: the player, if it started one.
pub(crate) struct Done(GuestId, Result<Option<GuestPlayer>, Trouble>);

pub(crate) struct Players {
    setup: Setup,
    store: Store,
    notify: Arc<dyn Fn() + Send + Sync>,
    /// One thread for them all, from when the first is needed.
    host: Option<Host>,
    places: BTreeMap<GuestId, Place>,
    /// Whose folders are to be deleted.
    removed: BTreeSet<GuestId>,
    jobs: JoinSet<Done>,
}

impl Players {
    pub(crate) fn new(setup: Setup, notify: impl Fn() + Send + Sync + 'static) -> Self {
        let (store, notify) = (Store::new(&setup.profile), Arc::new(notify));
        let (host, places, removed, jobs) = Default::default();
        Self { setup, store, notify, host, places, removed, jobs }
    }

    pub(crate) fn get(&self, guest: GuestId) -> Option<&Arc<GuestPlayer>> {
        match &self.places.get(&guest)?.stage {
            Stage::Running { player, .. } => Some(player),
            Stage::Busy | Stage::Failed { .. } => None,
        }
    }

    /// Whether that guest's player runs, or is about to.
    pub(crate) fn has_place_for(&self, guest: GuestId) -> bool {
        self.places.get(&guest).is_some_and(|place| !matches!(place.stage, Stage::Failed { .. }))
    }

    pub(crate) fn trouble(&self) -> Option<&Trouble> {
        self.places.values().find_map(|place| match &place.stage {
            Stage::Failed { trouble, .. } => Some(trouble),
            Stage::Busy | Stage::Running { .. } => None,
        })
    }

    /// Starts a player for a guest who has none, if there is room. One whose page is not there
    /// gets it only for a game that goes on.
    pub(crate) fn start(&mut self, guest: GuestId, name: &Name, inviter: &Inviter, has_page: bool) {
        if self.places.contains_key(&guest) {
            return;
        }
        let is_free = |number: &u16| self.places.values().all(|place| place.number != *number);
        let Some(number) = (0..MAX_PLAYERS).find(is_free) else { return };
        self.places.insert(guest, Place { number, stage: Stage::Busy });
        let options = Options {
            guest_of: Some(inviter.name.clone()),
            port: self.setup.player_port.map(|first| match first {
                0 => 0,
                first => first.saturating_add(number),
            }),
            interfaces: inviter.interfaces.clone(),
            without_discovery: self.setup.without_discovery,
            ..Options::default()
        };
        let (folder, name) = (self.store.folder_of(guest), name.clone());
        let (host, notify) = (self.host(), self.notify.clone());
        self.jobs.spawn_blocking(move || {
            let open = || {
                let profile =
                    Profile::open(Some(&folder), Some(&name)).map_err(|it| it.to_string())?;
                if profile.is_extra() {
                    return Err("another process holds their folder".into());
                } else if !has_page && !profile.has_game_in_progress() {
                    return Ok(None);
                }
                GuestPlayer::open(&host?, profile, options, move || notify()).map(Some)
            };
            Done(guest, open().map_err(|reason| Trouble::CannotSeat { name, reason }))
        });
    }

    /// Those who had a game going when the app last ran need their players before their pages.
    pub(crate) fn has_open_game(&self, guest: GuestId) -> bool {
        Profile::has_unsettled_games(&self.store.folder_of(guest))
    }

    pub(crate) fn remove(&mut self, guest: GuestId) {
        self.removed.insert(guest);
    }

    /// For a host who has come into the hall, or moved.
    pub(crate) fn introduce(&self, inviter: &Inviter) {
        let players = self.places.keys().filter_map(|&guest| self.get(guest));
        players.for_each(|player| player.meet(inviter));
    }

    /// Takes those who have a page open, and ends the players that are no longer called for.
    pub(crate) fn tend(&mut self, present: &BTreeSet<GuestId>, is_on: bool, now: Time) {
        self.places.retain(|_, place| match place.stage {
            Stage::Failed { retry_at, .. } => is_on && now < retry_at,
            Stage::Busy | Stage::Running { .. } => true,
        });
        for (&guest, place) in &mut self.places {
            let Stage::Running { player, attended, is_stood_down } = &mut place.stage else {
                continue;
            };
            if present.contains(&guest) {
                (*attended, *is_stood_down) = (now, false);
            } else if !*is_stood_down && now.since(*attended) >= STAND_DOWN_AFTER {
                *is_stood_down = true;
                player.stand_down();
            }
            let is_removed = self.removed.contains(&guest);
            let has_given_up = is_removed && player.give_up();
            if is_removed || !is_on || now.since(*attended) >= player.stay() {
                let player = player.clone();
                place.stage = Stage::Busy;
                self.jobs.spawn_blocking(move || {
                    if has_given_up {
                        std::thread::sleep(PARTING_TIME);
                    }
                    player.close();
                    Done(guest, Ok(None))
                });
            }
        }
        for guest in self.removed.extract_if(.., |guest| !self.places.contains_key(guest)) {
            let folder = self.store.folder_of(guest);
            self.jobs.spawn_blocking(move || {
                // One that stays behind does no harm: no token leads to it.
                let _ = fs::remove_dir_all(folder);
                Done(guest, Ok(None))
            });
        }
    }

    /// Gives nothing if no job is under way.
    pub(crate) async fn next(&mut self) -> Option<Done> {
        loop {
            // A panic has been logged.
            if let Ok(done) = self.jobs.join_next().await? {
                return Some(done);
            }
        }
    }

    pub(crate) fn handle(&mut self, Done(guest, result): Done, inviter: &Inviter, now: Time) {
        let Some(Place { number, .. }) = self.places.remove(&guest) else { return };
        let stage = match result {
            Ok(None) => return,
            Ok(Some(player)) => {
                player.meet(inviter);
                Stage::Running { player: player.into(), attended: now, is_stood_down: false }
            }
            Err(trouble) => Stage::Failed { trouble, retry_at: now + RETRY_AFTER },
        };
        self.places.insert(guest, Place { number, stage });
    }

    fn host(&mut self) -> Result<Host, String> {
        let host = self.host.take().map_or_else(Host::start, Ok).map_err(|it| it.to_string())?;
        Ok(self.host.insert(host).clone())
    }
}
