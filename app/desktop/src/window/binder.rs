//! Hands descriptions to Slint's models, and remembers what each control means.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use slint::{Model, ModelRc, SharedString, VecModel};
use wuzi_ui::{BlockKind, Choice};

use super::{
    blocks::{Block, Button},
    intent::Intent,
};

#[derive(Default)]
pub(super) struct Binder {
    intents: HashMap<SharedString, Intent>,
    shortcuts: HashMap<char, Intent>,
}

impl Binder {
    pub(super) fn intent(&self, id: &str) -> Option<Intent> {
        self.intents.get(id).cloned()
    }

    pub(super) fn shortcut(&self, key: &str) -> Option<Intent> {
        self.shortcuts.get(&key.to_lowercase().parse().ok()?).cloned()
    }

    pub(super) fn add_shortcut(&mut self, letter: char, intent: Intent) {
        self.shortcuts.insert(letter, intent);
    }

    /// An id stands for its intent alone, so a click on a control that has just changed does what
    /// was on screen, or nothing.
    pub(super) fn id(&mut self, intent: Intent) -> SharedString {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(format!("{intent:?}"));
        let id = SharedString::from(format!("{hash:x}"));
        self.intents.insert(id.clone(), intent);
        id
    }

    pub(super) fn choice(&mut self, button: Button) -> Choice {
        if let Some(letter) = button.shortcut.filter(|_| !button.face.is_disabled) {
            self.add_shortcut(letter, button.intent.clone());
        }
        Choice { id: self.id(button.intent), ..button.face }
    }

    pub(super) fn choices(
        &mut self,
        old: ModelRc<Choice>,
        buttons: Vec<Button>,
    ) -> ModelRc<Choice> {
        updated(old, buttons.into_iter().map(|button| self.choice(button)))
    }

    pub(super) fn block(&mut self, old: Option<wuzi_ui::Block>, block: Block) -> wuzi_ui::Block {
        wuzi_ui::Block {
            choices: self.choices(old.unwrap_or_default().choices, block.buttons),
            id: block
                .field
                .map(|(field, _)| self.id(Intent::Type(field, String::new())))
                .unwrap_or_default(),
            submit: block
                .field
                .map(|(_, submission)| self.id(submission.into()))
                .unwrap_or_default(),
            ..block.face
        }
    }

    pub(super) fn blocks(
        &mut self,
        old: ModelRc<wuzi_ui::Block>,
        blocks: Vec<Block>,
    ) -> ModelRc<wuzi_ui::Block> {
        let is_row: Vec<bool> =
            blocks.iter().map(|block| block.face.kind == BlockKind::Row).collect();
        let bound = blocks.into_iter().enumerate().map(|(index, block)| wuzi_ui::Block {
            joins_above: index > 0 && is_row[index - 1],
            joins_below: is_row.get(index + 1) == Some(&true),
            ..self.block(old.row_data(index), block)
        });
        let bound: Vec<_> = bound.collect();
        updated(old, bound)
    }
}

/// Changes only the rows that differ, so that focus, hover and a half-made click survive.
pub(super) fn updated<T: Clone + PartialEq + 'static>(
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
