//! One model being loaded on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::Request;
use super::file_version::FileVersion;
use super::watch::Watch;
use crate::app::loading;
use crate::formats::{LoadOptions, Progress};
use crate::model::{LoadError, Model};

const MOMENT: Duration = Duration::from_millis(150);

type Outcome = Result<Arc<Model>, LoadError>;

/// Dropping it cancels the load.
pub(super) struct Job {
    path: PathBuf,
    /// From before the file was read, so that a save in the meantime is not missed.
    version: Option<FileVersion>,
    progress: Arc<Progress>,
    outcome: Receiver<Outcome>,
    started: Instant,
}

impl Job {
    /// `wake` is told when it ends. With a `known` model, nothing is read.
    pub fn start(path: &Path, known: Option<Arc<Model>>, options: &LoadOptions, wake: Sender<Request>) -> Self {
        let (ended, outcome) = mpsc::channel();
        let job = Self {
            path: path.to_owned(),
            version: FileVersion::of(path),
            progress: Arc::default(),
            outcome,
            started: Instant::now(),
        };
        let (path, options, progress) = (job.path.clone(), options.clone(), job.progress.clone());
        let end = move |outcome: Outcome| _ = ended.send(outcome).map(|()| wake.send(Request::Wake));
        let (load, end_too) =
            (move || loading::load(&path, &options, &progress).inspect(Model::prepare).map(Arc::new), end.clone());
        if let Err(error) =
            std::thread::Builder::new().name("load".into()).spawn(move || end(known.map_or_else(load, Ok)))
        {
            end_too(Err(error.into()));
        }
        job
    }

    /// Once, when it has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.try_recv().ok()
    }

    /// Its progress, unless it has only just begun.
    pub fn describe(&self) -> Option<String> {
        (self.started.elapsed() > MOMENT)
            .then(|| format!("{} {}%", loading::label(&self.path), self.progress.percent()))
    }

    /// Whether the file has been saved again.
    pub fn is_outdated(&self) -> bool {
        FileVersion::of(&self.path).is_some_and(|now| Some(now) != self.version)
    }

    pub fn watch(&self, model: &Model) -> Watch {
        Watch::new(self.version.map(|version| (self.path.clone(), version)), model)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
