//! What the first rows of a table say about the meaning of its columns.

use super::cells::{Separator, content, has_decimals, has_digit, number};

/// A position, an intensity and a colour, as in PTS. Wider tables have no customary order.
const MAX_USUAL_COLUMNS: usize = 7;
/// Fewer values than this often rise by chance.
const MIN_RISING_ROWS: usize = 4;

/// The cells of the first rows that have numbers for x, y and z.
pub(super) struct Sample<'a> {
    rows: Vec<Vec<&'a [u8]>>,
    axes: [usize; 3],
}

impl<'a> Sample<'a> {
    pub fn new(lines: &[&'a str], separator: Separator, axes: [usize; 3]) -> Self {
        let rows = lines.iter().map(|line| Vec::from_iter(separator.cells(content(line.as_bytes()))));
        let is_point = |row: &Vec<&[u8]>| axes.iter().all(|&axis| row.get(axis).is_some_and(|it| value(it).is_some()));
        Self { rows: rows.filter(is_point).collect(), axes }
    }

    /// Whether the rows differ in width, so that no header could have the width of them all.
    pub fn is_ragged(&self) -> bool {
        self.rows.windows(2).any(|pair| pair[0].len() != pair[1].len())
    }

    /// Whether the first column looks like a label, an id or a time.
    pub fn begins_with_key(&self) -> bool {
        let values = Vec::from_iter(self.column(0).filter_map(value));
        let is_rising = values.len() >= MIN_RISING_ROWS && values.is_sorted_by(|earlier, later| earlier < later);
        let is_id = values.len() > 1 && !self.has_decimals(0) && (1..=3).all(|column| self.has_decimals(column));
        values.is_empty() && !self.rows.is_empty() || is_rising || is_id
    }

    /// Whether there are rows enough to tell that the first column is no label, id or time.
    pub fn begins_with_measurement(&self) -> bool {
        self.rows.len() >= MIN_RISING_ROWS && self.has_decimals(0) && !self.begins_with_key()
    }

    /// Whether other columns could as well be the coordinates. Colours, classes and normals could not: they are whole
    /// numbers beside decimals, or lie between -1 and 1.
    pub fn has_other_candidates(&self) -> bool {
        let width = self.rows.first().map_or(0, Vec::len);
        let axes_have_decimals = self.axes.iter().any(|&axis| self.has_decimals(axis));
        let is_candidate = |value: f64| value.abs() > 1.0 && (value.fract() != 0.0 || !axes_have_decimals);
        let mut others = (0..width).filter(|column| !self.axes.contains(column));
        width > MAX_USUAL_COLUMNS || others.any(|column| self.column(column).filter_map(value).any(is_candidate))
    }

    fn has_decimals(&self, column: usize) -> bool {
        self.column(column).any(has_decimals)
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &'a [u8]> {
        self.rows.iter().filter_map(move |row| row.get(column).copied())
    }
}

fn value(cell: &[u8]) -> Option<f64> {
    number(cell).filter(|_| has_digit(cell)).map(|(value, _)| value)
}
