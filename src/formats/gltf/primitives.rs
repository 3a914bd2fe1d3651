//! A mesh's primitives: what they will cost, and their triangles, lines and dots.

use std::collections::BTreeMap;

use super::accessors::Shape;
use super::buffers::Buffers;
use super::schema::{Mesh, Primitive, Whole};
use crate::mesh::Elements;
use crate::model::LoadError;
use crate::model::limits::{MOST_KEY_NUMBERS, MOST_TRIANGLES, MOST_VERTICES, within};

/// Primitives that draw from the same vertices, which are then read once.
pub(super) struct Batch<'a> {
    pub positions: Whole,
    pub primitives: Vec<&'a Primitive>,
}

/// Counted from the document alone, so that a model past a limit is refused before any of it is decoded.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub vertices: u64,
    pub triangles: u64,
    lines: u64,
    dots: u64,
    /// Numbers in skin weights and morph targets.
    deforming: u64,
}

impl Census {
    pub fn add(&mut self, other: Self, times: u64) -> Result<(), LoadError> {
        let grow = |total: &mut u64, more: u64, most: u64, things: &str| {
            *total = total.saturating_add(more.saturating_mul(times));
            within(*total, most, things)
        };
        grow(&mut self.triangles, other.triangles, MOST_TRIANGLES, "triangles")?;
        grow(&mut self.vertices, other.vertices, MOST_VERTICES, "vertices")?;
        grow(&mut self.lines, other.lines, MOST_TRIANGLES, "lines")?;
        grow(&mut self.dots, other.dots, MOST_VERTICES, "points")?;
        grow(&mut self.deforming, other.deforming, MOST_KEY_NUMBERS, "numbers in skins and morph targets")
    }
}

pub(super) fn survey<'a>(mesh: &'a Mesh, buffers: &Buffers) -> Result<(Vec<Batch<'a>>, Census), LoadError> {
    let (mut batches, mut numbers, mut census) = (Vec::<Batch>::new(), BTreeMap::new(), Census::default());
    for primitive in &mesh.primitives {
        let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
        let accessor = positions.of(&buffers.document.accessors, "accessor")?;
        let number = *numbers.entry((&primitive.attributes, &primitive.targets)).or_insert(batches.len());
        let mut cost = Census::default();
        if number == batches.len() {
            batches.push(Batch { positions, primitives: Vec::new() });
            let sets = primitive.attributes.keys().filter(|name| name.starts_with("JOINTS_")).count();
            cost.vertices = accessor.count.0 as u64;
            cost.deforming = cost.vertices * (8 * sets + 3 * primitive.targets.len()) as u64;
        }
        batches[number].primitives.push(primitive);
        let corners = buffers.count(primitive.indices.unwrap_or(positions))? as u64;
        match mode(primitive) {
            0 => cost.dots = corners,
            1 => cost.lines = corners / 2,
            2 => cost.lines = corners,
            3 => cost.lines = corners.saturating_sub(1),
            4 => cost.triangles = corners / 3,
            5 | 6 => cost.triangles = corners.saturating_sub(2),
            other => return Err(LoadError::invalid(format!("{other} is not a primitive mode"))),
        }
        // Even an empty primitive takes time.
        cost.vertices = cost.vertices.max(1);
        census.add(cost, 1)?;
    }
    Ok((batches, census))
}

fn mode(primitive: &Primitive) -> usize {
    primitive.mode.map_or(4, |mode| mode.0)
}

/// Adds a primitive whose `count` vertices are numbered from `first`.
pub(super) fn add(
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
