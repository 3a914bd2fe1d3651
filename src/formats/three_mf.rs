//! 3MF: the objects of the build, in millimetres, as a slicer would print them.

#[cfg(feature = "3mf")]
mod build;
#[cfg(feature = "3mf")]
mod document;
#[cfg(feature = "3mf")]
mod package;
#[cfg(feature = "3mf")]
mod slicer;

#[cfg(feature = "3mf")]
pub(super) use build::read;

use super::source::Source;

/// That of any ZIP archive: only its directory, at the end, tells whether it is a 3MF.
pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"PK\x03\x04")
}

#[cfg(not(feature = "3mf"))]
pub(super) fn read(_: Source, _: &mut crate::model::ModelBuilder) -> Result<(), crate::model::LoadError> {
    Err(crate::model::LoadError::unsupported(
        "this is a ZIP archive, and 3MF needs wirebird's `3mf` feature, which this build lacks",
    ))
}
