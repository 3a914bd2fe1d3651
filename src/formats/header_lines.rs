//! Reads a header made of text lines, as in PLY and PCD.
//!
//! The header is read a byte at a time, because binary data may follow it directly.

use std::io::BufRead;

use crate::model::{LoadError, Location};

/// Real headers take a few kilobytes at most. The limit stops the search early in a file whose header never ends.
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// A reader of header lines, which may end in LF, CRLF or CR.
pub(super) struct HeaderLines<R> {
    reader: R,
    /// The number of lines read so far.
    pub lines: u64,
    /// The number of bytes read so far.
    pub bytes: u64,
    /// Whether the first line ended in CR alone. If so, an LF after a CR is data and not part of the line end.
    has_cr_line_ends: bool,
}

impl<R: BufRead> HeaderLines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, lines: 0, bytes: 0, has_cr_line_ends: false }
    }

    /// Reads the next line. If the file ends first, the error says that `end_keyword`, which closes the header, is
    /// missing.
    pub fn next_line_before(&mut self, end_keyword: &str) -> Result<String, LoadError> {
        self.lines += 1;
        self.read_line(end_keyword).map_err(|error| error.at(self.location()))
    }

    /// Returns the location of the line that was read last.
    pub fn location(&self) -> Location {
        Location::Line(self.lines)
    }

    fn read_line(&mut self, end_keyword: &str) -> Result<String, LoadError> {
        let mut line = Vec::new();
        while self.bytes < MAX_HEADER_BYTES {
            let Some(&byte) = self.reader.fill_buf()?.first() else {
                return Err(LoadError::invalid(format!(
                    "the file is cut off in its header, which has no `{end_keyword}`"
                )));
            };
            self.reader.consume(1);
            self.bytes += 1;
            if byte == b'\r' && !self.has_cr_line_ends && self.reader.fill_buf()?.starts_with(b"\n") {
                continue;
            }
            if byte == b'\r' || byte == b'\n' {
                self.has_cr_line_ends |= byte == b'\r' && self.lines == 1;
                return Ok(String::from_utf8_lossy(&line).into_owned());
            }
            line.push(byte);
        }
        Err(LoadError::too_large(format!("the header is longer than the limit of {} MB", MAX_HEADER_BYTES >> 20)))
    }
}
