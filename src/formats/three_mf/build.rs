//! Converts the items of a 3MF build, and the components that they refer to, into the parts of a model.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;

use glam::DAffine3;

use super::cura;
use super::document::{Document, ElementCounts, Object, Reference};
use super::package::{Package, normalize_path};
use super::plates::Instance;
use super::sliced;
use super::slicer::{self, ObjectSettings, Project, Volume};
use crate::formats::assembly::{Assembly, Link, Node, SharedMesh};
use crate::formats::colors::{self, ColorDemand, ColorTally, Content};
use crate::formats::source::Source;
use crate::model::{Connectivity, LoadError, MeshBuilder, ModelBuilder};

/// The index of the root document, which holds the build.
const ROOT: usize = 0;
/// A volume's name is cut to this length, because any number of components can copy it. It is wider than a terminal.
const MAX_NAME_CHARS: usize = 200;

pub(in crate::formats) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    model.metadata.unit = Some("mm");
    let mut package = Package::open(source)?;
    if package.has_gcode() && sliced::has_sliced_name(model) {
        return sliced::read(package, model);
    }
    let root = package.root_path()?;
    let Project { settings, plates } = slicer::read(&mut package, model)?;
    let mut build = BuildReader::new(package, model, settings);
    build.document(&root)?;
    let items = std::mem::take(&mut build.documents[ROOT].items);
    if items.is_empty() && build.assembly.errors.first().is_none() {
        if build.package.has_gcode() {
            return sliced::read(build.package, build.model);
        }
        return Err(LoadError::invalid("its build has no items: there is nothing to draw"));
    }
    let items = build.link_items(&items)?;
    build.read_queued_objects()?;
    build.add_warnings();
    let BuildReader { mut assembly, color_tally, .. } = build;
    if let Some(tally) = color_tally {
        colors::list_field(model, &tally, Content::FacesOrLines);
    }
    let (roots, plates_warning) = plates.group(items, &mut assembly);
    assembly.instantiate(roots, model)?;
    if let Some(warning) = plates_warning {
        model.warn(warning);
    }
    Ok(())
}

/// An object that has been linked to, but whose node has not been filled in yet.
struct PendingObject {
    object: Object,
    document: usize,
    id: u32,
    node: usize,
}

/// The state of converting a package's objects to an [`Assembly`].
struct BuildReader<'m> {
    package: Package,
    model: &'m mut ModelBuilder,
    settings: HashMap<u32, ObjectSettings>,
    element_counts: ElementCounts,
    documents: Vec<Document>,
    /// For each normalised path, the index in `documents` or the reason why the file could not be read.
    document_indices: HashMap<String, Result<usize, LoadError>>,
    /// The node of each object, by document index and object id.
    node_indices: HashMap<(usize, u32), usize>,
    queue: VecDeque<PendingObject>,
    assembly: Assembly,
    /// How many non-solid objects and volumes of each kind were left out.
    left_out: BTreeMap<&'static str, u32>,
    /// Whether any object is shown without its displacements or Boolean operations.
    has_base_shapes: bool,
    color_demand: ColorDemand,
    /// It is `None` until a mesh with colours has been added.
    color_tally: Option<ColorTally>,
}

impl<'m> BuildReader<'m> {
    fn new(package: Package, model: &'m mut ModelBuilder, settings: HashMap<u32, ObjectSettings>) -> Self {
        Self {
            color_demand: ColorDemand::of(model, Content::FacesOrLines),
            color_tally: None,
            package,
            model,
            settings,
            element_counts: ElementCounts::default(),
            documents: Vec::new(),
            document_indices: HashMap::new(),
            node_indices: HashMap::new(),
            queue: VecDeque::new(),
            assembly: Assembly::default(),
            left_out: BTreeMap::new(),
            has_base_shapes: false,
        }
    }

    /// Fills in the nodes of the build's items, and then those of their components, breadth first.
    fn read_queued_objects(&mut self) -> Result<(), LoadError> {
        let item_node_count = self.assembly.nodes.len();
        while let Some(pending) = self.queue.pop_front() {
            self.has_base_shapes |= pending.object.is_base_shape_only;
            let index = pending.node;
            // Ids are unique only within a file. A slicer's ids refer to the root document and to the build's items.
            let can_have_settings = pending.document == ROOT || index < item_node_count;
            let settings = if can_have_settings { self.settings.remove(&pending.id) } else { None };
            self.assembly.nodes[index] = self.node(pending, settings.unwrap_or_default())?;
        }
        Ok(())
    }

    /// Warns about everything that was assumed or left out.
    fn add_warnings(&mut self) {
        if let Some(error) = self.documents.iter().find_map(|document| document.unit_error.as_ref()) {
            self.model.warn(format!("assumed that lengths are in millimetres: {error}"));
        }
        if let Some(count) = self.left_out.remove(cura::SUPPORT_MESH) {
            let plural = if count == 1 { "" } else { "es" };
            self.model
                .warn(format!("left out what is printed only as support: {count} {}{plural}", cura::SUPPORT_MESH));
        }
        if !self.left_out.is_empty() {
            let mut descriptions = Vec::new();
            for (kind, &count) in &self.left_out {
                let plural = if count == 1 { "" } else { "s" };
                descriptions.push(format!("{count} {kind}{plural}"));
            }
            self.model.warn(format!("left out what is not printed: {}", descriptions.join(", ")));
        }
        if self.has_base_shapes {
            self.model.warn("displacements and Boolean operations are not carried out: their base shapes are shown");
        }
    }

    /// Returns the index of the document at `path`, and parses the file on first use.
    fn document(&mut self, path: &str) -> Result<usize, LoadError> {
        if let Some(cached) = self.document_indices.get(&normalize_path(path)) {
            return cached.clone();
        }
        let read = self.package.unpack(path, |bytes| {
            Document::read(bytes, path, self.color_demand, &mut self.element_counts, &mut self.assembly.errors)
        });
        let index = read.map(|document| {
            self.documents.push(document);
            self.documents.len() - 1
        });
        if self.package.has(path) {
            self.document_indices.insert(normalize_path(path), index.clone());
        }
        index
    }

    /// Links the items of the build that are solids and can be placed.
    fn link_items(&mut self, items: &[Reference]) -> Result<Vec<(Instance, Link)>, LoadError> {
        let mut counts = HashMap::<u32, u32>::new();
        let mut links = Vec::new();
        for item in items {
            let count = counts.entry(item.id).or_default();
            let instance = Instance { object: item.id, index: *count };
            *count += 1;
            if let Some(kind) = item.non_solid_kind {
                self.leave_out(kind);
            } else if let Some(link) = self.link(item, ROOT)? {
                links.push((instance, link));
            }
        }
        Ok(links)
    }

    /// Links to the object of a reference in the document `from`. On failure, it records the error and returns `None`.
    fn link(&mut self, reference: &Reference, from: usize) -> Result<Option<Link>, LoadError> {
        let link = self.resolve(reference, from);
        self.assembly.errors.recover(link)
    }

    fn resolve(&mut self, reference: &Reference, from: usize) -> Result<Link, LoadError> {
        let transform = reference.transform.clone()?;
        let document = match &reference.path {
            Some(path) => self.document(path)?,
            None => from,
        };
        let id = reference.id;
        if let Some(object) = self.documents[document].objects.remove(&id) {
            let node = self.add_node(Node::default());
            self.node_indices.insert((document, id), node);
            self.queue.push_back(PendingObject { object, document, id, node });
        }
        let missing = || LoadError::invalid(format!("object {id} is placed, but there is no such object"));
        let node = *self.node_indices.get(&(document, id)).ok_or_else(missing)?;
        Ok(Link { node, transform, name: String::new() })
    }

    fn add_node(&mut self, node: Node) -> usize {
        self.assembly.nodes.push(node);
        self.assembly.nodes.len() - 1
    }

    fn leave_out(&mut self, kind: &'static str) {
        *self.left_out.entry(kind).or_default() += 1;
    }

    fn node(
        &mut self,
        PendingObject { object, document, id, .. }: PendingObject,
        settings: ObjectSettings,
    ) -> Result<Node, LoadError> {
        let ObjectSettings { name, volumes } = settings;
        let name = if name.is_empty() { object.name.clone() } else { name };
        let mut node = Node { name, fallback_name: format!("object {id}"), ..Node::default() };
        if let Some(kind) = object.non_solid_kind {
            self.leave_out(kind);
            return Ok(node);
        }
        let added =
            self.add_meshes(&object, &volumes, &mut node).map_err(|error| error.context(format!("object {id}")));
        if self.assembly.errors.recover(added)?.is_none() {
            node.links.clear();
            return Ok(node);
        }

        // Volumes that share a mesh also share its id, so a match by position is tried before a match by id.
        let by_id: HashMap<_, _> = volumes.iter().rev().map(|volume| (volume.id, volume)).collect();
        for (index, component) in object.components.iter().enumerate() {
            let id = Some(component.id);
            let volume = volumes.get(index).filter(|volume| volume.id == id).or_else(|| by_id.get(&id).copied());
            match volume.and_then(|volume| volume.non_solid_kind) {
                Some(kind) => self.leave_out(kind),
                None => {
                    let name =
                        volume.map_or(String::new(), |volume| volume.name.chars().take(MAX_NAME_CHARS).collect());
                    if let Some(link) = self.link(component, document)? {
                        node.links.push(Link { name, ..link });
                    }
                }
            }
        }
        node.is_wrapper = node.meshes.is_empty() && node.links.len() == 1;
        Ok(node)
    }

    /// Adds the object's mesh to `node`. If the slicer divides the mesh into volumes, each solid one becomes a child.
    fn add_meshes(&mut self, object: &Object, volumes: &[Volume], node: &mut Node) -> Result<(), LoadError> {
        if let Some(mesh_error) = &object.mesh_error {
            return Err(mesh_error.clone());
        }
        if object.triangles.is_empty() && object.beams.is_empty() {
            return Ok(());
        }
        let mut ranges = volumes.iter().filter_map(|volume| Some((volume, volume.triangles.clone()?))).peekable();
        let mut vertex_map = vec![None; object.vertices.len()];
        if ranges.peek().is_none() {
            node.meshes.push(self.mesh(object, 0..object.triangles.len(), &object.beams, &mut vertex_map)?);
        }
        let mut total = 0;
        for (volume, range) in ranges {
            let first = *range.start();
            let triangles = object.triangles.get(range).filter(|range| total + range.len() <= object.triangles.len());
            let triangles =
                triangles.ok_or_else(|| LoadError::invalid("the slicer's volumes do not fit its triangles"))?;
            total += triangles.len();
            if let Some(kind) = volume.non_solid_kind {
                self.leave_out(kind);
                continue;
            }
            let meshes = vec![self.mesh(object, first..first + triangles.len(), &[], &mut vertex_map)?];
            let volume_node = self.add_node(Node {
                name: volume.name.clone(),
                fallback_name: node.fallback_name.clone(),
                meshes,
                ..Node::default()
            });
            node.links.push(Link { node: volume_node, transform: DAffine3::IDENTITY, name: String::new() });
        }
        Ok(())
    }

    /// Builds a mesh from a range of the object's triangles and from `beams`, with only the vertices that they use.
    ///
    /// `vertex_map` is scratch space with an entry for each vertex of the object. Every entry is `None` before and
    /// after the call, so that an object's volumes can share one allocation.
    fn mesh(
        &mut self,
        object: &Object,
        range: Range<usize>,
        beams: &[[u32; 2]],
        vertex_map: &mut [Option<u32>],
    ) -> Result<SharedMesh, LoadError> {
        let triangles = &object.triangles[range.clone()];
        let mut mesh = MeshBuilder::new();
        mesh.connectivity = Connectivity::ByIndex;
        let mut map_vertex = |index: u32, mesh: &mut MeshBuilder| {
            *vertex_map[index as usize].get_or_insert_with(|| mesh.add_vertex(object.vertices[index as usize]))
        };
        for triangle in triangles {
            let corners = triangle.map(|index| map_vertex(index, &mut mesh));
            mesh.add_triangle(corners);
        }
        for beam in beams {
            let ends = beam.map(|index| map_vertex(index, &mut mesh));
            mesh.add_line(&ends);
        }
        for &index in triangles.as_flattened().iter().chain(beams.as_flattened()) {
            vertex_map[index as usize] = None;
        }
        if object.colors.is_present {
            let tally = self.color_tally.get_or_insert_default();
            if self.color_demand == ColorDemand::Values {
                object.colors.add_to_tally(range.clone(), &mesh, tally);
            }
            if colors::are_requested(self.model) {
                object.colors.paint(range, &mut mesh);
            }
        }
        self.assembly.add_shared_mesh(mesh, self.model)
    }
}
