//! COLLADA 1.4 and 1.5: the static geometry of the scene, in metres.

#[cfg(feature = "collada")]
mod geometry;
#[cfg(feature = "collada")]
mod library;
#[cfg(feature = "collada")]
mod scene;
#[cfg(feature = "collada")]
mod transform;

#[cfg(feature = "collada")]
pub(super) use scene::read;

use super::source::Source;

#[cfg(feature = "collada")]
pub(super) fn has_signature(source: &Source) -> bool {
    super::xml::root_name(source).is_some_and(|name| name == "collada")
}

#[cfg(not(feature = "collada"))]
pub(super) fn has_signature(source: &Source) -> bool {
    source.opening().trim_start().starts_with('<') && source.opening().contains("<collada")
}

#[cfg(not(feature = "collada"))]
pub(super) fn read(_: Source, _: &mut crate::model::ModelBuilder) -> Result<(), crate::model::LoadError> {
    Err(crate::model::LoadError::unsupported("COLLADA needs wirebird's `collada` feature, which this build lacks"))
}
