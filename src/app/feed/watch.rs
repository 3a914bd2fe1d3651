//! Noticing that a model's files have been saved.

use std::path::PathBuf;
use std::time::Duration;

use super::file_version::FileVersion;
use crate::model::{LoadError, Model};

/// A changed file is read once it has stayed the same for this long.
const SETTLE: Duration = Duration::from_millis(60);

pub(super) struct Watch {
    /// The model's own file and then its side files, each as it was when last read. None for a pipe.
    files: Vec<(PathBuf, Option<FileVersion>)>,
    has_edges: bool,
    has_its_end: bool,
}

impl Watch {
    pub fn new(own: Option<(PathBuf, FileVersion)>, model: &Model) -> Self {
        let side_files = model.facts.side_files.iter().map(|path| (path.clone(), FileVersion::of(path)));
        let files =
            own.map_or(Vec::new(), |(path, version)| [(path, Some(version))].into_iter().chain(side_files).collect());
        Self { files, has_edges: model.counts().edges > 0, has_its_end: !model.facts.cut_short }
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// True once for each save.
    pub fn was_saved(&mut self) -> bool {
        let look = || Vec::from_iter(self.files.iter().map(|(path, _)| FileVersion::of(path)));
        let versions = look();
        if versions.first().is_none_or(Option::is_none) || versions.iter().eq(self.files.iter().map(|file| &file.1)) {
            return false;
        }
        std::thread::sleep(SETTLE);
        let has_settled = look() == versions;
        if has_settled {
            self.files.iter_mut().zip(versions).for_each(|(file, version)| file.1 = version);
        }
        has_settled
    }

    /// Becomes the watch on the next version, unless that is still being written: it can then be valid as far as it
    /// goes, but lacks what the last version had.
    pub fn give_way_to(&mut self, next: Self) -> Result<(), LoadError> {
        if self.has_edges && !next.has_edges || self.has_its_end && !next.has_its_end {
            let path = self.files.first().map_or("".as_ref(), |file| file.0.as_path());
            return Err(LoadError::invalid("the file is cut off, or still being written").in_file(path));
        }
        *self = next;
        Ok(())
    }
}
