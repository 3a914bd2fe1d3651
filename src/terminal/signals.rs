//! Signals, turned into notices for the frame loop by a thread that otherwise sleeps.

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

pub(super) const HANG_UP: i32 = SIGHUP;

/// How long the loop has to obey a signal. It cannot, if it is stuck in a write to a terminal that does not read.
const GRACE: Duration = Duration::from_millis(2500);

pub(super) enum Notice {
    Terminate(i32),
    Suspend,
    Continued,
    Resized,
}

/// Lets another thread wake the frame loop.
#[derive(Clone)]
pub(crate) struct Postbox {
    notices: Sender<Notice>,
    bell: Arc<UnixStream>,
}

impl Postbox {
    pub(super) fn new() -> io::Result<(Self, Receiver<Notice>, UnixStream)> {
        let ((sender, receiver), (ringing, rung)) = (mpsc::channel(), UnixStream::pair()?);
        Ok((Self { notices: sender, bell: ringing.into() }, receiver, rung))
    }

    /// Returns whether the loop is still there.
    fn notify(&self, notice: Notice) -> bool {
        self.notices.send(notice).is_ok() && (&*self.bell).write_all(&[0]).is_ok()
    }
}

pub(super) fn watch(postbox: Postbox) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGQUIT, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH])?;
    let relay = move || {
        for signal in signals.forever() {
            match signal {
                SIGTSTP => postbox.notify(Notice::Suspend),
                SIGCONT => postbox.notify(Notice::Continued),
                SIGWINCH => postbox.notify(Notice::Resized),
                _ => {
                    postbox.notify(Notice::Terminate(signal));
                    std::thread::sleep(GRACE);
                    let _ = crossterm::terminal::disable_raw_mode();
                    signal_hook::low_level::exit(128 + signal)
                }
            };
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(relay).map(drop)
}

/// Whether a shell could resume this job. None can if it leads the session, as under `ssh -t host wirebird`.
pub(super) fn has_job_control() -> bool {
    process::getsid(None).is_ok_and(|session| session != process::getpgrp())
}

/// Stops the whole job, as Ctrl-Z does outside raw mode, and returns when it is resumed.
pub(super) fn stop_job() {
    let _ = process::kill_current_process_group(Signal::STOP);
}

pub(super) fn stop_process() {
    let _ = process::kill_process(process::getpid(), Signal::STOP);
}
