//! Whether a point cloud samples a surface, and how closely.

use glam::{DMat3, DVec3};

use super::Mesh;
use super::morton::{GRAIN_BITS, cell_code, shared_bits};
use crate::math::Point;

const FEWEST_POINTS: usize = 500;
/// Cells are judged at the smallest size that holds so many points on average, but at least a 64th of the cloud, as
/// a scanner's noise makes any surface thick at a fine enough scale.
const POINTS_A_CELL: usize = 24;
const CELLS_ACROSS_BITS: u32 = 6;
/// So many points in a cell are a surface, even if they are in lines.
const DENSE: usize = 256;
/// Of a large cloud, so many cells are looked at, and so many points of each.
const ENOUGH: usize = 512;
/// The share of the points that must lie in cells that look like a piece of surface.
const SURFACE_SHARE: f64 = 0.5;

/// The usual distance between neighbouring points, in the mesh's units, if it is a cloud of points on a surface.
/// Its vertices are in Morton order.
pub(crate) fn surface_spacing(mesh: &Mesh) -> Option<f64> {
    let points = &mesh.vertices;
    if points.len() < FEWEST_POINTS || mesh.elements.points.len() < points.len() || mesh.edge_count() > 0 {
        return None;
    }
    // A plot in a plane is no scan, and its outline would hide what it shows.
    if spread(points.iter().step_by(points.len().div_ceil(ENOUGH))).1 < 1e-7
        || mesh.is_trajectory
        || runs_on(mesh.elements.points.iter().map(|&point| points[point as usize].to_float()))
    {
        return None;
    }
    // Medians, as the middle half has no strays.
    let starts = || (0..points.len() - POINTS_A_CELL).step_by((points.len() / ENOUGH).max(1));
    let median = |mut values: Vec<u32>| {
        let middle = values.len() / 2;
        *values.select_nth_unstable(middle).1
    };
    let filled = median(starts().map(|at| shared_bits(points[at], points[at + POINTS_A_CELL / 2])).collect());
    let half_across = median(
        starts().map(|at| (points[at].to_float() - points[points.len() / 2].to_float()).length() as u32).collect(),
    );
    let bits = filled.max((half_across.max(1).ilog2() + 2).saturating_sub(CELLS_ACROSS_BITS)).clamp(GRAIN_BITS + 2, 26);

    let cell_of = |point: &Point| cell_code(*point) >> (3 * (bits - GRAIN_BITS));
    let (mut looked_at, mut counts) = (0, Vec::new());
    for cell in starts().map(|at| cell_of(&points[at])) {
        let members = &points[points.partition_point(|point| cell_of(point) < cell)
            ..points.partition_point(|point| cell_of(point) <= cell)];
        looked_at += 1;
        if let Some(patches) = patches_covered(members, bits) {
            counts.push((members.len() * 256 / patches) as u32);
        }
    }
    let is_surface = counts.len() as f64 >= SURFACE_SHARE * f64::from(looked_at);
    is_surface.then(|| f64::from(1 << (bits - 1)) * (256.0 / f64::from(median(counts))).sqrt())
}

/// Whether points, in the file's order, run on without a turn. A scan has one at the end of each of its lines.
pub(super) fn runs_on(points: impl Iterator<Item = DVec3>) -> bool {
    let turns = |three: &&[DVec3]| (three[1] - three[0]).angle_between(three[2] - three[1]) > 1.0;
    Vec::from_iter(points.take(1 << 15)).windows(3).filter(turns).nth(3).is_none()
}

/// How many eighths of their cell `members` are in, if they lie on a surface and fill it.
fn patches_covered(members: &[Point], bits: u32) -> Option<usize> {
    let some = || members.iter().step_by(members.len().div_ceil(ENOUGH));
    let count = some().count() as f64;
    let is_flat = matches!(spread(some()), (second, third) if second > 0.07 && third < 0.25);

    // The scan lines of a sparse sweep are flat too, but a point's nearest neighbours are all in line with it.
    let is_scan_line = members.len() < DENSE && {
        let (mut nearest, middle) = (members.to_vec(), members[members.len() / 2].to_float());
        nearest.sort_by_key(|point| point.to_float().distance(middle) as u64);
        spread(nearest.iter().take(6)).0 < 0.02
    };
    let occupied = |finer: u32| {
        let cell_of = |point: &&Point| cell_code(**point) >> (3 * (bits - finer - GRAIN_BITS));
        Vec::from_iter(some()).chunk_by(|a, b| cell_of(a) == cell_of(b)).count()
    };
    let (halves, quarters) = (occupied(1), occupied(2));
    let if_even = 3.6 * halves as f64 * (1.0 - (-count / (3.6 * halves as f64)).exp());
    (count >= 6.0 && is_flat && !is_scan_line && quarters as f64 >= 0.72 * if_even).then_some(halves)
}

/// About the ratios of the covariance's second eigenvalue to its first, and of its third to its second.
fn spread<'a>(points: impl Iterator<Item = &'a Point> + Clone) -> (f64, f64) {
    let mean = points.clone().map(|point| point.to_float()).sum::<DVec3>() / points.clone().count() as f64;
    let outer = |way: DVec3| DMat3::from_cols(way * way.x, way * way.y, way * way.z);
    let covariance: DMat3 = points.map(|point| outer(point.to_float() - mean)).sum();
    let [a, b, c] = covariance.to_cols_array_2d();
    let trace = a[0] + b[1] + c[2];
    let minors = a[0] * b[1] + b[1] * c[2] + a[0] * c[2] - a[1] * a[1] - b[2] * b[2] - a[2] * a[2];
    (minors / (trace * trace), covariance.determinant() * trace / (minors * minors))
}
