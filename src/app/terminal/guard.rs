//! The modes that the player sets, and their undoing. Undoing is idempotent, and ignores a dead terminal.

use std::io::{self, Write};
use std::sync::{Mutex, Once, PoisonError};

use crossterm::style::{Attribute, SetAttribute};
use crossterm::{cursor, queue, terminal};

use super::tty::Tty;

/// Buttons and drags, in SGR form. crossterm's command would also ask for every move, and load a slow link.
const MOUSE_ON: &[u8] = b"\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &[u8] = b"\x1b[?1006l\x1b[?1002l";

/// While a guard lives, messages for stderr wait here: the alternate screen would take them with it.
static HELD: Mutex<Option<String>> = Mutex::new(None);

pub(super) struct Guard {
    mouse: bool,
    screen_taken: bool,
}

impl Guard {
    pub fn new(mouse: bool) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                if !hold(panic) {
                    report(panic);
                }
            }));
        });
        *held() = Some(String::new());
        Self { mouse, screen_taken: false }
    }

    pub fn take_over(&mut self, tty: &mut Tty) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        let mut bytes = Vec::new();
        if !std::mem::replace(&mut self.screen_taken, true) {
            queue!(bytes, terminal::EnterAlternateScreen)?;
        }
        queue!(bytes, cursor::Hide)?;
        bytes.extend_from_slice(if self.mouse { MOUSE_ON } else { b"" });
        tty.write(&bytes)
    }

    /// Returns whether there was a screen to restore.
    pub fn restore_screen(&mut self, tty: &mut Tty) -> bool {
        let mut bytes = if self.mouse { MOUSE_OFF.to_vec() } else { Vec::new() };
        // Cleared first, for terminals that have no alternate screen.
        let clear = terminal::Clear(terminal::ClearType::All);
        let reset = SetAttribute(Attribute::Reset);
        std::mem::take(&mut self.screen_taken)
            && queue!(bytes, reset, cursor::MoveTo(0, 0), clear, terminal::LeaveAlternateScreen, cursor::Show)
                .and_then(|()| tty.write(&bytes))
                .is_ok()
    }

    pub fn restore_line_discipline(&self) {
        let _ = terminal::disable_raw_mode();
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let messages = held().take().unwrap_or_default();
        let _ = io::stderr().write_all(messages.as_bytes());
    }
}

/// Keeps `message` for stderr, once however often it comes. Returns whether there is a guard to keep it for.
pub(super) fn hold(message: impl std::fmt::Display) -> bool {
    let line = format!("wirebird: {message}\n");
    held().as_mut().map(|held| held.push_str(if held.contains(&line) { "" } else { &line })).is_some()
}

fn held() -> std::sync::MutexGuard<'static, Option<String>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}
