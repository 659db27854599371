//! The analysis board's tools, its solver and its explorer.

use slint::platform::Key;

use crate::driver::{Window, desk, play};

/// Black is to move, and has a four-three at H8.
const FOUR_THREE: &str = "E8 D8 F8 B2 G8 C2 H9 O15 H10 O1";

fn board_with(moves: &str) -> Window {
    let window = Window::open("ada");
    window.click("Analyse");
    if !moves.is_empty() {
        play([&window; 2], moves);
    }
    window
}

fn click_all(window: &Window, labels: &[&str]) {
    labels.iter().for_each(|label| window.click(label));
}

fn open(window: &Window, text: &str) {
    click_all(window, &["Games", "Open or paste"]);
    window.find("Game").set_accessible_value(text);
    window.click("Open");
}

fn exported(window: &Window) -> String {
    let file = window.folder().join("game.sgf");
    window.click("Export");
    window.enter("File", file.to_str().unwrap());
    window.see("Saved as");
    std::fs::read_to_string(file).unwrap().replace('\n', "")
}

#[test]
fn a_position_is_set_up_marked_turned_and_saved() {
    let (_desk, window) = (desk(), board_with(""));
    click_all(&window, &["Set up", "A1, empty", "B1, empty", "C1, empty", "C1, black"]);
    click_all(&window, &["White stones", "A2, empty", "White to move", "Erase", "B1, black"]);
    click_all(&window, &["Move", "H8, empty", "Mark", "H8, white", "Letters", "A1, black"]);
    window.find("Label").set_accessible_value("好");
    click_all(&window, &["D4, empty", "Rotate", "Mirror"]);
    ["H8, white, triangle", "O15, black, A", "L12, empty, 好"]
        .into_iter()
        .for_each(|it| window.see(it));
    click_all(&window, &["Undo edit", "Undo edit", "Undo edit", "Redo"]);
    let saved = exported(&window);
    assert!(saved.ends_with("AB[ao]AW[an]PL[W];W[hh]LB[ao:A][dl:好]TR[hh])"), "{saved}");
}

#[test]
fn moves_are_copied_and_pasted_and_other_text_is_refused() {
    let (_desk, window) = (desk(), board_with("H8 I9 J10"));
    window.press_with_control('c');
    window.see("Copied");
    click_all(&window, &["More", "15×15"]);
    window.see("No moves yet");
    window.press_with_control('v');
    window.find("J10, black");
    window.press_with_control('z');
    window.find("H8, empty");
    click_all(&window, &["More", "Paste moves", "More", "Pass"]);
    window.see("4. Pass");

    window.enter("Comment", "Dear Ada,");
    ['a', 'c'].into_iter().for_each(|key| window.press_with_control(key));
    click_all(&window, &["More", "Paste moves"]);
    window.see("That is not a Gomoku or Renju record.");
}

#[test]
fn a_knot_of_the_tree_goes_to_its_move() {
    let (_desk, window) = (desk(), board_with("H8 I9 J10"));
    window.pick("1. H8");
    window.click("A1, empty");
    window.pick("3. J10");
    window.see("3 / 3");
    window.pick("2. A1");
    window.click("Make it the main line");
    assert!(exported(&window).ends_with(";B[hh](;W[ao])(;W[ig];B[jf]))"));
}

#[test]
fn a_review_shows_what_was_overlooked_turns_with_the_board_and_is_summed_up() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let start = "RU[Freestyle]AB[eh][fh][gh][hg][hf]AW[dh][gg][fi][jf][kj]PL[W]";
    open(&window, &format!("(;{start};W[oo];B[hh];W[aa];B[ih])"));
    window.click("Review");
    window.see("1. O1 lost the game");
    window.see("Now Black wins by force: a four-three at H8.");
    window.see("H8, empty, foreseen as move 2");
    window.click("Mirror");
    assert!(window.shows("1. A1 lost the game") && window.shows("G8, empty, foreseen as move 3"));
    window.click("Next mistake");
    window.see("It leaves a four unanswered. White was already lost before this move.");
    window.see("G8 would have held out longer.");
    window.click("Summary");
    window.see("Accuracy of White: ");
    window.click("1. A1 lost the game");
    window.find("Show the win");
    window.see_gone("Accuracy of White: ");
}

#[test]
fn a_review_names_a_trap_and_does_not_grade_an_opening_rules_stones() {
    let (_desk, window) = (desk(), Window::open("ada"));
    open(
        &window,
        "(;RU[Renju]ON[Pro];B[fh];W[ig];B[gh];W[jf];B[hg];W[ke];B[hf];W[ao];B[md];W[gi])",
    );
    window.click("Review");
    window.find("Summary");
    window.press(Key::Home);
    window.press(Key::RightArrow);
    window.see("This stone was placed under the opening rule");

    open(
        &window,
        "(;RU[Renju]AB[fh][gh][hg][hf][ld]AW[ig][jf][aa][oa]ON[free];W[ke];B[oo];W[gi];B[hh])",
    );
    click_all(&window, &["Review", "Summary", "Previous move"]);
    window.see("H8 would be a double three");
    window.click("Next move");
    window.see("White's four could be blocked only on a forbidden point.");
}

#[test]
fn the_solver_proves_a_win_against_each_defence_and_keeps_none_of_the_tries() {
    let (_desk, window) = (desk(), board_with(FOUR_THREE));
    click_all(&window, &["Solve", "Fours"]);
    window.see("Black wins in 3 moves");
    window.click("Play H8");
    window.see("No defence");
    window.click("I8 loses in 2");
    window.see("Black wins in 2 moves");
    click_all(&window, &["Start over", "Show the win", "Last move"]);
    window.see("The game is over here");
    window.click("Solve");
    window.see("10 / 10");
    assert!(exported(&window).ends_with(";W[oo])"));
}

#[test]
fn the_solver_says_none_when_that_is_proved_and_shows_what_defends() {
    let (_desk, window) = (desk(), board_with("H8 A1 I8 A15 J8"));
    window.press_with_control('k');
    window.click("Fours");
    window.see("It is proved that White has no win of this kind.");
    window.click("Find defences");
    window.see("2 moves defend");
    window.see("It is stopped by G8, K8.");
    window.click("G8 holds");
    window.see("It is proved that Black has no win of this kind.");
}

#[test]
fn the_explorer_counts_an_opened_collection_and_the_players_own_games() {
    let (_desk, window) = (desk(), board_with(""));
    window.click("Explorer");
    window.see("Play or import some games");
    click_all(&window, &["Play", "Two at this screen"]);
    play([&window; 2], "H8 I8 A1");
    click_all(&window, &["Draw", "Review"]);
    open(&window, "black h8 h9 j10\nwhite h8 g8 f10\nblack h8 i9 a1");
    click_all(&window, &["First move", "Explorer"]);
    window.click("H8: played 4, Black won 2, White won 1, drawn 1");
    window.see("played 3, Black won 1, White won 1, drawn 1");
    window.click("My games");
    window.click("I8: played 1, Black won 0, White won 0, drawn 1");
    window.find("I8, white");
    window.click("Freestyle");
    window.click("A1: played 1, Black won 0, White won 0, drawn 1");
    window.see("No game goes on from here");
}
