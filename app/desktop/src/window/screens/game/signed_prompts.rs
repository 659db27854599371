//! What a signed game has to say, most pressing first.

use std::time::Duration;

use tr::tr;
use wuzi_client::{GameView, now};
use wuzi_protocol::{
    Act, STALL_LIMIT, TableView, Time,
    log::{Claim, Proposal, Reason},
};
use wuzi_rules::TimeControl;
use wuzi_ui::Tone;

use super::{
    opening,
    scene::{Control, idle_row},
};
use crate::window::{action, words};

type Prompt = action::Prompt<Control>;

/// Often enough that a countdown skips no second.
const COUNTDOWN_STEP: Duration = Duration::from_millis(250);
/// A shorter absence shows only on the opponent's card.
const COUNTDOWN_AFTER: Duration = Duration::from_secs(2);
/// How long before its limit a move in a game with no clock is counted down.
const STALL_WARNING: Duration = Duration::from_secs(3 * 60);

pub(super) fn all(table: &GameView, can_act: bool) -> Vec<Prompt> {
    let game = &table.game;
    let actor = if game.is_my_turn() {
        tr!("You")
    } else {
        game.header.players[game.position.writer()].name.to_string()
    };
    let mut guide = opening::guide(&game.position.game, &actor, can_act).filter(|_| !game.is_final);
    let suspicion = (game.times_look_false && !game.is_final).then(|| {
        Prompt::new(
            Tone::Bad,
            tr!("Your opponent's app reports much less thinking time than has passed."),
        )
    });
    [
        dispute(game),
        received_offer(game),
        guide.take_if(|_| can_act),
        catching_up(table).or_else(|| absence(game)),
        stall(game),
        made_offer(game),
        guide,
        idle_row(&game.position.game),
        suspicion,
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// How soon time alone changes the prompts.
pub(super) fn countdown(table: &GameView) -> Option<Duration> {
    let game = Some(&table.game).filter(|game| game.is_running)?;
    let counting = (game.absence.is_some() || table.catching_up.is_some()).then(now);
    let claim = game.next_claim.map(|(at, _)| at).filter(|at| *at > now());
    let next = [counting, claim, stall_warning_at(game)].into_iter().flatten().min()?;
    Some(next.since(now()).max(COUNTDOWN_STEP))
}

/// While there is one, the game shows no result.
pub(super) fn dispute(game: &TableView) -> Option<Prompt> {
    if game.is_claimed_against {
        let claimed =
            Prompt::new(Tone::Bad, tr!("Your opponent claimed the game while you were away"));
        return Some(
            claimed
                .detail(tr!("Concede, or make a move to play on."))
                .answer(tr!("Concede"), Control::Resign),
        );
    }
    game.seat.and(game.outcome).filter(|outcome| outcome.reason == Reason::Disputed)?;
    Some(if game.is_my_turn() {
        Prompt::new(Tone::Warning, tr!("Your opponent is back and has played on"))
            .detail(tr!("Make a move to continue, or leave the game without a result."))
    } else {
        Prompt::new(Tone::Warning, words::reason(Reason::Disputed))
            .detail(tr!("The game continues if your opponent moves."))
    })
}

fn received_offer(game: &TableView) -> Option<Prompt> {
    let title = match game.offers.received? {
        Proposal::Takeback { plies: 1 } => tr!("Takeback asked: one move"),
        Proposal::Takeback { .. } => tr!("Takeback asked: two moves, yours too"),
        Proposal::Draw => tr!("Draw offered"),
        Proposal::Restart => tr!("Restart asked, with no result"),
    };
    let answer = |accept| Control::Act(Act::Answer { accept });
    Some(
        Prompt::new(Tone::Warning, title)
            .answer(tr!("Decline"), answer(false))
            .answer(tr!("Accept"), answer(true)),
    )
}

fn made_offer(game: &TableView) -> Option<Prompt> {
    let title = match game.offers.made? {
        Proposal::Takeback { plies: 1 } => tr!("You asked to take back one move…"),
        Proposal::Takeback { .. } => tr!("You asked to take back two moves…"),
        Proposal::Draw => tr!("You offered a draw…"),
        Proposal::Restart => tr!("You asked for a restart…"),
    };
    Some(Prompt::new(Tone::Plain, title))
}

fn catching_up(table: &GameView) -> Option<Prompt> {
    let detail = match table.catching_up.filter(|_| table.game.is_running)?.until {
        Some(until) => tr!(
            "Waiting for your opponent, for {} at most. This costs you no time.",
            words::clock(until.since(now()))
        ),
        None => tr!("Waiting for your opponent or the server. This costs you no time."),
    };
    Some(Prompt::new(Tone::Warning, tr!("Catching up with the game…")).detail(detail))
}

fn stall_warning_at(game: &TableView) -> Option<Time> {
    let has_limit = game.seat.is_some() && game.header.terms.clock == TimeControl::None;
    game.clock.filter(|_| has_limit).map(|clock| clock.since + (STALL_LIMIT - STALL_WARNING))
}

fn stall(game: &TableView) -> Option<Prompt> {
    let warned_at = stall_warning_at(game).filter(|at| *at <= now())?;
    let left = (warned_at + STALL_WARNING).since(now());
    if !game.is_my_turn() {
        let title = tr!("Your opponent has {} left for this move", words::clock(left));
        return (!left.is_zero()).then(|| Prompt::new(Tone::Plain, title));
    }
    let detail = if game.awaits_ruling {
        tr!("Even with no clock, five minutes for one move lose the game.")
    } else {
        tr!("After five minutes for one move, your opponent can claim the game.")
    };
    Some(Prompt::new(Tone::Bad, tr!("{} left for this move", words::clock(left))).detail(detail))
}

fn absence(game: &TableView) -> Option<Prompt> {
    if let Some((_, claim)) = game.next_claim.filter(|(at, _)| *at <= now()) {
        let title = match claim {
            Claim::Absent => tr!("Your opponent has not come back"),
            Claim::OutOfTime => tr!("Your opponent's time has run out"),
        };
        let prompt = Prompt::new(Tone::Bad, title).detail(tr!("Claim the game, or keep waiting."));
        return Some(prompt.answer(tr!("Claim the game"), Control::Act(Act::Claim)).likely());
    }
    let absence = game.absence.filter(|absence| now().since(absence.since) >= COUNTDOWN_AFTER)?;
    let detail = match absence.until.since(now()) {
        _ if game.awaits_ruling => {
            tr!("Moves go through the server meanwhile. A minute's absence loses the game.")
        }
        Duration::ZERO => tr!("Make your move, and you can claim the game."),
        left => tr!("You can claim the game in {}.", words::clock(left)),
    };
    Some(Prompt::new(Tone::Warning, tr!("Your opponent is not connected")).detail(detail))
}
