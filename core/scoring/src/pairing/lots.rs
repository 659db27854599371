//! Chance that is the same on every machine and in every release, which no library promises.

/// A number that depends on the seed and on what it is drawn for.
pub fn lot(seed: u64, occasion: &[usize]) -> u64 {
    occasion.iter().fold(mix(seed), |state, &part| mix(state ^ part as u64))
}

/// The entrants in an order drawn by lot.
pub fn draw(seed: u64, mut entrants: Vec<usize>) -> Vec<usize> {
    entrants.sort_by_key(|&entrant| (lot(seed, &[entrant]), entrant));
    entrants
}

/// One step of SplitMix64.
fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
