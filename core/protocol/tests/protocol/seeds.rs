//! Which seeds the simulations run. `WUZI_SEEDS=A..B` names others.

use std::{
    collections::BTreeMap,
    ops::Range,
    panic::{RefUnwindSafe, catch_unwind},
};

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("WUZI_SEEDS") else { return 0..1000 };
    let (from, to) = text.split_once("..").expect("WUZI_SEEDS is a range, such as 0..1000");
    from.parse().unwrap()..to.parse().unwrap()
}

/// Runs each seed, which names what came to pass in it. A full run must meet all that is `expected`.
pub fn run(simulation: impl Fn(u64) -> Vec<String> + RefUnwindSafe, expected: &str) {
    let mut met = BTreeMap::<String, u32>::new();
    for seed in seeds() {
        let run = catch_unwind(|| simulation(seed));
        let run = run.unwrap_or_else(|_| panic!("rerun with WUZI_SEEDS={seed}..{}", seed + 1));
        run.into_iter().for_each(|event| *met.entry(event).or_default() += 1);
    }
    println!("{met:?}");
    if seeds().count() >= 1000 {
        assert!(expected.split_whitespace().all(|event| met.contains_key(event)), "{met:?}");
    }
}
