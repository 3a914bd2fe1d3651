//! What passes between the player, the terminal and the feed.

use std::sync::Arc;

use glam::DVec3;

use crate::model::{LoadError, Model};
use crate::viewer::{Action, Film, Viewer};

#[derive(Debug)]
pub(crate) enum Event {
    Key(Command),
    /// The window was resized, or its content lost.
    Repaint,
    News(News),
    End(Ending),
}

/// To whatever loads the models.
pub(crate) enum Request {
    /// So many models on in a list, or back.
    Step(isize),
    /// This frame of a sequence.
    Frame(usize),
    /// Whether the frames of a sequence should have their health checked before they are sent.
    CheckHealth(bool),
    /// Some job has ended.
    Wake,
}

/// From whatever loads the models.
#[derive(Debug)]
pub(crate) enum News {
    /// Progress or an error, for the status bar. It stays until the next news.
    Message(String),
    /// Another of the list.
    Model(Box<Viewer>, Position),
    /// A new version of the model on show.
    Version(Arc<Model>),
    /// The list has changed, and the model on show has this place in it.
    Position(Position),
    /// The sequence has changed: its length, and the points that its fit holds.
    Film(Film, Arc<[DVec3]>),
    /// No model could be loaded at all.
    Failed(LoadError),
}

/// A model's place among those on the command line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    pub index: usize,
    pub count: usize,
}

/// What a key or the mouse means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Act(Action),
    /// So many models on, or back.
    Browse(isize),
    /// The left button goes down on a cell.
    Press(ratatui::layout::Position),
    /// It is dragged to a column, and by so much of a turn.
    Drag {
        column: u16,
        yaw: f64,
        pitch: f64,
    },
    /// Opens the help, turns its page, or after the last closes it.
    Help,
    TogglePanel,
    /// The host has done it already.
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
