//! Makes a copy of a mesh to draw computed values from.

use super::elements::Elements;
use super::geometry::Mesh;
use super::morton::cell_code;
use super::seams::with_elements;
use super::value::Value;
use crate::cores::Cores;
use crate::math::Point;

impl Mesh {
    /// Makes a mesh that is like this one but has other vertices and elements, and no edges but its loose lines. Only
    /// the vertices of a rigid mesh with edges may differ from this one's.
    pub fn with_valued_vertices(&self, vertices: &[(Point, Value)], mut elements: Elements) -> Self {
        let mut mesh = Self { closure: self.closure, is_trajectory: self.is_trajectory, ..Self::default() };
        if self.is_cloud() || !self.bindings.is_empty() {
            (mesh.vertices, mesh.values) = vertices.iter().copied().unzip();
            mesh.bindings.clone_from(&self.bindings);
            return with_elements(mesh, elements);
        }
        // Levels of detail need the vertices in Morton order, which also brings together those that are repeated.
        let mut order: Vec<(u64, u32)> = (0..).zip(vertices).map(|(index, &(at, _))| (cell_code(at), index)).collect();
        Cores::all().sort(&mut order, |&entry| entry);
        let mut new_indices = vec![0; vertices.len()];
        for (_, index) in order {
            let (position, value) = vertices[index as usize];
            if mesh.vertices.last() != Some(&position) {
                mesh.vertices.push(position);
                mesh.values.push(value);
            }
            new_indices[index as usize] = mesh.vertices.len() as u32 - 1;
        }
        elements.renumber(&new_indices, Cores::all());
        with_elements(mesh, elements)
    }
}
