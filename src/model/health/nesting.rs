//! Tells cavities from inverted shells.
//!
//! A body that faces inward is a cavity if the smallest body around it faces outward, for then it is in solid material.

use std::cell::{Cell, OnceCell};

use glam::DVec3;

use super::box_tree::BoxTree;
use super::surface::Surface;
use super::topology::{Body, Findings};
use crate::math::Extent;

/// Volumes within this ratio are equal, as those of an inlay and its cavity are. It allows for `f32` coordinates.
const SAME_VOLUME_RATIO: f64 = 1.0 + 1e-5;
/// How far inside a body its sample points are, as a fraction of its volume over its area. That is clear of any
/// surface that the body only touches, and well short of its far wall.
const SAMPLE_DEPTH: f64 = 1e-2;
/// The barycentric coordinates of a sample: near one corner, and uneven so as to miss the edges of regular shapes.
const SAMPLE_WEIGHTS: [f64; 3] = [0.953, 0.029, 0.018];
/// Building a tree of a body's triangles costs about as much as this many scans of them.
const MAX_SCANS: u32 = 32;

#[derive(Default)]
pub(super) struct Nesting {
    pub cavities: usize,
    pub inverted_shells: usize,
    /// Whether every body faces the wrong way.
    pub is_wholly_inverted: bool,
}

impl Nesting {
    pub fn of(surface: &Surface, findings: &Findings) -> Self {
        let mut nesting = Self::default();
        if findings.bodies.iter().all(faces_outward) {
            return nesting;
        }
        let bodies = Bodies::new(surface, findings);
        for each in bodies.by_volume.iter().filter(|each| !faces_outward(each.body)) {
            if bodies.smallest_around(each).is_some_and(faces_outward) {
                nesting.cavities += 1;
            } else {
                nesting.inverted_shells += 1;
            }
        }
        let is_reversed_cavity = |each| bodies.smallest_around(each).is_some_and(|around| !faces_outward(around));
        nesting.is_wholly_inverted = nesting.cavities == 0
            && bodies.by_volume.iter().filter(|each| faces_outward(each.body)).all(is_reversed_cavity);
        nesting
    }
}

fn faces_outward(body: &Body) -> bool {
    body.volume > 0.0
}

/// All the bodies, indexed by where they are.
struct Bodies<'a> {
    by_volume: Vec<Polyhedron<'a>>,
    tree: BoxTree,
}

impl<'a> Bodies<'a> {
    fn new(surface: &'a Surface<'a>, findings: &'a Findings) -> Self {
        let mut by_volume = Vec::from_iter(findings.bodies.iter().map(|body| Polyhedron {
            body,
            surface,
            triangles: &findings.body_triangles[body.triangles.clone()],
            scans: Cell::new(0),
            tree: OnceCell::new(),
        }));
        by_volume.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
        let tree = BoxTree::new(&Vec::from_iter(by_volume.iter().map(|each| each.body.bounds)));
        Self { by_volume, tree }
    }

    /// The smallest body that is larger than `inner` and contains all its sample points.
    fn smallest_around(&self, inner: &Polyhedron) -> Option<&'a Body> {
        let samples = inner.samples();
        let sample_bounds = Extent::of(samples);
        let may_hold = |bounds: Extent| bounds.contains(sample_bounds.low) && bounds.contains(sample_bounds.high);
        let max_equal_rank = inner.body.volume.abs() * SAME_VOLUME_RATIO.powi(2);
        let first_larger = self.by_volume.partition_point(|each| each.rank() <= max_equal_rank);
        let found = self.tree.find_lowest(first_larger as u32..u32::MAX, may_hold, |index| {
            let outer = &self.by_volume[index as usize];
            may_hold(outer.body.bounds) && samples.iter().all(|&sample| outer.contains(sample))
        });
        found.map(|index| self.by_volume[index as usize].body)
    }
}

/// The space that a body encloses, whichever way it faces.
struct Polyhedron<'a> {
    body: &'a Body,
    surface: &'a Surface<'a>,
    triangles: &'a [u32],
    scans: Cell<u32>,
    tree: OnceCell<Box<BoxTree>>,
}

impl Polyhedron<'_> {
    /// Its volume, adjusted so that an inlay counts as smaller than the cavity that it fills.
    fn rank(&self) -> f64 {
        if faces_outward(self.body) { self.body.volume } else { -self.body.volume * SAME_VOLUME_RATIO }
    }

    /// Points just inside it, near its furthest vertex in each direction along each axis.
    fn samples(&self) -> [DVec3; 6] {
        // The sign of the volume makes this an inward step along the normal.
        let step = -SAMPLE_DEPTH * self.body.volume / self.body.area;
        let directions = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z];
        let mut samples = [self.body.bounds.middle(); 6];
        let mut furthest = [f64::NEG_INFINITY; 6];
        for &triangle in self.triangles {
            let [a, b, c] = self.surface.corners(triangle);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
                let point = a * SAMPLE_WEIGHTS[0] + b * SAMPLE_WEIGHTS[1] + c * SAMPLE_WEIGHTS[2];
                for (index, direction) in directions.into_iter().enumerate() {
                    if point.dot(direction) > furthest[index] {
                        furthest[index] = point.dot(direction);
                        samples[index] = point + step * normal;
                    }
                }
            }
        }
        samples
    }

    /// Counts the signed crossings of a ray from `point` along +z.
    fn contains(&self, point: DVec3) -> bool {
        let crossing = |triangle: u32| ray_crossing(self.surface.corners(triangle).map(|corner| corner - point));
        if self.scans.get() < MAX_SCANS {
            self.scans.set(self.scans.get() + 1);
            return self.triangles.iter().map(|&triangle| crossing(triangle)).sum::<i32>() != 0;
        }
        let tree = self.tree.get_or_init(|| {
            let boxes = self.triangles.iter().map(|&triangle| Extent::of(self.surface.corners(triangle)));
            Box::new(BoxTree::new(&Vec::from_iter(boxes)))
        });
        let meets_ray = |bounds: Extent| bounds.contains(point.with_z(point.z.max(bounds.low.z)));
        let mut winding = 0;
        tree.for_each(meets_ray, |index| winding += crossing(self.triangles[index as usize]));
        winding != 0
    }
}

/// 1 or -1, by the way that the triangle faces, if the ray from the origin along +z crosses it, and otherwise 0.
///
/// The two triangles on an edge compute exactly opposite values for it, so a ray through an edge is counted once.
fn ray_crossing([a, b, c]: [DVec3; 3]) -> i32 {
    let mut winding = 0;
    for [from, to] in [[a, b], [b, c], [c, a]] {
        let turn = from.truncate().perp_dot(to.truncate());
        if from.y <= 0.0 && to.y > 0.0 && turn > 0.0 {
            winding += 1;
        } else if to.y <= 0.0 && from.y > 0.0 && turn < 0.0 {
            winding -= 1;
        }
    }
    let is_above = f64::from(winding) * a.dot((b - a).cross(c - a)) > 0.0;
    if is_above { winding } else { 0 }
}
