use crate::driver::{Window, desk, play};

#[test]
fn a_game_between_members_counts_and_shows_on_the_result_in_the_hall_and_on_the_ladder() {
    let (_desk, ada, bo) = (desk(), Window::open("ada"), Window::open("bo"));
    ada.meet(&bo);
    ada.click("Events");
    ada.click("New ladder");
    ada.click("Create");
    ada.see("Type something first");
    ada.enter("Title", "Third floor");
    bo.click("Join Third floor");
    ada.click("bo, rating 1500?");
    ada.click("Challenge bo");
    bo.click("Accept ada");
    play([&ada, &bo], "A1 H8 A2 H9 A3 H10 A4 H11 A5");
    ada.see("Third floor");
    ada.see("+");

    bo.click("Leave");
    bo.click("Ladder");
    bo.see("2 members · 1 game");
    bo.see("0–1");
    bo.see("The rating went from 1500 to 1");
    bo.click("Latest games");
    bo.see("ada beat bo");
    bo.click("Leave the ladder");
    bo.click("Yes, leave");
    bo.see("Only members see the table");
}
