//! What the programs are made of, by the lockfile, and under which licences. The window embeds
//! this as it is built, and each package carries it as a file.
#![doc(hidden)]

mod policy;
mod texts;

use std::{collections::BTreeSet, env, fmt, process::Command};

use anyhow::{Context, Result, ensure};

const PROGRAMS: [&str; 3] = ["wuzi", "wuzi-gomocup", "wuzi-server"];

pub struct Component {
    pub name: String,
    pub version: String,
    /// An SPDX expression.
    pub licence: String,
    /// Where its source is, if it says.
    pub source: String,
    /// Places in [`Notice::texts`].
    pub texts: Vec<usize>,
}

#[derive(Default)]
pub struct Notice {
    pub components: Vec<Component>,
    /// Each once, however many components share it.
    pub texts: Vec<String>,
}

/// The crates from a registry, with those that only build the programs, since some of them
/// leave icons or code in what they build.
fn crates(target: &str) -> Result<BTreeSet<[String; 4]>> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["tree", "--locked", "--edges=normal,build", "--prefix=none", "--color=never"])
        .args(["--format={p}|{l}|{r}|", "--target", target])
        .args(PROGRAMS.map(|program| format!("--package={program}")))
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.lines().filter_map(read_line).collect())
}

fn read_line(line: &str) -> Option<[String; 4]> {
    let [_, source, licence, package] = line.rsplitn(4, '|').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (name, version) = package.trim_end_matches(" (proc-macro)").split_once(" v")?;
    // Our own have their folder after the version.
    (!version.contains(' ')).then(|| [name, version, licence, source].map(String::from))
}

impl Notice {
    /// For a target's triple, or for `all`. It fails on a licence that is not allowed.
    pub fn gather(target: &str) -> Result<Self> {
        let library = [
            "Rust's standard library",
            env!("CARGO_PKG_RUST_VERSION"),
            "MIT OR Apache-2.0",
            "https://github.com/rust-lang/rust",
        ];
        let mut notice = Self::default();
        for [name, version, licence, source] in
            [library.map(String::from)].into_iter().chain(crates(target)?)
        {
            let chosen = policy::choose(&licence).with_context(|| format!("{name} {version}"))?;
            let texts = texts::of(&name, &version, &chosen)?;
            let texts =
                texts.into_iter().map(|text| notice.place_of(text)).collect::<BTreeSet<_>>();
            let texts = texts.into_iter().collect();
            notice.components.push(Component { name, version, licence, source, texts });
        }
        Ok(notice)
    }

    fn place_of(&mut self, text: String) -> usize {
        let is_same = |known: &String| known.split_whitespace().eq(text.split_whitespace());
        self.texts.iter().position(is_same).unwrap_or_else(|| {
            self.texts.push(text);
            self.texts.len() - 1
        })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wuzi is under the MIT licence or the Apache License 2.0, as you choose.")?;
        writeln!(f, "It is made with the components below. The numbered texts follow the list.\n")?;
        for Component { name, version, licence, source, texts } in &self.components {
            let numbers: Vec<_> = texts.iter().map(|text| format!("[{}]", text + 1)).collect();
            let line = format!("{name} {version}: {licence} {} {source}", numbers.join(" "));
            writeln!(f, "{}", line.trim_end())?;
        }
        (1..)
            .zip(&self.texts)
            .try_for_each(|(number, text)| writeln!(f, "\n\n[{number}]\n\n{text}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_crates_from_a_registry_are_components() {
        let derive = read_line("serde_derive v1.0.2 (proc-macro)|MIT||  (*)").unwrap();
        assert_eq!(derive, ["serde_derive", "1.0.2", "MIT", ""]);
        assert_eq!(read_line("wuzi v0.2.0 (/a|b c/wuzi)|MIT||"), None);
        assert_eq!(read_line(""), None);
    }

    #[test]
    fn the_typefaces_the_icons_and_the_c_libraries_have_their_texts() {
        let notice = Notice::gather("host-tuple").unwrap();
        let says = |name: &str, words: &str| {
            let component = notice.components.iter().find(|it| it.name == name).unwrap();
            component.texts.iter().any(|&text| notice.texts[text].contains(words))
        };
        assert!(says("damascene-fonts-inter", "The Inter Project Authors"));
        assert!(says("epaint_default_fonts", "SIL OPEN FONT LICENSE"));
        assert!(says("epaint_default_fonts", "Bitstream"));
        assert!(says("lucide-slint", "ISC License"));
        assert!(says("aws-lc-sys", "BoringSSL"));
        assert!(says("slint", "Royalty-free") && !says("slint", "GNU GENERAL PUBLIC LICENSE"));
        assert!(notice.components.iter().all(|component| !component.texts.is_empty()));
    }
}
