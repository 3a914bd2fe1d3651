//! Recognises rows of totals and statistics, which have numbers in the same columns as points.

use super::cells::Separator;
use super::footer;
use crate::text::quoted;

/// The labels that may start a summary, in lower case and without spaces or punctuation.
const STARTING_LABELS: &[&str] = &[
    "total",
    "totals",
    "grandtotal",
    "sum",
    "count",
    "mean",
    "average",
    "avg",
    "median",
    "min",
    "minimum",
    "max",
    "maximum",
];
/// The labels that only continue a summary. Alone, they are as likely to be a point's name or code.
const CONTINUING_LABELS: &[&str] =
    &["sd", "std", "stdev", "stddev", "standarddeviation", "se", "sem", "var", "variance", "range", "mode", "n"];

/// The label of a summary row, as it is spelled in the lists above.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Label(&'static str);

/// The latest consecutive rows that have summary labels.
struct Run {
    points_before: u64,
    warning: String,
    labels: Vec<Label>,
    /// Whether a label repeats, in which case the labels are classes of points and not a summary.
    has_repeats: bool,
}

/// Tracks the rows that may be a summary while a table is read.
#[derive(Default)]
pub(super) struct Summary {
    run: Option<Run>,
    /// The warning about the first labelled row, which is given if that row is kept as a point.
    warning: Option<String>,
}

impl Summary {
    /// Returns the summary label in the first non-empty cell of `row`, if there is one.
    #[inline]
    pub fn label(&self, row: &[u8], separator: Separator, is_in_footer: bool) -> Option<Label> {
        // Most rows begin with a number, and are not split again.
        if matches!(row.first()?, b'0'..=b'9' | b'-') {
            return None;
        }
        let cell = separator.cells(row).find(|cell| !cell.is_empty())?;
        let letters = cell.iter().filter(|byte| !b" .:_".contains(byte)).map(u8::to_ascii_lowercase);
        let mut words =
            STARTING_LABELS.iter().chain(if is_in_footer || self.run.is_some() { CONTINUING_LABELS } else { &[] });
        words.find(|word| word.bytes().eq(letters.clone())).map(|&word| Label(word))
    }

    /// Records a row that was read as a point.
    #[inline]
    pub fn add_row(&mut self, label: Option<Label>, row: &[u8], line: u64, points_before: u64) {
        let Some(label) = label else {
            self.run = None;
            return;
        };
        self.warning.get_or_insert_with(|| {
            format!("line {line} is read as a point, but may be a summary: {}", quoted(row.trim_ascii()))
        });
        let run = self.run.get_or_insert_with(|| Run {
            points_before,
            warning: footer::warning(row, line),
            labels: Vec::new(),
            has_repeats: false,
        });
        if run.labels.contains(&label) {
            run.has_repeats = true;
        } else {
            run.labels.push(label);
        }
    }

    /// If the table ends in a summary, returns the warning about it.
    pub fn as_footer(&self) -> Option<String> {
        let run = self.run.as_ref().filter(|run| run.points_before > 0 && !run.has_repeats)?;
        Some(footer::with_length(run.warning.clone(), run.labels.len()))
    }

    pub fn into_warning(self) -> Option<String> {
        self.warning
    }
}
