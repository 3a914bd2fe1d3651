//! Sets the terminal up for the player, and restores it on exit and on suspension.

mod events;
mod frames;

use std::io;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::backlog::Backlog;
use super::environment::Environment;
use super::graphics::{Graphics, Protocol};
use super::guard::Guard;
use super::input::Decoder;
use super::notifier::{Inbox, Notice};
use super::pacing::Pacer;
use super::screen::Screen;
use super::signals;
use super::throttle::Throttle;
use super::tty::Tty;
use crate::amiga::Beam;
use crate::app::event::Event;

/// How long the first frame waits for the terminal to report its support for images. This covers the round trip of
/// a slow link, but it also delays the start on a terminal that never replies.
const GRAPHICS_REPLY_TIMEOUT: Duration = Duration::from_millis(800);

/// The player's connection to the terminal. Dropping it restores the terminal.
pub(crate) struct Console {
    tty: Tty,
    guard: Guard,
    notices: Receiver<Notice>,
    started: Instant,
    /// When input was last waited for. Whatever has come since then has lain unread.
    last_read_at: Duration,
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
    pub fn open(inbox: Inbox, uses_mouse: bool, throttle: Throttle, pixels: Option<Protocol>) -> io::Result<Self> {
        let Inbox { notifier, notices, wake_receiver } = inbox;
        let tty = Tty::open(wake_receiver)?;
        signals::watch(notifier)?;
        let environment = Environment::of_process();
        let mut console = Self {
            screen: Screen::new(tty.size(), environment.color_depth()),
            tty,
            guard: Guard::new(uses_mouse),
            notices,
            started: Instant::now(),
            last_read_at: Duration::ZERO,
            decoder: Decoder::default(),
            pacer: Pacer::new(Duration::ZERO),
            backlog: Backlog::new(environment.tmux_pane()),
            throttle,
            graphics: Graphics::new(pixels, environment.is_multiplexed()),
            graphics_changed: false,
            hung_up: false,
        };
        console.set_up_terminal()?;
        // Without this wait, the first frames would be drawn with glyphs although images are wanted.
        while console.graphics.awaits_reply() && !console.hung_up && console.now() < GRAPHICS_REPLY_TIMEOUT {
            console.read(Some(GRAPHICS_REPLY_TIMEOUT))?;
        }
        Ok(console)
    }

    fn set_up_terminal(&mut self) -> io::Result<()> {
        self.guard.set_up_terminal(&mut self.tty)?;
        self.query_graphics()
    }

    /// Asks the terminal about images. A probe follows the queries, so the wait for its reply at exit covers them too.
    fn query_graphics(&mut self) -> io::Result<()> {
        self.invalidate_screen();
        self.tty.write(self.graphics.queries())?;
        self.send_probe()
    }

    /// Restores the terminal, and reads the replies in flight so that they do not appear at the prompt.
    fn restore_terminal(&mut self) {
        if self.guard.restore_screen(&mut self.tty) && !self.hung_up {
            // A failure here means that there is no terminal left to restore.
            let _ = self.drain_replies();
        }
        self.guard.restore_line_discipline();
    }

    fn drain_replies(&mut self) -> io::Result<()> {
        let deadline = self.pacer.drain_deadline(self.now());
        if self.pacer.awaits_replies() {
            self.send_probe()?;
        }
        while self.pacer.awaits_replies() && !self.hung_up && self.now() < deadline {
            self.read(Some(deadline))?;
        }
        self.decoder = Decoder::default();
        Ok(())
    }

    /// Restores the terminal, calls `stop` to stop the process, and sets the terminal up again once it is resumed.
    fn suspend(&mut self, stop: fn()) -> io::Result<Event> {
        self.restore_terminal();
        stop();
        self.pacer = Pacer::new(self.now());
        self.set_up_terminal()?;
        Ok(Event::Repaint)
    }

    /// Reads the size again, and makes the next frame redraw everything.
    fn invalidate_screen(&mut self) {
        self.graphics.pty_cell_size = self.tty.cell_size();
        self.screen.invalidate(self.tty.size());
    }

    fn send_probe(&mut self) -> io::Result<()> {
        let queries = self.pacer.probe(self.now());
        self.tty.write(queries)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.restore_terminal();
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

    /// This test runs itself again on a pty, because the real binary cannot be made to panic.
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
