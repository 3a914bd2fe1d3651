//! Holds the values of triangle corners that differ from those of their vertices, as in a mesh with face colours.
//!
//! Such corners get their own vertices only in the mesh that the values are drawn from. The file's vertices and indices
//! stay as they are, so its counts, lines and health cannot depend on its colours.

use super::elements::Elements;
use super::seams::Corner;
use super::value::Value;

/// The value at one corner of a triangle.
#[derive(Clone, Copy)]
pub(crate) struct CornerValue {
    /// The index among the corners of all triangles, of which each has three.
    pub corner: u32,
    pub value: Value,
}

/// A mesh's elements, in which each corner that has its own value refers to a copy of its vertex.
pub(crate) struct SplitCorners {
    elements: Elements,
    /// The number of the file's vertices. The copies are numbered from here on.
    first_copy: u32,
    /// The original vertex and the value of each copy.
    copies: Vec<(u32, Value)>,
}

impl SplitCorners {
    /// Returns `None` if no corner has its own value.
    pub fn new(elements: &Elements, vertex_count: usize, corner_values: Vec<CornerValue>) -> Option<Self> {
        if corner_values.is_empty() {
            return None;
        }
        let first_copy = vertex_count as u32;
        let mut elements = elements.clone();
        let corners = elements.triangles.as_flattened_mut();
        let copy_vertex = |(CornerValue { corner, value }, copy): (CornerValue, u32)| {
            (std::mem::replace(&mut corners[corner as usize], copy), value)
        };
        let copies = corner_values.into_iter().zip(first_copy..).map(copy_vertex).collect();
        Some(Self { elements, first_copy, copies })
    }

    /// Does what [`Elements::retain_by_vertex`] does. `keep` is given only the file's vertices.
    pub fn retain_by_vertex(&mut self, keep: impl Fn(u32) -> bool) {
        let Self { elements, first_copy, copies } = self;
        let original = |vertex: u32| vertex.checked_sub(*first_copy).map_or(vertex, |copy| copies[copy as usize].0);
        elements.retain_by_vertex(|vertex| keep(original(vertex)));
    }

    /// Adds the copies to `corners`, and returns the elements that use them. `welded_indices` has an entry for each of
    /// the file's vertices.
    pub(super) fn add_to(self, corners: &mut Vec<Corner>, welded_indices: &[u32]) -> Elements {
        corners.extend(self.copies.into_iter().zip(self.first_copy..).map(|((original, value), file_index)| Corner {
            welded_index: welded_indices[original as usize],
            value,
            file_index,
        }));
        self.elements
    }
}
