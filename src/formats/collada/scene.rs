//! The nodes of the visual scene, and what they instance.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::geometry::Geometries;
use super::library::{Key, Library};
use super::transform;
use crate::formats::assembly::{Assembly, Link, Node, SharedMesh};
use crate::formats::source::Source;
use crate::formats::xml::{Element, numbers};
use crate::model::{LoadError, ModelBuilder, UpAxis};
use crate::text::quoted;

/// A skin on a morph on a geometry is two.
const MAX_CONTROLLERS: u32 = 16;

pub(in crate::formats) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let root = Element::read(source)?;
    if !root.name().eq_ignore_ascii_case("COLLADA") {
        return Err(root.invalid("the root of a COLLADA file is <COLLADA>"));
    }
    let to_metres = DAffine3::from_scale(DVec3::splat(read_asset(&root, model)));
    let library = Library::of(&root);
    let instance = root.child("scene").and_then(|scene| scene.child("instance_visual_scene"));
    let first_scene = root.all("library_visual_scenes").find_map(|scenes| scenes.child("visual_scene"));
    let scene = match instance.map(|instance| library.follow(instance, "url", &["visual_scene"])) {
        Some(Ok(scene)) => Some(scene),
        Some(Err(error)) => {
            let shown = if first_scene.is_some() { "the first scene" } else { "each geometry without a scene" };
            model.warn(format!("used {shown}: {error}"));
            first_scene
        }
        None => first_scene,
    };
    let tops = match scene {
        Some(scene) => Vec::from_iter(scene.all("node")),
        None => root.all("library_geometries").flat_map(|geometries| geometries.all("geometry")).collect(),
    };
    let (assembly, geometries, meshes, indices, found) = Default::default();
    let mut scene =
        Scene { library, model, assembly, geometries, meshes, indices, found, elsewhere: None, has_curves: false };
    let roots = Vec::from_iter(tops.into_iter().map(|top| Link { transform: to_metres, ..scene.link(top) }));
    while let Some(&element) = scene.found.get(scene.assembly.nodes.len()) {
        let node = scene.node(element)?;
        scene.assembly.nodes.push(node);
    }
    let Scene { assembly, geometries, elsewhere, has_curves, .. } = scene;
    if let Some(url) = elsewhere {
        model.warn(format!("left out what is in other files, such as {}", quoted(url)));
    }
    if has_curves {
        model.warn("left out geometry that is not a mesh, such as splines");
    }
    if geometries.has_holes {
        model.warn("holes in polygons are outlined, but not cut out");
    }
    assembly.place(roots, model)
}

/// Sets the up axis and the unit. Returns the metres in a unit of the file.
fn read_asset(root: &Element, model: &mut ModelBuilder) -> f64 {
    let about = |name| root.child("asset")?.child(name);
    match about("up_axis").map(up_axis) {
        Some(Ok(axis)) => model.defaults.up = axis,
        Some(Err(error)) => model.warn(format!("assumed that y is up: {error}")),
        None => {}
    }
    model.metadata.unit = Some("m");
    about("unit").map_or(Ok(1.0), metres_in).unwrap_or_else(|error| {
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
    match numbers(&metres.replace(',', ".")).map_err(|error| unit.blame(error))? {
        [metres] if metres > 0.0 => Ok(metres),
        _ => Err(unit.invalid("its length in metres is not above zero")),
    }
}

struct Scene<'a, 'm> {
    library: Library<'a>,
    model: &'m mut ModelBuilder,
    assembly: Assembly,
    geometries: Geometries,
    /// By geometry or controller.
    meshes: HashMap<Key, Option<SharedMesh>>,
    /// Of each node in `found`, which is its index in the assembly too.
    indices: HashMap<Key, usize>,
    found: Vec<&'a Element>,
    /// The first URL that leads out of the file.
    elsewhere: Option<&'a str>,
    has_curves: bool,
}

impl<'a> Scene<'a, '_> {
    fn link(&mut self, element: &'a Element) -> Link {
        let node = *self.indices.entry(element).or_insert_with(|| {
            self.found.push(element);
            self.found.len() - 1
        });
        Link { node, transform: DAffine3::IDENTITY, name: String::new() }
    }

    fn node(&mut self, element: &'a Element) -> Result<Node, LoadError> {
        let mut node = Node {
            name: element.attribute("name").unwrap_or_default().into(),
            label: element.attribute("id").or(element.attribute("sid")).unwrap_or("node").into(),
            ..Node::default()
        };
        // A node whose place is unknown stays empty, since drawing it anywhere would mislead.
        let Some(transform) = self.assembly.faults.tolerate(transform::of_node(element))? else { return Ok(node) };
        node.transform = transform;
        if element.name() == "geometry" {
            node.meshes.extend(self.mesh(element, 0)?);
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
            match self.follow(child, "url", &[kind])? {
                Some(target) if kind == "node" => node.links.push(self.link(target)),
                Some(target) => node.meshes.extend(self.mesh(target, 0)?),
                None => {}
            }
        }
        Ok(node)
    }

    /// `None` for what is missing or in another file.
    fn follow(
        &mut self,
        from: &'a Element,
        attribute: &str,
        kinds: &[&'a str],
    ) -> Result<Option<&'a Element>, LoadError> {
        let target = self.library.follow(from, attribute, kinds);
        match from.attribute(attribute) {
            Some(url) if target.is_err() && !url.starts_with('#') => {
                self.elsewhere.get_or_insert(url);
                Ok(None)
            }
            _ => self.assembly.faults.tolerate(target),
        }
    }

    /// That of a geometry, or the one under a controller. `depth` counts the controllers on the way here.
    ///
    /// A skin is shown in its bind pose, where the bind shape matrix is all that remains of skinning.
    fn mesh(&mut self, of: &'a Element, depth: u32) -> Result<Option<SharedMesh>, LoadError> {
        if let Some(&known) = self.meshes.get(&(of as Key)) {
            return Ok(known);
        }
        let shown = if let Some(control) = of.child("skin").or(of.child("morph")) {
            if depth == MAX_CONTROLLERS {
                return Err(of.invalid(format!("controllers are in a cycle, or more than {MAX_CONTROLLERS} deep")));
            }
            let base = self.follow(control, "source", &["geometry", "controller"])?;
            let base = base.map(|base| self.mesh(base, depth + 1)).transpose()?.flatten();
            let bind_shape = self.assembly.faults.tolerate(transform::bind_shape(control))?;
            base.zip(bind_shape).map(|(mut mesh, bind_shape)| {
                mesh.offset = bind_shape * mesh.offset;
                mesh
            })
        } else if let Some(mesh) = of.child("mesh").or(of.child("convex_mesh")) {
            let built = self.geometries.read(mesh, &self.library, &mut self.assembly.faults)?;
            let shared = self.assembly.share(built, self.model).map_err(|error| mesh.blame(error));
            self.assembly.faults.tolerate(shared)?
        } else {
            self.has_curves = true;
            None
        };
        self.meshes.insert(of, shown);
        Ok(shown)
    }
}
