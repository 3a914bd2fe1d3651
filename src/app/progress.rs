//! Showing that long work is under way. Work that ends within a moment shows nothing.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const MOMENT: Duration = Duration::from_millis(250);

/// Does `work` on this thread, while another calls `tick` after each moment that it takes.
pub(super) fn while_working<T>(mut tick: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(MOMENT) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}

/// Does `work` with a bar on stderr, if that is a terminal. It sets no mode, so Ctrl-C may simply end the process.
pub(super) fn with_bar<T>(label: &str, percent: impl Fn() -> u64 + Sync, work: impl FnOnce() -> T) -> T {
    let mut bar = None;
    let new_bar = || {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos:>3}%  ").expect("the template is valid");
        ProgressBar::new(100)
            .with_style(style.progress_chars("=> "))
            .with_message(label.to_owned())
            .with_finish(ProgressFinish::AndClear)
    };
    while_working(|| bar.get_or_insert_with(new_bar).set_position(percent()), work)
}
