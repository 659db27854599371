//! What calls for the player's ear, for a word on screen, or for a notification while they
//! look elsewhere.

use tr::tr;
use wuzi_client::{
    View,
    tournament::{Decided, LegId, TournamentView},
};
use wuzi_guests::{GuestsView, Knock};
use wuzi_protocol::{EventId, GameId, Name, PlayerKey};
use wuzi_rules::{Colour, Seat};
use wuzi_train::{Attempt, Stage};

use super::{
    action::Screen,
    common::{calls, clocks::is_low},
    navigation::{is_playing, online_challenges, signed_game},
    platform::sound::Sound,
    words,
};

/// As much of a view as alerts depend on. They come from the difference between two of these.
#[derive(Default)]
pub(super) struct Moment {
    game: Option<Course>,
    askers: Vec<PlayerKey>,
    /// The tournament games that wait for this player to be ready, with their opponents' names.
    calls: Vec<(GameId, String)>,
    /// The tournament games that wait for this player's word as director.
    matters: Vec<(EventId, LegId)>,
    /// For each open tournament of the player's, how many decisions concern them, and the last.
    decisions: Vec<(EventId, usize, String)>,
    knocks: Vec<Knock>,
    /// The tickets that challenge this player online, with their owners.
    challenges: Vec<(u64, Name)>,
    /// Running games that a server paired, with the opponents.
    paired: Vec<(GameId, Name)>,
    /// Network games that wait for this player.
    turns: Vec<GameId>,
    /// Each network game that is not final, and whether it stands as won by this player's claim.
    claims: Vec<(GameId, bool)>,
}

/// The game on screen.
struct Course {
    screen: Screen,
    moves: usize,
    /// The colour of the player, or of the first of two, and whether that is "you".
    colour: (Colour, bool),
    result: Option<Sound>,
    /// For each seat, whether it is played here and short of time.
    lows: [bool; 2],
}

fn result_sound(winner: Option<Seat>, own: Option<Seat>) -> Sound {
    match winner {
        None => Sound::Draw,
        Some(winner) if own == Some(winner.other()) => Sound::Loss,
        Some(_) => Sound::Win,
    }
}

impl Course {
    fn of_drill(attempt: &Attempt) -> Self {
        let is_placed = matches!(attempt.stage(), Stage::Checking(_) | Stage::Refuted(_));
        Self {
            screen: Screen::Drill,
            moves: attempt.played().len() + usize::from(is_placed),
            colour: (Colour::Black, false),
            result: (attempt.stage() == &Stage::Solved).then_some(Sound::Win),
            lows: [false; 2],
        }
    }

    fn of(view: &View, screen: Screen) -> Option<Self> {
        let (game, own, result, lows) = match screen {
            Screen::Signed(id) => {
                let table = &signed_game(view, id)?.game;
                let result = table.outcome.filter(|_| table.is_final).map(|end| end.winner);
                let is_short = |seat| {
                    table.seat == Some(seat) && is_low(table.position.clocks, seat, table.clock)
                };
                (&table.position.game, table.seat, result, Seat::BOTH.map(is_short))
            }
            Screen::Local => {
                let local = view.local.as_ref()?;
                let own = local.computer().map(|computer| computer.seat.other());
                let is_short = |seat| is_low(local.clocks(), seat, local.running_clock());
                (local.game(), own, local.end().map(|(winner, _)| winner), Seat::BOTH.map(is_short))
            }
            Screen::Drill => return Some(Self::of_drill(&view.training.drill.as_ref()?.attempt)),
            _ => return None,
        };
        Some(Self {
            screen,
            moves: game.moves().len(),
            colour: (game.colour_of(own.unwrap_or(Seat::First)), own.is_some()),
            result: result.map(|winner| result_sound(winner, own)),
            lows,
        })
    }
}

fn own_decisions(view: &View, tournament: &TournamentView) -> Option<(EventId, usize, String)> {
    let own = tournament.own.entrant.filter(|_| !tournament.stage.is_over())?;
    let concerns = |what: &&Decided| match what {
        Decided::Verdict(leg, _) => {
            tournament.leg(*leg).is_some_and(|leg| leg.seats.contains(&own))
        }
        Decided::Withdrew(entrant) => *entrant == own,
        Decided::HandedOver(heir) => heir.key == view.key,
        _ => false,
    };
    let all: Vec<_> =
        tournament.decisions.iter().map(|decision| &decision.what).filter(concerns).collect();
    let last =
        all.last().map(|what| tr!("The director's word: {}", words::decided(tournament, what)));
    Some((tournament.id, all.len(), last.unwrap_or_default()))
}

impl Moment {
    pub(super) fn of(view: &View, guests: &GuestsView, screen: Screen) -> Self {
        let games = || view.tables.iter().map(|table| &table.game);
        let open = games().filter(|game| game.seat.is_some() && !game.is_final);
        Self {
            game: Course::of(view, screen),
            askers: view.hall.requests.iter().map(|(asker, _)| *asker).collect(),
            calls: view
                .tournaments
                .iter()
                .filter_map(|tournament| {
                    let call = calls::pressing(tournament).filter(|call| !call.is_ready)?;
                    Some((tournament.leg(call.leg)?.game, tournament.label(call.opponent)))
                })
                .collect(),
            matters: view
                .tournaments
                .iter()
                .flat_map(|tournament| {
                    let matters = tournament.desk.iter().flat_map(|desk| &desk.matters);
                    matters.map(|matter| (tournament.id, matter.leg))
                })
                .collect(),
            decisions: view.tournaments.iter().filter_map(|it| own_decisions(view, it)).collect(),
            knocks: guests.waiting.clone(),
            challenges: online_challenges(view)
                .map(|seek| (seek.ticket, Name::fitted(&seek.username)))
                .collect(),
            paired: view
                .tables
                .iter()
                .filter(|table| is_playing(table))
                .filter_map(|table| {
                    let opponent = &table.game.header.pairing()?.players[table.game.seat?.other()];
                    Some((table.game.id, opponent.name.clone()))
                })
                .collect(),
            turns: games().filter(|game| game.is_my_turn()).map(|game| game.id).collect(),
            claims: open
                .map(|game| (game.id, game.outcome.is_some_and(|end| end.winner == game.seat)))
                .collect(),
        }
    }

    fn courses<'a>(&'a self, earlier: &'a Self) -> Option<(&'a Course, &'a Course)> {
        self.game.as_ref().zip(earlier.game.as_ref()).filter(|(new, old)| new.screen == old.screen)
    }

    /// A change that the board alone would not make plain.
    pub(super) fn remark_since(&self, earlier: &Self) -> Option<String> {
        if earlier
            .claims
            .iter()
            .any(|&(game, is_won)| is_won && self.claims.contains(&(game, false)))
        {
            return Some(tr!("Your opponent is back, so your claim no longer stands."));
        }
        let is_new = |(id, count, _): &&(EventId, usize, String)| {
            earlier.decisions.iter().any(|(other, before, _)| other == id && before < count)
        };
        if let Some((.., decision)) = self.decisions.iter().find(is_new) {
            return Some(decision.clone());
        }
        let (new, old) = self.courses(earlier)?;
        // A new game at this keyboard may be played with the other colour.
        let is_same_game = new.moves > 0 && new.moves.abs_diff(old.moves) <= 1;
        (is_same_game && new.colour.0 != old.colour.0).then(|| match new.colour {
            (colour, true) => {
                tr!("The colours were swapped: you now play {}.", words::colour(colour))
            }
            _ => tr!("The colours were swapped."),
        })
    }

    fn new_asker(&self, earlier: &Self) -> Option<PlayerKey> {
        self.askers.iter().copied().find(|asker| !earlier.askers.contains(asker))
    }

    /// What a tournament, a server or a guest has newly asked of this player.
    fn summons_since(&self, earlier: &Self) -> Option<String> {
        let call = self.calls.iter().find(|call| !earlier.calls.contains(call));
        let has_new_matter = self.matters.iter().any(|matter| !earlier.matters.contains(matter));
        let paired = self.paired.iter().find(|game| !earlier.paired.contains(game));
        let challenge = self.challenges.iter().find(|it| !earlier.challenges.contains(it));
        call.map(|(_, opponent)| tr!("Your game against {} is ready", opponent))
            .or_else(|| paired.map(|(_, opponent)| tr!("Your game against {} has begun", opponent)))
            .or_else(|| challenge.map(|(_, name)| tr!("{} challenges you online", name)))
            .or_else(|| has_new_matter.then(|| tr!("A tournament game needs your decision")))
            .or_else(|| {
                let knock = self.knocks.iter().find(|knock| !earlier.knocks.contains(knock))?;
                Some(tr!("{} asks to come in: number {}", knock.name, knock.number))
            })
    }

    pub(super) fn sound_since(&self, earlier: &Self) -> Option<Sound> {
        let of_game = self.courses(earlier).into_iter().flat_map(|(new, old)| {
            [
                (new.moves > old.moves).then_some(Sound::Stone),
                Seat::BOTH
                    .into_iter()
                    .any(|seat| new.lows[seat] && !old.lows[seat])
                    .then_some(Sound::LowTime),
                new.result.filter(|_| old.result.is_none()),
            ]
        });
        let is_asked = self.new_asker(earlier).is_some() || self.summons_since(earlier).is_some();
        of_game.chain([is_asked.then_some(Sound::Challenge)]).flatten().max()
    }

    pub(super) fn news_since(&self, earlier: &Self, view: &View) -> Option<String> {
        let asker = self.new_asker(earlier).and_then(|asker| view.neighbour(asker));
        let challenge =
            asker.map(|asker| tr!("{} asks for a game", view.label(asker.key, &asker.name)));
        challenge.or_else(|| self.summons_since(earlier)).or_else(|| {
            let id = self.turns.iter().find(|id| !earlier.turns.contains(id))?;
            let game = &signed_game(view, *id)?.game;
            let opponent = &game.header.players[game.seat?.other()];
            Some(tr!("Your move against {}", opponent.name))
        })
    }
}
