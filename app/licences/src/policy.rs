//! Which licences may come in.

use anyhow::{Context, Result};
use spdx::{Expression, Licensee, ParseMode};

/// The preferred first. None asks more of whoever hands the programs on than to keep its notice
/// with them, and MPL-2.0 to say where the source is.
const ALLOWED: [&str; 14] = [
    "MIT",
    "Apache-2.0",
    "ISC",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "Zlib",
    "BSL-1.0",
    "CC0-1.0",
    "Unicode-3.0",
    "CDLA-Permissive-2.0",
    "MPL-2.0",
    "OFL-1.1",
    "Ubuntu-font-1.0",
    // It asks for Slint's mark on the About screen.
    "LicenseRef-Slint-Royalty-free-2.0",
];

/// The fewest allowed licences that satisfy an SPDX expression.
pub fn choose(expression: &str) -> Result<Vec<String>> {
    let allowed = ALLOWED.map(|name| Licensee::parse(name).expect("these are SPDX names"));
    let refusal = || format!("the licence `{expression}` is not allowed");
    let parsed = Expression::parse_mode(expression, ParseMode::LAX).with_context(refusal)?;
    let chosen = parsed.minimized_requirements(&allowed).with_context(refusal)?;
    Ok(chosen.iter().map(ToString::to_string).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_needs_one_allowed_licence_and_a_conjunction_needs_all() {
        assert_eq!(choose("GPL-3.0-only OR Zlib").unwrap(), ["Zlib"]);
        assert_eq!(choose("Apache-2.0/MIT").unwrap(), ["MIT"]);
        assert_eq!(choose("(MIT OR Apache-2.0) AND OFL-1.1").unwrap(), ["MIT", "OFL-1.1"]);
        for refused in ["GPL-3.0-only", "MIT AND AGPL-3.0-only", "Our own terms", ""] {
            assert!(choose(refused).is_err(), "{refused}");
        }
    }
}
