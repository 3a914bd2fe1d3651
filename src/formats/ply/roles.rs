//! Determines which properties of a PLY element hold geometry.

use super::header::{Element, Property};

/// What a property is used for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The coordinate of a vertex, or the endpoint of an edge, that has this index.
    Component(usize),
    /// A list of vertex indices.
    Corners,
    /// A number that is needed for the field that is kept or summarised. It is the column with this index.
    Column(usize),
    Ignored,
}

pub(super) fn role(element: &Element, property: &Property) -> Role {
    match (element.name.as_str(), property.name.as_str(), property.length_type) {
        ("vertex", "x", None) | ("edge", "vertex1", None) => Role::Component(0),
        ("vertex", "y", None) | ("edge", "vertex2", None) => Role::Component(1),
        ("vertex", "z", None) => Role::Component(2),
        ("face" | "tristrips" | "edge", "vertex_indices" | "vertex_index", Some(_)) => Role::Corners,
        _ => Role::Ignored,
    }
}

pub(super) fn has_role(element: &Element, wanted: Role) -> bool {
    element.properties.iter().any(|property| role(element, property) == wanted)
}

pub(super) fn has_geometry(element: &Element) -> bool {
    element.properties.iter().any(|property| role(element, property) != Role::Ignored)
}
