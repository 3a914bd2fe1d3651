//! Generates a body for a bare skeleton, with a capsule on each bone and one for the head.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::DVec3;

use super::proportions::{Head, Proportions, Segment, SkeletonJoint};
use super::{Binding, Bone, Counts, LoadError, MeshBuilder, ModelBuilder, Part, Pose, Skin, VertexMotion};
use crate::math::invertible;
use crate::mesh::Edge;

/// The number of vertices around a capsule. It is large enough that no edge along the capsule counts as a crease.
const RING_VERTICES: u32 = 10;
/// A skeleton with more bones than this gets no capsules on them, because it would be slow to draw.
const MAX_CAPSULES: usize = 1000;
/// How far the centre of the head is below its tip joint, in radii. A larger value shortens the visible neck.
const HEAD_CENTRE_DEPTH: f64 = 0.7;
/// Half the length of the head's cylinder, in radii, which makes the head slightly taller than it is wide.
const HEAD_HALF_LENGTH: f64 = 0.15;
/// The latitudes of the rings at each end of a capsule, in eighths of a turn. The rings at the poles weld to a point.
const RING_LATITUDES: [[f64; 4]; 2] = [[-2.0, -1.33, -0.67, 0.0], [0.0, 0.67, 1.33, 2.0]];

impl ModelBuilder {
    /// Adds a body for `joints`, fitted to the first frame of the first animation. The camera will follow its hips.
    pub(crate) fn add_figure(&mut self, joints: &[SkeletonJoint]) -> Result<(), LoadError> {
        let mut poses: Vec<Pose> = self.parts.iter().map(Part::rest).collect();
        if let Some(animation) = self.animations.first() {
            animation.apply(0.0, &mut poses, &mut self.morph_weights.clone(), &mut [], &mut []);
        }
        let reference = self.compose(&poses)?;
        let positions = joints.iter().map(|joint| reference[joint.turning].translation).collect();
        let proportions = Proportions::new(joints, positions);

        let Figure { mut mesh, armature } = Figure::build(&proportions);
        if mesh.elements.triangles.is_empty() {
            mesh.elements.lines = armature;
        } else {
            mesh.elements.armature = armature;
        }
        // The skin has two bones for each joint, in the order that `incoming_bone` and `outgoing_bone` expect.
        let bone = |part: usize| Bone { part, from_reference: invertible(reference[part]).inverse() };
        let bones = joints.iter().flat_map(|joint| [joint.socket, joint.turning].map(bone)).collect();
        let bindings = (0..2 * joints.len()).map(Binding::rigid).collect();
        mesh.motion = VertexMotion::Skin(Skin { bones, bindings });
        self.add_at_root(mesh)?;

        let hips = joints[proportions.hips].turning;
        self.defaults.follow_target = Some(hips);
        self.defaults.may_have_outliers = false;
        // The counts and the bounds describe the skeleton in the file, and not the generated body.
        if let Some(Some(shape)) = self.shapes.last_mut() {
            let edges = joints.iter().filter(|joint| joint.parent.is_some()).count();
            shape.counts = Counts { vertices: joints.len(), edges, ..Counts::default() };
            shape.skeleton_root = Some(hips);
        }
        Ok(())
    }
}

/// Returns the index of the skin's bone for the end of the capsule that arrives at `joint`.
fn incoming_bone(joint: usize) -> usize {
    2 * joint
}

/// Returns the index of the skin's bone for the start of the capsules that leave `joint`.
fn outgoing_bone(joint: usize) -> usize {
    2 * joint + 1
}

/// A position in the reference pose, and the bone of the skin that moves it.
#[derive(Clone, Copy)]
struct Anchor {
    position: DVec3,
    bone: usize,
}

#[derive(Default)]
struct Figure {
    mesh: MeshBuilder,
    /// What the wire style draws instead of the body: a line for each bone, and two circles for the head.
    armature: Vec<Edge>,
}

impl Figure {
    fn build(proportions: &Proportions) -> Self {
        let Proportions { positions, segments, .. } = proportions;
        let head = proportions.head();
        let mut figure = Self::default();
        for &segment in segments {
            let Segment { parent, child } = segment;
            let start = Anchor { position: positions[parent], bone: outgoing_bone(parent) };
            let end = Anchor { position: positions[child], bone: incoming_bone(child) };
            let line = [figure.add_vertex(start), figure.add_vertex(end)];
            figure.armature.push(line);
            let is_head = head.as_ref().is_some_and(|head| head.tip == child);
            if segments.len() <= MAX_CAPSULES && start.position != end.position && !is_head {
                let axis = (end.position - start.position).normalize_or(DVec3::Y);
                figure.add_capsule([start, end], proportions.radii(segment), axis);
            }
        }
        if let Some(head) = head {
            figure.add_head(&head, positions[head.tip]);
        }
        if segments.is_empty() {
            figure.add_vertex(Anchor { position: positions[0], bone: incoming_bone(0) });
        }
        figure
    }

    fn add_vertex(&mut self, Anchor { position, bone }: Anchor) -> u32 {
        self.mesh.positions.push(position);
        self.mesh.bindings.push(bone as u32);
        self.mesh.positions.len() as u32 - 1
    }

    /// Adds a circle of vertices around `axis`, and returns the index of the first.
    fn add_ring(&mut self, centre: Anchor, axis: DVec3, radius: f64) -> u32 {
        let (u, v) = axis.any_orthonormal_pair();
        for corner in 0..RING_VERTICES {
            let (sin, cos) = (TAU * f64::from(corner) / f64::from(RING_VERTICES)).sin_cos();
            self.add_vertex(Anchor { position: centre.position + (u * cos + v * sin) * radius, ..centre });
        }
        self.mesh.positions.len() as u32 - RING_VERTICES
    }

    /// Adds a tube along `axis` with a hemisphere at each end. Each hemisphere follows its own bone.
    fn add_capsule(&mut self, ends: [Anchor; 2], radii: [f64; 2], axis: DVec3) {
        let rings = [0, 1].map(|end| {
            RING_LATITUDES[end].map(|latitude| {
                let (sin, cos) = (latitude * FRAC_PI_4).sin_cos();
                let centre = Anchor { position: ends[end].position + axis * (sin * radii[end]), ..ends[end] };
                self.add_ring(centre, axis, cos * radii[end])
            })
        });
        for pair in rings.as_flattened().windows(2) {
            for corner in 0..RING_VERTICES {
                let next = (corner + 1) % RING_VERTICES;
                self.mesh.elements.polygon(&[pair[0] + corner, pair[0] + next, pair[1] + next, pair[1] + corner]);
            }
        }
    }

    fn add_head(&mut self, &Head { tip, up, radius }: &Head, tip_position: DVec3) {
        let centre = Anchor { position: tip_position - up * (HEAD_CENTRE_DEPTH * radius), bone: incoming_bone(tip) };
        let end = |offset: f64| Anchor { position: centre.position + up * (offset * radius), ..centre };
        self.add_capsule([end(-HEAD_HALF_LENGTH), end(HEAD_HALF_LENGTH)], [radius; 2], up);
        let (u, v) = up.any_orthonormal_pair();
        for axis in [u, v] {
            let first = self.add_ring(centre, axis, radius);
            for corner in 0..RING_VERTICES {
                self.armature.push([first + corner, first + (corner + 1) % RING_VERTICES]);
            }
        }
    }
}
