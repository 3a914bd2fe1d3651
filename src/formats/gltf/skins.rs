//! Binds vertices to what moves them: their node, the joints of a skin, and morph targets.
//!
//! All deforming vertices are stored in one reference pose, so that meshes can be welded where they meet. Each bone
//! holds the transform from that pose to its own space.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use glam::{DAffine3, DMat3, Vec3};

use super::accessors::Shape;
use super::buffers::Buffers;
use super::nodes::affine;
use super::schema::{Primitive, Unsigned};
use crate::math::invertible;
use crate::mesh::Interner;
use crate::model::{Binding, Bone, JointWeight, LoadError, ModelBuilder, Part, ShiftBits, Skin, Target};

/// The bones that a node's vertices are attached to.
#[derive(Clone)]
pub(super) struct Anchor {
    /// The transform from the vertices' own space to the reference pose.
    pub to_reference: DAffine3,
    /// The range in the binder's list that holds the node's single bone, or all the bones of its skin.
    bones: Range<usize>,
    is_skin: bool,
}

/// Collects the bones and the distinct vertex bindings of all deforming meshes.
pub(super) struct Binder<'a> {
    buffers: &'a Buffers<'a>,
    /// Each part's transform in the reference pose.
    reference: Vec<DAffine3>,
    bones: Vec<Bone>,
    /// Meshes on one skin share its bones, so that they are welded where they meet.
    skins: HashMap<Unsigned, Result<Anchor, LoadError>>,
    /// The inverse bind matrices of each accessor. They are cached because skins share them.
    matrices: HashMap<Unsigned, Rc<[DAffine3]>>,
    bindings: Interner<Binding<ShiftBits>>,
}

impl<'a> Binder<'a> {
    /// Computes the reference pose. It is the rest pose, except that a part whose scale is animated has its largest
    /// scale. Otherwise a part that grows from nothing would lose its shape.
    pub fn new(buffers: &'a Buffers, model: &ModelBuilder) -> Result<Self, LoadError> {
        let mut poses: Vec<_> = model.parts.iter().map(Part::rest).collect();
        for channel in model.animations.iter().flat_map(|animation| &animation.channels) {
            if let Target::Scale(part) = channel.target {
                let extent = channel.keys.extent();
                buffers.reserve_numbers(channel.keys.times.len() as u64)?;
                let max_scale = extent.low.abs().max(extent.high.abs());
                let scale = poses[part].scale;
                poses[part].scale = scale.abs().max(max_scale).copysign(scale);
            }
        }
        let reference = model.compose(&poses)?;
        Ok(Self {
            buffers,
            reference,
            bones: Vec::new(),
            skins: HashMap::new(),
            matrices: HashMap::new(),
            bindings: Interner::new(),
        })
    }

    /// Adds a bone for vertices that follow one part.
    pub fn anchor_to_part(&mut self, part: usize) -> Anchor {
        let to_reference = invertible(self.reference[part]);
        self.bones.push(Bone { part, from_reference: to_reference.inverse() });
        Anchor { to_reference, bones: self.bones.len() - 1..self.bones.len(), is_skin: false }
    }

    /// Adds the bones of a skin, unless they have been added already.
    pub fn anchor_to_skin(&mut self, index: Unsigned) -> Result<Anchor, LoadError> {
        if let Some(cached) = self.skins.get(&index) {
            return cached.clone();
        }
        let anchor = self.read_skin(index);
        self.skins.insert(index, anchor.clone());
        anchor
    }

    fn read_skin(&mut self, index: Unsigned) -> Result<Anchor, LoadError> {
        let skin = index.look_up(&self.buffers.document.skins, "skin")?;
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => self.inverse_bind_matrices(accessor)?,
            None => vec![DAffine3::IDENTITY; skin.joints.len()].into(),
        };
        if skin.joints.is_empty() || inverse_binds.len() < skin.joints.len() {
            let cause =
                format!("skin {} has {} joints and {} matrices", index.0, skin.joints.len(), inverse_binds.len());
            return Err(LoadError::invalid(cause));
        }
        let to_reference = invertible(*skin.joints[0].look_up(&self.reference, "node")? * inverse_binds[0]);
        let first = self.bones.len();
        for (&joint, &inverse_bind) in skin.joints.iter().zip(&*inverse_binds) {
            joint.look_up(&self.reference, "node")?;
            self.bones.push(Bone { part: joint.0, from_reference: inverse_bind * to_reference.inverse() });
        }
        Ok(Anchor { to_reference, bones: first..self.bones.len(), is_skin: true })
    }

    fn inverse_bind_matrices(&mut self, accessor: Unsigned) -> Result<Rc<[DAffine3]>, LoadError> {
        if !self.matrices.contains_key(&accessor) {
            let numbers = self.buffers.floats(accessor, Shape::Mat4)?;
            let matrices = numbers.as_chunks().0.iter().map(|columns| affine(&columns.map(f64::from)));
            self.matrices.insert(accessor, matrices.collect());
        }
        Ok(self.matrices[&accessor].clone())
    }

    /// Returns the index of the binding of each of a primitive's vertices.
    ///
    /// `to_reference` transforms a morph target's displacements to the reference pose. `first_morph` is the index of
    /// the node's first morph weight among those of the model.
    pub fn bind(
        &mut self,
        primitive: &Primitive,
        vertex_count: usize,
        anchor: &Anchor,
        to_reference: DMat3,
        first_morph: usize,
    ) -> Result<Vec<u32>, LoadError> {
        let joint_sets = if anchor.is_skin { self.read_joint_sets(primitive, vertex_count)? } else { Vec::new() };
        let targets = self.read_morph_targets(primitive, vertex_count, first_morph)?;
        if joint_sets.is_empty() && targets.is_empty() {
            return Ok(vec![self.bindings.intern(Binding::rigid(anchor.bones.start)); vertex_count]);
        }

        let bind_vertex = |vertex: usize| {
            let influences = joint_sets.iter().flat_map(|set| set.influences(vertex));
            let weights = joint_weights(influences, &anchor.bones)?;
            let morphs = targets.iter().filter_map(|target| {
                let displacement = Vec3::from_slice(&target.displacements[3 * vertex..]);
                if displacement == Vec3::ZERO {
                    return None;
                }
                // Adding zero turns -0.0 into 0.0, so that equal displacements have equal bits.
                let displacement = (to_reference * displacement.as_dvec3()).as_vec3() + 0.0;
                Some((target.weight_index, displacement.to_array().map(f32::to_bits)))
            });
            Ok(self.bindings.intern(Binding { weights, morphs: morphs.collect() }))
        };
        (0..vertex_count).map(bind_vertex).collect()
    }

    /// Reads `JOINTS_0` and `WEIGHTS_0`, then `JOINTS_1` and `WEIGHTS_1`, and so on until one is missing.
    fn read_joint_sets(&self, primitive: &Primitive, vertex_count: usize) -> Result<Vec<JointSet>, LoadError> {
        let attribute = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}")).copied();
        let mut sets = Vec::new();
        while let Some(joints) = attribute("JOINTS", sets.len())
            && let Some(weights) = attribute("WEIGHTS", sets.len())
        {
            self.check_count(joints, vertex_count)?;
            let joints = self.buffers.indices(joints, Shape::Vec4)?;
            self.check_count(weights, vertex_count)?;
            let weights = self.buffers.floats(weights, Shape::Vec4)?;
            sets.push(JointSet { joints, weights });
        }
        Ok(sets)
    }

    /// Reads the morph targets that move positions.
    fn read_morph_targets(
        &self,
        primitive: &Primitive,
        vertex_count: usize,
        first_morph: usize,
    ) -> Result<Vec<MorphTarget>, LoadError> {
        let mut targets = Vec::new();
        for (weight_index, target) in (first_morph as u32..).zip(&primitive.targets) {
            if let Some(&accessor) = target.get("POSITION") {
                self.check_count(accessor, vertex_count)?;
                targets.push(MorphTarget { weight_index, displacements: self.buffers.floats(accessor, Shape::Vec3)? });
            }
        }
        Ok(targets)
    }

    /// Checks that an accessor has one element for each vertex.
    fn check_count(&self, accessor: Unsigned, vertex_count: usize) -> Result<(), LoadError> {
        let count = self.buffers.element_count(accessor)?;
        if count != vertex_count {
            let cause = format!("accessor {} has {count} elements for {vertex_count} vertices", accessor.0);
            return Err(LoadError::invalid(cause));
        }
        Ok(())
    }

    pub fn finish(self) -> Skin<ShiftBits> {
        Skin { bones: self.bones, bindings: self.bindings.into_values() }
    }
}

struct MorphTarget {
    /// The index of the target's weight among those of the model.
    weight_index: u32,
    /// Three numbers for each vertex.
    displacements: Vec<f32>,
}

/// A pair of `JOINTS_n` and `WEIGHTS_n` attributes, each of which holds four numbers for each vertex.
struct JointSet {
    joints: Vec<u32>,
    weights: Vec<f32>,
}

impl JointSet {
    fn influences(&self, vertex: usize) -> impl Iterator<Item = Influence> + Clone {
        (4 * vertex..4 * vertex + 4).map(|index| Influence { joint: self.joints[index], weight: self.weights[index] })
    }
}

/// The weight of one of a skin's joints on one vertex, as the file gives it.
struct Influence {
    joint: u32,
    weight: f32,
}

/// Normalizes a vertex's weights to fixed-point shares that sum to exactly [`JointWeight::WHOLE`].
///
/// They are sorted by bone, so that the vertices on both sides of a seam get the same list. A vertex with no positive
/// weight follows the first bone.
fn joint_weights(
    influences: impl Iterator<Item = Influence> + Clone,
    bones: &Range<usize>,
) -> Result<Box<[JointWeight]>, LoadError> {
    let total: f64 = influences.clone().map(|influence| f64::from(influence.weight.max(0.0))).sum();
    let mut weights = Vec::new();
    for Influence { joint, weight } in influences.filter(|influence| influence.weight > 0.0) {
        let Some(bone) = bones.clone().nth(joint as usize) else {
            return Err(LoadError::invalid(format!("joint {joint} is out of range: the skin has {}", bones.len())));
        };
        let share = (f64::from(weight) / total * f64::from(JointWeight::WHOLE)) as u32;
        weights.push(JointWeight { bone: bone as u32, share });
    }
    weights.retain(|weight| weight.share > 0);
    weights.sort_unstable();
    // What was lost by rounding down goes to the largest share.
    let remainder = JointWeight::WHOLE - weights.iter().map(|weight| weight.share).sum::<u32>();
    match weights.iter_mut().max_by_key(|weight| weight.share) {
        Some(largest) => largest.share += remainder,
        None => weights.push(JointWeight { bone: bones.start as u32, share: JointWeight::WHOLE }),
    }
    Ok(weights.into())
}
