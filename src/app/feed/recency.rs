//! Finding the newest file of a list: the last one to have appeared or to have been overwritten.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use super::file_version::FileVersion;
use crate::app::catalog::Entry;

/// Overwriting a file does not change its folder, so the files are checked in turn. This many take about a
/// millisecond on a local disk, and go round 10,000 files in four seconds.
const FILES_PER_POLL: usize = 500;

#[derive(Default)]
pub(super) struct Recency {
    files: HashMap<PathBuf, LastWrite>,
    /// The index of the entry that the next poll starts at.
    next_index: usize,
}

#[derive(Clone, Copy)]
struct LastWrite {
    modified: Option<SystemTime>,
    /// It is `None` if the file has not changed since it was first seen.
    overwritten_at: Option<Instant>,
}

impl Recency {
    /// Checks the next few files. Returns whether any has been overwritten.
    pub fn poll(&mut self, entries: &[Entry]) -> bool {
        let start = if self.next_index < entries.len() { self.next_index } else { 0 };
        self.next_index = entries.len().min(start + FILES_PER_POLL);
        self.check(&entries[start..self.next_index])
    }

    /// Returns whether any of `entries` has been overwritten since it was last checked.
    pub fn check(&mut self, entries: &[Entry]) -> bool {
        let mut has_changed = false;
        for entry in entries {
            let modified = modification_time(entry);
            let known = self.files.entry(entry.path.clone()).or_insert(LastWrite { modified, overwritten_at: None });
            if let Some(time) = modified.filter(|_| modified != known.modified) {
                // The write may have been noticed late, and must not overtake a file that has appeared since.
                let overwritten_at = Instant::now().checked_sub(time.elapsed().unwrap_or_default());
                *known = LastWrite { modified, overwritten_at };
                has_changed = true;
            }
        }
        has_changed
    }

    /// Among files that have not changed, the modification time decides, and then the order of the list.
    pub fn newest_index(&mut self, entries: &[Entry]) -> Option<usize> {
        self.keep_only(entries);
        let has_certain_models = entries.iter().any(|entry| !entry.has_ambiguous_extension());
        let is_in_subfolder = |entry: &Entry| entry.name.contains('/');
        let has_subfolders = entries.iter().any(is_in_subfolder);
        (0..entries.len()).max_by_key(|&index| {
            let entry = &entries[index];
            let LastWrite { modified, overwritten_at } = self.files[&entry.path];
            // A job appends to its log all the time, which must not take the place of its models.
            let is_beside_models = has_certain_models || (has_subfolders && !is_in_subfolder(entry));
            let is_log = entry.has_ambiguous_extension() && is_beside_models;
            (entry.appeared_at.max(overwritten_at.filter(|_| !is_log)), !is_log, modified)
        })
    }

    /// Forgets the files that have gone, and takes note of the new ones.
    fn keep_only(&mut self, entries: &[Entry]) {
        let last_write = |entry: &Entry| {
            let first_sight = || LastWrite { modified: modification_time(entry), overwritten_at: None };
            self.files.get(&entry.path).copied().unwrap_or_else(first_sight)
        };
        self.files = entries.iter().map(|entry| (entry.path.clone(), last_write(entry))).collect();
    }
}

fn modification_time(entry: &Entry) -> Option<SystemTime> {
    FileVersion::of(&entry.path).map(|version| version.modified)
}
