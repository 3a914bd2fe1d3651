//! Checks the columns that the user selected against the header of a table.

use super::cells::{SEPARATORS, Separator, has_digit, is_comment, number, without_comment};
use super::names::{Header, splits};
use crate::formats::columns::{Column, Columns, positions};
use crate::model::LoadError;

/// Counts the cells of `line`, if three or more of them are numbers.
pub(super) fn row_width(line: &str) -> Option<usize> {
    let cells = |separator: Separator| separator.cells(without_comment(line.as_bytes()));
    let numbers = |separator| cells(separator).filter(|cell| has_digit(cell) && number(cell).is_some()).count();
    let separator = SEPARATORS.into_iter().rev().max_by_key(|&separator| numbers(separator))?;
    (numbers(separator) >= 3 && !is_comment(line.as_bytes())).then(|| cells(separator).count())
}

/// Explains why `columns` are not in the table that begins with `lines`. The error lists the likeliest header's names.
pub(super) fn why_not_found(lines: &[&str], columns: &Columns) -> Option<LoadError> {
    let (first_row, width) = lines.iter().enumerate().find_map(|(index, line)| Some((index, row_width(line)?)))?;
    let match_count = |names: &[String]| {
        let is_present = |column: &&Column| matches!(column, Column::Name(name) if !positions(names, name).is_empty());
        columns.0.iter().filter(is_present).count()
    };
    let mut headers = Vec::new();
    for line in &lines[..first_row] {
        let known_width = Header::parse(line).map(|header| header.width);
        let is_header =
            |names: &Vec<String>| names.len() == width || Some(names.len()) == known_width || match_count(names) > 1;
        if let Some(names) = splits(line).into_iter().map(|(_, names)| names).find(is_header) {
            headers.push(names);
        }
    }
    let names = headers.into_iter().max_by_key(|names| match_count(names)).unwrap_or_default();
    columns.resolve(&names, width).err()
}
