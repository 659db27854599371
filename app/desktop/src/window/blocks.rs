//! The vocabulary in which pages are described.

use wuzi_protocol::{Name, PlayerKey};
use wuzi_rules::Colour;
use wuzi_ui::{BlockKind, Stone, Tone};

use super::{
    intent::{Field, Intent, Submission},
    state::State,
};

#[derive(Clone)]
pub(super) struct Button {
    pub(super) face: wuzi_ui::Choice,
    pub(super) intent: Intent,
    /// The letter that presses it, with Ctrl.
    pub(super) shortcut: Option<char>,
}

pub(super) fn button(label: impl AsRef<str>, intent: impl Into<Intent>) -> Button {
    let face = wuzi_ui::Choice { label: label.as_ref().into(), ..Default::default() };
    Button { face, intent: intent.into(), shortcut: None }
}

impl Button {
    pub(super) fn primary(mut self) -> Self {
        self.face.is_primary = true;
        self
    }

    pub(super) fn shortcut(self, letter: char) -> Self {
        Self { shortcut: Some(letter), ..self }
    }

    pub(super) fn amount(mut self, amount: f32) -> Self {
        self.face.amount = amount;
        self
    }

    pub(super) fn selected(mut self, is_selected: bool) -> Self {
        (self.face.is_option, self.face.is_primary) = (true, is_selected);
        self
    }

    pub(super) fn enabled(mut self, is_enabled: bool) -> Self {
        self.face.is_disabled = !is_enabled;
        self
    }

    pub(super) fn spoken(mut self, text: String) -> Self {
        self.face.spoken = text.into();
        self
    }
}

#[derive(Clone)]
pub(super) struct Block {
    pub(super) face: wuzi_ui::Block,
    pub(super) buttons: Vec<Button>,
    pub(super) field: Option<(Field, Submission)>,
}

fn block(kind: BlockKind, title: impl AsRef<str>) -> Block {
    let face = wuzi_ui::Block { kind, title: title.as_ref().into(), ..Default::default() };
    Block { face, buttons: Vec::new(), field: None }
}

pub(super) fn heading(title: impl AsRef<str>) -> Block {
    block(BlockKind::Heading, title)
}

pub(super) fn note(text: impl AsRef<str>) -> Block {
    block(BlockKind::Note, text)
}

pub(super) fn row(title: impl AsRef<str>) -> Block {
    block(BlockKind::Row, title)
}

pub(super) fn banner(tone: Tone, title: impl AsRef<str>) -> Block {
    block(BlockKind::Banner, title).tone(tone)
}

pub(super) fn choices(title: impl AsRef<str>, buttons: impl IntoIterator<Item = Button>) -> Block {
    block(BlockKind::Choices, title).buttons(buttons)
}

pub(super) fn tiles(buttons: impl IntoIterator<Item = Button>) -> Block {
    block(BlockKind::Tiles, "").buttons(buttons)
}

pub(super) fn progress(title: impl AsRef<str>, share: f32) -> Block {
    let mut block = block(BlockKind::Progress, title);
    block.face.amount = share;
    block
}

/// A bar for each button, as high as its amount.
pub(super) fn graph(title: impl AsRef<str>, bars: impl IntoIterator<Item = Button>) -> Block {
    block(BlockKind::Graph, title).buttons(bars)
}

pub(super) fn attribution() -> Block {
    block(BlockKind::Attribution, "")
}

/// Enter in the field makes `submission`.
pub(super) fn field(
    title: impl AsRef<str>,
    field: Field,
    state: &State,
    submission: Submission,
) -> Block {
    let mut block = block(BlockKind::Field, title);
    block.face.value = state.typed(field).into();
    block.field = Some((field, submission));
    block
}

/// An explanation beside a small board, whose rows of `X`, `O`, `!` (forbidden) and `.` are divided by `/`.
pub(super) fn illustration(text: impl AsRef<str>, rows: &str) -> Block {
    let mut block = block(BlockKind::Illustration, text);
    let marks = rows.chars().filter(|&mark| mark != '/');
    block.buttons = marks.map(|mark| button(mark.to_string(), Submission::Nothing)).collect();
    block
}

/// Text with a button that copies it.
pub(super) fn copyable(title: impl AsRef<str>, value: &str) -> Block {
    let mut block = block(BlockKind::Field, title);
    block.face.value = value.into();
    block.face.is_read_only = true;
    block
}

pub(super) fn stone(colour: Colour) -> Stone {
    if colour == Colour::Black { Stone::Black } else { Stone::White }
}

impl Block {
    pub(super) fn detail(mut self, text: impl AsRef<str>) -> Self {
        self.face.detail = text.as_ref().into();
        self
    }

    pub(super) fn aside(mut self, text: impl AsRef<str>) -> Self {
        self.face.aside = text.as_ref().into();
        self
    }

    pub(super) fn tone(mut self, tone: Tone) -> Self {
        self.face.tone = tone;
        self
    }

    pub(super) fn stone(mut self, colour: Colour) -> Self {
        self.face.stone = stone(colour);
        self
    }

    /// The colour comes from the key, so that two players of one name look different.
    pub(super) fn avatar(mut self, key: PlayerKey, name: &Name) -> Self {
        self.face.initial =
            name.as_str().chars().take(1).flat_map(char::to_uppercase).collect::<String>().into();
        self.face.hue = key.0[31].into();
        self
    }

    pub(super) fn tall(mut self) -> Self {
        self.face.is_tall = true;
        self
    }

    pub(super) fn secret(mut self) -> Self {
        self.face.is_secret = true;
        self
    }

    pub(super) fn focused(mut self) -> Self {
        self.face.takes_focus = true;
        self
    }

    pub(super) fn button(self, button: Button) -> Self {
        self.buttons([button])
    }

    pub(super) fn buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        self.buttons.extend(buttons);
        self
    }
}
