//! Attaches geometry to a robot's links. Each primitive solid and each mesh file is built once, and is shared by all
//! the links that use it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::attributes::{self, or_ignore, origin, required_numbers};
use super::materials::Materials;
use super::packages::{MeshLocation, Packages};
use super::{Element, Warnings, solids};
use crate::formats::colors::{self, ColorTally};
use crate::formats::cost::Cost;
use crate::formats::progress::Progress;
use crate::formats::side_files::SideFiles;
use crate::formats::source::{NestedReader, Source};
use crate::mesh::Value;
use crate::model::limits::{check_limit, coordinate};
use crate::model::{LoadError, LoadErrorKind, MeshId, Model, ModelBuilder, PartId};
use crate::text::quoted;

/// This is far more than a real robot has. It bounds the time spent on searching for mesh files.
const MAX_MESH_NAMES: u64 = 10_000;
/// Capsules of different proportions cannot share a mesh. This is several times what a humanoid has, and
/// their meshes are still built in a second or two.
const MAX_CAPSULE_PROPORTIONS: u64 = 500;
/// The elements that a `<geometry>` may hold.
const SHAPES: [&str; 5] = ["box", "cylinder", "sphere", "capsule", "mesh"];

/// The two sets of geometry that a link can have.
#[derive(Clone, Copy)]
pub(super) enum GeometryKind {
    Visual,
    Collision,
}

impl GeometryKind {
    fn element_name(self) -> &'static str {
        match self {
            Self::Visual => "visual",
            Self::Collision => "collision",
        }
    }
}

/// A solid at unit size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Solid {
    Box,
    Cylinder,
    Sphere,
    /// Holds the bits of an `f64`, which is the length of the cylinder divided by the radius.
    Capsule(u64),
}

/// The meshes of one `<geometry>` element. The default value is empty, and stands for a mesh that failed to load.
#[derive(Default)]
struct Geometry {
    pieces: Vec<(MeshId, DAffine3)>,
    cost: Cost,
}

pub(super) struct Visuals<'a> {
    packages: Packages,
    progress: &'a Progress,
    nested_reader: NestedReader,
    solids: HashMap<Solid, Rc<Geometry>>,
    capsule_proportions: u64,
    /// The mesh files, by the names that the robot gives them.
    meshes_by_name: HashMap<String, Rc<Geometry>>,
    /// The mesh files by their canonical paths, since several names may lead to one file.
    meshes_by_path: HashMap<PathBuf, Rc<Geometry>>,
    /// The total cost of all geometry that has been attached.
    total_cost: Cost,
    /// The colours of that geometry.
    pub color_tally: ColorTally,
}

impl<'a> Visuals<'a> {
    pub fn new(side_files: SideFiles, progress: &'a Progress, nested_reader: NestedReader) -> Self {
        Self {
            packages: Packages::new(side_files),
            progress,
            nested_reader,
            solids: HashMap::new(),
            capsule_proportions: 0,
            meshes_by_name: HashMap::new(),
            meshes_by_path: HashMap::new(),
            total_cost: Cost::default(),
            color_tally: ColorTally::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.total_cost.instances == 0
    }

    pub fn instance_count(&self) -> u64 {
        self.total_cost.instances
    }

    /// Attaches one kind of geometry to the part of each link. What cannot be read is left out, with a warning.
    pub fn add_all(
        &mut self,
        kind: GeometryKind,
        links: &[(PartId, &Element)],
        materials: &Materials,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<(), LoadError> {
        for &(part, link) in links {
            for element in link.all(kind.element_name()) {
                match self.add(element, part, materials.color_of(element), model, warnings) {
                    Ok(()) => {}
                    Err(error) if error.kind() == LoadErrorKind::TooLarge => return Err(error),
                    Err(error) => {
                        warnings
                            .add(format_args!("left out a shape of {}: {error}", quoted(&model.parts[part.0].name)));
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds one `<visual>` or `<collision>`.
    fn add(
        &mut self,
        element: &Element,
        part: PartId,
        color: Value,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<(), LoadError> {
        let shapes = element.child("geometry").map_or(&[][..], Element::children);
        let shape = shapes.iter().find(|shape| SHAPES.contains(&shape.name())).or(shapes.first());
        let shape = shape.ok_or_else(|| element.invalid("it has no geometry"))?;
        let (geometry, scale) = if shape.name() == "mesh" {
            let geometry = self.mesh(shape.required("filename")?.trim(), model, warnings)?;
            (geometry, or_ignore(attributes::scale(shape), warnings).unwrap_or(DVec3::ONE))
        } else {
            let (solid, scale) = read_solid(shape)?;
            (self.solid(solid, model)?, scale)
        };
        self.total_cost.add(geometry.cost, 1)?;
        let transform = origin(element, warnings) * DAffine3::from_scale(scale);
        self.color_tally.add(color, geometry.cost.vertices);
        let value = if colors::are_requested(model) { color } else { Value::MISSING };
        for &(mesh, offset) in &geometry.pieces {
            model.attach_with_value(part, mesh, transform * offset, value);
        }
        Ok(())
    }

    fn solid(&mut self, solid: Solid, model: &mut ModelBuilder) -> Result<Rc<Geometry>, LoadError> {
        if !self.solids.contains_key(&solid) {
            let mesh = match solid {
                Solid::Box => solids::cube(),
                Solid::Cylinder => solids::cylinder(),
                Solid::Sphere => solids::sphere(),
                Solid::Capsule(length) => {
                    self.capsule_proportions += 1;
                    check_limit(
                        self.capsule_proportions,
                        MAX_CAPSULE_PROPORTIONS,
                        "capsules of different proportions",
                    )?;
                    solids::capsule(f64::from_bits(length))
                }
            };
            let cost = Cost::of_mesh(&mesh);
            let pieces = vec![(model.add_mesh(mesh)?, DAffine3::IDENTITY)];
            self.solids.insert(solid, Rc::new(Geometry { pieces, cost }));
        }
        Ok(self.solids[&solid].clone())
    }

    fn mesh(
        &mut self,
        name: &str,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<Rc<Geometry>, LoadError> {
        if !self.meshes_by_name.contains_key(name) {
            check_limit(self.meshes_by_name.len() as u64 + 1, MAX_MESH_NAMES, "mesh files")?;
            // Messages quote only the file name, which is the most informative part of a long path.
            let subject = format!("mesh {}", quoted(name.rsplit(['/', '\\']).next().unwrap_or(name)));
            let geometry = match self.load(name, &subject, model, warnings) {
                Ok(geometry) => geometry,
                Err(error) if error.kind() == LoadErrorKind::TooLarge => {
                    return Err(LoadError::too_large(format!("{subject}: {error}")));
                }
                Err(error) => {
                    warnings.add(format!("left out the {subject}: {error}"));
                    Rc::default()
                }
            };
            self.meshes_by_name.insert(name.into(), geometry);
        }
        Ok(self.meshes_by_name[name].clone())
    }

    /// Loads a mesh file. Its own up axis is not applied, because URDF takes the mesh's coordinates as the link's.
    fn load(
        &mut self,
        name: &str,
        subject: &str,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<Rc<Geometry>, LoadError> {
        let MeshLocation { side_files, path } = self.packages.locate(name, self.nested_reader.has_known_extension)?;
        let file = side_files.open(&path)?;
        let real_path = side_files.real_path(&path)?;
        if !self.meshes_by_path.contains_key(&real_path) {
            // The empty entry ensures that a file which fails to load is not read again.
            self.meshes_by_path.insert(real_path.clone(), Rc::default());
            let mut source = Source::new(file.file, Some(file.length), self.progress, self.nested_reader)?;
            source.side_files = side_files.for_nested_model(&path);
            let mesh = (self.nested_reader.read)(source, None, &path)?;
            if let Some(warning) = mesh.warning() {
                warnings.add(format_args!("{subject}: {warning}"));
            }
            model.metadata.is_approximate |= mesh.metadata.is_approximate;
            let cost = cost_of(&mesh);
            let pieces = model.add_meshes_of(mesh)?;
            self.meshes_by_path.insert(real_path.clone(), Rc::new(Geometry { pieces, cost }));
        }
        Ok(self.meshes_by_path[&real_path].clone())
    }
}

/// Returns the solid that a child of a `<geometry>` describes, and the scale that gives it its size.
fn read_solid(shape: &Element) -> Result<(Solid, DVec3), LoadError> {
    let number = |name| required_numbers(shape, name).map(|[number]| number);
    match shape.name() {
        "box" => Ok((Solid::Box, DVec3::from(required_numbers::<3>(shape, "size")?))),
        "sphere" => Ok((Solid::Sphere, DVec3::splat(number("radius")?))),
        "cylinder" => {
            let radius = number("radius")?;
            Ok((Solid::Cylinder, DVec3::new(radius, radius, number("length")?)))
        }
        "capsule" => {
            let radius = number("radius")?;
            let length = number("length")?;
            if radius <= 0.0 || length < 0.0 {
                return Err(shape.invalid("its radius must be positive, and its length must not be negative"));
            }
            let length_in_radii = coordinate(length / radius).map_err(|error| shape.add_context(error))?;
            Ok((Solid::Capsule(length_in_radii.to_bits()), DVec3::splat(radius)))
        }
        other => Err(shape.invalid(format!("{} is not one of URDF's shapes", quoted(other)))),
    }
}

/// Returns what each use of a mesh file counts against the limits.
fn cost_of(mesh: &Model) -> Cost {
    let counts = mesh.counts();
    let lines: usize = mesh.instances.iter().map(|instance| instance.shape.mesh.elements.lines.len()).sum();
    Cost {
        triangles: counts.triangles as u64,
        vertices: counts.vertices as u64,
        lines: lines as u64,
        points: counts.points as u64,
        instances: mesh.instances.len() as u64,
        ..Cost::default()
    }
}
