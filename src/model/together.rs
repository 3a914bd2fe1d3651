//! Several models in one space.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::limits::{MAX_INSTANCES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use super::{Clip, Instance, Joint, LoadError, Metadata, Model, Origin, Part, PartKind, Target, Tree, ViewDefaults};

/// The running size of models that share a space. Together they have the limits of a single model.
#[derive(Default)]
pub(crate) struct TotalSize {
    triangles: usize,
    lines: usize,
    vertices: usize,
    parts: usize,
    instances: usize,
}

impl TotalSize {
    /// Counts `model`, and fails if the total is past a limit. Call it as each model loads, to refuse early.
    pub fn add(&mut self, model: &Model) -> Result<(), LoadError> {
        let counts = model.counts();
        self.triangles += counts.triangles;
        self.lines += model.instances.iter().map(|instance| instance.shape.mesh.elements.lines.len()).sum::<usize>();
        self.vertices += counts.vertices;
        self.parts += model.tree.parts().len();
        self.instances += model.instances.len();
        check_limit(self.triangles as u64, MAX_TRIANGLES, "triangles in all the files together")?;
        check_limit(self.lines as u64, MAX_TRIANGLES, "lines in all the files together")?;
        check_limit(self.vertices as u64, MAX_VERTICES, "vertices in all the files together")?;
        check_limit(self.parts as u64, MAX_PARTS + 1, "parts in all the files together")?;
        check_limit(self.instances as u64, MAX_INSTANCES, "instances in all the files together")
    }
}

impl Model {
    /// Whether it is made of several models that are shown [together](Self::together).
    pub(crate) fn has_several_files(&self) -> bool {
        self.instances.last().is_some_and(|instance| instance.origin.file > 0)
    }

    /// Each becomes a part of its own name, and plays its usual animation. Their meshes are shared, not copied.
    pub(crate) fn together(models: &[Arc<Self>]) -> Result<Self, LoadError> {
        let (mut parts, mut instances, mut weights, mut animations) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut joints = Vec::new();
        for (file, model) in models.iter().enumerate() {
            let (root, origin) =
                (parts.len(), Origin { file, first_part: parts.len() + 1, first_weight: weights.len() });
            let first_joint = joints.len();
            joints.extend(model.joints.iter().cloned());
            joints[first_joint..]
                .iter_mut()
                .flat_map(|joint| &mut joint.mimic)
                .for_each(|own| own.leader += first_joint);
            let handedness = DAffine3::from_scale(DVec3::new(1.0, 1.0, model.defaults.handedness.z_sign()));
            parts.push(Part { joint: Joint::Fixed(handedness), ..Part::new(model.name(), None, PartKind::Jointed) });
            parts.extend(model.tree.parts().iter().map(|part| Part {
                parent: Some(part.parent.map_or(root, |parent| origin.first_part + parent)),
                kind: if model.tree.rows().len() == 1 { PartKind::Inner } else { part.kind },
                joint: match &part.joint {
                    Joint::Driven(index) => Joint::Driven(first_joint + index),
                    other => other.clone(),
                },
                ..part.clone()
            }));
            instances.extend(model.instances.iter().map(|own| Instance {
                part: origin.first_part + own.part,
                origin,
                ..own.clone()
            }));
            weights.extend(&model.morph_weights);
            for mut animation in model.default_clip().animations(model).iter().cloned() {
                animation.channels.iter_mut().for_each(|channel| match &mut channel.target {
                    Target::Translation(part) | Target::Rotation(part) | Target::Scale(part) => {
                        *part += origin.first_part
                    }
                    Target::MorphWeights { first } => *first += origin.first_weight,
                    Target::Sweep(joint) => *joint += first_joint,
                });
                animations.push(animation);
            }
        }
        let [first, others @ ..] = models else { return Err(LoadError::invalid("there is no model to show")) };
        let warnings =
            Vec::from_iter(models.iter().filter_map(|model| Some(format!("{}: {}", model.name(), model.warning()?))));
        let metadata = Metadata {
            format: first.format(),
            unit: first.metadata.unit.filter(|&unit| others.iter().all(|other| other.metadata.unit == Some(unit))),
            side_files: models.iter().flat_map(|model| model.metadata.side_files.iter().cloned()).collect(),
            warning: (!warnings.is_empty()).then(|| warnings.join("; ")),
            ..Metadata::new(if others.is_empty() {
                first.name().into()
            } else {
                format!("{} +{}", first.name(), others.len())
            })
        };
        let defaults = ViewDefaults { up: first.defaults.up, clip: Clip::All, ..ViewDefaults::OBJECT };
        Ok(Self::new(Tree::new(parts)?, instances, weights, animations, joints, metadata, defaults))
    }
}
