//! One model being loaded, and compared with the reference if there is one, on a thread of its own.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::context::{Context, Mode};
use super::messages::{Activity, Arrangement, Request};
use crate::app::catalog::Entry;
use crate::app::{joints, loading};
use crate::formats::{Completion, Progress};
use crate::measure::{ComparisonProgress, Reference};
use crate::model::{FieldRequest, LoadError, LoadErrorKind, Model};

pub(super) type Outcome = Result<Arc<Model>, LoadError>;

/// Where the loading thread puts a sample of a large cloud, to be shown until the whole is ready.
type Preview = Arc<OnceLock<Arc<Model>>>;

/// Dropping it cancels the load.
pub(super) struct Job {
    progress: Arc<Progress>,
    comparison: Arc<ComparisonProgress>,
    preview: Preview,
    outcome: Receiver<Outcome>,
}

impl Job {
    /// With a model that is `already_read`, the file is left alone.
    pub fn start(
        entry: &Entry,
        already_read: Option<Arc<Model>>,
        reference: Option<Arc<Reference>>,
        wants_preview: bool,
        context: &Context,
    ) -> Self {
        let (sender, outcome) = mpsc::channel();
        let preview = Preview::default();
        let progress =
            if wants_preview { progress_with_preview(preview.clone(), context) } else { Progress::default() };
        let job = Self { progress: progress.into(), comparison: Arc::default(), preview: preview.clone(), outcome };
        let field = context.options.load.field.clone();
        let mode = context.options.mode;
        let comparison = job.comparison.clone();
        let wake = context.wake.clone();
        let read = reader(entry, reference.is_some(), job.progress.clone(), preview, context);
        let load = move || {
            let mut loaded = already_read.map_or_else(read, Ok);
            if let Some(reference) = reference {
                loaded = loaded.and_then(|model| compare(model, &reference, &field, &comparison));
            }
            if let Ok(model) = &loaded {
                // An export has no keys to answer, so it needs only what its first frame does.
                if mode == Mode::Export { model.build_levels() } else { model.prepare() }
            }
            if sender.send(loaded).is_ok() {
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

    pub fn preview(&self) -> Option<&Arc<Model>> {
        self.preview.get()
    }

    pub fn activity(&self, name: String) -> Activity {
        match self.comparison.percent() {
            Some(percent) => Activity::Comparing { name, completion: Completion::Percent(percent) },
            None => Activity::Loading { name, completion: self.progress.completion() },
        }
    }
}

/// Returns the function that reads the entry's file on the loading thread.
fn reader(
    entry: &Entry,
    is_compared: bool,
    progress: Arc<Progress>,
    preview: Preview,
    context: &Context,
) -> impl FnOnce() -> Outcome + use<> {
    let entry = entry.clone();
    let options = context.options.load.clone();
    // The reference is the one model that is not compared with it, and it stays at rest.
    let is_reference = context.options.reference.is_some() && !is_compared;
    let joint_table = context.options.joint_table.clone().filter(|_| !is_reference);
    let may_be_scenery = context.options.arrangement == Arrangement::Together;
    move || {
        let mut model = loading::load(&entry, &options, &progress)?;
        if let Some(table) = joint_table.filter(|_| !(may_be_scenery && model.joints().is_empty())) {
            model = joints::attach(model, &table)?;
        }
        model.metadata.is_from_pipe = entry.is_pipe();
        // The up axis and the camera are guessed from the points, and must not change when the preview is replaced.
        model.defaults = preview.get().map_or(model.defaults, |preview| preview.defaults);
        Ok(Arc::new(model))
    }
}

fn progress_with_preview(preview: Preview, context: &Context) -> Progress {
    let wake = context.wake.clone();
    Progress::with_preview(move |model| {
        model.prepare();
        let _ = preview.set(model.into());
        let _ = wake.send(Request::Wake);
    })
}

fn compare(model: Arc<Model>, reference: &Reference, field: &FieldRequest, progress: &ComparisonProgress) -> Outcome {
    let warning = reference.warning(&model);
    let mut model = reference.compare(model, progress)?.into_model(field)?;
    model.metadata.add_warning(warning);
    // An export must not overwrite any file of the reference.
    let files = &reference.model().metadata;
    model.metadata.unread_files.extend(files.side_files.iter().chain(&files.unread_files).cloned());
    Ok(model.into())
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
        self.comparison.cancel();
    }
}
