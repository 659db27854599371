//! Lists that change without disturbing the player.

use slint::{Model, ModelRc, SharedString, VecModel};

/// Changes only the rows that differ, so that focus, hover and a half-made click survive.
pub(in crate::window) fn updated<T: Clone + PartialEq + 'static>(
    old: ModelRc<T>,
    rows: impl IntoIterator<Item = T>,
) -> ModelRc<T> {
    let Some(model) = old.as_any().downcast_ref::<VecModel<T>>() else {
        return ModelRc::new(VecModel::from_iter(rows));
    };
    let mut count = 0;
    for row in rows {
        match model.row_data(count) {
            Some(held) if held == row => {}
            Some(_) => model.set_row_data(count, row),
            None => model.push(row),
        }
        count += 1;
    }
    (count..model.row_count()).rev().for_each(|index| _ = model.remove(index));
    old
}

/// The same for rows with lists in them: `face` is given the old row, whose lists it can update.
pub(in crate::window) fn rebuilt<I, T: Clone + Default + PartialEq + 'static>(
    old: ModelRc<T>,
    items: impl IntoIterator<Item = I>,
    face: impl Fn(T, I) -> T,
) -> ModelRc<T> {
    let row = |(place, item)| face(old.row_data(place).unwrap_or_default(), item);
    let rows: Vec<_> = items.into_iter().enumerate().map(row).collect();
    updated(old, rows)
}

/// The fresh rows in the places of the old, for a list under the pointer. A row that has gone
/// stays as `gone` makes it, and new ones come last.
pub(in crate::window) fn held<T: Clone>(
    old: impl IntoIterator<Item = T>,
    mut fresh: Vec<T>,
    key: impl Fn(&T) -> &SharedString,
    gone: impl Fn(T) -> T,
) -> Vec<T> {
    let mut rows = Vec::new();
    for row in old {
        let place = fresh.iter().position(|other| key(other) == key(&row));
        rows.push(place.map_or_else(|| gone(row), |place| fresh.remove(place)));
    }
    rows.extend(fresh);
    rows
}

/// The item at an index that came from a screen.
pub(in crate::window) fn nth<T>(items: &[T], index: i32) -> Option<&T> {
    items.get(usize::try_from(index).ok()?)
}

/// Where `chosen` is among `items`, as a screen counts: -1 if nowhere.
pub(in crate::window) fn place_of<T: PartialEq>(items: &[T], chosen: &T) -> i32 {
    items.iter().position(|item| item == chosen).map_or(-1, |place| place as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_list_keeps_every_row_in_its_place() {
        let rows = |rows: &[(&str, u8)]| -> Vec<(SharedString, u8)> {
            rows.iter().map(|&(key, state)| (key.into(), state)).collect()
        };
        let (old, fresh) = (rows(&[("b", 1), ("c", 1)]), rows(&[("a", 2), ("c", 2)]));
        let held = held(old, fresh, |row| &row.0, |row| (row.0, 0));
        assert_eq!(held, rows(&[("b", 0), ("c", 2), ("a", 2)]));
    }
}
