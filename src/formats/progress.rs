//! How far a load has got, for another thread to show or cancel.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::model::Model;

/// The share of a load that reading the file counts for. Building the mesh takes the rest, roughly.
#[cfg(feature = "cli")]
const READING_PERCENT: u64 = 80;

#[derive(Default)]
pub(crate) struct Progress {
    bytes_read: AtomicU64,
    /// Zero if it is not known, as for a pipe.
    length: AtomicU64,
    is_cancelled: AtomicBool,
    on_preview: Option<Box<dyn Fn(Model) + Send + Sync>>,
}

#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Completion {
    Percent(u64),
    /// The bytes that have come of a stream whose length is not known.
    Bytes(u64),
}

impl Progress {
    /// Asks for a preview. A reader that can make one passes it to `on_preview`, and then reads the whole file.
    #[cfg(feature = "cli")]
    pub fn with_preview(on_preview: impl Fn(Model) + Send + Sync + 'static) -> Self {
        Self { on_preview: Some(Box::new(on_preview)), ..Self::default() }
    }

    pub(super) fn wants_preview(&self) -> bool {
        self.on_preview.is_some()
    }

    pub(super) fn post_preview(&self, preview: Model) {
        if let Some(on_preview) = &self.on_preview {
            on_preview(preview);
        }
    }

    /// Returns a reader that counts its bytes here, and fails once the load is cancelled.
    pub fn track<R: Read>(&self, reader: R, length: Option<u64>) -> impl Read + use<'_, R> {
        self.bytes_read.store(0, Relaxed);
        self.length.store(length.unwrap_or(0), Relaxed);
        Tracked { reader, progress: self }
    }

    /// Returns how much of the file has been read, from 0 to 1, if its length is known.
    pub(super) fn share_read(&self) -> Option<f64> {
        let length = self.length.load(Relaxed);
        (length > 0).then(|| self.bytes_read.load(Relaxed) as f64 / length as f64)
    }

    /// Makes the load fail at its next read.
    #[cfg(feature = "cli")]
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    #[cfg(feature = "cli")]
    pub fn completion(&self) -> Completion {
        let bytes_read = self.bytes_read.load(Relaxed);
        match (READING_PERCENT * bytes_read).checked_div(self.length.load(Relaxed)) {
            Some(percent) => Completion::Percent(percent.min(READING_PERCENT)),
            None => Completion::Bytes(bytes_read),
        }
    }
}

#[cfg(feature = "cli")]
impl std::fmt::Display for Completion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Bytes(bytes @ ..1000) => write!(f, "{bytes} bytes"),
            Self::Bytes(bytes @ ..1_000_000) => write!(f, "{:.1} kB", bytes as f64 / 1e3),
            Self::Bytes(bytes) => write!(f, "{:.1} MB", bytes as f64 / 1e6),
        }
    }
}

struct Tracked<'a, R> {
    reader: R,
    progress: &'a Progress,
}

impl<R: Read> Read for Tracked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.is_cancelled.load(Relaxed) {
            return Err(io::Error::other("the load was cancelled"));
        }
        let count = self.reader.read(buffer)?;
        self.progress.bytes_read.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}
