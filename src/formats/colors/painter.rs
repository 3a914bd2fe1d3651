//! Colours the elements of a mesh whose faces share vertices but need not share colours.

use crate::mesh::{CornerValue, Value};
use crate::model::MeshBuilder;

/// Gives each vertex of one mesh the first colour that it is painted with. A corner of a triangle that is painted with
/// another gets a value of its own.
#[derive(Default)]
pub(in crate::formats) struct Painter {
    first_vertex: usize,
    /// There is an entry for each vertex from the first one on, as far as any has been painted.
    is_painted: Vec<bool>,
}

impl Painter {
    /// Makes a painter that is never given a vertex before `first_vertex`.
    pub fn starting_at(first_vertex: u32) -> Self {
        Self { first_vertex: first_vertex as usize, is_painted: Vec::new() }
    }

    /// Paints a vertex unless it has been painted before, and returns the colour that it then has.
    #[inline]
    pub fn paint_vertex(&mut self, mesh: &mut MeshBuilder, vertex: u32, color: Value) -> Value {
        let vertex = vertex as usize;
        let entry = vertex - self.first_vertex;
        if entry >= self.is_painted.len() {
            self.is_painted.resize(entry + 1, false);
        }
        if vertex >= mesh.values.len() {
            mesh.values.resize(vertex + 1, Value::MISSING);
        }
        if !std::mem::replace(&mut self.is_painted[entry], true) {
            mesh.values[vertex] = color;
        }
        mesh.values[vertex]
    }

    /// Paints the corners of the triangle with this index, which must not have been painted before.
    #[inline]
    pub fn paint_triangle(&mut self, mesh: &mut MeshBuilder, triangle: usize, colors: [Value; 3]) {
        let vertices = mesh.elements.triangles[triangle];
        for ((vertex, value), corner) in vertices.into_iter().zip(colors).zip(3 * triangle as u32..) {
            if self.paint_vertex(mesh, vertex, value) != value {
                mesh.corner_values.push(CornerValue { corner, value });
            }
        }
    }
}
