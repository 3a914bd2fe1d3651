//! Signals, turned into notices for the frame loop by a thread that otherwise sleeps.

use std::io;
use std::time::Duration;

use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::notifier::{Notice, Notifier};
use crate::app::event::{Ending, Event};

pub(super) const HANG_UP: i32 = SIGHUP;

/// How long the loop has to obey a signal. It cannot, if it is stuck in a write to a terminal that does not read.
const GRACE: Duration = Duration::from_millis(2500);

pub(super) fn watch(notifier: Notifier) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGQUIT, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH])?;
    let relay = move || {
        for signal in signals.forever() {
            match signal {
                SIGTSTP => notifier.notify(Notice::Suspend),
                SIGCONT => notifier.notify(Notice::Continued),
                SIGWINCH => notifier.notify(Notice::Resized),
                _ => {
                    notifier.post(Event::End(Ending::Signal(signal)));
                    std::thread::sleep(GRACE);
                    give_up(128 + signal)
                }
            }
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(relay).map(drop)
}

/// Ends the process soon after `duration`, if the loop has not.
pub(crate) fn end_after(duration: Duration) -> io::Result<()> {
    let wait = move || {
        std::thread::sleep(duration);
        // In steps, so that a job that was suspended meanwhile has its grace once it runs again.
        (0..10).for_each(|_| std::thread::sleep(GRACE / 10));
        give_up(0)
    };
    std::thread::Builder::new().name("duration".into()).spawn(wait).map(drop)
}

fn give_up(status: i32) {
    let _ = crossterm::terminal::disable_raw_mode();
    signal_hook::low_level::exit(status)
}

/// Dies as of Ctrl-C outside raw mode, so that a calling script stops too.
pub(crate) fn die_of_interrupt() {
    let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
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
