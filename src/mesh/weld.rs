//! From a file's positions to fixed-point vertices, each place once, in Morton order.

use glam::{DAffine3, DVec3};

use super::morton::{self, GRAIN_BITS, cell_code};
use super::{Elements, Mesh, Positions, polygons, sampling};
use crate::cores::Cores;
use crate::math::{Extent, Point};

/// Points are less than this from the middle on each axis.
pub(crate) const HALF_SIZE: f64 = (1 << 26) as f64;

/// The most units by which positions differ that are the same in the file: a ten-millionth of the model.
const SAME: i32 = 13;

/// Marks an index.
const REPEAT: u32 = 1 << 31;

/// A mesh's elements on the file's own positions.
pub(crate) struct Unwelded {
    pub vertices: Vec<Point>,
    pub elements: Elements,
}

/// What [`weld`] needs to know besides the geometry.
#[derive(Clone, Copy)]
pub(crate) struct WeldOptions {
    /// The cube that the positions are fitted to is at least this wide.
    pub min_size: f64,
    /// Whether the file's indices must stay available even where the merged positions are equal.
    pub keeps_indices: bool,
}

pub(crate) struct Welded {
    /// Only if welding closed a gap that the file does have, or merged vertices whose indices must be kept.
    pub unwelded: Option<Unwelded>,
    pub vertices: Vec<Point>,
    pub bindings: Vec<u32>,
    /// From vertices to positions.
    pub to_file: DAffine3,
    /// Of the positions that are used.
    pub bounds: Extent,
}

/// A position's index and its Morton code. Unpacked, a quarter of it would be padding.
#[repr(Rust, packed(4))]
struct Sorted {
    code: u64,
    index: u32,
}

/// The cube of fixed-point space, around some positions.
struct Cube {
    middle: DVec3,
    scale: f64,
}

impl Cube {
    const REACH: f64 = HALF_SIZE - (1 << GRAIN_BITS) as f64;

    fn around(bounds: Extent, least_size: f64) -> Self {
        Self {
            middle: bounds.middle(),
            scale: 2.0 * Self::REACH / bounds.size().max_element().max(least_size).max(1e-80),
        }
    }

    #[inline]
    fn point(&self, position: DVec3) -> Point {
        let rounded = |value: f64| (value + 0.5f64.copysign(value)).clamp(-Self::REACH, Self::REACH) as i32;
        let DVec3 { x, y, z } = (position - self.middle) * self.scale;
        Point::new(rounded(x), rounded(y), rounded(z))
    }

    fn to_file(&self) -> DAffine3 {
        DAffine3::from_translation(self.middle) * DAffine3::from_scale(DVec3::splat(self.scale.recip()))
    }
}

/// A mesh of the finite positions as points, and the way back to the file. With no indices to renumber, they are
/// sorted where they lie.
pub(crate) fn cloud(positions: Positions, bounds: Extent, cores: Cores) -> (Mesh, DAffine3) {
    let cube = Cube::around(bounds, 0.0);
    let is_trajectory = sampling::runs_on(positions.iter().filter(|position| position.is_finite()));
    let mut vertices = positions.into_reversed(|position| position.is_finite().then(|| cube.point(position)));
    cores.change(&mut vertices, |vertex| *vertex = morton::encode(*vertex));
    cores.sort(&mut vertices, morton::code_of);
    // The least is kept, so that the order among equals does not matter.
    vertices
        .dedup_by(|next, kept| ((next.x, next.y) == (kept.x, kept.y)).then(|| kept.z = kept.z.min(next.z)).is_some());
    cores.change(&mut vertices, |vertex| *vertex = morton::decode(*vertex));
    (Mesh { is_trajectory, ..Mesh::of_points(vertices) }, cube.to_file())
}

/// Recentres and rescales the positions that `elements` use, merges those that coincide, and renumbers `elements`.
/// Where positions have `bindings`, those must be the same too.
/// `finite` is the box around all the finite positions.
pub(crate) fn weld(
    positions: Positions,
    finite: Extent,
    is_used: Vec<bool>,
    bindings: &[u32],
    elements: &mut Elements,
    options: WeldOptions,
    cores: Cores,
) -> Welded {
    let used = || positions.iter().zip(&is_used).filter(|position| *position.1).map(|position| position.0);
    let bounds = if is_used.contains(&false) { Extent::of(used()) } else { finite };
    let cube = Cube::around(bounds, options.min_size);
    let mut fixed = positions.into_reversed(|position| Some(cube.point(position)));
    fixed.reverse();

    let (order, closes_gap) = in_order(&fixed, is_used, bindings, cores);
    let loses_indices = options.keeps_indices && order.iter().any(|index| index & REPEAT != 0);
    let mut unwelded = ((closes_gap || loses_indices) && bindings.is_empty() && !elements.triangles.is_empty())
        .then(|| elements.clone());
    unwelded.iter_mut().for_each(|elements| polygons::cut_concave(&fixed, elements));

    let (mut numbers, mut count) = (vec![0; fixed.len()], 0);
    for &index in &order {
        count += u32::from(index & REPEAT == 0);
        numbers[(index & !REPEAT) as usize] = count - 1;
    }
    elements.renumber(&numbers, cores);
    drop(numbers);
    let kept = || order.iter().filter(|&index| index & REPEAT == 0).map(|&index| index as usize);
    let mut vertices = Vec::with_capacity(count as usize);
    vertices.extend(kept().map(|index| fixed[index]));
    Welded {
        vertices,
        bindings: kept().map_while(|index| bindings.get(index).copied()).collect(),
        to_file: cube.to_file(),
        bounds,
        unwelded: unwelded.map(|elements| Unwelded { vertices: fixed, elements }),
    }
}

/// The indices of the points in use, each marked if it is one with the last; and whether any such is apart in the file.
fn in_order(points: &[Point], is_used: Vec<bool>, bindings: &[u32], cores: Cores) -> (Vec<u32>, bool) {
    let mut order = Vec::with_capacity(points.len());
    order.extend((0..).zip(is_used).filter(|vertex| vertex.1).map(|(index, _)| Sorted { code: 0, index }));
    cores.change(&mut order, |vertex| vertex.code = cell_code(points[vertex.index as usize]));
    cores.sort(&mut order, |vertex| vertex.code);

    let (binding, mut closes_gap) = (|vertex: &Sorted| bindings.get(vertex.index as usize), false);
    for cell in order.chunk_by_mut(|a, b| { a.code } == { b.code }).filter(|cell| cell.len() > 1) {
        cell.sort_unstable_by_key(|vertex| (binding(vertex), vertex.index));
        for same in cell.chunk_by_mut(|a, b| binding(a) == binding(b)) {
            let first = points[same[0].index as usize];
            for repeat in &mut same[1..] {
                let other = points[repeat.index as usize];
                closes_gap |=
                    (other.x - first.x).abs().max((other.y - first.y).abs()).max((other.z - first.z).abs()) > SAME;
                repeat.index |= REPEAT;
            }
        }
    }
    let mut indices: Vec<_> = order.into_iter().map(|vertex| vertex.index).collect();
    indices.shrink_to_fit();
    (indices, closes_gap)
}
