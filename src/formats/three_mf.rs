//! 3MF: the objects of the build, in millimetres, as a slicer would print them.

mod build;
mod cura;
mod document;
mod extensions;
mod package;
mod plates;
mod slicer;

pub(super) use build::read;

use super::source::Source;

/// That of any ZIP archive: only its directory, at the end, tells whether it is a 3MF.
pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"PK\x03\x04")
}
