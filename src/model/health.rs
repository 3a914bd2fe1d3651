//! Whether a model is a closed solid, and where it is not. `docs/inspecting.md` defines the counts.

mod box_tree;
mod join;
mod markers;
mod nesting;
mod objects;
mod surface;
mod topology;

use nesting::Nesting;
use surface::Surface;

use super::{Instance, Model};

/// Vertices closer than this fraction of an object's size are one vertex. It is about the precision of an `f32`.
const TOLERANCE: f64 = 1e-7;

/// The result of checking a model's faces.
#[derive(Default)]
pub(crate) struct Health {
    pub degenerate_triangles: usize,
    pub open_edges: usize,
    pub nonmanifold_edges: usize,
    pub flipped_edges: usize,
    pub shells: usize,
    /// Closed shells that face inward and are not in solid material.
    pub inverted_shells: usize,
    /// Closed shells that face inward and are in solid material. They are not faults.
    pub cavities: usize,
    pub area: f64,
    /// Shells that face inward count as negative. It is `None` if any edge is faulty.
    pub volume: Option<f64>,
    /// The faulty edges, as lines.
    pub defects: Vec<Instance>,
    /// Whether reversing every face would turn all the inverted shells into solids and spoil nothing.
    is_wholly_inverted: bool,
}

impl Health {
    pub fn is_watertight(&self) -> bool {
        self.open_edges + self.nonmanifold_edges == 0
    }

    pub fn is_solid(&self) -> bool {
        self.inverted_shells == 0 && self.volume.is_some_and(|volume| volume > 0.0)
    }

    /// The most serious finding, in a few words.
    pub fn verdict(&self) -> &'static str {
        match self.volume {
            _ if self.shells == 0 => "no faces",
            None if self.open_edges > 0 => "not closed",
            None if self.nonmanifold_edges > 0 => "not manifold",
            None => "some faces are flipped",
            Some(_) if self.is_wholly_inverted => "inside out",
            Some(_) if self.inverted_shells > 0 => "partly inside out",
            Some(volume) if volume > 0.0 => "a closed solid",
            Some(_) => "encloses nothing",
        }
    }

    /// Each kind of fault, and how many there are.
    pub fn faults(&self) -> [(usize, &'static str); 5] {
        [
            (self.open_edges, "open edges"),
            (self.nonmanifold_edges, "non-manifold edges"),
            (self.flipped_edges, "flipped edges"),
            (self.inverted_shells, "inverted shells"),
            (self.degenerate_triangles, "degenerate triangles"),
        ]
    }

    /// Checks the model in its rest pose.
    pub(super) fn of(model: &Model) -> Self {
        let surface = Surface::of(model);
        let found = objects::examine(model, &surface);
        let nesting = Nesting::of(&surface, &found);

        let volume: f64 = found.bodies.iter().map(|body| body.volume).sum();
        let unsigned_volume: f64 = found.bodies.iter().map(|body| body.volume.abs()).sum();
        // When shells cancel each other, what is left is rounding error.
        let volume = if volume.abs() > TOLERANCE * unsigned_volume { volume } else { 0.0 };
        Self {
            degenerate_triangles: surface.dropped_triangles + found.degenerate_triangles,
            open_edges: found.open_edges,
            nonmanifold_edges: found.nonmanifold_edges,
            flipped_edges: found.flipped_edges,
            shells: found.shells,
            inverted_shells: nesting.inverted_shells,
            cavities: nesting.cavities,
            area: found.area,
            volume: found.faulty_sides.is_empty().then_some(volume),
            defects: markers::of(&surface, found.faulty_sides),
            is_wholly_inverted: nesting.is_wholly_inverted,
        }
    }
}
