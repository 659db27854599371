use crate::driver::{Window, desk, play};

fn colleagues() -> (Window, Window) {
    let (ada, bo) = (Window::open("ada"), Window::open("bo"));
    ada.see("Looking for players…");
    ada.meet(&bo);
    (ada, bo)
}

fn in_game() -> (Window, Window) {
    let (ada, bo) = colleagues();
    ada.click("Challenge bo");
    bo.click("Accept ada");
    play([&ada, &bo], "H8 I9");
    (ada, bo)
}

#[test]
fn a_challenge_can_be_cancelled_and_declined() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    ada.click("Challenge bo");
    bo.see("ada challenges you");
    ada.click("Cancel");
    bo.see_gone("ada challenges you");
    ada.click("Challenge bo");
    bo.click("Decline ada");
    ada.see("bo declined.");
}

#[test]
fn a_win_is_certified_and_a_rematch_swaps_colours_and_keeps_the_score() {
    let (_desk, (ada, bo)) = (desk(), in_game());
    play([&ada, &bo], "H9 A1 H10 A2 H11 A3 H12");
    ada.see("You win");
    bo.see("ada wins");
    ada.see("Signed by both players");
    bo.click("Rematch");
    ada.see("bo asks for a rematch");
    ada.click("Accept bo");
    bo.see("Your move · you trail 0–1");
    ada.see("No moves yet");
    play([&bo, &ada], "H8 I9");
    ada.click("Leave");
    ada.click("Resign and leave");
    ada.see("level at 1–1");
    ada.find("Open a room");
    ada.click("Replay: ada – bo");
    ada.find("H12, black");
}

#[test]
fn offers_are_answered_in_a_banner() {
    let (_desk, (ada, bo)) = (desk(), in_game());
    ada.click("Ask for a takeback");
    ada.see("You asked to take back two moves…");
    bo.see("two moves, yours too");
    bo.click("Accept");
    [&ada, &bo].into_iter().for_each(|window| window.see("2 moves were taken back."));
    ada.click("Offer a draw");
    bo.click("Decline");
    ada.see("The draw was declined.");
    play([&ada, &bo], "A1");
    bo.click("Ask for a restart");
    ada.click("Accept");
    ada.see("No moves yet");
    ada.see("Your move");
}

#[test]
fn a_room_is_opened_on_its_terms_and_joined() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    for label in ["Open a room", "White", "Per move", "Open the room"] {
        ada.click(label);
    }
    bo.see("Room 1 · Freestyle · 30 s a move · you play Black");
    bo.click("Join ada");
    ada.click("Accept bo");
    bo.see("Your move");
    bo.see("0:30");
}

#[test]
fn a_quick_match_is_one_click_on_each_side() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    ada.click("Quick match");
    bo.see("Wants a game");
    bo.click("Quick match");
    ada.see("Your move");
}

#[test]
fn chat_can_be_muted_and_a_spectators_waits_for_the_end() {
    let _desk = desk();
    let (ada, bo) = colleagues();
    let cy = Window::open("cy");
    cy.meet(&ada);
    ada.click("Challenge bo");
    bo.click("Accept ada");
    play([&ada, &bo], "H8 I9");
    cy.click("Watch ada");
    cy.find("I9, white");
    ada.see("1 watching: cy");
    cy.enter("Message", "try J10");
    bo.enter("Message", "再来一局？👍");
    ada.see("再来一局？👍");
    ada.click("More about bo");
    ada.click("Mute");
    ada.click("Close");
    ada.see_gone("再来一局");
    assert!(!ada.shows("try J10"));
    ada.click("Resign");
    ada.click("Yes, resign");
    ada.see("try J10");
    cy.see("bo wins");
    ada.click("Rematch");
    bo.click("Accept ada");
    bo.see("No moves yet");
    play([&bo, &ada], "C3");
    cy.find("C3, black");
}

#[test]
fn a_chat_line_that_comes_too_soon_stays_in_its_field() {
    let (_desk, (ada, _bo)) = (desk(), in_game());
    // A slow machine takes more than one burst to reach the limit.
    let refused = (0..50).map(|number| format!("line {number}")).find(|line| {
        ada.enter("Message", line);
        let is_kept = ada.find("Message").accessible_value().unwrap() == *line;
        if !is_kept {
            ada.see(line);
        }
        is_kept
    });
    assert!(refused.is_some());
    ada.see("before trying again");
}

#[test]
fn a_vanished_opponent_brings_a_countdown_and_the_game_resumes_with_them() {
    let (_desk, (ada, bo)) = (desk(), in_game());
    ada.enter("Message", "still there?");
    bo.see("still there?");
    let bo = bo.restart(|_| ada.see("You can claim the game in 0:5"));
    bo.see("still there?");
    ada.see_gone("You can claim");
    play([&ada, &bo], "A1 A2");
}

#[test]
fn a_nickname_in_use_is_pointed_out_and_a_blocked_player_goes() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    ada.click("Settings");
    ada.enter("Nickname", " ");
    ada.see("Type something first.");
    ada.find("Nickname").set_accessible_value("Bo");
    ada.see("That nickname is in use nearby.");
    ada.click("Use Bo-2");
    bo.click("More about Bo-2");
    bo.click("Block");
    bo.click("Close");
    bo.see("Looking for players…");
}

#[test]
fn the_network_check_gives_a_cause() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Check my network");
    window.see("Listening and dialling");
    window.see("No network is in use");
}

#[test]
fn the_engine_is_off_during_ones_own_network_game() {
    let (_desk, (ada, bo)) = (desk(), in_game());
    ["Leave", "Step away", "Analyse", "Engine"].into_iter().for_each(|label| ada.click(label));
    ada.see("The engine is off until your network game is over.");
    ada.click("Explorer");
    ada.see("It is off until your network game is over.");
    ada.click("Solve");
    ada.see("The engine is off until your network game is over.");
    ada.click("Engine");
    bo.click("Resign");
    bo.click("Yes, resign");
    ada.see("Chances for Black");
}

#[test]
fn giving_up_before_a_move_is_called_aborting() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    ada.click("Challenge bo");
    bo.click("Accept ada");
    ada.click("Abort");
    ada.see("it ends with no result");
    ada.click("Yes, abort");
    bo.see("No result");
}

#[test]
fn challenges_that_wait_are_counted_and_each_can_be_answered() {
    let (_desk, ada) = (desk(), Window::open("ada"));
    let others = ["bo", "cy", "di"].map(Window::open);
    let mut places = Vec::new();
    for other in &others {
        other.meet(&ada);
        other.click("Challenge ada");
        ada.see(["challenges you", "1 more waiting", "2 more waiting"][places.len()]);
        places.extend(
            ada.controls()
                .into_iter()
                .filter(|(label, _)| label.starts_with("Decline"))
                .map(|(_, place)| place),
        );
    }
    assert_eq!(places, [places[0]; 3]);
    ["2 more waiting", "Decline cy", "Accept di"].into_iter().for_each(|label| ada.click(label));
    others[1].see("ada declined.");
    others[2].see("Your move");
}

#[test]
fn rows_hold_still_under_the_pointer() {
    let _desk = desk();
    let [ada, bo, zed] = ["ada", "bo", "zed"].map(Window::open);
    zed.meet(&ada);
    let invitation = ada.invitation();
    let top = |label: &str| ada.find(label).absolute_position().y;
    let aimed = top("Challenge zed");
    ada.point_at("Challenge zed");
    bo.join(&invitation);
    assert!(top("Challenge bo") > aimed && top("Challenge zed") == aimed);
    ada.point_at("Settings");
    ada.until("the order of names", || (top("Challenge bo") == aimed).then_some(()));
}

#[test]
fn a_game_is_seen_live_from_home_and_a_click_watches_it() {
    let (_desk, (ada, bo), cy) = (desk(), colleagues(), Window::open("cy"));
    cy.meet(&ada);
    ada.click("Challenge bo");
    bo.click("Accept ada");
    play([&ada, &bo], "H8 I9");
    cy.click("See all");
    cy.click("Watch ada against bo");
    play([&ada, &bo], "A1");
    cy.find("A1, black");
}

#[test]
fn the_hall_has_a_chat_in_which_one_can_be_muted() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    bo.enter("Message the hall", "Renju, anyone?");
    ada.see("Renju, anyone?");
    ["bo", "Mute", "Close"].into_iter().for_each(|label| ada.click(label));
    ada.see_gone("Renju, anyone?");
}

#[test]
fn what_is_being_typed_when_a_game_starts_plays_no_stone() {
    let (_desk, (ada, bo)) = (desk(), colleagues());
    ["Challenge bo", "Message the hall"].into_iter().for_each(|label| ada.click(label));
    bo.find("Accept ada");
    "goo".chars().for_each(|key| ada.press(key));
    bo.find("Accept ada").invoke_accessible_default_action();
    ada.see("Your move");
    "d luck\n".chars().for_each(|key| ada.press(key));
    i_slint_backend_testing::mock_elapsed_time(std::time::Duration::from_secs(2));
    "a1\n".chars().for_each(|key| ada.press(key));
    bo.see("Move 1: Black A1");
}

#[test]
fn a_game_that_ends_while_one_is_elsewhere_waits_to_be_seen() {
    let (_desk, (ada, bo)) = (desk(), in_game());
    ada.click("Games");
    ["Resign", "Yes, resign"].into_iter().for_each(|label| bo.click(label));
    ada.see("Your game against bo is over");
    ada.click("See the result");
    ada.find("Rematch");
    ada.click("Leave");
    ada.find("Open a room");
}
