//! Tables of points as text: XYZ, CSV and PTS. Columns other than x, y and z are passed over.

mod cells;
mod layout;
mod names;
mod numbering;

use cells::{OPEN_QUOTE, Separator, content, count, is_comment, is_whole, number};
use glam::DVec3;
use layout::Layout;
use numbering::Numbering;

use super::records::cut_off;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MOST_VERTICES, coordinate_or_gap, within};
use crate::model::{LoadError, ModelBuilder};
use crate::text::quoted;

/// Much text has three numbers somewhere, so they must come early, and in a plain row or under their names.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let is_text = !source.opening().contains('\0') && !source.opening().trim_start().starts_with(['<', '{', '[']);
    is_text
        && Layout::of(source.opening())
            .is_ok_and(|layout| layout.titles <= 4 && (layout.names.is_some() || layout.axes[0] == 0))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let layout = Layout::of(source.opening())?;
    let is_unnamed = layout.names.is_none() && layout.axes[0] == 0;
    let mut table = Table {
        may_be_decimals: is_unnamed && layout.separator == Separator::Mark(b',') && layout.width == 6,
        numbering: Numbering::suspected(&layout),
        layout,
        points: Vec::new(),
        promised: None,
        decimal_mark: None,
    };
    let (mut scanner, mut line) = (Scanner::new(source.decoded(), 1), 0);
    while scanner.next_line()? {
        line += 1;
        let is_unended = scanner.is_on_unended_line();
        table.take(content(scanner.rest_of_line()), line, is_unended).map_err(|error| error.at(scanner.place()))?;
    }
    table.check_count().map_err(|error| error.at(scanner.place()))?;
    if table.may_be_decimals {
        model.warn("read as six columns, but the commas may be decimal: if so, separate with semicolons");
    } else if table.numbering.is_some_and(|numbering| numbering.is_likely()) {
        model
            .warn("the first column is read as a coordinate, but perhaps counts the rows: a header such as `id x y z` would settle it");
    }
    model.add_cloud(table.points)
}

struct Table {
    layout: Layout,
    points: Vec<DVec3>,
    /// How many points there should be after this scan of a PTS file.
    promised: Option<u64>,
    decimal_mark: Option<u8>,
    /// Whether every row so far could be three numbers with decimal commas.
    may_be_decimals: bool,
    numbering: Option<Numbering>,
}

impl Table {
    fn take(&mut self, text: &[u8], line: u64, is_unended: bool) -> Result<(), LoadError> {
        if line < self.layout.header {
            return Ok(());
        }
        let is_before_rows = line < self.layout.first_row;
        if let Some(count) = count(text).filter(|_| is_before_rows || self.promised.is_some()) {
            if !is_before_rows {
                self.check_count()?;
            }
            let promised = count.saturating_add(self.points.len() as u64);
            self.promised = Some(promised);
            return within(promised, MOST_VERTICES, "points");
        }
        let cells = || self.layout.separator.cells(text);
        if is_before_rows || is_comment(text) && !self.layout.is_row_despite_hash(text) || cells().all(<[u8]>::is_empty)
        {
            return Ok(());
        }
        if self.layout.separator.leaves_quote_open(text) {
            return Err(LoadError::invalid(OPEN_QUOTE));
        }
        if is_unended && cells().count() < self.layout.width {
            return Err(LoadError::invalid("the last row is shorter than the first: the file is cut off"));
        }
        if self.layout.separator == Separator::Mark(b',') && self.layout.names.is_some() && !text.contains(&b'.') {
            let (found, named) = (cells().filter(|cell| !cell.is_empty()).count(), self.layout.names.unwrap_or(0));
            if found > named {
                return Err(LoadError::invalid(format!(
                    "{found} values under {named} names: decimal commas are ambiguous unless semicolons separate"
                )));
            }
        }
        self.may_be_decimals = self.may_be_decimals
            && cells().all(|cell| is_whole(cell.strip_prefix(b"-").unwrap_or(cell)))
            && cells().skip(1).step_by(2).all(is_whole);
        self.numbering = self.numbering.take().and_then(|numbering| numbering.after(cells()));
        let point = self.point(text)?;
        self.points.push(point);
        within(self.points.len() as u64, MOST_VERTICES, "points")
    }

    fn point(&mut self, text: &[u8]) -> Result<DVec3, LoadError> {
        let (mut point, mut found) = (DVec3::ZERO, 0);
        for (column, cell) in self.layout.separator.cells(text).enumerate() {
            let Some(axis) = self.layout.axes.iter().position(|&own| own == column) else { continue };
            let Some((value, mark)) = number(cell) else {
                let is_grouped = cell.iter().filter(|byte| b".,".contains(byte)).count() > 1;
                let hint = if is_grouped { ": marks between thousands are ambiguous" } else { "" };
                return Err(LoadError::invalid(format!("expected a number, found {}{hint}", quoted(cell))));
            };
            if mark.is_some_and(|mark| *self.decimal_mark.get_or_insert(mark) != mark) {
                let cause = format!("{} is ambiguous: the table has both decimal points and commas", quoted(cell));
                return Err(LoadError::invalid(cause));
            }
            point[axis] = coordinate_or_gap(value)?;
            found += 1;
            if found == 3 {
                return Ok(point);
            }
        }
        Err(LoadError::invalid(format!("expected x, y and z as in the first row, found {}", quoted(text))))
    }

    fn check_count(&self) -> Result<(), LoadError> {
        let read = self.points.len() as u64;
        self.promised.filter(|&promised| read < promised).map_or(Ok(()), |promised| Err(cut_off(read, promised)))
    }
}
