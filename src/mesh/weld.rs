//! Converts a file's positions to fixed-point vertices in Morton order, and merges those that coincide.

use std::cmp::Reverse;

use glam::{DAffine3, DVec3};

use super::corner_values::SplitCorners;
use super::elements::Elements;
use super::geometry::Mesh;
use super::morton::{self, MIN_CELL_BITS, cell_code};
use super::positions::{Positions, drain_reversed};
use super::primitives::HALF_SIZE;
use super::seams::{self, Corner};
use super::value::Value;
use super::{polygons, sampling};
use crate::cores::Cores;
use crate::math::{Extent, Point};

/// Positions that are meant to be equal in the file differ by at most this many units, a ten-millionth of the model.
const MAX_ROUNDING_ERROR: i32 = 13;
/// A model is treated as at least this wide, so that the scale is finite even for a single point.
const MIN_MODEL_SIZE: f64 = 1e-80;
/// This bit is set in the index of a vertex that merges with the one before it in Morton order.
const DUPLICATE_BIT: u32 = 1 << 31;

/// A mesh's elements with the file's own vertices, before any were merged.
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

/// What a mesh has for each position besides its coordinates. Either list may be empty.
pub(crate) struct VertexData<'a> {
    pub bindings: &'a [u32],
    pub values: &'a [Value],
    pub split_corners: Option<SplitCorners>,
}

pub(crate) struct Welded {
    /// This is kept only if welding closed a gap that the file really has, or merged indices that must stay available.
    pub unwelded: Option<Unwelded>,
    pub vertices: Vec<Point>,
    pub bindings: Vec<u32>,
    pub values: Vec<Value>,
    /// The faces with their own values, if vertices were merged whose values differ.
    pub with_seams: Option<Mesh>,
    /// The transform from fixed-point vertices back to the file's coordinates.
    pub to_file: DAffine3,
    /// The bounding box of the positions that are used.
    pub bounds: Extent,
}

/// A position's index and its Morton code. It is packed because a quarter of it would otherwise be padding.
#[repr(Rust, packed(4))]
struct MortonVertex {
    code: u64,
    index: u32,
}

/// Maps a cube in the file's coordinates onto the range of fixed-point coordinates.
struct Quantizer {
    middle: DVec3,
    scale: f64,
}

impl Quantizer {
    /// The margin of one cell keeps Morton codes in range.
    const MAX_COORDINATE: f64 = HALF_SIZE - (1 << MIN_CELL_BITS) as f64;

    fn around(bounds: Extent, min_size: f64) -> Self {
        Self {
            middle: bounds.middle(),
            scale: 2.0 * Self::MAX_COORDINATE / bounds.size().max_element().max(min_size).max(MIN_MODEL_SIZE),
        }
    }

    #[inline]
    fn quantize(&self, position: DVec3) -> Point {
        let rounded =
            |value: f64| (value + 0.5f64.copysign(value)).clamp(-Self::MAX_COORDINATE, Self::MAX_COORDINATE) as i32;
        let DVec3 { x, y, z } = (position - self.middle) * self.scale;
        Point::new(rounded(x), rounded(y), rounded(z))
    }

    fn to_file(&self) -> DAffine3 {
        DAffine3::from_translation(self.middle) * DAffine3::from_scale(DVec3::splat(self.scale.recip()))
    }
}

/// Returns a point cloud of the finite positions, and the transform back to the file's coordinates. There are no
/// indices to renumber, so the points are sorted in place.
pub(crate) fn cloud(positions: Positions, values: Vec<Value>, bounds: Extent, cores: Cores) -> (Mesh, DAffine3) {
    let quantizer = Quantizer::around(bounds, 0.0);
    let is_trajectory = sampling::is_smooth_path(positions.iter().filter(|position| position.is_finite()));
    let mesh = if values.is_empty() {
        sort_points(positions, &quantizer, cores)
    } else {
        sort_points_with_values(positions, values, &quantizer, cores)
    };
    (Mesh { is_trajectory, ..mesh }, quantizer.to_file())
}

fn sort_points(positions: Positions, quantizer: &Quantizer, cores: Cores) -> Mesh {
    let mut vertices = positions.into_reversed(|position| position.is_finite().then(|| quantizer.quantize(position)));
    cores.for_each_mut(&mut vertices, |vertex| *vertex = morton::encode(*vertex));
    cores.sort(&mut vertices, morton::code_of);
    // An encoded point has its cell in x and y, and its offset within the cell in z. The smallest offset in each cell
    // is kept, so that the result does not depend on how the sort ordered them.
    vertices.dedup_by(|next, kept| {
        let is_same_cell = next.x == kept.x && next.y == kept.y;
        if is_same_cell {
            kept.z = kept.z.min(next.z);
        }
        is_same_cell
    });
    cores.for_each_mut(&mut vertices, |vertex| *vertex = morton::decode(*vertex));
    Mesh::from_points(vertices)
}

/// Does what [`sort_points`] does, and moves each value with its point.
fn sort_points_with_values(positions: Positions, mut values: Vec<Value>, quantizer: &Quantizer, cores: Cores) -> Mesh {
    let mut points = positions.into_reversed(move |position| {
        let value = values.pop()?;
        position.is_finite().then(|| (quantizer.quantize(position), value))
    });
    cores.for_each_mut(&mut points, |(point, _)| *point = morton::encode(*point));
    // The order is descending, because the list is taken apart from its end.
    cores.sort(&mut points, |(point, _)| Reverse(morton::code_of(point)));
    points.dedup_by(|next, kept| {
        let is_same_cell = morton::code_of(&next.0) == morton::code_of(&kept.0);
        if is_same_cell && (next.0.z, next.1) < (kept.0.z, kept.1) {
            *kept = *next;
        }
        is_same_cell
    });
    cores.for_each_mut(&mut points, |(point, _)| *point = morton::decode(*point));
    let mut vertices = Vec::with_capacity(points.len());
    let mut values = Vec::with_capacity(points.len());
    drain_reversed(points, |batch| {
        vertices.extend(batch.iter().rev().map(|&(point, _)| point));
        values.extend(batch.iter().rev().map(|&(_, value)| value));
    });
    Mesh::from_points(vertices).with_values(values)
}

/// Recentres and rescales the positions that `elements` use, merges those that coincide, and renumbers `elements`.
///
/// If there are `bindings`, positions merge only when their bindings are equal too. `finite_bounds` is the bounding
/// box of all the finite positions.
pub(crate) fn weld(
    positions: Positions,
    finite_bounds: Extent,
    is_used: Vec<bool>,
    VertexData { bindings, values, split_corners }: VertexData,
    elements: &mut Elements,
    options: WeldOptions,
    cores: Cores,
) -> Welded {
    let used = || positions.iter().zip(&is_used).filter_map(|(position, &is_used)| is_used.then_some(position));
    let bounds = if is_used.contains(&false) { Extent::of(used()) } else { finite_bounds };
    let quantizer = Quantizer::around(bounds, options.min_size);
    let mut fixed = positions.into_reversed(|position| Some(quantizer.quantize(position)));
    fixed.reverse();

    let WeldOrder { order, closes_gap } = WeldOrder::new(&fixed, is_used, bindings, cores);
    let loses_indices = options.keeps_indices && order.iter().any(|index| index & DUPLICATE_BIT != 0);
    let mut unwelded = None;
    if (closes_gap || loses_indices) && bindings.is_empty() && !elements.triangles.is_empty() {
        let mut original = elements.clone();
        polygons::triangulate_concave(&fixed, &mut original);
        unwelded = Some(original);
    }

    let mut new_indices = vec![0; fixed.len()];
    let mut count = 0;
    for &index in &order {
        count += u32::from(index & DUPLICATE_BIT == 0);
        new_indices[(index & !DUPLICATE_BIT) as usize] = count - 1;
    }
    let seam_corners = corners_if_values_differ(&order, &new_indices, values, split_corners.is_some());
    let seam_input = seam_corners.filter(|_| !elements.triangles.is_empty()).map(|mut corners| {
        let elements = split_corners.map_or_else(|| elements.clone(), |split| split.add_to(&mut corners, &new_indices));
        (corners, elements)
    });
    elements.renumber(&new_indices, cores);
    // Freeing this before the vertices are allocated lowers the peak memory.
    drop(new_indices);
    let kept = || order.iter().filter(|&index| index & DUPLICATE_BIT == 0).map(|&index| index as usize);
    let mut vertices = Vec::with_capacity(count as usize);
    vertices.extend(kept().map(|index| fixed[index]));
    let bindings: Vec<u32> = kept().map_while(|index| bindings.get(index).copied()).collect();
    Welded {
        with_seams: seam_input.map(|(corners, elements)| seams::split(corners, elements, &vertices, &bindings, cores)),
        vertices,
        bindings,
        values: kept().map_while(|index| values.get(index).copied()).collect(),
        to_file: quantizer.to_file(),
        bounds,
        unwelded: unwelded.map(|elements| Unwelded { vertices: fixed, elements }),
    }
}

/// Lists the used vertices with their values, unless all the vertices that merge have equal ones and no corner has its own.
fn corners_if_values_differ(
    order: &[u32],
    new_indices: &[u32],
    values: &[Value],
    has_split_corners: bool,
) -> Option<Vec<Corner>> {
    let corner = |index: u32| {
        let file_index = index & !DUPLICATE_BIT;
        Corner { welded_index: new_indices[file_index as usize], value: values[file_index as usize], file_index }
    };
    let is_seam = |pair: &[u32]| pair[1] & DUPLICATE_BIT != 0 && corner(pair[0]).value != corner(pair[1]).value;
    (!values.is_empty() && (has_split_corners || order.windows(2).any(is_seam)))
        .then(|| order.iter().copied().map(corner).collect())
}

/// The order of the welded vertices, and which of them merge.
struct WeldOrder {
    /// The indices of the used points in Morton order, with [`DUPLICATE_BIT`] set in those that merge.
    order: Vec<u32>,
    /// Whether any points that merge are further apart in the file than rounding explains.
    closes_gap: bool,
}

impl WeldOrder {
    fn new(points: &[Point], is_used: Vec<bool>, bindings: &[u32], cores: Cores) -> Self {
        let mut sorted = Vec::with_capacity(points.len());
        sorted.extend(
            (0..).zip(is_used).filter(|&(_, is_used)| is_used).map(|(index, _)| MortonVertex { code: 0, index }),
        );
        cores.for_each_mut(&mut sorted, |vertex| vertex.code = cell_code(points[vertex.index as usize]));
        cores.sort(&mut sorted, |vertex| vertex.code);

        let binding = |vertex: &MortonVertex| bindings.get(vertex.index as usize);
        let mut closes_gap = false;
        // The braces copy each code, because a packed field cannot be borrowed.
        for cell in sorted.chunk_by_mut(|a, b| { a.code } == { b.code }).filter(|cell| cell.len() > 1) {
            cell.sort_unstable_by_key(|vertex| (binding(vertex), vertex.index));
            for merged in cell.chunk_by_mut(|a, b| binding(a) == binding(b)) {
                let first = points[merged[0].index as usize];
                for duplicate in &mut merged[1..] {
                    let other = points[duplicate.index as usize];
                    let gap = (other.x - first.x).abs().max((other.y - first.y).abs()).max((other.z - first.z).abs());
                    closes_gap |= gap > MAX_ROUNDING_ERROR;
                    duplicate.index |= DUPLICATE_BIT;
                }
            }
        }
        let mut order: Vec<_> = sorted.into_iter().map(|vertex| vertex.index).collect();
        order.shrink_to_fit();
        Self { order, closes_gap }
    }
}
