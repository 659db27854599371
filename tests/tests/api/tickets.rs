use futures::future::join_all;
use wuzi_protocol::{
    Terms,
    api::{Ticket, TicketRequest, TicketState},
    log::{Reason, file},
};
use wuzi_tests::{Player, Storage};

use crate::{Site, client, refusal};

async fn take(player: &Player) -> Ticket {
    player.api.take_ticket(&player.request()).await.unwrap()
}

pub fn pair_of(ticket: &Ticket) -> [u64; 2] {
    ticket.pairing.as_ref().unwrap().pairing().unwrap().body.tickets
}

pub async fn the_two_oldest_on_the_same_terms_are_paired_and_the_lower_is_black(site: Site) {
    let [ada, bo, cy] = site.players().await;
    let first = take(&ada).await;
    let blitz = TicketRequest {
        terms: Terms { clock: "1+0".parse().unwrap(), ..Terms::online() },
        ..bo.request()
    };
    assert_eq!(bo.api.take_ticket(&blitz).await.unwrap().state, TicketState::Waiting);
    let (polled, third) = tokio::join!(ada.api.ticket(first.number, true), take(&cy));
    assert_eq!((polled.unwrap().pairing, pair_of(&third)), (third.pairing.clone(), [1, 3]));
    let log = cy.sign_up(&third);
    assert_eq!((log.header().players[0].key, Some(log.id())), (ada.identity.key(), third.game));

    let unclocked = TicketRequest { terms: Terms::default(), rated: Some(true), ..bo.request() };
    assert_eq!(refusal(bo.api.take_ticket(&unclocked).await), "422 bad_terms");
}

pub async fn a_ticket_is_one_per_account_and_can_be_cancelled(site: Site) {
    let [ada, bo] = site.players().await;
    let tickets = join_all((0..8).map(|_| take(&ada))).await;
    assert!(
        tickets.iter().all(|ticket| *ticket == tickets[0] && ticket.state == TicketState::Waiting)
    );
    assert_eq!(refusal(bo.api.cancel_ticket(1).await), "404 not_found");
    ada.api.cancel_ticket(1).await.unwrap();
    assert_eq!(take(&bo).await.state, TicketState::Waiting);
    assert_eq!(pair_of(&take(&ada).await), [2, 3]);
    assert_eq!(refusal(ada.api.cancel_ticket(3).await), "409 in_match");
    assert_eq!(refusal(ada.api.take_ticket(&bo.request()).await), "409 in_match");
}

pub async fn friends_are_paired_with_each_other_only(site: Site) {
    let [ada, bo, cy] = site.players().await;
    let naming = async |player: &Player, friend: &str| {
        player
            .api
            .take_ticket(&TicketRequest { friend: Some(friend.into()), ..player.request() })
            .await
    };
    assert_eq!(refusal(naming(&ada, "nobody").await), "422 no_such_friend");
    naming(&ada, "PLAYER2").await.unwrap();
    assert_eq!(take(&bo).await.state, TicketState::Waiting);
    assert_eq!(pair_of(&naming(&cy, "player0").await.unwrap()), [1, 3]);
}

async fn check_crowd(players: &[Player]) {
    let tickets = join_all(
        players
            .iter()
            .map(async |player| player.api.ticket(take(player).await.number, true).await.unwrap()),
    )
    .await;
    let mut pairs: Vec<(u64, [u64; 2])> =
        tickets.iter().map(|ticket| (ticket.number, pair_of(ticket))).collect();
    pairs.sort();
    let expected = (1..=players.len() as u64)
        .map(|number| (number, [(number - 1) | 1, number.next_multiple_of(2)]));
    assert_eq!(pairs, expected.collect::<Vec<_>>());
}

pub async fn a_crowd_is_paired_exactly_once_and_in_order(site: Site) {
    check_crowd(&site.players::<20>().await).await;
}

#[tokio::test]
#[ignore = "needs root and PostgreSQL"]
async fn two_processes_share_one_queue() {
    let site = Site::start(Storage::postgres());
    let other = site.storage.serve("");
    let apis = [site.api.clone(), client(&other)];
    let names: Vec<String> = (0..20).map(|number| format!("player{number}")).collect();
    let players = join_all(
        names.iter().zip(apis.iter().cycle()).map(|(name, api)| Player::register(api, name)),
    )
    .await;
    check_crowd(&players).await;
    let [here, there] =
        [&players[0], &players[1]].map(|player| player.api.relay(player.identity.key()));
    assert_ne!(here.await.unwrap().key, there.await.unwrap().key);

    let mut stranger = std::process::Command::new(wuzi_tests::program("wuzi-server"));
    let folder = tempfile::tempdir().unwrap();
    stranger
        .args(["--listen", "127.0.0.1:0", "--database", &site.storage.database_url(), "--data"])
        .arg(folder.path());
    assert!(
        String::from_utf8_lossy(&stranger.output().unwrap().stderr)
            .contains("belongs to another key")
    );
}

pub async fn silence_expires_a_ticket_and_a_no_show_gives_the_other_their_place_back(site: Site) {
    let [ada, bo, cy, silent] = site.players().await;
    take(&ada).await;
    let log = bo.sign_up(&take(&bo).await);
    bo.api.upload(log.id(), file::write(&log), wuzi_client::Appeal::None).await.unwrap();
    let unrated = TicketRequest { rated: Some(false), ..silent.request() };
    silent.api.take_ticket(&unrated).await.unwrap();

    let mut state = bo.api.follow(log.id(), 0).await.unwrap().state;
    while state.result.is_none() {
        state = bo.api.follow(log.id(), state.revision).await.unwrap().state;
    }
    assert_eq!((state.result.unwrap().reason, state.requeued), (Reason::Aborted, Some(2)));
    assert_eq!(pair_of(&take(&cy).await), [2, 4]);

    // Asking after the ticket would keep it alive, so the queue's length is watched instead.
    while !crate::operation::page(&site, "metrics").await.contains("wuzi_tickets_waiting 0") {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
    assert_eq!(silent.api.ticket(3, false).await.unwrap().state, TicketState::Expired);
}
