//! The desktop's notifications.

use slint::winit_030::{WinitWindowAccessor, winit::window::UserAttentionType};

/// Does nothing if the window is the one in use.
pub(in crate::window) fn notify(window: &slint::Window, news: String) {
    window.with_winit_window(|window| {
        if !window.has_focus() {
            window.request_user_attention(Some(UserAttentionType::Informational));
            let _ = std::thread::Builder::new().spawn(move || show(&news));
        }
    });
}

fn show(news: &str) {
    // Otherwise macOS asks the player which application is meant.
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application("wuzi.desktop");
    // A summary is plain text, where a body may be read as markup.
    let _ = notify_rust::Notification::new().appname("Wuzi").icon("wuzi").summary(news).show();
}
