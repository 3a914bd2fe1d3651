//! The policy for a list of models, of which one is on show at a time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::context::{Context, Mode, Policy};
use super::messages::{Activity, News, Opening, Position, Request};
use super::newest::{Arrival, Newest};
use super::recency::Recency;
use super::watched_file::WatchedFile;
use crate::app::catalog::{Catalog, Entry};
use crate::model::LoadError;

#[derive(Default)]
pub(super) struct Playlist {
    shown: Option<Slot>,
    shown_at: Option<Instant>,
    /// The model that is to replace the one on show.
    wanted: Option<Wanted>,
    /// While the list follows its newest file: that file, and its loader.
    following: Option<(Option<Entry>, Newest)>,
    recency: Recency,
    /// The models that came from pipes, which cannot be read twice.
    piped: HashMap<PathBuf, WatchedFile>,
}

/// A file and its place in the list. If the file has gone, the index is that of the one that came after it.
struct Slot {
    index: usize,
    file: WatchedFile,
}

struct Wanted {
    slot: Slot,
    /// Which way to go on through the list if the file cannot be loaded: 1 or -1.
    direction: isize,
    /// The errors of the files that were passed over on the way here.
    skipped: Vec<LoadError>,
}

impl Playlist {
    /// The catalog must have at least one entry.
    pub fn open(catalog: &Catalog, context: &mut Context) -> Self {
        let mut playlist = Self::default();
        if context.options.mode == Mode::Watch {
            // If the newest file is broken, the ones before it are tried.
            let newest = playlist.recency.newest_index(catalog.entries()).unwrap_or(0);
            playlist.want(newest, -1, Vec::new(), catalog, context);
            playlist.start_following(catalog);
        } else {
            playlist.want(0, 1, Vec::new(), catalog, context);
        }
        playlist
    }

    /// Starts to load the model at `index`, and cancels any other load.
    fn want(
        &mut self,
        index: usize,
        direction: isize,
        skipped: Vec<LoadError>,
        catalog: &Catalog,
        context: &mut Context,
    ) {
        let entry = &catalog.entries()[index];
        let mut file = self.piped.remove(&entry.path).unwrap_or_else(|| WatchedFile::new(entry, context));
        // An export waits for the whole model, and a comparison of a sample would mislead.
        file.wants_preview = context.options.mode != Mode::Export && context.options.reference.is_none();
        let cancelled = self.wanted.replace(Wanted { slot: Slot { index, file }, direction, skipped });
        if let Some(cancelled) = cancelled {
            self.keep_if_piped(cancelled.slot.file);
        }
    }

    fn keep_if_piped(&mut self, file: WatchedFile) {
        if file.entry.is_pipe() {
            self.piped.insert(file.path().to_owned(), file);
        }
    }

    fn step(&mut self, steps: isize, catalog: &Catalog, context: &mut Context) {
        if let Some(index) = self.present().and_then(|from| from.index_after(steps, catalog)) {
            self.go_to(index, steps.signum(), catalog, context);
        }
    }

    /// The model that is on show, or that is about to be.
    fn present(&self) -> Option<&Slot> {
        self.wanted.as_ref().map(|wanted| &wanted.slot).or(self.shown.as_ref())
    }

    fn go_to(&mut self, index: usize, direction: isize, catalog: &Catalog, context: &mut Context) {
        let is_there = |slot: &Slot| slot.index == index && !slot.has_gone(catalog);
        if self.shown.as_ref().is_some_and(is_there) {
            if let Some(cancelled) = self.wanted.take() {
                self.keep_if_piped(cancelled.slot.file);
            }
        } else if !self.present().is_some_and(is_there) {
            self.want(index, direction, Vec::new(), catalog, context);
        }
    }

    fn start_following(&mut self, catalog: &Catalog) {
        let loader = Newest::after(self.present().map(|slot| slot.file.path().to_owned()));
        self.following = Some((None, loader));
        self.find_newest(catalog);
    }

    fn find_newest(&mut self, catalog: &Catalog) {
        if let Some((newest, _)) = &mut self.following {
            *newest = self.recency.newest_index(catalog.entries()).map(|index| catalog.entries()[index].clone());
        }
    }

    fn show(&mut self, slot: Slot, skipped: Option<LoadError>, catalog: &Catalog, context: &mut Context) {
        let Some(model) = slot.file.model().or(slot.file.preview()).cloned() else { return };
        let position = Position { index: slot.index, count: catalog.entries().len() };
        let warnings = slot.file.warning().into_iter().collect();
        let names = if self.shown.is_none() { catalog.names() } else { Default::default() };
        context.post(News::Opened(Opening { position, names, warnings, skipped, ..Opening::of(model) }));
        self.shown_at = Some(Instant::now());
        if let Some(previous) = self.shown.replace(slot) {
            self.keep_if_piped(previous.file);
        }
    }

    /// Fails if the whole list has been tried, and nothing is on show.
    fn update_wanted(&mut self, catalog: &Catalog, context: &mut Context) -> Result<(), LoadError> {
        while let Some(wanted) = &mut self.wanted {
            let file = &mut wanted.slot.file;
            let Some(outcome) = file.update(context).or(file.outcome()).or(file.preview().cloned().map(Ok)) else {
                break;
            };
            let Some(Wanted { slot, direction, mut skipped }) = self.wanted.take() else { break };
            let Err(error) = outcome else {
                self.show(slot, skipped.pop(), catalog, context);
                break;
            };
            let has_tried_all = skipped.len() + 1 >= catalog.entries().len();
            let is_on_show = |index: usize| self.shown.as_ref().is_some_and(|shown| shown.index == index);
            let next = slot.index_after(direction, catalog).filter(|&next| !has_tried_all && !is_on_show(next));
            self.keep_if_piped(slot.file);
            if next.is_none() && self.shown.is_none() {
                return Err(error);
            }
            context.post(News::Skipped(error.clone()));
            if let Some(next) = next {
                skipped.push(error);
                self.want(next, direction, skipped, catalog, context);
            }
        }
        Ok(())
    }

    fn update_following(&mut self, catalog: &Catalog, context: &mut Context) {
        let Some((newest, loader)) = &mut self.following else { return };
        match loader.update(newest.as_ref(), context) {
            Some(Arrival::Loaded(file)) => {
                if let Some(index) = index_of(file.path(), catalog) {
                    self.show(Slot { index, file: *file }, None, catalog, context);
                }
            }
            Some(Arrival::Failed(_, error)) => context.post(News::NotReplaced(error)),
            None => {}
        }
    }
}

impl Policy for Playlist {
    fn handle(&mut self, request: Request, catalog: &Catalog, context: &mut Context) {
        match request {
            Request::Step(steps) => self.step(steps, catalog, context),
            Request::Open(index) if index < catalog.entries().len() => self.go_to(index, 1, catalog, context),
            Request::FollowNewest(true) => {
                self.recency.check(catalog.entries());
                self.start_following(catalog);
            }
            Request::FollowNewest(false) => self.following = None,
            Request::Open(_)
            | Request::Frame { .. }
            | Request::CheckHealth(_)
            | Request::Field(_)
            | Request::Geometry(_)
            | Request::Wake => {}
        }
    }

    fn list_changed(&mut self, catalog: &Catalog, context: &mut Context) {
        let count = catalog.entries().len();
        for slot in self.shown.iter_mut().chain(self.wanted.iter_mut().map(|wanted| &mut wanted.slot)) {
            slot.index = index_of(slot.file.path(), catalog).unwrap_or(slot.index.min(count));
        }
        self.find_newest(catalog);
        let Some(shown) = &self.shown else { return };
        context.post(News::Listed(catalog.names()));
        context.post(News::Moved(Position { index: shown.index.min(count.saturating_sub(1)), count }));
        if count == 0 {
            context.post(News::NotReplaced(catalog.empty_error()));
        } else if shown.has_gone(catalog) && self.wanted.is_none() && self.following.is_none() {
            self.step(if shown.index < count { 1 } else { -1 }, catalog, context);
        }
    }

    fn poll(&mut self, catalog: &Catalog, context: &mut Context) {
        if let Some(shown) = &mut self.shown {
            shown.file.poll(context);
        }
        if let Some((_, loader)) = &mut self.following {
            loader.poll(context);
            if self.recency.poll(catalog.entries()) {
                self.find_newest(catalog);
            }
        }
        let slide = self.shown_at.zip(context.options.slide_duration);
        if slide.is_some_and(|(shown_at, duration)| shown_at.elapsed() >= duration) && self.wanted.is_none() {
            self.shown_at = Some(Instant::now());
            if self.following.is_none() {
                self.step(1, catalog, context);
            }
        }
    }

    fn update(&mut self, catalog: &Catalog, context: &mut Context) -> Result<(), LoadError> {
        self.update_wanted(catalog, context)?;
        if self.wanted.is_some() {
            return Ok(());
        }
        self.update_following(catalog, context);
        let shows_preview = self.shown.as_ref().is_some_and(|shown| shown.file.is_on_first_load());
        match self.shown.as_mut().and_then(|shown| shown.file.update(context)) {
            Some(Ok(model)) if shows_preview => context.post(News::PreviewReplaced(model)),
            Some(Ok(model)) => context.post(News::Reloaded(model)),
            Some(Err(error)) => context.post(News::NotReplaced(error)),
            None => {}
        }
        Ok(())
    }

    fn activity(&self) -> Option<Activity> {
        let wanted = self.wanted.as_ref().and_then(|wanted| wanted.slot.file.activity());
        let newest = || self.following.as_ref().and_then(|(_, loader)| loader.activity());
        wanted.or_else(newest).or_else(|| self.shown.as_ref()?.file.activity())
    }

    fn needs_polling(&self, context: &Context) -> bool {
        context.options.slide_duration.is_some()
            || self.shown.as_ref().is_some_and(|shown| shown.file.is_regular_file())
    }
}

impl Slot {
    fn has_gone(&self, catalog: &Catalog) -> bool {
        catalog.entries().get(self.index).is_none_or(|entry| entry.path != self.file.path())
    }

    /// Wraps round at the ends of the list. It is `None` if the list is empty.
    fn index_after(&self, steps: isize, catalog: &Catalog) -> Option<usize> {
        let is_already_one_on = steps > 0 && self.has_gone(catalog);
        let index = self.index as isize + steps - isize::from(is_already_one_on);
        index.checked_rem_euclid(catalog.entries().len() as isize).map(|index| index as usize)
    }
}

fn index_of(path: &Path, catalog: &Catalog) -> Option<usize> {
    catalog.entries().iter().position(|entry| entry.path == path)
}
