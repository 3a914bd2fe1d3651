//! Measures the distance all over a model, and cuts its large triangles and lines into pieces to do so.

use std::ops::{ControlFlow, Range};

use glam::DVec3;

use super::nearest::{Nearest, Target};
use super::polygon::{Plane, centroid_and_measure, distinct};
use crate::cores::Cores;
use crate::math::{Extent, golden_index};
use crate::measure::geometry::{Placement, PosedGeometry};
use crate::model::{LoadError, Patch, Peak};

/// Pieces are cut down to this share of the model's diagonal, which is under a dot in an ordinary terminal.
const FINEST_SPACING: f64 = 1.0 / 256.0;
/// The spacing grows until cutting gives about this many pieces at most, which take a fraction of a second.
const MAX_PIECES: f64 = 50_000.0;
/// The work is shared out in at least this many chunks of at most this size, so that the cores finish together.
const MIN_CHUNKS: usize = 64;
const MAX_CHUNK_SIZE: usize = 2048;
/// Far from the target the distance changes smoothly, so a piece is not cut below this share of it. That keeps the
/// means to about four digits.
const MIN_SIZE_BY_DISTANCE: f64 = 1.0 / 16.0;
/// A piece that is parallel to the target may be this many times the spacing. A larger one could miss a nearer detail.
const MAX_PARALLEL_SIZE: f64 = 8.0;
/// This many vertices come close to the maximum of a smooth distance, and take a few milliseconds.
const VERTICES_FOR_LOWER_BOUND: u64 = 1000;

#[derive(Default)]
pub(super) struct Samples {
    pub at_vertices: Vec<f32>,
    /// The greatest distance that was sampled.
    pub peak: Option<Peak>,
    /// The pieces that may hold a greater one.
    pub candidates: Vec<Candidate>,
    /// The pieces of the primitives that were cut, in their order and in the model's space.
    patches: Vec<Patch>,
    /// The integrals of 1, the distance and its square: over points, over lines and over faces.
    integrals: [DVec3; 3],
}

pub(super) struct Candidate {
    /// No point of it is farther from the target than this.
    pub bound: f64,
    pub primitive: usize,
    /// A primitive of the target that is near.
    pub guess: usize,
    /// Its corners, unless it is the whole primitive.
    pub piece: Option<Box<[DVec3]>>,
}

#[derive(Clone, Copy)]
struct Corner {
    position: DVec3,
    nearest: Nearest,
}

/// Does what [`sample`] does, but only the peak and the candidates are right, which makes it quicker.
///
/// A few vertices give a lower bound on the maximum. A search for anything nearer than that can then stop at once.
pub(super) fn sample_for_maximum(
    source: &PosedGeometry,
    target: Target,
    report: impl Fn(f64) -> Result<(), LoadError>,
) -> Result<Samples, LoadError> {
    let primitives = source.corners.len() as u64;
    let vertices = (0..primitives.min(VERTICES_FOR_LOWER_BOUND))
        .map(|step| source.primitive(golden_index(step, primitives) as usize).0[0]);
    let peaks = vertices.map(|at| Peak { distance: target.nearest(at, 0).distance, at });
    let lower_bound = peaks.reduce(Peak::greater).unwrap_or_default();
    let mut samples = sample(source, Target { rounding: target.rounding.max(lower_bound.distance), ..target }, report)?;
    samples.include(lower_bound);
    Ok(samples)
}

pub(super) fn sample(
    source: &PosedGeometry,
    target: Target,
    report: impl Fn(f64) -> Result<(), LoadError>,
) -> Result<Samples, LoadError> {
    let mut nearest = Vec::with_capacity(source.vertices.len());
    let measure_vertices = |range: Range<usize>| {
        // Vertices are in Morton order, so what is nearest to one is a good guess for the next.
        let mut previous = Nearest::default();
        let measure = |&vertex: &DVec3| {
            previous = target.nearest(vertex, previous.primitive);
            previous
        };
        source.vertices[range].iter().map(measure).collect::<Vec<_>>()
    };
    in_chunks(source.vertices.len(), measure_vertices, |chunk| nearest.extend(chunk), |share| report(share / 2.0))?;

    let spacing = spacing(source).max(target.rounding);
    let measure_primitives = |range: Range<usize>| {
        let mut sampler = Sampler { target, spacing, samples: Samples::default() };
        let mut corners = Vec::new();
        for primitive in range {
            let corner = |&at: &u32| Corner { position: source.vertices[at as usize], nearest: nearest[at as usize] };
            corners.clear();
            corners.extend(distinct(&source.corners[primitive]).iter().map(corner));
            sampler.add_primitive(primitive, &corners);
        }
        sampler.samples
    };
    let mut samples = Samples::default();
    let report = |share: f64| report(0.5 + share / 2.0);
    in_chunks(source.corners.len(), measure_primitives, |chunk| samples.append(chunk), report)?;
    Ok(Samples { at_vertices: nearest.iter().map(|nearest| nearest.distance as f32).collect(), ..samples })
}

/// Does `work` on all cores, and consumes its results in order, so that they do not depend on the number of cores.
fn in_chunks<T: Send>(
    count: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
    mut consume: impl FnMut(T),
    report: impl Fn(f64) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let size = (count / MIN_CHUNKS).clamp(1, MAX_CHUNK_SIZE);
    let work = |start: usize, (): &mut ()| (start, work(start..count.min(start + size)));
    let end = Cores::all().stream((0..count).step_by(size), work, |(start, result)| {
        consume(result);
        report(start as f64 / count as f64).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    end.break_value().map_or(Ok(()), Err)
}

/// The size to which pieces are cut.
fn spacing(source: &PosedGeometry) -> f64 {
    let mut spacing = FINEST_SPACING * Extent::of(source.vertices.iter().copied()).size().length();
    let pieces = |spacing: f64| {
        let of_primitive = |index: usize| {
            let primitive = source.primitive(index);
            let length = primitive.extent().size().max_element() / spacing;
            if length > 1.0 { length + primitive.scaled_normal().length() / (spacing * spacing) } else { 0.0 }
        };
        (0..source.corners.len()).map(of_primitive).sum::<f64>()
    };
    while spacing > 0.0 && pieces(spacing) > MAX_PIECES {
        spacing *= std::f64::consts::SQRT_2;
    }
    spacing
}

struct Sampler<'a> {
    target: Target<'a>,
    spacing: f64,
    samples: Samples,
}

impl Sampler<'_> {
    fn add_primitive(&mut self, primitive: usize, corners: &[Corner]) {
        let first_patch = self.samples.patches.len();
        self.add_piece(primitive, corners, true);
        // A primitive that has one colour all over is drawn whole.
        let mut values = self.samples.patches[first_patch..].iter().flat_map(|patch| &patch.corners);
        if values.all(|&(_, value)| (f64::from(value) - corners[0].nearest.distance).abs() <= self.target.rounding) {
            self.samples.patches.truncate(first_patch);
        }
    }

    fn add_piece(&mut self, primitive: usize, corners: &[Corner], is_whole: bool) {
        let Self { target, spacing, .. } = *self;
        let positions = || corners.iter().map(|corner| corner.position);
        let (centroid, measure) = centroid_and_measure(corners, |corner| corner.position);
        let extent = Extent::of(positions());
        let size = extent.size().max_element();
        let first = corners[0].nearest;
        // The corners give the mean of a small triangle that is farther from the target than it is wide. Searches from
        // far away are the slowest, and this saves two in three of them.
        let is_linear = is_whole && size <= spacing.min(first.distance);
        let middle = (!is_linear).then(|| target.nearest(centroid, first.primitive));
        let guess = middle.unwrap_or(first).primitive;
        let (_, bound) = target.farthest_corner(guess, positions());
        let least = corners.iter().map(|corner| corner.nearest).chain(middle).map(|nearest| nearest.distance);
        let least = least.fold(f64::INFINITY, f64::min);
        let is_parallel = bound - least <= target.rounding && size <= MAX_PARALLEL_SIZE * spacing;
        if size > spacing.max(MIN_SIZE_BY_DISTANCE * least) && bound > 0.0 && !is_parallel {
            let corner_at = |position, before: Corner| Corner {
                position,
                nearest: target.nearest(position, before.nearest.primitive),
            };
            for half in Plane::halving(extent).split(corners, |corner| corner.position, corner_at) {
                self.add_piece(primitive, &half, false);
            }
            return;
        }

        // Simpson's rule and its equivalent for a triangle are exact for quadratics. Other pieces use their centroid.
        let count = corners.len() as f64;
        let middle_weight = match middle {
            None => 0.0,
            Some(_) if corners.len() <= 3 => count / (count + 1.0),
            Some(_) => 1.0,
        };
        let dimension = corners.len().min(3) - 1;
        let mut add = |at: DVec3, distance: f64, weight: f64| {
            self.samples.integrals[dimension] += measure * weight * DVec3::new(1.0, distance, distance * distance);
            self.samples.include(Peak { distance, at });
        };
        for corner in corners {
            add(corner.position, corner.nearest.distance, (1.0 - middle_weight) / count);
        }
        if let Some(middle) = middle {
            add(centroid, middle.distance, middle_weight);
        }
        if self.samples.peak.is_some_and(|peak| bound > peak.distance) {
            let piece = (!is_whole).then(|| positions().collect());
            self.samples.candidates.push(Candidate { bound, primitive, guess, piece });
        }
        if !is_whole {
            let corners = corners.iter().map(|corner| (corner.position, corner.nearest.distance as f32)).collect();
            self.samples.patches.push(Patch { primitive, corners });
        }
    }
}

impl Samples {
    /// The means are over the faces or, if there are none, over the lines, or else over the points.
    pub fn mean_and_rms(&self) -> [f64; 2] {
        let integral = self.integrals.iter().rfind(|integral| integral.x > 0.0);
        let peak = self.peak.map_or(0.0, |peak| peak.distance);
        integral.map_or([peak; 2], |integral| [integral.y / integral.x, (integral.z / integral.x).sqrt()])
    }

    /// The patches of one instance, numbered from its first primitive and in the space of its mesh.
    pub fn patches_of(&self, placement: &Placement, to_mesh: impl Fn(DVec3) -> DVec3) -> Vec<Patch> {
        let Range { start, end } = placement.primitives;
        let [first, last] = [start, end].map(|limit| self.patches.partition_point(|patch| patch.primitive < limit));
        let moved = |patch: &Patch| Patch {
            primitive: patch.primitive - start,
            corners: patch.corners.iter().map(|&(position, value)| (to_mesh(position), value)).collect(),
        };
        self.patches[first..last].iter().map(moved).collect()
    }

    fn include(&mut self, peak: Peak) {
        self.peak = Some(self.peak.map_or(peak, |known| known.greater(peak)));
    }

    fn append(&mut self, other: Self) {
        if let Some(peak) = other.peak {
            self.include(peak);
        }
        let known = self.peak.map_or(0.0, |peak| peak.distance);
        self.candidates.extend(other.candidates.into_iter().filter(|candidate| candidate.bound > known));
        self.patches.extend(other.patches);
        for (total, part) in self.integrals.iter_mut().zip(other.integrals) {
            *total += part;
        }
    }
}
