//! The least size that the window is made for.

use crate::driver::{Window, desk, play};

/// Every control is inside the window, and none lies over another.
#[track_caller]
fn check_layout(window: &Window) {
    check_layout_within(window, 540.0);
}

#[track_caller]
pub fn check_layout_within(window: &Window, height: f32) {
    let mut controls = window.controls();
    // The points of a board overlap by their shadows, and a field holds its own button.
    controls.retain(|(label, _)| !label.contains(", ") && label != "Send");
    assert!(controls.len() > 5);
    for (place, (label, [left, top, right, bottom])) in controls.iter().enumerate() {
        assert!(
            left.min(*top) >= 0.0 && *right <= 800.0 && *bottom <= height,
            "{label} is cut off"
        );
        for (other, corners) in &controls[place + 1..] {
            let width = right.min(corners[2]) - left.max(corners[0]);
            let height = bottom.min(corners[3]) - top.max(corners[1]);
            assert!(width.min(height) < 1.0, "{label} overlaps {other}");
        }
    }
}

#[test]
fn a_game_is_found_played_and_reviewed_at_800_by_540() {
    let (_desk, ada, bo) = (desk(), Window::open("ada"), Window::open("bo"));
    [&ada, &bo].into_iter().for_each(|window| window.resize(800.0, 540.0));
    ada.meet(&bo);
    ada.click("Chat");
    ada.enter("Message the hall", "A game?");
    check_layout(&ada);
    ada.click("Challenge bo");
    bo.click("Accept ada");
    play([&ada, &bo], "A1 H8 A2 H9 A3 H10 A4 H11");
    check_layout(&ada);
    play([&ada, &bo], "A5");
    ada.find("Rematch");
    check_layout(&ada);
    ada.click("Review");
    ada.find("Summary");
    check_layout(&ada);
    for tool in ["Summary", "Explorer", "Solve", "Notes", "Set up", "Mark"] {
        ada.click(tool);
        check_layout(&ada);
    }
    for (screen, control) in [("Games", "Replay: ada – bo"), ("Online", "Register")] {
        ada.click(screen);
        ada.find(control);
        check_layout(&ada);
    }
    ada.click("Settings");
    (0..6).for_each(|_| ada.scroll_down());
    ada.click("About Wuzi");
    ada.see("Free software");
    ada.click("Licences");
    ada.click("Next page");
    ada.see("2 / ");
    ada.enter("Find a component or a licence", "no such thing");
    ada.see("No component has that name");
    ada.enter("Find a component or a licence", "Rust's");
    ada.click("Rust's standard library 1.95");
    ada.see("Permission is hereby granted");
}
