//! Checks that the lists of a grid agree with each other, so that later code can index them freely.

use std::ops::ControlFlow;

use crate::cores::Cores;
use crate::mesh::{Cells, Grid, GridValues, Piece};
use crate::model::LoadError;
use crate::model::limits::{MAX_GRID_SIZE, check_limit};

/// This many cells take about a millisecond to check, which repays handing them to another thread.
const CELLS_PER_JOB: usize = 1 << 16;

pub(super) fn check(pieces: &[Piece], cores: Cores) -> Result<(), LoadError> {
    let (mut all_points, mut all_cells) = (0u64, 0u64);
    for Piece { grid, values, is_hidden } in pieces {
        let point_count = grid.point_count();
        all_points = all_points.saturating_add(point_count as u64);
        check_limit(all_points, MAX_GRID_SIZE, "points")?;
        if let Some(size) = grid.size() {
            check_count(point_count, size.into_iter().fold(1, usize::saturating_mul), "points")?;
        }
        let cell_count = grid.cell_count();
        all_cells += cell_count as u64;
        check_limit(all_cells, MAX_GRID_SIZE, "cells")?;
        match values {
            GridValues::None => {}
            GridValues::AtPoints(values) => check_count(values.len(), point_count, "values at its points")?,
            GridValues::InCells(values) => check_count(values.len(), cell_count, "values in its cells")?,
        }
        if !is_hidden.is_empty() {
            check_count(is_hidden.len(), cell_count, "ghost flags")?;
        }
        if let Grid::Unstructured { cells, .. } = grid {
            check_cells(cells, point_count, cores.for_elements(cell_count))?;
        }
    }
    Ok(())
}

fn check_count(found: usize, expected: usize, things: &str) -> Result<(), LoadError> {
    if found == expected {
        return Ok(());
    }
    Err(LoadError::invalid(format!("the grid has {found} {things}, but needs {expected}")))
}

fn check_cells(cells: &Cells, point_count: usize, cores: Cores) -> Result<(), LoadError> {
    let count = cells.types.len();
    check_count(cells.ends.len(), count, "cell offsets")?;
    let check_from = |first: usize, (): &mut ()| {
        (first..count.min(first + CELLS_PER_JOB)).try_for_each(|index| {
            check_cell(cells, index, point_count).map_err(|error| error.context(format_args!("cell {index}")))
        })
    };
    let stop_at_error = |result: Result<(), LoadError>| result.map_or_else(ControlFlow::Break, ControlFlow::Continue);
    cores.stream((0..count).step_by(CELLS_PER_JOB), check_from, stop_at_error).break_value().map_or(Ok(()), Err)
}

#[inline]
fn check_cell(cells: &Cells, index: usize, point_count: usize) -> Result<(), LoadError> {
    let Some(cell) = cells.get(index).filter(|cell| cell.is_complete()) else {
        let cell_type = cells.types[index];
        return Err(LoadError::invalid(format!("its offset is wrong, or it has too few points for type {cell_type}")));
    };
    let mut highest = None;
    cell.for_each_corner(|point| highest = highest.max(Some(point)));
    match highest {
        Some(point) if point as usize >= point_count => {
            Err(LoadError::invalid(format!("index {point} is out of range: the grid has {point_count} points, from 0")))
        }
        _ => Ok(()),
    }
}
