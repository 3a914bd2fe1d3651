//! How other threads reach the frame loop, which sleeps in `poll`.

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::guard;
use crate::app::player::Event;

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

impl Notifier {
    /// Also the notices, and a socket that has a byte to read for each.
    pub(super) fn new() -> io::Result<(Self, Receiver<Notice>, UnixStream)> {
        let ((sender, receiver), (ringing, rung)) = (mpsc::channel(), UnixStream::pair()?);
        // A bell that is full is ringing already.
        ringing.set_nonblocking(true)?;
        Ok((Self { notices: sender, bell: ringing.into() }, receiver, rung))
    }

    pub fn post(&self, event: Event) {
        self.notify(Notice::Event(event));
    }

    /// Keeps a message for stderr until the terminal has been given back.
    pub fn report_afterwards(&self, message: impl std::fmt::Display) {
        guard::hold(message);
    }

    /// Does nothing once the loop has ended.
    pub(super) fn notify(&self, notice: Notice) {
        if self.notices.send(notice).is_ok() {
            let _ = (&*self.bell).write(&[0]);
        }
    }
}
