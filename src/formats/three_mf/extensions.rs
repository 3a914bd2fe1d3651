//! Tells the extensions of 3MF that are read from those that are not, and from what vendors add.

use crate::formats::xml::{Namespace, Tag};

/// An extension's URI is one of these, then its name, then the date of its version.
const URI_STARTS: [&str; 2] =
    ["http://schemas.microsoft.com/3dmanufacturing/", "http://schemas.3mf.io/3dmanufacturing/"];

fn is_extension(uri: &str, name: &str) -> bool {
    let mut rests = URI_STARTS.iter().filter_map(|start| uri.strip_prefix(start)?.strip_prefix(name));
    rests.any(|rest| rest.starts_with('/'))
}

/// Whether an attribute in this namespace can be the production extension's.
pub(super) fn is_production(namespace: Namespace) -> bool {
    match namespace {
        Namespace::Other(uri) => is_extension(uri, "production"),
        Namespace::Core | Namespace::Undeclared => true,
    }
}

/// Whether an element is read. Under an undeclared prefix, an extension is recognised by the names of its elements.
pub(super) fn is_read(tag: &Tag, is_in_displacement_mesh: bool) -> bool {
    let uri = match tag.namespace() {
        Namespace::Core => return true,
        Namespace::Other(uri) => Some(uri),
        Namespace::Undeclared => None,
    };
    let extension = match tag.name() {
        "beamlattice" | "beams" | "beam" => "beamlattice",
        "booleanshape" => "booleanoperations",
        "displacementmesh" => "displacement",
        "vertices" | "vertex" | "triangles" | "triangle" if is_in_displacement_mesh => "displacement",
        _ => return false,
    };
    uri.is_none_or(|uri| is_extension(uri, extension))
}
