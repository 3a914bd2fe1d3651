//! Decides whether the columns that were taken as x, y and z are enough of a guess to need a warning.

use super::degrees;
use super::layout::{AFTER_LABEL, Layout, leftmost, rightmost};
use super::names::{Header, NameKind};
use super::sample::Sample;
use crate::formats::columns::assumption;

pub(super) const FIRST_COLUMN_MAY_BE_ID: &str = "the first column perhaps counts the rows or is a time";

/// Returns a warning if `layout` may be wrong for `rows`. `headers` holds every line that may be a header.
pub(super) fn about_axes(layout: &Layout, rows: &[&str], headers: &[Header]) -> Option<String> {
    let sample = Sample::new(rows, layout.separator);
    let reads_first_column = layout.axes.contains(&0);
    let has_unnamed_columns = layout.width > layout.header_width.unwrap_or(3);
    let has_uncertain_names = match layout.name_kind {
        Some(NameKind::AmbiguousVector) => true,
        Some(NameKind::UnambiguousVector) => !reads_first_column && sample.starts_with_measurement(),
        _ => false,
    };
    // The XYZ files of chemistry have a count and labels, and fix the order of their columns.
    let is_chemistry = layout.count_line.is_some() && layout.axes == AFTER_LABEL;
    let reason = if reads_first_column && has_unnamed_columns && sample.may_start_with_id_or_time() {
        FIRST_COLUMN_MAY_BE_ID
    } else if layout.name_kind == Some(NameKind::Degrees) {
        return Some(degrees::warning("longitude and latitude are in degrees", layout.axes));
    } else if has_uncertain_names {
        "no columns are named plainly x, y and z"
    } else if layout.header_width.is_some() {
        return None;
    } else if headers.iter().any(|header| header.is_comment && points_elsewhere(header, layout, &sample)) {
        "a comment mentions x, y and z but does not fit the rows"
    } else if !is_chemistry && !sample.has_customary_columns(layout.axes) {
        "no header names the table's columns"
    } else {
        return None;
    };
    Some(assumption(reason, layout.axes))
}

/// Whether a comment that was not used points to other columns that look like coordinates.
fn points_elsewhere(comment: &Header, layout: &Layout, sample: &Sample) -> bool {
    let Ok(axes) = comment.axes() else { return false };
    // In `saved as x y z i`, the words from x onwards name all the columns, so the others are an introduction.
    let has_introduction = comment.width.saturating_sub(leftmost(axes)) == layout.width;
    let is_alternative = |&axis: &usize| !layout.axes.contains(&axis) && sample.looks_like_coordinate(axis);
    !has_introduction && rightmost(axes) < layout.width && axes.iter().any(is_alternative)
}
