//! One choice, one line of text, or both.

use slint::ComponentHandle;
use tr::tr;
use wuzi_ui::{FormFace, FormUi, MainWindow};

use crate::window::{
    action::{Action, Dialog},
    common::{
        adapter::{Adapter, Context, Link},
        models::updated,
    },
};

#[derive(Default)]
pub(in crate::window::screens) struct Filling {
    chosen: Option<usize>,
    complaint: String,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Filling>) {
    let ui = window.global::<FormUi>();
    ui.on_picked(link.call_with(|filling, _, index: i32| {
        *filling = Filling { chosen: index.try_into().ok(), complaint: String::new() }
    }));
    ui.on_confirmed(link.call(|filling, cx| {
        let Some(Dialog::Form(form)) = &cx.dialog else { return };
        let chosen = filling.chosen.ok_or_else(|| tr!("Choose one first."));
        match chosen
            .and_then(|chosen| (form.submit)(&cx.view, chosen, &cx.ui::<FormUi>().get_text()))
        {
            Ok(action) => cx.send_all(vec![Action::Close, action]),
            Err(complaint) => filling.complaint = complaint,
        }
    }));
}

impl Adapter for Filling {
    fn enter(&mut self, cx: &Context) {
        let Some(Dialog::Form(form)) = &cx.dialog else { return };
        *self = Self { chosen: form.chosen, complaint: String::new() };
        cx.ui::<FormUi>().set_text("".into());
    }

    fn show(&mut self, cx: &Context) {
        let Some(Dialog::Form(form)) = &cx.dialog else { return };
        let ui = cx.ui::<FormUi>();
        ui.set_alternatives(updated(ui.get_alternatives(), form.alternatives.iter().cloned()));
        ui.set_form(FormFace {
            title: form.title.as_str().into(),
            detail: form.detail.as_str().into(),
            chosen: self.chosen.map_or(-1, |chosen| chosen as i32),
            field: form.field.as_str().into(),
            confirm: form.confirm.as_str().into(),
            complaint: self.complaint.as_str().into(),
        });
    }
}
