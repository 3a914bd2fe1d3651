//! Estimates the cost of a mesh's primitives, and converts them to triangles, lines and points.

use std::collections::BTreeMap;

use glam::{DAffine3, Vec3};

use super::accessors::Shape;
use super::buffers::Buffers;
use super::colors::{Colors, ElementStart};
use super::schema::{self, Primitive, Unsigned, mode};
use super::warnings::Warnings;
use crate::formats::cost::Cost;
use crate::mesh::Elements;
use crate::model::{LoadError, MeshBuilder};

/// Each set of skin attributes holds four joints and four weights for a vertex.
const NUMBERS_PER_JOINT_SET: usize = 8;
/// Each morph target holds one displacement vector for a vertex.
const NUMBERS_PER_MORPH_TARGET: usize = 3;

/// A group of primitives that use the same vertices, so that the vertices are read only once.
pub(super) struct Batch<'a> {
    /// The index of their mesh, for messages.
    mesh: usize,
    positions: Unsigned,
    pub primitives: Vec<&'a Primitive>,
}

impl Batch<'_> {
    /// Returns three coordinates for each vertex. If they cannot be read, it adds a warning and returns `None`.
    pub fn read_positions(&self, buffers: &Buffers, warnings: &mut Warnings) -> Result<Option<Vec<f32>>, LoadError> {
        self.or_warn(buffers.positions(self.positions), buffers, warnings)
    }

    /// Adds the primitives that can be read, and warns of the others. Returns whether it added any.
    pub fn add_to(
        &self,
        mesh: &mut MeshBuilder,
        positions: &[f32],
        transform: DAffine3,
        buffers: &Buffers,
        colors: &mut Colors,
        warnings: &mut Warnings,
    ) -> Result<bool, LoadError> {
        let positions = positions.as_chunks::<3>().0;
        let first_vertex = mesh.positions.len() as u32;
        let mut has_added = false;
        let mut batch_colors = colors.begin_batch(self.primitives[0], first_vertex, buffers);
        for primitive in &self.primitives {
            let start = ElementStart::at_end_of(mesh);
            let result = add_primitive(primitive, buffers, first_vertex, positions.len() as u32, &mut mesh.elements);
            has_added |= self.or_warn(result, buffers, warnings)?.is_some();
            if let Some(batch_colors) = &mut batch_colors {
                batch_colors.paint(primitive, &start, mesh, buffers.document);
            }
        }
        if let Some(batch_colors) = batch_colors {
            colors.end_batch(&batch_colors, mesh);
        }
        // Vertices that no primitive uses would be drawn as a point cloud.
        if has_added {
            mesh.positions
                .extend(positions.iter().map(|&position| transform.transform_point3(Vec3::from(position).as_dvec3())));
        }
        Ok(has_added)
    }

    /// Turns an error in one of its primitives into a warning, as [`Buffers::or_warn`] does.
    pub fn or_warn<T>(
        &self,
        result: Result<T, LoadError>,
        buffers: &Buffers,
        warnings: &mut Warnings,
    ) -> Result<Option<T>, LoadError> {
        buffers.or_warn(result, format_args!("a primitive of mesh {}", self.mesh), warnings)
    }
}

/// Groups the primitives of a mesh into batches, and returns these with the cost of one instance of the mesh.
///
/// The cost comes from the JSON alone, so that a model that exceeds a limit is refused before any of it is decoded.
pub(super) fn group_into_batches<'a>(
    mesh: usize,
    buffers: &Buffers<'a>,
    warnings: &mut Warnings,
) -> Result<(Vec<Batch<'a>>, Cost), LoadError> {
    let mut batches: Vec<Batch> = Vec::new();
    let mut batch_indices = BTreeMap::new();
    let mut total = Cost::default();
    for primitive in &buffers.document.meshes[mesh].primitives {
        let Some(primitive) = primitive else {
            warnings.add(format_args!("left out a primitive of mesh {mesh}: {}", schema::malformed()));
            continue;
        };
        let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
        let cost = element_cost(primitive, positions, buffers);
        let Some(mut cost) = buffers.or_warn(cost, format_args!("a primitive of mesh {mesh}"), warnings)? else {
            continue;
        };
        let batch_index = *batch_indices.entry((&primitive.attributes, &primitive.targets)).or_insert(batches.len());
        if batch_index == batches.len() {
            batches.push(Batch { mesh, positions, primitives: Vec::new() });
            let joint_sets = primitive.attributes.keys().filter(|name| name.starts_with("JOINTS_")).count();
            cost.vertices = buffers.element_count(positions)? as u64;
            let numbers_per_vertex =
                NUMBERS_PER_JOINT_SET * joint_sets + NUMBERS_PER_MORPH_TARGET * primitive.targets.len();
            cost.deforming = cost.vertices * numbers_per_vertex as u64;
        }
        batches[batch_index].primitives.push(primitive);
        // Even an empty primitive takes time.
        cost.vertices = cost.vertices.max(1);
        total.add(cost, 1)?;
    }
    Ok((batches, total))
}

/// Returns the cost of a primitive's points, lines or triangles, not including its vertices.
fn element_cost(primitive: &Primitive, positions: Unsigned, buffers: &Buffers) -> Result<Cost, LoadError> {
    let vertices = buffers.element_count(positions)?;
    let corners = primitive.indices.map_or(Ok(vertices), |indices| buffers.element_count(indices))? as u64;
    let mut cost = Cost::default();
    match primitive.mode() {
        mode::POINTS => cost.points = corners,
        mode::LINES => cost.lines = corners / 2,
        mode::LINE_LOOP => cost.lines = corners,
        mode::LINE_STRIP => cost.lines = corners.saturating_sub(1),
        mode::TRIANGLES => cost.triangles = corners / 3,
        mode::TRIANGLE_STRIP | mode::TRIANGLE_FAN => cost.triangles = corners.saturating_sub(2),
        other => return Err(LoadError::invalid(format!("{other} is not a primitive mode"))),
    }
    Ok(cost)
}

/// Adds a primitive whose vertices are numbered from `first_vertex` in the mesh.
fn add_primitive(
    primitive: &Primitive,
    buffers: &Buffers,
    first_vertex: u32,
    vertex_count: u32,
    elements: &mut Elements,
) -> Result<(), LoadError> {
    let mut corners = if let Some(accessor) = primitive.indices {
        buffers.indices(accessor, Shape::Scalar)?
    } else {
        buffers.reserve_numbers(vertex_count.into())?;
        (0..vertex_count).collect()
    };
    if let Some(&max_index) = corners.iter().max()
        && max_index >= vertex_count
    {
        return Err(LoadError::no_such_vertex(max_index, vertex_count.into()));
    }
    for corner in &mut corners {
        *corner += first_vertex;
    }
    match primitive.mode() {
        mode::POINTS => elements.points.extend(corners),
        mode::LINES => elements.lines.extend(corners.as_chunks().0),
        mode::LINE_LOOP => {
            if let Some(&first) = corners.first() {
                corners.push(first);
            }
            elements.polyline(&corners);
        }
        mode::LINE_STRIP => elements.polyline(&corners),
        mode::TRIANGLES => {
            for triangle in corners.chunks_exact(3) {
                elements.polygon(triangle);
            }
        }
        mode::TRIANGLE_STRIP => elements.strip(&corners),
        // Only a triangle fan is left, because `element_cost` has rejected unknown modes.
        _ => {
            for pair in corners.windows(2).skip(1) {
                elements.polygon(&[corners[0], pair[0], pair[1]]);
            }
        }
    }
    Ok(())
}
