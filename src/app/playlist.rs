//! The models on the command line. A thread loads the next when asked, and the present one when its file is saved, so
//! keys answer meanwhile.

mod file_version;
mod job;
mod watch;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use job::Job;
use watch::Watch;

use super::arguments::Picture;
use super::loading;
use super::player::{Event, News, Position};
use super::terminal::Notifier;
use crate::formats::LoadOptions;
use crate::{Glyphs, LoadError, Model};

/// Files are polled, because change notification is scarce on a shared server and absent on network file systems.
const POLL: Duration = Duration::from_millis(200);
/// So many loads in a row may give way to a newer save. The next is finished, or a busy job would never show.
const MOST_RESTARTS: u32 = 3;

pub(crate) enum Request {
    /// So many models on, or back.
    Step(isize),
    /// Some job has ended.
    Wake,
}

/// How the models are to be opened and shown.
pub(super) struct Plan {
    pub options: LoadOptions,
    pub picture: Picture,
    pub glyphs: Glyphs,
    /// How long each is shown, if the list goes on by itself.
    pub dwell: Option<Duration>,
}

pub(super) struct Playlist {
    paths: Vec<PathBuf>,
    plan: Plan,
    notifier: Notifier,
    requests: Sender<Request>,
    shown: Option<Shown>,
    loading: Option<Loading>,
    /// Models from pipes, which cannot be read twice.
    kept: HashMap<usize, Arc<Model>>,
}

struct Shown {
    index: usize,
    watch: Watch,
    since: Instant,
}

struct Loading {
    index: usize,
    job: Job,
    /// Which way to go on if it fails; 0 for a new version of the model on show.
    direction: isize,
    restarts: u32,
    /// About the last model that was passed over on the way here.
    complaint: Option<String>,
}

impl Playlist {
    /// Starts its thread, which posts the first model that will load, or else the last failure.
    pub fn start(paths: Vec<PathBuf>, plan: Plan, notifier: Notifier) -> std::io::Result<Sender<Request>> {
        let (requests, received) = mpsc::channel();
        if paths.is_empty() {
            // It is the bird, whatever files are about.
            let viewer = Model::built_in("bird").and_then(|bird| {
                let mut viewer = plan.picture.viewer(bird, plan.glyphs);
                plan.picture.choose_by_name(&mut viewer).map(|()| viewer)
            });
            notifier.post(Event::News(
                viewer.map_or_else(News::Failed, |viewer| News::Model(viewer.into(), Position::default())),
            ));
            return Ok(requests);
        }
        let list = Self {
            paths,
            plan,
            notifier,
            requests: requests.clone(),
            shown: None,
            loading: None,
            kept: HashMap::new(),
        };
        std::thread::Builder::new().name("playlist".into()).spawn(move || list.serve(&received))?;
        Ok(requests)
    }

    fn serve(mut self, requests: &Receiver<Request>) {
        self.load(0, 1, None);
        loop {
            let is_idle = self.loading.is_none()
                && self.plan.dwell.is_none()
                && !self.shown.as_ref().is_some_and(|shown| shown.watch.has_files());
            let first = requests.recv_timeout(if is_idle { Duration::MAX } else { POLL }).ok();
            let timed_out = first.is_none();
            let steps = first
                .into_iter()
                .chain(requests.try_iter())
                .map(|request| if let Request::Step(steps) = request { steps } else { 0 });
            self.browse(steps.sum());
            self.finish_loading();
            if timed_out {
                self.poll();
            }
        }
    }

    fn tell(&self, news: News) {
        self.notifier.post(Event::News(news));
    }

    fn browse(&mut self, steps: isize) {
        let from = self.loading.as_ref().map(|loading| loading.index).or(self.shown.as_ref().map(|shown| shown.index));
        if let Some(from) = from.filter(|_| steps != 0 && self.paths.len() > 1) {
            self.load(self.after(from, steps), steps.signum(), None);
        }
    }

    fn after(&self, index: usize, steps: isize) -> usize {
        (index as isize + steps).rem_euclid(self.paths.len() as isize) as usize
    }

    /// Cancels any load under way.
    fn load(&mut self, index: usize, direction: isize, complaint: Option<String>) {
        let restarts =
            self.loading.take().filter(|before| before.index == index).map_or(0, |before| before.restarts + 1);
        let job =
            Job::start(&self.paths[index], self.kept.get(&index).cloned(), &self.plan.options, self.requests.clone());
        self.loading = Some(Loading { index, job, direction, restarts, complaint });
    }

    fn poll(&mut self) {
        if let Some(Loading { index, job, direction, restarts, complaint }) = &self.loading {
            self.tell(News::Message(job.describe()));
            if *restarts < MOST_RESTARTS && job.is_outdated() {
                self.load(*index, *direction, complaint.clone());
            }
        } else if let Some(shown) = &mut self.shown {
            if self.plan.dwell.is_some_and(|dwell| shown.since.elapsed() >= dwell) {
                shown.since = Instant::now();
                self.browse(1);
            } else if shown.watch.was_saved() {
                let index = shown.index;
                self.load(index, 0, None);
            }
        }
    }

    fn finish_loading(&mut self) {
        let Some(outcome) = self.loading.as_ref().and_then(|loading| loading.job.outcome()) else { return };
        let Some(loading) = self.loading.take() else { return };
        let outcome = outcome.and_then(|model| {
            if loading.direction == 0 { self.renew(model, &loading) } else { self.show(model, &loading) }
        });
        let Err(error) = outcome else { return };
        let next = self.after(loading.index, loading.direction);
        let is_last = self
            .shown
            .as_ref()
            .map_or(next == 0 && loading.direction > 0 || next == loading.index, |shown| next == shown.index);
        if is_last && self.shown.is_none() {
            return self.tell(News::Failed(error));
        }
        if loading.direction != 0 {
            self.notifier.report(&error);
        }
        // The status bar has no room for the folder.
        let complaint = error.in_file(loading::short_name(&self.paths[loading.index]).as_ref()).to_string();
        if is_last { self.tell(News::Message(complaint)) } else { self.load(next, loading.direction, Some(complaint)) }
    }

    fn show(&mut self, model: Arc<Model>, Loading { index, job, complaint, .. }: &Loading) -> Result<(), LoadError> {
        let mut viewer = self.plan.picture.viewer(model.clone(), self.plan.glyphs);
        let lack = match self.plan.picture.choose_by_name(&mut viewer) {
            Err(error) if self.paths.len() == 1 => return Err(error),
            chosen => chosen.err().map(|error| error.to_string()),
        };
        viewer.subject();
        if self.shown.is_none() {
            model
                .warning()
                .inspect(|warning| self.notifier.report(format_args!("warning: {}: {warning}", model.name())));
        }
        let watch = job.watch(&model);
        if !watch.has_files() {
            self.kept.insert(*index, model);
        }
        self.shown = Some(Shown { index: *index, watch, since: Instant::now() });
        self.tell(News::Model(viewer.into(), Position { index: *index, count: self.paths.len() }));
        complaint.clone().or(lack).into_iter().for_each(|message| self.tell(News::Message(message)));
        Ok(())
    }

    fn renew(&mut self, model: Arc<Model>, loading: &Loading) -> Result<(), LoadError> {
        let Some(shown) = &mut self.shown else { return Ok(()) };
        let watch = loading.job.watch(&model);
        if !watch.is_as_complete_as(&shown.watch) {
            return Err(LoadError::invalid("the file is cut off, or still being written"));
        }
        shown.watch = watch;
        self.tell(News::Version(model));
        Ok(())
    }
}
