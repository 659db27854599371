//! How large the window opens, and where.

use slint::{
    LogicalSize,
    winit_030::{
        WinitWindowAccessor,
        winit::{dpi::PhysicalPosition, window::UserAttentionType},
    },
};

const USUAL: [u16; 2] = [1200, 760];
const LEAST: [u16; 2] = [800, 460];
/// For the window's frame and title bar and the desktop's panel, whose sizes cannot be asked for.
const SURROUND: [u16; 2] = [16, 80];

fn fitted(wanted: [u16; 2], monitor: [u16; 2]) -> [u16; 2] {
    [0, 1]
        .map(|axis| wanted[axis].min(monitor[axis].saturating_sub(SURROUND[axis])).max(LEAST[axis]))
}

/// For a window that is yet to be shown.
pub(in crate::window) fn restore(window: &slint::Window, last: Option<[u16; 2]>) {
    let [width, height] = fitted(last.unwrap_or(USUAL), [8192; 2]);
    window.set_size(LogicalSize::new(width.into(), height.into()));
}

pub(in crate::window) fn size(window: &slint::Window) -> [u16; 2] {
    let size = window.size().to_logical(window.scale_factor());
    [size.width as u16, size.height as u16]
}

/// A desktop that lets no window take the keyboard marks it instead.
pub(in crate::window) fn bring_forward(window: &slint::Window) {
    window.with_winit_window(|window| {
        window.set_minimized(false);
        window.focus_window();
        window.request_user_attention(Some(UserAttentionType::Informational));
    });
}

/// Shrinks the window to its monitor, which is known only once the window exists.
pub(in crate::window) async fn keep_on_screen(window: &slint::Window, last: Option<[u16; 2]>) {
    let Ok(native) = window.winit_window().await else { return };
    let Some(monitor) = native.current_monitor() else { return };
    let (room, scale) = (monitor.size(), window.scale_factor());
    let wanted = last.unwrap_or(USUAL);
    let size = fitted(wanted, [room.width, room.height].map(|side| (side as f32 / scale) as u16));
    // In physical pixels, since Slint's scale factor can be set apart from the system's.
    let pixels = LogicalSize::new(size[0].into(), size[1].into()).to_physical(scale);
    window.set_size(pixels);
    if size != wanted {
        let (spare, corner) = (room.width.saturating_sub(pixels.width), monitor.position());
        native.set_outer_position(PhysicalPosition::new(corner.x + spare as i32 / 2, corner.y));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_fits_small_screens_and_is_never_below_its_least() {
        assert_eq!(fitted(USUAL, [1920, 1080]), USUAL);
        assert_eq!(fitted(USUAL, [1366, 768]), [1200, 688]);
        assert_eq!(fitted(USUAL, [960, 540]), [944, 460]);
        assert_eq!(fitted([1, u16::MAX], [0, 1080]), [800, 1000]);
    }
}
