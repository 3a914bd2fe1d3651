//! What the mouse means.

use ratatui::layout::Position;
use termina::event::{MouseButton, MouseEvent, MouseEventKind};

use crate::app::event::Command;
use crate::app::keys::ZOOM;
use crate::viewer::Action;

const DRAG_DEGREES_PER_COLUMN: f64 = 3.0;
const DRAG_PAN_PER_COLUMN: f64 = 0.02;

/// Remembers where a drag has got to.
#[derive(Default)]
pub(super) struct Mouse(Option<(f64, f64)>);

impl Mouse {
    /// The left button rotates or seeks, the others pan, and the wheel zooms.
    pub fn command(&mut self, event: MouseEvent) -> Option<Command> {
        // A row is two columns tall.
        let at = (f64::from(event.column), 2.0 * f64::from(event.row));
        let (right, down) = self.0.replace(at).map_or((0.0, 0.0), |from| (at.0 - from.0, at.1 - from.1));
        Some(match event.kind {
            MouseEventKind::ScrollUp => Command::Act(Action::Zoom(ZOOM)),
            MouseEventKind::ScrollDown => Command::Act(Action::Zoom(1.0 / ZOOM)),
            MouseEventKind::Down(MouseButton::Left) => Command::Press(Position::new(event.column, event.row)),
            MouseEventKind::Drag(MouseButton::Left) => Command::Drag {
                column: event.column,
                yaw: right * DRAG_DEGREES_PER_COLUMN,
                pitch: down * DRAG_DEGREES_PER_COLUMN,
            },
            MouseEventKind::Drag(_) => {
                Command::Act(Action::Pan(right * DRAG_PAN_PER_COLUMN, -down * DRAG_PAN_PER_COLUMN))
            }
            _ => return None,
        })
    }
}
