//! What the mesh formats converge on, and the limits that they share.

use glam::{DAffine3, DVec3};

use super::LoadError;
use crate::model::{Elements, Facts, Format, Mesh, Model, Motion, weld};

/// Lines count against this too.
pub(super) const MOST_TRIANGLES: u64 = 20_000_000;
pub(super) const MOST_VERTICES: u64 = 3 * MOST_TRIANGLES;
/// Numbers in keyframes, and apart from those in skins and morph targets.
pub(super) const MOST_KEY_NUMBERS: u64 = 200_000_000;
/// Cutting a concave polygon can take time in the square of this.
pub(super) const MOST_CORNERS: u64 = 100_000;

/// Positions in the file's units, and elements whose indices the loader has checked.
#[derive(Default)]
pub(super) struct Soup {
    pub positions: Vec<DVec3>,
    /// One for each position, or none at all.
    pub bonds: Vec<u32>,
    pub elements: Elements,
}

#[inline]
pub(super) fn coordinate(value: f64) -> Result<f64, LoadError> {
    if value.abs() <= 1e100 {
        return Ok(value);
    }
    Err(LoadError::invalid(format!("a coordinate is {value:e}, not a finite number within 1e100")))
}

#[inline]
pub(super) fn within(count: u64, most: u64, things: &str) -> Result<(), LoadError> {
    if count <= most {
        return Ok(());
    }
    Err(LoadError::too_large(format!("{count} {things} are more than the limit of {most}")))
}

impl Soup {
    /// Checks the limits on all that has been added.
    #[inline]
    pub fn check_size(&self) -> Result<(), LoadError> {
        within(self.elements.triangles.len() as u64, MOST_TRIANGLES, "triangles")?;
        within(self.elements.lines.len() as u64, MOST_TRIANGLES, "lines")?;
        within(self.positions.len().max(self.elements.dots.len()) as u64, MOST_VERTICES, "vertices")
    }

    #[inline]
    pub fn polygon(&mut self, corners: &[u32]) -> Result<(), LoadError> {
        within(corners.len() as u64, MOST_CORNERS, "corners in one face")?;
        self.elements.polygon(corners);
        Ok(())
    }

    pub fn into_model(self, format: Format) -> Result<Model, LoadError> {
        self.into_model_and_scale(format).map(|(model, _)| model)
    }

    /// A still model, and the map from positions to its points. Positions with no elements at all are a point cloud.
    pub fn into_model_and_scale(self, format: Format) -> Result<(Model, DAffine3), LoadError> {
        let Self { positions, bonds, mut elements } = self;
        if positions.is_empty() {
            return Err(LoadError::invalid("the file is empty of vertices: there is nothing to draw"));
        }
        if elements.is_empty() {
            elements.dots = (0..positions.len() as u32).collect();
        }
        let triangles = elements.triangles.len();
        let welded = weld(positions, &bonds, &mut elements);
        let mesh = Mesh::new(welded.points, welded.bonds, elements);
        let facts = Facts { bounds: Some(welded.bounds), ..Facts::new(format, 1, triangles, &mesh) };
        Ok((Model::new(mesh, Motion::Still, facts), welded.to_mesh))
    }
}
