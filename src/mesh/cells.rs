//! Defines the grids of cells that simulations are computed on.

use glam::{DAffine3, DVec3};

use super::cell_types::{Cell, STRUCTURED_TYPES};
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

impl Cells {
    /// Returns `None` if the cell's entries are out of range or too few.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Cell<'_>> {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Cell::new(self.types[index], self.connectivity.get(start as usize..self.ends[index] as usize)?)
    }
}

impl Grid {
    /// The number of points in each direction, if the grid is structured.
    pub fn size(&self) -> Option<[usize; 3]> {
        match self {
            Self::Unstructured { .. } => None,
            Self::Curvilinear { size, .. } => Some(*size),
            Self::Rectilinear { coordinates, .. } => Some(coordinates.each_ref().map(Vec::len)),
        }
    }

    pub fn point_count(&self) -> usize {
        match self {
            Self::Unstructured { points, .. } | Self::Curvilinear { points, .. } => points.len(),
            Self::Rectilinear { coordinates, .. } => coordinates.iter().map(Vec::len).fold(1, usize::saturating_mul),
        }
    }

    pub fn cell_count(&self) -> usize {
        match self {
            Self::Unstructured { cells, .. } => cells.types.len(),
            _ => self.size().map_or(0, |size| size_in_cells(size).into_iter().fold(1, usize::saturating_mul)),
        }
    }

    #[inline]
    pub fn point(&self, index: u32) -> DVec3 {
        let index = index as usize;
        match self {
            Self::Unstructured { points, .. } | Self::Curvilinear { points, .. } => points[index],
            Self::Rectilinear { coordinates: [x, y, z], to_world } => {
                let row = index / x.len();
                to_world.transform_point3(DVec3::new(x[index % x.len()], y[row % y.len()], z[row / y.len()]))
            }
        }
    }

    /// Returns a cell of a grid that has been checked. A structured grid writes the cell's corners to `corners`.
    #[inline]
    pub fn cell<'a>(&'a self, index: usize, corners: &'a mut [u32; 8]) -> Cell<'a> {
        if let Self::Unstructured { cells, .. } = self {
            return cells.get(index).expect("the cells have been checked");
        }
        let size = self.size().expect("the grid is structured");
        let [columns, rows, _] = size_in_cells(size);
        let strides = [1, size[0], size[0] * size[1]];
        let row = index / columns;
        corners[0] = (index % columns + row % rows * strides[1] + row / rows * strides[2]) as u32;
        // Each direction in which the grid extends doubles the corners.
        let mut dimensions = 0;
        for axis in (0..3).filter(|&axis| size[axis] > 1) {
            let count = 1 << dimensions;
            for corner in 0..count {
                corners[count + corner] = corners[corner] + strides[axis] as u32;
            }
            dimensions += 1;
        }
        Cell::new(STRUCTURED_TYPES[dimensions], &corners[..1 << dimensions]).expect("there are enough corners")
    }

    /// Whether any cell has a volume.
    pub fn has_solids(&self) -> bool {
        match self {
            Self::Unstructured { cells, .. } => {
                (0..cells.types.len()).any(|index| cells.get(index).is_some_and(Cell::is_solid))
            }
            _ => self.size().is_some_and(|size| size.iter().all(|&points| points > 1)),
        }
    }
}

/// The number of cells in each direction of a structured grid. A direction with one point counts as one cell.
pub(super) fn size_in_cells(size: [usize; 3]) -> [usize; 3] {
    size.map(|points| if points > 1 { points - 1 } else { points })
}

impl GridValues {
    pub fn as_slice(&self) -> &[Value] {
        match self {
            Self::None => &[],
            Self::AtPoints(values) | Self::InCells(values) => values,
        }
    }

    /// The value that a cell has at one of its points.
    #[inline]
    pub fn at(&self, cell: usize, point: u32) -> Option<Value> {
        match self {
            Self::None => None,
            Self::AtPoints(values) => Some(values[point as usize]),
            Self::InCells(values) => Some(values[cell]),
        }
    }
}

impl Piece {
    #[inline]
    pub fn shows(&self, cell: usize) -> bool {
        self.is_hidden.get(cell) != Some(&true)
    }
}
