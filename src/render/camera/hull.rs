//! Approximates a model's outer surface by a limited number of points, so that fitting the camera to it is cheap.

use std::f64::consts::TAU;

use glam::DVec3;

/// Directions are sorted into the bins of a cube map with this many bins along each edge. More bins give a closer fit
/// and a slower one; this many keep at most 3,456 points.
const BINS_PER_EDGE: usize = 24;
/// Up to this many points are all kept. That makes the fit exact, but each turn of the camera projects them all.
const MAX_EXACT_POINTS: usize = 1 << 15;
/// These lower limits on a half size, relative and absolute, avoid a division by zero for a flat model or a point.
const MIN_RELATIVE_SIZE: f64 = 1e-8;
const MIN_SIZE: f64 = 1e-90;
/// A swept hull has this many horizontal slices, and this many points on each circle. Both trade the closeness of the
/// fit against its cost.
const SLICES: usize = 64;
const POINTS_PER_CIRCLE: usize = 48;

/// The farthest point so far in one bin of directions.
#[derive(Clone, Copy, Default)]
struct Bin {
    /// The squared distance from the origin, after stretching. It is zero while the bin is empty.
    distance_squared: f64,
    point: DVec3,
}

/// Keeps the farthest point in each direction from the origin, or every point if there are few.
pub(crate) struct HullBuilder {
    /// Stretches the points to fill a cube, so that a thin model is sampled as finely as a round one.
    stretch: DVec3,
    bins: Vec<Bin>,
    /// Every point, if there are few enough to keep.
    all: Option<Vec<DVec3>>,
}

impl HullBuilder {
    /// Prepares for about `point_count` points in a box of `half_size` around the origin.
    pub fn new(half_size: DVec3, point_count: usize) -> Self {
        let all = (point_count <= MAX_EXACT_POINTS).then(|| Vec::with_capacity(point_count));
        let bin_count = if all.is_some() { 0 } else { 6 * BINS_PER_EDGE * BINS_PER_EDGE };
        Self {
            stretch: half_size.max(DVec3::splat(MIN_RELATIVE_SIZE * half_size.max_element() + MIN_SIZE)).recip(),
            bins: vec![Bin::default(); bin_count],
            all,
        }
    }

    pub fn add(&mut self, point: DVec3) {
        if let Some(all) = &mut self.all {
            all.push(point);
            return;
        }
        let stretched = point * self.stretch;
        let axis = stretched.abs().max_position();
        let face = 2 * axis + usize::from(stretched[axis] < 0.0);
        let half = BINS_PER_EDGE as f64 / 2.0;
        let on_face = stretched * (half / stretched[axis].abs()) + half;
        let [u, v] = [1, 2].map(|offset| (on_face[(axis + offset) % 3] as usize).min(BINS_PER_EDGE - 1));
        let bin = &mut self.bins[(face * BINS_PER_EDGE + u) * BINS_PER_EDGE + v];
        let distance_squared = stretched.length_squared();
        if distance_squared > bin.distance_squared {
            *bin = Bin { distance_squared, point };
        }
    }

    /// Whether every point that is added is kept.
    pub fn is_exact(&self) -> bool {
        self.all.is_some()
    }

    /// Returns the points that were kept.
    pub fn finish(self) -> Vec<DVec3> {
        match self.all {
            Some(all) => all,
            None => self.bins.iter().filter(|bin| bin.distance_squared > 0.0).map(|bin| bin.point).collect(),
        }
    }
}

/// A cylinder around the y axis that holds the points of one horizontal slice.
#[derive(Clone, Copy)]
struct Cylinder {
    bottom: f64,
    top: f64,
    radius_squared: f64,
}

/// Returns points on the solid that `hull` sweeps as it turns about the y axis, approximated by a stack of cylinders.
/// All of `hull` must lie within `radius` of the origin.
pub(crate) fn swept(hull: &[DVec3], radius: f64) -> Vec<DVec3> {
    let mut slices = [None::<Cylinder>; SLICES];
    for point in hull {
        let index = (((point.y / radius + 1.0) * 0.5 * SLICES as f64) as usize).min(SLICES - 1);
        let cylinder = slices[index].get_or_insert(Cylinder { bottom: point.y, top: point.y, radius_squared: 0.0 });
        cylinder.bottom = cylinder.bottom.min(point.y);
        cylinder.top = cylinder.top.max(point.y);
        cylinder.radius_squared = cylinder.radius_squared.max(point.x * point.x + point.z * point.z);
    }
    let mut circles = Vec::new();
    for step in 0..POINTS_PER_CIRCLE {
        let (sin, cos) = (TAU * step as f64 / POINTS_PER_CIRCLE as f64).sin_cos();
        for cylinder in slices.iter().flatten() {
            let radius = cylinder.radius_squared.sqrt();
            circles.extend([cylinder.bottom, cylinder.top].map(|y| DVec3::new(radius * cos, y, radius * sin)));
        }
    }
    circles
}
