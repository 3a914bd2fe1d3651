//! Describes whether a model is a closed solid, and where it is not. `docs/inspecting.md` defines the counts.

mod box_tree;
mod check;
mod join;
mod markers;
mod nesting;
mod objects;
mod surface;
mod topology;

use super::Instance;

/// The result of checking a model's faces, from [`Model::health`](crate::Model::health).
///
/// These are the figures that `wirebird info --check` reports. Faces that pass through each other are not detected.
///
/// Where the triangles only approximate the file's surfaces, as for STEP, the counts describe the triangles and not the
/// file. Such a model has no volume and is never called a solid.
#[non_exhaustive]
pub struct Health {
    /// The number of triangles with two corners at one vertex. The other counts leave them out.
    pub degenerate_triangles: usize,
    /// The number of edges that belong to only one triangle.
    pub open_edges: usize,
    /// The number of edges that belong to three or more triangles.
    pub nonmanifold_edges: usize,
    /// The number of edges whose two triangles run the same way along them, and so face opposite ways.
    pub flipped_edges: usize,
    /// The number of groups of triangles that are joined by vertices.
    pub shells: usize,
    /// The number of closed shells that face inward and do not lie in solid material.
    pub inverted_shells: usize,
    /// The number of closed shells that face inward and lie in solid material. They are not defects.
    pub cavities: usize,
    /// The total area of the triangles, in the model's own units.
    pub area: f64,
    /// The enclosed volume in the model's own units, or `None` if any edge is open, non-manifold or flipped.
    ///
    /// Shells that face inward count as negative, and an overlap between shells counts twice.
    pub volume: Option<f64>,
    /// Lines that mark the open, non-manifold and flipped edges.
    pub(crate) defects: Vec<Instance>,
    /// Whether reversing every face would turn all the inverted shells into solids and spoil nothing.
    is_wholly_inverted: bool,
    /// Whether the triangles only approximate the file's own surfaces, as those of STEP do. The counts of defects then
    /// say nothing about the file.
    pub is_approximate: bool,
}

impl Health {
    /// Returns whether the model has no open edge and no non-manifold edge. This is true of a model without faces.
    pub fn is_watertight(&self) -> bool {
        self.open_edges + self.nonmanifold_edges == 0
    }

    /// Returns whether the model encloses a positive volume and has no inverted shell.
    ///
    /// `wirebird info --check` succeeds only for such a model.
    pub fn is_solid(&self) -> bool {
        self.inverted_shells == 0 && self.volume.is_some_and(|volume| volume > 0.0)
    }

    /// Describes the most serious finding in a few words.
    pub(crate) fn verdict(&self) -> &'static str {
        match self.volume {
            _ if self.is_approximate => "no verdict",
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

    /// Returns the count and the name of each kind of defect.
    pub(crate) fn defect_counts(&self) -> [(usize, &'static str); 5] {
        [
            (self.open_edges, "open edges"),
            (self.nonmanifold_edges, "non-manifold edges"),
            (self.flipped_edges, "flipped edges"),
            (self.inverted_shells, "inverted shells"),
            (self.degenerate_triangles, "degenerate triangles"),
        ]
    }
}

impl std::fmt::Debug for Health {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Health")
            .field("degenerate_triangles", &self.degenerate_triangles)
            .field("open_edges", &self.open_edges)
            .field("nonmanifold_edges", &self.nonmanifold_edges)
            .field("flipped_edges", &self.flipped_edges)
            .field("shells", &self.shells)
            .field("inverted_shells", &self.inverted_shells)
            .field("cavities", &self.cavities)
            .field("area", &self.area)
            .field("volume", &self.volume)
            .finish_non_exhaustive()
    }
}
