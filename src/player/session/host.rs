use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::{Action, Glyphs};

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
    End(Ending),
}

/// What a key or the mouse means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Act(Action),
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
