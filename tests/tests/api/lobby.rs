//! Seeks, friends and spectators.

use futures::future::join_all;
use serde::de::DeserializeOwned;
use wuzi_client::{
    ApiError, Appeal, Relation,
    lobby::{
        Broadcast, Friends, LOBBY_PAGE, Lobby, PlayerPage, SeekRequest, TicketAnswer,
        socket::Question,
    },
};
use wuzi_protocol::{
    GameId, Terms,
    api::{Ticket, TicketRequest, TicketState},
    log::{Log, StatementKind, file},
};
use wuzi_rules::{Rule, Setup};
use wuzi_tests::Player;

use crate::{Site, refusal, tickets::pair_of};

pub fn under(rule: Rule) -> Terms {
    Terms { setup: Setup { rule, ..Setup::default() }, ..Terms::online() }
}

pub fn seeking(player: &Player, terms: Terms) -> SeekRequest {
    TicketRequest { terms, ..player.request() }.into()
}

fn naming(player: &Player, friend: &str, terms: Terms) -> SeekRequest {
    TicketRequest { terms, friend: Some(friend.into()), ..player.request() }.into()
}

async fn accept(player: &Player, ticket: u64) -> Result<Ticket, ApiError> {
    player.api.seek(&SeekRequest { accepts: Some(ticket), ..player.request().into() }).await
}

async fn lobby(player: &Player, page: u16) -> Lobby {
    player.api.ask(Question::Lobby { page, revision: 0 }).await.unwrap()
}

pub async fn page_of(player: &Player, name: &str) -> Result<PlayerPage, ApiError> {
    player.api.ask(Question::Player { name: name.into(), revision: 0 }).await
}

async fn watch(player: &Player, game: GameId, revision: u64) -> Result<Broadcast, ApiError> {
    player.api.ask(Question::Game { game, revision }).await
}

async fn relate(player: &Player, name: &str, relation: Relation, is_on: bool) {
    player.api.relate(&name.parse().unwrap(), relation, is_on).await.unwrap();
}

/// Asks again with each answer's revision, so only a push can end the wait.
pub async fn until<T: DeserializeOwned>(
    player: &Player,
    question: impl Fn(u64) -> Question,
    wanted: impl Fn(&T) -> bool,
) -> T {
    let wait = async {
        let mut revision = 0;
        loop {
            let answer: serde_json::Value = player.api.ask(question(revision)).await.unwrap();
            revision = answer["revision"].as_u64().unwrap();
            let answer = serde_json::from_value(answer).unwrap();
            if wanted(&answer) {
                return answer;
            }
        }
    };
    tokio::time::timeout(wuzi_tests::PATIENCE, wait).await.expect("no such news came")
}

pub async fn friends_until(player: &Player, wanted: impl Fn(&Friends) -> bool) -> Friends {
    until(player, |revision| Question::Friends { revision }, wanted).await
}

/// A game that both have signed, with Black one move from winning.
pub async fn nearly_won([black, white]: [&Player; 2], terms: Terms) -> Log {
    let first = black.api.seek(&seeking(black, terms)).await.unwrap();
    let mut log = white.sign_up(&accept(white, first.number).await.unwrap());
    black.sign_header(&mut log);
    for player in [black, white] {
        player.api.upload(log.id(), file::write(&log), Appeal::None).await.unwrap();
    }
    Player::play([black, white], &mut log, "h8 a1 h9 a2 h10 a3 h11 b1");
    log
}

pub async fn finish([black, white]: [&Player; 2], log: &mut Log) {
    Player::play([black, white], log, "h12");
    white.state(log, StatementKind::Seal);
    black.api.upload(log.id(), file::write(log), Appeal::None).await.unwrap();
}

pub async fn one_of_those_who_accept_a_seek_gets_it_on_its_terms(site: Site) {
    let [ada, others @ ..] = site.players::<5>().await;
    let viewer = others[0].on_socket();
    let empty = lobby(&viewer, 0).await;
    let pushed = until(
        &viewer,
        |revision| Question::Lobby { page: 0, revision },
        |it: &Lobby| !it.seeks.is_empty(),
    );
    let request = seeking(&ada, under(Rule::Renju));
    let (pushed, _) = tokio::join!(pushed, ada.api.seek(&request));
    let seek = &pushed.seeks[0];
    assert!(empty.seeks.is_empty() && seek.rated && seek.rating.is_none());
    assert_eq!((&*seek.username, seek.terms), ("player0", under(Rule::Renju)));
    assert_eq!(refusal(accept(&ada, seek.ticket).await), "409 seek_gone");

    let answers = join_all(others.iter().map(|other| accept(other, seek.ticket))).await;
    let (won, lost): (Vec<_>, Vec<_>) = answers.into_iter().partition(Result::is_ok);
    assert_eq!(Vec::from_iter(lost.into_iter().map(refusal)), ["409 seek_gone"; 3]);
    let pairing = won[0].clone().unwrap().pairing.unwrap().pairing().unwrap().body;
    assert_eq!((pairing.tickets, pairing.terms), ([1, 2], under(Rule::Renju)));
    let Lobby { seeks, games, players, .. } = lobby(&ada, 0).await;
    let white = pairing.players[1].name.as_str();
    assert!(seeks.is_empty() && (&*games[0].black, &*games[0].white) == ("player0", white));
    let playing = players.iter().filter(|player| player.game == Some(games[0].game));
    assert_eq!(playing.count(), 2);
}

pub async fn the_lobby_is_paged(site: Site) {
    let players = site.storage.seed(&site.api, LOBBY_PAGE as usize + 3).await;
    for (seconds, player) in (10..).zip(&players) {
        let terms = Terms { grace_seconds: seconds, ..Terms::online() };
        player.api.seek(&seeking(player, terms)).await.unwrap();
    }
    let pages = join_all([0, 1, u16::MAX].map(|page| lobby(&players[0], page))).await;
    let sizes = pages.iter().map(|page| [page.seeks.len(), page.players.len()]);
    assert_eq!(Vec::from_iter(sizes), [[50; 2], [3; 2], [0; 2]]);
    let tickets = pages.iter().flat_map(|page| &page.seeks).map(|seek| seek.ticket);
    assert!(tickets.eq(1..=53));
    assert_eq!(
        (pages[0].totals.seeks, pages[0].totals.players, pages[0].totals.pages()),
        (53, 53, 2)
    );
}

pub async fn a_challenge_is_pushed_and_only_its_friend_can_answer_it(site: Site) {
    let [ada, bo, cy] = site.players().await.map(|player| player.on_socket());
    let request = naming(&ada, "player1", under(Rule::Caro));
    let (told, _) =
        tokio::join!(friends_until(&bo, |it| !it.challenges.is_empty()), ada.api.seek(&request));
    let ticket = told.challenges[0].ticket;
    assert!(lobby(&cy, 0).await.seeks.is_empty());
    assert!(friends_until(&cy, |_| true).await.challenges.is_empty());
    assert_eq!(refusal(accept(&cy, ticket).await), "409 seek_gone");
    assert_eq!(refusal(cy.api.decline(ticket).await), "404 not_found");

    let waiting = ada.api.ask::<TicketAnswer>(Question::Ticket { number: ticket });
    let answer = tokio::join!(waiting, bo.api.decline(ticket)).0.unwrap();
    assert!(answer.declined && answer.ticket.state == TicketState::Cancelled);
    let again = ada.api.seek(&request).await.unwrap().number;
    assert_eq!(pair_of(&accept(&bo, again).await.unwrap()), [again, again + 1]);
}

pub async fn friends_on_different_terms_never_wait_for_each_other(site: Site) {
    let [ada, bo] = site.players().await;
    ada.api.seek(&naming(&ada, "player1", under(Rule::Renju))).await.unwrap();
    let crossing = naming(&bo, "player0", Terms::online());
    let Err(ApiError::Refused { code, message, .. }) = bo.api.seek(&crossing).await else {
        panic!()
    };
    assert!(code == "other_terms" && message.contains("renju, 15×15"), "{message}");
    let ticket = bo.api.seek(&SeekRequest { any_terms: true, ..crossing }).await.unwrap();
    assert_eq!(bo.sign_up(&ticket).header().terms, under(Rule::Renju));
}

pub async fn a_friend_is_seen_to_come_play_and_go(site: Site) {
    let [ada, bo, cy] = site.players().await;
    let ada = ada.on_socket();
    relate(&ada, "PLAYER1", Relation::Friend, true).await;
    for name in ["nobody", "player0"] {
        let added = ada.api.relate(&name.parse().unwrap(), Relation::Friend, true).await;
        assert_eq!(refusal(added), "404 no_such_player");
    }
    assert!(!friends_until(&ada, |_| true).await.friends[0].online);
    let connected = bo.on_socket();
    tokio::join!(
        friends_until(&ada, |it| it.friends[0].online),
        friends_until(&connected, |_| true)
    );
    let playing = friends_until(&ada, |it| it.friends[0].playing);
    let (seen, mut log) = tokio::join!(playing, nearly_won([&bo, &cy], Terms::online()));
    assert_eq!(seen.friends[0].game, Some(log.id()));
    drop(connected);
    tokio::join!(friends_until(&ada, |it| !it.friends[0].online), finish([&bo, &cy], &mut log));
    assert!(friends_until(&bo, |_| true).await.friends.is_empty());
    relate(&ada, "player1", Relation::Friend, false).await;
    assert!(friends_until(&ada, |_| true).await.friends.is_empty());
}

pub async fn a_blocked_player_cannot_meet_challenge_or_watch(site: Site) {
    let [ada, bo, cy] = site.players().await;
    relate(&ada, "player1", Relation::Blocked, true).await;
    bo.api.seek(&naming(&bo, "player0", Terms::online())).await.unwrap();
    let Friends { blocked, challenges, .. } = friends_until(&ada, |_| true).await;
    assert!(blocked == ["player1"] && challenges.is_empty());

    let own = ada.api.take_ticket(&ada.request()).await.unwrap().number;
    assert_eq!(refusal(accept(&bo, own).await), "409 seek_gone");
    assert_eq!(bo.api.take_ticket(&bo.request()).await.unwrap().state, TicketState::Waiting);
    let paired = cy.api.take_ticket(&cy.request()).await.unwrap();
    assert_eq!(pair_of(&paired)[0], own);
    assert_eq!(refusal(watch(&bo, paired.game.unwrap(), 0).await), "404 no_such_game");
    relate(&ada, "player1", Relation::Blocked, false).await;
    watch(&bo, paired.game.unwrap(), 0).await.unwrap();
}

pub async fn lifting_a_block_pairs_the_tickets_that_it_kept_apart(site: Site) {
    let [ada, bo] = site.players().await;
    relate(&ada, "player1", Relation::Blocked, true).await;
    let number = ada.api.seek(&naming(&ada, "player1", Terms::online())).await.unwrap().number;
    assert!(friends_until(&bo, |_| true).await.challenges.is_empty());
    bo.api.seek(&naming(&bo, "player0", Terms::online())).await.unwrap();
    relate(&ada, "player1", Relation::Friend, true).await;
    assert_eq!(pair_of(&ada.api.ticket(number, false).await.unwrap()), [1, 2]);
}

pub async fn a_spectator_has_the_players_upload_and_sees_the_end(site: Site) {
    let [ada, bo, cy] = site.players().await.map(|player| player.on_socket());
    let mut log = nearly_won([&ada, &bo], Terms::online()).await;
    let (game, state) = (log.id(), ada.api.follow(log.id(), 0).await.unwrap().state);
    let (asked, _) = tokio::join!(ada.api.follow(game, state.revision), watch(&cy, game, 0));
    assert!(!state.wants_log && asked.unwrap().state.wants_log);

    let ending = until(&cy, |revision| Question::Game { game, revision }, |it: &Broadcast| it.over);
    let seen = tokio::join!(ending, finish([&ada, &bo], &mut log)).0;
    let seen = file::read(&seen.log.unwrap().0).unwrap();
    assert_eq!((seen.position().head, seen.awaits_ruling()), (log.position().head, false));

    let mut unwatched = nearly_won([&ada, &bo], Terms::online()).await;
    finish([&ada, &bo], &mut unwatched).await;
    assert_eq!(refusal(watch(&cy, unwatched.id(), 0).await), "404 no_such_game");
}

pub async fn either_player_can_keep_a_game_private(site: Site) {
    let [ada, bo, cy, di, eve] = site.players().await;
    let by_terms = nearly_won([&ada, &bo], Terms { private: true, ..Terms::online() }).await.id();
    cy.api.take_ticket(&cy.request()).await.unwrap();
    let by_ticket = di.api.seek(&SeekRequest { private: true, ..di.request().into() }).await;
    for game in [by_terms, by_ticket.unwrap().game.unwrap()] {
        assert_eq!(refusal(watch(&eve, game, 0).await), "404 no_such_game");
    }
    let Lobby { games, players, totals, .. } = lobby(&eve, 0).await;
    assert!(games.is_empty() && totals.games == 0 && players.len() == 4);
    assert!(players.iter().all(|player| player.playing && player.game.is_none()));
}

pub async fn each_rule_has_its_own_rating_graph_and_leaderboard(site: Site) {
    let [ada, bo] = site.players().await;
    for (players, rule) in
        [([&ada, &bo], Rule::Renju), ([&bo, &ada], Rule::Freestyle), ([&ada, &bo], Rule::Renju)]
    {
        finish(players, &mut nearly_won(players, under(rule)).await).await;
    }
    let page = page_of(&bo, "Player0").await.unwrap();
    let graph = |rule: &str| Vec::from_iter(page.ratings[rule].history.iter().map(|it| it.rating));
    assert_eq!(Vec::from_iter(page.ratings.keys()), ["freestyle", "renju"]);
    assert_eq!((graph("freestyle"), graph("renju")), (vec![1500, 1338], vec![1500, 1662, 1720]));
    assert_eq!((page.ratings["renju"].now.games, page.score.wins, page.score.losses), (2, 1, 2));
    let leader = async |rule| {
        Some(site.api.leaderboard(Some(rule)).await.unwrap().first()?.username.clone())
    };
    let leaders = join_all([Rule::Renju, Rule::Freestyle, Rule::Caro].map(leader)).await;
    assert_eq!(leaders, [Some("player0".into()), Some("player1".into()), None]);

    // The fields of 0.1.0 still span all rules.
    let history = ada.api.history(None).await.unwrap();
    assert_eq!(ada.api.me().await.unwrap().games, 3);
    assert_eq!(
        (history[1].rule, history[1].rule_rating),
        (Some(Rule::Freestyle), Some([1500, 1338]))
    );
    assert_eq!(history[1].record.rating.unwrap()[0], 1662);
    assert_eq!(refusal(page_of(&bo, "nobody").await), "404 no_such_player");
}
