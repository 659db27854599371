use crate::driver::{Window, desk, play};

#[test]
fn a_profile_moves_to_another_computer_with_its_name_and_games() {
    let (_desk, old, new) = (desk(), Window::open("ada"), Window::open("spare"));
    old.click("Two at this screen");
    play([&old; 2], "H8 I9");
    ["Draw", "Settings", "Dark", "Export profile"].into_iter().for_each(|label| old.click(label));
    let file = old.folder().join("ada.wuzi-profile");
    old.enter("File", file.to_str().unwrap());
    old.see("Saved as");
    let key = old.find("Public key").accessible_value();

    ["Settings", "Import profile"].into_iter().for_each(|label| new.click(label));
    new.enter("File", old.folder().join("settings.json").to_str().unwrap());
    new.see("That file is not an exported profile.");
    ["OK", "Import profile"].into_iter().for_each(|label| new.click(label));
    new.enter("File", file.to_str().unwrap());
    new.see("Become ada?");
    new.click("Yes, replace");
    new.see("ada, Visible nearby");
    new.until("the theme", || new.find("Dark").accessible_checked().filter(|&is_dark| is_dark));
    assert_eq!(new.find("Public key").accessible_value(), key);
    new.click("Games");
    new.see("Draw · Freestyle · 2 moves");
}
