//! Colours primitives with their `COLOR_0` attribute, multiplied by their material's base colour factor.

use super::accessors::Shape;
use super::buffers::Buffers;
use super::schema::{Document, Primitive, mode};
use crate::formats::colors::{self, ColorDemand, ColorTally, Content, Painter};
use crate::mesh::Value;
use crate::model::{MeshBuilder, ModelBuilder};

const ATTRIBUTE: &str = "COLOR_0";
/// The colour of the default material, and of a vertex that has none.
const WHITE: [f32; 3] = [1.0; 3];

/// What is known about the colours of a whole file.
pub(super) struct Colors {
    is_present: bool,
    content: Content,
    demand: ColorDemand,
    tally: ColorTally,
}

/// The numbers of a mesh's triangles, lines and points before a primitive was added.
pub(super) struct ElementStart([usize; 3]);

impl ElementStart {
    pub fn at_end_of(mesh: &MeshBuilder) -> Self {
        Self([mesh.elements.triangles.len(), mesh.elements.lines.len(), mesh.elements.points.len()])
    }
}

impl Colors {
    /// Finds out from the JSON alone whether the primitives that are shown have colours.
    pub fn new<'a>(primitives: impl Iterator<Item = &'a Primitive>, document: &Document, model: &ModelBuilder) -> Self {
        let mut is_present = false;
        let mut content = Content::Points;
        for primitive in primitives {
            is_present |= primitive.attributes.contains_key(ATTRIBUTE) || base_color(primitive, document).is_some();
            if primitive.mode() != mode::POINTS {
                content = Content::FacesOrLines;
            }
        }
        let demand = if is_present { ColorDemand::of(model, content) } else { ColorDemand::Presence };
        Self { is_present, content, demand, tally: ColorTally::default() }
    }

    /// Starts to colour the primitives that have the same attributes as `primitive`, unless no values are needed.
    pub fn begin_batch(&self, primitive: &Primitive, first_vertex: u32, buffers: &Buffers) -> Option<BatchColors> {
        (self.demand == ColorDemand::Values).then(|| BatchColors {
            linear: read_vertex_colors(primitive, buffers).unwrap_or_default(),
            first_vertex,
            painter: Painter::starting_at(first_vertex),
        })
    }

    /// Counts the vertices that `batch` has coloured.
    pub fn end_batch(&mut self, batch: &BatchColors, mesh: &MeshBuilder) {
        self.tally.add_each(mesh.values.get(batch.first_vertex as usize..).unwrap_or_default());
    }

    /// Lists the field if there are colours, and takes them out of `meshes` unless they are kept.
    pub fn finish<'a>(self, meshes: impl Iterator<Item = &'a mut MeshBuilder>, model: &mut ModelBuilder) {
        if self.is_present && !colors::list_field(model, &self.tally, self.content) {
            for mesh in meshes {
                mesh.values = Vec::new();
                mesh.corner_values = Vec::new();
            }
        }
    }
}

/// The colours of the vertices that some primitives share. Each of those may have another material.
pub(super) struct BatchColors {
    linear: Vec<[f32; 3]>,
    first_vertex: u32,
    painter: Painter,
}

impl BatchColors {
    /// Colours the elements from `start` on, which are those of `primitive`.
    pub fn paint(&mut self, primitive: &Primitive, start: &ElementStart, mesh: &mut MeshBuilder, document: &Document) {
        let Self { linear, first_vertex, painter } = self;
        let factor = base_color(primitive, document).unwrap_or(WHITE);
        let plain = colors::from_linear(factor);
        let color_at = |vertex: u32| -> Value {
            let multiply =
                |own: &[f32; 3]| colors::from_linear([0, 1, 2].map(|channel| own[channel] * factor[channel]));
            linear.get((vertex - *first_vertex) as usize).map_or(plain, multiply)
        };
        let [first_triangle, first_line, first_point] = start.0;
        for triangle in first_triangle..mesh.elements.triangles.len() {
            let corner_colors = mesh.elements.triangles[triangle].map(color_at);
            painter.paint_triangle(mesh, triangle, corner_colors);
        }
        for line in first_line..mesh.elements.lines.len() {
            for vertex in mesh.elements.lines[line] {
                painter.paint_vertex(mesh, vertex, color_at(vertex));
            }
        }
        for point in first_point..mesh.elements.points.len() {
            let vertex = mesh.elements.points[point];
            painter.paint_vertex(mesh, vertex, color_at(vertex));
        }
    }
}

/// Returns the linear base colour of a primitive's material, unless that is the default white or cannot be read.
fn base_color(primitive: &Primitive, document: &Document) -> Option<[f32; 3]> {
    let material = document.materials.get(primitive.material?.0)?.as_ref()?;
    let factor = *material.pbr_metallic_roughness.base_color_factor.first_chunk()?;
    factor.iter().any(|&channel| channel < 1.0).then_some(factor)
}

/// Returns the linear colour of each vertex, or `None` if the primitive has none that can be read.
fn read_vertex_colors(primitive: &Primitive, buffers: &Buffers) -> Option<Vec<[f32; 3]>> {
    let &index = primitive.attributes.get(ATTRIBUTE)?;
    let has_alpha = buffers.document.accessors.get(index.0)?.shape.eq_ignore_ascii_case("VEC4");
    let shape = if has_alpha { Shape::Vec4 } else { Shape::Vec3 };
    let numbers = buffers.read_optional(|| buffers.fractions(index, shape))?;
    Some(numbers.chunks_exact(shape as usize).map(|color| [color[0], color[1], color[2]]).collect())
}
