//! Reads the user's converters file. Files beside a model or in the current folder are never consulted.

use std::path::PathBuf;

use super::command::Converter;
use crate::model::{LoadError, Location};

/// Returns the file's converters in order, or none if there is no file.
pub(super) fn read() -> Result<Vec<Converter>, LoadError> {
    let Some(path) = path().filter(|path| path.is_file()) else { return Ok(Vec::new()) };
    let parsed = std::fs::read(&path).map_err(LoadError::from).and_then(|bytes| parse(&bytes));
    parsed.map_err(|error| error.in_file(&path))
}

/// Follows the XDG Base Directory Specification, by which a relative path is ignored.
fn path() -> Option<PathBuf> {
    let folder = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let config = folder("XDG_CONFIG_HOME").or_else(|| Some(folder("HOME")?.join(".config")))?;
    Some(config.join("wirebird/converters"))
}

fn parse(bytes: &[u8]) -> Result<Vec<Converter>, LoadError> {
    // This removes a byte order mark, and reads UTF-16 if the mark says so.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(str::trim).zip(1..);
    lines
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
        .map(|(line, number)| line.parse().map_err(|cause| LoadError::invalid(cause).at(Location::Line(number))))
        .collect()
}
