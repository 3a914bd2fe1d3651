//! What links show. Each solid and each mesh file is made once, and shared by all that show it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::attributes::{self, or_ignore, origin, required_numbers};
use super::packages::Packages;
use super::{Element, Warnings, solids};
use crate::formats::cost::Cost;
use crate::formats::progress::Progress;
use crate::formats::side_files::SideFiles;
use crate::formats::source::Source;
use crate::model::limits::{check_limit, coordinate};
use crate::model::{LoadError, LoadErrorKind, MeshId, Model, ModelBuilder, PartId};
use crate::text::quoted;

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
    /// With the bits of its length as an `f64`, in radii.
    Capsule(u64),
}

/// What one `<geometry>` comes to. The default, for a mesh that is missing, is nothing.
#[derive(Default)]
struct Geometry {
    pieces: Vec<(MeshId, DAffine3)>,
    cost: Cost,
}

pub(super) struct Visuals<'a> {
    packages: Packages,
    progress: &'a Progress,
    solids: HashMap<Solid, Rc<Geometry>>,
    capsule_proportions: u64,
    /// Meshes by their names in the file, and by their real paths.
    named: HashMap<String, Rc<Geometry>>,
    loaded: HashMap<PathBuf, Rc<Geometry>>,
    shown: Cost,
}

impl<'a> Visuals<'a> {
    pub fn new(side_files: SideFiles, progress: &'a Progress) -> Self {
        let (solids, named, loaded, shown) = Default::default();
        Self { packages: Packages::new(side_files), progress, solids, capsule_proportions: 0, named, loaded, shown }
    }

    pub fn is_empty(&self) -> bool {
        self.shown.instances == 0
    }

    /// Attaches one kind of geometry to the part of each link. What cannot be read is left out, with a warning.
    pub fn add_all(
        &mut self,
        kind: GeometryKind,
        links: &[(PartId, &Element)],
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<(), LoadError> {
        for &(part, link) in links {
            for element in link.all(kind.element_name()) {
                match self.add(element, part, model, warnings) {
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
        self.shown.add(geometry.cost, 1)?;
        let place = origin(element, warnings) * DAffine3::from_scale(scale);
        for &(mesh, offset) in &geometry.pieces {
            model.attach_at(part, mesh, place * offset);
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
        if !self.named.contains_key(name) {
            check_limit(self.named.len() as u64 + 1, MAX_MESH_NAMES, "mesh files")?;
            // The end of a long name says most.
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
            self.named.insert(name.into(), geometry);
        }
        Ok(self.named[name].clone())
    }

    /// The file's own up axis is not applied: the mesh's coordinates are taken as the link's.
    fn load(
        &mut self,
        name: &str,
        subject: &str,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<Rc<Geometry>, LoadError> {
        let (side_files, path) = self.packages.locate(name)?;
        let (file, real) = (side_files.open(&path)?, side_files.real_path(&path)?);
        if !self.loaded.contains_key(&real) {
            // Whatever becomes of it, it is read once.
            self.loaded.insert(real.clone(), Rc::default());
            let mut source = Source::new(file.file, Some(file.length), self.progress)?;
            source.side_files = side_files.of_side_file(&path);
            let mesh: Model = crate::formats::read(source, None, &path)?;
            if let Some(warning) = mesh.warning() {
                warnings.add(format_args!("{subject}: {warning}"));
            }
            let cost = cost_of(&mesh);
            let pieces = model.add_meshes_of(mesh)?;
            self.loaded.insert(real.clone(), Rc::new(Geometry { pieces, cost }));
        }
        Ok(self.loaded[&real].clone())
    }
}

/// The solid that an element of a `<geometry>` describes, and the scale that gives it its size.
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
            let length_in_radii = coordinate(length / radius).map_err(|error| shape.blame(error))?;
            Ok((Solid::Capsule(length_in_radii.to_bits()), DVec3::splat(radius)))
        }
        other => Err(shape.invalid(format!("{} is not one of URDF's shapes", quoted(other)))),
    }
}

/// What each use of a mesh file counts against the limits.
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
