//! The original's kind of joint: whole units, turned by whole degrees on every frame.

use glam::{DAffine3, DVec3};

use crate::math::{Angle, Angles, Point};

/// No point of a scene gets further from the origin than this, which keeps camera space within 31 bits.
pub(crate) const SCENE_REACH: f64 = 4_000_000.0;

/// Where a part hangs on its parent, and how it swings about x, y and z.
#[derive(Clone)]
pub(crate) struct Hinge {
    pub offset: Point,
    pub tracks: [Track; 3],
}

/// Where a hinge has got to: its origin, and the sum of its angles and its ancestors'.
#[derive(Clone, Copy, Default)]
pub(super) struct Swing {
    origin: Point,
    angles: Angles,
}

impl Hinge {
    pub(super) fn swing(&self, parent: Swing, frame: i128) -> Swing {
        let angles = Angles(self.tracks.each_ref().map(|track| track.at(frame)));
        Swing { origin: parent.place(self.offset), angles: parent.angles + angles }
    }

    /// The least common multiple of `frames` and its tracks' periods.
    pub(super) fn common_period(&self, frames: u64) -> u64 {
        self.tracks
            .iter()
            .map(Track::period)
            .fold(frames, |all, period| (all / gcd(all, period)).saturating_mul(period))
    }
}

impl Swing {
    #[inline]
    pub fn place(self, point: Point) -> Point {
        self.origin + self.angles.rotate(point)
    }

    /// What [`place`](Self::place) does, but for its rounding.
    pub fn matrix(self) -> DAffine3 {
        const LONG: f64 = (1 << 20) as f64;
        let [x, y, z] = DVec3::AXES.map(|axis| self.angles.rotate(Point::nearest(axis * LONG)).to_float() / LONG);
        DAffine3::from_cols(x, y, z, self.origin.to_float())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// An angle over time, as `(frame, degrees)` keys that rise strictly from frame 0.
#[derive(Clone)]
pub(crate) struct Track(Vec<(i32, i32)>);

impl Track {
    pub fn constant(degrees: i32) -> Self {
        Self(vec![(0, degrees)])
    }

    /// Adds a key, unless it comes too early.
    pub fn push(&mut self, frame: i32, degrees: i32) -> bool {
        let rises = frame > self.last_frame();
        if rises {
            self.0.push((frame, degrees));
        }
        rises
    }

    pub fn last_frame(&self) -> i32 {
        self.0[self.0.len() - 1].0
    }

    fn period(&self) -> u64 {
        self.last_frame().max(1) as u64
    }

    pub fn at(&self, frame: i128) -> Angle {
        if let [(_, degrees)] = self.0[..] {
            return Angle::degrees(degrees.into());
        }
        let frame = frame.rem_euclid(self.period().into()) as i64;
        let next = self.0.partition_point(|key| i64::from(key.0) <= frame);
        let [(start, from), (end, to)] =
            [next - 1, next].map(|key| (i64::from(self.0[key].0), i64::from(self.0[key].1)));
        Angle::degrees(from + (to - from) * (frame - start) / (end - start))
    }
}
