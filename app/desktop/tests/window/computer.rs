use slint::platform::Key;

use crate::driver::{Window, desk, play};

fn against(level: &str, colour: &str) -> Window {
    let window = Window::open("ada");
    ["Computer", level, colour, "Start"].into_iter().for_each(|label| window.click(label));
    window
}

#[test]
fn the_computer_replies_hints_and_lets_a_move_be_undone_while_it_thinks() {
    let (_desk, window) = (desk(), against("Level 8", "Black"));
    window.click("H8, empty");
    window.see("Thinking…");
    window.click("Undo");
    window.see("No moves yet");
    window.click("A1, empty");
    window.see("Move 2: White");
    window.click("Hint");
    window.see(", suggested");
    window.click("Undo");
    window.see("No moves yet");
    window.see_gone(", suggested");
}

#[test]
fn the_computer_opens_as_black_and_the_choice_is_remembered() {
    let (_desk, window) = (desk(), against("Level 5", "White"));
    window.find("H8, black");
    window.click("Resign");
    window.click("Yes, resign");
    window.see("The computer wins");
    ["Games", "I lost"].into_iter().for_each(|label| window.click(label));
    window.see("1 game · 0 won, 0 drawn, 1 lost");
    window.see("Computer, level 5 – ada");
    let window = window.restart(|_| ());
    window.click("Computer");
    window.click("Start");
    window.see("Computer, level 5");
    window.find("H8, black");
}

#[test]
fn a_review_finds_the_missed_win_plays_it_out_and_offers_another_try() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Two at this screen");
    play([&window; 2], "E8 D8 F8 B2 G8 C2 H9 O15 H10 D2 A15 E2 F2 A2");
    window.click("Review");
    window.see("11. A15 lost the game");
    window.see("Black had a forced win: a four-three at H8. It leaves an open three unanswered.");
    window.see("H8 was better.");
    window.click("Show the win");
    window.click("Last move");
    window.see("Move 15: Black");
    ["Engine", "Review", "Back to the game"].into_iter().for_each(|label| window.click(label));
    window.click("Try again from here");
    window.see("Your move");
    window.click("H8, empty");
    // Which reply is a matter of chance: this level can overlook a four.
    window.see("Move 12: White");
    window.see("11. H8");
    window.find("A15, empty");
}

#[test]
fn a_win_that_was_only_shown_is_not_exported() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Analyse");
    play([&window; 2], "H8 H9 I8 I9 J8 O1");
    ["Review", "Show the win", "Last move", "Export"]
        .into_iter()
        .for_each(|label| window.click(label));
    let file = window.folder().join("game.txt");
    window.enter("File", file.to_str().unwrap());
    window.see("Saved as");
    assert_eq!(std::fs::read_to_string(file).unwrap().trim(), "h8h9i8i9j8o1");
}

#[test]
fn no_move_lost_a_drawn_game() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Two at this screen");
    play([&window; 2], "H8 A1 I8 A15 J8 O1");
    ["Draw", "Review"].into_iter().for_each(|label| window.click(label));
    window.see("Black's chance after each move");
    assert!(!window.shows("lost the game"));
}

#[test]
fn live_analysis_follows_the_board() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Analyse");
    play([&window; 2], "H8 A1 I8 A15 J8 O1");
    window.click("Engine");
    window.see("wins in 2");
    window.press(Key::LeftArrow);
    window.see("Chances for White");
}

#[test]
fn an_engine_that_cannot_run_is_named_and_the_game_goes_on_without_it() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let program = window.folder().join("pbrain-broken");
    window.click("Settings");
    window.enter("Program", program.to_str().unwrap());
    window.see("There is no such file");
    std::fs::write(&program, "").unwrap();
    window.enter("Program", program.to_str().unwrap());
    ["Play", "Computer", "broken", "Start", "H8, empty"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.see("broken cannot be started");
    window.click("Use Wuzi's engine");
    window.see("Move 2: White");
}
