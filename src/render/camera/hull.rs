//! A few thousand points that stand for all the room a model takes, so that fitting it costs little.

use std::f64::consts::TAU;

use glam::DVec3;

/// Bins along the side of each face of the cube that directions are sorted into.
const BINS: usize = 24;

/// Keeps the farthest point in each direction from the origin, or every point while they are few.
pub(crate) struct HullBuilder {
    /// Stretches the points to fill a cube, so that a thin model is sampled as finely as a round one.
    stretch: DVec3,
    farthest: Vec<(f64, DVec3)>,
    all: Option<Vec<DVec3>>,
}

impl HullBuilder {
    pub fn new(half_size: DVec3, point_count: usize) -> Self {
        let all = (point_count <= 1 << 15).then(|| Vec::with_capacity(point_count));
        let bins = if all.is_some() { 0 } else { 6 * BINS * BINS };
        Self {
            stretch: half_size.max(DVec3::splat(1e-8 * half_size.max_element() + 1e-90)).recip(),
            farthest: vec![(0.0, DVec3::ZERO); bins],
            all,
        }
    }

    pub fn add(&mut self, point: DVec3) {
        if let Some(all) = &mut self.all {
            return all.push(point);
        }
        let stretched = point * self.stretch;
        let axis = stretched.abs().max_position();
        let half = BINS as f64 / 2.0;
        let across = stretched * (half / stretched[axis].abs()) + half;
        let [u, v] = [1, 2].map(|turn| (across[(axis + turn) % 3] as usize).min(BINS - 1));
        let bin = &mut self.farthest[((2 * axis + usize::from(stretched[axis] < 0.0)) * BINS + u) * BINS + v];
        if stretched.length_squared() > bin.0 {
            *bin = (stretched.length_squared(), point);
        }
    }

    /// The points, and whether they are all that were added.
    pub fn finish(self) -> (Vec<DVec3>, bool) {
        match self.all {
            Some(all) => (all, true),
            None => (self.farthest.iter().filter(|bin| bin.0 > 0.0).map(|bin| bin.1).collect(), false),
        }
    }
}

/// Points on the circles that the outermost of `hull` sweep about the y axis.
pub(crate) fn swept(hull: &[DVec3], radius: f64) -> Vec<DVec3> {
    const SLICES: usize = 64;
    const AROUND: usize = 48;
    let mut slices = [None::<(f64, f64, f64)>; SLICES];
    for point in hull {
        let slice = &mut slices[(((point.y / radius + 1.0) * 0.5 * SLICES as f64) as usize).min(SLICES - 1)];
        let (low, high, reach) = slice.unwrap_or((point.y, point.y, 0.0));
        *slice = Some((low.min(point.y), high.max(point.y), reach.max(point.x * point.x + point.z * point.z)));
    }
    let mut circles = Vec::new();
    for step in 0..AROUND {
        let (sin, cos) = (TAU * step as f64 / AROUND as f64).sin_cos();
        for &(low, high, reach) in slices.iter().flatten() {
            circles.extend([low, high].map(|y| DVec3::new(reach.sqrt() * cos, y, reach.sqrt() * sin)));
        }
    }
    circles
}
