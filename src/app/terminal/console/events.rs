//! Implements [`Beam`] for the console: waits, and turns keys, replies and notices into events.

use std::io;
use std::time::Duration;

use super::Console;
use crate::amiga::Beam;
use crate::app::event::{Command, Ending, Event};
use crate::app::terminal::input::Input;
use crate::app::terminal::notifier::Notice;
use crate::app::terminal::signals;

/// This matches the size of the input buffer of a Linux tty, so that one read usually empties it.
const READ_BUFFER_SIZE: usize = 4096;
/// A read that returns sooner than this did not have to wait, so its input had come before.
const MIN_WAIT: Duration = Duration::from_millis(1);

impl Beam for Console {
    type Interrupt = Event;

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Event>> {
        loop {
            let escape_deadline = self.decoder.resolve_escape(self.now(), self.pacer.awaits_replies());
            if let Some(event) = self.pending_event()? {
                return Ok(Some(event));
            }
            if until.is_some_and(|until| self.now() >= until) {
                return Ok(None);
            }
            let earliest_deadline = [until, escape_deadline].into_iter().flatten().min();
            self.read(earliest_deadline)?;
        }
    }
}

impl Console {
    /// Sleeps until there is input or a notice, or `until` has come.
    pub(super) fn read(&mut self, until: Option<Duration>) -> io::Result<()> {
        let mut bytes = [0; READ_BUFFER_SIZE];
        let began_at = self.now();
        let timeout = until.map(|until| until.saturating_sub(began_at));
        match self.tty.read(&mut bytes, timeout)? {
            Some(count) => {
                let now = self.now();
                let unread_time = if now - began_at < MIN_WAIT { now - self.last_read_at } else { Duration::ZERO };
                self.last_read_at = now;
                self.decoder.feed(&bytes[..count], now, |query| self.pacer.record_reply(query, unread_time, now));
                let before = self.graphics;
                for report in self.decoder.take_reports() {
                    self.graphics.record(report);
                }
                self.graphics_changed |= before.is_wanted && before != self.graphics;
            }
            None => self.hung_up = true,
        }
        Ok(())
    }

    fn pending_event(&mut self) -> io::Result<Option<Event>> {
        if self.hung_up {
            return Ok(Some(Event::End(Ending::Signal(signals::HANG_UP))));
        }
        if let Ok(notice) = self.notices.try_recv() {
            return self.handle_notice(notice).map(Some);
        }
        if std::mem::take(&mut self.graphics_changed) {
            return Ok(Some(Event::Repaint));
        }
        match self.decoder.pop() {
            Some(Input::Key(key)) => Ok(Some(Event::Key(key))),
            Some(Input::Suspend) if signals::has_job_control() => self.suspend(signals::stop_job).map(Some),
            Some(Input::Suspend) => Ok(Some(Event::Key(Command::Unbound.into()))),
            Some(Input::Repaint) => self.handle_notice(Notice::Resized).map(Some),
            None => Ok(None),
        }
    }

    fn handle_notice(&mut self, notice: Notice) -> io::Result<Event> {
        match notice {
            Notice::Event(event) => return Ok(event),
            Notice::Suspend => return self.suspend(signals::stop_process),
            // SIGSTOP cannot be caught, and the shell may have changed the terminal's modes in the meantime.
            Notice::Continued => {
                self.guard.restore_line_discipline();
                self.set_up_terminal()?;
            }
            // The font may have changed, and with it the size of a cell.
            Notice::Resized if self.graphics.is_wanted => self.query_graphics()?,
            Notice::Resized => self.invalidate_screen(),
        }
        Ok(Event::Repaint)
    }
}
