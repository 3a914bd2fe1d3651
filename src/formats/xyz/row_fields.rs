//! Passes the cells of each row of a table to the recorder of fields.

use super::cells::{Separator, number};
use crate::formats::fields::Recorder;
use crate::mesh::Value;
use crate::model::ModelBuilder;

/// A summary never repeats a label, and there are fewer labels than this, so a longer run of rows is not one.
const MAX_HELD_ROWS: usize = 64;

pub(super) struct RowFields {
    recorder: Recorder,
    separator: Separator,
    /// The columns that the recorder needs, in ascending order.
    columns: Vec<usize>,
    /// The numbers of the current row, by column.
    numbers: Vec<f64>,
    /// The latest rows that may turn out to be totals, and whether the position in each is finite.
    held: Vec<(Vec<u8>, bool)>,
}

impl RowFields {
    pub fn new(recorder: Recorder, separator: Separator) -> Self {
        let columns = recorder.columns();
        let numbers = vec![f64::NAN; columns.last().map_or(0, |last| last + 1)];
        Self { recorder, separator, columns, numbers, held: Vec::new() }
    }

    /// Adds a row that was read as a point.
    #[inline]
    pub fn add(&mut self, row: &[u8], is_finite: bool, may_be_summary: bool) {
        if self.recorder.is_idle() {
            return;
        }
        if !may_be_summary || self.held.len() == MAX_HELD_ROWS {
            self.record_held_rows();
        }
        if may_be_summary {
            self.held.push((row.into(), is_finite));
        } else {
            self.record(row, is_finite);
        }
    }

    /// Returns the kept value of each point. If the table `ends_in_summary`, those rows are left out.
    pub fn finish(mut self, ends_in_summary: bool, model: &mut ModelBuilder) -> Vec<Value> {
        if !ends_in_summary {
            self.record_held_rows();
        }
        self.recorder.finish(model)
    }

    fn record_held_rows(&mut self) {
        for (row, is_finite) in std::mem::take(&mut self.held) {
            self.record(&row, is_finite);
        }
    }

    fn record(&mut self, row: &[u8], is_finite: bool) {
        let mut cells = self.separator.cells(row);
        let mut next_column = 0;
        for &column in &self.columns {
            self.numbers[column] = cells.nth(column - next_column).and_then(number).map_or(f64::NAN, |it| it.value);
            next_column = column + 1;
        }
        self.recorder.record(is_finite, |column| self.numbers[column]);
    }
}
