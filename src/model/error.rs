use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::text::printable;

/// Why a model could not be loaded or built. It displays as the file, the place in it and the cause, free of control codes.
#[derive(Clone, Debug)]
pub struct LoadError {
    kind: LoadErrorKind,
    path: Option<PathBuf>,
    place: Option<Location>,
    cause: Box<str>,
}

/// The broad reason for a [`LoadError`].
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
    /// The model is past a stated limit.
    TooLarge,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Location {
    Line(u64),
    Byte(u64),
}

impl LoadError {
    /// The broad reason.
    pub fn kind(&self) -> LoadErrorKind {
        self.kind
    }

    /// The file, if the model came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line of a text file, counted from 1.
    pub fn line(&self) -> Option<u64> {
        match self.place {
            Some(Location::Line(line)) => Some(line),
            _ => None,
        }
    }

    #[cold]
    pub(crate) fn new(kind: LoadErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, path: None, place: None, cause: printable(&cause.to_string()).into() }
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

    /// Keeps a place that is already known, as it is the nearer one.
    pub(crate) fn at(mut self, place: Location) -> Self {
        self.place.get_or_insert(place);
        self
    }

    /// Says what in the file the cause is about.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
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
        // A reader that unpacks passes its own faults on this way.
        error.downcast().unwrap_or_else(|error| {
            let missing = error.kind() == io::ErrorKind::NotFound;
            Self::new(if missing { LoadErrorKind::NotFound } else { LoadErrorKind::Io }, error)
        })
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", printable(&path.to_string_lossy()))?;
        }
        match self.place {
            Some(Location::Line(line)) => write!(f, "line {line}: ")?,
            Some(Location::Byte(offset)) => write!(f, "byte {offset}: ")?,
            None => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for LoadError {}
