use crate::driver::{Window, desk, play};

fn local(options: &[&str]) -> Window {
    let window = Window::open("ada");
    [&["Two at this screen", "New game"], options, &["Start"]]
        .concat()
        .into_iter()
        .for_each(|label| window.click(label));
    window
}

#[test]
fn a_forbidden_point_is_marked_and_refused_with_its_reason() {
    let (_desk, window) = (desk(), local(&["More options", "Renju"]));
    window.see("Renju");
    play([&window; 2], "H8 H9 I9 A1 J9 A3 K8 A5 K7 A7");
    window.see("花月 Kagetsu (D4)");
    window.click("J8, forbidden");
    window.see("J8 is forbidden to Black: a double three.");
}

#[test]
fn a_newcomer_is_led_through_taraguchi() {
    let (_desk, window) = (desk(), local(&["Renju championship"]));
    window.see("Player 1: place stone 1, a black one");
    window.click("A1, empty");
    window.see("The opening rule allows no stone on A1.");
    for (point, choice) in
        [("H8", "Take Black"), ("H9", "Stay Black"), ("H10", "Stay White"), ("H11", "Offer ten")]
    {
        window.see("place stone");
        play([&window; 2], point);
        window.click(choice);
    }
    for row in 1..=10 {
        window.see(&format!("Player 2: offer fifth move {row} of 10"));
        window.click(&format!("A{row}, empty"));
    }
    window.see("Player 1: keep one of the offered stones");
    window.click("A5, offered");
    window.find("A4, empty");
    window.click("Undo");
    window.find("A4, offered");
}

#[test]
fn swap2_over_the_network_can_change_the_colours() {
    let (_desk, ada, bo) = (desk(), Window::open("ada"), Window::open("bo"));
    ada.meet(&bo);
    ada.click("Swap2");
    ada.see("Freestyle · Swap2 · you play Black");
    ada.click("Challenge bo");
    bo.click("Accept ada");
    ["O1, empty", "Cancel"].into_iter().for_each(|label| ada.click(label));
    for point in ["A1", "B1", "C1"] {
        ada.click(&format!("{point}, empty"));
        ada.click("Confirm");
        ada.see(&format!(". {point}"));
    }
    ada.see("bo: choose a colour");
    ["Take Black", "Confirm"].into_iter().for_each(|label| bo.click(label));
    ada.see("The colours were swapped: you now play White.");
    ada.see("Your move");
    play([&ada, &bo], "H8");
    bo.find("H8, white");
}
