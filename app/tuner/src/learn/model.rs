//! The network in floating point, as it is fitted.
//!
//! The network's *rows* are each role's vectors and the parts of its head. Each row is a sum of the
//! model's *parameters*: a vector of its traits', and a head of the common one and a difference.

use std::{collections::BTreeMap, sync::LazyLock};

use rand::{RngExt, rngs::StdRng};
use serde::{Deserialize, Serialize};
use wuzi_engine::tuning::{
    Network, Patterns, ROLES, VECTOR_UNIT,
    head::{HIDDEN, SWAY_UNIT, UNIT},
    role, vector_index,
};
use wuzi_rules::{Colour, Rule};

use super::{
    traits::{self, Feature},
    vector::Vector,
};
use crate::files::Learned;

/// Where each part of a head lies among its rows. A layer has a row for each input, then its bias.
pub mod part {
    use wuzi_engine::tuning::{
        WIDTH,
        head::{HIDDEN, INPUTS},
    };

    pub const FIRST: usize = 0;
    pub const SECOND: usize = FIRST + INPUTS.div_ceil(2) * WIDTH + 1;
    pub const OUTPUT: usize = SECOND + HIDDEN + 1;
    pub const OUTPUT_BIAS: usize = OUTPUT + 1;
    pub const POLICIES: usize = OUTPUT_BIAS + 1;
    /// A policy is a layer for each side's weights.
    pub const SIDES: [usize; 2] = [0, HIDDEN + 1];
    pub const POLICY: usize = 2 * (HIDDEN + 1);
    pub const HEAD: usize = POLICIES + 2 * POLICY;

    const _: () = assert!(HIDDEN == WIDTH);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Of many patterns, or of every head.
    Common,
    /// What one role adds to that.
    Difference,
    /// Of so few patterns that it could learn single games by heart.
    Narrow,
}

pub struct Layout {
    /// For each row, the parameters that add up to it. The heads' rows come first.
    pub recipes: Vec<Vec<u32>>,
    /// For each parameter. The common head's come first.
    pub kinds: Vec<Kind>,
    /// The row at which each role's vectors start, and where the last role's end.
    pub vectors: Vec<usize>,
    /// For each rule and pattern, its row from Black's side and from White's.
    pub by_pattern: [Vec<[u32; 2]>; 4],
}

pub static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
    let heads = ROLES.len() * part::HEAD;
    let mut kinds = [vec![Kind::Common; part::HEAD], vec![Kind::Difference; heads]].concat();
    let mut recipes: Vec<_> =
        (0..heads).map(|row| vec![(row % part::HEAD) as u32, (part::HEAD + row) as u32]).collect();
    let (mut numbers, mut vectors) = (BTreeMap::new(), vec![heads]);
    for (role, (rule, _)) in ROLES.into_iter().enumerate() {
        let count = Patterns::under(rule).halves.len();
        for halves in (0..count).flat_map(|high| (0..=high).map(move |low| [low, high])) {
            let recipe = traits::of(role, halves).into_iter().map(|it| {
                *numbers.entry(it).or_insert_with(|| {
                    kinds.push(match (it.feature, it.role) {
                        (Feature::Whole(_), _) => Kind::Narrow,
                        (_, None) => Kind::Common,
                        (_, Some(_)) => Kind::Difference,
                    });
                    kinds.len() as u32 - 1
                })
            });
            recipes.push(recipe.collect());
        }
        vectors.push(recipes.len());
    }
    let mut by_pattern: [Vec<_>; 4] = Default::default();
    for rule in Rule::ALL {
        let patterns = Patterns::under(rule);
        let count = patterns.halves.len();
        let row = |colour, before, after| {
            (vectors[role(rule, colour)] + vector_index(before, after)) as u32
        };
        let inverse: Vec<_> = (0..count).map(|half| patterns.inverse(half)).collect();
        let rows = (0..count * count).map(|at| (at / count, at % count)).map(|(before, after)| {
            [row(Colour::Black, before, after), row(Colour::White, inverse[before], inverse[after])]
        });
        by_pattern[rule as usize] = rows.collect();
    }
    Layout { recipes, kinds, vectors, by_pattern }
});

#[derive(Clone, Serialize, Deserialize)]
pub struct Model(pub Vec<Vector>);

impl Learned for Model {
    fn has_this_layout(&self) -> bool {
        self.0.len() == LAYOUT.kinds.len()
    }
}

impl Learned for Network {
    fn has_this_layout(&self) -> bool {
        let needed = LAYOUT.vectors.windows(2).map(|rows| rows[1] - rows[0]);
        self.roles().iter().map(|role| role.vectors.len()).eq(needed)
    }
}

impl Model {
    pub fn random(random: &mut StdRng) -> Self {
        let spread = |parameter: usize| match parameter {
            _ if LAYOUT.kinds[parameter] != Kind::Common => 0.0,
            part::FIRST..part::SECOND => 0.1,
            part::SECOND..part::OUTPUT_BIAS => 0.2,
            part::OUTPUT_BIAS..part::HEAD => 0.03,
            _ => 0.06,
        };
        let parameters = (0..LAYOUT.kinds.len()).map(|parameter| {
            Vector(std::array::from_fn(|_| random.random_range(-1.0..1.0))) * spread(parameter)
        });
        Self(parameters.collect())
    }

    /// It is rounded or cut off as the engine stores it, so the fit allows for that.
    pub fn row(&self, row: usize) -> Vector {
        let sum =
            LAYOUT.recipes[row].iter().fold(Vector::ZERO, |sum, &at| sum + self.0[at as usize]);
        if row >= LAYOUT.vectors[0] {
            let stored = (sum * VECTOR_UNIT).rounded().at_least(-127.0).at_most(127.0);
            return stored * VECTOR_UNIT.recip();
        }
        let in_policies = (row % part::HEAD).checked_sub(part::POLICIES);
        let is_sway = in_policies.is_some_and(|at| at % (HIDDEN + 1) < HIDDEN);
        let most = f32::from(i16::MAX) / if is_sway { SWAY_UNIT } else { UNIT };
        sum.at_least(-most).at_most(most)
    }
}
