//! Comma-separated values that a spreadsheet opens safely.

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Excel takes the full-width signs too, where the system is Chinese or Japanese.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// One value of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Anybody's text.
    Text(String),
    /// A number.
    Number(f64),
    /// Nothing.
    Empty,
}

impl Cell {
    /// Text from anything that can be shown.
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }
}

/// A table in UTF-8, as RFC 4180 has it.
#[derive(Default)]
pub struct Csv(String);

impl Csv {
    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let fields = cells.into_iter().map(|cell| match cell {
            Cell::Text(text) => field(&text),
            Cell::Number(number) => number.to_string(),
            Cell::Empty => String::new(),
        });
        self.0 += &fields.collect::<Vec<_>>().join(",");
        self.0 += "\r\n";
    }

    /// The file.
    pub fn into_bytes(self) -> Vec<u8> {
        [BYTE_ORDER_MARK, &self.0].concat().into_bytes()
    }
}

fn field(text: &str) -> String {
    // Where the decimal sign is a comma, a spreadsheet begins a new cell at each semicolon.
    let parts = text.split(';').map(|part| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(FORMULA_SIGNS) { format!("'{part}") } else { part.into() }
    });
    let text = parts.collect::<Vec<_>>().join(";").replace(char::is_control, " ");
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_in_its_cell_and_is_never_a_formula() {
        let cases = [
            ("小明", "小明"),
            ("Lee, \"Bo\"", "\"Lee, \"\"Bo\"\"\""),
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("－2", "'－2"),
            ("a;=1", "\"a;'=1\""),
            ("a\r\n=1", "a  =1"),
            ("Anne-Marie", "Anne-Marie"),
        ];
        for (text, written) in cases {
            assert_eq!(field(text), written);
        }
    }

    #[test]
    fn numbers_stay_numbers_and_the_file_says_that_it_is_utf_8() {
        let mut csv = Csv::default();
        csv.row([Cell::Number(-2.5), Cell::Empty, Cell::Number(3.0), Cell::text("五")]);
        assert_eq!(csv.into_bytes(), "\u{feff}-2.5,,3,五\r\n".as_bytes());
    }
}
