//! Turns signals into notices for the frame loop, and stops or ends the process.

use std::io;
use std::time::Duration;

use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::notifier::{Notice, Notifier};
use crate::app::event::{Ending, Event};

pub(super) const HANG_UP: i32 = SIGHUP;

/// How long the frame loop has to exit before the process is ended by force. The loop can be stuck in a write to a
/// terminal that does not read. This is a little longer than the 2 s for which a normal exit waits for replies.
const GRACE_PERIOD: Duration = Duration::from_millis(2500);
/// The number of sleeps that make up the grace period of [`end_after`]. A suspension uses up only one of them.
const GRACE_STEPS: u32 = 10;
/// By the shell's convention, a process that a signal ends has this status plus the signal's number.
const SIGNAL_STATUS_BASE: i32 = 128;

/// Starts a thread that forwards signals to `notifier`.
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
                    std::thread::sleep(GRACE_PERIOD);
                    force_exit(SIGNAL_STATUS_BASE + signal)
                }
            }
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(relay).map(drop)
}

/// Ends the process soon after `duration`, unless the frame loop has exited by then.
pub(crate) fn end_after(duration: Duration) -> io::Result<()> {
    let wait = move || {
        std::thread::sleep(duration);
        // Sleeping in steps leaves a job that was suspended some time to exit once it runs again.
        for _ in 0..GRACE_STEPS {
            std::thread::sleep(GRACE_PERIOD / GRACE_STEPS);
        }
        force_exit(0)
    };
    std::thread::Builder::new().name("duration".into()).spawn(wait).map(drop)
}

fn force_exit(status: i32) {
    let _ = crossterm::terminal::disable_raw_mode();
    signal_hook::low_level::exit(status)
}

/// Ends the process by SIGINT, as Ctrl-C does outside raw mode, so that a calling script stops too.
pub(crate) fn exit_by_interrupt() {
    let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
}

/// Whether a shell could resume this job. There is none if the job leads the session, as in `ssh -t host wirebird`.
pub(super) fn has_job_control() -> bool {
    process::getsid(None).is_ok_and(|session| session != process::getpgrp())
}

/// Stops the whole job, as Ctrl-Z does outside raw mode, and returns when it is resumed.
pub(super) fn stop_job() {
    let _ = process::kill_current_process_group(Signal::STOP);
}

/// Stops only this process, and returns when it is resumed.
pub(super) fn stop_process() {
    let _ = process::kill_process(process::getpid(), Signal::STOP);
}
