//! What a model will hold, counted ahead, so that one past a limit is refused before it takes the memory.

use crate::model::LoadError;
use crate::model::limits::{MAX_INSTANCES, MAX_KEY_NUMBERS, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};

const MAX_NAME_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub triangles: u64,
    pub vertices: u64,
    pub lines: u64,
    pub points: u64,
    pub instances: u64,
    pub parts: u64,
    pub name_bytes: u64,
    /// Numbers in skin weights and morph targets.
    pub deforming: u64,
}

impl Cost {
    /// Adds `other` so many times, and checks the limits.
    pub fn add(&mut self, other: Self, times: u64) -> Result<(), LoadError> {
        let grow = |total: &mut u64, more: u64, most: u64, things: &str| {
            *total = total.saturating_add(more.saturating_mul(times));
            check_limit(*total, most, things)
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

    /// Of one instance of `mesh`.
    #[cfg(any(feature = "3mf", feature = "collada"))]
    pub fn of_mesh(mesh: &crate::model::MeshBuilder) -> Self {
        let [triangles, lines, vertices] =
            [mesh.elements.triangles.len(), mesh.elements.lines.len(), mesh.positions.len()].map(|count| count as u64);
        Self { triangles, lines, vertices, instances: 1, ..Self::default() }
    }
}
