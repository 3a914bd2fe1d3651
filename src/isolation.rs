//! Runs a dependency's code on a thread of its own, so that a panic or an endless loop there becomes an error.

use std::cell::Cell;
use std::sync::Once;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

/// A stack overflow cannot be caught, so the stack is many times what the deepest permitted nesting needs.
const STACK_BYTES: usize = 64 << 20;

thread_local! {
    static IS_ISOLATED: Cell<bool> = const { Cell::new(false) };
}

/// Why isolated work gave no result.
#[derive(Debug, PartialEq)]
pub(crate) enum Interruption {
    NoThread,
    Panicked,
    TimedOut,
}

/// Runs `work` and waits for its result. A thread cannot be stopped, so work that times out is left running.
pub(crate) fn run<T: Send + 'static>(
    time_limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Interruption> {
    install_panic_hook();
    let (sender, receiver) = mpsc::channel();
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        IS_ISOLATED.set(true);
        // Nobody is listening once the time is up.
        _ = sender.send(work());
    });
    spawned.map_err(|_| Interruption::NoThread)?;
    receiver.recv_timeout(time_limit).map_err(|error| match error {
        RecvTimeoutError::Timeout => Interruption::TimedOut,
        RecvTimeoutError::Disconnected => Interruption::Panicked,
    })
}

/// Returns whether this thread runs isolated work, whose panics must not be printed.
pub(crate) fn is_isolated() -> bool {
    IS_ISOLATED.get()
}

/// Silences the panics of isolated work. Every other panic still goes to the previous hook.
pub(crate) fn install_panic_hook() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !is_isolated() {
                previous_hook(panic);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_and_prints_nothing() {
        const IN_CHILD: &str = "WIREBIRD_TEST_ISOLATED_PANIC";
        if std::env::var_os(IN_CHILD).is_some() {
            return assert_eq!(run::<()>(Duration::MAX, || panic!("in a dependency")), Err(Interruption::Panicked));
        }
        // The test runs itself again, because only another process can see what it prints.
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        let output = command.args(["isolation::tests::a_panic", "--nocapture"]).env(IN_CHILD, "1").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }

    #[test]
    fn work_that_does_not_end_is_an_error() {
        let (_sender, receiver) = mpsc::channel::<()>();
        assert_eq!(run(Duration::ZERO, move || receiver.recv()), Err(Interruption::TimedOut));
    }
}
