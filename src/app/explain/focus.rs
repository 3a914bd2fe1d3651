//! The part and the vertex that the pages take as their example.

use crate::math::{Angles, Point};
use crate::model::{HingePose, Joint};
use crate::viewer::Viewer;

pub(super) struct Focus {
    /// An index into the rows of the model's tree.
    pub row: usize,
    /// The index of that row's part.
    pub part: usize,
    /// The vertex that is farthest from the part's origin, and so moves most. A part with no points has its origin.
    pub vertex: Point,
    /// The state of every part's hinge, in the frame on show.
    pub poses: Vec<HingePose>,
}

impl Focus {
    /// It is the selected part, or else the first of the deepest ones, where the most angles add up.
    pub fn of(viewer: &Viewer) -> Self {
        let model = viewer.model();
        let rows = model.tree.rows();
        let deepest = || (0..rows.len()).rev().max_by_key(|&index| rows[index].depth).unwrap_or(0);
        let row = viewer.selected_row().unwrap_or_else(deepest);
        let part = rows[row].part;
        let mesh = &model.instances[0].shape.mesh;
        let indices = (0..mesh.bindings.len()).filter(|&index| mesh.bindings[index] as usize == part);
        let squared_distance =
            |vertex: &Point| vertex.wide().map(|value| i128::from(value).pow(2)).iter().sum::<i128>();
        let vertex = indices.rev().map(|index| mesh.vertices[index]).max_by_key(squared_distance).unwrap_or_default();
        Self { row, part, vertex, poses: viewer.drawn_hinge_poses() }
    }

    pub fn pose(&self) -> HingePose {
        self.poses[self.part]
    }

    /// Where the vertex is in the scene.
    pub fn placed_vertex(&self) -> Point {
        self.pose().place(self.vertex)
    }
}

/// A part's own angles in the frame on show, without those of its ancestors.
pub(super) fn own_angles(viewer: &Viewer, part: usize) -> Angles {
    match &viewer.model().tree.parts()[part].joint {
        Joint::Hinged(hinge) => hinge.angles_at(viewer.drawn_frame()),
        _ => Angles::default(),
    }
}
