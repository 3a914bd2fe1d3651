//! From a name on the command line to a model.

use std::path::Path;

use super::progress;
use crate::load::Progress;
use crate::{LoadError, LoadErrorKind, Model};

/// The file at `path` or, where there is none, the built-in scene of that name.
pub(super) fn load(path: &Path, progress: &Progress) -> Result<Model, LoadError> {
    let could_be_a_name = |name: &&str| !name.contains(['.', '/']);
    match (Model::load_with_progress(path, progress), path.to_str().filter(could_be_a_name)) {
        (Err(error), Some(name)) if error.kind() == LoadErrorKind::NotFound => Model::built_in(name),
        (Err(error), Some(name)) if path.is_dir() => Model::built_in(name).map_err(|_| error),
        (loaded, _) => loaded,
    }
}

/// Loads with a progress bar. With no model named it is the bird, whatever files are about.
pub(super) fn load_or_bird(path: Option<&Path>) -> Result<Model, LoadError> {
    let Some(path) = path else { return Model::built_in("bird") };
    let progress = Progress::default();
    progress::with_bar(&label(path), || progress.percent(), || load(path, &progress))
}

pub(super) fn label(path: &Path) -> String {
    format!("loading {}", short_name(path))
}

pub(super) fn short_name(path: &Path) -> String {
    crate::text::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
