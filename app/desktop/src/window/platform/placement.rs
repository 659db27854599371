//! How large the window opens, and where.

use slint::{
    LogicalSize,
    winit_030::{WinitWindowAccessor, winit::dpi::PhysicalPosition},
};

const USUAL: [u16; 2] = [1200, 760];
const LEAST: [u16; 2] = [800, 460];
/// For the window's frame and title bar and the desktop's panel, whose sizes cannot be asked for.
const SURROUND: [u16; 2] = [16, 80];

fn fitted(wanted: [u16; 2], monitor: [u16; 2]) -> [u16; 2] {
    [0, 1]
        .map(|axis| wanted[axis].min(monitor[axis].saturating_sub(SURROUND[axis])).max(LEAST[axis]))
}

fn resize(window: &slint::Window, [width, height]: [u16; 2]) {
    window.set_size(LogicalSize::new(width.into(), height.into()));
}

/// For a window that is yet to be shown.
pub(in crate::window) fn restore(window: &slint::Window, last: Option<[u16; 2]>) {
    resize(window, fitted(last.unwrap_or(USUAL), [8192; 2]));
}

pub(in crate::window) fn size(window: &slint::Window) -> [u16; 2] {
    let size = window.size().to_logical(window.scale_factor());
    [size.width as u16, size.height as u16]
}

/// Shrinks the window to its monitor, which is known only once the window exists.
pub(in crate::window) async fn keep_on_screen(window: &slint::Window, last: Option<[u16; 2]>) {
    let Ok(native) = window.winit_window().await else { return };
    let Some(monitor) = native.current_monitor() else { return };
    let (room, scale) = (monitor.size(), window.scale_factor());
    let wanted = last.unwrap_or(USUAL);
    let size = fitted(wanted, [room.width, room.height].map(|side| (side as f32 / scale) as u16));
    if size != wanted {
        resize(window, size);
        let spare = room.width as i32 - (f32::from(size[0]) * scale) as i32;
        let corner = monitor.position();
        native.set_outer_position(PhysicalPosition::new(corner.x + spare.max(0) / 2, corner.y));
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
