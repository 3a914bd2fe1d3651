//! Reads the objects in a 3MF file's build, in millimetres, as a slicer would print them.

mod build;
mod colors;
mod cura;
mod document;
mod extensions;
mod metadata;
mod package;
mod plates;
mod sliced;
mod slicer;

pub(super) use build::read;
pub(super) use package::has_signature;
