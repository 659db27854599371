use std::{collections::BTreeSet, fs, path::Path};

use crate::driver::{Window, desk};

/// The string that follows each `marker`.
fn strings_after(text: &str, marker: &str) -> BTreeSet<String> {
    let string =
        |rest: &str| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0.to_owned());
    text.split(marker).skip(1).filter_map(string).collect()
}

fn sources(folder: &Path) -> String {
    let read = |path: &Path| {
        if path.is_dir() { sources(path) } else { fs::read_to_string(path).unwrap_or_default() }
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn each_catalogue_translates_every_string_and_no_other() {
    for (folder, marker, catalogue) in [
        ("src", "tr!(", "lang/zh_CN.po"),
        ("../../ui", "@tr(", "../../ui/lang/zh_CN/LC_MESSAGES/wuzi-ui.po"),
    ] {
        let text = sources(Path::new(folder)).replace("include_str!", "");
        let (used, catalogue) =
            (strings_after(&text, marker), fs::read_to_string(catalogue).unwrap());
        let entries = catalogue.split("\n\n").skip(1).filter(|entry| !entry.contains("\"\""));
        let translated: BTreeSet<String> =
            entries.flat_map(|entry| strings_after(entry, "msgid ")).collect();
        assert!(used.len() > 100);
        assert_eq!(used.symmetric_difference(&translated).collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn the_language_changes_at_once_and_is_remembered() {
    let (_desk, window) = (desk(), Window::open("ada"));
    window.click("Settings");
    window.click("简体中文");
    window.find("昵称");
    let window = window.restart(|_| ());
    window.click("双人对弈");
    window.find("H8，空位");
    window.see("尚未落子");
    window.click("离开");
    window.click("棋谱");
    window.see("0 局");
}
