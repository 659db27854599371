//! One suite for both databases, against real server processes on loopback.

mod accounts;
mod bots;
mod lobby;
mod operation;
mod operator;
mod relay;
mod released;
mod results;
mod socket;
mod stored;
mod tickets;

use wuzi_client::{AccountClient, ApiError};
use wuzi_tests::{Player, Server, Storage};

pub struct Site {
    server: Server,
    api: AccountClient,
    storage: Storage,
}

impl Site {
    fn start(storage: Storage) -> Self {
        let server = storage.serve("");
        Self { api: client(&server), server, storage }
    }

    async fn players<const N: usize>(&self) -> [Player; N] {
        let names: [String; N] = std::array::from_fn(|number| format!("player{number}"));
        let players =
            futures::future::join_all(names.iter().map(|name| Player::register(&self.api, name)))
                .await;
        players.try_into().ok().unwrap()
    }
}

fn client(server: &Server) -> AccountClient {
    AccountClient::new(server.url.parse().unwrap(), None).unwrap()
}

fn plain_http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T, ApiError>) -> String {
    match result {
        Err(ApiError::Refused { status, code, .. }) => format!("{status} {code}"),
        other => panic!("{other:?}"),
    }
}

macro_rules! on_both_databases {
    ($($(#[$only:meta])? $module:ident :: $test:ident,)*) => {
        mod sqlite {$(
            $(#[$only])?
            #[tokio::test]
            async fn $test() {
                crate::$module::$test(crate::Site::start(crate::Storage::sqlite())).await;
            }
        )*}
        mod postgres {$(
            $(#[$only])?
            #[tokio::test]
            #[ignore = "needs root and PostgreSQL"]
            async fn $test() {
                crate::$module::$test(crate::Site::start(crate::Storage::postgres())).await;
            }
        )*}
    };
}

on_both_databases! {
    accounts::an_account_lives_from_registration_to_deletion,
    accounts::names_are_unique_and_passwords_long_enough,
    accounts::guessing_is_limited_without_harm_to_the_owner,
    accounts::a_burst_of_right_passwords_shuts_nobody_out,
    bots::two_bots_play_a_rated_game,
    bots::friends_meet_on_the_first_ones_terms_and_are_watched,
    accounts::an_operator_resets_and_bans,
    tickets::the_two_oldest_on_the_same_terms_are_paired_and_the_lower_is_black,
    tickets::a_ticket_is_one_per_account_and_can_be_cancelled,
    tickets::friends_are_paired_with_each_other_only,
    tickets::a_crowd_is_paired_exactly_once_and_in_order,
    tickets::silence_expires_a_ticket_and_a_no_show_gives_the_other_their_place_back,
    results::a_certified_log_is_ruled_on_and_rated_once,
    results::a_cut_log_and_a_false_claim_change_nothing,
    results::an_old_draw_consent_loses_by_a_fork,
    results::an_idle_rating_becomes_provisional_and_is_ranked_apart,
    results::strangers_and_other_servers_are_refused,
    lobby::one_of_those_who_accept_a_seek_gets_it_on_its_terms,
    lobby::the_lobby_is_paged,
    lobby::a_challenge_is_pushed_and_only_its_friend_can_answer_it,
    lobby::friends_on_different_terms_never_wait_for_each_other,
    lobby::a_friend_is_seen_to_come_play_and_go,
    lobby::a_blocked_player_cannot_meet_challenge_or_watch,
    lobby::lifting_a_block_pairs_the_tickets_that_it_kept_apart,
    lobby::a_spectator_has_the_players_upload_and_sees_the_end,
    lobby::either_player_can_keep_a_game_private,
    lobby::each_rule_has_its_own_rating_graph_and_leaderboard,
    socket::a_socket_is_closed_for_rubbish_and_with_its_session,
    socket::a_socket_keeps_its_ticket_and_match_with_no_request_or_write,
    socket::nobody_reads_or_acts_on_what_is_not_theirs,
    operator::an_invitation_lets_one_player_in_and_a_closed_server_none,
    operator::a_backup_of_a_running_server_is_restored_whole,
    operation::malformed_requests_get_clear_refusals,
    operation::the_status_page_metrics_and_description_tell_the_truth,
    operation::https_is_served_and_checked,
    operation::the_queue_survives_a_kill,
    #[cfg(unix)]
    operation::a_shutdown_answers_its_polls,
}
