//! From the items of the build, through their components, to parts.

use std::collections::{BTreeMap, HashMap, VecDeque};

use glam::DAffine3;

use super::cura;
use super::document::{Document, Object, Reference, Tally};
use super::package::{Package, normal};
use super::plates::Instance;
use super::slicer::{self, Project, Settings, Volume};
use crate::formats::assembly::{Assembly, Link, Node, SharedMesh};
use crate::formats::source::Source;
use crate::model::{Connectivity, LoadError, MeshBuilder, ModelBuilder};

/// The index of the model that has the build.
const ROOT: usize = 0;
/// Characters kept of a volume's name, which any number of components can take.
const MAX_NAME: usize = 200;

pub(in crate::formats) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    model.metadata.unit = Some("mm");
    let mut package = Package::open(source)?;
    let root = package.root_path()?;
    let Project { settings, plates } = slicer::read(&mut package, model)?;
    let (tally, documents, paths, indices, waiting, assembly, left_out) = Default::default();
    let mut build = Build { package, model, settings, tally, documents, paths, indices, waiting, assembly, left_out };
    build.document(&root)?;
    let items = std::mem::take(&mut build.documents[ROOT].items);
    if items.is_empty() && build.assembly.faults.first().is_none() {
        return Err(LoadError::invalid(if build.package.has_gcode() {
            "this is a sliced file, with G-code and no mesh: open the project that it was sliced from"
        } else {
            "its build has no items: there is nothing to draw"
        }));
    }
    let items = build.link_items(&items)?;
    let (item_nodes, mut has_bases) = (build.assembly.nodes.len(), false);
    while let Some(found) = build.waiting.pop_front() {
        has_bases |= found.object.is_only_a_base;
        let index = found.node;
        // Ids are a file's own, and a slicer's are those of the root and of the items.
        let settings = (found.document == ROOT || index < item_nodes).then(|| build.settings.remove(&found.id));
        build.assembly.nodes[index] = build.node(found, settings.flatten().unwrap_or_default())?;
    }
    let Build { mut assembly, mut left_out, documents, .. } = build;
    if let Some(error) = documents.iter().find_map(|document| document.unit_fault.as_ref()) {
        model.warn(format!("assumed that lengths are in millimetres: {error}"));
    }
    if let Some(count) = left_out.remove(cura::SUPPORT_MESH) {
        let plural = if count == 1 { "" } else { "es" };
        model.warn(format!("left out what is printed only as support: {count} {}{plural}", cura::SUPPORT_MESH));
    }
    if !left_out.is_empty() {
        let counted = |(kind, count): (&str, u32)| format!("{count} {kind}{}", if count == 1 { "" } else { "s" });
        model.warn(format!(
            "left out what is not printed: {}",
            Vec::from_iter(left_out.into_iter().map(counted)).join(", ")
        ));
    }
    if has_bases {
        model.warn("displacements and Boolean operations are not carried out: their base shapes are shown");
    }
    let (roots, plates_warning) = plates.group(items, &mut assembly);
    assembly.place(roots, model)?;
    if let Some(warning) = plates_warning {
        model.warn(warning);
    }
    Ok(())
}

/// An object that is placed, and whose node is yet to be filled in.
struct Found {
    object: Object,
    document: usize,
    id: u32,
    node: usize,
}

struct Build<'m> {
    package: Package,
    model: &'m mut ModelBuilder,
    settings: HashMap<u32, Settings>,
    tally: Tally,
    documents: Vec<Document>,
    /// Indices of `documents`, or why a file could not be read.
    paths: HashMap<String, Result<usize, LoadError>>,
    /// The node of each document's objects.
    indices: HashMap<(usize, u32), usize>,
    waiting: VecDeque<Found>,
    assembly: Assembly,
    left_out: BTreeMap<&'static str, u32>,
}

impl Build<'_> {
    fn document(&mut self, path: &str) -> Result<usize, LoadError> {
        if let Some(known) = self.paths.get(&normal(path)) {
            return known.clone();
        }
        let read =
            self.package.unpack(path, |bytes| Document::read(bytes, path, &mut self.tally, &mut self.assembly.faults));
        let index = read.map(|document| {
            self.documents.push(document);
            self.documents.len() - 1
        });
        if self.package.has(path) {
            self.paths.insert(normal(path), index.clone());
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
            if let Some(kind) = item.aid {
                self.leave_out(kind);
            } else if let Some(link) = self.link(item, ROOT)? {
                links.push((instance, link));
            }
        }
        Ok(links)
    }

    /// `None` if the reference cannot be followed, which is recorded as a fault.
    fn link(&mut self, reference: &Reference, from: usize) -> Result<Option<Link>, LoadError> {
        let link = self.follow(reference, from);
        self.assembly.faults.tolerate(link)
    }

    fn follow(&mut self, reference: &Reference, from: usize) -> Result<Link, LoadError> {
        let transform = reference.transform.clone()?;
        let (document, id) = (reference.path.as_ref().map_or(Ok(from), |path| self.document(path))?, reference.id);
        if let Some(object) = self.documents[document].objects.remove(&id) {
            let node = self.add_node(Node::default());
            self.indices.insert((document, id), node);
            self.waiting.push_back(Found { object, document, id, node });
        }
        let missing = || LoadError::invalid(format!("object {id} is placed, but there is no such object"));
        let node = *self.indices.get(&(document, id)).ok_or_else(missing)?;
        Ok(Link { node, transform, name: String::new() })
    }

    fn add_node(&mut self, node: Node) -> usize {
        self.assembly.nodes.push(node);
        self.assembly.nodes.len() - 1
    }

    fn leave_out(&mut self, kind: &'static str) {
        *self.left_out.entry(kind).or_default() += 1;
    }

    fn node(&mut self, Found { object, document, id, .. }: Found, settings: Settings) -> Result<Node, LoadError> {
        let Settings { name, volumes } = settings;
        let name = if name.is_empty() { object.name.clone() } else { name };
        let mut node = Node { name, label: format!("object {id}"), ..Node::default() };
        if let Some(kind) = object.aid {
            self.leave_out(kind);
            return Ok(node);
        }
        let added = self.add_meshes(&object, &volumes, &mut node).map_err(|error| error.about(format!("object {id}")));
        if self.assembly.faults.tolerate(added)?.is_none() {
            node.links.clear();
            return Ok(node);
        }

        // Volumes that share a mesh share its id too, and are then told apart by their order.
        let by_id = HashMap::<_, _>::from_iter(volumes.iter().rev().map(|volume| (volume.id, volume)));
        for (index, component) in object.components.iter().enumerate() {
            let id = Some(component.id);
            let volume = volumes.get(index).filter(|volume| volume.id == id).or_else(|| by_id.get(&id).copied());
            match volume.and_then(|volume| volume.aid) {
                Some(kind) => self.leave_out(kind),
                None => {
                    let name = volume.map_or(String::new(), |volume| volume.name.chars().take(MAX_NAME).collect());
                    if let Some(link) = self.link(component, document)? {
                        node.links.push(Link { name, ..link });
                    }
                }
            }
        }
        node.is_wrapper = node.meshes.is_empty() && node.links.len() == 1;
        Ok(node)
    }

    /// The object's mesh, or a node for each solid volume in it.
    fn add_meshes(&mut self, object: &Object, volumes: &[Volume], node: &mut Node) -> Result<(), LoadError> {
        if let Some(fault) = &object.fault {
            return Err(fault.clone());
        }
        if object.triangles.is_empty() && object.beams.is_empty() {
            return Ok(());
        }
        let mut runs = volumes.iter().filter_map(|volume| Some((volume, volume.triangles.clone()?))).peekable();
        let mut copies = vec![None; object.vertices.len()];
        if runs.peek().is_none() {
            node.meshes.push(self.mesh(object, &object.triangles, &object.beams, &mut copies)?);
        }
        let mut total = 0;
        for (volume, run) in runs {
            let triangles = object.triangles.get(run).filter(|run| total + run.len() <= object.triangles.len());
            let triangles =
                triangles.ok_or_else(|| LoadError::invalid("the slicer's volumes do not fit its triangles"))?;
            total += triangles.len();
            if let Some(kind) = volume.aid {
                self.leave_out(kind);
                continue;
            }
            let meshes = vec![self.mesh(object, triangles, &[], &mut copies)?];
            let own =
                self.add_node(Node { name: volume.name.clone(), label: node.label.clone(), meshes, ..Node::default() });
            node.links.push(Link { node: own, transform: DAffine3::IDENTITY, name: String::new() });
        }
        Ok(())
    }

    /// With only the vertices that it uses. `copies` has room for an index for each, and is left empty again.
    fn mesh(
        &mut self,
        object: &Object,
        triangles: &[[u32; 3]],
        beams: &[[u32; 2]],
        copies: &mut [Option<u32>],
    ) -> Result<SharedMesh, LoadError> {
        let mut mesh = MeshBuilder::new();
        mesh.connectivity = Connectivity::ByIndex;
        let mut copy = |index: u32, mesh: &mut MeshBuilder| {
            *copies[index as usize].get_or_insert_with(|| mesh.add_vertex(object.vertices[index as usize]))
        };
        for triangle in triangles {
            let corners = triangle.map(|index| copy(index, &mut mesh));
            mesh.add_triangle(corners);
        }
        for beam in beams {
            let ends = beam.map(|index| copy(index, &mut mesh));
            mesh.add_line(&ends);
        }
        triangles.as_flattened().iter().chain(beams.as_flattened()).for_each(|&index| copies[index as usize] = None);
        self.assembly.share(mesh, self.model)
    }
}
