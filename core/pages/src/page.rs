//! A web page that needs nothing beside it.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Language;

const STYLE: &str = include_str!("style.css");
/// The page runs nothing and loads nothing, even if an escape were ever forgotten.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A whole document, light or dark as its reader's system is. `facts` go under the title, and
/// `style.css` has the classes for `body`.
pub fn page(title: &str, facts: &[String], language: Language, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(language.pick("en", "zh-CN")) {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    h1 { (title) }
                    ul.facts { @for fact in facts { li { (fact) } } }
                }
                main { (body) }
            }
        }
    };
    page.into_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_and_its_facts_are_never_markup() {
        let page = page("</title><script>", &["<img src=x>".into()], Language::English, html! {});
        assert!(!page.contains("<script") && !page.contains("<img"));
        assert!(page.contains("<h1>&lt;/title&gt;&lt;script&gt;</h1>"));
    }
}
