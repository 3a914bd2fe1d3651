//! Bounds the space that a robot can reach, without trying any of its poses.
//!
//! Each corner of each link's bounding box starts as a sphere of no size. On the way from its link to the root, every
//! joint replaces the sphere with one that holds it throughout that joint's range.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DVec3};

use super::{Joint, JointKind, Model, PartId, RobotJoint};
use crate::math::{Extent, largest_scale};

/// The reach is sampled in this many directions, between which a sphere bulges by under 1% of its radius.
const DIRECTIONS: u32 = 512;
/// More spheres than this below one link are merged, which loosens the bound but limits the time for a long chain.
const MAX_SPHERES: usize = 4096;

#[derive(Clone, Copy)]
struct Sphere {
    centre: DVec3,
    radius: f64,
}

impl Sphere {
    fn around(spheres: &[Self]) -> Self {
        let centre = Extent::of(spheres.iter().map(|sphere| sphere.centre)).middle();
        let radius = spheres.iter().map(|sphere| sphere.centre.distance(centre) + sphere.radius).fold(0.0, f64::max);
        Self { centre, radius }
    }

    fn mapped(self, transform: DAffine3) -> Self {
        Self { centre: transform.transform_point3(self.centre), radius: self.radius * largest_scale(&transform) }
    }

    /// Returns a sphere in the parent's space that holds this one while `joint` goes from `low` to `high`.
    fn swept(self, joint: &RobotJoint, [low, high]: [f64; 2]) -> Self {
        let half_range = (high - low).abs() / 2.0;
        let (centre, growth) = if joint.kind == JointKind::Prismatic {
            (self.centre, half_range)
        } else {
            // An arc of up to half a turn fits in the sphere on its chord. A longer one needs that of its circle.
            let (sin, cos) = half_range.min(FRAC_PI_2).sin_cos();
            let from_axis = self.centre.reject_from_normalized(joint.axis);
            (self.centre - from_axis * (1.0 - cos), from_axis.length() * sin)
        };
        Self { centre: joint.transform(low.midpoint(high)).transform_point3(centre), radius: self.radius + growth }
    }
}

impl Model {
    /// Returns points whose convex hull holds the robot wherever each joint is within its entry in `ranges`.
    pub(crate) fn reach(&self, ranges: &[[f64; 2]]) -> Vec<DVec3> {
        let mut below = vec![Vec::new(); self.tree.parts().len()];
        for instance in &self.instances {
            let corners = instance.shape.extent.corners().map(|corner| instance.offset.transform_point3(corner));
            below[instance.part].extend(corners.map(|centre| Sphere { centre, radius: 0.0 }));
        }
        let mut in_world = Vec::new();
        for (index, part) in self.tree.depth_first().rev() {
            let mut spheres = std::mem::take(&mut below[index]);
            if spheres.len() > MAX_SPHERES {
                spheres = vec![Sphere::around(&spheres)];
            }
            let in_parent = part.parent.map_or(&mut in_world, |parent| &mut below[parent]);
            if let Joint::Driven(joint) = part.joint {
                let range = self.range_of(joint, ranges);
                in_parent.extend(spheres.iter().map(|sphere| sphere.swept(&self.joints[joint], range)));
            } else {
                let transform = self.rest_transform(PartId(index));
                in_parent.extend(spheres.iter().map(|sphere| sphere.mapped(transform.0)));
            }
        }
        let farthest = |direction: DVec3| {
            let points = in_world.iter().map(|sphere| sphere.centre + direction * sphere.radius);
            points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
        };
        (0..DIRECTIONS).map(direction).filter_map(farthest).collect()
    }

    /// The values of a joint when the one that drives it is at each end of its range.
    fn range_of(&self, joint: usize, ranges: &[[f64; 2]]) -> [f64; 2] {
        let ends = ranges[self.leader_of(joint)];
        self.joints[joint].mimic.map_or(ends, |mimic| ends.map(|end| end * mimic.multiplier + mimic.offset))
    }
}

/// Returns one of the evenly spread unit vectors of a Fibonacci lattice.
fn direction(index: u32) -> DVec3 {
    let golden_angle = PI * (3.0 - 5f64.sqrt());
    let z = 1.0 - f64::from(2 * index + 1) / f64::from(DIRECTIONS);
    let (sin, cos) = (golden_angle * f64::from(index)).sin_cos();
    let from_axis = (1.0 - z * z).sqrt();
    DVec3::new(from_axis * cos, from_axis * sin, z)
}
