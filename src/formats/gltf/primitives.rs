//! A mesh's primitives: what they will cost, and their triangles, lines and points.

use std::collections::BTreeMap;

use glam::{DAffine3, Vec3};

use super::accessors::Shape;
use super::buffers::Buffers;
use super::schema::{Mesh, Primitive, Whole};
use crate::formats::cost::Cost;
use crate::mesh::Elements;
use crate::model::{LoadError, MeshBuilder};

/// Primitives that draw from the same vertices, which are then read once.
pub(super) struct Batch<'a> {
    pub positions: Whole,
    pub primitives: Vec<&'a Primitive>,
}

impl Batch<'_> {
    /// Returns the number of its vertices.
    pub fn add_to(&self, mesh: &mut MeshBuilder, buffers: &Buffers, placed: DAffine3) -> Result<usize, LoadError> {
        let (positions, first) = (buffers.positions(self.positions)?, mesh.positions.len() as u32);
        let positions = positions.as_chunks().0;
        mesh.positions
            .extend(positions.iter().map(|&position| placed.transform_point3(Vec3::from(position).as_dvec3())));
        for primitive in &self.primitives {
            add(primitive, buffers, first, positions.len() as u32, &mut mesh.elements)?;
        }
        Ok(positions.len())
    }
}

/// The cost is counted from the document alone, so that a model past a limit is refused before any of it is decoded.
pub(super) fn survey<'a>(mesh: &'a Mesh, buffers: &Buffers) -> Result<(Vec<Batch<'a>>, Cost), LoadError> {
    let (mut batches, mut numbers, mut total) = (Vec::<Batch>::new(), BTreeMap::new(), Cost::default());
    for primitive in &mesh.primitives {
        let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
        let accessor = positions.of(&buffers.document.accessors, "accessor")?;
        let number = *numbers.entry((&primitive.attributes, &primitive.targets)).or_insert(batches.len());
        let mut cost = Cost::default();
        if number == batches.len() {
            batches.push(Batch { positions, primitives: Vec::new() });
            let sets = primitive.attributes.keys().filter(|name| name.starts_with("JOINTS_")).count();
            cost.vertices = accessor.count.0 as u64;
            cost.deforming = cost.vertices * (8 * sets + 3 * primitive.targets.len()) as u64;
        }
        batches[number].primitives.push(primitive);
        let corners = buffers.count(primitive.indices.unwrap_or(positions))? as u64;
        match mode(primitive) {
            0 => cost.points = corners,
            1 => cost.lines = corners / 2,
            2 => cost.lines = corners,
            3 => cost.lines = corners.saturating_sub(1),
            4 => cost.triangles = corners / 3,
            5 | 6 => cost.triangles = corners.saturating_sub(2),
            other => return Err(LoadError::invalid(format!("{other} is not a primitive mode"))),
        }
        // Even an empty primitive takes time.
        cost.vertices = cost.vertices.max(1);
        total.add(cost, 1)?;
    }
    Ok((batches, total))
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
