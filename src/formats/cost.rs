//! Counts what a model will contain before it is built, so that a model over a limit is refused before its memory is
//! allocated.

use crate::model::LoadError;
use crate::model::limits::{MAX_INSTANCES, MAX_KEY_NUMBERS, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};

/// The limit on the total length of all part names. Instancing copies names, so without it a small file could exhaust
/// memory.
const MAX_NAME_BYTES: u64 = 64 << 20;

/// The size of a model, or of a piece of one, in each quantity that has a limit.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub triangles: u64,
    pub vertices: u64,
    pub lines: u64,
    pub points: u64,
    pub instances: u64,
    pub parts: u64,
    pub name_bytes: u64,
    /// The count of numbers in skin weights and morph targets.
    pub deforming: u64,
}

impl Cost {
    /// Adds `times` copies of `other`, and fails if any total exceeds its limit.
    pub fn add(&mut self, other: Self, times: u64) -> Result<(), LoadError> {
        let grow = |total: &mut u64, amount: u64, limit: u64, noun: &str| {
            *total = total.saturating_add(amount.saturating_mul(times));
            check_limit(*total, limit, noun)
        };
        grow(&mut self.triangles, other.triangles, MAX_TRIANGLES, "triangles")?;
        grow(&mut self.vertices, other.vertices, MAX_VERTICES, "vertices")?;
        grow(&mut self.lines, other.lines, MAX_TRIANGLES, "lines")?;
        grow(&mut self.points, other.points, MAX_VERTICES, "points")?;
        grow(&mut self.instances, other.instances, MAX_INSTANCES, "instances")?;
        grow(&mut self.parts, other.parts, MAX_PARTS, "parts")?;
        grow(&mut self.name_bytes, other.name_bytes, MAX_NAME_BYTES, "bytes of names")?;
        grow(&mut self.deforming, other.deforming, MAX_KEY_NUMBERS, "numbers in skins and morph targets")
    }

    /// Returns the cost of one instance of `mesh`.
    #[cfg(any(feature = "3mf", feature = "collada", feature = "step"))]
    pub fn of_mesh(mesh: &crate::model::MeshBuilder) -> Self {
        Self {
            triangles: mesh.elements.triangles.len() as u64,
            lines: mesh.elements.lines.len() as u64,
            vertices: mesh.positions.len() as u64,
            instances: 1,
            ..Self::default()
        }
    }
}
