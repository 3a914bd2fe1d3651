//! Lets other threads send notices to the frame loop.
//!
//! The loop sleeps in `poll`, which cannot wait for a channel. Each notice is therefore accompanied by a byte on a
//! socket pair, which is known as the self-pipe trick.

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::guard;
use crate::app::event::Event;

/// A message for the console. All but `Event` come from signals, and are handled by the console itself.
pub(super) enum Notice {
    Event(Event),
    Suspend,
    Continued,
    Resized,
}

/// The sending end, which any thread may hold.
#[derive(Clone)]
pub(crate) struct Notifier {
    notices: Sender<Notice>,
    wake_sender: Arc<UnixStream>,
}

/// The receiving end, which a [`Console`](super::Console) takes over.
pub(crate) struct Inbox {
    pub(super) notifier: Notifier,
    pub(super) notices: Receiver<Notice>,
    /// This socket has a byte to read for each notice.
    pub(super) wake_receiver: UnixStream,
}

impl Inbox {
    /// Waits for the next event. This is for use before a console has been opened.
    pub fn next(&self, timeout: Duration) -> Option<Event> {
        if let Notice::Event(event) = self.notices.recv_timeout(timeout).ok()? { Some(event) } else { None }
    }
}

impl Notifier {
    pub fn new() -> io::Result<(Self, Inbox)> {
        let (sender, notices) = mpsc::channel();
        let (wake_sender, wake_receiver) = UnixStream::pair()?;
        // A write to a full socket may be dropped, because the receiver will wake up anyway.
        wake_sender.set_nonblocking(true)?;
        let notifier = Self { notices: sender, wake_sender: wake_sender.into() };
        Ok((notifier.clone(), Inbox { notifier, notices, wake_receiver }))
    }

    pub fn post(&self, event: Event) {
        self.notify(Notice::Event(event));
    }

    /// Writes a message to stderr, but not until the terminal has been restored.
    pub fn report(&self, message: impl std::fmt::Display) {
        if !guard::defer_message(&message) {
            crate::app::failure::say(message);
        }
    }

    /// Sends a notice and wakes the loop. This does nothing once the loop has ended.
    pub(super) fn notify(&self, notice: Notice) {
        if self.notices.send(notice).is_ok() {
            let _ = (&*self.wake_sender).write(&[0]);
        }
    }
}
