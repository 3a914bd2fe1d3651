//! Finds the vertices that are at the same position, with a hash grid.

use glam::{DVec3, IVec3};
use hashbrown::HashMap;

use crate::math::Extent;

/// The side of a grid cell, in tolerances. The vertices kept in a cell are more than a tolerance apart, so it holds at
/// most 64 however crowded the model is. With smaller cells, each search would have to visit more of them.
const CELL_SIZE: f64 = 4.0;
/// Keeps the grid finite when all the vertices are at one position.
const MIN_TOLERANCE: f64 = 1e-300;
const NO_VERTEX: u32 = u32::MAX;

/// For each position, the index of an earlier one within `tolerance` on every axis, or else its own index.
pub(super) fn by_position(positions: &[DVec3], tolerance: f64) -> Vec<u32> {
    let scale = tolerance.max(MIN_TOLERANCE).recip();
    let origin = Extent::of(positions.iter().copied()).low;
    // The vertices of each cell form a linked list.
    let mut last_in_cell = HashMap::<IVec3, u32>::with_capacity(positions.len());
    let mut previous = vec![NO_VERTEX; positions.len()];
    let mut joined = Vec::with_capacity(positions.len());
    for (vertex, &position) in (0..).zip(positions) {
        let search = |cell: IVec3| {
            let mut other = *last_in_cell.get(&cell)?;
            while other != NO_VERTEX {
                if (positions[other as usize] - position).abs().max_element() * scale <= 1.0 {
                    return Some(other);
                }
                other = previous[other as usize];
            }
            None
        };
        let in_grid = (position - origin) * scale + CELL_SIZE / 2.0;
        let [low, own, high] = [in_grid - 1.0, in_grid, in_grid + 1.0].map(|corner| (corner / CELL_SIZE).as_ivec3());
        let found = search(own).or_else(|| cells_between(low, high).filter(|&cell| cell != own).find_map(search));
        if found.is_none() {
            previous[vertex as usize] = last_in_cell.insert(own, vertex).unwrap_or(NO_VERTEX);
        }
        joined.push(found.unwrap_or(vertex));
    }
    joined
}

fn cells_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    (low.x..=high.x)
        .flat_map(move |x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z))))
}
