//! Reads the static geometry of a COLLADA 1.4 or 1.5 scene, and converts it to metres.

mod geometry;
mod library;
mod scene;
mod transform;

pub(super) use scene::read;

use super::source::Source;
use super::xml;

pub(super) fn has_signature(source: &Source) -> bool {
    xml::root_name(source).is_some_and(|name| name == "collada")
}
