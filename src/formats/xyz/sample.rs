//! Judges from the first rows of a table what its columns may mean.

use std::collections::HashSet;

use super::cells::{Separator, has_decimals, has_digit, number, without_comment};
use super::layout::leftmost;

/// PTS has a position, an intensity and a colour. Most wider tables have no customary order.
const MAX_CUSTOMARY_WIDTH: usize = 7;
/// The exceptions: a position, a colour and a normal, with or without an intensity.
const WIDTHS_WITH_NORMALS: [usize; 2] = [9, 10];
/// Fewer values than this often rise by chance.
const MIN_RISING_ROWS: usize = 4;
/// How far a regular step may be from the median step, as a fraction of it. This allows for the jitter of a clock,
/// while only about one in six of the gaps between sorted random values is as close.
const MAX_STEP_DEVIATION: f64 = 0.25;
/// Unix time has been above this since 2001, and no position on Earth is, even in centimetres.
const MIN_UNIX_TIME: f64 = 1e9;

/// The cells of the first rows that have at least three numbers.
pub(super) struct Sample<'a> {
    rows: Vec<Vec<&'a [u8]>>,
}

impl<'a> Sample<'a> {
    pub fn new(lines: &[&'a str], separator: Separator) -> Self {
        let rows = lines.iter().map(|line| separator.cells(without_comment(line.as_bytes())).collect());
        let has_three_numbers = |row: &Vec<&[u8]>| row.iter().filter_map(|cell| value(cell)).nth(2).is_some();
        Self { rows: rows.filter(has_three_numbers).collect() }
    }

    /// Whether the rows differ in width, so that no header could have the width of them all.
    pub fn is_ragged(&self) -> bool {
        self.rows.windows(2).any(|pair| pair[0].len() != pair[1].len())
    }

    /// Whether the first column is clearly a label, an id or a time, if the coordinates are at `axes`.
    pub fn starts_with_id_or_time(&self, axes: [usize; 3]) -> bool {
        let values = self.values(0);
        if values.is_empty() {
            return !self.rows.is_empty();
        }
        let distinct: HashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
        // Ids may repeat now and then, but the whole coordinates of a grid repeat in most rows.
        let is_id = distinct.len() > values.len() / 2 && !self.has_decimals(0) && self.has_decimals(axes[0]);
        (is_id || is_time(&values)) && self.are_alike(axes)
    }

    /// Whether `axes` follow a label, an id or a time, with nothing but words and whole numbers in between.
    pub fn has_only_ids_before(&self, axes: [usize; 3]) -> bool {
        let first_axis = leftmost(axes);
        first_axis > 0
            && axes.iter().all(|&axis| self.has_numbers(axis))
            && (1..first_axis).all(|column| !self.has_decimals(column))
            && self.starts_with_id_or_time(axes)
    }

    /// Whether the first column may be an id or a time. This needs less evidence, since it only leads to a warning.
    pub fn may_start_with_id_or_time(&self) -> bool {
        let values = self.values(0);
        let next_have_decimals = (1..=3).all(|column| self.has_decimals(column));
        let is_rising = values.len() >= MIN_RISING_ROWS && self.first_column_rises();
        if self.has_decimals(0) {
            // A fourth column within -1 to 1, after a third that is not, is an intensity or part of a normal.
            let fourth_may_be_z = self.looks_like_coordinate(3) || !self.looks_like_coordinate(2);
            is_rising && next_have_decimals && fourth_may_be_z || is_time(&values) && self.are_alike([1, 2, 3])
        } else {
            is_rising || values.len() > 1 && next_have_decimals
        }
    }

    /// Whether there are enough rows to show that the first column is not a label, an id or a time.
    pub fn starts_with_measurement(&self) -> bool {
        self.rows.len() >= MIN_RISING_ROWS && self.has_decimals(0) && !self.values(0).is_sorted()
    }

    /// Whether the first column is larger in each row than in the one before.
    pub fn first_column_rises(&self) -> bool {
        let values = self.values(0);
        values.len() > 1 && values.is_sorted_by(|earlier, later| earlier < later)
    }

    /// Whether the columns other than `axes` are a customary selection of an intensity, a colour and a normal.
    pub fn has_customary_columns(&self, axes: [usize; 3]) -> bool {
        let width = self.rows.first().map_or(0, Vec::len);
        if width > MAX_CUSTOMARY_WIDTH && !WIDTHS_WITH_NORMALS.contains(&width) {
            return false;
        }
        let others = (0..width).filter(|column| !axes.contains(column));
        match others.filter(|&column| self.looks_like_coordinate(column)).count() {
            0 => true,
            // One such column is an intensity, unless x never falls and may therefore be a time.
            1 => self.rows.len() < MIN_RISING_ROWS || !self.values(axes[0]).is_sorted(),
            _ => false,
        }
    }

    /// Whether `column` has a fraction outside -1 to 1. Colours and classes are whole, and normals are in that range.
    pub fn looks_like_coordinate(&self, column: usize) -> bool {
        self.cells(column).filter_map(value).any(|value| value.abs() > 1.0 && value.fract() != 0.0)
    }

    pub fn has_numbers(&self, column: usize) -> bool {
        self.cells(column).any(|cell| value(cell).is_some())
    }

    pub fn has_decimals(&self, column: usize) -> bool {
        self.cells(column).any(has_decimals)
    }

    /// Returns the numbers in these columns, from each row that has all three.
    pub fn triples(&self, [first, second, third]: [usize; 3]) -> Vec<[f64; 3]> {
        let triple = |row: &Vec<&[u8]>| {
            let number = |column: usize| value(row.get(column)?);
            Some([number(first)?, number(second)?, number(third)?])
        };
        self.rows.iter().filter_map(triple).collect()
    }

    /// Whether the columns at `axes` all have decimals or all lack them. A constant one, such as a z of 0, fits either.
    fn are_alike(&self, axes: [usize; 3]) -> bool {
        axes.iter().all(|&axis| self.has_decimals(axis) || self.is_constant(axis))
            || axes.iter().all(|&axis| !self.has_decimals(axis))
    }

    fn is_constant(&self, column: usize) -> bool {
        self.values(column).windows(2).all(|pair| pair[0] == pair[1])
    }

    fn values(&self, column: usize) -> Vec<f64> {
        self.cells(column).filter_map(value).collect()
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'a [u8]> {
        self.rows.iter().filter_map(move |row| row.get(column).copied())
    }
}

/// Whether `values` rise as a clock or a row number does. The x of a sorted cloud rises too, but in irregular steps.
fn is_time(values: &[f64]) -> bool {
    if values.len() < MIN_RISING_ROWS || !values.is_sorted_by(|earlier, later| earlier < later) {
        return false;
    }
    let mut steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    steps.sort_by(f64::total_cmp);
    let median = steps[steps.len() / 2];
    let regular_steps = steps.iter().filter(|&step| (step - median).abs() <= MAX_STEP_DEVIATION * median).count();
    values[0] >= MIN_UNIX_TIME || regular_steps > steps.len() / 2
}

/// The number in `cell`, unless it is only a word for a gap.
fn value(cell: &[u8]) -> Option<f64> {
    number(cell).filter(|_| has_digit(cell)).map(|number| number.value)
}
