//! Tables of points as text: XYZ, CSV and PTS. Columns other than x, y and z are passed over.

mod cells;
mod choice;
mod degrees;
mod footer;
mod layout;
mod names;
mod quotes;
mod rows;
mod sample;
mod summary;

use cells::with_plain_minus;
use layout::Layout;
use rows::Rows;

use super::scanner::Scanner;
use super::source::Source;
use crate::model::{LoadError, ModelBuilder};

/// Much text has three numbers somewhere, so they must come early, and in a plain row or under their names.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let is_text = !source.opening().contains('\0') && !source.opening().trim_start().starts_with(['<', '{', '[']);
    if source.columns.is_some() {
        return is_text && source.statements().any(|line| choice::row_width(line).is_some());
    }
    is_text
        && Layout::of(source).is_ok_and(|layout| layout.titles <= 4 && (layout.names.is_some() || layout.axes[0] == 0))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut rows = Rows::new(Layout::of(&source)?);
    let (mut scanner, mut line) = (Scanner::new(source.decoded(), 1), 0);
    while scanner.next_line()? {
        line += 1;
        let is_unended = scanner.is_on_unended_line();
        let text = with_plain_minus(scanner.rest_of_line());
        rows.take(&text, line, is_unended).map_err(|error| error.at(scanner.place()))?;
    }
    let points = rows.finish(model).map_err(|error| error.at(scanner.place()))?;
    model.add_cloud(points)
}
