//! Translates mouse events into commands.

use glam::DVec2;
use ratatui::layout::Position;
use termina::event::{MouseButton, MouseEvent, MouseEventKind};

use crate::app::event::Command;
use crate::app::keys::ZOOM;
use crate::viewer::Action;

/// A drag across 120 columns makes a full turn. A larger step would be quicker, but too coarse to aim with.
const DRAG_DEGREES_PER_COLUMN: f64 = 3.0;
/// How far a drag of one column pans. This too trades speed for precision.
const DRAG_PAN_PER_COLUMN: f64 = 0.02;

/// Tracks the pointer, so that a drag can be turned into relative motion.
#[derive(Default)]
pub(super) struct Mouse {
    /// The position of the last event, with both coordinates in column widths.
    last_position: Option<DVec2>,
    /// The cell on which the left button went down, until the mouse leaves it.
    pressed_on: Option<Position>,
}

impl Mouse {
    /// The left button rotates, seeks or clicks, the others pan, and the wheel zooms.
    pub fn command(&mut self, event: MouseEvent) -> Option<Command> {
        // A row is two columns tall.
        let position = DVec2::new(f64::from(event.column), 2.0 * f64::from(event.row));
        let delta = self.last_position.map_or(DVec2::ZERO, |last| position - last);
        self.last_position = Some(position);
        let cell = Position::new(event.column, event.row);
        self.pressed_on = self.pressed_on.filter(|&pressed_on| pressed_on == cell);
        Some(match event.kind {
            MouseEventKind::ScrollUp => Command::Wheel { cell, factor: ZOOM },
            MouseEventKind::ScrollDown => Command::Wheel { cell, factor: 1.0 / ZOOM },
            MouseEventKind::Down(MouseButton::Left) => Command::Press(*self.pressed_on.insert(cell)),
            MouseEventKind::Up(MouseButton::Left) => Command::Click(self.pressed_on.take()?),
            MouseEventKind::Moved => Command::Hover(cell),
            MouseEventKind::Drag(MouseButton::Left) => Command::Drag {
                column: event.column,
                yaw: delta.x * DRAG_DEGREES_PER_COLUMN,
                pitch: delta.y * DRAG_DEGREES_PER_COLUMN,
            },
            MouseEventKind::Drag(_) => {
                Command::Act(Action::Pan(delta.x * DRAG_PAN_PER_COLUMN, -delta.y * DRAG_PAN_PER_COLUMN))
            }
            _ => return None,
        })
    }
}
