//! Tournaments, as their director and their players go through them.

use slint::platform::Key;

use crate::driver::{Window, desk, play};

const BLACK_WINS: &str = "A1 H8 A2 H9 A3 H10 A4 H11 A5";

/// The director does not play unless they then join.
fn create(director: &Window, format: &str) {
    director.click("Events");
    director.click("New tournament");
    director.find("Title").set_accessible_value("Cup");
    director.click(format);
    director.click("One game");
    director.click("I play too");
    director.click("Create");
    director.see("Nobody has joined yet");
}

fn enter(player: &Window) {
    player.click("Join Cup");
    player.see("You are in");
}

/// Black's window first.
fn sit_down<'a>(one: &'a Window, other: &'a Window) -> [&'a Window; 2] {
    one.find("I'm ready");
    let seats = if one.shows("you play Black") { [one, other] } else { [other, one] };
    one.click("I'm ready");
    other.see("is waiting for you");
    other.click("I'm ready");
    seats
}

#[test]
fn a_tournament_goes_from_nothing_to_the_podium_and_its_file_opens_elsewhere() {
    let (_desk, ada, bo) = (desk(), Window::open("ada"), Window::open("bo"));
    ada.meet(&bo);
    create(&ada, "Round robin");
    ada.click("Join");
    enter(&bo);
    ada.see("2 players");
    ada.click("Start");

    let [black, white] = sit_down(&ada, &bo);
    play([black, white], BLACK_WINS);
    black.see("You win");
    assert!(!black.shows("Rematch"));
    black.click("Back to the standings");
    // The other is taken there.
    let winner = if std::ptr::eq(black, &ada) { "ada" } else { "bo" };
    white.see(&format!("{winner}, place 1, points: 1"));
    ada.click("End now");
    ada.click("Yes, end it");
    [&ada, &bo].into_iter().for_each(|window| window.see(&format!("Place 1: {winner}")));

    let file = bo.folder().join("cup.wuzi-event");
    bo.click("Export");
    bo.click("Signed file");
    bo.click("Choose where");
    bo.enter("File", file.to_str().unwrap());
    bo.see("Saved as");
    let cy = Window::open("cy");
    cy.click("Events");
    cy.click("Open a file");
    cy.enter("File", file.to_str().unwrap());
    cy.see(&format!("{winner} wins"));
    cy.click(if winner == "ada" { "Replay: ada – bo" } else { "Replay: bo – ada" });
    cy.find("A5, black");
}

#[test]
fn what_the_director_decides_is_shown_to_everyone_as_their_word() {
    let (_desk, ada) = (desk(), Window::open("ada"));
    let [bo, cy, di] = ["bo", "cy", "di"].map(Window::open);
    let invitation = ada.invitation();
    [&bo, &cy, &di].into_iter().for_each(|player| player.join(&invitation));
    create(&ada, "Swiss");
    [&bo, &cy].into_iter().for_each(enter);
    ada.see("can play only 1 round");
    ada.click("Join");
    ada.see("3 players");

    ada.click("Pair by hand");
    let chairs = |window: &Window| {
        let labels = window.controls().into_iter().map(|(label, _)| label.to_string());
        labels.filter(|label| ["ada", "bo", "cy"].contains(&label.as_str())).collect::<Vec<_>>()
    };
    ada.find("Start the round");
    let [first, second, bye] = chairs(&ada).try_into().unwrap();
    ada.click(&second);
    ada.click(&bye);
    ada.click("Start the round");
    bo.see("Paired by hand");

    let decide = format!("Decide: {first} – {bye}");
    ada.click(&decide);
    ada.click("Decide");
    ada.see("Choose one first");
    ada.click(&format!("{first} won on a real board"));
    ada.click("Decide");
    cy.see("Real board");
    ada.click("Pause");
    cy.see("Paused");
    ada.click(&decide);
    ada.click("Count it as drawn");
    ada.click("Decide");
    ada.see("A correction needs a reason");
    ada.enter("Reason", "<b>misread</b> the sheet");
    cy.click("Decisions");
    cy.see("“<b>misread</b> the sheet” · the word of ada");

    bo.click(&format!("{first}, place 2, points: ½"));
    bo.see("No tie-break separates them");
    bo.see("Sonneborn-Berger");
    bo.press(Key::Escape);

    di.click("Follow Cup");
    di.click("Join");
    di.see("Waiting for ada to admit you");
    ada.click("Admit di");
    cy.see("di was admitted late");
    ada.click("Hand over");
    ada.click("cy");
    ada.click("Yes, hand over");
    cy.click("Resume");
    ada.see("directed by cy");
    assert!(!ada.shows("Hand over"));
    cy.click("Next round");
    di.see("Your game against");
}

#[test]
fn a_player_and_the_director_who_restart_find_the_round_as_it_was() {
    let (_desk, ada, bo) = (desk(), Window::open("ada"), Window::open("bo"));
    ada.meet(&bo);
    create(&ada, "Knockout");
    ada.click("Join");
    enter(&bo);
    ada.click("Start");
    bo.click("Bracket");
    bo.see("Final");

    let (ada, bo) = (ada.restart(|_| ()), bo.restart(|_| ()));
    bo.see("ada is away");
    ada.meet(&bo);
    let [black, white] = sit_down(&ada, &bo);
    play([black, white], "H8 H9");
    white.click("Resign");
    white.click("Yes, resign");
    white.click("Back to the standings");
    white.see("knocked out");
}
