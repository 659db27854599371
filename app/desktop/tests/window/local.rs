use slint::platform::Key;

use crate::driver::{Window, desk, play};

fn local_game() -> Window {
    let window = Window::open("ada");
    window.click("Two players");
    window
}

#[test]
fn two_players_play_to_five_and_undo_as_far_as_they_like() {
    let (_desk, window) = (desk(), local_game());
    play([&window; 2], "A1 H8 A2 H9 A3 H10 A4 H11 A5");
    window.see("Black wins");
    window.see("Five in a row");
    (0..9).for_each(|_| window.click("Undo"));
    window.see("No moves yet");
    window.see_no("wins");
}

#[test]
fn a_game_also_ends_by_passing_agreement_or_a_confirmed_resignation() {
    let (_desk, window) = (desk(), local_game());
    window.click("Pass");
    window.click("Pass");
    window.see("Both players passed");
    window.click("Play again");
    window.click("Draw");
    window.see("By agreement");
    window.click("Undo");
    window.click("Resign");
    window.see("Black will lose.");
    window.click("Yes, resign");
    window.see("White wins");
}

#[test]
fn the_window_says_why_six_in_a_row_does_not_win() {
    let (_desk, window) = (desk(), local_game());
    for label in ["New game", "More options", "Standard", "Board: less", "Fischer", "Start"] {
        window.click(label);
    }
    window.see("Standard · 14×14 · 5 min + 3 s");
    play([&window; 2], "A1 H8 A2 H9 A3 H10 A5 N1 A6 N3 A4");
    window.see("Six in a row does not win");
    window.click("A4, black");
    window.see("A4 is taken.");
}

#[test]
fn a_game_can_be_played_from_the_keyboard() {
    let _desk = desk();
    let window = Window::open("ada");
    window.tab_to("Two players");
    window.press(Key::Return);
    window.find("H8, empty");
    for key in [Key::UpArrow, Key::Return, Key::UpArrow, Key::LeftArrow, Key::Space] {
        window.press(key);
    }
    window.find("H8, black");
    window.find("G9, white");
}

#[test]
fn after_a_restart_the_game_is_there_and_a_damaged_file_is_reported() {
    let (_desk, window) = (desk(), local_game());
    play([&window; 2], "H8 I9");
    let window =
        window.restart(|folder| std::fs::write(folder.path().join("contacts.json"), "{").unwrap());
    window.see("contacts.json.damaged-1");
    window.click("Dismiss");
    window.see_no("damaged");
    window.click("Two players");
    window.find("I9, white");
}

#[test]
fn a_point_can_be_typed_and_a_shortcut_undoes_it() {
    let (_desk, window) = (desk(), local_game());
    window.find("H8, empty");
    "x9b12\n".chars().for_each(|key| window.press(key));
    window.see("Move 1: Black B12");
    window.press_with_control('z');
    window.see("No moves yet");
    window.press(Key::F1);
    window.see("Choose a point by its name");
}

#[test]
fn with_confirmation_on_a_stone_needs_a_second_choice() {
    let (_desk, window) = (desk(), Window::open("ada"));
    ["Settings", "Confirm moves: On", "Play", "Two players", "A1, empty", "H8, empty"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.see("No moves yet");
    window.click("H8, to be confirmed");
    window.find("H8, black");
    window.click("I9, empty");
    window.click("Confirm");
    window.see("Move 2: White I9");
}
