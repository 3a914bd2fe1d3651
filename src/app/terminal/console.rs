//! Taking the terminal over, and handing it back.

mod events;
mod frames;

use std::io;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::backlog::Backlog;
use super::graphics::Graphics;
use super::guard::Guard;
use super::input::Decoder;
use super::notifier::Notice;
use super::pacing::Pacer;
use super::screen::Screen;
use super::tty::Tty;
use super::{Environment, Inbox, Protocol, Throttle, signals};
use crate::amiga::Beam;
use crate::app::event::Event;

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
    screen: Screen,
    graphics: Graphics,
    /// Whether a reply has changed how the picture is to be shown.
    graphics_changed: bool,
    hung_up: bool,
}

impl Console {
    pub fn open(inbox: Inbox, mouse: bool, throttle: Throttle, pixels: Option<Protocol>) -> io::Result<Self> {
        let Inbox { notifier, notices, bell } = inbox;
        let tty = Tty::open(bell)?;
        signals::watch(notifier)?;
        let environment = Environment::of_process();
        let mut console = Self {
            screen: Screen::new(tty.size(), environment.color_depth()),
            tty,
            guard: Guard::new(mouse),
            notices,
            started: Instant::now(),
            decoder: Decoder::default(),
            pacer: Pacer::new(Duration::ZERO),
            backlog: Backlog::new(environment.tmux()),
            throttle,
            graphics: Graphics::new(pixels, environment.is_multiplexed()),
            graphics_changed: false,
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
        self.screen.forget(self.tty.size());
    }

    fn probe(&mut self) -> io::Result<()> {
        let queries = self.pacer.probe(self.now());
        self.tty.write(queries)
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
    use crate::app::player::{Host, Picture};
    use crate::app::terminal::Notifier;
    use crate::model::Model;
    use crate::test_support::pty::{Terminal, command};
    use crate::viewer::Viewer;

    /// Runs itself again on a pty, as the product has no way to be made to panic.
    #[test]
    fn a_panic_restores_the_terminal_and_its_message_stays() {
        if std::env::var_os("WIREBIRD_TEST_PANIC").is_some() {
            let mut console = Console::open(Notifier::new().unwrap().1, true, Throttle::default(), None).unwrap();
            let viewer = &Viewer::new(Model::built_in("bird").unwrap());
            let picture = Picture { viewer, area: Default::default(), style: Default::default(), cell: None };
            console.present(picture, |_| panic!("in mid-frame")).unwrap();
        }
        let name = "app::terminal::console::tests::a_panic_restores_the_terminal_and_its_message_stays";
        let again = command(std::env::current_exe().unwrap()).args([name, "--exact"]).env("WIREBIRD_TEST_PANIC", "1");
        let mut terminal = Terminal::start(again, 100, 50);
        terminal.answers_after = Some(Duration::from_millis(50));
        assert!(!terminal.until_exit().success());
        assert!(terminal.bytes.windows(8).any(|bytes| bytes == b"\x1b[?1049h"));
        assert!(terminal.screen().contains("in mid-frame"), "{}", terminal.screen());
        terminal.assert_restored();
    }
}
