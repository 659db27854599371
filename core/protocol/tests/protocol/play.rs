use std::time::Duration;

use wuzi_protocol::{
    Act, Command, Denied, DropReason, Effect, Notice, OfferKind, Terms,
    log::{Invalid, Origin, Outcome, Proposal, Reason},
    wire::Message,
};
use wuzi_rules::{
    Move, Opening,
    Seat::{self, First, Second},
    Setup, Step,
};

use crate::{
    script::{BLACK_WINS, Script},
    world::World,
};

const ACCEPT: Act = Act::Answer { accept: true };
const DECLINE: Act = Act::Answer { accept: false };

fn started(moves: &str) -> World {
    timed("none", moves)
}

fn timed(clock: &str, moves: &str) -> World {
    let mut world = World::in_game(3, Terms { clock: clock.parse().unwrap(), ..Terms::default() });
    world.play(moves);
    world
}

#[track_caller]
fn check_both_see(world: &World, winner: Option<Seat>, reason: Reason, certified: bool) {
    for peer in [0, 1] {
        assert_eq!(world.table(peer).outcome, Some(Outcome { winner, reason, certified }));
        assert!(world.peers[peer].disk[&world.table(peer).id].archived);
    }
    assert_eq!(world.table(0).position.head, world.table(1).position.head);
}

#[track_caller]
fn check_about(actual: Duration, seconds: u64) {
    assert!(actual.abs_diff(Duration::from_secs(seconds)) < Duration::from_secs(1), "{actual:?}");
}

#[test]
fn a_game_ends_sealed_on_both_sides() {
    check_both_see(&started(BLACK_WINS), Some(First), Reason::Five, true);
    check_both_see(&started("h8 pass pass"), None, Reason::TwoPasses, true);
}

#[test]
fn a_player_cannot_move_out_of_turn() {
    assert_eq!(started("h8").act(0, Act::Play(Move::Pass)), Err(Invalid::OutOfTurn.into()));
}

#[test]
fn a_move_made_during_a_cut_arrives_after_it() {
    let mut world = started("h8 i9");
    world.cut(0, 1);
    world.play("j10");
    world.run(20);
    assert!(world.table(0).absence.is_some() && world.table(0).links[Second].is_none());
    world.heal(0, 1);
    world.run(1);
    assert_eq!(world.table(1).position, world.table(0).position);
    assert_eq!(world.table(0).absence, None);
}

#[test]
fn a_takeback_after_a_quick_reply_takes_two_plies_and_both_are_told() {
    let mut world = started("h8 i9 j10");
    world.act(0, Act::Offer(OfferKind::Takeback)).unwrap();
    assert_eq!(world.table(1).offers.received, Some(Proposal::Takeback { plies: 1 }));
    world.play("a1");
    assert_eq!(world.table(1).offers.received, Some(Proposal::Takeback { plies: 2 }));
    world.act(1, ACCEPT).unwrap();
    for peer in [0, 1] {
        let table = world.table(peer);
        assert_eq!((table.position.game.moves().len(), table.position.writer()), (2, First));
        assert!(
            world.peers[peer].notices.contains(&Notice::TakenBack { game: table.id, plies: 2 })
        );
    }
}

#[test]
fn a_draw_offer_outlives_its_makers_move_but_not_its_receivers() {
    let mut world = started("h8 i9");
    world.act(0, Act::Offer(OfferKind::Draw)).unwrap();
    world.play("j10");
    assert_eq!(world.table(1).offers.received, Some(Proposal::Draw));
    world.play("a1");
    assert_eq!((world.table(0).offers.made, world.table(1).offers.received), (None, None));
}

#[test]
fn crossed_draw_offers_make_a_draw() {
    let mut world = started("h8 i9");
    let offer = Command::Act(world.table(0).id, Act::Offer(OfferKind::Draw));
    world.command(0, offer.clone()).unwrap();
    world.must(1, offer);
    check_both_see(&world, None, Reason::Agreement, true);
}

#[test]
fn repeated_offers_meet_a_growing_cool_down() {
    let mut world = started("h8 i9");
    for seconds in [5, 10, 20] {
        world.act(0, Act::Offer(OfferKind::Draw)).unwrap();
        world.act(1, DECLINE).unwrap();
        assert_eq!(world.peers[0].notices.pop(), Some(Notice::OfferDeclined(OfferKind::Draw)));
        assert_eq!(world.act(0, Act::Offer(OfferKind::Draw)), Err(Denied::CoolingDown { seconds }));
        world.run(seconds.into());
    }
}

#[test]
fn a_restart_leaves_no_result_and_begins_anew_in_the_same_seats() {
    let mut world = started("h8 i9");
    let old = world.table(0).id;
    world.act(1, Act::Offer(OfferKind::Restart)).unwrap();
    world.act(0, ACCEPT).unwrap();
    assert!(!world.node(0).log(old).unwrap().outcome().unwrap().reason.is_result());
    let new = world.table(0);
    assert_eq!((new.header.origin, new.seat), (Origin::Follows(old), Some(First)));
    assert_eq!(world.table(1).id, new.id);
}

#[test]
fn a_rematch_swaps_colours() {
    let mut world = started(BLACK_WINS);
    let old = world.table(0).id;
    world.must(0, Command::Rematch(old));
    world.must(1, Command::Accept(world.peers[0].key));
    assert_eq!(
        (world.table(0).header.origin, world.table(0).seat),
        (Origin::Follows(old), Some(Second))
    );
}

#[test]
fn a_clock_falls_with_no_input() {
    let mut world = timed("1+0", "h8 i9");
    world.run(61);
    check_both_see(&world, Some(Second), Reason::Time, true);
    assert_eq!(world.time_left(1, First), Duration::ZERO);
}

#[test]
fn lag_costs_no_time() {
    let mut world = timed("1+0", "h8 i9");
    world.cut(0, 1);
    world.play("j10");
    world.run(30);
    world.heal(0, 1);
    world.run(5);
    check_about(world.time_left(1, Second), 55);
    check_about(world.time_left(0, Second), 55);
}

#[test]
fn downtime_counts_and_both_show_the_right_clock_after_it() {
    let mut world = timed("1+0", "h8 i9");
    world.run(10);
    world.crash(0);
    world.crash(1);
    world.run(15);
    world.start(0);
    world.start(1);
    world.run(1);
    for peer in [0, 1] {
        check_about(world.time_left(peer, First), 34);
        check_about(world.time_left(peer, Second), 60);
    }
}

#[test]
fn an_absence_can_be_claimed_only_after_the_grace_and_is_never_conceded_by_itself() {
    let mut world = started("h8 i9 j10");
    world.crash(1);
    world.run(50);
    assert_eq!(world.act(0, Act::Claim), Err(Denied::NotNow));
    world.run(20);
    world.act(0, Act::Claim).unwrap();
    world.start(1);
    world.run(30);
    let claimed = Outcome { winner: Some(First), reason: Reason::Abandoned, certified: false };
    assert!(world.table(1).is_claimed_against && world.table(1).outcome == Some(claimed));
    world.play("a1");
    check_both_see(&world, None, Reason::Disputed, false);
    world.play("a2");
    assert!(world.table(0).is_running && world.table(1).outcome.is_none());
}

#[test]
fn a_player_who_returns_out_of_time_flags() {
    let mut world = timed("30/move", "h8 i9 j10");
    world.crash(1);
    world.run(45);
    world.act(0, Act::Claim).unwrap();
    world.start(1);
    world.run(1);
    check_both_see(&world, Some(First), Reason::Time, true);
}

#[test]
fn an_archived_game_is_recalled_for_an_opponent_who_missed_its_end() {
    let mut world = started(BLACK_WINS);
    let game = world.table(0).id;
    world.crash(0);
    world.crash(1);
    let stored = world.peers[0].disk.get_mut(&game).unwrap();
    stored.items.pop();
    stored.archived = false;
    world.start(0);
    world.start(1);
    world.run(1);
    assert!(world.peers[0].disk[&game].log().outcome().unwrap().certified);
}

#[test]
fn understated_thinking_times_raise_a_warning() {
    let mut world = timed("5+0", "h8");
    world.run(30);
    world.play("i9 j10");
    assert!(!world.table(0).times_look_false);
    let (game, identities) = (world.table(0).id, [0, 1].map(|p| world.peers[p].identity.clone()));
    let script = Script { log: world.node(0).log(game).unwrap().clone(), identities };
    world.run(60);
    let items = vec![script.entry(crate::script::place("a1"))];
    world.inject(1, 0, &Message::Items { game, items });
    world.run(1);
    assert!(world.table(0).times_look_false);
}

#[test]
fn a_flooder_is_dropped_while_the_game_goes_on() {
    let mut world = started("h8");
    for token in 0..2000 {
        world.inject(2, 0, &Message::Ping(token));
    }
    world.play("a1 h9 a2 h10 a3 h11 a4 h12");
    let drop = Effect::Drop { peer: world.peers[2].key, reason: DropReason::Abusive };
    assert_eq!(world.drops, [(0, drop)]);
    check_both_see(&world, Some(First), Reason::Five, true);
}

#[test]
fn rubbish_is_named_and_soon_ends_the_link() {
    let mut world = started("h8");
    let (before, from) = (world.table(0), world.peers[1].key);
    let items = Script::played("a1").log.items()[2..].to_vec();
    for _ in 0..4 {
        world.inject(1, 0, &Message::Items { game: before.id, items: items.clone() });
    }
    world.run(1);
    assert_eq!(world.peers[0].notices[0], Notice::ItemRefused { from, reason: Invalid::OtherGame });
    assert_eq!(world.drops, [(0, Effect::Drop { peer: from, reason: DropReason::Abusive })]);
    assert_eq!(world.table(0).position, before.position);
}

/// The number of ways through the rest of an opening, each played by two nodes from the start.
fn walk(terms: Terms, taken: &[Move]) -> usize {
    let mut world = World::in_game(2, terms);
    for &action in taken {
        world.act(usize::from(!world.table(0).is_my_turn()), Act::Play(action)).unwrap();
    }
    let (game, mover) = (world.table(0).position.game, usize::from(!world.table(0).is_my_turn()));
    assert_eq!(world.table(1).position.game, game);
    assert!(world.act(mover, Act::Offer(OfferKind::Takeback)).is_err());
    if game.step() == Step::Play {
        return 1;
    }
    let stone =
        game.board().empty_points().map(|at| game.move_at(at)).find(|&at| game.check(at).is_ok());
    let onward = game.choices().into_iter().map(Move::Choose).chain(stone);
    onward.map(|action| walk(terms, &[taken, &[action]].concat())).sum()
}

#[test]
fn two_nodes_walk_every_branch_of_every_opening() {
    let terms =
        |opening| Terms { setup: Setup { opening, ..Setup::default() }, ..Terms::default() };
    assert_eq!(Opening::ALL.map(|opening| walk(terms(opening), &[])), [1, 1, 4, 32, 40]);
}

#[test]
fn a_player_cannot_hold_their_clock_still_by_restating_it() {
    let mut world = timed("30/move", "h8 i9 j10");
    let (game, after) = (world.table(0).id, world.table(0).position.head);
    for _ in 0..5 {
        world.run(5);
        world.inject(1, 0, &Message::Turn { game, after, elapsed_ms: 0 });
    }
    world.run_ms(10);
    check_about(world.time_left(0, Second), 5);
}

#[test]
fn an_offer_goes_with_its_maker_and_a_mute_link_ends_no_absence() {
    let mut world = started("h8 i9");
    world.act(1, Act::Offer(OfferKind::Draw)).unwrap();
    world.crash(1);
    world.run(10);
    let (key, now) = (world.peers[1].key, world.now(0));
    world.peers[0].node.as_mut().unwrap().connected(key, wuzi_protocol::Path::Direct, now);
    assert!(world.table(0).absence.is_some() && world.table(0).offers.received.is_none());
}
