use wuzi_train::Book;

use crate::driver::{Window, desk, play};

#[track_caller]
fn place(window: &Window, point: &str) {
    window.click(&format!("{}, empty", point.to_uppercase()));
}

#[test]
fn a_newcomer_is_led_from_home_through_the_first_lesson_which_is_remembered() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.find("Solve today’s puzzle");
    window.click("How to play");
    window.see("Lesson 1 · exercise 1 of 3");
    place(&window, "A1");
    window.see("That does not make a five.");
    window.click("Try another move");
    for (point, onward) in [("J8", "Next exercise"), ("E5", "Next exercise"), ("H8", "Next lesson")]
    {
        window.find("Hint");
        place(&window, point);
        window.click(onward);
    }
    window.see("Lesson 2 · exercise 1 of 2");
    place(&window, "A1");
    window.see("White makes five at J9.");
    // Another point is tried at once, with no need to take the first back.
    place(&window, "A2");
    window.find("A1, empty");
    window.see("White makes five at J9.");
    window.click("Hint");
    window.see("White threatens to win, beginning at J9.");
    window.click("Hint");
    window.click("J9, suggested");
    window.see("Right!");

    let window = window.restart(|_| ());
    window.click("Train");
    window.find("Five in a row (finished)");
    window.see("Lesson 2: Stop a five");
}

#[test]
fn todays_puzzle_starts_a_streak_and_moves_the_rating() {
    let (_desk, window) = (desk(), Window::open("ada"));
    let puzzle = Book::built_in().of_day(wuzi_client::today()).unwrap();
    window.click("Solve today’s puzzle");
    window.see(&format!("Win in {} moves", puzzle.moves()));
    // The defence may be another than the stored one, so the hints lead the way.
    while !window.shows("Solved") {
        (0..2).for_each(|_| window.click("Hint"));
        let suggested = window.until("a suggestion", || {
            let mut labels = window.controls().into_iter().map(|(label, _)| label);
            labels.find(|label| label.ends_with("suggested"))
        });
        window.click(&suggested);
        let is_answered = || window.shows("Solved") || window.shows("answers at");
        window.until("the reply", || is_answered().then_some(()));
    }
    window.see("Your streak: 1 day. It comes back tomorrow.");
    window.see("(-");
    window.click("Analyse this position");
    window.click("Solve");
    window.see("Show the win");
    window.click("Play");
    window.see("1-day streak");
    window.find("Solve today’s puzzle again");
}

#[test]
fn a_network_game_turns_training_off_and_its_mistake_becomes_a_puzzle() {
    let (_desk, ada, bo) = (desk(), Window::open("ada"), Window::open("bo"));
    ada.meet(&bo);
    ada.click("Challenge bo");
    bo.click("Accept ada");
    play([&ada, &bo], "A1 G8 C1 H8 O15 I8 O13 J8 K8");
    ada.click("Train");
    ada.see("Training waits until your network game is over.");
    let controls = ada.controls();
    assert!(controls.iter().all(|(it, _)| !it.contains("Solve") && !it.contains("Five in a row")));

    place(&bo, "F8");
    ada.click("Your mistakes");
    ada.click("Left an open three unblocked");
    ada.see("In the game, you played O13 here.");
    place(&ada, "F8");
    ada.click("Next puzzle");
    ada.see("Nothing to go over today");
    ada.click("Progress");
    ada.see("Left an open three unblocked: 1");
    ada.see("1.0 mistakes a game");
}

#[test]
fn the_rail_and_a_renju_puzzle_fit_the_smallest_window() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.resize(800.0, 460.0);
    ["Train", "Puzzles", "Renju", "Defence"].into_iter().for_each(|label| {
        if label == "Defence" {
            (0..3).for_each(|_| window.scroll_down());
        }
        window.click(label);
    });
    window.see("Renju");
    window.click("Solution");
    window.find("Play it yourself");
    crate::small::check_layout_within(&window, 460.0);
}
