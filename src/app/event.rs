//! What the player is told by the terminal and the feed.

use super::feed::News;
use crate::viewer::Action;

#[derive(Debug)]
pub(crate) enum Event {
    Key(Command),
    /// The window was resized, or its content was lost.
    Repaint,
    News(Box<News>),
    End(Ending),
}

/// What a key or the mouse means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Act(Action),
    /// Go this many models forward, or back if it is negative.
    Browse(isize),
    /// The left button goes down on a cell.
    Press(ratatui::layout::Position),
    /// The mouse is dragged to a column, by a distance that stands for these angles.
    Drag {
        column: u16,
        yaw: f64,
        pitch: f64,
    },
    /// Opens the help, turns its page, or after the last closes it.
    Help,
    TogglePanel,
    /// Switches between glyphs and pixels. The host has carried it out already.
    TogglePixels,
    /// Closes the help, or else clears the message, or else closes the panel.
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
