//! Writes the licences that the About screen shows.

use std::{env, fmt::Write, fs, path::Path};

use wuzi_licences::{Component, Notice};

fn main() -> anyhow::Result<()> {
    println!("cargo:rerun-if-changed=../../Cargo.lock");
    let Notice { components, texts } = Notice::gather(&env::var("TARGET")?)?;
    let mut code =
        format!("static TEXTS: &[&str] = &{texts:?};\nstatic COMPONENTS: &[Component] = &[\n");
    for Component { name, version, licence, source, texts } in components {
        let title = format!("{name} {version}");
        writeln!(
            code,
            "Component {{ title: {title:?}, licence: {licence:?}, source: {source:?}, texts: &{texts:?} }},"
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("licences.rs"), code + "];")?)
}
