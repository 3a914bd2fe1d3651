//! From a name on the command line to a model.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::{memory, progress, say};
use crate::formats::{LoadOptions, Progress};
use crate::model::{LoadError, LoadErrorKind, Model};
use crate::text::printable;

/// The file at `path` or, where there is none, the built-in scene of that name.
pub(super) fn load(path: &Path, options: &LoadOptions, progress: &Progress) -> Result<Model, LoadError> {
    memory::blame(short_name(path));
    if path.as_os_str() == "-" {
        if io::stdin().is_terminal() {
            return Err(LoadError::new(LoadErrorKind::Io, "standard input is the terminal: pipe a model into it"));
        }
        return Model::from_reader(io::stdin().lock(), "standard input", options, progress);
    }
    let could_be_a_name = |name: &&str| !name.contains(['.', '/']);
    match (Model::load_with_progress(path, options, progress), path.to_str().filter(could_be_a_name)) {
        (Err(error), Some(name)) if error.kind() == LoadErrorKind::NotFound => Model::built_in(name),
        (Err(error), Some(name)) if path.is_dir() => Model::built_in(name).map_err(|_| error),
        (loaded, _) => loaded,
    }
}

/// Loads with a progress bar. With no model named it is the bird, whatever files are about.
pub(super) fn load_or_bird(path: Option<&Path>, options: &LoadOptions) -> Result<Model, LoadError> {
    let Some(path) = path else { return Model::built_in("bird") };
    let progress = Progress::default();
    let model = progress::with_bar(&label(path), || progress.percent(), || load(path, options, &progress))?;
    model.warning().inspect(|warning| say(format_args!("warning: {}: {warning}", path.display())));
    Ok(model)
}

pub(super) fn label(path: &Path) -> String {
    format!("loading {}", short_name(path))
}

pub(super) fn short_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
