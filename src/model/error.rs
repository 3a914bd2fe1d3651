//! Defines the error for a model that cannot be loaded or built.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::text::printable;

/// The reason why a model could not be loaded or built.
///
/// Its message gives the file, the location in the file and the cause, and contains no control codes.
#[derive(Clone, Debug)]
pub struct LoadError {
    kind: LoadErrorKind,
    path: Option<PathBuf>,
    location: Option<Location>,
    cause: Box<str>,
}

/// The category of a [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// There is no such file or built-in scene.
    NotFound,
    /// The file could not be read.
    Io,
    /// The file breaks the rules of its format, or holds nothing to draw.
    Invalid,
    /// The format, or a feature that the file needs, is not one that wirebird reads.
    Unsupported,
    /// The model exceeds one of the documented limits.
    TooLarge,
}

/// Where in a file an error was found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Location {
    Line(u64),
    Byte(u64),
}

impl LoadError {
    /// Returns the category of the error.
    pub fn kind(&self) -> LoadErrorKind {
        self.kind
    }

    /// Returns the path of the file, if the model came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns the line of a text file on which the error was found, counted from 1.
    pub fn line(&self) -> Option<u64> {
        match self.location {
            Some(Location::Line(line)) => Some(line),
            _ => None,
        }
    }

    #[cold]
    pub(crate) fn new(kind: LoadErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, path: None, location: None, cause: printable(&cause.to_string()).into() }
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::Invalid, cause)
    }

    pub(crate) fn unsupported(cause: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::Unsupported, cause)
    }

    pub(crate) fn too_large(cause: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::TooLarge, cause)
    }

    pub(crate) fn no_such_vertex(index: impl fmt::Display, vertices: u64) -> Self {
        Self::invalid(format!("index {index} is out of range: the mesh has {vertices} vertices, from 0"))
    }

    /// Records where the error is. A location that was recorded earlier is kept, because it is more precise.
    pub(crate) fn at(mut self, location: Location) -> Self {
        self.location.get_or_insert(location);
        self
    }

    /// Prefixes the cause with the item in the file that it concerns.
    pub(crate) fn context(mut self, subject: impl fmt::Display) -> Self {
        self.cause = format!("{subject}: {}", self.cause).into();
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path = Some(path.to_owned());
        self
    }
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        // A decompressing reader can only return an `io::Error`, so it wraps its own `LoadError` in one.
        error.downcast().unwrap_or_else(|error| {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            Self::new(if is_missing { LoadErrorKind::NotFound } else { LoadErrorKind::Io }, error)
        })
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", printable(&path.to_string_lossy()))?;
        }
        match self.location {
            Some(Location::Line(line)) => write!(f, "line {line}: ")?,
            Some(Location::Byte(offset)) => write!(f, "byte {offset}: ")?,
            None => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for LoadError {}
