use std::process::Command;

use slint::platform::Key;

use crate::driver::{Window, desk, play};

fn paste(window: &Window, text: &str) {
    window.click("Games");
    window.click("Open or paste");
    window.find("Game").set_accessible_value(text);
    window.click("Open");
}

#[test]
fn a_finished_game_is_replayed_by_buttons_keys_and_by_itself() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Two at this screen");
    play([&window; 2], "A1 H8 A2 H9 A3 H10 A4 H11 A5");
    window.click("Review");
    window.click("Notes");
    window.click("Previous move");
    window.find("A5, empty");
    window.press(Key::Home);
    window.press(Key::RightArrow);
    window.find("A1, black");
    window.find("H8, empty");
    ["Pace of Auto: less", "Pace of Auto: less", "Auto"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.see("Five in a row");
    window.click("Back");
    window.find("Play again");
    window.click("Games");
    window.see("Black wins · Freestyle · 9 moves");
}

#[test]
fn the_review_of_a_record_with_no_rule_asks_for_one() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "f8g9g8i9h9j10h10e7h8");
    window.click("Review");
    window.see("Which rule?");
    window.click("Renju");
    window.see("Black may not make a double three.");
    window.see_gone("Which rule?");
}

#[test]
fn variations_and_comments_are_kept_as_a_copy_and_exported() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "h8i9j10");
    window.click("Previous move");
    window.click("A1, empty");
    window.find("Comment").set_accessible_value("试一试");
    window.click("Export");
    window.enter("File", "/no/such/folder/game.sgf");
    window.see("There is no such folder.");
    let file = window.folder().join("game.sgf");
    window.enter("File", file.to_str().unwrap());
    window.see("Saved as");
    assert!(
        std::fs::read_to_string(file).unwrap().ends_with(";W[ig]\n(;B[jf])\n(;B[ao]C[试一试]))\n")
    );

    let window = window.restart(|_| ());
    window.click("Games");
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
    window.see("Cy – Di");
    window.enter("Search", "小明");
    window.see_gone("Cy – Di");
    window.click("Delete: 小明 – Bo");
    window.see("No game matches.");
    window.click("Undo delete");
    window.see("小明 – Bo");
    window.click("Certified");
    window.see("No game matches.");
}

#[test]
fn a_game_that_names_one_player_is_listed_with_its_event() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "(;PW[Bo]EV[Spring Cup];B[hh])(;PB[Cy]EV[Autumn Cup];B[aa])");
    window.click("Import all");
    window.see("2 games imported");
    window.click("Back");
    ["? – Bo", "Spring Cup", "Cy – ?", "Autumn Cup"].into_iter().for_each(|text| window.see(text));
}

#[test]
fn a_folder_is_imported_and_a_library_goes_by_its_files_name() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let folder = window.folder().join("club");
    std::fs::create_dir(&folder).unwrap();
    let library = [&b"\xffRenLib\xff\x03\x04"[..], &[0xff; 10], b"\x78\x00\x79\x40"].concat();
    std::fs::write(folder.join("Kagetsu.LIB"), library).unwrap();
    std::fs::write(folder.join("final.sgf"), "(;PB[Cy]PW[Di];B[aa])").unwrap();
    std::fs::write(folder.join("minutes.doc"), "Dear Ada,").unwrap();
    window.click("Games");
    window.click("Import files");
    window.enter("File", folder.to_str().unwrap());
    window.see("2 games imported");
    window.find("Replay: Kagetsu");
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
    window.see("Five in a row · Signed by both players");
}

#[test]
fn a_file_is_replaced_only_after_asking() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let file = window.folder().join("game.txt");
    std::fs::write(&file, "precious").unwrap();
    paste(&window, "h8i9");
    window.click("Export");
    window.enter("File", file.to_str().unwrap());
    ["Keep it", "Save"].into_iter().for_each(|label| window.click(label));
    window.see("Replace this file?");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "precious");
    window.click("Yes, replace");
    window.see("Saved as");
    assert_eq!(std::fs::read_to_string(file).unwrap().trim(), "h8i9");
}

#[test]
fn a_deleted_line_comes_back_and_a_changed_rule_is_saved() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "h8i9j10");
    ["Comment", "Previous move", "Delete from here"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.see("1 / 1");
    window.press_with_control('z');
    window.see("2 / 3");
    let window = window.restart(|_| ());
    paste(&window, "a1a2");
    ["More", "Renju", "Close", "Back"].into_iter().for_each(|label| window.click(label));
    window.see("Renju · 2 moves");
}

#[test]
fn a_double_click_deletes_one_game() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "(;PB[Al]PW[Bo];B[hh])(;PB[Al]PW[Bo];B[aa])(;PB[Cy]PW[Di];B[bb])");
    ["Import all", "Back"].into_iter().for_each(|label| window.click(label));
    window.see("3 games");
    window.double_click("Delete: Al – Bo", "1 game deleted");
    window.click("Undo delete");
    window.see_gone("deleted");
    window.see("Al – Bo");
}

#[test]
fn with_no_file_chooser_a_signed_log_is_added_by_its_path_and_saved_again() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let (log, copy) =
        ("../../core/protocol/tests/fixtures/v1.wuzi", window.folder().join("copy.wuzi"));
    ["Games", "Import files"].into_iter().for_each(|label| window.click(label));
    window.see("This desktop has no file chooser");
    window.enter("File", log);
    window.see("· signed");
    let row = window.controls().into_iter().find(|(label, _)| label.starts_with("Replay: "));
    [row.unwrap().0.as_str(), "More", "Save the signed log"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.enter("File", copy.to_str().unwrap());
    window.see("Saved as");
    let outcome = |file: &std::path::Path| wuzi_client::read_log(file).unwrap().outcome();
    assert_eq!(outcome(&copy), outcome(log.as_ref()));
}

#[test]
fn the_game_on_the_board_is_the_one_that_is_added() {
    let (_desk, window) = (desk(), Window::open("ada"));
    paste(&window, "(;PB[Al]PW[Bo];B[hh])(;PB[Cy]PW[Di];B[bb])");
    ["Next game", "More", "Add to Games"].into_iter().for_each(|label| window.click(label));
    window.see("1 game imported");
    window.click("Back");
    window.see("Cy – Di");
}
