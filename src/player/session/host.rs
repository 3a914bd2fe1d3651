use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::{Action, Glyphs, Viewer};

/// The world as the frame loop sees it. Times count from any fixed moment.
pub(crate) trait Host {
    fn now(&self) -> Duration;

    fn size(&self) -> Size;

    /// The next event, or `None` once `until` has come.
    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Event>>;

    /// Whether a frame may be presented at the time `at`, which is at most a field away.
    fn admit(&mut self, at: Duration) -> io::Result<Admission>;

    /// Shows what `paint` puts into a blank buffer. Its picture is made of `glyphs`.
    fn present(&mut self, glyphs: Glyphs, paint: impl FnOnce(&mut Buffer)) -> io::Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Admission {
    Send,
    /// The link has not yet carried what was sent.
    LinkBusy,
    /// A limit that the user set.
    Throttled,
}

#[derive(Debug)]
pub(crate) enum Event {
    Key(Command),
    /// The window was resized, or its content lost.
    Repaint,
    News(News),
    End(Ending),
}

/// From whatever loads the models.
#[derive(Debug)]
pub(crate) enum News {
    /// Progress or an error, for the status bar. It stays until the next news.
    Message(String),
    Model {
        viewer: Box<Viewer>,
        position: Position,
        /// Whether this is a new version of the model on show.
        same_model: bool,
    },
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
    ToggleHelp,
    CloseHelp,
    Quit,
    Unbound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Quit,
    /// The number of the signal that asked for it.
    Signal(i32),
}
