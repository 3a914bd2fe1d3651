//! The policy for models that are the frames of one animation. A few are read ahead, and late ones are dropped.

mod cache;
mod framing;

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use cache::Cache;
use framing::Framing;

use super::context::{Context, Mode, Policy};
use super::job::Outcome;
use super::messages::{Activity, News, Opening, Request, SequenceInfo};
use super::newest::{Arrival, Newest};
use crate::app::catalog::{Catalog, Entry};
use crate::model::{FieldRequest, LoadError, Model};
use crate::viewer::FrameSequence;

/// This many files at the end of the sequence are tried, before the end is left out of the camera's fit.
const MAX_TRIES_AT_END: usize = 8;
/// A longer step between two requests is a seek, and not playback that drops frames.
const MAX_STRIDE: isize = 16;

pub(super) struct Sequence {
    frames_per_second: f64,
    /// The catalog's entries, without the new ones at the end that are still being written.
    frames: Vec<Entry>,
    cache: Cache,
    framing: Framing,
    newest: Newest,
    /// The frame that was last asked for, and how far on it was from the one before.
    wanted: usize,
    stride: isize,
    /// The frame that is being loaded. It can be a frame that is read ahead, or one that playback has passed.
    loading: Option<Loading>,
    /// The file that was last posted, and its model unless it failed.
    posted: Option<(PathBuf, Option<Weak<Model>>)>,
    checks_health: bool,
}

#[derive(Clone, Copy)]
struct Loading {
    index: usize,
    /// Whether playback has reached it. It is then shown even if it is late, as nothing newer is ready.
    was_wanted: bool,
}

impl Sequence {
    /// Posts the frame where play starts. The camera is fitted to that frame, and to the first and the last.
    pub fn open(frames_per_second: f64, catalog: &Catalog, context: &mut Context) -> Result<Self, LoadError> {
        let frames = catalog.entries().to_vec();
        let start = match context.options.mode {
            Mode::Watch => frames.len() - 1,
            _ => FrameSequence { count: frames.len(), frames_per_second, start: 0.0 }
                .frame_at(context.options.start_seconds),
        };
        let mut cache = Cache::default();
        let first = cache.first_good(frames.iter(), context).ok_or_else(|| catalog.empty_error())??;
        let last = cache.first_good(frames.iter().rev().take(MAX_TRIES_AT_END), context).and_then(Result::ok);
        let at_start = cache.file(&frames[start], context).wait(context).ok();
        let warnings = cache.file(&frames[start], context).warning().into_iter().collect();
        let framing = Framing::around([Some(&first), last.as_ref(), at_start.as_ref()].into_iter().flatten(), context);

        let stand_in = if context.options.mode == Mode::Watch { last.unwrap_or(first) } else { first };
        let sequence = Self {
            frames_per_second,
            newest: Newest::after(frames.last().map(|entry| entry.path.clone())),
            frames,
            cache,
            framing,
            wanted: start,
            stride: 1,
            loading: None,
            posted: None,
            checks_health: false,
        };
        let model = at_start.unwrap_or(stand_in);
        context.post(News::Opened(Opening {
            sequence: Some(sequence.info()),
            names: catalog.names(),
            warnings,
            ..Opening::of(model)
        }));
        Ok(sequence)
    }

    fn info(&self) -> SequenceInfo {
        let frames =
            FrameSequence { count: self.frames.len().max(1), frames_per_second: self.frames_per_second, start: 0.0 };
        let times = self.frames.iter().filter_map(|entry| Some(entry.step.as_ref()?.time)).collect();
        SequenceInfo { frames, framed: self.framing.points(), distribution: self.framing.distribution(), times }
    }

    /// Makes the sequence the catalog's entries up to `last`, or all of them if that has gone.
    fn end_at(&mut self, last: Option<PathBuf>, catalog: &Catalog, context: &mut Context) {
        let entries = catalog.entries();
        let index = entries.iter().rposition(|entry| Some(&entry.path) == last.as_ref());
        self.frames = entries[..index.map_or(entries.len(), |index| index + 1)].to_vec();
        self.loading = None;
        context.post(News::SequenceChanged(self.info()));
    }

    fn update_newest(&mut self, catalog: &Catalog, context: &mut Context) {
        let path = match self.newest.update(catalog.entries().last(), context) {
            Some(Arrival::Loaded(file)) => {
                let path = file.path().to_owned();
                if let Some(model) = file.model() {
                    self.framing.include(model);
                }
                self.cache.insert(*file);
                path
            }
            Some(Arrival::Failed(path, _)) => path,
            None => return,
        };
        self.end_at(Some(path), catalog, context);
    }

    /// Carries on with the load of one frame, and returns its outcome if it has one.
    fn load(&mut self, frame: Loading, context: &mut Context) -> Option<Outcome> {
        let file = self.cache.file(self.frames.get(frame.index)?, context);
        let outcome = file.update(context).or(file.outcome());
        self.loading = file.is_loading().then_some(frame);
        outcome
    }

    /// Posts a frame, unless that very version of it was the last to be posted.
    fn post(&mut self, index: usize, model: Outcome, context: &mut Context) {
        let path = &self.frames[index].path;
        let version = model.as_ref().ok().map(Arc::downgrade);
        let same_file = self.posted.as_ref().filter(|(posted, _)| posted == path);
        let address = |version: &Option<Weak<Model>>| version.as_ref().map(Weak::as_ptr);
        if same_file.is_some_and(|(_, posted)| address(posted) == address(&version)) {
            return;
        }
        let is_reload = same_file.is_some();
        self.posted = Some((path.clone(), version));
        // A frame that is checked here arrives with its defects, so their marks do not flicker.
        if let (true, Ok(model)) = (self.checks_health, &model) {
            model.health();
        }
        match model {
            Ok(model) if is_reload => {
                self.framing.include(&model);
                context.post(News::SequenceChanged(self.info()));
                context.post(News::Reloaded(model));
            }
            model => context.post(News::Frame { index, model }),
        }
    }

    /// The first of the coming frames that has not been read, if there is room for it.
    fn next_to_read_ahead(&self) -> Option<usize> {
        let count = self.frames.len() as isize;
        let frame_after =
            |steps: usize| (self.wanted as isize + steps as isize * self.stride).checked_rem_euclid(count);
        let coming = (1..=self.cache.room_to_read_ahead()).filter_map(frame_after);
        coming.map(|index| index as usize).find(|&index| self.cache.get(&self.frames[index].path).is_none())
    }

    fn want(&mut self, index: usize, is_playing: bool, context: &mut Context) {
        let step = index as isize - self.wanted as isize;
        self.stride = if step != 0 && step.abs() <= MAX_STRIDE { step } else { 1 };
        self.wanted = index;
        // Whoever asks for a frame gets an answer, even if it is the one that they have.
        self.posted = None;
        match &mut self.loading {
            Some(loading) if loading.index == index => loading.was_wanted = true,
            Some(loading) if !is_playing => {
                self.cache.remove(&self.frames[loading.index].path);
                self.loading = None;
            }
            _ => {}
        }
        self.poll_wanted(context);
    }

    /// Reads the first and the last frame with the field that is now wanted, so that its range covers both.
    fn measure_ends_again(&mut self, context: &mut Context) {
        self.cache = Cache::default();
        self.loading = None;
        let first = self.cache.first_good(self.frames.iter().take(MAX_TRIES_AT_END), context);
        let last = self.cache.first_good(self.frames.iter().rev().take(MAX_TRIES_AT_END), context);
        for model in [first, last].into_iter().flatten().flatten() {
            self.framing.include_values(&model);
        }
        context.post(News::SequenceChanged(self.info()));
    }

    fn poll_wanted(&mut self, context: &mut Context) {
        if let Some(file) = self.frames.get(self.wanted).and_then(|entry| self.cache.get_mut(&entry.path)) {
            file.poll(context);
        }
    }
}

impl Policy for Sequence {
    fn handle(&mut self, request: Request, _: &Catalog, context: &mut Context) {
        match request {
            Request::Frame { index, is_playing } => self.want(index, is_playing, context),
            Request::CheckHealth(is_wanted) => self.checks_health = is_wanted,
            Request::Field(FieldRequest::Named(_)) => {
                // The frame on show is posted again as a frame, because its file has not changed.
                self.posted = None;
                self.measure_ends_again(context);
            }
            Request::Geometry(_) => self.measure_ends_again(context),
            Request::Field(_) | Request::Step(_) | Request::Open(_) | Request::FollowNewest(_) | Request::Wake => {}
        }
    }

    fn list_changed(&mut self, catalog: &Catalog, context: &mut Context) {
        context.post(News::Listed(catalog.names()));
        self.end_at(self.frames.last().map(|entry| entry.path.clone()), catalog, context);
    }

    fn poll(&mut self, _: &Catalog, context: &mut Context) {
        self.newest.poll(context);
        self.poll_wanted(context);
    }

    fn update(&mut self, catalog: &Catalog, context: &mut Context) -> Result<(), LoadError> {
        self.update_newest(catalog, context);
        if let Some(other) = self.loading.filter(|loading| loading.index != self.wanted) {
            let outcome = self.load(other, context);
            if let Some(outcome) = outcome.filter(|_| other.was_wanted) {
                self.post(other.index, outcome, context);
            }
        }
        let ready = self.frames.get(self.wanted).and_then(|entry| self.cache.get(&entry.path)?.outcome());
        let outcome = match self.loading {
            Some(other) if other.index != self.wanted => ready,
            _ => self.load(Loading { index: self.wanted, was_wanted: true }, context),
        };
        if let Some(outcome) = outcome {
            self.post(self.wanted, outcome, context);
            // An earlier frame that is still loading must not replace this one.
            if let Some(loading) = &mut self.loading {
                loading.was_wanted = false;
            }
        }
        if self.loading.is_none()
            && context.options.mode != Mode::Export
            && let Some(index) = self.next_to_read_ahead()
        {
            self.load(Loading { index, was_wanted: false }, context);
        }
        Ok(())
    }

    fn activity(&self) -> Option<Activity> {
        let of_frame = |index: usize| self.cache.get(&self.frames.get(index)?.path)?.activity();
        let awaited = self.loading.filter(|loading| loading.was_wanted).and_then(|loading| of_frame(loading.index));
        let is_at_end = self.wanted + 1 >= self.frames.len();
        awaited.or_else(|| of_frame(self.wanted)).or_else(|| self.newest.activity().filter(|_| is_at_end))
    }

    fn is_busy(&self) -> bool {
        self.loading.is_some() || self.newest.activity().is_some() || self.activity().is_some()
    }
}
