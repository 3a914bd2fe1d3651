//! Implements the Amiga program's joints, which have integer offsets and rotate by whole degrees.
//!
//! A part's angles are added to its parent's, as in the original, instead of being composed as rotations.

use glam::{DAffine3, DVec3};

use crate::math::{Angle, Angles, Point};

/// The maximum distance of any point of a scene from the origin. It keeps camera space within 31 bits.
pub(crate) const MAX_SCENE_RADIUS: f64 = 4_000_000.0;

/// A part's offset from its parent, and its angles about x, y and z over time.
#[derive(Clone)]
pub(crate) struct Hinge {
    pub offset: Point,
    pub tracks: [Track; 3],
}

/// The state of a hinge in one frame: its origin, and the sum of its own angles and those of its ancestors.
#[derive(Clone, Copy, Default)]
pub(crate) struct HingePose {
    pub origin: Point,
    pub angles: Angles,
}

impl Hinge {
    pub(super) fn pose(&self, parent: HingePose, frame: i128) -> HingePose {
        HingePose { origin: parent.place(self.offset), angles: parent.angles + self.angles_at(frame) }
    }

    /// Returns the hinge's own angles, without those of its ancestors.
    pub fn angles_at(&self, frame: i128) -> Angles {
        Angles(self.tracks.each_ref().map(|track| track.at(frame)))
    }

    /// Returns the least common multiple of `frames` and the periods of the hinge's tracks.
    pub(super) fn common_period(&self, frames: u64) -> u64 {
        let mut multiple = frames;
        for period in self.tracks.iter().map(Track::period) {
            multiple = (multiple / gcd(multiple, period)).saturating_mul(period);
        }
        multiple
    }
}

impl HingePose {
    /// Transforms a point from the part's space to the scene's, in integer arithmetic.
    #[inline]
    pub fn place(self, point: Point) -> Point {
        self.origin + self.angles.rotate(point)
    }

    /// Returns the transform that [`place`](Self::place) applies, without its rounding to integers.
    pub fn matrix(self) -> DAffine3 {
        // The axes are rotated as long integer vectors, so that rounding costs only a millionth of their length.
        const AXIS_LENGTH: f64 = (1 << 20) as f64;
        let [x, y, z] =
            DVec3::AXES.map(|axis| self.angles.rotate(Point::nearest(axis * AXIS_LENGTH)).to_float() / AXIS_LENGTH);
        DAffine3::from_cols(x, y, z, self.origin.to_float())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// An angle that varies with the frame number. It is interpolated linearly between keys, and repeats after the last.
///
/// The first key is at frame 0, and the frames of the keys increase strictly.
#[derive(Clone)]
pub(crate) struct Track(Vec<Key>);

#[derive(Clone, Copy)]
struct Key {
    frame: i32,
    degrees: i32,
}

impl Track {
    pub fn constant(degrees: i32) -> Self {
        Self(vec![Key { frame: 0, degrees }])
    }

    /// Adds a key if it is later than the last one, and returns whether it was added.
    pub fn push(&mut self, frame: i32, degrees: i32) -> bool {
        let is_later = frame > self.last_frame();
        if is_later {
            self.0.push(Key { frame, degrees });
        }
        is_later
    }

    pub fn last_frame(&self) -> i32 {
        self.0[self.0.len() - 1].frame
    }

    fn period(&self) -> u64 {
        self.last_frame().max(1) as u64
    }

    pub fn at(&self, frame: i128) -> Angle {
        if let [Key { degrees, .. }] = self.0[..] {
            return Angle::degrees(degrees.into());
        }
        let frame = frame.rem_euclid(self.period().into()) as i64;
        let next = self.0.partition_point(|key| i64::from(key.frame) <= frame);
        let keys = [self.0[next - 1], self.0[next]];
        let [start, end] = keys.map(|key| i64::from(key.frame));
        let [from, to] = keys.map(|key| i64::from(key.degrees));
        Angle::degrees(from + (to - from) * (frame - start) / (end - start))
    }
}
