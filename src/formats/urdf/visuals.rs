//! What links show. Each solid and each mesh file is made once, and shared by all that show it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::packages::Packages;
use super::{Element, Warnings, numbers, origin, solids};
use crate::formats::cost::Cost;
use crate::formats::side_files::SideFiles;
use crate::formats::source::{Progress, Source};
use crate::model::limits::within;
use crate::model::{LoadError, LoadErrorKind, MeshBuilder, MeshId, Model, ModelBuilder, PartId};
use crate::text::quoted;

const MOST_MESH_NAMES: u64 = 10_000;

/// What one `<geometry>` comes to. The default, for a mesh that is missing, is nothing.
#[derive(Default)]
struct Geometry {
    pieces: Vec<(MeshId, DAffine3)>,
    cost: Cost,
}

pub(super) struct Visuals<'a> {
    packages: Packages,
    progress: &'a Progress,
    solids: HashMap<&'static str, Rc<Geometry>>,
    /// Meshes by their names in the file, and by their real paths.
    named: HashMap<String, Rc<Geometry>>,
    loaded: HashMap<PathBuf, Rc<Geometry>>,
    shown: Cost,
}

impl<'a> Visuals<'a> {
    pub fn new(side_files: SideFiles, progress: &'a Progress) -> Self {
        let (solids, named, loaded, shown) = Default::default();
        Self { packages: Packages::new(side_files), progress, solids, named, loaded, shown }
    }

    pub fn is_empty(&self) -> bool {
        self.shown.instances == 0
    }

    pub fn add(
        &mut self,
        visual: &Element,
        part: PartId,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<(), LoadError> {
        let Some(shape) = visual.child("geometry").and_then(|geometry| geometry.children().first()) else {
            return Ok(());
        };
        let missing = |name| shape.invalid(format!("it has no {name}"));
        let length = |name| numbers(shape, name)?.map(|[length]| length).ok_or_else(|| missing(name));
        let (geometry, scale) = match shape.name() {
            "box" => (self.solid("box", solids::cube, model)?, numbers(shape, "size")?.ok_or_else(|| missing("size"))?),
            "cylinder" => (
                self.solid("cylinder", solids::cylinder, model)?,
                [length("radius")?, length("radius")?, length("length")?],
            ),
            "sphere" => (self.solid("sphere", solids::sphere, model)?, [length("radius")?; 3]),
            "mesh" => {
                let scale = numbers(shape, "scale").or_else(|error| match numbers(shape, "scale") {
                    Ok(Some([uniform])) => Ok(Some([uniform; 3])),
                    _ => Err(error),
                });
                (self.mesh(shape.required("filename")?.trim(), model, warnings)?, scale?.unwrap_or([1.0; 3]))
            }
            other => {
                warnings.add(format!("left out a {}, which is no geometry of URDF's", quoted(other)));
                return Ok(());
            }
        };
        self.shown.add(geometry.cost, 1)?;
        let place = origin(visual)? * DAffine3::from_scale(DVec3::from(scale));
        geometry.pieces.iter().for_each(|&(mesh, offset)| model.attach_at(part, mesh, place * offset));
        Ok(())
    }

    fn solid(
        &mut self,
        name: &'static str,
        make: fn() -> MeshBuilder,
        model: &mut ModelBuilder,
    ) -> Result<Rc<Geometry>, LoadError> {
        if !self.solids.contains_key(name) {
            let mesh = make();
            let cost = Cost::of_mesh(&mesh);
            let pieces = vec![(model.add_mesh(mesh)?, DAffine3::IDENTITY)];
            self.solids.insert(name, Rc::new(Geometry { pieces, cost }));
        }
        Ok(self.solids[name].clone())
    }

    fn mesh(
        &mut self,
        name: &str,
        model: &mut ModelBuilder,
        warnings: &mut Warnings,
    ) -> Result<Rc<Geometry>, LoadError> {
        if !self.named.contains_key(name) {
            within(self.named.len() as u64 + 1, MOST_MESH_NAMES, "mesh files")?;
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

    /// The file's own up axis is not applied, as it is not in RViz.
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
            mesh.warning().inspect(|warning| warnings.add(format!("{subject}: {warning}")));
            let counts = mesh.counts();
            let (triangles, vertices) = (counts.triangles as u64, counts.vertices as u64);
            let pieces = model.add_meshes_of(mesh)?;
            let cost = Cost { triangles, vertices, instances: pieces.len() as u64, ..Cost::default() };
            self.loaded.insert(real.clone(), Rc::new(Geometry { pieces, cost }));
        }
        Ok(self.loaded[&real].clone())
    }
}
