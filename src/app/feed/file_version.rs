//! Telling one version of a file from the next without reading it.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// It differs after a file has been written, or has been replaced by one of the same size and modification time.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FileVersion {
    inode: u64,
    length: u64,
    pub modified: SystemTime,
    /// The time of the last change to the content, the name or the attributes: Unix's `ctime`.
    pub changed: SystemTime,
}

impl FileVersion {
    /// Only a regular file has a version.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        let since_epoch = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
        Some(Self {
            inode: file.ino(),
            length: file.len(),
            modified: file.modified().ok()?,
            changed: SystemTime::UNIX_EPOCH.checked_add(since_epoch)?,
        })
    }

    /// Whether the file seems to have been renamed after its last write. A write sets both times at once.
    ///
    /// A `chmod` has the same effect on the times, so the file must also be another than the `previous` one, if any.
    /// This misses a rename in the same clock tick as the write, which `Renames` makes up for.
    pub fn was_renamed_over(self, previous: Option<Self>) -> bool {
        self.changed > self.modified && previous.is_none_or(|previous| self.replaces(previous))
    }

    /// Whether this is another file than `earlier`, so that whoever has that one open can still read it whole.
    pub fn replaces(self, earlier: Self) -> bool {
        self.inode != earlier.inode
    }
}
