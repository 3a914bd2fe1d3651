//! Picks the header of a joint table from the lines above its first row, and finds how rows are laid out under it.
//!
//! Lines are split as in a table of points. The search differs, as it cannot look ahead in a stream.

use std::collections::VecDeque;

use crate::formats::xyz::cells::{SEPARATORS, Separator, TAB, has_digit, is_comment, number, without_comment};
use crate::formats::xyz::header::has_row_name;
use crate::formats::xyz::names::all_splits;
use crate::formats::xyz::search::MAX_CONTEXT_LINES;
use crate::text::printable;

/// One way to read a line as the names of columns.
pub(super) struct Header {
    /// They have no control codes.
    pub names: Vec<String>,
    separator: Separator,
    joint_columns: Vec<usize>,
    is_comment: bool,
}

/// How to split a row into the cells that the header names.
#[derive(Clone, Copy)]
pub(super) struct RowLayout {
    separator: Separator,
    has_row_name: bool,
}

impl RowLayout {
    pub fn cells(self, line: &[u8]) -> impl Iterator<Item = &[u8]> {
        self.separator.cells(without_comment(line)).skip(self.has_row_name.into())
    }

    /// Whether `line` has `width` cells. Empty ones may follow, as some programs end each row with a delimiter.
    pub fn has_width(self, line: &[u8], width: usize) -> bool {
        let mut rest = self.cells(line).skip(width.saturating_sub(1));
        rest.next().is_some() && rest.all(<[u8]>::is_empty)
    }

    /// Returns the layout for one row, whose tabs may be there only to line the columns up.
    pub fn adapted_to(self, line: &[u8], width: usize) -> Self {
        let is_aligned = self.separator == TAB && !self.has_width(line, width);
        if is_aligned { Self { separator: Separator::Whitespace, ..self } } else { self }
    }
}

impl Header {
    /// Splits `text` so that it names the most joints, or, if it names none, into the most names.
    fn parse(text: &str, is_joint: &impl Fn(&str) -> bool) -> Option<Self> {
        let is_comment = is_comment(text.as_bytes());
        let headers = all_splits(text).into_iter().filter_map(|(separator, names)| {
            let mut names: Vec<_> = names.iter().map(|name| printable(name)).collect();
            while names.pop_if(|name| name.is_empty()).is_some() {}
            // Only the first column goes without a name, so any other run of tabs lines the names up.
            let is_aligned = separator == TAB && names.iter().skip(1).any(String::is_empty);
            let joint_columns = (0..names.len()).filter(|&column| is_joint(&names[column])).collect();
            (!is_aligned).then_some(Self { names, separator, joint_columns, is_comment })
        });
        headers.rev().max_by_key(|header| match header.joint_columns.len() {
            0 => (0, header.names.len()),
            count => (count, 0),
        })
    }

    fn names_a_joint(&self) -> bool {
        !self.joint_columns.is_empty()
    }

    /// Whether it is unlike a sentence.
    fn is_delimited(&self) -> bool {
        self.separator != Separator::Whitespace && self.names.len() > 1
    }

    /// The layout of a row that is written as the header is.
    pub fn own_layout(&self) -> RowLayout {
        RowLayout { separator: self.separator, has_row_name: false }
    }

    /// Returns the layout under which `line` is a good row, if there is one. The header's own is preferred.
    pub fn layout_of(&self, line: &str) -> Option<RowLayout> {
        let (row, width) = (line.as_bytes(), self.names.len());
        let own = Some(self.separator).filter(|&separator| separator != Separator::Whitespace);
        let layout = |separator| RowLayout {
            separator,
            has_row_name: has_row_name(line, separator, width, &self.joint_columns),
        };
        own.into_iter().chain([TAB]).chain(SEPARATORS).map(layout).find(|layout| {
            let cells: Vec<_> = layout.cells(row).collect();
            layout.has_width(row, width)
                && self.joint_columns.iter().all(|&column| number(cells[column]).is_some())
                && cells.into_iter().any(is_value)
        })
    }

    /// Whether `line` is meant as a row under this header, even if it is malformed.
    fn is_above_row(&self, line: &str) -> bool {
        self.layout_of(line).is_some()
            || starts_with_value(line)
            || self.is_delimited() && self.own_layout().cells(line.as_bytes()).any(is_value)
    }
}

/// The last lines that may be the header. They are kept as text, since a stream may outlast the robot on show.
#[derive(Default)]
pub(super) struct LinesAbove(VecDeque<String>);

impl LinesAbove {
    /// Keeps `line`, unless it is a row that has no header yet. The first of those is kept for the error message.
    pub fn push(&mut self, line: &str, is_joint: &impl Fn(&str) -> bool) {
        if self.0.is_empty() || !starts_with_value(line) || headers_in(line, is_joint).next().is_some() {
            if self.0.len() == MAX_CONTEXT_LINES {
                self.0.pop_front();
            }
            self.0.push_back(line.to_owned());
        }
    }

    /// Returns the header, if `line` is the first row.
    pub fn header_above(&self, line: &str, is_joint: &impl Fn(&str) -> bool) -> Option<Header> {
        if is_comment(line.as_bytes()) {
            return None;
        }
        self.best_header(line, is_joint).filter(|header| header.is_above_row(line))
    }

    /// Returns the line that names joints and suits `row` best, if any names one. The last one wins a tie.
    pub fn best_header(&self, row: &str, is_joint: &impl Fn(&str) -> bool) -> Option<Header> {
        let mut headers = Vec::new();
        for line in &self.0 {
            let in_line: Vec<_> = headers_in(line, is_joint).collect();
            if in_line.iter().any(|header| !header.is_comment) {
                // Any earlier line that is not a comment was only a title that mentions a joint.
                headers.retain(|header: &Header| header.is_comment);
            }
            headers.extend(in_line);
        }
        headers.into_iter().max_by_key(|header| {
            let is_plain = header.is_delimited() && !header.is_comment;
            (is_plain, header.layout_of(row).is_some(), header.joint_columns.len(), !header.is_comment)
        })
    }

    /// Returns the line that was most likely meant as the header, for when none names a joint.
    pub fn likeliest(&self) -> Option<Header> {
        Header::parse(self.0.iter().max_by_key(|line| !is_comment(line.as_bytes()))?, &|_| false)
    }
}

/// Reads `line` as a header both with and without what follows a hash, which may be a comment or part of a name.
fn headers_in(line: &str, is_joint: &impl Fn(&str) -> bool) -> impl Iterator<Item = Header> {
    let hash = [" #", "\t#"].into_iter().filter_map(|mark| line.find(mark)).min();
    let texts = [line].into_iter().chain(hash.map(|at| &line[..at]));
    texts.filter_map(|text| Header::parse(text, is_joint)).filter(Header::names_a_joint)
}

fn is_value(cell: &[u8]) -> bool {
    has_digit(cell) && number(cell).is_some()
}

pub(super) fn starts_with_value(line: &str) -> bool {
    SEPARATORS.into_iter().any(|separator| separator.cells(line.as_bytes()).next().is_some_and(is_value))
}
