use serde::{Deserialize, Serialize};

/// The search's numbers, which the tuner adjusts during self-play. Margins are scores, costs and
/// reductions are plies, and gaps are logits below the most promising move.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub razor_margin: f32,
    pub razor_growth: f32,
    pub futility_margin: f32,
    pub futility_growth: f32,
    pub fail_high_reduction: f32,
    pub unknown_reduction: f32,
    pub move_count: f32,
    pub move_count_growth: f32,
    pub gap: f32,
    pub gap_growth: f32,
    pub late_reduction: f32,
    pub gap_reduction: f32,
    pub cut_reduction: f32,
    pub main_line_share: f32,
    pub defence_cost: f32,
    pub counter_four_cost: f32,
    pub four_cost: f32,
    pub three_cost: f32,
    pub singular_margin: f32,
    pub singular_extension: f32,
    pub history_weight: f32,
    pub killer_bonus: f32,
    pub null_margin: f32,
    pub null_reduction: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            razor_margin: 88.0,
            razor_growth: 220.0,
            futility_margin: 63.0,
            futility_growth: 87.0,
            fail_high_reduction: 0.29,
            unknown_reduction: 0.76,
            move_count: 2.5,
            move_count_growth: 1.32,
            gap: 1.0,
            gap_growth: 0.95,
            late_reduction: 0.43,
            gap_reduction: 0.58,
            cut_reduction: 0.4,
            main_line_share: 0.77,
            defence_cost: 0.25,
            counter_four_cost: 0.47,
            four_cost: 0.52,
            three_cost: 0.52,
            singular_margin: 12.0,
            singular_extension: 1.36,
            history_weight: 2.5,
            killer_bonus: 0.53,
            null_margin: 9000.0,
            null_reduction: 2.0,
        }
    }
}
