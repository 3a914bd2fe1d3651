//! Reads the parts and assemblies of a STEP file (ISO 10303-21), in millimetres.
//!
//! The file describes exact surfaces. `tessellator` turns them into triangles, and is the only module that uses the
//! `oxideav` crates. They are young, so `build` checks each face against the file's own points.

#[cfg(feature = "step")]
mod build;
#[cfg(feature = "step")]
mod tessellator;

#[cfg(feature = "step")]
pub(super) use build::read;

use super::source::Source;

pub(super) fn has_signature(source: &Source) -> bool {
    is_exchange_file(source) && !is_ifc(source)
}

/// An IFC file has the syntax of STEP, and a schema whose name begins with `IFC`.
pub(super) fn is_ifc(source: &Source) -> bool {
    let schema = || source.head_text().split_once("file_schema")?.1.split('\'').nth(1);
    is_exchange_file(source) && schema().is_some_and(|schema| schema.starts_with("ifc"))
}

fn is_exchange_file(source: &Source) -> bool {
    let mut text = source.head_text().trim_start();
    while let Some((_, rest)) = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
        text = rest.trim_start();
    }
    let Some(rest) = text.strip_prefix("iso-10303-21").and_then(|rest| rest.trim_start().strip_prefix(';')) else {
        return false;
    };
    rest.trim().is_empty() || rest.contains("header")
}

#[cfg(not(feature = "step"))]
pub(super) fn read(_: Source, _: &mut crate::model::ModelBuilder) -> Result<(), crate::model::LoadError> {
    Err(super::left_out::needs("STEP", "step"))
}
