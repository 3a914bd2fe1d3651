//! The only tty, the only clock and the only platform-specific code: a [`Host`] for the frame loop.

#[cfg(not(unix))]
compile_error!("the `wirebird` command needs a Unix terminal; the library builds with default features off");

mod backlog;
mod environment;
mod graphics;
mod guard;
mod image;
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

use backlog::Backlog;
use crossterm::{QueueableCommand, terminal};
pub(crate) use environment::Environment;
use graphics::Graphics;
pub(crate) use graphics::Protocol;
use guard::Guard;
pub(crate) use guard::restore_in_emergency;
use image::{ImageScreen, Placement};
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

/// How long the first frame waits to hear whether it can be an image.
const FIRST_ANSWER: Duration = Duration::from_millis(800);

/// The terminal, taken over until this is dropped.
pub(crate) struct Console {
    tty: Tty,
    guard: Guard,
    notices: Receiver<Notice>,
    started: Instant,
    decoder: Decoder,
    pacer: Pacer,
    backlog: Backlog,
    throttle: Throttle,
    screen: AnsiScreen,
    glyphs: Option<Glyphs>,
    graphics: Graphics,
    /// Whether a reply has changed how the picture is to be shown.
    graphics_changed: bool,
    image: ImageScreen,
    frame: Vec<u8>,
    hung_up: bool,
}

impl Console {
    pub fn open(inbox: Inbox, mouse: bool, throttle: Throttle, pixels: Option<Protocol>) -> io::Result<Self> {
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
            backlog: Backlog::new(Environment::of_process().tmux()),
            throttle,
            glyphs: None,
            graphics: Graphics::new(pixels, Environment::of_process().is_multiplexed()),
            graphics_changed: false,
            image: ImageScreen::default(),
            frame: Vec::with_capacity(1 << 16),
            hung_up: false,
        };
        console.take_over()?;
        // Or the first frames would be glyphs.
        while console.graphics.awaits_answer() && !console.hung_up && console.now() < FIRST_ANSWER {
            console.read(Some(FIRST_ANSWER))?;
        }
        Ok(console)
    }

    fn take_over(&mut self) -> io::Result<()> {
        self.guard.take_over(&mut self.tty)?;
        self.ask_of_graphics()
    }

    /// The probe's replies come last, so waiting for those at exit waits for these too.
    fn ask_of_graphics(&mut self) -> io::Result<()> {
        self.forget_screen();
        self.tty.write(self.graphics.queries())?;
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
        self.graphics.window_cell = self.tty.cell_size();
        self.image.forget();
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

    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        self.graphics.cell()
    }

    fn admit(&mut self, at: Duration) -> io::Result<Admission> {
        if !self.throttle.allows(at) {
            return Ok(Admission::Throttled);
        }
        if !self.backlog.allows(self.now()) {
            return Ok(Admission::LinkBusy);
        }
        match self.pacer.verdict(self.now(), at) {
            Verdict::Send => Ok(Admission::Send),
            Verdict::Wait => Ok(Admission::LinkBusy),
            Verdict::Probe => self.probe().map(|()| Admission::LinkBusy),
        }
    }

    fn present_row(&mut self, row: u16, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        if !self.pacer.has_room_for_aside() {
            return Ok(());
        }
        let now = self.now();
        let changes = self.screen.update_row(row, text);
        if changes.is_empty() {
            return Ok(());
        }
        self.frame.clear();
        self.frame.queue(terminal::BeginSynchronizedUpdate)?.extend_from_slice(changes);
        self.end_update()?;
        self.frame.extend_from_slice(self.pacer.aside(self.frame.len(), now));
        self.throttle.spend_aside(self.frame.len(), now);
        self.send(now)
    }

    fn present(&mut self, picture: Picture, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let glyphs = picture.viewer.glyphs();
        // Glyphs that the terminal did not know may have left cells out of place.
        let has_other_glyphs = self.glyphs.replace(glyphs).is_some_and(|before| before != glyphs);
        let placement = picture.cell.map(|cell| Placement::new(picture, cell, self.graphics.uses_kitty()));
        if self.image.place(placement) || has_other_glyphs {
            self.forget_screen();
        }
        self.show(Some(picture), |buffer| {
            if picture.cell.is_none() {
                picture.paint(buffer);
            }
            text(buffer);
        })
    }
}

impl Console {
    /// Shows what `paint` puts on a blank screen.
    pub fn show_text(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.show(None, paint)
    }

    fn show(&mut self, picture: Option<Picture>, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let now = self.now();
        self.frame.clear();
        let empty = self.frame.queue(terminal::BeginSynchronizedUpdate)?.len();
        // Text first, as it may begin by clearing the screen, and on a slow link it answers a key sooner.
        self.frame.extend_from_slice(self.screen.update(paint));
        self.image.update(picture, &mut self.frame)?;
        if self.frame.len() == empty {
            self.frame.clear();
        } else {
            self.end_update()?;
            self.frame.extend_from_slice(self.pacer.frame(self.frame.len(), now));
        }
        self.throttle.spend(self.frame.len(), now);
        self.send(now)
    }

    fn end_update(&mut self) -> io::Result<()> {
        // The reply from the first column cannot be taken for F3.
        self.frame.push(b'\r');
        self.frame.queue(terminal::EndSynchronizedUpdate).map(drop)
    }

    fn send(&mut self, now: Duration) -> io::Result<()> {
        self.backlog.spend(self.frame.len(), now);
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
            let mut console = Console::open(Notifier::new().unwrap().1, true, Throttle::default(), None).unwrap();
            let viewer = &crate::Viewer::new(crate::Model::built_in("bird").unwrap());
            let picture = Picture { viewer, area: Default::default(), style: Default::default(), cell: None };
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
