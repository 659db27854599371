//! What this player signs into a ledger.

use wuzi_protocol::{Identity, Name, Nonce, PlayerKey, Time, Title};

use crate::{
    Charter, Declaration, Exclusion, Ledger, MAX_EXCLUSIONS, MAX_LADDERS, MAX_MEMBERS, Note, Spell,
    Taken, signed::MAX_SPELLS,
};

/// A joining that is further ahead than this was dated by a wrong clock.
const CLOCK_SLACK_SECONDS: u64 = 3600;

/// Why a command for a ladder was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    /// It is neither kept nor announced.
    #[error("that ladder is not here: one of its members must be in the hall, and invite you")]
    Unknown,
    /// The profile has no room for another.
    #[error("a profile keeps at most {MAX_LADDERS} ladders: forget one first")]
    TooManyLadders,
    /// It has no room for another key.
    #[error("a ladder holds at most {MAX_MEMBERS} members, and {MAX_EXCLUSIONS} exclusions")]
    Full,
    /// This player is a bot.
    #[error("that ladder admits no bots")]
    NoBots,
    /// This player's key is excluded.
    #[error("the founder has excluded you from that ladder")]
    Excluded,
    /// The player in question is not on it, or is its founder.
    #[error("that is no member of the ladder")]
    NotAMember,
    /// Someone else made it.
    #[error("only a ladder's founder can exclude a player")]
    NotTheFounder,
}

/// This player.
#[derive(Clone)]
pub struct Own {
    /// Their secret key.
    pub identity: Identity,
    /// Their nickname.
    pub name: Name,
    /// Whether they are a bot.
    pub is_bot: bool,
}

impl Own {
    /// Who they are.
    pub fn key(&self) -> PlayerKey {
        self.identity.key()
    }

    /// Makes a ladder, on which they do not play yet.
    pub fn found(&self, title: Title, admits_bots: bool, nonce: Nonce, now: Time) -> Ledger {
        let (founder, founder_name) = (self.key(), self.name.clone());
        let charter = Charter { title, founder, founder_name, admits_bots, nonce };
        let mut ledger = Ledger::new(self.identity.sign((), charter)).expect("it was just signed");
        self.declare(&mut ledger, Vec::new(), now).expect("a founder always has room");
        ledger
    }

    /// Begins a spell, unless they are in one.
    pub fn join(&self, ledger: &mut Ledger, now: Time) -> Result<(), Refused> {
        if ledger.roster().is_excluded(self.key()) {
            return Err(Refused::Excluded);
        }
        if self.is_bot && !ledger.charter().body.admits_bots {
            return Err(Refused::NoBots);
        }
        if ledger.roster().plays(self.key()) {
            return Ok(());
        }
        let mut spells = self.spells(ledger);
        spells.push(Spell { from: now.0 / 1000, until: None });
        spells.drain(..spells.len().saturating_sub(MAX_SPELLS));
        self.declare(ledger, spells, now)
    }

    /// Ends their spell. Their games go on counting.
    pub fn leave(&self, ledger: &mut Ledger, now: Time) -> Result<(), Refused> {
        let mut spells = self.spells(ledger);
        let spell = spells.last_mut().filter(|_| ledger.roster().plays(self.key()));
        spell.ok_or(Refused::NotAMember)?.until = Some(now.0 / 1000);
        self.declare(ledger, spells, now)
    }

    /// Excludes a key, or lifts its exclusion.
    pub fn exclude(
        &self,
        ledger: &mut Ledger,
        (key, is_in_force): (PlayerKey, bool),
        now: Time,
    ) -> Result<(), Refused> {
        if ledger.founder() != self.key() {
            return Err(Refused::NotTheFounder);
        }
        let (roster, earlier) = (ledger.roster(), ledger.roster().exclusion(key));
        let name = roster.declaration(key).map(|it| &it.name).or(earlier.map(|it| &it.name));
        let name = name.filter(|_| key != self.key()).ok_or(Refused::NotAMember)?.clone();
        if roster.is_excluded(key) == is_in_force {
            return Ok(());
        }
        let serial = next_serial(earlier.map(|it| it.serial), now);
        let signed = self.identity.sign(ledger.id(), Exclusion { key, serial, name, is_in_force });
        add(ledger, Note::Exclusion(signed))
    }

    /// Declares a new nickname, and takes back a joining that a wrong clock put in the future.
    pub(crate) fn bring_up_to_date(&self, ledger: &mut Ledger, now: Time) {
        let (roster, mut spells) = (ledger.roster(), self.spells(ledger));
        let held = roster.declaration(self.key()).filter(|_| roster.is_insider(self.key()));
        let ahead = spells.iter().position(|spell| spell.from > now.0 / 1000 + CLOCK_SLACK_SECONDS);
        if let Some(ahead) = ahead.filter(|_| roster.plays(self.key())) {
            spells.splice(ahead.., [Spell { from: now.0 / 1000, until: None }]);
        }
        if held.is_some_and(|held| held.name != self.name || held.spells != spells) {
            // A bot that runs on a person's profile has nothing to declare where bots are barred.
            let _ = self.declare(ledger, spells, now);
        }
    }

    fn spells(&self, ledger: &Ledger) -> Vec<Spell> {
        ledger.roster().declaration(self.key()).map_or_else(Vec::new, |it| it.spells.clone())
    }

    fn declare(&self, ledger: &mut Ledger, spells: Vec<Spell>, now: Time) -> Result<(), Refused> {
        let (key, name, is_bot) = (self.key(), self.name.clone(), self.is_bot);
        let serial = next_serial(ledger.roster().declaration(key).map(|it| it.serial), now);
        let declaration = Declaration { key, serial, name, is_bot, spells };
        add(ledger, Note::Declaration(self.identity.sign(ledger.id(), declaration)))
    }
}

/// The time is in it, so that what is signed on a restored backup still comes last.
fn next_serial(held: Option<u64>, now: Time) -> u64 {
    held.map_or(0, |serial| serial.saturating_add(1)).max(now.0)
}

fn add(ledger: &mut Ledger, note: Note) -> Result<(), Refused> {
    match ledger.add_note(note) {
        Ok(Taken::New | Taken::Held) => Ok(()),
        Ok(Taken::Declined) => Err(Refused::Full),
        Err(_) => Err(Refused::NoBots),
    }
}
