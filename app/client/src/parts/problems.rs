//! What is wrong, until the player dismisses it.

use std::path::Path;

use crate::Problem;

const MAX_PROBLEMS: usize = 100;

pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub(crate) fn new(found: Vec<Problem>) -> Self {
        let mut problems = Self(Vec::new());
        found.into_iter().for_each(|problem| problems.add(problem));
        problems
    }

    pub(crate) fn add(&mut self, problem: Problem) {
        if !self.0.contains(&problem) && self.0.len() < MAX_PROBLEMS {
            tracing::warn!(?problem);
            self.0.push(problem);
        }
    }

    pub(crate) fn dismiss_first(&mut self) {
        self.0.drain(..self.0.len().min(1));
    }

    pub(crate) fn forget_failed_saves(&mut self, folder: &Path) {
        self.0.retain(
            |it| !matches!(it, Problem::CannotSave { file, .. } if file.starts_with(folder)),
        );
    }

    pub(crate) fn view(&self) -> Vec<Problem> {
        self.0.clone()
    }
}
