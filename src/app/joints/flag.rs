//! The `--joints` flag, and whether it names a file or a stream.

use std::io::{self, IsTerminal};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::app::failure::Failure;

#[derive(Debug, Args)]
pub(crate) struct JointsFlag {
    /// Play a table of a robot's joint values as a clip; the player follows - or a FIFO live
    #[arg(id = "joints", long = "joints", value_name = "FILE", help_heading = "Input", requires = "models")]
    path: Option<PathBuf>,
}

impl JointsFlag {
    /// The table's path, if it is a file.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !is_stream(path))
    }

    /// The table's path, if it is `-` or a FIFO.
    pub fn stream(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| is_stream(path))
    }

    /// Fails if the table is a stream, which only the player can follow.
    pub fn check_is_not_live(&self) -> Result<(), Failure> {
        let cause = "--joints needs a file here: only the player can follow a pipe";
        self.stream().map_or(Ok(()), |_| Err(Failure::Usage(cause.into())))
    }

    /// Fails if the table is standard input, and that is the terminal or one of `models`.
    pub fn check_standard_input<'a>(&self, mut models: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
        if !self.path.as_deref().is_some_and(is_standard_input) {
            return Ok(());
        }
        if models.any(|model| is_standard_input(model)) {
            return Err(Failure::Usage("standard input cannot be both a model and the joint values".into()));
        }
        if io::stdin().is_terminal() {
            return Err(Failure::Usage("standard input is the terminal: pipe joint values into --joints -".into()));
        }
        Ok(())
    }
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn is_stream(path: &Path) -> bool {
    is_standard_input(path) || path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo())
}
