//! The few frames of a sequence that are kept in memory.

use std::collections::VecDeque;
use std::path::Path;

use crate::app::catalog::Entry;
use crate::app::feed::context::Context;
use crate::app::feed::job::Outcome;
use crate::app::feed::watched_file::WatchedFile;

// Half of the frames are read ahead, and the rest allow stepping back. A million vertices take under 100 MB.
const MAX_FRAMES: usize = 8;
const MAX_VERTICES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Cache {
    /// The least recently used comes first.
    files: VecDeque<WatchedFile>,
}

impl Cache {
    pub fn get(&self, path: &Path) -> Option<&WatchedFile> {
        self.files.iter().find(|file| file.path() == path)
    }

    pub fn get_mut(&mut self, path: &Path) -> Option<&mut WatchedFile> {
        self.files.iter_mut().find(|file| file.path() == path)
    }

    /// The file of `entry`, which is added if it is not there.
    pub fn file(&mut self, entry: &Entry, context: &mut Context) -> &mut WatchedFile {
        match self.remove(&entry.path) {
            Some(file) => self.files.push_back(file),
            None => self.insert(WatchedFile::new(entry, context)),
        }
        self.files.back_mut().expect("a file has just been added")
    }

    /// Drops old frames to make room.
    pub fn insert(&mut self, file: WatchedFile) {
        self.remove(file.path());
        while self.files.len() >= MAX_FRAMES || self.files.len() > 1 && self.is_full() {
            self.files.pop_front();
        }
        self.files.push_back(file);
    }

    pub fn remove(&mut self, path: &Path) -> Option<WatchedFile> {
        let index = self.files.iter().position(|file| file.path() == path)?;
        self.files.remove(index)
    }

    /// Blocks until one of `entries` has loaded. If none does, it returns the last error.
    pub fn first_good<'a>(
        &mut self,
        entries: impl Iterator<Item = &'a Entry>,
        context: &mut Context,
    ) -> Option<Outcome> {
        let mut outcome = None;
        for entry in entries {
            if outcome.insert(self.file(entry, context).wait(context)).is_ok() {
                break;
            }
        }
        outcome
    }

    /// How many frames may be read ahead of the one on show.
    pub fn room_to_read_ahead(&self) -> usize {
        if self.is_full() { 0 } else { MAX_FRAMES / 2 }
    }

    fn is_full(&self) -> bool {
        let models = self.files.iter().filter_map(WatchedFile::model);
        models.map(|model| model.counts().vertices).sum::<usize>() > MAX_VERTICES
    }
}
