//! How other threads reach the frame loop, which sleeps in `poll`.

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::guard;
use crate::app::event::Event;

pub(super) enum Notice {
    Event(Event),
    Suspend,
    Continued,
    Resized,
}

#[derive(Clone)]
pub(crate) struct Notifier {
    notices: Sender<Notice>,
    bell: Arc<UnixStream>,
}

/// The receiving end, which a [`Console`](super::Console) takes over.
pub(crate) struct Inbox {
    pub(super) notifier: Notifier,
    pub(super) notices: Receiver<Notice>,
    /// It has a byte to read for each notice.
    pub(super) bell: UnixStream,
}

impl Inbox {
    /// The next event, while there is no console.
    pub fn next(&self, timeout: Duration) -> Option<Event> {
        if let Notice::Event(event) = self.notices.recv_timeout(timeout).ok()? { Some(event) } else { None }
    }
}

impl Notifier {
    pub fn new() -> io::Result<(Self, Inbox)> {
        let ((sender, notices), (ringing, bell)) = (mpsc::channel(), UnixStream::pair()?);
        // A bell that is full is ringing already.
        ringing.set_nonblocking(true)?;
        let notifier = Self { notices: sender, bell: ringing.into() };
        Ok((notifier.clone(), Inbox { notifier, notices, bell }))
    }

    pub fn post(&self, event: Event) {
        self.notify(Notice::Event(event));
    }

    /// Writes a message to stderr, but not until the terminal has been given back.
    pub fn report(&self, message: impl std::fmt::Display) {
        if !guard::hold(&message) {
            crate::app::failure::say(message);
        }
    }

    /// Does nothing once the loop has ended.
    pub(super) fn notify(&self, notice: Notice) {
        if self.notices.send(notice).is_ok() {
            let _ = (&*self.bell).write(&[0]);
        }
    }
}
