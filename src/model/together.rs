//! Combines several models into one, so that they are shown in the same space.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::limits::{MAX_INSTANCES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use super::{
    Animation, Clip, Fields, Instance, Joint, LoadError, LoadedGeometry, Metadata, Model, Origin, Part, PartKind,
    RobotJoint, Target, Tree, ViewDefaults,
};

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
    /// Combines `models`. Each becomes a part with the model's name, and plays its default clip.
    ///
    /// The meshes are shared, not copied.
    pub(crate) fn together(models: &[Arc<Self>]) -> Result<Self, LoadError> {
        let Some(first) = models.first() else { return Err(LoadError::invalid("there is no model to show")) };
        let metadata = combined_metadata(models);
        let mut combined = Combined::default();
        for (file, model) in models.iter().enumerate() {
            combined.append(file, model, value_shift(&model.metadata.fields, &metadata.fields));
        }
        let Combined { parts, instances, morph_weights, animations, joints } = combined;
        let defaults = ViewDefaults {
            up: first.defaults.up,
            front: first.defaults.front,
            is_up_guessed: first.defaults.is_up_guessed,
            is_terrain_or_room: models.iter().all(|model| model.defaults.is_terrain_or_room),
            clip: Clip::All,
            ..ViewDefaults::OBJECT
        };
        Ok(Self::new(Tree::new(parts)?, instances, morph_weights, animations, joints, metadata, defaults))
    }
}

/// The lists of several models joined end to end, with the indices in them adjusted to match.
#[derive(Default)]
struct Combined {
    parts: Vec<Part>,
    instances: Vec<Instance>,
    morph_weights: Vec<f64>,
    animations: Vec<Animation>,
    joints: Vec<RobotJoint>,
}

impl Combined {
    fn append(&mut self, file: usize, model: &Model, value_shift: Option<f32>) {
        // The model's own parts come after the root that `append_parts` adds for it.
        let origin =
            Origin { file, first_part: self.parts.len() + 1, first_weight: self.morph_weights.len(), value_shift };
        let first_joint = self.joints.len();

        self.append_parts(model, first_joint);
        self.morph_weights.extend(&model.morph_weights);
        let renumbered =
            |instance: &Instance| Instance { part: origin.first_part + instance.part, origin, ..instance.clone() };
        self.instances.extend(model.instances.iter().map(renumbered));
        for mut joint in model.joints.iter().cloned() {
            if let Some(mimic) = &mut joint.mimic {
                mimic.leader += first_joint;
            }
            self.joints.push(joint);
        }
        for mut animation in model.default_clip().animations(model).iter().cloned() {
            for channel in &mut animation.channels {
                match &mut channel.target {
                    Target::Translation(part) | Target::Rotation(part) | Target::Scale(part) => {
                        *part += origin.first_part
                    }
                    Target::MorphWeights { first } => *first += origin.first_weight,
                    Target::Sweep(joint) | Target::Joint(joint) => *joint += first_joint,
                }
            }
            self.animations.push(animation);
        }
    }

    /// Appends a root part that has the model's name and makes its axes right-handed, and then the model's parts.
    fn append_parts(&mut self, model: &Model, first_joint: usize) {
        let root = self.parts.len();
        let to_right_handed = DAffine3::from_scale(DVec3::new(1.0, 1.0, model.defaults.handedness.z_sign()));
        self.parts
            .push(Part { joint: Joint::Fixed(to_right_handed), ..Part::new(model.name(), None, PartKind::Jointed) });

        // Listing a model's only part would just repeat the root.
        let has_one_part = model.tree.rows().len() == 1;
        self.parts.reserve(model.tree.parts().len());
        for mut part in model.tree.parts().iter().cloned() {
            part.parent = Some(part.parent.map_or(root, |parent| root + 1 + parent));
            if has_one_part {
                part.kind = PartKind::Unlisted;
            }
            if let Joint::Driven(joint) = &mut part.joint {
                *joint += first_joint;
            }
            self.parts.push(part);
        }
    }
}

/// Describes the combination of `models`, of which there must be at least one.
fn combined_metadata(models: &[Arc<Model>]) -> Metadata {
    let first = &models[0];
    let others = &models[1..];
    let name = if others.is_empty() { first.name().into() } else { format!("{} +{}", first.name(), others.len()) };
    let warnings: Vec<String> =
        models.iter().filter_map(|model| Some(format!("{}: {}", model.name(), model.warning()?))).collect();
    let fields = combined_fields(models);
    let sharing_the_field = models.iter().filter(|model| value_shift(&model.metadata.fields, &fields).is_some());
    let distributions = sharing_the_field.filter_map(|model| model.metadata.distribution.clone());
    Metadata {
        distribution: distributions.reduce(|all, next| all.union(&next)),
        fields,
        format: first.format(),
        geometry: models.iter().filter_map(|model| model.metadata.geometry).reduce(LoadedGeometry::union),
        unit: first.metadata.unit.filter(|&unit| others.iter().all(|other| other.metadata.unit == Some(unit))),
        is_from_pipe: models.iter().all(|model| model.metadata.is_from_pipe),
        is_approximate: models.iter().any(|model| model.metadata.is_approximate),
        sampled_from: (models.iter().any(|model| model.metadata.sampled_from.is_some()))
            .then(|| models.iter().map(|model| model.points_in_file()).sum()),
        unread_files: models.iter().flat_map(|model| model.metadata.unread_files.iter().cloned()).collect(),
        side_files: models.iter().flat_map(|model| model.metadata.side_files.iter().cloned()).collect(),
        warning: (!warnings.is_empty()).then(|| warnings.join("; ")),
        ..Metadata::new(name)
    }
}

/// Lists each name once. The kept field is that of the first model that has one.
fn combined_fields(models: &[Arc<Model>]) -> Fields {
    let mut combined = Fields::default();
    for fields in models.iter().map(|model| &model.metadata.fields) {
        for field in &fields.list {
            if combined.find(&field.name).is_none() {
                combined.list.push(field.clone());
            }
        }
        if let (None, Some(kept)) = (combined.kept, fields.kept_field()) {
            combined.kept = combined.find(&kept.name);
            combined.offset = fields.offset;
        }
    }
    combined
}

/// See [`Origin::value_shift`].
fn value_shift(own: &Fields, combined: &Fields) -> Option<f32> {
    (combined.find(&own.kept_field()?.name) == combined.kept).then_some((own.offset - combined.offset) as f32)
}
