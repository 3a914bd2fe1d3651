//! Finds the greatest distance between the samples, by branch and bound.
//!
//! A piece is bounded by its distance from a single primitive of the target. While that allows a new maximum, the piece
//! is cut where another primitive becomes the nearest. Halving alone would never prove that a piece lies on a surface
//! which is triangulated in another way.

use glam::DVec3;

use super::nearest::Target;
use super::polygon::{Plane, centroid_and_measure, distinct};
use super::sampling::{Candidate, Samples};
use crate::cores::Cores;
use crate::math::Extent;
use crate::measure::geometry::PosedGeometry;
use crate::model::{LoadError, Peak};

/// The maximum is found to within this share of itself, which is beyond the digits that the panel shows.
const RELATIVE_ERROR: f64 = 1e-5;
/// The search ends after this many pieces, which take about a quarter of a second. Only fine meshes that are about equally far
/// apart everywhere need more. The highest bounds come first, so those that are left belong to small pieces.
const MAX_PIECES: usize = 100_000;
/// The cores share what they have found after each round of this many candidates, which they take in chunks.
const ROUND_SIZE: usize = 1024;
const CHUNK_SIZE: usize = 32;
/// Every cut at a multiple of this depth halves the piece, so that the search is sure to end.
const HALVING_INTERVAL: usize = 5;

pub(super) fn find(
    source: &PosedGeometry,
    target: Target,
    samples: &mut Samples,
    tolerance: Option<f64>,
    report: impl Fn(f64) -> Result<(), LoadError>,
) -> Result<Peak, LoadError> {
    let mut whole = Search { target, peak: samples.peak.unwrap_or_default(), pieces: 0 };
    let mut candidates = std::mem::take(&mut samples.candidates);
    candidates.retain(|candidate| candidate.bound > whole.goal());
    candidates.sort_unstable_by(|a, b| b.bound.total_cmp(&a.bound));
    for round in candidates.chunks(ROUND_SIZE) {
        let bound = round[0].bound;
        let is_undecided = tolerance.is_some_and(|tolerance| (whole.peak.distance..bound).contains(&tolerance));
        if bound <= whole.goal() || (whole.pieces > MAX_PIECES && !is_undecided) {
            break;
        }
        report(whole.pieces as f64 / MAX_PIECES as f64)?;
        let start = Search { pieces: 0, ..whole };
        let search_chunk = |chunk: &[Candidate], (): &mut ()| {
            let mut search = start;
            for candidate in chunk {
                search.visit_candidate(candidate, source);
            }
            search
        };
        Cores::all().for_each(round.chunks(CHUNK_SIZE), search_chunk, |search| {
            whole.peak = whole.peak.greater(search.peak);
            whole.pieces += search.pieces;
        });
    }
    Ok(whole.peak)
}

#[derive(Clone, Copy)]
struct Search<'a> {
    target: Target<'a>,
    peak: Peak,
    /// How many pieces have been visited.
    pieces: usize,
}

impl Search<'_> {
    /// A piece whose bound is no more than this need not be searched.
    fn goal(&self) -> f64 {
        self.peak.distance + self.precision()
    }

    fn precision(&self) -> f64 {
        self.target.rounding.max(RELATIVE_ERROR * self.peak.distance)
    }

    fn visit_candidate(&mut self, candidate: &Candidate, source: &PosedGeometry) {
        if candidate.bound <= self.goal() {
            return;
        }
        let count = distinct(&source.corners[candidate.primitive]).len();
        let whole = source.primitive(candidate.primitive).0;
        self.visit(candidate.piece.as_deref().unwrap_or(&whole[..count]), candidate.guess, 1);
    }

    /// Returns the primitive that is nearest to `point`.
    fn sample(&mut self, point: DVec3, guess: usize) -> usize {
        let nearest = self.target.nearest(point, guess);
        self.peak = self.peak.greater(Peak { distance: nearest.distance, at: point });
        nearest.primitive
    }

    fn visit(&mut self, corners: &[DVec3], guess: usize, depth: usize) {
        self.pieces += 1;
        let (centroid, _) = centroid_and_measure(corners, |corner| corner);
        let near = self.sample(centroid, guess);
        let (worst, bound) = self.target.farthest_corner(near, corners.iter().copied());
        if bound <= self.goal() {
            return;
        }
        let rival = self.sample(worst, near);
        let (_, rival_bound) = self.target.farthest_corner(rival, corners.iter().copied());
        let extent = Extent::of(corners.iter().copied());
        if bound.min(rival_bound) <= self.goal() || extent.size().length() <= self.precision() {
            return;
        }
        // A cut that takes off less than this makes no progress.
        let margin = self.precision() / 4.0;
        let divides = |plane: &Plane| {
            let reaches = |side: f64| corners.iter().any(|&corner| side * plane.height_of(corner) > margin);
            reaches(1.0) && reaches(-1.0)
        };
        let border = self.wall(near, centroid, worst).filter(divides);
        let border = border.or_else(|| self.bisector([near, rival], centroid).filter(divides));
        let plane =
            border.filter(|_| !depth.is_multiple_of(HALVING_INTERVAL)).unwrap_or_else(|| Plane::halving(extent));
        for part in plane.split(corners, |corner| corner, |position, _| position) {
            self.visit(&part, near, depth + 1);
        }
    }

    /// If `inside` is over a triangle, returns the upright plane through the side that `outside` is farthest beyond.
    fn wall(&self, primitive: usize, inside: DVec3, outside: DVec3) -> Option<Plane> {
        let triangle = self.target.index.geometry.primitive(primitive);
        let up = triangle.scaled_normal().try_normalize()?;
        let [a, b, c] = triangle.0;
        let walls = [(a, b), (b, c), (c, a)]
            .map(|(from, to)| Plane { point: from, normal: (to - from).cross(up).normalize_or_zero() });
        let is_over = walls.iter().all(|wall| wall.height_of(inside) <= self.target.rounding);
        walls.into_iter().max_by(|a, b| a.height_of(outside).total_cmp(&b.height_of(outside))).filter(|_| is_over)
    }

    /// The plane halfway between the points of two primitives that are nearest to `point`.
    fn bisector(&self, primitives: [usize; 2], point: DVec3) -> Option<Plane> {
        let [a, b] = primitives.map(|primitive| self.target.index.geometry.primitive(primitive).nearest_point(point));
        Some(Plane { point: a.midpoint(b), normal: (b - a).try_normalize()? })
    }
}
