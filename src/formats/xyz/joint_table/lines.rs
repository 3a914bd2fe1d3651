//! Splits a stream into lines as they arrive. A `Scanner` would wait for a whole block, which a live stream takes
//! seconds to fill.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use crate::formats::xyz::cells::with_ascii_minus;
use crate::model::{LoadError, Location};

/// The limit on a line. It allows 100 bytes for each joint of the largest robot.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Lines end in LF, CRLF or CR. A byte order mark is removed, and UTF-16 is converted.
pub(super) struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// The current line, without its ending.
    pub text: Vec<u8>,
    /// Whether the stream ended within the current line.
    pub is_unterminated: bool,
    number: u64,
    ended_in_carriage_return: bool,
    /// Whether the rest of a line that is too long has still to be skipped.
    is_skipping: bool,
}

impl<'a> Lines<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self {
            reader: BufReader::new(Box::new(decoded)),
            text: Vec::new(),
            is_unterminated: false,
            number: 0,
            ended_in_carriage_return: false,
            is_skipping: false,
        }
    }

    pub fn location(&self) -> Location {
        Location::Line(self.number)
    }

    /// Reads the next line, and returns whether there is one. A line that is too long fails once, as soon as it passes
    /// the limit, and the next call carries on after it.
    pub fn advance(&mut self) -> Result<bool, LoadError> {
        self.text.clear();
        self.number += 1;
        loop {
            let available = match self.reader.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                available => available?,
            };
            if available.is_empty() {
                self.is_unterminated = true;
                break;
            }
            if std::mem::take(&mut self.ended_in_carriage_return) && available[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            if !self.is_skipping {
                if self.text.len() + length > MAX_LINE_BYTES {
                    self.is_skipping = true;
                    let cause = format!("the line is longer than the limit of {} MB", MAX_LINE_BYTES >> 20);
                    return Err(LoadError::too_large(cause).at(self.location()));
                }
                self.text.extend_from_slice(&available[..length]);
            }
            self.ended_in_carriage_return = available.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() && !std::mem::take(&mut self.is_skipping) {
                break;
            }
        }
        if !self.text.is_ascii() {
            self.text = with_ascii_minus(&self.text).into_owned();
        }
        Ok(!self.is_unterminated || !self.text.is_empty())
    }
}
