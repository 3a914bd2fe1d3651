//! Checking the columns that the user chose against the header of a table.

use super::cells::{SEPARATORS, Separator, content, has_digit, is_comment, number};
use super::names::{Names, splits};
use crate::formats::columns::{Column, Columns, positions};
use crate::model::LoadError;

/// How many cells `line` has, if three or more are numbers.
pub(super) fn row_width(line: &str) -> Option<usize> {
    let cells = |separator: Separator| separator.cells(content(line.as_bytes()));
    let numbers = |separator| cells(separator).filter(|cell| has_digit(cell) && number(cell).is_some()).count();
    let separator = SEPARATORS.into_iter().rev().max_by_key(|&separator| numbers(separator))?;
    (numbers(separator) >= 3 && !is_comment(line.as_bytes())).then(|| cells(separator).count())
}

/// Why `columns` are not found in a table that begins with `lines`. It lists the names of the likeliest header.
pub(super) fn why_not_found(lines: &[&str], columns: &Columns) -> Option<LoadError> {
    let (first_row, width) = lines.iter().enumerate().find_map(|(index, line)| Some((index, row_width(line)?)))?;
    let matches = |names: &[String]| {
        let is_there = |column: &&Column| matches!(column, Column::Name(name) if !positions(names, name).is_empty());
        columns.0.iter().filter(is_there).count()
    };
    let mut headers = Vec::new();
    for line in &lines[..first_row] {
        let known_width = Names::of(line).map(|names| names.width);
        let is_header =
            |names: &Vec<String>| names.len() == width || Some(names.len()) == known_width || matches(names) > 1;
        headers.extend(splits(line).into_iter().map(|(_, names)| names).find(is_header));
    }
    let names = headers.into_iter().max_by_key(|names| matches(names)).unwrap_or_default();
    columns.resolve(&names, width).err()
}
