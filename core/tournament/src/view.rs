//! A tournament as one player sees it. Every `usize` that stands for a player is an index into
//! [`TournamentView::entrants`], and every [`Time`] is by this machine's clock.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{ChatText, EventId, GameId, Name, PlayerKey, Terms, Time};
use wuzi_rules::Seat;
use wuzi_scoring::{Points, Proposal, Sheet, Standing};

use crate::{LegId, Person, Plan, Verdict};

/// All that is shown of a tournament.
#[derive(Clone, Debug, PartialEq)]
pub struct TournamentView {
    /// The hash of its charter.
    pub id: EventId,
    /// What is played.
    pub plan: Plan,
    /// When it was created, in seconds since 1970.
    pub date: u64,
    /// Who directs it now.
    pub director: Person,
    /// Whether they are in the hall, or are this player.
    pub is_director_present: bool,
    /// How far it has come.
    pub stage: Stage,
    /// Whether the director has stopped the rounds.
    pub is_paused: bool,
    /// Nothing for an arena.
    pub rounds_planned: Option<usize>,
    /// What the director's app is waiting for.
    pub countdown: Option<Countdown>,
    /// In order of admission.
    pub entrants: Vec<EntrantView>,
    /// Several may be open at once in an arena or a league.
    pub rounds: Vec<RoundView>,
    /// Best first. Provisional results count.
    pub standings: Vec<Standing>,
    /// What the standings were computed from.
    pub sheet: Sheet,
    /// All that is the director's word, oldest first.
    pub decisions: Vec<DecisionView>,
    /// What everyone should know to be amiss.
    pub alarms: Vec<Alarm>,
    /// Certified games of rounds that a fork dropped. Each counts again if its players are paired.
    pub strays: Vec<GameId>,
    /// The games that were once called for and are no longer, as after a replay.
    pub replaced: Vec<(LegId, GameId)>,
    /// This player's part.
    pub own: OwnPart,
    /// Only for the director, while it is open.
    pub desk: Option<Desk>,
    /// Whether the profile stores it, as opposed to its being seen in the hall.
    pub is_kept: bool,
    /// Whether every entrant who is present holds the journal as it is here, with its games.
    pub is_held_by_all: bool,
}

impl TournamentView {
    /// The leg that a game is or was played for.
    pub fn leg_of(&self, game: GameId) -> Option<(LegId, &EncounterView)> {
        let legs = self.rounds.iter().flat_map(|it| &it.encounters).flat_map(|it| &it.legs);
        let mut games = legs.map(|leg| (leg.id, leg.game)).chain(self.replaced.iter().copied());
        let (id, _) = games.find(|(_, of)| *of == game)?;
        Some((id, self.rounds.get(id.round)?.encounters.get(id.board)?))
    }

    /// An entrant's name, which no other's looks like.
    pub fn label(&self, entrant: usize) -> String {
        self.entrants.get(entrant).map(|entrant| entrant.name.to_string()).unwrap_or_default()
    }

    /// Nothing if there is no such leg.
    pub fn leg(&self, id: LegId) -> Option<&LegView> {
        self.rounds.get(id.round)?.encounters.get(id.board)?.legs.get(id.leg)
    }

    /// From 1, or 0 before the start. In a league, it is the first that is unfinished.
    pub fn current_round(&self) -> usize {
        let is_open = |round: &RoundView| round.encounters.iter().any(|met| !met.is_over);
        let first_open = self.rounds.iter().position(is_open).filter(|_| self.plan.is_league());
        first_open.map_or(self.rounds.len(), |index| index + 1)
    }
}

/// How far a tournament has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No round has been paired.
    Entering,
    /// Games are due, or an arena's time runs.
    Playing,
    /// Every game so far has a result.
    Between,
    /// The standings are final.
    Closed,
    /// It was closed before its first round.
    Cancelled,
}

impl Stage {
    /// Whether the journal is closed.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Closed | Self::Cancelled)
    }
}

/// A wait that the director's app keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Countdown {
    /// When it ends.
    pub until: Time,
    /// What comes then.
    pub to: Awaited,
}

/// What a [`Countdown`] leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Awaited {
    /// The break ends.
    NextRound,
    /// Someone who is not ready becomes a matter for the director.
    NoShow,
    /// An arena pairs no more.
    ArenaEnd,
    /// The last chance to correct a result ends.
    Close,
}

/// Someone who has been admitted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntrantView {
    /// Who they are.
    pub key: PlayerKey,
    /// With a number after it, if it looks like an earlier entrant's.
    pub name: Name,
    /// As their own app declares.
    pub is_bot: bool,
    /// Whether they left, or were taken out.
    pub is_withdrawn: bool,
    /// Whether they are in the hall, or are this player.
    pub is_present: bool,
    /// Whether they came after the first round was paired.
    pub is_late: bool,
}

/// Who meets whom.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundView {
    /// A board's number is its index plus one.
    pub encounters: Vec<EncounterView>,
    /// Who scores without playing.
    pub byes: Vec<usize>,
    /// Whether it differs from the round that every copy computes.
    pub is_by_hand: bool,
}

/// Two entrants in a round.
#[derive(Clone, Debug, PartialEq)]
pub struct EncounterView {
    /// The first has the first seat in the first leg.
    pub players: [usize; 2],
    /// Playoffs included, once they are called for.
    pub legs: Vec<LegView>,
    /// In the order of `players`.
    pub score: [Points; 2],
    /// Whether nothing in it is left to play.
    pub is_over: bool,
}

/// One game of an encounter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegView {
    /// Where it is.
    pub id: LegId,
    /// The one id that its game can have.
    pub game: GameId,
    /// The first seat first.
    pub seats: [usize; 2],
    /// A playoff's have a faster clock.
    pub terms: Terms,
    /// Whether it breaks a knockout's tie.
    pub is_playoff: bool,
    /// How often the director has had it played again.
    pub replays: u8,
    /// How it stands.
    pub state: LegState,
}

/// How a leg stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegState {
    /// An earlier leg comes first, or the tournament was closed without it.
    Later,
    /// It starts once both are ready.
    Waiting {
        /// By seat.
        ready: [bool; 2],
    },
    /// A player says that it is under way.
    Playing,
    /// It is over with no certified result, so the director must say.
    Undecided,
    /// It has a result.
    Over {
        /// Nobody, for a draw or if both forfeited.
        winner: Option<usize>,
        /// What the result rests on.
        by: Source,
        /// Who ended up with Black.
        black: usize,
    },
}

/// What a result rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A certified log that the journal cites.
    Log,
    /// A certified log that is not posted yet.
    Provisional,
    /// The director's word that it was not played out.
    Forfeit,
    /// The director's word on how it ended.
    Correction,
    /// The director's word on a game played away from the app.
    RealBoard,
}

/// Something that is the director's word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionView {
    /// Seconds since 1970.
    pub date: u64,
    /// Who directed then.
    pub by: Name,
    /// What they did.
    pub what: Decided,
    /// Why, in their own words.
    pub reason: Option<ChatText>,
}

/// What a director did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decided {
    /// Let this entrant in after the start.
    AdmittedLate(usize),
    /// Took this entrant out.
    Withdrew(usize),
    /// Stopped the rounds.
    Paused,
    /// Let them go on.
    Resumed,
    /// Chose the encounters of this round, from 0.
    PairedByHand(usize),
    /// Settled a leg.
    Verdict(LegId, Verdict),
    /// Made another the director.
    HandedOver(Person),
    /// Closed it before its end.
    EndedEarly,
}

/// Something amiss.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alarm {
    /// A director signed two postings for one place: they cheated, or restored a backup.
    Forked {
        /// Who did.
        by: Name,
        /// The first such place.
        number: u32,
    },
    /// The director's app is fetching its own later postings.
    CatchingUp,
    /// A certified log says otherwise than this leg's result.
    LogDisagrees(LegId),
}

/// What a tournament is to this player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OwnPart {
    /// Whether they are in it.
    pub entry: Participation,
    /// Their index, once admitted.
    pub entrant: Option<usize>,
    /// The legs that they can start now. Only a league has several.
    pub calls: Vec<Call>,
    /// Whether they sit the current round out, and score for it.
    pub has_bye: bool,
    /// Whether they are out of it, and it has room for them.
    pub can_enter: bool,
}

/// Whether a player is in a tournament.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Participation {
    /// They have not asked.
    #[default]
    None,
    /// The director has yet to answer.
    Applied,
    /// The director said no, or there is no place.
    Refused,
    /// They play.
    Entered,
    /// They left, or were taken out.
    Withdrawn,
}

/// A leg that this player can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// Which.
    pub leg: LegId,
    /// Against whom.
    pub opponent: usize,
    /// This player's.
    pub seat: Seat,
    /// Whether this player has said so.
    pub is_ready: bool,
    /// Whether the opponent has.
    pub is_opponent_ready: bool,
    /// Whether the opponent is in the hall.
    pub is_opponent_present: bool,
}

/// What awaits the director.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Desk {
    /// Those who came too late to be admitted without asking.
    pub applicants: Vec<Person>,
    /// What there is to decide.
    pub matters: Vec<Matter>,
    /// The computed next round, when one could be paired now.
    pub proposal: Option<Proposal>,
    /// For a Swiss whose entrants allow fewer rounds than were asked for.
    pub most_rounds: Option<usize>,
    /// Whether a Swiss has rounds left that cannot be paired without a repeat or a second bye.
    pub is_stuck: bool,
    /// Whether the director holds the next round back.
    pub is_held: bool,
}

/// A leg that will get no result unless the director gives it one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matter {
    /// Which.
    pub leg: LegId,
    /// What is the matter, by the players' own word.
    pub trouble: Trouble,
    /// What an app that decides alone would say.
    pub suggested: Verdict,
}

/// Why a leg has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// It did not start in time.
    NoShow {
        /// Who was not ready.
        absent: Vec<usize>,
    },
    /// This player went away in the middle.
    Left(usize),
    /// This player's time ran out, and their app did not say so.
    OutOfTime(usize),
    /// It ended on the board, and the other player has not sealed it.
    Unconfirmed {
        /// Nobody, for a draw.
        winner: Option<usize>,
    },
    /// The players say different things.
    Disputed,
    /// It was aborted or restarted, or could not start.
    NoResult,
}
