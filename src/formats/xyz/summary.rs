//! Rows of sums and means, which have numbers where points do.

use super::cells::Separator;
use super::footer;
use crate::text::quoted;

/// In lower case, without spaces and marks.
const OPENERS: &[&str] = &[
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
/// Alone, these are as likely to be a point's name or code.
const FOLLOWERS: &[&str] =
    &["sd", "std", "stdev", "stddev", "standarddeviation", "se", "sem", "var", "variance", "range", "mode", "n"];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Label(&'static str);

/// The rows with such labels that came last.
struct Run {
    points_before: usize,
    warning: String,
    labels: Vec<Label>,
    /// Then the labels are kinds of point.
    has_repeats: bool,
}

#[derive(Default)]
pub(super) struct Summary {
    run: Option<Run>,
    /// About the first such row, for when it is kept.
    doubt: Option<String>,
}

impl Summary {
    /// What the first cell of `row` that is not empty calls it.
    #[inline]
    pub fn label(&self, row: &[u8], separator: Separator, is_in_footer: bool) -> Option<Label> {
        // Most rows begin with a number, and are not split again.
        if matches!(row.first()?, b'0'..=b'9' | b'-') {
            return None;
        }
        let cell = separator.cells(row).find(|cell| !cell.is_empty())?;
        let letters = cell.iter().filter(|byte| !b" .:_".contains(byte)).map(u8::to_ascii_lowercase);
        let mut words = OPENERS.iter().chain(if is_in_footer || self.run.is_some() { FOLLOWERS } else { &[] });
        words.find(|word| word.bytes().eq(letters.clone())).map(|&word| Label(word))
    }

    /// Takes a row that was read as a point, after so many others.
    #[inline]
    pub fn take(&mut self, label: Option<Label>, row: &[u8], line: u64, points_before: usize) {
        let Some(label) = label else {
            self.run = None;
            return;
        };
        self.doubt.get_or_insert_with(|| {
            format!("line {line} is read as a point, but may be a summary: {}", quoted(row.trim_ascii()))
        });
        let run = self.run.get_or_insert_with(|| Run {
            points_before,
            warning: footer::warning(row, line),
            labels: Vec::new(),
            has_repeats: false,
        });
        if run.labels.contains(&label) { run.has_repeats = true } else { run.labels.push(label) }
    }

    /// If the table ends in a summary: how many points come before it, and the warning for it.
    pub fn as_footer(&self) -> Option<(usize, String)> {
        let run = self.run.as_ref().filter(|run| run.points_before > 0 && !run.has_repeats)?;
        Some((run.points_before, footer::with_length(run.warning.clone(), run.labels.len())))
    }

    pub fn into_doubt(self) -> Option<String> {
        self.doubt
    }
}
