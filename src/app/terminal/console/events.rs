//! The console as a beam: it waits, and turns keys, replies and notices into events.

use std::io;
use std::time::Duration;

use super::Console;
use crate::amiga::Beam;
use crate::app::event::{Command, Ending, Event};
use crate::app::terminal::input::Input;
use crate::app::terminal::notifier::Notice;
use crate::app::terminal::signals;

impl Beam for Console {
    type Interrupt = Event;

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Event>> {
        loop {
            let escape_deadline = self.decoder.settle_escape(self.now(), self.pacer.awaits_replies());
            if let Some(event) = self.pending_event()? {
                return Ok(Some(event));
            }
            if until.is_some_and(|until| self.now() >= until) {
                return Ok(None);
            }
            self.read(until.into_iter().chain(escape_deadline).min())?;
        }
    }
}

impl Console {
    /// Sleeps until there is input or a notice, or `until` has come.
    pub(super) fn read(&mut self, until: Option<Duration>) -> io::Result<()> {
        let mut bytes = [0; 4096];
        match self.tty.read(&mut bytes, until.map(|until| until.saturating_sub(self.now())))? {
            Some(count) => {
                let now = self.now();
                self.decoder.feed(&bytes[..count], now, |query| self.pacer.reply(query, now));
                let before = self.graphics;
                self.decoder.reports().for_each(|report| self.graphics.hear(report));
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
            return self.heed(notice).map(Some);
        }
        if std::mem::take(&mut self.graphics_changed) {
            return Ok(Some(Event::Repaint));
        }
        match self.decoder.pop() {
            Some(Input::Command(Command::TogglePixels)) => {
                self.graphics.is_wanted ^= true;
                self.ask_of_graphics().map(|()| Some(Event::Key(Command::TogglePixels)))
            }
            Some(Input::Command(command)) => Ok(Some(Event::Key(command))),
            Some(Input::Suspend) if signals::has_job_control() => self.suspend(signals::stop_job).map(Some),
            Some(Input::Suspend) => Ok(Some(Event::Key(Command::Unbound))),
            Some(Input::Repaint) => self.heed(Notice::Resized).map(Some),
            None => Ok(None),
        }
    }

    fn heed(&mut self, notice: Notice) -> io::Result<Event> {
        match notice {
            Notice::Event(event) => return Ok(event),
            Notice::Suspend => return self.suspend(signals::stop_process),
            // After SIGSTOP, which cannot be caught, the shell has had the terminal.
            Notice::Continued => {
                self.guard.restore_line_discipline();
                self.take_over()?;
            }
            // The font may have changed.
            Notice::Resized if self.graphics.is_wanted => self.ask_of_graphics()?,
            Notice::Resized => self.forget_screen(),
        }
        Ok(Event::Repaint)
    }
}
