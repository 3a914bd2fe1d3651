//! Turns the arc of a `G2` or `G3` command into straight segments.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

/// A segment strays from its arc by at most this many millimetres, which is less than a printer can show.
const TOLERANCE: f64 = 0.01;
/// A segment turns by at most this many radians, which keeps the length of a small arc within 0.2%.
const MAX_SEGMENT_ANGLE: f64 = 0.2;
/// This many segments in a full turn meet the tolerance up to a radius of a metre.
const MAX_SEGMENTS_PER_TURN: f64 = 720.0;
/// Ends that are closer than this many millimetres are the same point. Slicers write three decimals.
const SAME_POINT: f64 = 1e-6;

/// The plane of arcs, as its two axes and then its normal.
#[derive(Clone, Copy)]
pub(super) struct Plane([usize; 3]);

impl Plane {
    pub const XY: Self = Self([0, 1, 2]);
    pub const ZX: Self = Self([2, 0, 1]);
    pub const YZ: Self = Self([1, 2, 0]);

    fn project(self, point: DVec3) -> DVec2 {
        DVec2::new(point[self.0[0]], point[self.0[1]])
    }
}

#[derive(Clone, Copy)]
pub(super) enum Centre {
    /// The offset from the start, which the words I, J and K give.
    Offset(DVec3),
    /// The radius, which is negative for an arc of more than half a turn.
    Radius(f64),
}

pub(super) struct Arc {
    pub from: DVec3,
    pub to: DVec3,
    pub plane: Plane,
    pub centre: Centre,
    pub is_clockwise: bool,
}

impl Arc {
    /// Returns the end of each segment, or `None` if the arc has no usable centre. Motion along the plane's normal
    /// makes a helix.
    pub fn points(self) -> Option<impl Iterator<Item = DVec3>> {
        let [start, end] = [self.from, self.to].map(|point| self.plane.project(point));
        let centre = self.centre_between(start, end)?;
        let spoke = start - centre;
        let direction = if self.is_clockwise { -1.0 } else { 1.0 };
        let angle = if start.distance(end) < SAME_POINT {
            TAU
        } else {
            (direction * spoke.perp_dot(end - centre).atan2(spoke.dot(end - centre))).rem_euclid(TAU)
        };
        let segment_angle =
            (8.0 * TOLERANCE / spoke.length()).sqrt().clamp(TAU / MAX_SEGMENTS_PER_TURN, MAX_SEGMENT_ANGLE);
        let segments = (angle / segment_angle).ceil() as u32;
        let inner_points = (1..segments).map(move |segment| {
            let share = f64::from(segment) / f64::from(segments);
            let in_plane = centre + DVec2::from_angle(direction * angle * share).rotate(spoke);
            let mut point = self.from.lerp(self.to, share);
            point[self.plane.0[0]] = in_plane.x;
            point[self.plane.0[1]] = in_plane.y;
            point
        });
        Some(inner_points.chain([self.to]))
    }

    fn centre_between(&self, start: DVec2, end: DVec2) -> Option<DVec2> {
        let centre = match self.centre {
            Centre::Offset(offset) => start + self.plane.project(offset),
            Centre::Radius(radius) => {
                let half_chord = (end - start) / 2.0;
                // A radius that is too small for the chord gives a half circle, as in Marlin.
                let rise = (radius * radius - half_chord.length_squared()).max(0.0).sqrt();
                let side = if self.is_clockwise == (radius > 0.0) { -1.0 } else { 1.0 };
                start + half_chord + half_chord.perp().try_normalize()? * rise * side
            }
        };
        (centre != start).then_some(centre)
    }
}
