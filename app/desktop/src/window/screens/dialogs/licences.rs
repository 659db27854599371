//! What Wuzi is made of, and each part's licence.

use slint::{ComponentHandle, SharedString};
use wuzi_ui::{ComponentRow, LicencesUi, MainWindow};

use crate::window::{
    action::Dialog,
    common::{
        adapter::{Adapter, Context, Link},
        models::updated,
    },
};

const PAGE: usize = 6;

struct Component {
    title: &'static str,
    licence: &'static str,
    source: &'static str,
    /// Places in `TEXTS`.
    texts: &'static [usize],
}

include!(concat!(env!("OUT_DIR"), "/licences.rs"));

#[derive(Default)]
pub(in crate::window::screens) struct Licences {
    found: Vec<&'static Component>,
    page: usize,
}

impl Licences {
    fn search(&mut self, cx: &Context) {
        let search = cx.ui::<LicencesUi>().get_search().trim().to_lowercase();
        let is_found = |it: &&Component| {
            [it.title, it.licence].iter().any(|text| text.to_lowercase().contains(&search))
        };
        *self = Self { found: COMPONENTS.iter().filter(is_found).collect(), page: 0 };
    }
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Licences>) {
    let ui = window.global::<LicencesUi>();
    ui.on_opened(link.send(Dialog::Licences));
    ui.on_searched(link.call(Licences::search));
    ui.on_turned(link.call_with(|licences, _, by: i32| {
        licences.page = licences.page.saturating_add_signed(by as isize);
    }));
    ui.on_chose(link.call_with(|_, cx, title: SharedString| {
        let Some(component) = COMPONENTS.iter().find(|it| title == it.title) else { return };
        let texts = component.texts.iter().map(|&text| TEXTS[text]);
        let parts: Vec<_> =
            [component.licence, component.source].into_iter().chain(texts).collect();
        cx.ui::<LicencesUi>().set_text(parts.join("\n\n").into());
        cx.ui::<LicencesUi>().set_chosen(title);
    }));
}

impl Adapter for Licences {
    fn enter(&mut self, cx: &Context) {
        cx.ui::<LicencesUi>().set_search("".into());
        cx.ui::<LicencesUi>().set_chosen("".into());
        self.search(cx);
    }

    fn show(&mut self, cx: &Context) {
        let ui = cx.ui::<LicencesUi>();
        let rows = self.found.iter().skip(self.page * PAGE).take(PAGE);
        let rows =
            rows.map(|it| ComponentRow { title: it.title.into(), licence: it.licence.into() });
        ui.set_rows(updated(ui.get_rows(), rows));
        ui.set_page(self.page as i32);
        ui.set_pages(self.found.len().div_ceil(PAGE).max(1) as i32);
    }
}
