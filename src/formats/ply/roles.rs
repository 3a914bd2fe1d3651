//! Determines which properties of a PLY element hold geometry.

use super::header::{Element, Header, Property};
use crate::formats::binary::ByteOrder;
use crate::formats::records::{Field, RecordFormat};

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

/// Returns whether the file has no faces or edges.
pub(super) fn is_cloud(header: &Header) -> bool {
    header.elements.iter().all(|element| element.name == "vertex" || element.count == 0 || !has_geometry(element))
}

/// Returns where the numbers of a vertex are in binary data, if its record has a fixed size and all three coordinates.
pub(super) fn record_format(element: &Element, order: ByteOrder) -> Option<RecordFormat> {
    let mut axes = [None; 3];
    let mut columns = Vec::new();
    let mut size = 0;
    for property in &element.properties {
        if property.length_type.is_some() {
            return None;
        }
        let field = Field { offset: size, scalar: property.value_type, order };
        if let Role::Component(axis) = role(element, property) {
            axes[axis] = Some(field);
        }
        columns.push(field);
        size += property.value_type.size();
    }
    Some(RecordFormat { size, axes: [axes[0]?, axes[1]?, axes[2]?], columns })
}
