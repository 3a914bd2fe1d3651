use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Differs after a file has been written, or replaced by renaming, even by one of the same size and date.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FileVersion {
    inode: u64,
    length: u64,
    changed: (i64, i64),
}

impl FileVersion {
    /// Only a regular file has one.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(Self { inode: file.ino(), length: file.len(), changed: (file.ctime(), file.ctime_nsec()) })
    }
}
