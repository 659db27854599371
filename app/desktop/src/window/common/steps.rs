//! A value that is chosen from a scale, one step at a time.

use wuzi_ui::Stepped;

/// The step that is next below or above `value`, by the sign of `by`.
pub(in crate::window) fn step<T: Copy + Ord>(steps: &[T], value: T, by: i32) -> Option<T> {
    if by < 0 {
        steps.iter().rfind(|&&step| step < value)
    } else {
        steps.iter().find(|&&step| step > value)
    }
    .copied()
}

pub(in crate::window) fn stepped<T: Copy + Ord>(steps: &[T], value: T, shown: String) -> Stepped {
    Stepped {
        value: shown.into(),
        can_lessen: step(steps, value, -1).is_some(),
        can_raise: step(steps, value, 1).is_some(),
    }
}
