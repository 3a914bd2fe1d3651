//! Assembles parts and meshes into a model, and checks the result.
//!
//! The file readers also use crate-private fields and methods of the builder, for animations, skins, joints and
//! metadata, which the public methods do not cover.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::limits::{MAX_INSTANCES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use super::mesh_builder::Skipped;
use super::{
    Animation, Distribution, Field, Instance, Joint, LoadError, MeshBuilder, Metadata, Model, Origin, Part, PartId,
    PartKind, Pose, PoseState, ReadRequest, RobotJoint, Shape, Transform, Tree, ViewDefaults, tree,
};
use crate::cores::Cores;
use crate::mesh::Value;
use crate::text::printable;

/// The list of attachments is shrunk each time this many have been converted. A smaller number reallocates more often,
/// and a larger one frees memory later.
const ATTACHMENTS_PER_SHRINK: usize = 1 << 16;

/// Identifies a mesh that has been [added](ModelBuilder::add_mesh) to a builder. Any number of parts can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId(pub(super) usize);

/// Makes a [`Model`] of named parts that show meshes.
///
/// Axes are right-handed with y up, unless [`Viewer::set_up`](crate::Viewer::set_up) selects another up axis.
/// Coordinates may be in any unit.
///
/// ```
/// use wirebird::{MeshBuilder, ModelBuilder, Transform};
///
/// let mut blade = MeshBuilder::new();
/// let corners = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 1.0, 0.0]].map(|at| blade.add_vertex(at));
/// blade.add_triangle(corners);
///
/// let mut builder = ModelBuilder::new("fan");
/// let (blade, hub) = (builder.add_mesh(blade)?, builder.add_part("hub"));
/// for degrees in [0.0, 120.0, 240.0] {
///     let part = builder.add_part("blade");
///     builder.set_parent(part, hub);
///     builder.set_transform(part, Transform::rotation([0.0, 0.0, 1.0], degrees));
///     builder.attach(part, blade);
/// }
/// assert_eq!(builder.build()?.counts().triangles, 3);
/// # Ok::<(), wirebird::LoadError>(())
/// ```
pub struct ModelBuilder {
    pub(crate) metadata: Metadata,
    pub(crate) defaults: ViewDefaults,
    pub(crate) parts: Vec<Part>,
    /// The weight of each morph target in the rest pose.
    pub(crate) morph_weights: Vec<f64>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) joints: Vec<RobotJoint>,
    /// Whether the points are the pixels of a depth image, in which NaN is the normal mark of a pixel with no depth.
    pub(crate) is_organised_cloud: bool,
    /// Where the file says that the sensor was.
    pub(crate) viewpoint: Option<DVec3>,
    /// What the reader is asked for, apart from the geometry.
    pub(crate) request: ReadRequest,
    /// The shape for each [`MeshId`]. It is `None` for a mesh that has no finite vertex.
    pub(super) shapes: Vec<Option<Shape>>,
    attachments: Vec<Attachment>,
    /// Whether a setter was given a part that does not exist. The error is reported by `build`.
    has_foreign_id: bool,
    skipped: Skipped,
}

/// A request that a part show a mesh. It becomes an [`Instance`] when the model is built.
struct Attachment {
    part: PartId,
    mesh: MeshId,
    /// The transform from the mesh to the part's space.
    offset: DAffine3,
    value: Value,
}

impl ModelBuilder {
    /// Starts an empty model with this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            metadata: Metadata::new(name.into()),
            defaults: ViewDefaults::OBJECT,
            parts: Vec::new(),
            morph_weights: Vec::new(),
            animations: Vec::new(),
            joints: Vec::new(),
            shapes: Vec::new(),
            attachments: Vec::new(),
            has_foreign_id: false,
            skipped: Skipped::default(),
            is_organised_cloud: false,
            viewpoint: None,
            request: ReadRequest::default(),
        }
    }

    /// Starts an empty model that has all that this one has learnt from the options and from a file's header.
    pub(crate) fn with_same_settings(&self) -> Self {
        Self {
            metadata: self.metadata.clone(),
            defaults: self.defaults,
            is_organised_cloud: self.is_organised_cloud,
            viewpoint: self.viewpoint,
            request: self.request.clone(),
            ..Self::new("")
        }
    }

    /// Adds a mesh, which can then be [attached](Self::attach) to parts.
    ///
    /// It fails if an index is out of range, the mesh exceeds a limit, or it has colours and another mesh has values.
    pub fn add_mesh(&mut self, mut mesh: MeshBuilder) -> Result<MeshId, LoadError> {
        if let Some(field) = mesh.field.take() {
            self.keep_field(field)?;
        }
        self.shapes.push(mesh.into_shape(&mut self.skipped, Cores::all())?);
        Ok(MeshId(self.shapes.len() - 1))
    }

    /// Adds a part at the origin, with no parent and no mesh.
    pub fn add_part(&mut self, name: impl Into<String>) -> PartId {
        self.push_part(Part::new(name, None, PartKind::Jointed))
    }

    /// Makes `part` move with `parent`.
    pub fn set_parent(&mut self, part: PartId, parent: PartId) {
        self.edit_part(part, |part| part.parent = Some(parent.0));
    }

    /// Sets the transform of `part` relative to its parent in the rest pose.
    pub fn set_transform(&mut self, part: PartId, transform: Transform) {
        self.edit_part(part, |part| part.joint = Joint::Fixed(transform.0));
    }

    /// Makes `part` show `mesh`, in addition to any meshes that it already shows. The mesh is shared, not copied.
    pub fn attach(&mut self, part: PartId, mesh: MeshId) {
        self.attach_at(part, mesh, DAffine3::IDENTITY);
    }

    /// Finishes the model.
    ///
    /// It fails if the parents form a cycle, a part or mesh is unknown, there is nothing to draw, or the model exceeds
    /// a limit.
    pub fn build(mut self) -> Result<Model, LoadError> {
        self.warn_of_unusable_geometry();
        self.check_ids_and_counts()?;
        self.describe_fields();
        let Self {
            mut metadata,
            defaults,
            mut parts,
            morph_weights,
            animations,
            joints,
            shapes,
            attachments,
            skipped,
            ..
        } = self;

        let instances = into_instances(attachments, shapes);
        if instances.is_empty() && skipped.vertices > 0 {
            return Err(LoadError::invalid(format!("{skipped}: there is nothing left to draw")));
        }
        if instances.is_empty() {
            return Err(LoadError::invalid("the model is empty of vertices: there is nothing to draw"));
        }
        metadata.name = printable(&metadata.name);
        for part in &mut parts {
            part.name = printable(&part.name);
        }
        // Every model lists at least one part, so that the user has something to select.
        if !parts.iter().any(Part::is_listed) {
            parts[0].name = metadata.name.clone();
            parts[0].kind = PartKind::Group;
        }

        let model = Model::new(Tree::new(parts)?, instances, morph_weights, animations, joints, metadata, defaults);
        check_limit(model.counts().triangles as u64, MAX_TRIANGLES, "triangles")?;
        check_limit(model.counts().vertices as u64, MAX_VERTICES, "vertices")?;
        PoseState::new(&model).check_coordinates(&model)?;
        Ok(model)
    }

    fn keep_field(&mut self, field: Field) -> Result<(), LoadError> {
        let fields = &mut self.metadata.fields;
        if fields.kept_field().is_some_and(|kept| *kept != field) {
            return Err(LoadError::invalid("the meshes of a model can have colours or values, but not both"));
        }
        fields.list = vec![field];
        fields.kept = Some(0);
        Ok(())
    }

    fn describe_fields(&mut self) {
        let fields = &mut self.metadata.fields;
        for field in &mut fields.list {
            field.name = printable(&field.name);
        }
        let shapes = || self.shapes.iter().flatten();
        let mut values: Vec<&[Value]> =
            shapes().map(|shape| &shape.with_seams.as_deref().unwrap_or(shape).mesh.values[..]).collect();
        values.extend(shapes().flat_map(|shape| &shape.interior).map(|piece| piece.values.as_slice()));
        if fields.kept.is_some() {
            values.extend(self.attachments.iter().map(|attachment| std::slice::from_ref(&attachment.value)));
        }
        values.extend(self.metadata.layers.iter().map(|layers| &layers.values[..]));
        let is_cloud = shapes().all(|shape| shape.mesh.is_cloud());
        self.metadata.distribution = Distribution::of(fields, &values, is_cloud);
    }

    fn warn_of_unusable_geometry(&mut self) {
        if self.skipped.vertices > 0 && !self.is_organised_cloud {
            self.warn(self.skipped.to_string());
        }
        let mut meshes = self.shapes.iter().flatten().map(|shape| &shape.mesh).peekable();
        if meshes.peek().is_some() && meshes.all(|mesh| mesh.elements.is_degenerate(&mesh.vertices)) {
            self.warn("no face has any area, so the picture may be blank");
        }
    }

    fn check_ids_and_counts(&self) -> Result<(), LoadError> {
        let is_foreign =
            |Attachment { part, mesh, .. }: &Attachment| part.0 >= self.parts.len() || mesh.0 >= self.shapes.len();
        if self.has_foreign_id || self.attachments.iter().any(is_foreign) {
            return Err(LoadError::invalid("a part or a mesh is out of range: it belongs to another builder"));
        }
        // The extra part is the root that `add_at_root` adds to a file's local parts.
        check_limit(self.parts.len() as u64, MAX_PARTS + 1, "parts")?;
        check_limit(self.attachments.len() as u64, MAX_INSTANCES, "instances")
    }

    fn edit_part(&mut self, part: PartId, edit: impl FnOnce(&mut Part)) {
        match self.parts.get_mut(part.0) {
            Some(part) => edit(part),
            None => self.has_foreign_id = true,
        }
    }

    pub(crate) fn push_part(&mut self, part: Part) -> PartId {
        self.parts.push(part);
        PartId(self.parts.len() - 1)
    }

    pub(crate) fn attach_at(&mut self, part: PartId, mesh: MeshId, offset: DAffine3) {
        self.attach_with_value(part, mesh, offset, Value::MISSING);
    }

    /// See [`Instance::value`].
    pub(crate) fn attach_with_value(&mut self, part: PartId, mesh: MeshId, offset: DAffine3, value: Value) {
        self.attachments.push(Attachment { part, mesh, offset, value });
    }

    /// Adds a mesh that is in the model's own space, such as the only mesh of a file or one that its bindings move.
    pub(crate) fn add_at_root(&mut self, mesh: MeshBuilder) -> Result<(), LoadError> {
        let mesh = self.add_mesh(mesh)?;
        let root = self.push_part(Part::new("", None, PartKind::Unlisted));
        self.attach(root, mesh);
        Ok(())
    }

    /// Returns each part's transform to the world, for readers that need a reference pose. `poses` has an entry for
    /// each part.
    pub(crate) fn compose(&self, poses: &[Pose]) -> Result<Vec<DAffine3>, LoadError> {
        let mut worlds = vec![DAffine3::IDENTITY; self.parts.len()];
        for index in tree::depth_first(&self.parts)? {
            let part = &self.parts[index];
            let local = if let Joint::Fixed(matrix) = part.joint { matrix } else { poses[index].matrix() };
            worlds[index] = part.parent.map_or(local, |parent| worlds[parent] * local);
        }
        Ok(worlds)
    }

    /// Appends to the model's warning.
    pub(crate) fn warn(&mut self, warning: impl std::fmt::Display) {
        let earlier = self.metadata.warning.take().map_or(String::new(), |earlier| earlier + "; ");
        self.metadata.warning = Some(printable(&format!("{earlier}{warning}")));
    }
}

/// Converts attachments to instances, freeing the attachments as it goes. With a million of them, holding both lists
/// would double the memory.
fn into_instances(mut attachments: Vec<Attachment>, shapes: Vec<Option<Shape>>) -> Vec<Instance> {
    let is_one_of_many = attachments.len() > 1;
    let share = |shape: Shape| Arc::new(Shape { is_one_of_many, ..shape });
    let shapes: Vec<Option<Arc<Shape>>> = shapes.into_iter().map(|shape| shape.map(share)).collect();

    let mut instances = Vec::with_capacity(attachments.len());
    while let Some(Attachment { part: PartId(part), mesh: MeshId(mesh), offset, value }) = attachments.pop() {
        if let Some(shape) = shapes[mesh].clone() {
            instances.push(Instance { shape, part, offset, origin: Origin::default(), value });
        }
        if attachments.len().is_multiple_of(ATTACHMENTS_PER_SHRINK) {
            attachments.shrink_to_fit();
        }
    }
    instances.reverse();
    instances
}

impl std::fmt::Debug for ModelBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ModelBuilder").field("name", &self.metadata.name).finish_non_exhaustive()
    }
}
