//! A server of one or two processes on one database. All judging is the real referee's; this stands
//! in for HTTP and SQL.

use std::time::Duration;

use wuzi_protocol::{
    Identity, Time,
    log::{Item, Log, Ruling},
};
use wuzi_referee::{
    Appeal, Attendance, Beat, DORMANT_AFTER, Heard, Referee, Uptime, Verdict, Witness,
    is_worth_hearing,
};
use wuzi_rules::Seat;

#[derive(Clone, Default)]
pub struct Database {
    beat: Beat,
    /// Each process's last beat, and since when it has been up.
    processes: [(Time, Time); 2],
    /// When each seat was last heard, and by which process.
    attendance: [Option<(Time, usize)>; 2],
    pub referee: Option<Referee>,
    review_at: Option<Time>,
    /// The rulings that ratings now reflect.
    pub rated: Vec<Ruling>,
}

#[derive(Default)]
pub struct Process {
    uptime: Option<Uptime>,
    /// Seats heard since the last heartbeat.
    heard: [bool; 2],
    pub is_frozen: bool,
    /// How far its wall clock is ahead of the earliest that any could be.
    pub skew: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    /// An error comes at once.
    Refused,
    /// Nothing comes.
    Hung,
    NotFound,
}

pub struct Answer {
    pub revision: u64,
    pub items: Vec<Item>,
    pub wants_log: bool,
    pub is_ruled: bool,
    pub witness: Witness,
}

pub struct Site {
    pub identity: Identity,
    pub database: Database,
    pub processes: Vec<Process>,
    /// Between all players and all processes: the cable, or the proxy.
    pub front: Option<Failure>,
    pub is_database_down: bool,
    /// A bug to be caught: a player is blamed for the silence of the process that they use.
    pub trusts_every_process: bool,
    pub overrulings: u32,
    /// True time in milliseconds.
    pub clock: u64,
}

impl Site {
    pub fn new(identity: Identity, processes: usize) -> Self {
        let mut site = Self {
            identity,
            database: Database::default(),
            processes: (0..processes).map(|_| Process::default()).collect(),
            front: None,
            is_database_down: false,
            trusts_every_process: false,
            overrulings: 0,
            clock: 0,
        };
        site.each_second();
        site
    }

    pub fn pair(&mut self, log: Log) {
        let now = self.uptime(0).now(self.monotonic());
        let referee = self.database.referee.insert(Referee::new(log, now));
        self.database.review_at = referee.review_at(now);
    }

    pub fn kill(&mut self, process: usize) {
        self.processes[process] =
            Process { skew: self.processes[process].skew, ..Process::default() };
        self.processes[process].is_frozen = true;
    }

    /// Every process that can starts if need be, beats, and sweeps.
    pub fn each_second(&mut self) {
        let monotonic = self.monotonic();
        for index in 0..self.processes.len() {
            let (process, database) = (&mut self.processes[index], &mut self.database);
            if process.is_frozen || self.is_database_down {
                continue;
            }
            let wall = Time(1_800_000_000_000 + process.skew + self.clock);
            let uptime =
                process.uptime.get_or_insert_with(|| Uptime::start(database.beat, wall, monotonic));
            database.beat = Beat { time: database.beat.time.max(uptime.now(monotonic)), wall };
            uptime.beaten(database.beat.time, monotonic);
            let now = uptime.now(monotonic);
            database.processes[index] = (now, uptime.up_since(monotonic));
            for seat in Seat::BOTH {
                if std::mem::take(&mut process.heard[seat]) {
                    database.attendance[seat] = Some((now, index));
                }
            }
            self.sweep(index);
        }
    }

    pub fn reach(&self, process: usize) -> Result<(), Failure> {
        match &self.processes[process] {
            _ if self.front.is_some() => self.front.map_or(Ok(()), Err),
            Process { uptime: None, .. } => Err(Failure::Refused),
            Process { is_frozen: true, .. } => Err(Failure::Hung),
            _ if self.is_database_down => Err(Failure::Refused),
            _ => Ok(()),
        }
    }

    /// Takes a poll, and says how long it may be held at most.
    pub fn poll(&mut self, process: usize, seat: Seat, revision: u64) -> Result<Duration, Failure> {
        self.reach(process)?;
        let at = self.attendance(process);
        let referee = self.database.referee.as_mut().ok_or(Failure::NotFound)?;
        let mut hold = Duration::MAX;
        if is_worth_hearing(referee.is_listening(), at.seats[seat].at, at.now) {
            let verdict = referee.poll(seat, Some(revision), at);
            hold = referee.next_hearing(seat, at).map_or(hold, |time| time.since(at.now));
            self.store(verdict, at.now);
        }
        self.processes[process].heard[seat] = true;
        Ok(hold)
    }

    pub fn revision(&self) -> Option<u64> {
        self.database.referee.as_ref().map(|referee| referee.revision)
    }

    pub fn answer(&self, process: usize, seat: Seat) -> Result<Answer, Failure> {
        self.reach(process)?;
        let (referee, at) =
            (self.database.referee.as_ref().ok_or(Failure::NotFound)?, self.attendance(process));
        Ok(Answer {
            revision: referee.revision,
            items: referee.log.items().to_vec(),
            wants_log: referee.wants_log(),
            is_ruled: !referee.log.awaits_ruling(),
            witness: referee.notes.witness(seat, at.up_since, at.now),
        })
    }

    pub fn upload(
        &mut self,
        process: usize,
        seat: Seat,
        log: &Log,
        appeal: Appeal,
    ) -> Result<(), Failure> {
        self.reach(process)?;
        let at = self.attendance(process);
        let referee = self.database.referee.get_or_insert_with(|| {
            Referee::recovered(Log::new(log.header().clone()).unwrap(), at.now)
        });
        let verdict = referee.upload(seat, log, appeal, at);
        self.store(verdict, at.now);
        self.processes[process].heard[seat] = true;
        Ok(())
    }

    fn sweep(&mut self, process: usize) {
        let at = self.attendance(process);
        let Some(referee) = &mut self.database.referee else { return };
        let is_silent = at.seats.iter().all(|heard| heard.at + DORMANT_AFTER <= at.now);
        let is_due = self.database.review_at.is_some_and(|due| due <= at.now);
        if is_due || (is_silent && !referee.is_dormant()) {
            let verdict = referee.review(at);
            self.store(verdict, at.now);
        }
    }

    fn store(&mut self, verdict: Option<Verdict>, now: Time) {
        let Database { referee: Some(referee), rated, review_at, .. } = &mut self.database else {
            return;
        };
        if let Some(Verdict { ruling, overrules, .. }) = verdict {
            referee.record(&Item::Ruling(self.identity.sign(referee.log.id(), ruling.clone())));
            if overrules {
                self.overrulings += 1;
                rated.pop();
            }
            rated.extend(ruling.reason.is_result().then_some(ruling));
        }
        *review_at = referee.review_at(now);
    }

    fn attendance(&self, process: usize) -> Attendance {
        let (uptime, monotonic) = (self.uptime(process), self.monotonic());
        let (now, up_since) = (uptime.now(monotonic), uptime.up_since(monotonic));
        let seats = self.database.attendance.map(|last| {
            let used = last.map_or(0..self.processes.len(), |(_, by)| by..by + 1);
            let used = self.database.processes[used].iter().filter(|_| !self.trusts_every_process);
            let at = last.unwrap_or_default().0;
            Heard { at, process_up_since: Uptime::all_up_since(used.copied(), now) }
        });
        Attendance { now, up_since, seats }
    }

    fn uptime(&self, process: usize) -> Uptime {
        self.processes[process].uptime.expect("the process is running")
    }

    fn monotonic(&self) -> Duration {
        Duration::from_millis(self.clock)
    }
}
