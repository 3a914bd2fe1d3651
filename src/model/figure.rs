//! A body for a bare skeleton: a capsule on each bone, and a head.
//!
//! Joints may have any names, so the trunk and the head are told by how the tree branches.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DAffine3, DVec3};

use super::{Binding, Bone, Counts, LoadError, MeshBuilder, ModelBuilder, Part, Skin, VertexMotion};
use crate::math::invertible;
use crate::mesh::Edge;

// As shares of a person's height.
/// The way from the tip of a foot to the tip of a hand.
const SPAN: f64 = 1.3;
/// A branch that is longer is an arm or a leg.
const LONG_BRANCH: f64 = 0.2;
const TRUNK_RADIUS: f64 = 0.07;
const HEAD_RADIUS: f64 = 0.064;
/// Corners around a capsule: enough that none is a crease. Skeletons of thousands of joints are left bare.
const AROUND: u32 = 10;
const MAX_CAPSULES: usize = 1000;

/// A joint or the tip of a skeleton. Its parent comes before it.
pub(crate) struct Limb {
    pub parent: Option<usize>,
    /// The part that the end of its parent's bone follows, and the part that the start of its own bones follows.
    pub socket: usize,
    pub turning: usize,
    /// Whether the motion moves it on its parent, and not only turns it.
    pub slides: bool,
}

struct Figure {
    /// The first joint that branches.
    hips: usize,
    mesh: MeshBuilder,
    /// The bones as lines, and rings for the head.
    armature: Vec<Edge>,
}

impl ModelBuilder {
    /// Gives `limbs` a body, as they are in the first frame of the first animation. The camera will follow it.
    pub(crate) fn add_figure(&mut self, limbs: &[Limb]) -> Result<(), LoadError> {
        let mut poses = Vec::from_iter(self.parts.iter().map(Part::rest));
        self.animations.first().inspect(|first| first.apply(0.0, &mut poses, &mut self.morph_weights.clone(), &mut []));
        let reference = self.compose(&poses)?;
        let Figure { hips, mut mesh, armature } = Figure::build(limbs, &reference);
        let has_body = !mesh.elements.triangles.is_empty();
        *(if has_body { &mut mesh.elements.armature } else { &mut mesh.elements.lines }) = armature;

        // Two bones for each limb, as `socket` and `turning` number them.
        let bone = |part: usize| Bone { part, from_reference: invertible(reference[part]).inverse() };
        let bones = limbs.iter().flat_map(|limb| [limb.socket, limb.turning].map(bone)).collect();
        mesh.motion = VertexMotion::Skin(Skin { bones, bindings: (0..2 * limbs.len()).map(Binding::rigid).collect() });
        self.add_at_root(mesh)?;
        self.defaults.follow_target = Some(limbs[hips].turning);
        self.defaults.may_have_outliers = false;
        if let Some(Some(shape)) = self.shapes.last_mut() {
            let edges = limbs.iter().filter(|limb| limb.parent.is_some()).count();
            shape.counts = Counts { vertices: limbs.len(), edges, ..Counts::default() };
        }
        Ok(())
    }
}

fn socket(limb: usize) -> usize {
    2 * limb
}

fn turning(limb: usize) -> usize {
    2 * limb + 1
}

/// What hangs from a joint.
#[derive(Clone, Copy, Default)]
struct Branch {
    children: usize,
    /// The longest way from it to a tip.
    reach: f64,
    long_branches: usize,
    /// Whether two arms or legs part at it or below it.
    is_trunk: bool,
}

impl Figure {
    fn build(limbs: &[Limb], reference: &[DAffine3]) -> Self {
        let at: Vec<_> = limbs.iter().map(|limb| reference[limb.turning].translation).collect();
        let mut branches = vec![Branch::default(); limbs.len()];
        limbs.iter().filter_map(|limb| limb.parent).for_each(|parent| branches[parent].children += 1);
        let hips = branches
            .iter()
            .position(|branch| branch.children != 1)
            .filter(|&limb| branches[limb].children > 1)
            .unwrap_or(0);
        // Hips that move freely hang from a mark on the floor, and that is no bone.
        let first = if limbs[hips].slides { hips } else { 0 };
        let bones = Vec::from_iter((first + 1..limbs.len()).filter_map(|limb| Some([limbs[limb].parent?, limb])));
        let height = measure(&bones, &at, &mut branches);

        let mut figure = Self { hips, mesh: MeshBuilder::new(), armature: Vec::new() };
        let head = head(&bones, &at, &branches, hips);
        let radius = |limb: usize| match branches[limb] {
            Branch { is_trunk: true, .. } => TRUNK_RADIUS * height,
            Branch { reach, .. } => (0.014 * height + 0.058 * reach).min(TRUNK_RADIUS * height),
        };
        for &[parent, limb] in &bones {
            let ends = [(at[parent], turning(parent)), (at[limb], socket(limb))];
            let bone = ends.map(|(position, part)| figure.point(position, part));
            figure.armature.push(bone);
            // A finger is no thicker than its short bones allow.
            let most = if branches[limb].reach < 0.06 * height {
                0.3 * (at[limb].distance(at[parent]) + branches[limb].reach)
            } else {
                f64::INFINITY
            };
            let radii = [radius(parent).min(1.4 * radius(limb)).min(most), radius(limb).min(most)];
            if bones.len() <= MAX_CAPSULES && at[limb] != at[parent] && head.is_none_or(|(tip, _)| tip != limb) {
                figure.capsule(ends, radii, (at[limb] - at[parent]).normalize_or(DVec3::Y));
            }
        }
        if let Some((tip, up)) = head {
            figure.head(at[tip], up, HEAD_RADIUS * height, socket(tip));
        }
        if bones.is_empty() {
            figure.point(at[0], 0);
        }
        figure
    }

    fn point(&mut self, position: DVec3, bone: usize) -> u32 {
        self.mesh.positions.push(position);
        self.mesh.bindings.push(bone as u32);
        self.mesh.positions.len() as u32 - 1
    }

    /// Returns the first of its points.
    fn ring(&mut self, centre: DVec3, axis: DVec3, radius: f64, bone: usize) -> u32 {
        let (u, v) = axis.any_orthonormal_pair();
        for corner in 0..AROUND {
            let (sin, cos) = (TAU * f64::from(corner) / f64::from(AROUND)).sin_cos();
            self.point(centre + (u * cos + v * sin) * radius, bone);
        }
        self.mesh.positions.len() as u32 - AROUND
    }

    /// A tube along `axis`, with round ends that each follow their own part.
    fn capsule(&mut self, ends: [(DVec3, usize); 2], radii: [f64; 2], axis: DVec3) {
        // Each ring's end, and its latitude in eighths of a turn. The first and last are welded to a point.
        const RINGS: [(usize, f64); 8] =
            [(0, -2.0), (0, -1.33), (0, -0.67), (0, 0.0), (1, 0.0), (1, 0.67), (1, 1.33), (1, 2.0)];
        let rings = RINGS.map(|(end, latitude)| {
            let ((centre, part), (sin, cos)) = (ends[end], (latitude * FRAC_PI_4).sin_cos());
            self.ring(centre + axis * (sin * radii[end]), axis, cos * radii[end], part)
        });
        for pair in rings.windows(2) {
            for (this, next) in (0..AROUND).map(|corner| (corner, (corner + 1) % AROUND)) {
                self.mesh.elements.polygon(&[pair[0] + this, pair[0] + next, pair[1] + next, pair[1] + this]);
            }
        }
    }

    fn head(&mut self, crown: DVec3, up: DVec3, radius: f64, part: usize) {
        let centre = crown - up * (0.7 * radius);
        self.capsule([-0.15, 0.15].map(|rise| (centre + up * (rise * radius), part)), [radius; 2], up);
        for axis in <[DVec3; 2]>::from(up.any_orthonormal_pair()) {
            let first = self.ring(centre, axis, radius, part);
            self.armature.extend((0..AROUND).map(|corner| [first + corner, first + (corner + 1) % AROUND]));
        }
    }
}

/// Fills in the branches, and returns the height of a person with this skeleton.
fn measure(bones: &[[usize; 2]], at: &[DVec3], branches: &mut [Branch]) -> f64 {
    let reach_by =
        |[parent, limb]: [usize; 2], branches: &[Branch]| at[parent].distance(at[limb]) + branches[limb].reach;
    let mut span = 0.0f64;
    for &bone @ [parent, _] in bones.iter().rev() {
        let reach = reach_by(bone, branches);
        span = span.max(reach + branches[parent].reach);
        branches[parent].reach = branches[parent].reach.max(reach);
    }
    let height = span / SPAN;
    for &bone @ [parent, limb] in bones.iter().rev() {
        branches[parent].long_branches += usize::from(reach_by(bone, branches) > LONG_BRANCH * height);
        branches[parent].is_trunk |= branches[limb].is_trunk || branches[parent].long_branches > 1;
    }
    height
}

/// The tip of the head, and the way that it points. It is the shortest branch that leads on from the top of the trunk.
fn head(bones: &[[usize; 2]], at: &[DVec3], branches: &[Branch], hips: usize) -> Option<(usize, DVec3)> {
    let from_hips = |limb: usize| at[limb].distance(at[hips]);
    let trunk = (0..at.len()).filter(|&limb| branches[limb].is_trunk && limb > hips);
    let chest = trunk.max_by(|&a, &b| from_hips(a).total_cmp(&from_hips(b)))?;
    let up = (at[chest] - at[hips]).try_normalize()?;
    // The way from the chest to each joint beyond it.
    let mut way = vec![f64::INFINITY; at.len()];
    way[chest] = 0.0;
    bones
        .iter()
        .filter(|bone| bone[1] > chest)
        .for_each(|&[parent, limb]| way[limb] = way[parent] + at[parent].distance(at[limb]));
    // A raised hand is as high as the head, but the way to it is long and bent.
    let headlike = |limb: usize| {
        1.8 * (at[limb] - at[chest]).dot(up) - way[limb] - (way[limb] - 0.7 * branches[chest].reach).max(0.0) * 9.0
    };
    let tips = bones.iter().filter(|&&[_, limb]| branches[limb].children == 0 && headlike(limb) > 0.0);
    let &[parent, tip] = tips.max_by(|a, b| headlike(a[1]).total_cmp(&headlike(b[1])))?;
    Some((tip, (at[tip] - at[parent]).normalize_or(up)))
}
