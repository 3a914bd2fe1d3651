//! Keeping up with a job that writes one file after another.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::context::Context;
use super::messages::Activity;
use super::watched_file::WatchedFile;
use crate::app::catalog::Entry;
use crate::model::LoadError;

/// How long a file that is still being written is waited for, once a newer one has appeared. It is longer than a file
/// takes to settle, or nothing would ever be shown of a job that writes several files a second.
const PATIENCE: Duration = Duration::from_secs(2);

/// Loads the newest file each time that changes.
pub(super) struct Newest {
    /// The file that is on its way. One that failed stays here, in case it is repaired.
    file: Option<WatchedFile>,
    superseded_at: Option<Instant>,
    /// The last file that was handed over.
    delivered: Option<PathBuf>,
}

pub(super) enum Arrival {
    Loaded(Box<WatchedFile>),
    Failed(PathBuf, LoadError),
}

impl Newest {
    /// `known` is a file that the caller has already.
    pub fn after(known: Option<PathBuf>) -> Self {
        Self { file: None, superseded_at: None, delivered: known }
    }

    pub fn poll(&mut self, context: &mut Context) {
        if let Some(file) = &mut self.file {
            file.poll(context);
        }
    }

    pub fn update(&mut self, newest: Option<&Entry>, context: &mut Context) -> Option<Arrival> {
        if self.file.as_ref().map(WatchedFile::path) != newest.map(|entry| entry.path.as_path()) && self.can_move_on() {
            let wanted = newest.filter(|entry| Some(&entry.path) != self.delivered.as_ref());
            self.file = wanted.map(|entry| WatchedFile::new(entry, context));
            self.superseded_at = None;
        }
        let file = self.file.as_mut()?;
        match file.update(context)? {
            Ok(_) => {
                self.delivered = Some(file.path().to_owned());
                self.file.take().map(|file| Arrival::Loaded(file.into()))
            }
            Err(error) => Some(Arrival::Failed(file.path().to_owned(), error)),
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        self.file.as_ref()?.activity()
    }

    fn can_move_on(&mut self) -> bool {
        match self.activity() {
            None => true,
            Some(Activity::BeingWritten { .. }) => {
                self.superseded_at.get_or_insert(Instant::now()).elapsed() > PATIENCE
            }
            Some(_) => false,
        }
    }
}
