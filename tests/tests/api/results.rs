use wuzi_protocol::{
    Identity,
    api::MatchRecord,
    log::{
        Action, Claim, Consent, Header, Item, Log, Pairing, Proposal, Reason, Ruling,
        StatementKind, file,
    },
};
use wuzi_rules::{Colour, Seat};
use wuzi_tests::Player;

use crate::{Site, refusal};

pub struct Game {
    black: Player,
    white: Player,
    log: Log,
}

impl Game {
    /// Black has four in a row, and is to move.
    pub async fn nearly_won(site: &Site) -> Self {
        let [black, white] = site.players().await;
        black.api.take_ticket(&black.request()).await.unwrap();
        let mut log = white.sign_up(&white.api.take_ticket(&white.request()).await.unwrap());
        black.sign_header(&mut log);
        Player::play([&black, &white], &mut log, "h8 a1 h9 a2 h10 a3 h11 b1");
        Self { black, white, log }
    }

    fn win(&mut self) {
        Player::play([&self.black, &self.white], &mut self.log, "h12");
    }

    pub async fn win_sealed(&mut self) {
        self.win();
        self.white.state(&mut self.log, StatementKind::Seal);
        upload(&self.black, &self.log).await;
    }

    fn cut_to(&self, items: usize) -> Log {
        let mut log = Log::new(self.log.header().clone()).unwrap();
        self.log.items()[..items].iter().for_each(|item| _ = log.insert(item).unwrap());
        log
    }

    async fn result(&self) -> Option<MatchRecord> {
        self.black.api.follow(self.log.id(), 0).await.unwrap().state.result
    }

    async fn check_black_has_won(&self, reason: Reason) {
        let result = self.result().await.unwrap();
        assert_eq!(
            (result.winner, result.reason, result.rating),
            (Some(Colour::Black), reason, Some([1500, 1662]))
        );
        for (player, rating) in [(&self.black, 1662), (&self.white, 1338)] {
            assert_eq!(player.api.me().await.map(|me| (me.rating, me.games)), Ok((rating, 1)));
        }
    }
}

async fn upload(player: &Player, log: &Log) {
    player.api.upload(log.id(), file::write(log), wuzi_client::Appeal::Absence).await.unwrap();
}

pub async fn a_certified_log_is_ruled_on_and_rated_once(site: Site) {
    let mut game = Game::nearly_won(&site).await;
    game.win();
    game.white.state(&mut game.log, StatementKind::Seal);
    futures::future::join_all(
        [&game.black, &game.white].repeat(4).into_iter().map(|player| upload(player, &game.log)),
    )
    .await;
    game.black.state(&mut game.log, StatementKind::Resignation);
    upload(&game.white, &game.log).await;
    game.check_black_has_won(Reason::Five).await;

    let history = game.white.api.history(None).await.unwrap();
    assert_eq!(
        (history.len(), &*history[0].record.opponent, history[0].record.colour),
        (1, "player0", Colour::White)
    );
    assert_eq!(game.white.api.history(Some(history[0].record.ticket)).await.unwrap(), []);
    let downloaded = file::read(&game.white.api.download(game.log.id()).await.unwrap()).unwrap();
    assert!(
        !downloaded.awaits_ruling() && downloaded.outcome().unwrap().winner == Some(Seat::First)
    );
    let leaders: Vec<String> = site
        .api
        .leaderboard(None)
        .await
        .unwrap()
        .into_iter()
        .map(|leader| leader.username)
        .collect();
    assert_eq!(leaders, ["player0", "player1"]);
}

pub async fn a_cut_log_and_a_false_claim_change_nothing(site: Site) {
    let mut game = Game::nearly_won(&site).await;
    let mut claimed = game.cut_to(6);
    game.white.state(&mut claimed, StatementKind::Claim(Claim::Absent));
    upload(&game.white, &claimed).await;
    let mut aborted = game.cut_to(3);
    game.white.state(&mut aborted, StatementKind::Resignation);
    let state = game.black.api.follow(game.log.id(), 0).await.unwrap().state;
    assert!(state.wants_log && state.result.is_none());

    let mut second = file::read(&state.log.unwrap().0).unwrap();
    game.log.items().iter().for_each(|item| _ = second.insert(item).unwrap());
    assert_eq!(second.outcome(), None);
    upload(&game.black, &game.log).await;
    upload(&game.white, &game.cut_to(4)).await;
    assert_eq!(game.result().await, None);
    // Made to look like an abort, it is a resignation beside the entries that the server holds.
    upload(&game.white, &aborted).await;
    game.win();
    game.check_black_has_won(Reason::Resignation).await;
}

pub async fn an_old_draw_consent_loses_by_a_fork(site: Site) {
    let mut game = Game::nearly_won(&site).await;
    let mut drawn = game.cut_to(5);
    let offer = Consent { after: drawn.position().head, proposal: Proposal::Draw };
    game.white.write(&mut drawn, Action::Agreed(game.black.identity.sign(game.log.id(), offer)));
    upload(&game.white, &drawn).await;
    assert_eq!(game.result().await, None);
    game.win();
    upload(&game.black, &game.log).await;
    game.check_black_has_won(Reason::Fork).await;
}

pub async fn strangers_and_other_servers_are_refused(site: Site) {
    let mut game = Game::nearly_won(&site).await;
    let (id, stranger) = (game.log.id(), Player::register(&site.api, "stranger").await);
    let mut resigned = game.log.clone();
    game.black.state(&mut resigned, StatementKind::Resignation);
    assert_eq!(
        refusal(
            stranger.api.upload(id, file::write(&resigned), wuzi_client::Appeal::Absence).await
        ),
        "404 not_found"
    );
    assert_eq!(refusal(stranger.api.download(id).await), "404 not_found");

    let forger = Identity::from_secret([9; 32]);
    let pairing = Pairing { server: forger.key(), ..game.log.header().pairing().unwrap().clone() };
    let mut invented = Log::new(Header::from(forger.sign((), pairing))).unwrap();
    game.white.sign_header(&mut invented);
    let ruling = |game| {
        Item::Ruling(
            forger
                .sign(game, Ruling { serial: 9, winner: Some(Seat::Second), reason: Reason::Five }),
        )
    };
    invented.insert(&ruling(invented.id())).unwrap();
    assert_eq!(
        refusal(
            game.white
                .api
                .upload(invented.id(), file::write(&invented), wuzi_client::Appeal::Absence)
                .await
        ),
        "404 not_found"
    );
    for forged in
        [file::write(&invented), [file::write(&game.log), file::record(&ruling(id))].concat()]
    {
        assert_eq!(
            refusal(game.white.api.upload(id, forged, wuzi_client::Appeal::Absence).await),
            "422 bad_log"
        );
    }
    game.win_sealed().await;
    game.check_black_has_won(Reason::Five).await;
}

pub async fn an_idle_rating_becomes_provisional_and_is_ranked_apart(site: Site) {
    let mut game = Game::nearly_won(&site).await;
    game.win_sealed().await;
    sqlx::any::install_default_drivers();
    let pool = sqlx::AnyPool::connect(&site.storage.database_url()).await.unwrap();
    let leaders_after = async |change: &'static str| -> Vec<_> {
        sqlx::query(change).execute(&pool).await.unwrap();
        let leaders = site.api.leaderboard(None).await.unwrap();
        leaders.iter().map(|leader| (leader.rating, leader.provisional)).collect()
    };
    assert_eq!(
        leaders_after("UPDATE accounts SET deviation = 60").await,
        [(1662, false), (1338, false)]
    );
    let two_years_ago = "UPDATE accounts SET rated_at = rated_at - 63000000000 WHERE rating > 1500";
    assert_eq!(leaders_after(two_years_ago).await, [(1338, false), (1662, true)]);
}
