//! Showing on stderr that long work is under way. Work that ends quickly shows nothing.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::formats::Completion;

/// The bar appears after this long, and is updated this often.
const INTERVAL: Duration = Duration::from_millis(250);

/// A progress bar that is drawn only if stderr is a terminal, and is erased when it is dropped.
///
/// It sets no terminal mode, so Ctrl-C may simply end the process.
#[derive(Default)]
pub(super) struct Bar(Option<ProgressBar>);

impl Bar {
    pub fn show(&mut self, label: &str, completion: Completion) {
        let bar = self.0.get_or_insert_with(|| ProgressBar::new(100).with_finish(ProgressFinish::AndClear));
        let (template, message, position) = match completion {
            Completion::Percent(percent) => ("{msg} [{wide_bar}] {pos:>3}%  ", label.to_owned(), percent),
            Completion::Bytes(_) => ("{msg}  ", format!("{label} {completion}"), 0),
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> "));
        bar.set_position(position);
        bar.set_message(message);
    }
}

/// Does `work` on this thread, while another keeps a bar up to date.
pub(super) fn with_bar<T>(label: &str, completion: impl Fn() -> Completion + Sync, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        // The channel closes when the work ends, which stops the other thread.
        let (_working, done) = mpsc::channel::<()>();
        let completion = &completion;
        scope.spawn(move || {
            let mut bar = Bar::default();
            while done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.show(label, completion());
            }
        });
        work()
    })
}
