//! Adds the rows of a table to a cloud, but holds back those that may turn out to be totals.

use glam::DVec3;

use super::cells::{Separator, number};
use crate::formats::cloud::Cloud;
use crate::model::LoadError;

/// A summary never repeats a label, and there are fewer labels than this, so a longer run of rows is not one.
const MAX_HELD_ROWS: usize = 64;

pub(super) struct RowCloud {
    pub cloud: Cloud,
    separator: Separator,
    /// The columns that the fields need, in ascending order.
    columns: Vec<usize>,
    /// The numbers of the current row, by column.
    numbers: Vec<f64>,
    /// The latest rows that may turn out to be totals, and the position in each.
    held: Vec<(Vec<u8>, DVec3)>,
}

impl RowCloud {
    pub fn new(cloud: Cloud, separator: Separator) -> Self {
        let columns = cloud.recorder().columns();
        let numbers = vec![f64::NAN; columns.last().map_or(0, |last| last + 1)];
        Self { cloud, separator, columns, numbers, held: Vec::new() }
    }

    /// Returns the number of rows that have been added, including those that are held back.
    pub fn count(&self) -> u64 {
        self.cloud.count() + self.held.len() as u64
    }

    /// Adds a row that was read as a point.
    #[inline]
    pub fn add(&mut self, row: &[u8], position: DVec3, may_be_summary: bool) -> Result<(), LoadError> {
        if !may_be_summary || self.held.len() == MAX_HELD_ROWS {
            self.release_held_rows()?;
        }
        if may_be_summary {
            self.held.push((row.into(), position));
            return Ok(());
        }
        self.add_to_cloud(row, position)
    }

    /// Returns the cloud. If the table `ends_in_summary`, those rows are left out.
    pub fn finish(mut self, ends_in_summary: bool) -> Result<Cloud, LoadError> {
        if !ends_in_summary {
            self.release_held_rows()?;
        }
        Ok(self.cloud)
    }

    #[inline]
    fn release_held_rows(&mut self) -> Result<(), LoadError> {
        std::mem::take(&mut self.held).into_iter().try_for_each(|(row, position)| self.add_to_cloud(&row, position))
    }

    #[inline]
    fn add_to_cloud(&mut self, row: &[u8], position: DVec3) -> Result<(), LoadError> {
        let mut cells = self.separator.cells(row);
        let mut next_column = 0;
        for &column in &self.columns {
            self.numbers[column] = cells.nth(column - next_column).and_then(number).map_or(f64::NAN, |it| it.value);
            next_column = column + 1;
        }
        self.cloud.add(position, |column| self.numbers[column])
    }
}
