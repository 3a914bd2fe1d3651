//! From a file's positions to fixed-point vertices, each place once, in Morton order.

use glam::{DAffine3, DVec3};

use super::{Elements, Triangle, polygons};
use crate::math::{Extent, Point};

/// Points are less than this from the middle on each axis.
pub(crate) const HALF_SIZE: f64 = (1 << 26) as f64;
/// Positions in one cell of 2 to this power units are one point. That is a two-millionth of the model.
pub(super) const GRAIN_BITS: u32 = 6;

/// The Morton code: the bits of a point's three coordinates, interleaved. Points in any cell of an octree then have consecutive codes.
#[inline]
pub(super) fn cell_code(point: Point) -> u64 {
    let spread = |coordinate: i32| {
        // Rounded, so that the middle, where seams often are, is no cell's wall.
        let mut bits = ((coordinate + (1 << 26) + (1 << (GRAIN_BITS - 1))) >> GRAIN_BITS) as u64;
        bits = (bits | bits << 32) & 0x001f_0000_0000_ffff;
        bits = (bits | bits << 16) & 0x001f_0000_ff00_00ff;
        bits = (bits | bits << 8) & 0x100f_00f0_0f00_f00f;
        bits = (bits | bits << 4) & 0x10c3_0c30_c30c_30c3;
        (bits | bits << 2) & 0x1249_2492_4924_9249
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}

/// The most units by which positions differ that are the same in the file: a ten-millionth of the model.
const SAME: i32 = 13;

/// A mesh's triangles on the file's own positions.
pub(crate) struct Unwelded {
    pub vertices: Vec<Point>,
    pub triangles: Vec<Triangle>,
}

pub(crate) struct Welded {
    /// Only if welding closed a gap that the file does have.
    pub unwelded: Option<Unwelded>,
    pub vertices: Vec<Point>,
    pub bindings: Vec<u32>,
    /// From vertices to positions.
    pub to_file: DAffine3,
    /// Of the positions that are used.
    pub bounds: Extent,
}

/// Recentres and rescales the positions that `elements` use, merges those that coincide, and renumbers `elements`.
/// Where positions have `bindings`, those must be the same too. The cube that they are fitted to is at least
/// `least_size` across.
pub(crate) fn weld(positions: Vec<DVec3>, bindings: &[u32], elements: &mut Elements, least_size: f64) -> Welded {
    let mut is_used = vec![false; positions.len()];
    elements.indices().for_each(|index| is_used[*index as usize] = true);
    let used = || (0..positions.len()).filter(|&index| is_used[index]);
    let bounds @ Extent { low, high } = Extent::of(used().map(|index| positions[index]));
    let reach = HALF_SIZE - f64::from(1 << GRAIN_BITS);
    let (middle, scale) = (low.midpoint(high), 2.0 * reach / (high - low).max_element().max(least_size).max(1e-80));
    let rounded = |value: f64| (value + 0.5f64.copysign(value)).clamp(-reach, reach) as i64;
    let fixed =
        Vec::from_iter(positions.iter().map(|&at| Point::saturating(((at - middle) * scale).to_array().map(rounded))));
    drop(positions);

    let mut order = Vec::with_capacity(fixed.len());
    order.extend(
        (0..fixed.len())
            .filter(|&index| is_used[index])
            .map(|index| (cell_code(fixed[index]), bindings.get(index).copied().unwrap_or(0), index as u32)),
    );
    order.sort_unstable_by_key(|&(code, binding, _)| u128::from(code) << 32 | u128::from(binding));

    let to_file = DAffine3::from_translation(middle) * DAffine3::from_scale(DVec3::splat(scale.recip()));
    let mut welded =
        Welded { vertices: Vec::with_capacity(order.len()), bindings: Vec::new(), to_file, bounds, unwelded: None };
    let (mut numbers, mut closes_gap) = (vec![0; fixed.len()], false);
    for same in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        same.iter().for_each(|&(.., index)| numbers[index as usize] = welded.vertices.len() as u32);
        let kept = fixed[same[0].2 as usize];
        let is_apart =
            |other: Point| (other.x - kept.x).abs().max((other.y - kept.y).abs()).max((other.z - kept.z).abs()) > SAME;
        closes_gap |= same[1..].iter().any(|&(.., index)| is_apart(fixed[index as usize]));
        welded.vertices.push(kept);
        welded.bindings.extend(bindings.first().map(|_| same[0].1));
    }
    welded.vertices.shrink_to_fit();
    if closes_gap && bindings.is_empty() && !elements.triangles.is_empty() {
        let mut elements = elements.clone();
        polygons::cut_concave(&fixed, &mut elements);
        welded.unwelded = Some(Unwelded { vertices: fixed, triangles: elements.triangles });
    }
    elements.indices().for_each(|index| *index = numbers[*index as usize]);
    welded
}
