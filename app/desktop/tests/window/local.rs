use slint::platform::Key;

use crate::driver::{Window, desk, play};

fn local_game() -> Window {
    let window = Window::open("ada");
    window.click("Two at this screen");
    window
}

#[test]
fn two_players_play_to_five_and_undo_as_far_as_they_like() {
    let (_desk, window) = (desk(), local_game());
    play([&window; 2], "A1 H8 A2 H9 A3 H10 A4 H11 A5");
    window.see("Black wins");
    window.see("Five in a row, A1 to A5");
    (0..9).for_each(|_| window.click("Undo"));
    window.see("No moves yet");
    window.see_gone("wins");
}

#[test]
fn a_game_also_ends_by_passing_agreement_or_a_confirmed_resignation() {
    let (_desk, window) = (desk(), local_game());
    ["Pass", "Keep playing", "Pass", "Yes, pass"].into_iter().for_each(|label| window.click(label));
    window.see("Move 1: Black Pass");
    ["Pass", "Yes, pass"].into_iter().for_each(|label| window.click(label));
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
    window.tab_to("Two at this screen");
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
    window.see_gone("damaged");
    window.click("Continue");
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
    ["Settings", "Confirm moves", "Play", "Two at this screen", "A1, empty", "H8, empty"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.see("Play H8?");
    window.press(Key::Escape);
    window.see_gone("Play H8?");
    window.click("H8, empty");
    window.see("No moves yet");
    window.click("H8, to be confirmed");
    window.find("H8, black");
    window.click("I9, empty");
    window.click("Confirm");
    window.see("Move 2: White I9");
}

#[test]
fn a_double_click_on_a_dialog_places_no_stone() {
    let (_desk, window) = (desk(), local_game());
    window.click("Resign");
    window.double_click("Keep playing", "To move");
    play([&window; 2], "A1");
    window.see("Move 1: Black A1");
}

#[test]
fn every_unfinished_game_is_kept_until_it_is_deleted() {
    let (_desk, window) = (desk(), local_game());
    play([&window; 2], "H8 I9");
    ["Leave", "Computer", "Start", "A1, empty"].into_iter().for_each(|label| window.click(label));
    window.see("Move 2: White");
    let window = window.restart(|_| ());
    ["Manage", "Delete: Two at this screen", "Undo delete", "Continue: Two at this screen"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.find("I9, white");
    ["Leave", "Manage", "Delete: Two at this screen"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.see("Continue: Computer");
    window.see_gone("Continue: Two at this screen");
    let window = window.restart(|_| ());
    window.click("Manage");
    window.see("Continue: Computer");
    assert!(!window.shows("Continue: Two at this screen"));
    ["Delete: Computer, level 2", "Close"].into_iter().for_each(|label| window.click(label));
    window.find("Solve today’s puzzle");
    ["Manage", "Undo delete"].into_iter().for_each(|label| window.click(label));
    window.see("Continue: Computer");
}

#[test]
fn shortcuts_work_after_the_control_with_the_keyboard_is_gone() {
    let (_desk, window) = (desk(), local_game());
    window.click("Draw");
    window.see("By agreement");
    (0..2).for_each(|_| window.press(Key::Tab));
    window.press(Key::Return);
    window.see_gone("By agreement");
    window.press(Key::F1);
    window.see("Choose a point by its name");
}

#[test]
fn a_result_is_saved_as_a_picture() {
    let (_desk, window) = (desk(), local_game());
    play([&window; 2], "A1 H8 A2 H9 A3 H10 A4 H11 A5");
    ["Share picture", "Save as a file"].into_iter().for_each(|label| window.click(label));
    let file = window.folder().join("game.png");
    window.enter("File", file.to_str().unwrap());
    window.see("Saved as");
    let picture = resvg::tiny_skia::Pixmap::load_png(file).unwrap();
    assert_eq!((picture.width(), picture.height()), (1800, 1080));
    assert!(picture.pixels().iter().filter(|pixel| pixel.red() < 60).count() > 5 * 1500);
}
