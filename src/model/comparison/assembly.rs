//! Builds the meshes that show a comparison, and attaches them to a model.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Comparison, DISTANCE, Distances};
use crate::cores::Cores;
use crate::math::Point;
use crate::mesh::{Elements, Value};
use crate::model::mesh_builder::Skipped;
use crate::model::{
    Distribution, Field, FieldKind, FieldRequest, Instance, Joint, LoadError, MeshBuilder, Model, Origin, Part,
    PartKind, PoseState, Tree, ValueRange,
};

/// Levels of detail drop narrow peaks, so a mesh of up to this many triangles has none. It is still quick to draw.
const MAX_UNSIMPLIFIED_TRIANGLES: usize = 200_000;

/// A convex piece of a triangle or a line, with the position and the value of each corner.
pub(crate) struct Patch {
    /// The index of what it is a piece of, counting the triangles and then the lines.
    pub primitive: usize,
    pub corners: Vec<(DVec3, f32)>,
}

impl Comparison {
    /// `colored` stands for the instances of `original`. `reference` holds [still](Model::still_instances) instances,
    /// which are to be moved by `shift`.
    pub fn new(
        original: Arc<Model>,
        colored: Vec<Instance>,
        reference_name: &str,
        reference: &[Instance],
        shift: DVec3,
        distances: Distances,
    ) -> Result<Self, LoadError> {
        let part = original.tree.parts().len();
        let shifted = |instance: &Instance| Instance {
            part,
            offset: DAffine3::from_translation(shift) * instance.offset,
            ..instance.clone()
        };
        Ok(Self {
            distances,
            reference_name: reference_name.into(),
            reference: reference.iter().map(shifted).collect(),
            colored: original.with_part_for_reference(colored)?,
            original,
        })
    }

    /// Makes the model that shows the comparison. It keeps the distances, unless `wanted` names a field of the file.
    pub fn into_model(self, wanted: &FieldRequest) -> Result<Model, LoadError> {
        let mut model = self.original.with_part_for_reference(self.original.instances.clone())?;
        let fields = &mut model.metadata.fields;
        let field = Field::new(DISTANCE, FieldKind::Quantity);
        let keeps_own = matches!(wanted, FieldRequest::Named(name) if !field.is_named(name)) && fields.kept.is_some();
        // It takes the place of a field of the file that has the same name.
        let index = fields.find(DISTANCE).unwrap_or(fields.list.len());
        fields.list.splice(index..fields.list.len().min(index + 1), [field]);
        if !keeps_own {
            fields.kept = Some(index);
            fields.offset = 0.0;
            let range = ValueRange { low: 0.0, high: self.distances.max.distance };
            model.metadata.distribution = Some(Distribution { range, typical_range: range, classes: None });
        }
        model.comparison = Some(self.into());
        Ok(model)
    }
}

impl Model {
    /// The instances at rest, as rigid shapes whose offsets lead to the model's space.
    pub(crate) fn still_instances(&self) -> Vec<Instance> {
        let mut pose_state = PoseState::new(self);
        let still = |instance: &Instance| {
            let mut still =
                Instance { offset: pose_state.world_of(instance), origin: Origin::default(), ..instance.clone() };
            if instance.shape.deformer.is_some() {
                let mut mesh = MeshBuilder::new();
                mesh.positions.extend(pose_state.positions(instance, &instance.shape.mesh, &mut Vec::new()));
                mesh.elements.append(instance.shape.mesh.elements.clone());
                still.shape = mesh.into_shape(&mut Skipped::default(), Cores::all()).ok()??.into();
                still.offset = DAffine3::IDENTITY;
            }
            Some(still)
        };
        self.instances.iter().filter_map(still).collect()
    }

    /// A copy with other instances, and with one more part, which is unlisted and never moves.
    fn with_part_for_reference(&self, instances: Vec<Instance>) -> Result<Self, LoadError> {
        let mut parts = self.tree.parts().to_vec();
        parts.push(Part { joint: Joint::Fixed(DAffine3::IDENTITY), ..Part::new("", None, PartKind::Unlisted) });
        Ok(Self::new(
            Tree::new(parts)?,
            instances,
            self.morph_weights.clone(),
            self.animations.clone(),
            self.joints.clone(),
            self.metadata.clone(),
            self.defaults,
        ))
    }
}

impl Instance {
    /// A copy to draw a fill from. `values` starts with one for each of the file's vertices. The `patches` replace the
    /// primitives that they are pieces of, and are in the order of those and in the space of the mesh.
    pub(crate) fn with_values(&self, values: &[f32], patches: &[Patch]) -> Self {
        let shape = &self.shape;
        let (vertices, elements) = match shape.deformer {
            None => (shape.file_vertices(), shape.file_elements()),
            // A deformed shape is measured at the vertices that have bindings.
            Some(_) => (&shape.mesh.vertices[..], &shape.mesh.elements),
        };
        let mut vertices: Vec<_> =
            vertices.iter().zip(values).map(|(&at, &value)| (at, Value::of_number(value))).collect();
        let elements = with_patches(elements, patches, &mut vertices);
        let is_small = elements.triangles.len() <= MAX_UNSIMPLIFIED_TRIANGLES;
        let mesh = shape.mesh.with_valued_vertices(&vertices, elements);
        let shape = if shape.mesh.is_cloud() { shape.with_mesh(mesh).into() } else { shape.seam_shape(mesh) };
        if is_small && !patches.is_empty() {
            shape.levels.get_or_init(Vec::new);
        }
        Self { shape, origin: Origin { value_shift: Some(0.0), ..self.origin }, ..*self }
    }
}

/// Replaces elements with their patches, whose corners are added to `vertices`. Each stays in its group.
fn with_patches(whole: &Elements, patches: &[Patch], vertices: &mut Vec<(Point, Value)>) -> Elements {
    let mut elements = Elements::default();
    let mut pieces = patches.chunk_by(|a, b| a.primitive == b.primitive).peekable();
    // This holds where each primitive starts in its new list, and then where that list ends.
    let mut starts = [Vec::new(), Vec::new()];
    let triangles = whole.triangles.iter().map(|triangle| &triangle[..]);
    for (index, corners) in triangles.chain(whole.lines.iter().map(|line| &line[..])).enumerate() {
        match corners.len() {
            3 => starts[0].push(elements.triangles.len()),
            _ => starts[1].push(elements.lines.len()),
        }
        let Some(pieces) = pieces.next_if(|pieces| pieces[0].primitive == index) else {
            elements.polygon(corners);
            continue;
        };
        for Patch { corners, .. } in pieces {
            let first = vertices.len() as u32;
            vertices.extend(corners.iter().map(|&(at, value)| (Point::nearest(at), Value::of_number(value))));
            elements.polygon(&Vec::from_iter(first..vertices.len() as u32));
        }
    }
    starts[0].push(elements.triangles.len());
    starts[1].push(elements.lines.len());
    elements.points.extend(&whole.points);
    elements.groups.clone_from(&whole.groups);
    for group in &mut elements.groups {
        group.first = [starts[0][group.first[0]], starts[1][group.first[1]], group.first[2]];
    }
    elements
}
