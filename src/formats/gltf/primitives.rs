//! A mesh's primitives: what they will cost, and their triangles, lines and points.

use std::collections::BTreeMap;

use glam::{DAffine3, Vec3};

use super::accessors::Shape;
use super::buffers::Buffers;
use super::schema::{self, Primitive, Whole};
use super::warnings::Warnings;
use crate::formats::cost::Cost;
use crate::mesh::Elements;
use crate::model::{LoadError, MeshBuilder};

/// Primitives that draw from the same vertices, which are then read once.
pub(super) struct Batch<'a> {
    /// The index of their mesh, for messages.
    mesh: usize,
    positions: Whole,
    pub primitives: Vec<&'a Primitive>,
}

impl Batch<'_> {
    /// Three coordinates for each of its vertices, or `None` and a warning if they cannot be read.
    pub fn read_positions(&self, buffers: &Buffers, warnings: &mut Warnings) -> Result<Option<Vec<f32>>, LoadError> {
        self.or_warn(buffers.positions(self.positions), buffers, warnings)
    }

    /// Adds the primitives that can be read, and warns of the others. Returns whether it added any.
    pub fn add_to(
        &self,
        mesh: &mut MeshBuilder,
        positions: &[f32],
        placed: DAffine3,
        buffers: &Buffers,
        warnings: &mut Warnings,
    ) -> Result<bool, LoadError> {
        let positions = positions.as_chunks::<3>().0;
        let first = mesh.positions.len() as u32;
        let mut has_added = false;
        for primitive in &self.primitives {
            let outcome = add(primitive, buffers, first, positions.len() as u32, &mut mesh.elements);
            has_added |= self.or_warn(outcome, buffers, warnings)?.is_some();
        }
        // Vertices with nothing on them would be drawn as a point cloud.
        if has_added {
            mesh.positions
                .extend(positions.iter().map(|&position| placed.transform_point3(Vec3::from(position).as_dvec3())));
        }
        Ok(has_added)
    }

    /// Turns a fault in one of its primitives into a warning, as [`Buffers::or_warn`] does.
    pub fn or_warn<T>(
        &self,
        outcome: Result<T, LoadError>,
        buffers: &Buffers,
        warnings: &mut Warnings,
    ) -> Result<Option<T>, LoadError> {
        buffers.or_warn(outcome, format_args!("a primitive of mesh {}", self.mesh), warnings)
    }
}

/// The cost is counted from the document alone, so that a model past a limit is refused before any of it is decoded.
pub(super) fn survey<'a>(
    mesh: usize,
    buffers: &Buffers<'a>,
    warnings: &mut Warnings,
) -> Result<(Vec<Batch<'a>>, Cost), LoadError> {
    let (mut batches, mut numbers, mut total) = (Vec::<Batch>::new(), BTreeMap::new(), Cost::default());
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
        let number = *numbers.entry((&primitive.attributes, &primitive.targets)).or_insert(batches.len());
        if number == batches.len() {
            batches.push(Batch { mesh, positions, primitives: Vec::new() });
            let sets = primitive.attributes.keys().filter(|name| name.starts_with("JOINTS_")).count();
            cost.vertices = buffers.count(positions)? as u64;
            cost.deforming = cost.vertices * (8 * sets + 3 * primitive.targets.len()) as u64;
        }
        batches[number].primitives.push(primitive);
        // Even an empty primitive takes time.
        cost.vertices = cost.vertices.max(1);
        total.add(cost, 1)?;
    }
    Ok((batches, total))
}

/// The cost of a primitive's points, lines or triangles, without that of its vertices.
fn element_cost(primitive: &Primitive, positions: Whole, buffers: &Buffers) -> Result<Cost, LoadError> {
    let vertices = buffers.count(positions)?;
    let corners = primitive.indices.map_or(Ok(vertices), |indices| buffers.count(indices))? as u64;
    let mut cost = Cost::default();
    match mode(primitive) {
        0 => cost.points = corners,
        1 => cost.lines = corners / 2,
        2 => cost.lines = corners,
        3 => cost.lines = corners.saturating_sub(1),
        4 => cost.triangles = corners / 3,
        5 | 6 => cost.triangles = corners.saturating_sub(2),
        other => return Err(LoadError::invalid(format!("{other} is not a primitive mode"))),
    }
    Ok(cost)
}

fn mode(primitive: &Primitive) -> usize {
    primitive.mode.map_or(4, |mode| mode.0)
}

/// Adds a primitive whose `count` vertices are numbered from `first`.
fn add(
    primitive: &Primitive,
    buffers: &Buffers,
    first: u32,
    count: u32,
    elements: &mut Elements,
) -> Result<(), LoadError> {
    let mut corners = match primitive.indices {
        Some(accessor) => buffers.indices(accessor, Shape::Scalar)?,
        None => buffers.spend(count.into()).map(|()| (0..count).collect())?,
    };
    if let Some(index) = corners.iter().max().filter(|&&index| index >= count) {
        return Err(LoadError::no_such_vertex(index, count.into()));
    }
    corners.iter_mut().for_each(|corner| *corner += first);
    match mode(primitive) {
        0 => elements.points.extend(corners),
        1 => elements.lines.extend(corners.as_chunks().0),
        2 => {
            corners.extend(corners.first().copied());
            elements.polyline(&corners);
        }
        3 => elements.polyline(&corners),
        4 => corners.chunks_exact(3).for_each(|triangle| elements.polygon(triangle)),
        5 => elements.strip(&corners),
        _ => corners.windows(2).skip(1).for_each(|pair| elements.polygon(&[corners[0], pair[0], pair[1]])),
    }
    Ok(())
}
