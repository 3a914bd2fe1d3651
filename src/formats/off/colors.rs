//! Collects the colours of an OFF file's vertices and faces, and gives them to its mesh.

use super::values::Extras;
use crate::formats::colors::{self, ColorDemand, ColorTally, Content, Painter, ScaledColors};
use crate::mesh::Value;
use crate::model::{MeshBuilder, ModelBuilder};

pub(super) struct Colors {
    pub of_vertices: ScaledColors,
    /// A face's colour is stored once for each of its triangles.
    of_triangles: ScaledColors,
    /// A face with one or two corners is a point or a line. Its colour is stored for each of `loose_vertices`.
    of_loose_vertices: ScaledColors,
    loose_vertices: Vec<u32>,
    content: Content,
}

impl Colors {
    pub fn new(model: &ModelBuilder, face_count: u64) -> Self {
        let content = if face_count == 0 { Content::Points } else { Content::FacesOrLines };
        let list = || ScaledColors::new(ColorDemand::of(model, content));
        Self {
            of_vertices: list(),
            of_triangles: list(),
            of_loose_vertices: list(),
            loose_vertices: Vec::new(),
            content,
        }
    }

    pub fn wants_faces(&self) -> bool {
        self.of_triangles.wants_more()
    }

    /// Records the colour of a face, if the numbers after its corners hold one. A single number is an index into a
    /// colour map, which is not in the file.
    pub fn add_face(&mut self, corners: &[u32], first_triangle: usize, extras: &Extras) {
        let Some(&color) = extras.first_chunk() else { return };
        if corners.len() >= 3 {
            for triangle in first_triangle..first_triangle + corners.len() - 2 {
                self.of_triangles.set(triangle, color);
            }
        } else {
            for &vertex in corners {
                self.of_loose_vertices.set(self.loose_vertices.len(), color);
                self.loose_vertices.push(vertex);
            }
        }
    }

    /// Lists the field if there are colours, and puts them in `mesh` if they are kept. A face's colour overrides those
    /// of its vertices.
    pub fn apply(self, mesh: &mut MeshBuilder, model: &mut ModelBuilder) {
        let lists = [self.of_vertices, self.of_triangles, self.of_loose_vertices];
        if !lists.iter().any(ScaledColors::is_present) {
            return;
        }
        let [of_vertices, of_triangles, of_loose_vertices] = lists.map(ScaledColors::into_values);
        let mut tally = ColorTally::default();
        tally.add_each(&of_vertices);
        tally.add_each(&of_loose_vertices);
        for &color in &of_triangles {
            tally.add(color, 3);
        }
        if !colors::list_field(model, &tally, self.content) {
            return;
        }
        let mut painter = Painter::default();
        if !of_triangles.is_empty() {
            for triangle in 0..mesh.elements.triangles.len() {
                let of_face = of_triangles.get(triangle).filter(|&&color| color != Value::MISSING);
                let color_at = |vertex: u32| *of_face.or(of_vertices.get(vertex as usize)).unwrap_or(&Value::MISSING);
                let corner_colors = mesh.elements.triangles[triangle].map(color_at);
                painter.paint_triangle(mesh, triangle, corner_colors);
            }
        }
        for (vertex, color) in self.loose_vertices.into_iter().zip(of_loose_vertices).chain((0..).zip(of_vertices)) {
            painter.paint_vertex(mesh, vertex, color);
        }
    }
}
