//! A header of text lines, as in PLY and PCD. It is read a byte at a time, because binary data follows it directly.

use std::io::BufRead;

use crate::model::{LoadError, Location};

const MAX_BYTES: u64 = 1 << 20;

/// Lines end in LF, CRLF or CR.
pub(super) struct HeaderLines<R> {
    reader: R,
    /// How many have been read.
    pub lines: u64,
    pub bytes: u64,
    /// Whether the first line ended in CR alone. An LF after a CR is then data.
    has_lone_returns: bool,
}

impl<R: BufRead> HeaderLines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, lines: 0, bytes: 0, has_lone_returns: false }
    }

    /// The next line, which must come, as the header's `last` has not.
    pub fn next_before(&mut self, last: &str) -> Result<String, LoadError> {
        self.lines += 1;
        self.read_line(last).map_err(|error| error.at(self.place()))
    }

    pub fn place(&self) -> Location {
        Location::Line(self.lines)
    }

    fn read_line(&mut self, last: &str) -> Result<String, LoadError> {
        let mut line = Vec::new();
        while self.bytes < MAX_BYTES {
            let Some(&byte) = self.reader.fill_buf()?.first() else {
                return Err(LoadError::invalid(format!("the file is cut off in its header, which has no `{last}`")));
            };
            self.reader.consume(1);
            self.bytes += 1;
            if byte == b'\r' && !self.has_lone_returns && self.reader.fill_buf()?.starts_with(b"\n") {
                continue;
            }
            if byte == b'\r' || byte == b'\n' {
                self.has_lone_returns |= byte == b'\r' && self.lines == 1;
                return Ok(String::from_utf8_lossy(&line).into_owned());
            }
            line.push(byte);
        }
        Err(LoadError::too_large(format!("the header is longer than the limit of {} MB", MAX_BYTES >> 20)))
    }
}
