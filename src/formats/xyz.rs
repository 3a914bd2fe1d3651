//! Reads points from text tables: XYZ, CSV and PTS. Numeric columns other than x, y and z are fields.
//!
//! [`search`] finds the layout from the first lines of the file, and [`rows`] then reads every line under that layout.

mod cells;
mod comment;
mod degrees;
mod fields;
mod footer;
mod header;
#[cfg(feature = "cli")]
mod joint_table;
mod layout;
mod names;
mod quotes;
mod row_cloud;
mod rows;
mod sample;
mod search;
mod selection;
mod summary;
mod warning;

use cells::with_ascii_minus;
#[cfg(feature = "cli")]
pub(crate) use joint_table::{JointTable, Timestamp};
use rows::RowReader;

use super::cloud::Cloud;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::{LoadError, ModelBuilder};

/// How many lines of titles a file may have and still be recognised as a table by its content. A higher limit would
/// mistake more ordinary text for tables.
const MAX_TITLES: usize = 4;

/// After this many lines, the number of points in the whole file is forecast from its length.
const LINES_FOR_FORECAST: u64 = 10_000_000;
/// The forecast is lowered by this factor, so that a cloud just under the limit is not thinned by mistake.
const FORECAST_DISCOUNT: f64 = 0.8;

/// Whether the file looks like a table. Much text has three numbers somewhere, so they must come early, and either
/// start their row or be named by a header.
pub(super) fn fits_grammar(source: &Source) -> bool {
    if source.head_text().contains('\0') || source.head_text().trim_start().starts_with(['<', '{', '[']) {
        return false;
    }
    if source.options.columns.is_some() {
        return source.statements().any(|line| selection::row_width(line).is_some());
    }
    search::find_layout(source)
        .is_ok_and(|layout| layout.title_count <= MAX_TITLES && (layout.header_width.is_some() || layout.axes[0] == 0))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let layout = search::find_layout(&source)?;
    let cloud = Cloud::new(fields::declare(&source, &layout), model);
    let mut reader = RowReader::new(layout, cloud);
    let progress = source.progress;
    let mut scanner = Scanner::new(source.decoded(), 1);
    let mut line = 0;
    while scanner.next_line()? {
        line += 1;
        let is_unterminated = scanner.is_on_unterminated_line();
        let text = with_ascii_minus(scanner.rest_of_line());
        reader.read_line(&text, line, is_unterminated).map_err(|error| error.at(scanner.location()))?;
        if line == LINES_FOR_FORECAST
            && let Some(share_read) = progress.share_read()
        {
            reader.plan_for_multiple(FORECAST_DISCOUNT / share_read);
        }
    }
    reader.finish(model).map_err(|error| error.at(scanner.location()))?.finish(model)
}
