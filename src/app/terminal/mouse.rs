//! What the mouse means.

use termina::event::{MouseButton, MouseEvent, MouseEventKind};

use crate::Action;
use crate::app::keys::ZOOM;

const DRAG_DEGREES_PER_COLUMN: f64 = 3.0;
const DRAG_PAN_PER_COLUMN: f64 = 0.02;

/// Remembers where a drag has got to.
#[derive(Default)]
pub(super) struct Mouse(Option<(f64, f64)>);

impl Mouse {
    /// The left button rotates, the others pan, and the wheel zooms.
    pub fn actions(&mut self, event: MouseEvent) -> impl Iterator<Item = Action> + use<> {
        // A row is two columns tall.
        let at = (f64::from(event.column), 2.0 * f64::from(event.row));
        let (right, down) = self.0.replace(at).map_or((0.0, 0.0), |from| (at.0 - from.0, at.1 - from.1));
        let actions = match event.kind {
            MouseEventKind::ScrollUp => [Some(Action::Zoom(ZOOM)), None],
            MouseEventKind::ScrollDown => [Some(Action::Zoom(1.0 / ZOOM)), None],
            MouseEventKind::Drag(MouseButton::Left) => {
                [Action::Yaw(right * DRAG_DEGREES_PER_COLUMN), Action::Pitch(down * DRAG_DEGREES_PER_COLUMN)].map(Some)
            }
            MouseEventKind::Drag(_) => {
                [Some(Action::Pan(right * DRAG_PAN_PER_COLUMN, -down * DRAG_PAN_PER_COLUMN)), None]
            }
            _ => [None, None],
        };
        actions.into_iter().flatten()
    }
}
