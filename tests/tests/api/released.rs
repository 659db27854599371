//! The closed types of 0.1.0, as its callers use them. A new variant or field fails to compile here.
#![allow(deprecated, reason = "those callers use the old names")]

/// Matches every variant with no wildcard.
macro_rules! enums {
    ($($name:ty: $($variant:ident $(($($part:tt),*))? $({ $($field:ident),* })?),*;)*) => {$(
        const _: fn($name) = |value| {
            type Closed = $name;
            match value {
                $(Closed::$variant $(($($part),*))? $({ $($field: _),* })? => {})*
            }
        };
    )*};
}

/// Takes a value apart and builds it again.
macro_rules! structs {
    ($($name:ident $fields:tt)*) => {$(
        const _: fn($name) -> $name = |$name $fields| $name $fields;
    )*};
}

mod protocol {
    use wuzi_protocol::{api::*, *};

    enums! {
        TicketState: Waiting, Paired, Played, Cancelled, Expired;
        Effect: Store { game, item }, Discard(_), NoteTurn { game, turn }, Archive(_),
            Recall { game, peer }, Send { to, message }, Drop { peer, reason }, Notify(_);
        Notice: RequestDeclined { by, reason }, StartFailed { opponent }, OfferDeclined(_),
            TakenBack { game, plies }, TooManySpectators, ItemRefused { from, reason };
        Denied: Invalid(_), Busy, Gone, OutsideHall, NotNow, CoolingDown { seconds };
        Status: Free, Seeking(_), Hosting { room, terms, host_seat }, Playing(_), Watching(_);
        Purpose: Challenge, JoinRoom, QuickMatch, Rematch(_);
        Decline: No, Busy, TooSoon, Gone;
        Path: Relayed, Direct;
        Role: Person, Bot, Observer;
        OfferKind: Takeback, Draw, Restart;
        BadText: Empty, TooLong(_);
    }
    structs! {
        Secret(text)
        Blob(bytes)
        Failure { error, message }
        Credentials { username, password }
        Session { token, username, server }
        PasswordChange { password, new_password }
        Confirmation { password }
        Standing { username, rating, games, provisional }
        RelayRequest { key }
        Relay { key, host, port }
        TicketRequest { key, terms, rated, friend, bot }
        Ticket { number, state, game, pairing }
        MatchState { revision, log, wants_log, opponent_relay, result, requeued }
        MatchRecord { game, ticket, date, opponent, colour, winner, reason, rating }
        Presence { name, is_bot, status }
        Table { game, terms, opponent, opponent_name }
        Request { nonce, terms, asker_seat, purpose }
        ChatLine { author, name, text, by_spectator }
        Link { path, round_trip }
        Profile { identity, name, role, in_hall, blocked }
        AwaitingRuling { id, server, opponent, needs_referee_at }
        HallView { status, seeking_since, peers, asking, requests }
        TableView {
            id, header, seat, position, line, outcome, is_final, is_settled, awaits_ruling,
            is_running, clock, links, offers, absence, next_claim, is_claimed_against,
            times_look_false, spectators, chat, chat_pause
        }
        Absence { since, until }
        OfferView { made, received }
        TurnStart { after, at }
        RunningClock { seat, since }
        Terms { setup, clock, grace_seconds, takebacks, private }
        Time(milliseconds)
        PlayerKey(bytes)
        Hash(bytes)
        Nonce(bytes)
    }
}

mod log_and_wire {
    use wuzi_protocol::{log::*, wire::*};

    enums! {
        Item: Header { seat, header }, Entry(_), Statement(_), Ruling(_);
        Origin: Hall, Follows(_), Paired(_);
        Action: Move(_), Agreed(_), Flag;
        Proposal: Takeback { plies }, Draw, Restart;
        StatementKind: Resignation, Seal, Claim(_);
        Claim: Absent, OutOfTime;
        Reason: Five, FullBoard, TwoPasses, Agreement, Time, Resignation, Fork, Abandoned, Disputed,
            Aborted, Restarted;
        Message: Ping(_), Pong(_), Standing { stamp, waited_ms, standing }, Items { game, items },
            Resend(_), Unknown(_), Stance { game, stamp, stance }, Turn { game, after, elapsed_ms },
            Chat { game, lines }, Crowded(_);
    }
    structs! {
        Player { key, name, is_bot, nonce }
        Header { terms, players, date, origin }
        Pairing { server, tickets, is_rated, terms, players, date }
        Ruling { serial, winner, reason }
        Entry { seq, after, action, spent_ms }
        Consent { after, proposal }
        Statement { seat, after, kind }
        Outcome { winner, reason, certified }
        Hello { versions, port, name }
        Stamp { run, count }
        Standing { presence, request, declined }
        Stance { offer, declined, consent, holds, settled }
        Offer { id, kind, after }
    }
}

const _: fn(wuzi_protocol::log::Position) -> wuzi_protocol::log::GameState = |state| state;

mod rules {
    use wuzi_rules::*;

    enums! {
        Colour: Black, White;
        TimeControl: None, Fischer { base_seconds, increment_seconds }, PerMove { seconds };
        Seat: First, Second;
        Move: Place(_), Pass, Choose(_);
        Refusal: OffBoard(_), Occupied(_), PassingOff, GameOver, NothingToUndo, Forbidden(_, _),
            EarlyPass, OutsideZone(_), Symmetrical(_), WrongStep;
        Ending: Five { winner, stones }, FullBoard, TwoPasses;
        Foul: Overline, DoubleFour, DoubleThree;
        Verdict: Five, Forbidden(_);
        Opening: Free, Pro, Swap2, Soosyrv8, Taraguchi10;
        Choice: Keep, Swap, AddTwo, OfferTen, Declare(_), Offer(_);
        Step: Play, Place(_), Decide(_), Declare, Offer, Pick;
        Zone: Anywhere, Within(_), Outside(_);
        Rule: Freestyle, Standard, Renju, Caro;
    }
    structs! {
        Point { column, row }
        Setup { rule, size, opening, passing }
        NamedOpening { is_direct, number, chinese, romaji }
    }
}

mod records {
    use wuzi_records::*;

    enums! {
        Score: Win(_), Draw;
        Fault: Corrupt(_), Occupied(_), OffBoard(_);
    }
    structs! {
        End { winner, verdict, stones }
        Position { board, moves, to_move, end }
        Info { rule, black, white, event, date, score }
        Warning { number, fault }
        Notes { comment, labels, setup, to_move }
    }
}

mod engine {
    use wuzi_engine::*;

    enums! {
        Grade: Best, Good, Inaccuracy, Mistake, Blunder;
        Tactic: OpenThree, Four, DoubleThree, FourThree, DoubleFour, OpenFour, Five;
    }
    structs! {
        Options { threads, memory, seed }
        Line { first, rest, score }
        Analysis { lines, depth, nodes }
        Review { moves }
        Limits { nodes, time }
        ForcedWin { line, decided_by, by_fours }
    }
}
