//! Finds the hips, the trunk and the head of a bare skeleton, and estimates how thick its limbs are.
//!
//! Joints may have any names, so the parts of the body are recognised by how the tree branches. The constants describe
//! a rough human figure, and only affect its looks.

use glam::DVec3;

/// The length of the path from the tip of a foot to the tip of a hand, as a multiple of a person's height.
const FOOT_TO_HAND: f64 = 1.3;
/// A branch that is longer than this fraction of the height is an arm or a leg.
const MIN_LIMB_LENGTH: f64 = 0.2;
/// A branch that is shorter than this fraction of the height is a finger or a toe.
const MAX_FINGER_LENGTH: f64 = 0.06;
/// The radii of the trunk, the head and the tip of a limb, as fractions of the height.
const TRUNK_RADIUS: f64 = 0.07;
const HEAD_RADIUS: f64 = 0.064;
const TIP_RADIUS: f64 = 0.014;
/// A limb's radius grows by this fraction of the distance from its tip.
const LIMB_TAPER: f64 = 0.058;
/// The limit on a finger's radius, as a fraction of its length, which keeps neighbouring fingers apart.
const MAX_FINGER_RADIUS: f64 = 0.3;
/// A bone's radius at the parent is at most this multiple of its radius at the child, so that a limb does not start
/// out as thick as the trunk.
const MAX_RADIUS_RATIO: f64 = 1.4;
/// A candidate for the head scores its height above the chest times this, less the length of the path to it. A higher
/// weight accepts a more bent neck, but also a raised arm.
const HEAD_HEIGHT_WEIGHT: f64 = 1.8;
/// The path to the head should be within this fraction of the longest branch from the chest, which is usually an arm.
const MAX_HEAD_PATH: f64 = 0.7;
/// The weight of any excess over that length. It is large, so that a raised hand loses to the head.
const LONG_PATH_PENALTY: f64 = 9.0;

/// A joint or an end point of a skeleton. In a list of them, each comes after its parent.
pub(crate) struct SkeletonJoint {
    /// The index of its parent in the list.
    pub parent: Option<usize>,
    /// The part that moves the end of the bone that arrives from the parent.
    pub socket: usize,
    /// The joint's own part, which moves the start of the bones that lead to its children.
    pub turning: usize,
    /// Whether the animation translates it relative to its parent, as well as rotating it.
    pub slides: bool,
}

/// A bone, as the indices of the joints at its ends.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub parent: usize,
    pub child: usize,
}

pub(super) struct Head {
    /// The joint at the top of the head.
    pub tip: usize,
    /// The unit vector along which the head points.
    pub up: DVec3,
    pub radius: f64,
}

/// A summary of the subtree below a joint.
#[derive(Clone, Copy, Default)]
struct Branch {
    children: usize,
    /// The length of the longest path from the joint down to a tip.
    length: f64,
    /// How many of its children lead to an arm or a leg.
    limbs: usize,
    /// Whether two arms or legs separate at this joint or below it.
    is_trunk: bool,
}

/// The measurements of a skeleton in one pose.
pub(super) struct Proportions {
    /// The position of each joint.
    pub positions: Vec<DVec3>,
    /// The first joint that has several children, or the root if there is none.
    pub hips: usize,
    /// The bones to draw, each after the one that leads to it.
    pub segments: Vec<Segment>,
    branches: Vec<Branch>,
    /// The height of a person who has this skeleton.
    height: f64,
}

impl Proportions {
    pub fn new(joints: &[SkeletonJoint], positions: Vec<DVec3>) -> Self {
        let mut branches = vec![Branch::default(); joints.len()];
        for parent in joints.iter().filter_map(|joint| joint.parent) {
            branches[parent].children += 1;
        }
        let end_of_first_chain = branches.iter().position(|branch| branch.children != 1);
        let hips = end_of_first_chain.filter(|&joint| branches[joint].children > 1).unwrap_or(0);
        // If the hips move freely, the joints above them only mark a place on the floor, and are not drawn.
        let first = if joints[hips].slides { hips } else { 0 };
        let segments = (first + 1..joints.len())
            .filter_map(|child| Some(Segment { parent: joints[child].parent?, child }))
            .collect();
        let mut proportions = Self { positions, hips, segments, branches, height: 0.0 };
        proportions.measure_branches();
        proportions
    }

    /// Works from the tips to the root to find the length of each branch, then the height, and then the trunk.
    fn measure_branches(&mut self) {
        let mut longest_path = 0.0f64;
        for &segment in self.segments.iter().rev() {
            let length = self.length_through(segment);
            let parent = &mut self.branches[segment.parent];
            longest_path = longest_path.max(length + parent.length);
            parent.length = parent.length.max(length);
        }
        self.height = longest_path / FOOT_TO_HAND;
        for &segment in self.segments.iter().rev() {
            let is_limb = self.length_through(segment) > MIN_LIMB_LENGTH * self.height;
            let child_is_trunk = self.branches[segment.child].is_trunk;
            let parent = &mut self.branches[segment.parent];
            parent.limbs += usize::from(is_limb);
            parent.is_trunk |= child_is_trunk || parent.limbs > 1;
        }
    }

    /// Returns the length of the longest path that starts with `segment` and ends at a tip.
    fn length_through(&self, Segment { parent, child }: Segment) -> f64 {
        self.positions[parent].distance(self.positions[child]) + self.branches[child].length
    }

    fn radius_at(&self, joint: usize) -> f64 {
        let Branch { is_trunk, length, .. } = self.branches[joint];
        let trunk_radius = TRUNK_RADIUS * self.height;
        if is_trunk { trunk_radius } else { (TIP_RADIUS * self.height + LIMB_TAPER * length).min(trunk_radius) }
    }

    /// Returns the radii of a bone at its parent's end and at its child's end.
    pub fn radii(&self, segment: Segment) -> [f64; 2] {
        let is_finger = self.branches[segment.child].length < MAX_FINGER_LENGTH * self.height;
        let max_radius = if is_finger { MAX_FINGER_RADIUS * self.length_through(segment) } else { f64::INFINITY };
        let at_child = self.radius_at(segment.child);
        let at_parent = self.radius_at(segment.parent).min(MAX_RADIUS_RATIO * at_child);
        [at_parent.min(max_radius), at_child.min(max_radius)]
    }

    /// Finds the head, which is a short branch that continues upward from the top of the trunk.
    pub fn head(&self) -> Option<Head> {
        let Self { positions, segments, branches, hips, .. } = self;
        let from_hips = |joint: usize| positions[joint].distance(positions[*hips]);
        let trunk = (hips + 1..positions.len()).filter(|&joint| branches[joint].is_trunk);
        let chest = trunk.max_by(|&a, &b| from_hips(a).total_cmp(&from_hips(b)))?;
        let up = (positions[chest] - positions[*hips]).try_normalize()?;

        // The path from the chest stays infinitely long for the joints that are not its descendants.
        let mut path_lengths = vec![f64::INFINITY; positions.len()];
        path_lengths[chest] = 0.0;
        for &Segment { parent, child } in segments.iter().filter(|segment| segment.child > chest) {
            path_lengths[child] = path_lengths[parent] + positions[parent].distance(positions[child]);
        }
        // A raised hand is as high as the head, but the path to it is long and bent.
        let score = |joint: usize| {
            let height = (positions[joint] - positions[chest]).dot(up);
            let excess = (path_lengths[joint] - MAX_HEAD_PATH * branches[chest].length).max(0.0);
            HEAD_HEIGHT_WEIGHT * height - path_lengths[joint] - excess * LONG_PATH_PENALTY
        };
        let tips = segments.iter().filter(|bone| branches[bone.child].children == 0 && score(bone.child) > 0.0);
        let &Segment { parent, child: tip } = tips.max_by(|a, b| score(a.child).total_cmp(&score(b.child)))?;
        let up = (positions[tip] - positions[parent]).normalize_or(up);
        Some(Head { tip, up, radius: HEAD_RADIUS * self.height })
    }
}
