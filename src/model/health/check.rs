//! Runs the health check on a model, and keeps the result for later calls.

use std::sync::atomic::Ordering::Relaxed;

use super::nesting::Nesting;
use super::surface::{Surface, TOLERANCE};
use super::{Health, markers, objects};
use crate::model::Model;

impl Model {
    /// Checks whether the model's faces form a closed solid in the rest pose, and measures its area and volume.
    ///
    /// The first call does the work, which can take seconds for a large mesh. Later calls return the same result.
    ///
    /// ```
    /// use wirebird::{MeshBuilder, ModelBuilder};
    ///
    /// let mut tetrahedron = MeshBuilder::new();
    /// for corner in [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]] {
    ///     tetrahedron.add_vertex(corner);
    /// }
    /// for face in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
    ///     tetrahedron.add_triangle(face);
    /// }
    /// let mut builder = ModelBuilder::new("tetrahedron");
    /// let mesh = builder.add_mesh(tetrahedron)?;
    /// let part = builder.add_part("body");
    /// builder.attach(part, mesh);
    /// let model = builder.build()?;
    ///
    /// let health = model.health();
    /// assert!(health.is_watertight() && health.is_solid());
    /// assert_eq!(health.shells, 1);
    /// assert!(health.volume.is_some_and(|volume| (volume - 1.0).abs() < 1e-6));
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn health(&self) -> &Health {
        self.health.get_or_init(|| Health::of(self))
    }

    /// Returns the model's health, or `None` if a background thread is still checking it.
    pub(crate) fn health_unless_busy(&self) -> Option<&Health> {
        if self.is_being_checked.load(Relaxed) { self.health.get() } else { Some(self.health()) }
    }

    /// Returns true to at most one caller, which must then call [`health`](Self::health) on a background thread.
    #[cfg(feature = "cli")]
    pub(crate) fn claim_health_check(&self) -> bool {
        self.health.get().is_none() && !self.is_being_checked.swap(true, Relaxed)
    }
}

impl Health {
    /// Checks the model in its rest pose.
    fn of(model: &Model) -> Self {
        let surface = Surface::of(model);
        let found = objects::examine(model, &surface);
        let nesting = Nesting::of(&surface, &found);

        let volume: f64 = found.bodies.iter().map(|body| body.volume).sum();
        let unsigned_volume: f64 = found.bodies.iter().map(|body| body.volume.abs()).sum();
        // When shells cancel each other, what is left is rounding error.
        let volume = if volume.abs() > TOLERANCE * unsigned_volume { volume } else { 0.0 };
        let is_approximate = model.metadata.is_approximate || model.has_strokes();
        Self {
            degenerate_triangles: surface.dropped_triangles + found.degenerate_triangles,
            open_edges: found.open_edges,
            nonmanifold_edges: found.nonmanifold_edges,
            flipped_edges: found.flipped_edges,
            shells: found.shells,
            inverted_shells: nesting.inverted_shells,
            cavities: nesting.cavities,
            area: found.area,
            volume: (found.faulty_sides.is_empty() && !is_approximate).then_some(volume),
            defects: if is_approximate { Vec::new() } else { markers::of(&surface, found.faulty_sides) },
            is_approximate,
            is_wholly_inverted: nesting.is_wholly_inverted,
        }
    }
}
