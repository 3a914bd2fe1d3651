//! Reads from and writes to the terminal without buffering, and reports its size.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use ratatui::layout::Size;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::environment::Environment;

/// The most cells that are used, since an SSH client may claim any size. A 5K screen has about 700 by 200.
const MAX_CELLS: Size = Size::new(720, 240);

pub(super) struct Tty {
    input: File,
    output: File,
    /// This socket becomes readable when another thread has posted a notice.
    wake_receiver: UnixStream,
}

impl Tty {
    /// Opens the terminal. Keys come from `/dev/tty` if stdin is redirected, as it is when a model is piped in.
    pub fn open(wake_receiver: UnixStream) -> io::Result<Self> {
        let input = match io::stdin() {
            stdin if stdin.is_terminal() => stdin.as_fd().try_clone_to_owned()?.into(),
            _ => File::open("/dev/tty")?,
        };
        Ok(Self { input, output: io::stdout().as_fd().try_clone_to_owned()?.into(), wake_receiver })
    }

    pub fn size(&self) -> Size {
        let reported = rustix::termios::tcgetwinsize(&self.output).map(|size| Size::new(size.ws_col, size.ws_row));
        let size = Environment::of_process().size(reported.unwrap_or_default());
        Size::new(size.width.min(MAX_CELLS.width), size.height.min(MAX_CELLS.height))
    }

    /// The size of a cell in pixels. SSH forwards the window's size in pixels along with its size in cells.
    pub fn cell_size(&self) -> Option<Size> {
        let size = rustix::termios::tcgetwinsize(&self.output).ok()?;
        let cell = Size::new(size.ws_xpixel.checked_div(size.ws_col)?, size.ws_ypixel.checked_div(size.ws_row)?);
        (cell.width > 0 && cell.height > 0).then_some(cell)
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        // The lock keeps this write from mixing with `restore_in_emergency` on another thread.
        let _lock = io::stdout().lock();
        while !bytes.is_empty() {
            match self.output.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                // An earlier program may have left the terminal non-blocking.
                Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                    wait(&mut [PollFd::new(&self.output, PollFlags::OUT)], None)?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Waits for input, a wake-up or the timeout. Returns the number of bytes read, or `None` after a hang-up.
    pub fn read(&mut self, bytes: &mut [u8], timeout: Option<Duration>) -> io::Result<Option<usize>> {
        let mut watched = [PollFd::new(&self.input, PollFlags::IN), PollFd::new(&self.wake_receiver, PollFlags::IN)];
        wait(&mut watched, timeout)?;
        let [has_input, was_woken] = watched.map(|fd| !fd.revents().is_empty());
        if was_woken {
            self.wake_receiver.read_exact(&mut [0])?;
        }
        if !has_input {
            return Ok(Some(0));
        }
        Ok(match rustix::io::read(&self.input, bytes) {
            Err(Errno::AGAIN | Errno::INTR) => Some(0),
            Ok(0) | Err(_) => None,
            Ok(count) => Some(count),
        })
    }
}

/// Polls the descriptors. A signal ends the wait early, which is not an error.
fn wait(watched: &mut [PollFd], timeout: Option<Duration>) -> io::Result<()> {
    match poll(watched, timeout.and_then(|timeout| timeout.try_into().ok()).as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}
