//! Sets the terminal modes that the player needs, and restores them.
//!
//! Restoring is idempotent, and ignores errors from a terminal that has gone.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use crossterm::{cursor, queue, terminal};

use super::tty::Tty;

/// Turns on reports of buttons and drags, in SGR form. crossterm's command would also report every movement, which
/// would load a slow link.
const MOUSE_ON: &[u8] = b"\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &[u8] = b"\x1b[?1006l\x1b[?1003l\x1b[?1002l";
/// Switch to reports of every movement, and back to those of buttons and drags.
const HOVERING_ON: &[u8] = b"\x1b[?1003h";
const HOVERING_OFF: &[u8] = b"\x1b[?1003l\x1b[?1002h";

/// Turns on bracketed paste, so that pasted text is not mistaken for keys.
const BRACKETED_PASTE_ON: &[u8] = b"\x1b[?2004h";
/// Turns off bracketed paste, resets the colours, leaves the alternate screen and shows the cursor. The screen is
/// cleared before it is left, for terminals that have no alternate screen.
const RESTORE: &[u8] = b"\x1b[?2004l\x1b[0m\x1b[H\x1b[2J\x1b[?1049l\x1b[?25h";
/// Cancels any half-written escape sequence, and ends the synchronized update.
const ABORT_FRAME: &[u8] = b"\x18\x1b[?2026l";

/// The commands that delete each of the player's two kitty images and free its data.
pub(super) const DELETE_KITTY_IMAGES: [&[u8]; 2] =
    [b"\x1b_Ga=d,d=I,i=8501,q=2\x1b\\", b"\x1b_Ga=d,d=I,i=8502,q=2\x1b\\"];

/// How long an emergency exit waits for replies in flight. It covers most round trips without much delaying the exit.
const EMERGENCY_DRAIN_TIME: Duration = Duration::from_millis(500);

static HAS_KITTY_IMAGES: AtomicBool = AtomicBool::new(false);
static IS_ON_ALTERNATE_SCREEN: AtomicBool = AtomicBool::new(false);

/// While a guard exists, messages for stderr are kept here, because they would vanish with the alternate screen.
static DEFERRED_MESSAGES: Mutex<Option<String>> = Mutex::new(None);

/// Switches the terminal's modes, and defers messages for stderr, including those of panics, until it is dropped.
pub(super) struct Guard {
    uses_mouse: bool,
    reports_hovering: bool,
}

impl Guard {
    pub fn new(uses_mouse: bool) -> Self {
        static INSTALL_PANIC_HOOK: Once = Once::new();
        INSTALL_PANIC_HOOK.call_once(|| {
            // Installing the other hook first keeps a loading thread from replacing this one halfway.
            crate::isolation::install_panic_hook();
            let previous_hook = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                if !crate::isolation::is_isolated() && !defer_message(panic) {
                    previous_hook(panic);
                }
            }));
        });
        *deferred_messages() = Some(String::new());
        Self { uses_mouse, reports_hovering: false }
    }

    /// Enters raw mode and the alternate screen, hides the cursor, and turns on the input modes.
    pub fn set_up_terminal(&mut self, tty: &mut Tty) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        let mut bytes = Vec::new();
        if !IS_ON_ALTERNATE_SCREEN.swap(true, Relaxed) {
            queue!(bytes, terminal::EnterAlternateScreen)?;
        }
        queue!(bytes, cursor::Hide, cursor::MoveTo(0, 0))?;
        bytes.extend_from_slice(BRACKETED_PASTE_ON);
        if self.uses_mouse {
            bytes.extend_from_slice(MOUSE_ON);
        }
        self.reports_hovering = false;
        tty.write(&bytes)
    }

    pub fn report_hovering(&mut self, is_wanted: bool, tty: &mut Tty) -> io::Result<()> {
        if !self.uses_mouse || std::mem::replace(&mut self.reports_hovering, is_wanted) == is_wanted {
            return Ok(());
        }
        tty.write(if is_wanted { HOVERING_ON } else { HOVERING_OFF })
    }

    /// Undoes everything but raw mode. Returns whether there was a screen to restore and the write succeeded.
    pub fn restore_screen(&mut self, tty: &mut Tty) -> bool {
        if !IS_ON_ALTERNATE_SCREEN.swap(false, Relaxed) {
            return false;
        }
        let mut bytes = take_image_deletions().concat();
        if self.uses_mouse {
            bytes.extend_from_slice(MOUSE_OFF);
        }
        bytes.extend_from_slice(RESTORE);
        tty.write(&bytes).is_ok()
    }

    /// Leaves raw mode.
    pub fn restore_line_discipline(&self) {
        let _ = terminal::disable_raw_mode();
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let messages = deferred_messages().take().unwrap_or_default();
        let _ = io::stderr().write_all(messages.as_bytes());
    }
}

/// Records that kitty images are in use. They are deleted only then, as other terminals might print the command.
pub(super) fn delete_kitty_images_on_restore() {
    HAS_KITTY_IMAGES.store(true, Relaxed);
}

fn take_image_deletions() -> &'static [&'static [u8]] {
    if HAS_KITTY_IMAGES.swap(false, Relaxed) { &DELETE_KITTY_IMAGES } else { &[] }
}

/// Keeps `message` until the guard is dropped, and ignores repeats. Returns false if there is no guard.
pub(super) fn defer_message(message: impl std::fmt::Display) -> bool {
    let line = format!("wirebird: {message}\n");
    let mut deferred = deferred_messages();
    let Some(messages) = deferred.as_mut() else { return false };
    if !messages.contains(&line) {
        messages.push_str(&line);
    }
    true
}

fn deferred_messages() -> MutexGuard<'static, Option<String>> {
    DEFERRED_MESSAGES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Restores the terminal just before the process ends. It can be called from any thread, and does not allocate.
pub(crate) fn restore_in_emergency() {
    if !IS_ON_ALTERNATE_SCREEN.swap(false, Relaxed) {
        return;
    }
    // The lock is never released, so that no other thread can write a frame afterwards.
    let out = ManuallyDrop::new(io::stdout().lock());
    for bytes in [ABORT_FRAME].iter().chain(take_image_deletions()).chain(&[MOUSE_OFF, RESTORE]) {
        let _ = rustix::io::write(&*out, bytes);
    }
    // Replies in flight are discarded, or they would appear at the shell's prompt.
    std::thread::sleep(EMERGENCY_DRAIN_TIME);
    let _ = rustix::termios::tcflush(&*out, rustix::termios::QueueSelector::IFlush);
    let _ = terminal::disable_raw_mode();
}
