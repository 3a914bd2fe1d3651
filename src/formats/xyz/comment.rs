//! Decides whether a comment is the header of a table, or only a sentence that mentions x, y and z.
//!
//! The rows decide. A comment moves the coordinates off the first three columns only if the columns that it skips look
//! like a label, an id or a time, or if it names the axes plainly and has exactly one name for each column.

use super::cells::Separator;
use super::header::{layout_with_row_names, separator_under};
use super::layout::{AFTER_LABEL, Layout, best_separator, leftmost, rightmost};
use super::names::{Header, NameKind};
use super::sample::Sample;
use super::warning::FIRST_COLUMN_MAY_BE_ID;
use crate::formats::columns::assumption;

/// How many words may come before a list of names, as in `the columns are id x y z`. It bounds the work on a long
/// comment.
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
pub(super) fn best_layout(headers: &[Header], row: &str, rows: &[&str]) -> Option<Layout> {
    let comments = headers.iter().filter(|header| header.is_comment);
    let candidates = comments.filter_map(|header| {
        let (agreement, layout) = layout_under(header, row, rows)?;
        let rank = (agreement, header.width == layout.width, header.name_kind, layout.warning.is_none());
        Some((rank, layout))
    });
    candidates.max_by_key(|(rank, _)| *rank).map(|(_, layout)| layout)
}

/// Returns the layout that one comment gives, unless the rows contradict it.
fn layout_under(header: &Header, row: &str, rows: &[&str]) -> Option<(Agreement, Layout)> {
    let axes = header.axes().ok()?;
    if let Some(layout) = layout_with_row_names(row, header, axes) {
        return Some((Agreement::SameWidth, layout));
    }
    let Some(separator) = separator_under(header, row, axes) else {
        let separator = best_separator(row, AFTER_LABEL, 3)?;
        return after_introduction(header, Layout::new(row, separator, axes, None), &Sample::new(rows, separator));
    };
    let mut layout = Layout::new(row, separator, axes, Some(header.width));
    let sample = Sample::new(rows, separator);
    let has_same_width = layout.width == header.width;
    let is_plain = header.name_kind >= NameKind::Degrees;
    let first_axis = leftmost(axes);
    let last_axis = rightmost(axes);

    let skips_id_or_time = if has_same_width {
        let is_single_counter = first_axis == 1 && sample.first_column_rises();
        let is_single_class = first_axis == 1 && !sample.has_decimals(0) && sample.has_decimals(1);
        first_axis > 0 && sample.starts_with_id_or_time(axes) || is_single_counter || is_single_class
    } else {
        sample.has_only_ids_before(axes)
    };
    let mut reason = None;
    let agreement = if skips_id_or_time {
        if !has_same_width && header.separator == Separator::Whitespace && !sample.is_ragged() {
            reason = Some(format!("a comment has {} names for {} columns", header.width, layout.width));
        }
        Agreement::SkipsIdOrTime
    } else if has_same_width && (is_plain || first_axis == 0) {
        let may_be_x = sample.looks_like_coordinate(0) || !sample.looks_like_coordinate(last_axis);
        if first_axis > 0 && header.separator == Separator::Whitespace && sample.starts_with_measurement() && may_be_x {
            reason = Some("the first word of a comment may not be the name of a column".to_owned());
        }
        Agreement::SameWidth
    } else if last_axis < 3 && is_plain || header.name_kind == NameKind::Selected {
        if layout.width > 3 && sample.may_start_with_id_or_time() {
            reason = Some(FIRST_COLUMN_MAY_BE_ID.to_owned());
        }
        Agreement::StartsWithAxes
    } else {
        return after_introduction(header, layout, &sample);
    };
    layout.name_kind = Some(header.name_kind);
    if header.name_kind != NameKind::Selected {
        layout.warning = reason.map(|reason| assumption(&reason, axes));
    }
    Some((agreement, layout))
}

/// Drops words from the start of the comment until the columns that it skips look like ids.
fn after_introduction(header: &Header, mut layout: Layout, sample: &Sample) -> Option<(Agreement, Layout)> {
    let first_axis = leftmost(layout.axes);
    for words in 1..first_axis.min(MAX_INTRODUCTION_WORDS + 1) {
        layout.axes = layout.axes.map(|axis| axis - 1);
        if rightmost(layout.axes) < layout.width && sample.has_only_ids_before(layout.axes) {
            layout.header_width = Some(layout.width.max(header.width - words));
            // A label is skipped without any comment too, so that is no guess.
            if layout.axes != AFTER_LABEL || sample.has_numbers(0) {
                layout.warning = Some(assumption("the names in a comment seem to follow other words", layout.axes));
            }
            return Some((Agreement::AfterIntroduction, layout));
        }
    }
    None
}
