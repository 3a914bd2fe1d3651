//! Describes a dataset in the terms that legacy and XML files share, and decodes datasets into the pieces of a model.

use glam::{DAffine3, DVec3};

use super::array::Array;
use super::cells::{self, EncodedLists, Faces};
use super::fields::{Attribute, FieldCollector, Site, Table};
use super::limits::{MAX_CELLS, MAX_GRID_POINTS, MAX_INDICES, MAX_PIECES, MAX_POINTS_ALONG_AXIS};
use crate::mesh::{Cells, Grid, Piece};
use crate::model::limits::{MAX_VERTICES, check_limit, coordinate};
use crate::model::{LoadError, ModelBuilder};

/// The flags of `vtkGhostType` for a cell that another piece owns (1), that finer cells replace (8), or is hidden (32).
const HIDDEN_CELL_FLAGS: u8 = 1 | 8 | 32;
const HIDDEN_POINT_FLAG: u8 = 2;

pub(super) struct Dataset<'a> {
    pub geometry: Geometry<'a>,
    pub point_data: Vec<Attribute<'a>>,
    pub cell_data: Vec<Attribute<'a>>,
}

pub(super) struct Points<'a> {
    pub count: usize,
    pub array: Array<'a>,
}

/// A `size` is the number of points in each direction.
#[allow(clippy::large_enum_variant, reason = "only one exists at a time")]
pub(super) enum Geometry<'a> {
    Cloud(Points<'a>),
    Unstructured {
        points: Points<'a>,
        lists: EncodedLists<'a>,
        types: Array<'a>,
        faces: Option<Faces<'a>>,
    },
    /// The lists are of vertices, lines, polygons and strips.
    PolyData {
        points: Points<'a>,
        lists: [Option<EncodedLists<'a>>; 4],
    },
    Curvilinear {
        size: [usize; 3],
        points: Array<'a>,
    },
    Rectilinear {
        size: [usize; 3],
        coordinates: [Array<'a>; 3],
    },
    /// `first` is the index of the first point in the whole image.
    Image {
        size: [usize; 3],
        first: DVec3,
        spacing: DVec3,
        to_world: DAffine3,
    },
}

/// The pieces that have been decoded so far.
pub(super) struct Pieces {
    /// Each grid, and which of its cells are hidden.
    grids: Vec<(Grid, Vec<bool>)>,
    fields: FieldCollector,
    totals: Totals,
}

/// What all the pieces have used of the limits.
#[derive(Default)]
struct Totals {
    points: u64,
    grid_points: u64,
    cells: u64,
    indices: u64,
}

impl Pieces {
    pub fn new(model: &ModelBuilder) -> Self {
        Self { grids: Vec::new(), fields: FieldCollector::new(model), totals: Totals::default() }
    }

    pub fn add(&mut self, dataset: Dataset) -> Result<(), LoadError> {
        check_limit(self.grids.len() as u64 + 1, MAX_PIECES, "pieces")?;
        let mut grid = self.totals.decode(&dataset.geometry)?;
        let size = match &grid {
            Grid::Unstructured { .. } => None,
            Grid::Curvilinear { size, .. } => Some(*size),
            Grid::Rectilinear { coordinates, .. } => Some(coordinates.each_ref().map(Vec::len)),
        };
        let (point_count, cell_count) = match &grid {
            Grid::Unstructured { points, cells } => (points.len(), cells.types.len()),
            _ => size.map_or((0, 0), |size| (size.iter().product(), cells_along(size).iter().product())),
        };
        if point_count == 0 {
            return Ok(());
        }
        let hidden_points = flagged(&dataset.point_data, "vtkGhostType", HIDDEN_POINT_FLAG, point_count)?;
        let mut hidden_cells = flagged(&dataset.cell_data, "vtkGhostType", HIDDEN_CELL_FLAGS, cell_count)?;
        if hidden_cells.is_empty() {
            hidden_cells = flagged(&dataset.cell_data, "vtkGhostLevels", u8::MAX, cell_count)?;
        }
        if let Some(size) = size.filter(|_| !hidden_points.is_empty()) {
            hidden_cells.resize(cell_count, false);
            hide_cells_around(&hidden_points, size, &mut hidden_cells);
        }
        let cell_data = if cell_count == 0 { &[] } else { &dataset.cell_data[..] };
        self.fields.add_piece([
            Table { site: Site::Points, attributes: &dataset.point_data, rows: point_count, is_hidden: &hidden_points },
            Table { site: Site::Cells, attributes: cell_data, rows: cell_count, is_hidden: &hidden_cells },
        ])?;
        if let (Grid::Unstructured { cells, .. }, 0) = (&mut grid, cell_count) {
            *cells = cells::of_cloud(point_count);
        }
        self.grids.push((grid, hidden_cells));
        Ok(())
    }

    pub fn add_to(self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        if self.grids.is_empty() {
            return Err(LoadError::invalid("there are no points in it"));
        }
        let pieces = self.grids.into_iter().zip(self.fields.finish(model));
        model.add_grids(pieces.map(|((grid, is_hidden), values)| Piece { grid, values, is_hidden }).collect())
    }
}

impl Totals {
    fn decode(&mut self, geometry: &Geometry) -> Result<Grid, LoadError> {
        let grid = match geometry {
            Geometry::Cloud(points) => {
                Grid::Unstructured { points: self.points(&points.array, points.count)?, cells: Cells::default() }
            }
            Geometry::Unstructured { points, lists, types, faces } => {
                add(&mut self.cells, lists.count, MAX_CELLS, "cells")?;
                let points = self.points(&points.array, points.count)?;
                Grid::Unstructured { points, cells: cells::of_grid(lists, types, faces.as_ref())? }
            }
            Geometry::PolyData { points, lists } => {
                lists.iter().flatten().try_for_each(|lists| add(&mut self.cells, lists.count, MAX_CELLS, "cells"))?;
                let points = self.points(&points.array, points.count)?;
                Grid::Unstructured { points, cells: cells::of_poly_data(lists)? }
            }
            Geometry::Curvilinear { size, points } => {
                Grid::Curvilinear { size: *size, points: self.points(points, product(*size))? }
            }
            Geometry::Rectilinear { size, coordinates } => {
                self.rectilinear(*size, DAffine3::IDENTITY, |axis| coordinates[axis].numbers(size[axis]))?
            }
            Geometry::Image { size, first, spacing, to_world } => self.rectilinear(*size, *to_world, |axis| {
                Ok((0..size[axis]).map(|index| (first[axis] + index as f64) * spacing[axis]).collect())
            })?,
        };
        if let Grid::Unstructured { cells, .. } = &grid {
            add(&mut self.indices, cells.connectivity.len(), MAX_INDICES, "indices")?;
        }
        Ok(grid)
    }

    fn points(&mut self, array: &Array, count: usize) -> Result<Vec<DVec3>, LoadError> {
        add(&mut self.points, count, MAX_VERTICES, "points")?;
        array.points(count)
    }

    fn rectilinear(
        &mut self,
        size: [usize; 3],
        to_world: DAffine3,
        along: impl Fn(usize) -> Result<Vec<f64>, LoadError>,
    ) -> Result<Grid, LoadError> {
        add(&mut self.grid_points, product(size), MAX_GRID_POINTS, "points")?;
        size.iter().try_for_each(|&count| check_limit(count as u64, MAX_POINTS_ALONG_AXIS, "points along an axis"))?;
        let coordinates = [along(0)?, along(1)?, along(2)?];
        for &number in coordinates.iter().flatten().chain(&to_world.to_cols_array()) {
            coordinate(number)?;
        }
        Ok(Grid::Rectilinear { coordinates, to_world })
    }
}

fn add(total: &mut u64, count: usize, limit: u64, things: &str) -> Result<(), LoadError> {
    *total = total.saturating_add(count as u64);
    check_limit(*total, limit, things)
}

fn product(size: [usize; 3]) -> usize {
    size.into_iter().fold(1, usize::saturating_mul)
}

/// A grid that is flat in some direction still has one layer of cells.
fn cells_along(size: [usize; 3]) -> [usize; 3] {
    size.map(|points| points.saturating_sub(1).max(1))
}

/// Returns whether each number of the named array has one of the `flags`. The list is empty if none has.
fn flagged(attributes: &[Attribute], name: &str, flags: u8, count: usize) -> Result<Vec<bool>, LoadError> {
    let mut is_flagged = Vec::new();
    if let Some(attribute) = attributes.iter().find(|attribute| attribute.array.name.eq_ignore_ascii_case(name)) {
        attribute.array.for_each(count, |number| is_flagged.push(number as u8 & flags != 0))?;
    }
    Ok(if is_flagged.contains(&true) { is_flagged } else { Vec::new() })
}

/// Hides each cell of a structured grid that has a hidden point for a corner.
fn hide_cells_around(hidden_points: &[bool], size: [usize; 3], hidden_cells: &mut [bool]) {
    let cells = cells_along(size);
    let touching = |index: usize, axis: usize| index.saturating_sub(1)..=index.min(cells[axis] - 1);
    for point in (0..hidden_points.len()).filter(|&point| hidden_points[point]) {
        for z in touching(point / size[0] / size[1], 2) {
            for y in touching(point / size[0] % size[1], 1) {
                hidden_cells[(z * cells[1] + y) * cells[0]..][touching(point % size[0], 0)].fill(true);
            }
        }
    }
}
