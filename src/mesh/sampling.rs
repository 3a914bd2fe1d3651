//! Decides whether a point cloud samples a surface, and estimates the distance between its points.
//!
//! The cloud is divided into octree cells that each hold a few dozen points, and a sample of the cells is examined. A
//! cell looks like a piece of surface if its points are nearly planar and cover that plane evenly.
//!
//! The thresholds are heuristics. Looser ones would draw plots, paths and solid clouds as false surfaces, and stricter
//! ones would leave noisy or sparse scans as dots.

use glam::{DMat3, DVec3};

use super::geometry::Mesh;
use super::morton::{MIN_CELL_BITS, cell_code, shared_cell_bits};
use crate::math::Point;

/// A smaller cloud fills too few cells to judge.
const MIN_POINTS: usize = 500;
/// Cells are examined at the smallest size at which they hold about this many points.
const POINTS_PER_CELL: usize = 24;
/// A cell is at least a 64th of the cloud's width, because a scanner's noise makes any surface thick at a fine scale.
const MAX_CELLS_ACROSS_BITS: u32 = 6;
/// The largest cell is half as wide as the coordinate range.
const MAX_CELL_BITS: u32 = 26;
/// To bound the time for a large cloud, about this many cells are examined, and at most this many points of each.
const SAMPLE_SIZE: usize = 512;
/// At least this share of the points must lie in cells that look like a piece of surface.
const MIN_SURFACE_SHARE: f64 = 0.5;
/// A whole cloud with less [`thickness`](Spread::thickness) than this is planar apart from rounding.
const MAX_PLOT_THICKNESS: f64 = 1e-7;

/// Any three points are coplanar, so a cell needs twice that many before its flatness means anything.
const MIN_CELL_POINTS: f64 = 6.0;
/// A piece of surface is at least about a quarter as wide as it is long, which rules out curves.
const MIN_SURFACE_WIDTH: f64 = 0.07;
/// A piece of surface is at most about half as thick as it is wide, which allows for noise and curvature.
const MAX_SURFACE_THICKNESS: f64 = 0.25;
/// A cell with this many points counts as a surface even if they are arranged in lines.
const DENSE_CELL_POINTS: usize = 256;
/// This many points are tested for lying on one scan line. More would reach across to the next line.
const SCAN_LINE_POINTS: usize = 6;
/// Points are in line if they are less than about a seventh as wide as they are long.
const MAX_SCAN_LINE_WIDTH: f64 = 0.02;
/// A plane passes through about four children of an octree cell. This is a little less, as a surface often crosses
/// only part of a cell.
const CHILDREN_PER_SURFACE_CELL: f64 = 3.6;
/// The points must occupy this share of the subcells that evenly scattered points would, which rules out clumps.
const MIN_COVERAGE: f64 = 0.72;
/// Densities are multiplied by this so that they keep eight fractional bits as integers.
const DENSITY_SCALE: usize = 256;

/// Only this many points are tested for following a path, which bounds the time and covers several lines of a scan.
const MAX_PATH_POINTS: usize = 1 << 15;
/// A change of direction by more than this many radians, about 57 degrees, is a sharp turn.
const SHARP_TURN_ANGLE: f64 = 1.0;
/// A smooth path may have this many sharp turns, which allows for a jump or two.
const MAX_SHARP_TURNS: usize = 3;

/// Returns the typical distance between neighbouring points in the mesh's units, if the mesh is a cloud of points on
/// a surface. Its vertices must be in Morton order.
pub(crate) fn surface_spacing(mesh: &Mesh) -> Option<f64> {
    let points = &mesh.vertices;
    let has_only_points = mesh.elements.points.len() >= points.len() && mesh.edge_count() == 0;
    if points.len() < MIN_POINTS || !has_only_points || is_plot_or_path(mesh) {
        return None;
    }

    let bits = cell_bits(points);
    let cell_of = |point: &Point| cell_code_at(*point, bits);
    let mut cells_examined = 0;
    let mut densities = Vec::new();
    for cell in sample_indices(points).map(|index| cell_of(&points[index])) {
        let start = points.partition_point(|point| cell_of(point) < cell);
        let end = points.partition_point(|point| cell_of(point) <= cell);
        let members = &points[start..end];
        cells_examined += 1;
        if let Some(octants) = octants_covered_by_surface(members, bits) {
            densities.push((members.len() * DENSITY_SCALE / octants) as u32);
        }
    }
    if (densities.len() as f64) < MIN_SURFACE_SHARE * f64::from(cells_examined) {
        return None;
    }
    // If n points cover a square, their spacing is its side divided by the square root of n.
    let octant_side = f64::from(1 << (bits - 1));
    Some(octant_side * (DENSITY_SCALE as f64 / f64::from(median(densities))).sqrt())
}

/// Whether the points lie in one plane or along a path. Neither is a scan, and an outline would hide what it shows.
fn is_plot_or_path(mesh: &Mesh) -> bool {
    let points = &mesh.vertices;
    Spread::of(subsample(points)).thickness < MAX_PLOT_THICKNESS
        || mesh.is_trajectory
        || is_smooth_path(mesh.elements.points.iter().map(|&index| points[index as usize].to_float()))
}

/// Whether points in the file's order have almost no sharp turns. A scan has one at the end of each of its lines.
pub(super) fn is_smooth_path(points: impl Iterator<Item = DVec3>) -> bool {
    let points: Vec<_> = points.take(MAX_PATH_POINTS).collect();
    let is_sharp = |three: &&[DVec3]| (three[1] - three[0]).angle_between(three[2] - three[1]) > SHARP_TURN_ANGLE;
    points.windows(3).filter(is_sharp).nth(MAX_SHARP_TURNS).is_none()
}

/// Chooses the side of the cells to examine, as a power of two. It uses medians so that outliers have no effect.
fn cell_bits(points: &[Point]) -> u32 {
    let bits_to_fill = |index: usize| shared_cell_bits(points[index], points[index + POINTS_PER_CELL / 2]);
    let filled_bits = median(sample_indices(points).map(bits_to_fill).collect());

    let middle = points[points.len() / 2].to_float();
    let distance_from_middle = |index: usize| (points[index].to_float() - middle).length() as u32;
    let radius = median(sample_indices(points).map(distance_from_middle).collect());
    // One bit rounds the logarithm up, and the other doubles the radius.
    let cloud_bits = radius.max(1).ilog2() + 2;

    // A cell must be large enough to be subdivided twice.
    filled_bits.max(cloud_bits.saturating_sub(MAX_CELLS_ACROSS_BITS)).clamp(MIN_CELL_BITS + 2, MAX_CELL_BITS)
}

/// Returns how many octants of their cell `members` occupy, if they lie on a surface and cover it evenly.
fn octants_covered_by_surface(members: &[Point], bits: u32) -> Option<usize> {
    let occupied_cells = |bits: u32| {
        let sample: Vec<_> = subsample(members).collect();
        sample.chunk_by(|&&a, &&b| cell_code_at(a, bits) == cell_code_at(b, bits)).count()
    };
    let count = subsample(members).count() as f64;
    let spread = Spread::of(subsample(members));
    let is_flat = spread.width > MIN_SURFACE_WIDTH && spread.thickness < MAX_SURFACE_THICKNESS;

    // Throwing n points at random into k subcells is expected to occupy k (1 - exp(-n / k)) of them.
    let octants = occupied_cells(bits - 1);
    let subcells = CHILDREN_PER_SURFACE_CELL * octants as f64;
    let expected_occupied = subcells * (1.0 - (-count / subcells).exp());
    let is_even = occupied_cells(bits - 2) as f64 >= MIN_COVERAGE * expected_occupied;

    (count >= MIN_CELL_POINTS && is_flat && is_even && !are_sparse_scan_lines(members)).then_some(octants)
}

/// The scan lines of a sparse sweep are planar too, but there a point's nearest neighbours are all in line with it.
fn are_sparse_scan_lines(members: &[Point]) -> bool {
    if members.len() >= DENSE_CELL_POINTS {
        return false;
    }
    let middle = members[members.len() / 2].to_float();
    let mut nearest = members.to_vec();
    nearest.sort_by_key(|point| point.to_float().distance(middle) as u64);
    Spread::of(nearest.iter().take(SCAN_LINE_POINTS)).width < MAX_SCAN_LINE_WIDTH
}

/// Returns the Morton code of the cell that contains `point` and has a side of 2 to the power `bits`.
fn cell_code_at(point: Point, bits: u32) -> u64 {
    cell_code(point) >> (3 * (bits - MIN_CELL_BITS))
}

/// Returns evenly spaced indices, each of which has a cell's worth of points after it.
fn sample_indices(points: &[Point]) -> impl Iterator<Item = usize> {
    (0..points.len() - POINTS_PER_CELL).step_by((points.len() / SAMPLE_SIZE).max(1))
}

fn subsample(points: &[Point]) -> impl Iterator<Item = &Point> + Clone {
    points.iter().step_by(points.len().div_ceil(SAMPLE_SIZE))
}

fn median(mut values: Vec<u32>) -> u32 {
    let middle = values.len() / 2;
    *values.select_nth_unstable(middle).1
}

/// The shape of a set of points, as in principal component analysis. Both fields are ratios of variances, so they are
/// the squares of ratios of lengths.
struct Spread {
    /// Roughly the second eigenvalue of the covariance over the first. It is near 0 for points on a line.
    width: f64,
    /// Roughly the third eigenvalue over the second. It is near 0 for points in a plane.
    thickness: f64,
}

impl Spread {
    /// Estimates the ratios from the invariants of the covariance matrix, which avoids solving for its eigenvalues.
    fn of<'a>(points: impl Iterator<Item = &'a Point> + Clone) -> Self {
        let mean = points.clone().map(|point| point.to_float()).sum::<DVec3>() / points.clone().count() as f64;
        let outer_product = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        let covariance: DMat3 = points.map(|point| outer_product(point.to_float() - mean)).sum();
        let [a, b, c] = covariance.to_cols_array_2d();
        let trace = a[0] + b[1] + c[2];
        let minors = a[0] * b[1] + b[1] * c[2] + a[0] * c[2] - a[1] * a[1] - b[2] * b[2] - a[2] * a[2];
        Self { width: minors / (trace * trace), thickness: covariance.determinant() * trace / (minors * minors) }
    }
}
