use std::sync::Arc;

use glam::DAffine3;

use super::limits::{MAX_INSTANCES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use super::mesh_builder::Skipped;
use super::{
    Animation, Instance, Joint, LoadError, MeshBuilder, Metadata, Model, Part, PartId, PartKind, Pose, RobotJoint,
    Shape, Transform, Tree, ViewDefaults, tree,
};
use crate::cores::Cores;
use crate::mesh::Positions;
use crate::text::printable;

/// A mesh that has been [added](ModelBuilder::add_mesh) to a builder. Any number of its parts can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId(pub(super) usize);

/// Makes a [`Model`] of named parts that show meshes.
///
/// Axes are right-handed with y up, unless the viewer is [told otherwise](crate::Viewer::set_up). Any unit will do.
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
    /// At rest.
    pub(crate) morph_weights: Vec<f64>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) joints: Vec<RobotJoint>,
    /// `None` for a mesh with no vertices.
    pub(super) shapes: Vec<Option<Shape>>,
    /// A part, a mesh, and where the mesh is within the part.
    attachments: Vec<(PartId, MeshId, DAffine3)>,
    has_foreign_id: bool,
    skipped: Skipped,
}

impl ModelBuilder {
    /// An empty model with this name.
    pub fn new(name: impl Into<String>) -> Self {
        let (parts, morph_weights, animations, shapes, attachments, has_foreign_id, skipped) = Default::default();
        Self {
            metadata: Metadata::new(name.into()),
            defaults: ViewDefaults::OBJECT,
            parts,
            morph_weights,
            animations,
            joints: Vec::new(),
            shapes,
            attachments,
            has_foreign_id,
            skipped,
        }
    }

    /// Takes in a mesh, to be [attached](Self::attach) to parts. It fails on a bad index, or past a limit.
    pub fn add_mesh(&mut self, mesh: MeshBuilder) -> Result<MeshId, LoadError> {
        self.shapes.push(mesh.into_shape(&mut self.skipped, Cores::all())?);
        Ok(MeshId(self.shapes.len() - 1))
    }

    /// Adds a part at the origin, with no parent and no mesh.
    pub fn add_part(&mut self, name: impl Into<String>) -> PartId {
        self.push_part(Part::new(name, None, PartKind::Jointed))
    }

    /// Makes `part` move with `parent`.
    pub fn set_parent(&mut self, part: PartId, parent: PartId) {
        self.change(part, |part| part.parent = Some(parent.0));
    }

    /// Sets where `part` is on its parent, at rest.
    pub fn set_transform(&mut self, part: PartId, transform: Transform) {
        self.change(part, |part| part.joint = Joint::Fixed(transform.0));
    }

    /// Makes `part` show `mesh`, besides any that it has. The mesh is shared, not copied.
    pub fn attach(&mut self, part: PartId, mesh: MeshId) {
        self.attach_at(part, mesh, DAffine3::IDENTITY);
    }

    /// The model. It fails on a cycle of parents, an unknown part or mesh, nothing to draw, or past a limit.
    pub fn build(mut self) -> Result<Model, LoadError> {
        if self.skipped.vertices > 0 {
            self.warn(self.skipped.to_string());
        }
        let mut meshes = self.shapes.iter().flatten().map(|shape| &shape.mesh).peekable();
        if meshes.peek().is_some() && meshes.all(|mesh| mesh.elements.is_without_substance(&mesh.vertices)) {
            self.warn("no face has any area, so the picture may be blank");
        }
        let Self {
            mut metadata,
            defaults,
            mut parts,
            morph_weights,
            animations,
            joints,
            shapes,
            attachments,
            has_foreign_id,
            skipped,
        } = self;
        let is_foreign = |&(part, mesh, _): &(PartId, MeshId, _)| part.0 >= parts.len() || mesh.0 >= shapes.len();
        if has_foreign_id || attachments.iter().any(is_foreign) {
            return Err(LoadError::invalid("a part or a mesh is out of range: it is not of this builder"));
        }
        check_limit(parts.len() as u64, MAX_PARTS + 1, "parts")?;
        check_limit(attachments.len() as u64, MAX_INSTANCES, "instances")?;

        let is_one_of_many = attachments.len() > 1;
        let share = |shape: Shape| Arc::new(Shape { is_one_of_many, ..shape });
        let shapes = Vec::from_iter(shapes.into_iter().map(|shape| shape.map(share)));
        let instances = into_instances(attachments, &shapes);
        if instances.is_empty() && skipped.vertices > 0 {
            return Err(LoadError::invalid(format!("{skipped}: there is nothing left to draw")));
        }
        if instances.is_empty() {
            return Err(LoadError::invalid("the model is empty of vertices: there is nothing to draw"));
        }
        metadata.name = printable(&metadata.name);
        parts.iter_mut().for_each(|part| part.name = printable(&part.name));
        if !parts.iter().any(Part::is_listed) {
            (parts[0].name, parts[0].kind) = (metadata.name.clone(), PartKind::Group);
        }
        let model = Model::new(Tree::new(parts)?, instances, morph_weights, animations, joints, metadata, defaults);
        check_limit(model.counts().triangles as u64, MAX_TRIANGLES, "triangles")?;
        check_limit(model.counts().vertices as u64, MAX_VERTICES, "vertices")?;
        super::PoseState::new(&model).check_reach(&model)?;
        Ok(model)
    }

    fn change(&mut self, part: PartId, change: impl FnOnce(&mut Part)) {
        self.has_foreign_id |= self.parts.get_mut(part.0).map(change).is_none();
    }

    pub(crate) fn push_part(&mut self, part: Part) -> PartId {
        self.parts.push(part);
        PartId(self.parts.len() - 1)
    }

    pub(crate) fn attach_at(&mut self, part: PartId, mesh: MeshId, offset: DAffine3) {
        self.attachments.push((part, mesh, offset));
    }

    /// Adds a mesh that is in the model's own space: a file's only one, or one that its bindings move.
    pub(crate) fn add_at_root(&mut self, mesh: MeshBuilder) -> Result<(), LoadError> {
        let (mesh, root) = (self.add_mesh(mesh)?, self.push_part(Part::new("", None, PartKind::Inner)));
        self.attach(root, mesh);
        Ok(())
    }

    /// The same for a file that has only this mesh, and so must have something in it.
    pub(crate) fn add_file_mesh(&mut self, mesh: MeshBuilder) -> Result<(), LoadError> {
        if mesh.positions.is_empty() {
            return Err(LoadError::invalid("the file is empty of vertices: there is nothing to draw"));
        }
        self.add_at_root(mesh)
    }

    /// The same for a file that has only points.
    pub(crate) fn add_cloud(&mut self, points: impl Into<Positions>) -> Result<(), LoadError> {
        let mut mesh = MeshBuilder::new();
        mesh.positions = points.into();
        self.add_file_mesh(mesh)
    }

    /// Each part's transform to the world, for readers that need a reference pose. `poses` has one for each part.
    pub(crate) fn compose(&self, poses: &[Pose]) -> Result<Vec<DAffine3>, LoadError> {
        let mut worlds = vec![DAffine3::IDENTITY; self.parts.len()];
        for index in tree::depth_first(&self.parts)? {
            let part = &self.parts[index];
            let own = if let Joint::Fixed(matrix) = part.joint { matrix } else { poses[index].matrix() };
            worlds[index] = part.parent.map_or(own, |parent| worlds[parent] * own);
        }
        Ok(worlds)
    }

    pub(crate) fn warn(&mut self, warning: impl std::fmt::Display) {
        let before = self.metadata.warning.take().map_or(String::new(), |before| before + "; ");
        self.metadata.warning = Some(printable(&format!("{before}{warning}")));
    }
}

/// The attachments are freed as they are converted. With a million of them, holding both lists would double the memory.
fn into_instances(mut attachments: Vec<(PartId, MeshId, DAffine3)>, shapes: &[Option<Arc<Shape>>]) -> Vec<Instance> {
    const BATCH: usize = 1 << 16;
    let mut instances = Vec::with_capacity(attachments.len());
    while let Some((PartId(part), MeshId(mesh), offset)) = attachments.pop() {
        if let Some(shape) = shapes[mesh].clone() {
            instances.push(Instance { shape, part, offset, origin: Default::default() });
        }
        if attachments.len().is_multiple_of(BATCH) {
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
