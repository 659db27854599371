use std::process::Command;

use slint::platform::Key;

use crate::driver::{Window, desk, play};

fn paste(window: &Window, text: &str) {
    window.click("My games");
    window.click("Open or paste");
    window.find("Game").set_accessible_value(text);
    window.click("Open");
}

#[test]
fn a_finished_game_is_replayed_by_buttons_keys_and_by_itself() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Two players");
    play([&window; 2], "A1 H8 A2 H9 A3 H10 A4 H11 A5");
    window.click("Review");
    window.click("Notes");
    window.click("Previous move");
    window.find("A5, empty");
    window.press(Key::Home);
    window.press(Key::RightArrow);
    window.find("A1, black");
    window.find("H8, empty");
    ["Faster", "Faster", "Auto"].into_iter().for_each(|label| window.click(label));
    window.see("Five in a row");
    window.click("Back");
    window.see("Black wins · Freestyle · 9 moves · unsigned");
}

#[test]
fn the_review_of_a_record_with_no_rule_asks_for_one() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "f8g9g8i9h9j10h10e7h8");
    ["Review", "Renju"].into_iter().for_each(|label| window.click(label));
    window.see("H8 · Blunder");
    window.see_no("Which rule?");
}

#[test]
fn variations_and_comments_are_kept_as_a_copy_and_exported() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "h8i9j10");
    window.click("Previous move");
    window.click("A1, empty");
    window.find("Comment").set_accessible_value("试一试");
    window.click("More");
    window.enter("Export to", "game.doc");
    window.see("End the name in .sgf");
    let file = window.folder().join("game.sgf");
    window.enter("Export to", file.to_str().unwrap());
    window.see("Saved as");
    assert!(
        std::fs::read_to_string(file).unwrap().ends_with(";W[ig]\n(;B[jf])\n(;B[ao]C[试一试]))\n")
    );

    let window = window.restart(|_| ());
    window.click("My games");
    window.click("Replay: Analysis");
    window.click("Last move");
    window.press(Key::DownArrow);
    window.find("A1, black");
    assert_eq!(window.find("Comment").accessible_value().unwrap(), "试一试");
}

#[test]
fn a_collection_is_imported_searched_and_deleted_from_with_undo() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "(;PB[小明]PW[Bo];B[hh];W[hh])(;PB[Cy]PW[Di];B[aa])");
    window.see("Move 2 (H8) is impossible.");
    window.click("Import all");
    window.see("2 games imported · 1 cut short at a bad move");
    window.click("Back");
    window.enter("Search", "小明");
    window.see_no("Cy – Di");
    window.click("Delete: 小明 – Bo");
    window.see("No game matches.");
    window.click("Undo delete");
    window.see("小明 – Bo");
    window.click("Certified");
    window.see("No game matches.");
}

#[test]
fn text_of_another_kind_is_called_that() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "Dear Ada,");
    window.see("That is not a Gomoku or Renju record.");
}

#[test]
fn a_file_on_the_command_line_opens_in_the_running_window() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let mut wuzi = Command::new(env!("CARGO_BIN_EXE_wuzi"));
    wuzi.arg("../../core/protocol/tests/fixtures/v1.wuzi").arg("--profile").arg(window.folder());
    assert!(wuzi.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").status().unwrap().success());
    window.see("Five in a row · certified");
}
