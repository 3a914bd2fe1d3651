//! Reads the points of a table line by line, from its first row to its footer.

use glam::DVec3;

use super::cells::{Number, Separator, is_comment, is_unsigned_integer, number, point_count, without_comment};
use super::degrees::{self, look_like_degrees};
use super::footer::{Footer, looks_like_truncated_row};
use super::layout::Layout;
use super::quotes::{Quote, leaves_quote_open, unclosed_quote};
use super::row_cloud::RowCloud;
use super::summary::{Label, Summary};
use crate::formats::cloud::Cloud;
use crate::formats::columns::HOW_TO_CHOOSE;
use crate::formats::records::{HeaderCount, MAX_RECORD_BYTES, RecordsRead, truncated_points};
use crate::model::limits::{MAX_CLOUD_POINTS, check_limit, coordinate_or_gap};
use crate::model::{LoadError, Location, ModelBuilder};
use crate::text::quoted;

/// A row whose quoted cell continues on the next line.
struct UnfinishedRow {
    text: Vec<u8>,
    first_line: u64,
}

/// Collects the points of a table whose layout is known.
pub(super) struct RowReader {
    layout: Layout,
    points: RowCloud,
    /// How many points there should be after the current scan of a PTS file.
    expected_points: Option<u64>,
    /// The first decimal point or comma among the coordinates. All later ones must be the same.
    decimal_mark: Option<u8>,
    /// Whether every row so far could be three numbers with decimal commas.
    may_have_decimal_commas: bool,
    /// The line of free text after the latest count.
    caption_line: Option<u64>,
    unfinished: Option<UnfinishedRow>,
    /// The warning about the first line inside a quoted cell that looks like a row.
    quote_warning: Option<String>,
    footer: Option<Footer>,
    summary: Summary,
    /// Whether the file stops without a line break, so that its last row may be incomplete.
    ends_mid_line: bool,
}

impl RowReader {
    pub fn new(layout: Layout, cloud: Cloud) -> Self {
        let is_unnamed = layout.header_width.is_none() && layout.axes[0] == 0 && !layout.is_selected;
        Self {
            may_have_decimal_commas: is_unnamed && layout.separator == Separator::Delimiter(b',') && layout.width == 6,
            caption_line: None,
            points: RowCloud::new(cloud, layout.separator),
            layout,
            expected_points: None,
            decimal_mark: None,
            unfinished: None,
            quote_warning: None,
            footer: None,
            summary: Summary::default(),
            ends_mid_line: false,
        }
    }

    /// Reads the file's next line. `is_unterminated` says that the file stops within it.
    pub fn read_line(&mut self, text: &[u8], line: u64, is_unterminated: bool) -> Result<(), LoadError> {
        let separator = self.layout.separator;
        self.ends_mid_line = is_unterminated && !text.trim_ascii().is_empty();
        if let Some(row) = self.unfinished.take() {
            return self.continue_row(row, text, line, is_unterminated);
        }
        if self.caption_line == Some(line) {
            return Ok(());
        }
        let text = without_comment(text);
        let is_before_rows = line < self.layout.first_row;
        let may_count =
            if is_before_rows { self.layout.count_line == Some(line) } else { self.expected_points.is_some() };
        if let Some(count) = point_count(text).filter(|_| may_count) {
            self.check_count()?;
            let expected_points = count.saturating_add(self.points.count());
            self.expected_points = Some(expected_points);
            self.caption_line = self.layout.has_caption.then_some(line + 1);
            self.points.cloud.plan_for(expected_points);
            return check_limit(expected_points, MAX_CLOUD_POINTS, "points");
        }
        if is_before_rows
            || is_comment(text) && !self.layout.is_row_despite_hash(text)
            || separator.cells(text).all(<[u8]>::is_empty)
        {
            return Ok(());
        }
        if leaves_quote_open(text, separator) {
            self.unfinished = Some(UnfinishedRow { text: text.into(), first_line: line });
            return Ok(());
        }
        self.read_row(text, line, is_unterminated)
    }

    /// Appends a line to a row whose quoted cell is still open, and reads the row if the quote closes.
    fn continue_row(
        &mut self,
        mut row: UnfinishedRow,
        text: &[u8],
        line: u64,
        is_unterminated: bool,
    ) -> Result<(), LoadError> {
        let first_line = row.first_line;
        let inside = &text[..memchr::memchr(b'"', text).unwrap_or(text.len())];
        if self.quote_warning.is_none() && self.layout.numeric_coordinate_count(inside) == 3 {
            self.quote_warning =
                Some(format!("line {line} looks like a row, but is inside a quote from line {first_line}"));
        }
        row.text.push(b' ');
        row.text.extend(text.strip_suffix(b"\x1a").unwrap_or(text));
        match Quote::after(text, |cells| leaves_quote_open(cells, self.layout.separator)) {
            Quote::Closes => self.read_row(&row.text, first_line, is_unterminated),
            Quote::StaysOpen if row.text.len() as u64 <= MAX_RECORD_BYTES => {
                self.unfinished = Some(row);
                Ok(())
            }
            _ => Err(unclosed_quote(first_line)),
        }
    }

    /// Prepares for the whole table to have `factor` times the points that have been read.
    pub fn plan_for_multiple(&mut self, factor: f64) {
        self.points.cloud.plan_for((self.points.count() as f64 * factor) as u64);
    }

    /// Checks the end of the table, adds its warnings to `model`, and returns its points.
    pub fn finish(self, model: &mut ModelBuilder) -> Result<Cloud, LoadError> {
        if let Some(row) = self.unfinished {
            return Err(unclosed_quote(row.first_line));
        }
        let records = self.points.count();
        if let Some(expected_points) = self.expected_points.filter(|&expected_points| records < expected_points) {
            HeaderCount(expected_points).check(RecordsRead { records, ends_mid_record: self.ends_mid_line }, model)?;
        }
        let cloud = self.points.finish(self.summary.as_footer().is_some())?;
        if let Some(warning) = self.summary.as_footer() {
            model.warn(warning);
        } else {
            if let Some(footer) = self.footer {
                model.warn(footer.into_warning());
            }
            if let Some(warning) = self.summary.into_warning() {
                model.warn(warning);
            }
        }
        if let Some(warning) = self.quote_warning {
            model.warn(warning);
        }
        if self.may_have_decimal_commas {
            let warning = "read as six columns, but the commas may be decimal";
            model.warn(format_args!("{warning}: if so, separate with semicolons, and if not, {HOW_TO_CHOOSE}"));
        } else if let Some(warning) = self.layout.warning {
            model.warn(warning);
        } else if !self.layout.is_selected && look_like_degrees(cloud.extent()) {
            model.warn(degrees::warning("x and y look like degrees", self.layout.axes));
        }
        Ok(cloud)
    }

    #[inline]
    fn read_row(&mut self, text: &[u8], line: u64, is_unterminated: bool) -> Result<(), LoadError> {
        let point = self.check_width(text, is_unterminated).and_then(|()| self.parse_point(text));
        let separator = self.layout.separator;
        let label = self.summary.label(text, separator, self.footer.is_some());
        match (point, &self.footer) {
            (Err(error), _) => return self.read_footer_line(text, line, is_unterminated, label, error),
            (Ok(_), Some(_)) if label.is_some() => return Ok(()),
            (Ok(_), Some(footer)) => return Err(footer.error.clone()),
            (Ok(point), None) => self.points.add(text, point, label.is_some())?,
        }
        self.summary.add_row(label, text, line, self.points.count() - 1);
        let cells = || separator.cells(text);
        self.may_have_decimal_commas = self.may_have_decimal_commas
            && cells().all(|cell| is_unsigned_integer(cell.strip_prefix(b"-").unwrap_or(cell)))
            && cells().skip(1).step_by(2).all(is_unsigned_integer);
        Ok(())
    }

    /// Handles a line that is not a valid row. It joins the footer unless it looks like a row.
    #[cold]
    fn read_footer_line(
        &mut self,
        text: &[u8],
        line: u64,
        is_unterminated: bool,
        label: Option<Label>,
        error: LoadError,
    ) -> Result<(), LoadError> {
        let is_row = label.is_none()
            && (self.layout.looks_like_row(text) || looks_like_truncated_row(&self.layout, text, is_unterminated));
        let footer = self.footer.get_or_insert_with(|| Footer::new(text, line, error.at(Location::Line(line))));
        if footer.add_line() && !is_row && self.points.count() > 0 { Ok(()) } else { Err(footer.error.clone()) }
    }

    #[inline]
    fn check_width(&self, text: &[u8], is_unterminated: bool) -> Result<(), LoadError> {
        let cells = || self.layout.separator.cells(text);
        if is_unterminated && cells().count() < self.layout.width {
            return Err(LoadError::invalid("the last row is shorter than the first: the file is cut off"));
        }
        if self.layout.separator == Separator::Delimiter(b',')
            && self.layout.header_width.is_some()
            && !text.contains(&b'.')
        {
            let found = cells().filter(|cell| !cell.is_empty()).count();
            let named = self.layout.header_width.unwrap_or(0);
            if found > named {
                return Err(LoadError::invalid(format!(
                    "{found} values under {named} names: decimal commas are ambiguous unless semicolons separate"
                )));
            }
        }
        Ok(())
    }

    fn parse_point(&mut self, text: &[u8]) -> Result<DVec3, LoadError> {
        let mut point = DVec3::ZERO;
        let mut found = 0;
        for (column, cell) in self.layout.separator.cells(text).enumerate() {
            let Some(axis) = self.layout.axes.iter().position(|&axis_column| axis_column == column) else { continue };
            let Some(Number { value, decimal_mark }) = number(cell) else {
                let is_grouped = cell.iter().filter(|byte| b".,".contains(byte)).count() > 1;
                let hint = if is_grouped { ": marks between thousands are ambiguous" } else { "" };
                return Err(LoadError::invalid(format!("expected a number, found {}{hint}", quoted(cell))));
            };
            if decimal_mark.is_some_and(|mark| *self.decimal_mark.get_or_insert(mark) != mark) {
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

    /// Checks that the scan before a new count is complete.
    fn check_count(&self) -> Result<(), LoadError> {
        let read = self.points.count();
        match self.expected_points {
            Some(expected) if read < expected => Err(truncated_points(read, expected)),
            _ => Ok(()),
        }
    }
}
