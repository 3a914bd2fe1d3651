//! How far a comparison has got, for another thread to show or cancel.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::model::{LoadError, LoadErrorKind};

#[derive(Default)]
pub(crate) struct ComparisonProgress {
    has_started: AtomicBool,
    percent: AtomicU64,
    is_cancelled: AtomicBool,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Indexing,
    SamplingReference,
    SearchingReference,
    SamplingModel,
    SearchingModel,
}

/// The percentage at which each stage starts, and then that at which the last ends. They suit two large meshes.
const STAGE_STARTS: [f64; 6] = [0.0, 10.0, 42.0, 52.0, 84.0, 94.0];

impl ComparisonProgress {
    /// It is `None` until the comparison starts.
    pub fn percent(&self) -> Option<u64> {
        self.has_started.load(Relaxed).then(|| self.percent.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Notes that a `share` of a stage is done. It fails if the comparison has been cancelled.
    pub(super) fn report(&self, stage: Stage, share: f64) -> Result<(), LoadError> {
        let [start, end] = [0, 1].map(|next| STAGE_STARTS[stage as usize + next]);
        self.percent.store((start + (end - start) * share.min(1.0)) as u64, Relaxed);
        self.has_started.store(true, Relaxed);
        if self.is_cancelled.load(Relaxed) {
            return Err(LoadError::new(LoadErrorKind::Io, "the comparison was cancelled"));
        }
        Ok(())
    }
}
