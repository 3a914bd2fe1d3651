use super::{Part, Tree};
use crate::math::{Angle, Point};

/// The original's kind of object: parts in whole units, turned by whole degrees on every frame.
pub(crate) struct Scene {
    pub position: Point,
    pub tree: Tree<Hinge>,
    /// The frames after which the motion repeats, at most `u64::MAX`.
    pub loop_frames: u64,
}

/// Where a part hangs on its parent, and how it swings about x, y and z.
pub(crate) struct Hinge {
    pub offset: Point,
    pub tracks: [Track; 3],
}

impl Scene {
    /// No point gets further from the origin than this, which keeps camera space within 31 bits.
    pub const REACH: f64 = 4_000_000.0;

    pub fn new(position: Point) -> Self {
        Self { position, tree: Tree::new(), loop_frames: 1 }
    }

    /// Returns the part's index.
    pub fn push(&mut self, part: Part<Hinge>) -> usize {
        for period in part.joint.tracks.iter().map(Track::period) {
            self.loop_frames = (self.loop_frames / gcd(self.loop_frames, period)).saturating_mul(period);
        }
        self.tree.push(part)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// An angle over time, as `(frame, degrees)` keys that rise strictly from frame 0.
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
