//! The modes that the player sets, and their undoing. Undoing is idempotent, and ignores a dead terminal.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

use crossterm::{cursor, queue, terminal};

use super::tty::Tty;

/// Buttons and drags, in SGR form. crossterm's command would also ask for every move, and load a slow link.
const MOUSE_ON: &[u8] = b"\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &[u8] = b"\x1b[?1006l\x1b[?1002l";

/// Brackets around pasted text, so that it is not taken for keys.
const PASTE_ON: &[u8] = b"\x1b[?2004h";
/// The screen is cleared first, for terminals that have no alternate one.
const RESTORE: &[u8] = b"\x1b[?2004l\x1b[0m\x1b[H\x1b[2J\x1b[?1049l\x1b[?25h";

/// For each of the two images that are shown by kitty's protocol, with its data.
pub(super) const DELETE_IMAGES: [&[u8]; 2] = [b"\x1b_Ga=d,d=I,i=8501,q=2\x1b\\", b"\x1b_Ga=d,d=I,i=8502,q=2\x1b\\"];

static HAS_IMAGES: AtomicBool = AtomicBool::new(false);
static SCREEN_TAKEN: AtomicBool = AtomicBool::new(false);

/// While a guard lives, messages for stderr wait here: the alternate screen would take them with it.
static HELD: Mutex<Option<String>> = Mutex::new(None);

pub(super) struct Guard {
    mouse: bool,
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
        Self { mouse }
    }

    pub fn take_over(&mut self, tty: &mut Tty) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        let mut bytes = Vec::new();
        if !SCREEN_TAKEN.swap(true, Relaxed) {
            queue!(bytes, terminal::EnterAlternateScreen)?;
        }
        queue!(bytes, cursor::Hide, cursor::MoveTo(0, 0))?;
        bytes.extend_from_slice(PASTE_ON);
        bytes.extend_from_slice(if self.mouse { MOUSE_ON } else { b"" });
        tty.write(&bytes)
    }

    /// Returns whether there was a screen to restore.
    pub fn restore_screen(&mut self, tty: &mut Tty) -> bool {
        SCREEN_TAKEN.swap(false, Relaxed)
            && tty
                .write(&[&image_deletions().concat()[..], if self.mouse { MOUSE_OFF } else { b"" }, RESTORE].concat())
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

/// Has kitty's images deleted when the screen is restored. Other terminals might print that command.
pub(super) fn expect_images() {
    HAS_IMAGES.store(true, Relaxed);
}

fn image_deletions() -> &'static [&'static [u8]] {
    if HAS_IMAGES.swap(false, Relaxed) { &DELETE_IMAGES } else { &[] }
}

/// Keeps `message` for stderr, once however often it comes. Returns whether there is a guard to keep it for.
pub(super) fn hold(message: impl std::fmt::Display) -> bool {
    let line = format!("wirebird: {message}\n");
    held().as_mut().map(|held| held.push_str(if held.contains(&line) { "" } else { &line })).is_some()
}

fn held() -> std::sync::MutexGuard<'static, Option<String>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the terminal back from any thread and without allocating, just before the process ends.
pub(crate) fn restore_in_emergency() {
    if SCREEN_TAKEN.swap(false, Relaxed) {
        // The lock is never released, so no frame follows.
        let out = ManuallyDrop::new(io::stdout().lock());
        let sequences = [&[&b"\x18\x1b[?2026l"[..]], image_deletions(), &[MOUSE_OFF, RESTORE]];
        sequences.into_iter().flatten().for_each(|bytes| _ = rustix::io::write(&*out, bytes));
        // Replies that are on their way must not land at the prompt.
        std::thread::sleep(Duration::from_millis(500));
        let _ = rustix::termios::tcflush(&*out, rustix::termios::QueueSelector::IFlush);
        let _ = terminal::disable_raw_mode();
    }
}
