//! The lines of a table, from its first row to its footer.

use glam::DVec3;

use super::cells::{Separator, content, count, is_comment, is_whole, number};
use super::degrees::{self, look_like_degrees};
use super::footer::{Footer, is_like_start_of_row};
use super::layout::Layout;
use super::quotes::{Quote, leaves_open, never_closed};
use super::summary::{Label, Summary};
use crate::formats::columns::HOW_TO_CHOOSE;
use crate::formats::records::{Found, HeaderCount, LONGEST_RECORD, cut_off};
use crate::model::limits::{MAX_VERTICES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, Location, ModelBuilder};
use crate::text::quoted;

pub(super) struct Rows {
    layout: Layout,
    points: Vec<DVec3>,
    /// How many points there should be after this scan of a PTS file.
    promised: Option<u64>,
    decimal_mark: Option<u8>,
    /// Whether every row so far could be three numbers with decimal commas.
    may_be_decimals: bool,
    /// The line of free text after the latest count.
    caption_line: Option<u64>,
    /// A row that goes on in a quoted cell, and its first line.
    unfinished: Option<(Vec<u8>, u64)>,
    /// About the first line in such a cell that could have been a row.
    stray_quote: Option<String>,
    footer: Option<Footer>,
    summary: Summary,
    /// Whether the file stops without a line break, so that its last row may be incomplete.
    ends_mid_line: bool,
}

impl Rows {
    pub fn new(layout: Layout) -> Self {
        let is_unnamed = layout.names.is_none() && layout.axes[0] == 0 && !layout.is_chosen;
        Self {
            may_be_decimals: is_unnamed && layout.separator == Separator::Mark(b',') && layout.width == 6,
            caption_line: None,
            layout,
            points: Vec::new(),
            promised: None,
            decimal_mark: None,
            unfinished: None,
            stray_quote: None,
            footer: None,
            summary: Summary::default(),
            ends_mid_line: false,
        }
    }

    /// Takes the file's next line, which `is_unended` if the file stops in it.
    pub fn take(&mut self, text: &[u8], line: u64, is_unended: bool) -> Result<(), LoadError> {
        let separator = self.layout.separator;
        self.ends_mid_line = is_unended && !text.trim_ascii().is_empty();
        if let Some((mut row, first_line)) = self.unfinished.take() {
            let inside = &text[..memchr::memchr(b'"', text).unwrap_or(text.len())];
            if self.stray_quote.is_none() && self.layout.coordinates_in_digits(inside) == 3 {
                self.stray_quote =
                    Some(format!("line {line} looks like a row, but is inside a quote from line {first_line}"));
            }
            row.extend([b' '].iter().chain(text.strip_suffix(b"\x1a").unwrap_or(text)));
            match Quote::after(text, |cells| leaves_open(cells, separator)) {
                Quote::Closes => return self.take_row(&row, first_line, is_unended),
                Quote::StaysOpen if row.len() as u64 <= LONGEST_RECORD => self.unfinished = Some((row, first_line)),
                _ => return Err(never_closed(first_line)),
            }
            return Ok(());
        }
        if self.caption_line == Some(line) {
            return Ok(());
        }
        let (text, is_before_rows) = (content(text), line < self.layout.first_row);
        let may_count = if is_before_rows { self.layout.count_line == Some(line) } else { self.promised.is_some() };
        if let Some(count) = count(text).filter(|_| may_count) {
            self.check_count()?;
            let promised = count.saturating_add(self.points.len() as u64);
            self.promised = Some(promised);
            self.caption_line = self.layout.has_caption.then_some(line + 1);
            return check_limit(promised, MAX_VERTICES, "points");
        }
        if is_before_rows
            || is_comment(text) && !self.layout.is_row_despite_hash(text)
            || separator.cells(text).all(<[u8]>::is_empty)
        {
            return Ok(());
        }
        if leaves_open(text, separator) {
            self.unfinished = Some((text.into(), line));
            return Ok(());
        }
        self.take_row(text, line, is_unended)
    }

    pub fn finish(mut self, model: &mut ModelBuilder) -> Result<Vec<DVec3>, LoadError> {
        if let Some((_, line)) = self.unfinished {
            return Err(never_closed(line));
        }
        let records = self.points.len() as u64;
        if let Some(promised) = self.promised.filter(|&promised| records < promised) {
            HeaderCount(promised).check(Found { records, ends_mid_record: self.ends_mid_line }, model)?;
        }
        if let Some((points, warning)) = self.summary.as_footer() {
            self.points.truncate(points);
            model.warn(warning);
        } else {
            let warnings = self.footer.map(Footer::into_warning).into_iter().chain(self.summary.into_doubt());
            warnings.for_each(|warning| model.warn(warning));
        }
        self.stray_quote.into_iter().for_each(|warning| model.warn(warning));
        if self.may_be_decimals {
            let doubt = "read as six columns, but the commas may be decimal";
            model.warn(format_args!("{doubt}: if so, separate with semicolons, and if not, {HOW_TO_CHOOSE}"));
        } else if let Some(doubt) = self.layout.doubt {
            model.warn(doubt);
        } else if !self.layout.is_chosen && look_like_degrees(&self.points) {
            model.warn(degrees::warning("x and y look like degrees", self.layout.axes));
        }
        Ok(self.points)
    }

    #[inline]
    fn take_row(&mut self, text: &[u8], line: u64, is_unended: bool) -> Result<(), LoadError> {
        let point = self.check_width(text, is_unended).and_then(|()| self.point(text));
        let separator = self.layout.separator;
        let label = self.summary.label(text, separator, self.footer.is_some());
        match (point, &self.footer) {
            (Err(fault), _) => return self.take_footer(text, line, is_unended, label, fault),
            (Ok(_), Some(_)) if label.is_some() => return Ok(()),
            (Ok(_), Some(footer)) => return Err(footer.fault.clone()),
            (Ok(point), None) => self.points.push(point),
        }
        self.summary.take(label, text, line, self.points.len() - 1);
        let cells = || separator.cells(text);
        self.may_be_decimals = self.may_be_decimals
            && cells().all(|cell| is_whole(cell.strip_prefix(b"-").unwrap_or(cell)))
            && cells().skip(1).step_by(2).all(is_whole);
        check_limit(self.points.len() as u64, MAX_VERTICES, "points")
    }

    #[cold]
    fn take_footer(
        &mut self,
        text: &[u8],
        line: u64,
        is_unended: bool,
        label: Option<Label>,
        fault: LoadError,
    ) -> Result<(), LoadError> {
        let is_row =
            label.is_none() && (self.layout.is_like_row(text) || is_like_start_of_row(&self.layout, text, is_unended));
        let footer = self.footer.get_or_insert_with(|| Footer::new(text, line, fault.at(Location::Line(line))));
        if footer.add_line() && !is_row && !self.points.is_empty() { Ok(()) } else { Err(footer.fault.clone()) }
    }

    #[inline]
    fn check_width(&self, text: &[u8], is_unended: bool) -> Result<(), LoadError> {
        let cells = || self.layout.separator.cells(text);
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
        Ok(())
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
