//! Distinguishes the supported extensions of 3MF from unsupported ones and from vendors' additions.

use crate::formats::xml::{Namespace, Tag};

/// An extension's URI is one of these, then its name, then the date of its version.
const URI_PREFIXES: [&str; 2] =
    ["http://schemas.microsoft.com/3dmanufacturing/", "http://schemas.3mf.io/3dmanufacturing/"];

fn is_extension(uri: &str, name: &str) -> bool {
    let mut suffixes = URI_PREFIXES.iter().filter_map(|prefix| uri.strip_prefix(prefix)?.strip_prefix(name));
    suffixes.any(|suffix| suffix.starts_with('/'))
}

/// Whether an attribute in this namespace may belong to the production extension.
pub(super) fn is_production(namespace: Namespace) -> bool {
    match namespace {
        Namespace::Other(uri) => is_extension(uri, "production"),
        Namespace::Core | Namespace::Undeclared => true,
    }
}

/// Whether an element may belong to the core or the materials extension.
pub(super) fn is_material(tag: &Tag) -> bool {
    match tag.namespace() {
        Namespace::Other(uri) => is_extension(uri, "material"),
        Namespace::Core | Namespace::Undeclared => true,
    }
}

/// Whether an element belongs to the core or a supported extension. If its prefix is undeclared, its name decides.
pub(super) fn is_supported(tag: &Tag, is_in_displacement_mesh: bool) -> bool {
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
