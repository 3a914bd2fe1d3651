//! A list of models, one on show at a time. It loads the next when asked, and the present one when its file is saved.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::job::Job;
use super::watch::Watch;
use super::{Feed, POLL, Request, Served, brief, gather};
use crate::app::catalog::Catalog;
use crate::app::event::{News, Position};
use crate::model::{LoadError, Model};

/// So many loads in a row may give way to a newer save. The next is finished, or a busy job would never show.
const MOST_RESTARTS: u32 = 3;

struct Playlist<'a> {
    feed: &'a Feed,
    catalog: Catalog,
    wake: Sender<Request>,
    shown: Option<Shown>,
    loading: Option<Loading>,
    /// Models from pipes, which cannot be read twice.
    kept: HashMap<PathBuf, Arc<Model>>,
}

/// A model's place in the list. If its file has gone, the index is that of the next.
#[derive(Clone)]
struct Entry {
    index: usize,
    path: PathBuf,
}

struct Shown {
    entry: Entry,
    watch: Watch,
    since: Instant,
}

struct Loading {
    entry: Entry,
    job: Job,
    /// Which way to go on if it fails; 0 for a new version of the model on show.
    direction: isize,
    restarts: u32,
    /// How many were passed over on the way here, and what was wrong with the last.
    passed: (usize, Option<String>),
}

pub(super) fn serve(feed: &Feed, catalog: Catalog, requests: &Receiver<Request>, wake: Sender<Request>) -> Served {
    let mut list = Playlist { feed, catalog, wake, shown: None, loading: None, kept: HashMap::new() };
    list.load(Entry { index: 0, path: list.catalog.paths()[0].clone() }, 1, (0, None));
    let mut polled = Instant::now();
    loop {
        let is_watching =
            list.catalog.has_folders() || list.shown.as_ref().is_some_and(|shown| shown.watch.has_files());
        let is_idle = list.loading.is_none() && list.feed.dwell.is_none() && !is_watching;
        let steps = gather(requests, if is_idle { Duration::MAX } else { POLL });
        list.browse(steps.map(|request| if let Request::Step(steps) = request { steps } else { 0 }).sum());
        list.finish_loading()?;
        if polled.elapsed() >= POLL {
            list.poll();
            polled = Instant::now();
        }
    }
}

impl Playlist<'_> {
    fn browse(&mut self, steps: isize) {
        let from =
            self.loading.as_ref().map(|loading| &loading.entry).or(self.shown.as_ref().map(|shown| &shown.entry));
        let is_move =
            |(from, to): &(&Entry, Entry)| steps != 0 && (to.path != from.path || self.catalog.paths().len() > 1);
        if let Some((_, to)) = from.and_then(|from| Some((from, self.after(from, steps)?))).filter(is_move) {
            self.load(to, steps.signum(), (0, None));
        }
    }

    fn after(&self, entry: &Entry, steps: isize) -> Option<Entry> {
        let paths = self.catalog.paths();
        let has_gone = paths.get(entry.index) != Some(&entry.path);
        let index = (entry.index as isize + steps - isize::from(has_gone && steps > 0))
            .checked_rem_euclid(paths.len() as isize)? as usize;
        Some(Entry { index, path: paths[index].clone() })
    }

    /// Cancels any load under way.
    fn load(&mut self, entry: Entry, direction: isize, passed: (usize, Option<String>)) {
        let restarts = self
            .loading
            .take()
            .filter(|before| before.entry.path == entry.path)
            .map_or(0, |before| before.restarts + 1);
        let job = Job::start(&entry.path, self.kept.get(&entry.path).cloned(), &self.feed.options, self.wake.clone());
        self.loading = Some(Loading { entry, job, direction, restarts, passed });
    }

    fn poll(&mut self) {
        self.follow_folders();
        if let Some(Loading { entry, job, direction, restarts, passed }) = &self.loading {
            job.describe().into_iter().for_each(|progress| self.feed.tell(News::Message(progress)));
            if *restarts < MOST_RESTARTS && job.is_outdated() {
                self.load(entry.clone(), *direction, passed.clone());
            }
        } else if let Some(shown) = &mut self.shown {
            if self.feed.dwell.is_some_and(|dwell| shown.since.elapsed() >= dwell) {
                shown.since = Instant::now();
                self.browse(1);
            } else if shown.watch.was_saved() {
                let entry = shown.entry.clone();
                self.load(entry, 0, (0, None));
            }
        }
    }

    fn follow_folders(&mut self) {
        if !self.catalog.refresh() {
            return;
        }
        let paths = self.catalog.paths();
        for entry in self
            .shown
            .iter_mut()
            .map(|shown| &mut shown.entry)
            .chain(self.loading.iter_mut().map(|loading| &mut loading.entry))
        {
            entry.index = paths.iter().position(|path| *path == entry.path).unwrap_or(entry.index.min(paths.len()));
        }
        let Some(Shown { entry, .. }) = &self.shown else { return };
        let has_gone = paths.get(entry.index) != Some(&entry.path);
        self.feed.tell(News::Position(Position {
            index: entry.index.min(paths.len().saturating_sub(1)),
            count: paths.len(),
        }));
        if paths.is_empty() {
            self.feed.tell(News::Message(brief(self.catalog.emptiness())));
        } else if has_gone && self.loading.is_none() {
            self.browse(if entry.index < paths.len() { 1 } else { -1 });
        }
    }

    /// Fails if the whole list has been tried, and nothing is on show.
    fn finish_loading(&mut self) -> Result<(), LoadError> {
        let Some(outcome) = self.loading.as_ref().and_then(|loading| loading.job.outcome()) else { return Ok(()) };
        let Some(loading) = self.loading.take() else { return Ok(()) };
        let outcome = outcome.and_then(|model| {
            if loading.direction == 0 { self.renew(model, &loading) } else { self.show(model, &loading) }
        });
        let Err(error) = outcome else { return Ok(()) };
        let passed = loading.passed.0 + 1;
        let is_new = |next: &Entry| {
            passed < self.catalog.paths().len()
                && self.shown.as_ref().is_none_or(|shown| shown.entry.index != next.index)
        };
        let next = self.after(&loading.entry, loading.direction).filter(|next| loading.direction != 0 && is_new(next));
        if next.is_none() && self.shown.is_none() {
            return Err(error);
        }
        if loading.direction != 0 {
            self.feed.notifier.report(&error);
        }
        match next {
            Some(next) => self.load(next, loading.direction, (passed, Some(brief(error)))),
            None => self.feed.tell(News::Message(brief(error))),
        }
        Ok(())
    }

    fn show(&mut self, model: Arc<Model>, Loading { entry, job, passed, .. }: &Loading) -> Result<(), LoadError> {
        let (feed, count) = (self.feed, self.catalog.paths().len());
        let mut viewer = feed.picture.viewer(model.clone(), feed.glyphs);
        let lack = match feed.picture.choose_by_name(&mut viewer) {
            Err(error) if count == 1 && !self.catalog.has_folders() => return Err(error),
            chosen => chosen.err().map(|error| error.to_string()),
        };
        viewer.subject();
        if self.shown.is_none() {
            model
                .warning()
                .inspect(|warning| feed.notifier.report(format_args!("warning: {}: {warning}", model.name())));
        }
        let watch = job.watch(&model);
        if !watch.has_files() {
            self.kept.insert(entry.path.clone(), model);
        }
        self.shown = Some(Shown { entry: entry.clone(), watch, since: Instant::now() });
        feed.tell(News::Model(viewer.into(), Position { index: entry.index, count }));
        passed.1.clone().or(lack).into_iter().for_each(|message| feed.tell(News::Message(message)));
        Ok(())
    }

    fn renew(&mut self, model: Arc<Model>, loading: &Loading) -> Result<(), LoadError> {
        let Some(shown) = &mut self.shown else { return Ok(()) };
        shown.watch.give_way_to(loading.job.watch(&model))?;
        self.feed.tell(News::Version(model));
        Ok(())
    }
}
