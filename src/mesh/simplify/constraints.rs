//! The way in which each point may move without changing the picture.

use std::ops::Range;

use glam::Vec3A;

use crate::math::Point;
use crate::mesh::Mesh;
use crate::mesh::spans::Spans;

/// A crease that bends by more than this at a point, about 25 degrees, has a corner there.
const CORNER_COSINE: f32 = 0.9;

/// From the freest to the least free.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Freedom {
    /// In the plane that `direction` is the normal of.
    Plane,
    /// Along `direction`.
    Line,
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub freedom: Freedom,
    direction: Vec3A,
    creases: u8,
}

#[inline]
pub(super) fn between(from: Point, to: Point) -> Vec3A {
    Vec3A::new((to.x - from.x) as f32, (to.y - from.y) as f32, (to.z - from.z) as f32)
}

/// Those of a range of points.
#[derive(Default)]
pub(super) struct Constraints {
    first: u32,
    each: Vec<Constraint>,
}

impl Constraints {
    /// Features of less than `smallest` are not drawn, and do not count.
    pub fn find(&mut self, mesh: &Mesh, spans: &Spans, points: Range<u32>, smallest: f64) {
        self.first = points.start;
        self.each.clear();
        self.each.resize(points.len(), Constraint { freedom: Freedom::Plane, direction: Vec3A::ZERO, creases: 0 });
        let (vertices, constraints) = (&mesh.vertices[..], &mut self.each[..]);
        let (at, place) =
            (|point: u32| vertices[point as usize], |point: u32| point.wrapping_sub(points.start) as usize);
        spans.for_each_about(&points, |_, [a, b, c]| {
            // Scaled to keep products of normals within single precision.
            let normal = between(at(a), at(b)).cross(between(at(a), at(c))) * 1e-6;
            for corner in [a, b, c] {
                if let Some(Constraint { direction, .. }) = constraints.get_mut(place(corner)) {
                    *direction += normal * Vec3A::ONE.copysign(direction.dot_into_vec(normal));
                }
            }
        });
        for &[a, b] in mesh.features.at_least(smallest) {
            for (own, other) in [(a, b), (b, a)] {
                let Some(constraint) = constraints.get_mut(place(own)) else { continue };
                let away = between(at(own), at(other)).normalize_or_zero();
                let runs_on = constraint.creases == 1 && constraint.direction.dot(away) < -CORNER_COSINE;
                constraint.direction = if runs_on { constraint.direction - away } else { away };
                constraint.freedom = if runs_on { Freedom::Line } else { Freedom::None };
                constraint.creases = constraint.creases.saturating_add(1);
            }
        }
        let small_holes = mesh.openings.at_least((4.0 * smallest).recip()).iter().map(|[vertex, _]| vertex);
        for &point in mesh.elements.points.iter().chain(small_holes).filter(|point| points.contains(point)) {
            constraints[place(point)].freedom = Freedom::None;
        }
        for constraint in constraints {
            match constraint.direction.try_normalize() {
                Some(direction) => constraint.direction = direction,
                None => constraint.freedom = Freedom::None,
            }
        }
    }

    #[inline]
    pub fn of(&self, point: u32) -> &Constraint {
        &self.each[(point - self.first) as usize]
    }
}

impl Constraint {
    /// The square of how far `shift` takes the point off its constraint.
    #[inline]
    pub fn stray_squared(&self, shift: Vec3A) -> f32 {
        let along = shift.dot(self.direction);
        match self.freedom {
            Freedom::Plane => along * along,
            Freedom::Line => shift.length_squared() - along * along,
            Freedom::None => shift.length_squared(),
        }
    }
}
