//! Models that are the frames of one film. They are read ahead, and those that come too late are dropped.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use glam::DVec3;

use super::file_version::FileVersion;
use super::{Feed, POLL, Request, Served, brief, gather};
use crate::app::arguments::Picture;
use crate::app::catalog::Catalog;
use crate::app::event::News;
use crate::app::loading;
use crate::formats::LoadOptions;
use crate::model::{LoadError, Model};
use crate::render::{Fit, Staging, Subject};
use crate::viewer::{Film, Glyphs, Viewer};

/// So many frames are kept, if together they have no more than so many vertices.
const MOST_KEPT: usize = 8;
const MOST_VERTICES: usize = 1_000_000;
/// So many files are tried for an end of the film, before it is left out of the fit.
const TRIES: usize = 8;

pub(crate) struct Sequence {
    catalog: Catalog,
    options: LoadOptions,
    frames_per_second: f64,
    /// The latest last.
    kept: VecDeque<Kept>,
}

struct Kept {
    path: PathBuf,
    version: Option<FileVersion>,
    model: Result<Arc<Model>, LoadError>,
}

impl Sequence {
    pub fn new(catalog: Catalog, options: LoadOptions, frames_per_second: f64) -> Self {
        Self { catalog, options, frames_per_second, kept: VecDeque::new() }
    }

    /// The side files of the frames that have been read most recently.
    pub fn side_files(&self) -> Vec<PathBuf> {
        self.kept.iter().flat_map(|kept| &kept.model).flat_map(|model| model.facts.side_files.clone()).collect()
    }

    fn film(&self) -> Film {
        Film { frames: self.catalog.paths().len().max(1), frames_per_second: self.frames_per_second }
    }

    fn find(&self, path: &Path) -> Option<&Kept> {
        self.kept.iter().find(|kept| kept.path == path).filter(|kept| kept.version == FileVersion::of(path))
    }

    fn frame(&mut self, index: usize) -> Result<Arc<Model>, LoadError> {
        let path = self.catalog.paths().get(index).ok_or_else(|| self.catalog.emptiness())?.clone();
        if let Some(kept) = self.find(&path) {
            return kept.model.clone();
        }
        self.kept.retain(|kept| kept.path != path);
        while self.kept.len() >= MOST_KEPT || self.kept.len() > 1 && self.kept_vertices() > MOST_VERTICES {
            self.kept.pop_front();
        }
        let version = FileVersion::of(&path);
        let model = loading::load(&path, &self.options, &Default::default()).inspect(Model::prepare).map(Arc::new);
        self.kept.push_back(Kept { path, version, model: model.clone() });
        model
    }

    fn kept_vertices(&self) -> usize {
        self.kept.iter().flat_map(|kept| &kept.model).map(|model| model.counts().vertices).sum()
    }

    /// The first of `indices` that loads.
    fn first_good(&mut self, indices: impl Iterator<Item = usize>) -> Result<Arc<Model>, LoadError> {
        let mut outcome = Err(self.catalog.emptiness());
        for index in indices {
            outcome = self.frame(index);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn last_good(&mut self) -> Option<Arc<Model>> {
        self.first_good((0..self.catalog.paths().len()).rev().take(TRIES)).ok()
    }

    /// A viewer at the frame where `picture` starts, fitted to that and to the film's two ends.
    pub fn open(&mut self, picture: &Picture, glyphs: Glyphs) -> Result<Viewer, LoadError> {
        let first = self.first_good(0..self.catalog.paths().len())?;
        let mut viewer = picture.viewer(first.clone(), glyphs);
        viewer.set_film(self.film());
        picture.choose_by_name(&mut viewer)?;
        let others = [self.last_good(), self.frame(frame_of(&viewer)).ok()];
        others[1].iter().for_each(|start| viewer.set_model(start.clone()));
        viewer.staging.framed =
            Some(others.into_iter().flatten().chain([first]).flat_map(|model| hull(model, picture.fit)).collect());
        Ok(viewer)
    }

    /// Gives `viewer` the model for its time. After a fault it keeps the one that it has.
    pub fn supply(&mut self, viewer: &mut Viewer) -> Result<(), LoadError> {
        let model = self.frame(frame_of(viewer))?;
        if !Arc::ptr_eq(&model, &viewer.model) {
            viewer.set_model(model);
        }
        Ok(())
    }
}

fn frame_of(viewer: &Viewer) -> usize {
    viewer.timeline().and_then(|timeline| timeline.frame()).map_or(0, |(frame, _)| frame)
}

fn hull(model: Arc<Model>, fit: Fit) -> Vec<DVec3> {
    let staging = Staging { fit, ..Staging::usual(&model) };
    Subject::new(model, staging, &[]).hull().collect()
}

/// The farthest of `points` in each of 342 directions, so that a fit that only ever grows stays small.
fn outermost(points: Vec<DVec3>) -> Arc<[DVec3]> {
    let directions = (0..343).map(|n| DVec3::from([n % 7, n / 7 % 7, n / 49].map(f64::from)) - 3.0);
    let farthest = |towards: DVec3| points.iter().copied().max_by(|a, b| a.dot(towards).total_cmp(&b.dot(towards)));
    directions.filter(|&towards| towards != DVec3::ZERO).filter_map(farthest).collect()
}

pub(super) fn serve(feed: &Feed, catalog: Catalog, frames_per_second: f64, requests: &Receiver<Request>) -> Served {
    let mut sequence = Sequence::new(catalog, feed.options.clone(), frames_per_second);
    let viewer = sequence.open(&feed.picture, feed.glyphs)?;
    let (mut wanted, mut framed) = (frame_of(&viewer), viewer.staging.framed.clone().unwrap_or_default());
    let mut last = sequence.last_good().map(|model| Arc::downgrade(&model));
    feed.show(viewer);
    let (mut posted, mut stride, mut polled) = (None, 1, Instant::now());
    let mut checks_health = false;
    loop {
        let path = sequence.catalog.paths().get(wanted).cloned();
        let present = path.map(|path| (FileVersion::of(&path), path));
        if present != posted && present.is_some() {
            let frame = sequence.frame(wanted);
            // Checked here, a frame arrives with its defects, and the marks do not flicker.
            if checks_health && let Ok(model) = &frame {
                model.health();
            }
            feed.tell(frame.map_or_else(|fault| News::Message(brief(fault)), News::Version));
        }
        posted = present;

        let count = sequence.film().frames;
        let room = if sequence.kept_vertices() > MOST_VERTICES { 0 } else { MOST_KEPT / 2 };
        let mut coming =
            (1..=room).map(|steps| (wanted as isize + steps as isize * stride).rem_euclid(count as isize) as usize);
        let ahead =
            coming.find(|&index| sequence.catalog.paths().get(index).is_some_and(|path| sequence.find(path).is_none()));
        let mut asked = None;
        for request in gather(requests, if ahead.is_some() { Duration::ZERO } else { POLL }) {
            match request {
                Request::Frame(frame) => asked = Some(frame),
                Request::CheckHealth(is_wanted) => checks_health = is_wanted,
                Request::Step(_) | Request::Wake => {}
            }
        }
        match asked {
            Some(frame) => {
                // Play that drops frames is read ahead at its own pace; after a jump, it goes on one by one.
                stride =
                    Some(frame as isize - wanted as isize).filter(|&step| step != 0 && step.abs() <= 16).unwrap_or(1);
                wanted = frame;
            }
            None => _ = ahead.map(|index| sequence.frame(index)),
        }

        if polled.elapsed() >= POLL {
            polled = Instant::now();
            let is_longer = sequence.catalog.refresh();
            // The last file may still have been growing when it was measured.
            let newest = (is_longer || wanted + 1 >= count).then(|| sequence.last_good()).flatten();
            let newest = newest.filter(|model| last.as_ref().is_none_or(|last| last.as_ptr() != Arc::as_ptr(model)));
            if let Some(model) = &newest {
                last = Some(Arc::downgrade(model));
                framed = outermost(framed.iter().copied().chain(hull(model.clone(), feed.picture.fit)).collect());
            }
            if is_longer || newest.is_some() {
                feed.tell(News::Film(sequence.film(), framed.clone()));
            }
        }
    }
}
