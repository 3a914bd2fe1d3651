//! Reads the nodes of a COLLADA visual scene, and the geometry that they instance.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::geometry::Geometries;
use super::library::{ElementKey, Library};
use super::transform;
use crate::formats::assembly::{Assembly, Link, Node, SharedMesh};
use crate::formats::source::Source;
use crate::formats::xml::{Element, numbers};
use crate::model::{LoadError, ModelBuilder, UpAxis};
use crate::text::quoted;

/// The limit on a chain of controllers, which stops cycles. A skin on a morph needs only two, so this is generous.
const MAX_CONTROLLER_DEPTH: u32 = 16;

pub(in crate::formats) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let root = Element::read(source)?;
    if !root.name().eq_ignore_ascii_case("COLLADA") {
        return Err(root.invalid("the root of a COLLADA file is <COLLADA>"));
    }
    let to_metres = DAffine3::from_scale(DVec3::splat(read_asset(&root, model)));
    let library = Library::of(&root);
    let top_level = top_level_elements(&root, &library, model);
    let mut scene = SceneReader::new(library, model);
    let roots = top_level.into_iter().map(|element| Link { transform: to_metres, ..scene.link(element) }).collect();
    // Reading a node queues the nodes that it links to, so this is a breadth-first traversal.
    while let Some(&element) = scene.node_elements.get(scene.assembly.nodes.len()) {
        let node = scene.node(element)?;
        scene.assembly.nodes.push(node);
    }
    let SceneReader { assembly, geometries, external_url, has_curves, .. } = scene;
    if let Some(url) = external_url {
        model.warn(format!("left out what is in other files, such as {}", quoted(url)));
    }
    if has_curves {
        model.warn("left out geometry that is not a mesh, such as splines");
    }
    if geometries.has_holes {
        model.warn("holes in polygons are outlined, but not cut out");
    }
    assembly.instantiate(roots, model)
}

/// Returns the top-level nodes of the scene to show, or every geometry if the file has no scene.
fn top_level_elements<'a>(root: &'a Element, library: &Library<'a>, model: &mut ModelBuilder) -> Vec<&'a Element> {
    let instance = root.child("scene").and_then(|scene| scene.child("instance_visual_scene"));
    let first_scene = root.all("library_visual_scenes").find_map(|scenes| scenes.child("visual_scene"));
    let scene = match instance.map(|instance| library.resolve(instance, "url", &["visual_scene"])) {
        Some(Ok(scene)) => Some(scene),
        Some(Err(error)) => {
            let shown = if first_scene.is_some() { "the first scene" } else { "each geometry without a scene" };
            model.warn(format!("used {shown}: {error}"));
            first_scene
        }
        None => first_scene,
    };
    match scene {
        Some(scene) => scene.all("node").collect(),
        None => root.all("library_geometries").flat_map(|geometries| geometries.all("geometry")).collect(),
    }
}

/// Sets the model's up axis and unit, and returns the length of the file's unit in metres.
fn read_asset(root: &Element, model: &mut ModelBuilder) -> f64 {
    let asset_child = |name| root.child("asset")?.child(name);
    match asset_child("up_axis").map(up_axis) {
        Some(Ok(axis)) => model.defaults.up = axis,
        Some(Err(error)) => model.warn(format!("assumed that y is up: {error}")),
        None => {}
    }
    model.metadata.unit = Some("m");
    asset_child("unit").map_or(Ok(1.0), metres_in).unwrap_or_else(|error| {
        model.warn(format!("assumed that lengths are in metres: {error}"));
        1.0
    })
}

fn up_axis(axis: &Element) -> Result<UpAxis, LoadError> {
    match axis.text().to_ascii_uppercase().as_str() {
        "X_UP" => Ok(UpAxis::X),
        "Y_UP" | "" => Ok(UpAxis::Y),
        "Z_UP" => Ok(UpAxis::Z),
        other => Err(axis.invalid(format!("expected X_UP, Y_UP or Z_UP, found {}", quoted(other)))),
    }
}

fn metres_in(unit: &Element) -> Result<f64, LoadError> {
    let Some(metres) = unit.attribute("meter") else { return Ok(1.0) };
    // This is one number, so a comma anywhere in it is a decimal comma.
    match numbers(&metres.replace(',', ".")).map_err(|error| unit.add_context(error))? {
        [metres] if metres > 0.0 => Ok(metres),
        _ => Err(unit.invalid("its length in metres is not above zero")),
    }
}

/// The state of converting a scene's elements to an [`Assembly`].
struct SceneReader<'a, 'm> {
    library: Library<'a>,
    model: &'m mut ModelBuilder,
    assembly: Assembly,
    geometries: Geometries,
    /// The mesh of each geometry or controller that has been read.
    meshes: HashMap<ElementKey, Option<SharedMesh>>,
    /// The index of each element in `node_elements`, which is also the index of its node in the assembly.
    node_indices: HashMap<ElementKey, usize>,
    /// The elements that have been linked to, in order of discovery.
    node_elements: Vec<&'a Element>,
    /// The first URL that refers to another file.
    external_url: Option<&'a str>,
    has_curves: bool,
}

impl<'a, 'm> SceneReader<'a, 'm> {
    fn new(library: Library<'a>, model: &'m mut ModelBuilder) -> Self {
        Self {
            library,
            model,
            assembly: Assembly::default(),
            geometries: Geometries::default(),
            meshes: HashMap::new(),
            node_indices: HashMap::new(),
            node_elements: Vec::new(),
            external_url: None,
            has_curves: false,
        }
    }

    /// Returns a link to the node for `element`, and queues the element to be read if it is new.
    fn link(&mut self, element: &'a Element) -> Link {
        let node = *self.node_indices.entry(element).or_insert_with(|| {
            self.node_elements.push(element);
            self.node_elements.len() - 1
        });
        Link { node, transform: DAffine3::IDENTITY, name: String::new() }
    }

    fn node(&mut self, element: &'a Element) -> Result<Node, LoadError> {
        let mut node = Node {
            name: element.attribute("name").unwrap_or_default().into(),
            fallback_name: element.attribute("id").or(element.attribute("sid")).unwrap_or("node").into(),
            ..Node::default()
        };
        // A node whose transform cannot be read stays empty, since drawing it anywhere would mislead.
        let Some(transform) = self.assembly.errors.recover(transform::of_node(element))? else { return Ok(node) };
        node.transform = transform;
        if element.name() == "geometry" {
            self.attach_mesh(element, &mut node)?;
        }
        for child in element.children() {
            let kind = match child.name() {
                "node" => {
                    node.links.push(self.link(child));
                    continue;
                }
                "instance_node" => "node",
                "instance_geometry" => "geometry",
                "instance_controller" => "controller",
                _ => continue,
            };
            match self.resolve(child, "url", &[kind])? {
                Some(target) if kind == "node" => node.links.push(self.link(target)),
                Some(target) => self.attach_mesh(target, &mut node)?,
                None => {}
            }
        }
        Ok(node)
    }

    fn attach_mesh(&mut self, element: &'a Element, node: &mut Node) -> Result<(), LoadError> {
        if let Some(mesh) = self.mesh(element, 0)? {
            node.meshes.push(mesh);
        }
        Ok(())
    }

    /// Resolves the URL in an `attribute` of `from`. Returns `None` if the target is missing or in another file, and
    /// records that for a warning.
    fn resolve(
        &mut self,
        from: &'a Element,
        attribute: &str,
        kinds: &[&'a str],
    ) -> Result<Option<&'a Element>, LoadError> {
        let target = self.library.resolve(from, attribute, kinds);
        match from.attribute(attribute) {
            Some(url) if target.is_err() && !url.starts_with('#') => {
                self.external_url.get_or_insert(url);
                Ok(None)
            }
            _ => self.assembly.errors.recover(target),
        }
    }

    /// Returns the mesh of a geometry or a controller. `depth` counts the controllers that led here.
    fn mesh(&mut self, element: &'a Element, depth: u32) -> Result<Option<SharedMesh>, LoadError> {
        if let Some(&cached) = self.meshes.get(&(element as ElementKey)) {
            return Ok(cached);
        }
        let result = if let Some(deformer) = element.child("skin").or(element.child("morph")) {
            if depth == MAX_CONTROLLER_DEPTH {
                return Err(
                    element.invalid(format!("controllers are in a cycle, or more than {MAX_CONTROLLER_DEPTH} deep"))
                );
            }
            self.base_mesh(deformer, depth)?
        } else if let Some(mesh) = element.child("mesh").or(element.child("convex_mesh")) {
            let built = self.geometries.read(mesh, &self.library, &mut self.assembly.errors)?;
            let shared = self.assembly.add_shared_mesh(built, self.model).map_err(|error| mesh.add_context(error));
            self.assembly.errors.recover(shared)?
        } else {
            self.has_curves = true;
            None
        };
        self.meshes.insert(element, result);
        Ok(result)
    }

    /// Returns the mesh that a `<skin>` or `<morph>` deforms.
    ///
    /// A skin is shown in its bind pose, where skinning reduces to the bind shape matrix.
    fn base_mesh(&mut self, deformer: &'a Element, depth: u32) -> Result<Option<SharedMesh>, LoadError> {
        let base = match self.resolve(deformer, "source", &["geometry", "controller"])? {
            Some(source) => self.mesh(source, depth + 1)?,
            None => None,
        };
        let bind_shape = self.assembly.errors.recover(transform::bind_shape(deformer))?;
        let (Some(mut mesh), Some(bind_shape)) = (base, bind_shape) else { return Ok(None) };
        mesh.offset = bind_shape * mesh.offset;
        Ok(Some(mesh))
    }
}
