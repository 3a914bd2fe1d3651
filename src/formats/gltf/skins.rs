//! Tying vertices to what moves them: their node, a skin's joints, and morph targets.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use glam::{DAffine3, DMat3, Vec3};

use super::accessors::Shape;
use super::buffers::Buffers;
use super::nodes::affine;
use super::schema::{Primitive, Whole};
use crate::math::invertible;
use crate::mesh::Interner;
use crate::model::{Binding, Bone, JointWeight, LoadError, ModelBuilder, Part, ShiftBits, Skin, Target};

/// What a node's vertices hang on.
#[derive(Clone)]
pub(super) struct Anchor {
    /// From the vertices' own space to the reference pose.
    pub to_reference: DAffine3,
    /// One bone, or a skin's.
    bones: Range<usize>,
    is_skin: bool,
}

pub(super) struct Binder<'a> {
    buffers: &'a Buffers<'a>,
    /// Each part's transform in the reference pose.
    reference: Vec<DAffine3>,
    bones: Vec<Bone>,
    /// Meshes on one skin share its bones, so that they are welded where they meet.
    skins: HashMap<Whole, Result<Anchor, LoadError>>,
    /// By accessor, as skins share them.
    matrices: HashMap<Whole, Rc<[DAffine3]>>,
    bindings: Interner<Binding<ShiftBits>>,
}

impl<'a> Binder<'a> {
    /// The reference pose is the rest pose, but with parts that grow at their largest, or they would lose their shape.
    pub fn new(buffers: &'a Buffers, model: &ModelBuilder) -> Result<Self, LoadError> {
        let mut poses = Vec::from_iter(model.parts.iter().map(Part::rest));
        for channel in model.animations.iter().flat_map(|animation| &animation.channels) {
            if let Target::Scale(part) = channel.target {
                let reach = channel.keys.extent();
                buffers.spend(channel.keys.times.len() as u64)?;
                poses[part].scale =
                    poses[part].scale.abs().max(reach.low.abs().max(reach.high.abs())).copysign(poses[part].scale);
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

    pub fn anchor_to_part(&mut self, part: usize) -> Anchor {
        let to_reference = invertible(self.reference[part]);
        self.bones.push(Bone { part, from_reference: to_reference.inverse() });
        Anchor { to_reference, bones: self.bones.len() - 1..self.bones.len(), is_skin: false }
    }

    pub fn anchor_to_skin(&mut self, index: Whole) -> Result<Anchor, LoadError> {
        if let Some(known) = self.skins.get(&index) {
            return known.clone();
        }
        let anchor = self.read_skin(index);
        self.skins.insert(index, anchor.clone());
        anchor
    }

    fn read_skin(&mut self, index: Whole) -> Result<Anchor, LoadError> {
        let skin = index.of(&self.buffers.document.skins, "skin")?;
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => self.matrices(accessor)?,
            None => vec![DAffine3::IDENTITY; skin.joints.len()].into(),
        };
        if skin.joints.is_empty() || inverse_binds.len() < skin.joints.len() {
            let (joints, matrices) = (skin.joints.len(), inverse_binds.len());
            return Err(LoadError::invalid(format!("skin {} has {joints} joints and {matrices} matrices", index.0)));
        }
        let to_reference = invertible(*skin.joints[0].of(&self.reference, "node")? * inverse_binds[0]);
        let first = self.bones.len();
        for (&joint, &inverse_bind) in skin.joints.iter().zip(&*inverse_binds) {
            joint.of(&self.reference, "node")?;
            self.bones.push(Bone { part: joint.0, from_reference: inverse_bind * to_reference.inverse() });
        }
        Ok(Anchor { to_reference, bones: first..self.bones.len(), is_skin: true })
    }

    fn matrices(&mut self, accessor: Whole) -> Result<Rc<[DAffine3]>, LoadError> {
        if !self.matrices.contains_key(&accessor) {
            let numbers = self.buffers.floats(accessor, Shape::Mat4)?;
            let matrices = numbers.as_chunks().0.iter().map(|columns| affine(&columns.map(f64::from)));
            self.matrices.insert(accessor, matrices.collect());
        }
        Ok(self.matrices[&accessor].clone())
    }

    /// The binding of each of a primitive's `count` vertices. `turn` takes a shift into the reference pose.
    pub fn bind(
        &mut self,
        primitive: &Primitive,
        count: usize,
        anchor: &Anchor,
        turn: DMat3,
        first_morph: usize,
    ) -> Result<Vec<u32>, LoadError> {
        let checked = |accessor: Whole| match self.buffers.count(accessor)? {
            own if own == count => Ok(accessor),
            own => Err(LoadError::invalid(format!("accessor {} has {own} elements for {count} vertices", accessor.0))),
        };
        let (mut sets, mut targets) = (Vec::new(), Vec::new());
        let attribute = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}")).copied();
        while let Some((joints, weights)) =
            attribute("JOINTS", sets.len()).zip(attribute("WEIGHTS", sets.len())).filter(|_| anchor.is_skin)
        {
            sets.push((
                self.buffers.indices(checked(joints)?, Shape::Vec4)?,
                self.buffers.floats(checked(weights)?, Shape::Vec4)?,
            ));
        }
        for (morph, target) in (first_morph as u32..).zip(&primitive.targets) {
            if let Some(&shifts) = target.get("POSITION") {
                targets.push((morph, self.buffers.floats(checked(shifts)?, Shape::Vec3)?));
            }
        }
        if sets.is_empty() && targets.is_empty() {
            return Ok(vec![self.bindings.number(Binding::rigid(anchor.bones.start)); count]);
        }

        let binding = |vertex: usize| {
            let weighted = sets
                .iter()
                .flat_map(|(joints, weights)| (4 * vertex..4 * vertex + 4).map(|at| (joints[at], weights[at])));
            let shifts = targets.iter().map(|(morph, shifts)| (*morph, Vec3::from_slice(&shifts[3 * vertex..])));
            let morphs = shifts.filter(|(_, shift)| *shift != Vec3::ZERO).map(|(morph, shift)| {
                (morph, ((turn * shift.as_dvec3()).as_vec3() + 0.0).to_array().map(f32::to_bits))
            });
            Ok(self
                .bindings
                .number(Binding { weights: joint_weights(weighted, &anchor.bones)?, morphs: morphs.collect() }))
        };
        (0..count).map(binding).collect()
    }

    pub fn finish(self) -> Skin<ShiftBits> {
        Skin { bones: self.bones, bindings: self.bindings.into_values() }
    }
}

/// In the order of their bones, so that the two sides of a seam get the same. With no weight, the first bone has all.
fn joint_weights(
    weighted: impl Iterator<Item = (u32, f32)> + Clone,
    bones: &Range<usize>,
) -> Result<Box<[JointWeight]>, LoadError> {
    let total: f64 = weighted.clone().map(|(_, weight)| f64::from(weight.max(0.0))).sum();
    let mut weights = Vec::new();
    for (joint, weight) in weighted.filter(|&(_, weight)| weight > 0.0) {
        let out_of_range =
            || LoadError::invalid(format!("joint {joint} is out of range: the skin has {}", bones.len()));
        let bone = bones.clone().nth(joint as usize).ok_or_else(out_of_range)? as u32;
        weights.push(JointWeight { bone, share: (f64::from(weight) / total * f64::from(JointWeight::WHOLE)) as u32 });
    }
    weights.retain(|each| each.share > 0);
    weights.sort_unstable();
    let left_over = JointWeight::WHOLE - weights.iter().map(|each| each.share).sum::<u32>();
    match weights.iter_mut().max_by_key(|each| each.share) {
        Some(strongest) => strongest.share += left_over,
        None => weights.push(JointWeight { bone: bones.start as u32, share: JointWeight::WHOLE }),
    }
    Ok(weights.into())
}
