//! A pasted game, or a typed path.

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::ArchiveCommand;
use wuzi_ui::{FileUi, MainWindow, Tone};

use crate::window::{
    action::{Action, Dialog, FileTask, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        file_task::typed_path,
    },
    platform::chooser::Wanted,
    words,
};

#[derive(Default)]
pub(in crate::window::screens) struct File;

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<File>) {
    let ui = window.global::<FileUi>();
    ui.on_confirmed(link.call(|_, cx| match &cx.dialog {
        Some(Dialog::File { task, .. }) => use_typed(cx, task),
        _ => cx.send(ArchiveCommand::OpenText(cx.ui::<FileUi>().get_text().into())),
    }));
    ui.on_browsed(link.call(|_, cx| match &cx.dialog {
        Some(Dialog::File { task, .. }) => cx.send(Action::Choose(task.clone())),
        _ => cx.send(Action::Choose(FileTask::OpenGame)),
    }));
}

fn use_typed(cx: &Context, task: &FileTask) {
    let (ui, file) = (cx.ui::<FileUi>(), typed_path(&cx.ui::<FileUi>().get_text()));
    let replaced =
        file.clone().filter(|file| matches!(task.wanted(), Wanted::New(_)) && file.exists());
    match (task.action(file.into_iter().collect(), &cx.preferences), replaced) {
        (Err(why), _) => ui.set_error(why.into()),
        (Ok(action), None) => cx.send_all(vec![Action::Close, action]),
        (Ok(action), Some(file)) => {
            let question = Prompt::new(Tone::Plain, tr!("Replace this file?"))
                .detail(tr!("{} exists already. What it holds will be lost.", file.display()))
                .answer(tr!("Yes, replace"), action)
                .answer(
                    tr!("Keep it"),
                    Dialog::File {
                        task: task.clone(),
                        has_chooser: ui.get_can_browse(),
                        typed: Some(ui.get_text().into()),
                    },
                );
            cx.send(Dialog::Question(question.likely()));
        }
    }
}

impl Adapter for File {
    fn enter(&mut self, cx: &Context) {
        let ui = cx.ui::<FileUi>();
        ui.set_error("".into());
        match &cx.dialog {
            // What could not be read stays, to be mended.
            Some(Dialog::Open(Some(error))) => ui.set_error(error.into()),
            Some(Dialog::File { typed: Some(typed), .. }) => ui.set_text(typed.into()),
            Some(Dialog::File { task, .. }) if let Wanted::New(name) = task.wanted() => {
                ui.set_text(slint::format!(
                    "{}",
                    std::env::home_dir().unwrap_or_default().join(name).display()
                ));
            }
            _ => ui.set_text("".into()),
        }
    }

    fn show(&mut self, cx: &Context) {
        let (task, has_chooser) = match &cx.dialog {
            Some(Dialog::File { task, has_chooser, .. }) => (task, *has_chooser),
            _ => (&FileTask::OpenGame, true),
        };
        let hint = match task {
            FileTask::OpenGame | FileTask::ImportGames => {
                tr!("Wuzi reads SGF, RenLib, Piskvork, PlayOK, renju.net and Yixin files.")
            }
            FileTask::ExportGame(..) => tr!("End the name in .sgf, .psq, .txt, .png or .svg."),
            _ => String::new(),
        };
        let absence = (!has_chooser).then(|| {
            tr!(
                "This desktop has no file chooser (xdg-desktop-portal or zenity), so type the path."
            )
        });
        let ui = cx.ui::<FileUi>();
        ui.set_title(task.title().into());
        ui.set_hint(words::sentences(absence.into_iter().chain([hint])).into());
        ui.set_confirm(
            if let Wanted::New(_) = task.wanted() { tr!("Save") } else { tr!("Open") }.into(),
        );
        ui.set_can_browse(has_chooser);
    }

    fn leave(&mut self, cx: &Context) {
        if !matches!(cx.dialog, Some(Dialog::Open(_))) {
            cx.ui::<FileUi>().set_text("".into());
        }
    }
}
