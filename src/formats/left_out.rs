//! What stands in for the formats whose Cargo features are off: they are recognised, and refused by name.
#![allow(dead_code, unused_imports, reason = "each build uses a different part")]

use super::source::Source;
use crate::model::{LoadError, ModelBuilder};

pub(super) fn needs(what: &str, feature: &str) -> LoadError {
    LoadError::unsupported(format!("{what} needs wirebird's `{feature}` feature, which this build lacks"))
}

fn is_xml_with(source: &Source, tag: &str) -> bool {
    source.opening().trim_start().starts_with('<') && source.opening().contains(tag)
}

#[cfg(not(feature = "3mf"))]
pub(super) mod three_mf {
    use super::*;

    pub fn has_signature(source: &Source) -> bool {
        source.head().starts_with(b"PK\x03\x04")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("this is a ZIP archive, and 3MF", "3mf"))
    }
}

#[cfg(not(feature = "collada"))]
pub(super) mod collada {
    use super::*;

    pub fn has_signature(source: &Source) -> bool {
        is_xml_with(source, "<collada")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("COLLADA", "collada"))
    }
}

#[cfg(not(feature = "urdf"))]
pub(super) mod urdf {
    use super::*;

    pub fn has_signature(source: &Source) -> bool {
        is_xml_with(source, "<robot")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("URDF", "urdf"))
    }
}
