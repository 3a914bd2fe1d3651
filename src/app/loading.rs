//! From a name on the command line to a model.

use std::io::{self, IsTerminal};
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::catalog::Entry;
use super::{convert, memory};
use crate::formats::{LoadOptions, Progress};
use crate::model::{LoadError, LoadErrorKind, Model};

/// How long a pipe is given to deliver its first bytes, since the program that writes to it starts when we do.
const PIPE_PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// Loads the entry's file or, where there is none, the built-in scene of that name.
pub(super) fn load(entry: &Entry, options: &LoadOptions, progress: &Progress) -> Result<Model, LoadError> {
    let path = &entry.path;
    memory::set_model_name(entry.name.clone());
    if let Some(step) = &entry.step {
        let options = LoadOptions { time: Some(step.time), ..options.clone() };
        return Model::load_with_progress(&step.series, &entry.name, &options, progress);
    }
    if path.as_os_str().is_empty() {
        return Model::built_in(&entry.name);
    }
    if path.as_os_str() == "-" {
        if io::stdin().is_terminal() {
            return Err(LoadError::new(LoadErrorKind::Io, "standard input is the terminal: pipe a model into it"));
        }
        return Model::from_reader(io::stdin().lock(), "standard input", options, progress);
    }
    if let Some(converter) = convert::converter_for(path) {
        return convert::load(converter, path, &entry.name, options, progress);
    }
    let scene_name = path.to_str().filter(|name| !name.contains(['.', '/']));
    match (Model::load_with_progress(path, &entry.name, options, progress), scene_name) {
        (Err(error), Some(name)) if error.kind() == LoadErrorKind::NotFound => Model::built_in(name),
        (Err(error), Some(name)) if path.is_dir() => Model::built_in(name).map_err(|_| error),
        (loaded, _) => loaded,
    }
}

/// The error with only its file's name, for the status bar, which has no room for the folder.
pub(super) fn without_folder(error: LoadError) -> String {
    match error.path().and_then(Path::file_name).map(ToOwned::to_owned) {
        Some(name) => error.in_file(name.as_ref()).to_string(),
        None => error.to_string(),
    }
}

/// For when no model is named: a hint, if data is waiting on standard input.
pub(super) fn unread_input_hint() -> Option<&'static str> {
    let input = io::stdin();
    if input.is_terminal() {
        return None;
    }
    let _ = poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&PIPE_PATIENCE));
    let has_data = rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0);
    has_data.then_some("to show piped data, name it with a dash: wirebird -")
}
