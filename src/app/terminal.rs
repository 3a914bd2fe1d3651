//! The only tty, the only clock and the only platform-specific code: a [`Host`] for the frame loop.

#[cfg(not(unix))]
compile_error!("the `wirebird` command needs a Unix terminal; the library builds with default features off");

mod environment;
mod guard;
mod input;
mod mouse;
mod notifier;
mod pacing;
mod sequences;
mod signals;
mod throttle;
mod tty;

use std::io;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use crossterm::{QueueableCommand, terminal};
pub(crate) use environment::Environment;
use guard::Guard;
pub(crate) use guard::restore_in_emergency;
use input::{Decoder, Input};
use notifier::Notice;
pub(crate) use notifier::{Inbox, Notifier};
use pacing::{Pacer, Verdict};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
pub(crate) use signals::{die_of_interrupt, end_after};
pub(crate) use throttle::Throttle;
use tty::Tty;

use crate::Glyphs;
use crate::amiga::Beam;
use crate::app::ansi::AnsiScreen;
use crate::app::player::{Admission, Command, Ending, Event, Host, Picture};

/// The terminal, taken over until this is dropped.
pub(crate) struct Console {
    tty: Tty,
    guard: Guard,
    notices: Receiver<Notice>,
    started: Instant,
    decoder: Decoder,
    pacer: Pacer,
    throttle: Throttle,
    screen: AnsiScreen,
    glyphs: Option<Glyphs>,
    frame: Vec<u8>,
    hung_up: bool,
}

impl Console {
    pub fn open(inbox: Inbox, mouse: bool, throttle: Throttle) -> io::Result<Self> {
        let Inbox { notifier, notices, bell } = inbox;
        let tty = Tty::open(bell)?;
        signals::watch(notifier)?;
        let mut console = Self {
            screen: AnsiScreen::new(tty.size(), Environment::of_process().color_depth()),
            tty,
            guard: Guard::new(mouse),
            notices,
            started: Instant::now(),
            decoder: Decoder::default(),
            pacer: Pacer::new(Duration::ZERO),
            throttle,
            glyphs: None,
            frame: Vec::with_capacity(1 << 16),
            hung_up: false,
        };
        console.take_over()?;
        Ok(console)
    }

    fn take_over(&mut self) -> io::Result<()> {
        self.guard.take_over(&mut self.tty)?;
        self.forget_screen();
        self.probe()
    }

    /// Restores the terminal, and reads the replies still on their way so that they do not land at the prompt.
    fn hand_back(&mut self) {
        if self.guard.restore_screen(&mut self.tty) && !self.hung_up {
            // A failure here means that there is no terminal left to care for.
            let _ = self.drain();
        }
        self.guard.restore_line_discipline();
    }

    fn drain(&mut self) -> io::Result<()> {
        let deadline = self.pacer.drain_deadline(self.now());
        if self.pacer.awaits_replies() {
            self.probe()?;
        }
        while self.pacer.awaits_replies() && !self.hung_up && self.now() < deadline {
            self.read(Some(deadline))?;
        }
        self.decoder = Decoder::default();
        Ok(())
    }

    fn suspend(&mut self, stop: fn()) -> io::Result<Event> {
        self.hand_back();
        stop();
        self.pacer = Pacer::new(self.now());
        self.take_over()?;
        Ok(Event::Repaint)
    }

    fn forget_screen(&mut self) {
        self.screen = AnsiScreen::new(self.tty.size(), Environment::of_process().color_depth());
    }

    fn probe(&mut self) -> io::Result<()> {
        let queries = self.pacer.probe(self.now());
        self.tty.write(queries)
    }

    /// Sleeps until there is input or a notice, or `until` has come.
    fn read(&mut self, until: Option<Duration>) -> io::Result<()> {
        let mut bytes = [0; 4096];
        match self.tty.read(&mut bytes, until.map(|until| until.saturating_sub(self.now())))? {
            Some(count) => {
                let now = self.now();
                self.decoder.feed(&bytes[..count], now, |query| self.pacer.reply(query, now));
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
        match self.decoder.pop() {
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
            Notice::Resized => self.forget_screen(),
        }
        Ok(Event::Repaint)
    }
}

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

impl Host for Console {
    fn size(&self) -> Size {
        self.screen.size()
    }

    fn admit(&mut self, at: Duration) -> io::Result<Admission> {
        if !self.throttle.allows(at) {
            return Ok(Admission::Throttled);
        }
        match self.pacer.verdict(self.now(), at) {
            Verdict::Send => Ok(Admission::Send),
            Verdict::Wait => Ok(Admission::LinkBusy),
            Verdict::Probe => self.probe().map(|()| Admission::LinkBusy),
        }
    }

    fn present(&mut self, picture: Picture, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let glyphs = picture.viewer.glyphs();
        // Glyphs that the terminal did not know may have left cells out of place.
        if self.glyphs.replace(glyphs).is_some_and(|before| before != glyphs) {
            self.forget_screen();
        }
        self.show_text(|buffer| {
            picture.paint(buffer);
            text(buffer);
        })
    }
}

impl Console {
    /// Shows what `paint` puts on a blank screen.
    pub fn show_text(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let now = self.now();
        let changes = self.screen.update(paint);
        self.frame.clear();
        if !changes.is_empty() {
            self.frame.queue(terminal::BeginSynchronizedUpdate)?;
            self.frame.extend_from_slice(changes);
            // The reply from the first column cannot be taken for F3.
            self.frame.push(b'\r');
            self.frame.queue(terminal::EndSynchronizedUpdate)?;
            self.frame.extend_from_slice(self.pacer.frame(self.frame.len(), now));
        }
        self.throttle.spend(self.frame.len(), now);
        self.tty.write(&self.frame)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.hand_back();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::pty::{Terminal, command};

    /// Runs itself again on a pty, as the product has no way to be made to panic.
    #[test]
    fn a_panic_restores_the_terminal_and_its_message_stays() {
        if std::env::var_os("WIREBIRD_TEST_PANIC").is_some() {
            let mut console = Console::open(Notifier::new().unwrap().1, true, Throttle::default()).unwrap();
            let viewer = &crate::Viewer::new(crate::Model::built_in("bird").unwrap());
            let picture = Picture { viewer, area: Default::default(), style: Default::default() };
            console.present(picture, |_| panic!("in mid-frame")).unwrap();
        }
        let name = "app::terminal::tests::a_panic_restores_the_terminal_and_its_message_stays";
        let again = command(std::env::current_exe().unwrap()).args([name, "--exact"]).env("WIREBIRD_TEST_PANIC", "1");
        let mut terminal = Terminal::start(again, 100, 50);
        terminal.answers_after = Some(Duration::from_millis(50));
        assert!(!terminal.until_exit().success());
        assert!(terminal.bytes.windows(8).any(|bytes| bytes == b"\x1b[?1049h"));
        assert!(terminal.screen().contains("in mid-frame"), "{}", terminal.screen());
        terminal.assert_restored();
    }
}
