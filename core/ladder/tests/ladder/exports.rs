use wuzi_ladder::{
    Own,
    export::{Kind, Language, write},
};
use wuzi_protocol::Nonce;

use crate::play::{START, TODAY, person, table, win};

fn exported(kind: Kind, language: Language) -> (String, i32) {
    let names = ["=cmd|' /C calc'!A0", "<script>alert(1)</script>", "Ada", "ADA"];
    let people =
        (0..).zip(names).map(|(at, name)| Own { name: name.parse().unwrap(), ..person(at) });
    let people: Vec<Own> = people.collect();
    let mut ledger = people[0].found("<img src=x>".parse().unwrap(), false, Nonce([0; 32]), START);
    people.iter().for_each(|own| own.join(&mut ledger, START).unwrap());
    (1..4).for_each(|loser| _ = ledger.add_log(&win(0, loser, TODAY + loser as u64)).unwrap());
    (
        String::from_utf8(write(kind, &ledger, language, START)).unwrap(),
        table(&ledger).rows[0].rating,
    )
}

#[test]
fn a_spreadsheet_has_a_row_for_each_member_and_no_formula() {
    let (csv, rating) = exported(Kind::Csv, Language::English);
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines[0], "\u{feff}Rank,Name,Rating,Games,Wins,Draws,Losses,Key");
    assert_eq!(lines[1], format!("1,'=cmd|' /C calc'!A0,{rating},3,3,0,0,{}", person(0).key()));
    assert!(lines.len() == 5 && csv.contains(&format!("\n,Ada #{:.4},", person(2).key())));
}

#[test]
fn a_page_keeps_names_and_the_title_as_text() {
    for (language, heading) in
        [(Language::English, "Recent games"), (Language::Chinese, "最近的对局")]
    {
        let (page, rating) = exported(Kind::Html, language);
        assert!(!page.contains("<script") && !page.contains("<img"));
        let wanted = ["&lt;script&gt;alert(1)", heading, &format!(">{rating}<"), "<polyline"];
        assert!(wanted.iter().all(|text| page.contains(text)));
    }
}
