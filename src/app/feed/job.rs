//! One model being loaded on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::context::{Context, Mode};
use super::messages::Request;
use crate::app::catalog::Entry;
use crate::app::loading;
use crate::formats::{Completion, Progress};
use crate::model::{LoadError, LoadErrorKind, Model};

pub(super) type Outcome = Result<Arc<Model>, LoadError>;

/// Dropping it cancels the load.
pub(super) struct Job {
    progress: Arc<Progress>,
    outcome: Receiver<Outcome>,
}

impl Job {
    pub fn start(entry: &Entry, context: &Context) -> Self {
        let (sender, outcome) = mpsc::channel();
        let job = Self { progress: Arc::default(), outcome };
        let entry = entry.clone();
        let options = context.options.load.clone();
        let mode = context.options.mode;
        let progress = job.progress.clone();
        let wake = context.wake.clone();
        let load = move || {
            let loaded = loading::load(&entry, &options, &progress);
            if let Ok(model) = &loaded {
                // An export has no keys to answer, so it needs only what its first frame does.
                if mode == Mode::Export { model.build_levels() } else { model.prepare() }
            }
            if sender.send(loaded.map(Arc::new)).is_ok() {
                let _ = wake.send(Request::Wake);
            }
        };
        // If no thread can be started, the sender is dropped and `outcome` reports that.
        let _ = std::thread::Builder::new().name("load".into()).spawn(load);
        job
    }

    /// The outcome, if the load ends within `timeout`.
    pub fn outcome(&self, timeout: Duration) -> Option<Outcome> {
        match self.outcome.recv_timeout(timeout) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(LoadError::new(LoadErrorKind::Io, "the thread that loads the file could not run")))
            }
        }
    }

    pub fn completion(&self) -> Completion {
        self.progress.completion()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
