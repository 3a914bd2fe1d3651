//! Stands in for the readers whose Cargo features are disabled, so that their files are still recognised and the error
//! names the missing feature.

use crate::model::LoadError;

/// Returns the error for input that can be read only with the Cargo feature `feature`.
#[allow(dead_code, reason = "a build with every feature refuses nothing")]
pub(super) fn needs(what: &str, feature: &str) -> LoadError {
    LoadError::unsupported(format!("{what} needs wirebird's `{feature}` feature, which this build lacks"))
}

/// Returns whether the file looks like XML and has `tag` near its start.
#[cfg(not(all(feature = "collada", feature = "urdf", feature = "vtk")))]
fn is_xml_with(source: &crate::formats::source::Source, tag: &str) -> bool {
    source.head_text().trim_start().starts_with('<') && source.head_text().contains(tag)
}

#[cfg(not(feature = "3mf"))]
pub(super) mod three_mf {
    use crate::formats::left_out::needs;
    use crate::formats::source::Source;
    use crate::model::{LoadError, ModelBuilder};

    pub fn has_signature(source: &Source) -> bool {
        source.head().starts_with(b"PK\x03\x04")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("this is a ZIP archive, and 3MF", "3mf"))
    }
}

#[cfg(not(feature = "collada"))]
pub(super) mod collada {
    use crate::formats::left_out::{is_xml_with, needs};
    use crate::formats::source::Source;
    use crate::model::{LoadError, ModelBuilder};

    pub fn has_signature(source: &Source) -> bool {
        is_xml_with(source, "<collada")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("COLLADA", "collada"))
    }
}

#[cfg(not(feature = "urdf"))]
pub(super) mod urdf {
    use crate::formats::left_out::{is_xml_with, needs};
    use crate::formats::source::Source;
    use crate::model::{LoadError, ModelBuilder};

    pub fn has_signature(source: &Source) -> bool {
        is_xml_with(source, "<robot")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("URDF", "urdf"))
    }
}

#[cfg(not(feature = "vtk"))]
pub(super) mod vtk {
    use crate::formats::left_out::{is_xml_with, needs};
    use crate::formats::source::Source;
    use crate::model::{LoadError, ModelBuilder};

    pub fn has_signature(source: &Source) -> bool {
        source.head_text().starts_with("# vtk datafile") || is_xml_with(source, "<vtkfile")
    }

    pub fn read(_: Source, _: &mut ModelBuilder) -> Result<(), LoadError> {
        Err(needs("VTK", "vtk"))
    }
}
