//! Why a command failed, and how that is reported.

use std::io::{self, Write};

use crate::model::LoadError;
use crate::text::printable;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Load(#[from] LoadError),
    /// What could not be written or used, and why.
    #[error("{0}: {1}")]
    Io(String, io::Error),
    #[error("{0}")]
    Usage(String),
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic once the terminal is gone.
pub(crate) fn say(message: impl ToString) {
    let _ = writeln!(io::stderr(), "wirebird: {}", printable(&message.to_string()));
}
