//! Defines the grids of cells that simulations are computed on.

use glam::{DAffine3, DVec3};

use super::value::Value;

/// Unstructured cells, with VTK's type numbers and corner orders.
#[derive(Default)]
pub(crate) struct Cells {
    pub types: Vec<u8>,
    /// Where each cell's entries end in `connectivity`.
    pub ends: Vec<u32>,
    /// Point indices. A polyhedron (42) has its face stream here: the number of faces, then each face's size and points.
    pub connectivity: Vec<u32>,
}

/// Points and the cells between them. In a structured grid, both are numbered with x changing fastest.
pub(crate) enum Grid {
    Unstructured {
        points: Vec<DVec3>,
        cells: Cells,
    },
    /// `size` is the number of points in each direction.
    Curvilinear {
        size: [usize; 3],
        points: Vec<DVec3>,
    },
    Rectilinear {
        coordinates: [Vec<f64>; 3],
        to_world: DAffine3,
    },
}

/// The values of the kept field.
pub(crate) enum GridValues {
    None,
    AtPoints(Vec<Value>),
    InCells(Vec<Value>),
}

/// A grid with its values. A simulation that ran in parallel has a piece for each process.
pub(crate) struct Piece {
    pub grid: Grid,
    pub values: GridValues,
    /// This is empty, or true for each ghost or hidden cell.
    pub is_hidden: Vec<bool>,
}
