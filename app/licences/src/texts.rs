//! The licences' own words, from the crates as Cargo has unpacked them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

/// A crate that wraps a C library or a font keeps that licence a folder or two down.
const DEPTH: u32 = 2;
const NAMES: [&str; 7] = ["licen", "copying", "copyright", "notice", "unlicense", "ofl", "ufl"];
const NOT_SHIPPED: [&str; 4] = ["tests", "examples", "benches", "docs"];
/// Slint's other two licences, which Wuzi does not use it under.
const NOT_CHOSEN: [&str; 2] = ["gpl-3.0", "slint-software"];
const STANDARD: &str =
    "The copyright is with the authors named at the source. This is the licence's standard text.";

/// The files that a crate came with. If it has none, the standard texts of the `chosen` licences.
pub fn of(name: &str, version: &str, chosen: &[String]) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for registry in entries(&cargo_home()?.join("registry/src")) {
        find(&registry.join(format!("{name}-{version}")), DEPTH, false, &mut files);
    }
    if files.is_empty() {
        let standard = |licence: &String| {
            let known = spdx::license_id(licence)
                .with_context(|| format!("Cargo's registry holds no {licence} for {name}"))?;
            Ok(format!("{STANDARD}\n\n{}", known.text().trim()))
        };
        return chosen.iter().map(standard).collect();
    }
    let read = |file| Ok(String::from_utf8_lossy(&fs::read(file)?).trim().replace('\r', ""));
    files.iter().map(read).collect()
}

fn cargo_home() -> Result<PathBuf> {
    let default = || Some(env::home_dir()?.join(".cargo"));
    env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default).context("Cargo has no home")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn find(folder: &Path, depth: u32, holds_licences: bool, files: &mut Vec<PathBuf>) {
    for path in entries(folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_named =
            name.split(['-', '_', '.']).any(|word| NAMES.iter().any(|it| word.starts_with(it)));
        let is_beside_font = name.ends_with(".txt") && path.with_extension("ttf").exists();
        let is_code = [".rs", ".c", ".h", ".svg", ".slint"].iter().any(|it| name.ends_with(it));
        if path.is_dir() {
            if depth > 0 && !NOT_SHIPPED.contains(&&*name) {
                find(&path, depth - 1, is_named, files);
            }
        } else if (is_named || holds_licences || is_beside_font)
            && !is_code
            && !NOT_CHOSEN.iter().any(|it| name.contains(it))
        {
            files.push(path);
        }
    }
}
