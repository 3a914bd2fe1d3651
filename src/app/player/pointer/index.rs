//! Builds the spatial indices of the model on show when they are first needed, and off the frame thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use crate::measure::{FieldSampler, Picker, PosedGeometry};
use crate::model::Model;
use crate::viewer::{PoseKey, PosedModel, Viewer};

/// Indexing this many vertices takes a few milliseconds, so it can be done between two frames.
const MAX_VERTICES_INDEXED_INLINE: usize = 3000;

pub(super) struct Index {
    pub model: Arc<Model>,
    pub pose: PoseKey,
    pub picker: Picker,
    pub sampler: FieldSampler,
}

/// What an index is built for.
#[derive(Clone, PartialEq)]
struct Wanted {
    pose: PoseKey,
    color_name: Option<String>,
}

pub(super) struct IndexBuilder {
    repaint: Option<Arc<dyn Fn() + Send + Sync>>,
    /// What the index that is built, or being built, is for.
    wanted: Option<Wanted>,
    /// Whether something else has been asked for since that build began.
    is_outdated: bool,
    building: Option<Receiver<Index>>,
    index: Option<Index>,
}

impl IndexBuilder {
    pub fn new(repaint: Option<Arc<dyn Fn() + Send + Sync>>) -> Self {
        Self { repaint, wanted: None, is_outdated: false, building: None, index: None }
    }

    /// Starts to index what `viewer` shows, unless that has been done. Only one build runs at a time, so a request
    /// during another must be made again when that ends.
    pub fn request(&mut self, viewer: &Viewer) {
        self.receive();
        let wanted = Wanted { pose: viewer.pose_key(), color_name: viewer.color_name().map(str::to_owned) };
        self.is_outdated = self.wanted.as_ref() != Some(&wanted);
        if !self.is_outdated || self.building.is_some() {
            return;
        }
        self.is_outdated = false;
        self.index = None;
        let model = viewer.shared_model().clone();
        let pose = self.wanted.insert(wanted).pose.clone();
        let PosedModel { mut pose_state, body, field } = viewer.posed_model();
        let is_small = model.counts().vertices <= MAX_VERTICES_INDEXED_INLINE;
        let build = move || {
            let picker = Picker::new(PosedGeometry::new(&body, &mut pose_state));
            Index { model, pose, picker, sampler: FieldSampler::new(&field, &mut pose_state) }
        };
        match self.repaint.clone().filter(|_| !is_small) {
            None => self.index = Some(build()),
            Some(repaint) => {
                let (sender, receiver) = mpsc::channel();
                self.building = Some(receiver);
                std::thread::spawn(move || {
                    // Sending fails only if the player has ended.
                    let _ = sender.send(build());
                    repaint();
                });
            }
        }
    }

    /// Makes a request that had to wait for another build, now that that may have ended.
    pub fn request_if_idle(&mut self, viewer: &Viewer) {
        if self.building.is_none() {
            self.request(viewer);
        }
    }

    /// The index for the last request, once it has been built.
    pub fn ready(&mut self) -> Option<&Index> {
        self.receive();
        self.index.as_ref().filter(|_| !self.is_outdated)
    }

    fn receive(&mut self) {
        match self.building.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(outcome) => {
                self.index = outcome.ok();
                self.building = None;
            }
        }
    }
}
