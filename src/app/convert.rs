//! Opens a model through a program that the user has named for its extension, with `--convert` or in a file.

mod command;
mod config;
mod conversion;
mod supervisor;
mod workspace;

use std::path::Path;
use std::sync::OnceLock;

pub(super) use command::Converter;
use conversion::Conversion;
pub(super) use conversion::end_all;
pub(super) use supervisor::run_if_supervisor;

use crate::formats::{LoadOptions, Progress};
use crate::model::{LoadError, Model};
use crate::text::quoted;

/// The converters of the command line, and then those of the user's file.
static CONVERTERS: OnceLock<[Vec<Converter>; 2]> = OnceLock::new();

/// Sets the converters for the rest of the process: those of `flags`, and those of the user's file.
pub(super) fn configure(flags: &[Converter]) -> Result<(), LoadError> {
    let defaults = config::read()?;
    CONVERTERS.get_or_init(|| [flags.to_vec(), defaults]);
    Ok(())
}

/// Returns the converter for the file at `path`. A flag comes before the user's file. Within each, the longest
/// extension wins, and then the last.
pub(super) fn converter_for(path: &Path) -> Option<&'static Converter> {
    CONVERTERS.get()?.iter().find_map(|converters| {
        let matching = converters.iter().filter(|converter| converter.applies_to(path));
        matching.max_by_key(|converter| converter.extension.len())
    })
}

/// Runs `converter` on the file at `path`, and reads its result as a model called `name`.
pub(super) fn load(
    converter: &Converter,
    path: &Path,
    name: &str,
    options: &LoadOptions,
    progress: &Progress,
) -> Result<Model, LoadError> {
    let load = || {
        // A missing file gets the usual error, by which `--watch` knows to wait for it.
        path.metadata()?;
        // An absolute path cannot be taken for an option.
        let conversion = Conversion::start(&converter.command, &std::path::absolute(path)?)?;
        let result = conversion.wait(progress)?;
        Model::load_converted(&result, path, name, options, progress).map_err(|error| {
            // The error is wrapped so that its line number is not taken for one of the source.
            let program = quoted(converter.command.program());
            LoadError::new(error.kind(), format!("in the result of {program}: {error}"))
        })
    };
    load().map_err(|error| error.in_file(path))
}
