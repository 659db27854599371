//! The values that separate entrants on equal points.
//!
//! Unplayed rounds count as in FIDE's Play-Off and Tie-Break Regulations (C.07) of 1 March 2026,
//! whose articles are cited below. An encounter of two legs is one round worth two points, and
//! counts as played if either leg was.

use crate::card::{Attendance, Card, Line};
use crate::{Format, Points, Sheet};

/// One way to separate entrants on equal points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TieBreak {
    /// Buchholz without its least share.
    BuchholzCut1,
    /// The sum of the opponents' scores.
    Buchholz,
    /// The sum of each opponent's score times the points taken from them.
    SonnebornBerger,
    /// Games won, with byes and forfeits.
    Wins,
    /// The points that the tied entrants took from each other. Those whom it leaves tied are
    /// compared again among themselves; the value is that of the first comparison.
    DirectEncounter,
    /// Games had. The lower value is the better.
    FewerGames,
}

/// An entrant's value in one tie-break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TieBreakScore {
    /// Which tie-break.
    pub kind: TieBreak,
    /// The sum of the shares that are not cut. A count is in whole points.
    pub value: Points,
    /// Where the value comes from, by round.
    pub shares: Vec<Share>,
}

/// What one round adds to a tie-break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// From 1.
    pub round: usize,
    /// Nobody if the round went unplayed.
    pub opponent: Option<usize>,
    /// What it adds, unless it is cut.
    pub value: Points,
    /// Whether it is left out.
    pub is_cut: bool,
}

/// Works out tie-breaks from the cards.
pub(crate) struct Reckoner<'a> {
    sheet: &'a Sheet,
    cards: &'a [Card],
    /// Each entrant's score as it counts for their opponents.
    adjusted: Vec<Points>,
}

/// A round as Buchholz and Sonneborn-Berger see it.
struct Opposition {
    /// Its value is the opponent's score, or that of the dummy who stands in for one.
    share: Share,
    scored: Points,
    was_absent: bool,
}

impl<'a> Reckoner<'a> {
    pub fn new(sheet: &'a Sheet, cards: &'a [Card]) -> Self {
        Self { sheet, cards, adjusted: cards.iter().map(|card| adjusted(sheet, card)).collect() }
    }

    /// `tied` are those whom nothing before this tie-break separates from the entrant.
    pub fn score(&self, kind: TieBreak, entrant: usize, tied: &[usize]) -> TieBreakScore {
        let shares: Vec<Share> = match kind {
            TieBreak::BuchholzCut1 => cut_least(self.opposition(entrant)),
            TieBreak::Buchholz => self.opposition(entrant).iter().map(|met| met.share).collect(),
            TieBreak::SonnebornBerger => (self.opposition(entrant).iter())
                .map(|met| Share { value: met.share.value.times(met.scored), ..met.share })
                .collect(),
            TieBreak::Wins => self.counted(entrant, |line| line.wins),
            TieBreak::FewerGames => self.counted(entrant, Line::games),
            TieBreak::DirectEncounter => self.among(entrant, tied),
        };
        let value = shares.iter().filter(|share| !share.is_cut).map(|share| share.value).sum();
        TieBreakScore { kind, value, shares }
    }

    fn opposition(&self, entrant: usize) -> Vec<Opposition> {
        let card = &self.cards[entrant];
        let real = |line: &Line, opponent: usize| Opposition {
            share: share(line.round, Some(opponent), self.adjusted[opponent]),
            scored: line.points(),
            was_absent: false,
        };
        if !matches!(self.sheet.format, Format::Swiss { .. }) {
            // 15.2: where the pairings are known beforehand, a forfeit is a game like any other.
            let ended = card.lines.iter().filter(|line| line.attendance != Attendance::Pending);
            return ended.filter_map(|line| Some(real(line, line.opponent?))).collect();
        }
        // 16.4: an unplayed round was against a dummy with the entrant's own score, but no more than
        // the scheduled opponent's or, with none, than that of drawing every round.
        let dummy = |round, line: Option<&Line>| {
            let most = match line.and_then(|line| line.opponent) {
                Some(opponent) => self.adjusted[opponent],
                None => draws(self.sheet, self.sheet.rounds.len()),
            };
            Opposition {
                share: share(round, None, card.points().min(most)),
                scored: line.map_or(Points::ZERO, Line::points),
                was_absent: line.is_none_or(|line| line.attendance == Attendance::Absent),
            }
        };
        let of_round = |round| match card.line_in(round) {
            Some(line) if line.attendance == Attendance::Pending => None,
            Some(line) if line.attendance == Attendance::Played => Some(real(line, line.opponent?)),
            unplayed => Some(dummy(round, unplayed)),
        };
        (0..self.sheet.rounds.len()).filter_map(of_round).collect()
    }

    fn counted(&self, entrant: usize, count: impl Fn(&Line) -> u32) -> Vec<Share> {
        let lines = self.cards[entrant].lines.iter().filter(|line| count(line) > 0);
        lines.map(|line| share(line.round, line.opponent, Points::whole(count(line)))).collect()
    }

    fn among(&self, entrant: usize, tied: &[usize]) -> Vec<Share> {
        let meetings = |one: usize, other: usize| {
            self.cards[one].against(other).filter(|line| line.attendance != Attendance::Pending)
        };
        // 6.1.2 averages repeated meetings. If all met equally often the sum gives the same order,
        // and is easier to follow.
        let counts = || {
            let pairs = tied.iter().flat_map(|&one| tied.iter().map(move |&other| (one, other)));
            pairs.map(|(one, other)| meetings(one, other).count())
        };
        let has_repeats = tied.iter().any(|&other| meetings(entrant, other).count() > 1);
        let is_averaged = has_repeats && counts().any(|count| count == 1);
        let mut shares = Vec::new();
        for &other in tied {
            let divisor = if is_averaged { meetings(entrant, other).count() } else { 1 };
            let share_of =
                |line: &Line| share(line.round, Some(other), line.points().divided_by(divisor));
            shares.extend(meetings(entrant, other).map(share_of));
        }
        shares.sort_by_key(|share| share.round);
        shares
    }
}

fn share(round: usize, opponent: Option<usize>, value: Points) -> Share {
    Share { round: round + 1, opponent, value, is_cut: false }
}

/// The score of drawing so many rounds.
fn draws(sheet: &Sheet, rounds: usize) -> Points {
    Points::from_halves((rounds * sheet.regular_legs()) as u32)
}

/// 16.3: in a Swiss, the rounds that somebody missed and never came back from count as draws for
/// their opponents.
fn adjusted(sheet: &Sheet, card: &Card) -> Points {
    if !matches!(sheet.format, Format::Swiss { .. }) {
        return card.points();
    }
    let last_attended = card.lines.iter().rfind(|line| line.attendance != Attendance::Absent);
    let since = last_attended.map_or(0, |line| line.round + 1);
    let missed = (since..sheet.rounds.len()).filter(|&round| card.line_in(round).is_none());
    card.points() + draws(sheet, missed.count())
}

/// 16.5: a round that the entrant stayed away from is cut before any other.
fn cut_least(mut rounds: Vec<Opposition>) -> Vec<Share> {
    if let Some(least) = rounds.iter_mut().min_by_key(|met| (!met.was_absent, met.share.value)) {
        least.share.is_cut = true;
    }
    rounds.into_iter().map(|met| met.share).collect()
}
