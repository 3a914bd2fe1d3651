//! What the player is told by the terminal and the feed.

use ratatui::layout::Position;
use termina::event::KeyCode;

use super::feed::News;
use crate::viewer::Action;

#[derive(Debug)]
pub(crate) enum Event {
    Key(Key),
    /// The window was resized, or its content was lost.
    Repaint,
    News(Box<News>),
    End(Ending),
}

/// A press of a key, or a use of the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key {
    pub command: Command,
    /// The key itself, for a prompt or a list that takes it in place of its command. The wheel counts as the arrows.
    pub code: Option<KeyCode>,
}

impl From<Command> for Key {
    fn from(command: Command) -> Self {
        Self { command, code: None }
    }
}

/// What a key or the mouse means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Act(Action),
    /// Go this many models forward, or back if it is negative.
    Browse(isize),
    /// The left button goes down on a cell.
    Press(Position),
    /// The left button comes up on the cell where it went down.
    Click(Position),
    /// The mouse moves to a cell with no button down.
    Hover(Position),
    /// The wheel turns by one step over a cell, to multiply the zoom by `factor`.
    Wheel {
        cell: Position,
        factor: f64,
    },
    /// Starts or stops measuring with a cursor.
    Measure,
    /// Sends the camera to the selected part, the next defect or the largest difference.
    FrameDetail,
    /// The mouse is dragged to a column, by a distance that stands for these angles.
    Drag {
        column: u16,
        yaw: f64,
        pitch: f64,
    },
    /// Opens the help, scrolls it down a page, or at its end closes it.
    Help,
    /// Opens the next page that explains the picture, or after the last closes it.
    Explain,
    /// Opens the prompt that finds things by name.
    Find,
    /// Colours the model by the next thing that it can be coloured by.
    NextColor,
    /// Shows a robot's visual geometry, its collision geometry or both, in turn.
    NextGeometry,
    /// Shows or hides the path of the selected part.
    ToggleTrail,
    TogglePanel,
    /// Switches between glyphs and pixels.
    TogglePixels,
    /// Closes whatever is in front: a popup, a message, the side pane or the selection.
    Dismiss,
    Quit,
    /// Ctrl-C.
    Interrupt,
    Unbound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Quit,
    /// The number of the signal that asked for it.
    Signal(i32),
}
