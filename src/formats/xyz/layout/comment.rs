//! Decides whether a comment is the header of a table, or only a sentence that mentions x, y and z.
//!
//! The rows decide. A comment moves the coordinates off the first three columns only if the columns that it skips look
//! like a label, an id or a time, or if it names the axes plainly and has exactly one name for each column.

use super::{LABELLED, Layout, best_separator};
use crate::formats::columns::assumption;
use crate::formats::xyz::cells::Separator;
use crate::formats::xyz::names::{Basis, Names};
use crate::formats::xyz::sample::Sample;

/// How many words may come before a list of names, as in `the columns are id x y z`. It bounds the work on a long comment.
const MAX_INTRODUCTION_WORDS: usize = 8;

/// How well the rows agree with a comment, from the weakest evidence to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    /// The comment starts with the axes, which a remark about them may do as well.
    StartsWithAxes,
    /// The skipped columns fit once the first words are taken as an introduction.
    AfterIntroduction,
    /// The comment has one name for each column.
    SameWidth,
    /// The skipped columns look like a label, an id or a time.
    SkipsIdOrTime,
}

/// Returns the layout under the comment that fits `rows` best, if any fits. `row` is the first of `rows`.
pub(super) fn best_layout(headers: &[Names], row: &str, rows: &[&str]) -> Option<Layout> {
    let comments = headers.iter().filter(|names| names.is_comment);
    let candidates = comments.filter_map(|names| {
        let (agreement, layout) = layout_under(names, row, rows)?;
        let rank = (agreement, names.width == layout.width, names.basis, layout.doubt.is_none());
        Some((rank, layout))
    });
    candidates.max_by_key(|(rank, _)| *rank).map(|(_, layout)| layout)
}

/// Whether a comment that was not used may be the header after all, as it points to other plausible coordinates.
pub(super) fn contradicts(names: &Names, layout: &Layout, sample: &Sample) -> bool {
    let Ok(axes) = names.axes() else { return false };
    let first_axis = axes.into_iter().fold(usize::MAX, usize::min);
    // In `saved as x y z i`, the words from x onwards name all the columns, so the others are an introduction.
    let is_introduced = names.width.saturating_sub(first_axis) == layout.width;
    let is_plausible = |&axis: &usize| !layout.axes.contains(&axis) && sample.looks_like_coordinate(axis);
    names.is_comment && !is_introduced && axes.iter().all(|&axis| axis < layout.width) && axes.iter().any(is_plausible)
}

fn layout_under(names: &Names, row: &str, rows: &[&str]) -> Option<(Agreement, Layout)> {
    let axes = names.axes().ok()?;
    if let Some(layout) = Layout::with_row_names(row, names, axes) {
        return Some((Agreement::SameWidth, layout));
    }
    let Some(separator) = Layout::separator_under(names, row, axes) else {
        let separator = best_separator(row, LABELLED, 3)?;
        return after_introduction(names, Layout::new(row, separator, axes, None), &Sample::new(rows, separator));
    };
    let mut layout = Layout::new(row, separator, axes, Some(names.width));
    let sample = Sample::new(rows, separator);
    let has_same_width = layout.width == names.width;
    let is_plain = names.basis >= Basis::Degrees;
    let first_axis = axes.into_iter().fold(usize::MAX, usize::min);
    let last_axis = axes.into_iter().fold(0, usize::max);

    let skips_id_or_time = if has_same_width {
        let is_single_counter = first_axis == 1 && sample.first_column_rises();
        let is_single_class = first_axis == 1 && !sample.has_decimals(0) && sample.has_decimals(1);
        first_axis > 0 && sample.starts_with_id_or_time(axes) || is_single_counter || is_single_class
    } else {
        skips_only_ids(&layout, &sample)
    };
    let mut doubt = None;
    let agreement = if skips_id_or_time {
        if !has_same_width && names.separator == Separator::Space && !sample.is_ragged() {
            doubt = Some(format!("a comment has {} names for {} columns", names.width, layout.width));
        }
        Agreement::SkipsIdOrTime
    } else if has_same_width && (is_plain || first_axis == 0) {
        let may_be_x = sample.looks_like_coordinate(0) || !sample.looks_like_coordinate(last_axis);
        if first_axis > 0 && names.separator == Separator::Space && sample.starts_with_measurement() && may_be_x {
            doubt = Some("the first word of a comment may not be the name of a column".to_owned());
        }
        Agreement::SameWidth
    } else if last_axis < 3 && is_plain || names.basis == Basis::Chosen {
        if layout.width > 3 && sample.may_start_with_id_or_time() {
            doubt = Some(super::FIRST_COLUMN_DOUBT.to_owned());
        }
        Agreement::StartsWithAxes
    } else {
        return after_introduction(names, layout, &sample);
    };
    layout.basis = Some(names.basis);
    if names.basis != Basis::Chosen {
        layout.doubt = doubt.map(|doubt| assumption(&doubt, axes));
    }
    Some((agreement, layout))
}

/// Drops words from the start of the comment until the columns that it skips look like ids.
fn after_introduction(names: &Names, mut layout: Layout, sample: &Sample) -> Option<(Agreement, Layout)> {
    let first_axis = layout.axes.into_iter().fold(usize::MAX, usize::min);
    for words in 1..first_axis.min(MAX_INTRODUCTION_WORDS + 1) {
        layout.axes = layout.axes.map(|axis| axis - 1);
        if skips_only_ids(&layout, sample) {
            layout.names = Some(layout.width.max(names.width - words));
            // A label is skipped without any comment too, so that is no guess.
            if layout.axes != LABELLED || sample.has_numbers(0) {
                layout.doubt = Some(assumption("the names in a comment seem to follow other words", layout.axes));
            }
            return Some((Agreement::AfterIntroduction, layout));
        }
    }
    None
}

/// Whether the axes follow a label, an id or a time, with nothing but words and whole numbers in between.
pub(super) fn skips_only_ids(layout: &Layout, sample: &Sample) -> bool {
    let first_axis = layout.axes.into_iter().fold(usize::MAX, usize::min);
    first_axis > 0
        && layout.axes.iter().all(|&axis| axis < layout.width && sample.has_numbers(axis))
        && (1..first_axis).all(|column| !sample.has_decimals(column))
        && sample.starts_with_id_or_time(layout.axes)
}
