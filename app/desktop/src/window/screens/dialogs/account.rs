//! Changing an account's password, and deleting the account.

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{ApiError, OnlineCommand, Update};
use wuzi_protocol::api::Secret;
use wuzi_ui::{AccountUi, MainWindow};

use crate::window::{
    action::{Action, Dialog},
    common::adapter::{Adapter, Context, Link},
    words,
};

#[derive(Default)]
pub(in crate::window::screens) struct Account;

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Account>) {
    window.global::<AccountUi>().on_confirmed(link.call(|_, cx| {
        let ui = cx.ui::<AccountUi>();
        let password = Secret(ui.get_password().into());
        cx.send(match cx.dialog {
            Some(Dialog::DeleteAccount) => OnlineCommand::DeleteAccount { password },
            _ => OnlineCommand::ChangePassword {
                password,
                new_password: Secret(ui.get_new_password().into()),
            },
        });
    }));
}

impl Adapter for Account {
    fn show(&mut self, cx: &Context) {
        let (ui, online) = (cx.ui::<AccountUi>(), &cx.view.online);
        ui.set_is_deleting(matches!(cx.dialog, Some(Dialog::DeleteAccount)));
        ui.set_is_busy(online.is_busy);
        let error = online.error.as_ref().map(|error| match error {
            ApiError::Refused { code, .. } if &**code == "wrong_credentials" => {
                tr!("The password is wrong.")
            }
            other => {
                let (what, remedy) = words::api_error(other);
                tr!("{}: {}", what, remedy)
            }
        });
        ui.set_error(error.unwrap_or_default().into());
    }

    fn leave(&mut self, cx: &Context) {
        let ui = cx.ui::<AccountUi>();
        ui.set_password("".into());
        ui.set_new_password("".into());
        cx.send(OnlineCommand::DismissError);
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        if let Update::PasswordChanged = update {
            cx.send(Action::Close);
            cx.toast(tr!("Your password is changed, and you are logged out everywhere else."));
        }
    }
}
