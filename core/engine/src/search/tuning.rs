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
            razor_margin: 83.0,
            razor_growth: 199.0,
            futility_margin: 64.0,
            futility_growth: 124.0,
            fail_high_reduction: 0.29,
            unknown_reduction: 0.71,
            move_count: 2.55,
            move_count_growth: 1.89,
            gap: 1.08,
            gap_growth: 0.98,
            late_reduction: 0.51,
            gap_reduction: 0.53,
            cut_reduction: 0.39,
            main_line_share: 0.79,
            defence_cost: 0.27,
            counter_four_cost: 0.39,
            four_cost: 0.54,
            three_cost: 0.61,
            singular_margin: 14.0,
            singular_extension: 1.18,
            history_weight: 2.52,
            killer_bonus: 0.5,
            null_margin: 39.0,
            null_reduction: 2.05,
        }
    }
}
