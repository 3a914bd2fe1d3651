//! Words and numbers from a stream of text, line by line, without holding the file in memory.

use std::fmt::Display;
use std::io::Read;

use crate::model::limits::{coordinate, coordinate_or_gap};
use crate::model::{LoadError, Location};
use crate::text::quoted;

const BLOCK: u64 = 1 << 16;
const LONGEST_LINE: usize = 64 << 20;

/// Lines end in LF, CRLF or CR. Every other control character counts as a space.
pub(super) struct Scanner<R> {
    reader: R,
    buffer: Vec<u8>,
    at: usize,
    /// The buffer holds whole lines up to here, so a scan always meets a line's end before the buffer's.
    whole_lines: usize,
    line: u64,
    /// Whether the file's last line had no end, and was given one.
    end_supplied: bool,
}

fn ends_line(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<R: Read> Scanner<R> {
    /// Starts on a blank line, after which come `reader`'s from number `first_line`.
    pub fn new(reader: R, first_line: u64) -> Self {
        Self { reader, buffer: vec![b'\n'], at: 0, whole_lines: 1, line: first_line - 1, end_supplied: false }
    }

    /// Leaves the rest of this line unread. Returns whether there is another.
    #[inline]
    pub fn next_line(&mut self) -> Result<bool, LoadError> {
        self.rest_of_line();
        self.at += if self.buffer[self.at..self.whole_lines].starts_with(b"\r\n") { 2 } else { 1 };
        let more = self.at < self.whole_lines || self.refill()?;
        self.line += u64::from(more);
        Ok(more)
    }

    #[cold]
    fn refill(&mut self) -> Result<bool, LoadError> {
        self.buffer.drain(..self.at);
        self.at = 0;
        loop {
            let searched = self.buffer.len().saturating_sub(1);
            if self.reader.by_ref().take(BLOCK).read_to_end(&mut self.buffer)? == 0 {
                let more = !self.buffer.is_empty();
                self.end_supplied |= self.buffer.last().is_some_and(|&byte| byte != b'\r');
                self.buffer.push(b'\n');
                self.whole_lines = self.buffer.len();
                return Ok(more);
            }
            // A CR at the very end may be half of a CRLF.
            let fresh = &self.buffer[searched..];
            if let Some(end) = memchr::memrchr2(b'\n', b'\r', fresh.strip_suffix(b"\r").unwrap_or(fresh)) {
                self.whole_lines = searched + end + 1;
                return Ok(true);
            }
            if self.buffer.len() > LONGEST_LINE {
                let cause = format!("the line is longer than the limit of {} MB", LONGEST_LINE >> 20);
                return Err(LoadError::too_large(cause).at(Location::Line(self.line + 1)));
            }
        }
    }

    /// Moves to the next word on this line, and returns the text from there on. It starts with the line's end if
    /// there is no word.
    #[inline]
    pub fn peek(&mut self) -> &[u8] {
        while self.buffer[self.at] <= b' ' && !ends_line(self.buffer[self.at]) {
            self.at += 1;
        }
        &self.buffer[self.at..self.whole_lines]
    }

    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.at += bytes;
    }

    #[inline]
    pub fn at_line_end(&mut self) -> bool {
        ends_line(self.peek()[0])
    }

    /// The next word on this line, which is empty at its end.
    #[inline]
    pub fn word(&mut self) -> &[u8] {
        let length = self.peek().iter().take_while(|&&byte| byte > b' ').count();
        self.at += length;
        &self.buffer[self.at - length..self.at]
    }

    /// Like [`word`](Self::word), but it leaves a backslash that ends the line.
    #[inline]
    pub fn word_before_continuation(&mut self) -> &[u8] {
        let length = self.word().len();
        let (start, mut end) = (self.at - length, self.at);
        if length > 0 && self.buffer[end - 1] == b'\\' && self.at_line_end() {
            end -= 1;
        }
        self.at = end;
        &self.buffer[start..end]
    }

    /// Takes all that is left of this line.
    #[inline]
    pub fn rest_of_line(&mut self) -> &[u8] {
        let rest = &self.buffer[self.at..self.whole_lines];
        let end = if ends_line(rest[0]) { 0 } else { memchr::memchr2(b'\n', b'\r', rest).expect("lines are whole") };
        self.at += end;
        &rest[..end]
    }

    /// Moves to the next word, on whatever line. Returns whether there is one.
    #[inline]
    pub fn find_word(&mut self) -> Result<bool, LoadError> {
        while self.at_line_end() {
            if !self.next_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes the next word, on whatever line, if it is `keyword` in any letter case.
    #[inline]
    pub fn takes(&mut self, keyword: &str) -> Result<bool, LoadError> {
        self.find_word()?;
        let (rest, length) = (self.peek(), keyword.len());
        let found =
            rest.len() > length && rest[..length].eq_ignore_ascii_case(keyword.as_bytes()) && rest[length] <= b' ';
        self.at += if found { length } else { 0 };
        Ok(found)
    }

    /// Like [`takes`](Self::takes), but the word may go on.
    pub fn takes_prefix(&mut self, prefix: &str) -> Result<bool, LoadError> {
        self.find_word()?;
        let found = self.peek().get(..prefix.len()).is_some_and(|next| next.eq_ignore_ascii_case(prefix.as_bytes()));
        self.at += if found { prefix.len() } else { 0 };
        Ok(found)
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), LoadError> {
        if self.takes(keyword)? { Ok(()) } else { Err(self.expected(quoted(keyword))) }
    }

    /// The next word on this line, as a number. It may be NaN or infinite.
    #[inline]
    pub fn number(&mut self) -> Result<f64, LoadError> {
        let rest = self.peek();
        match fast_float2::parse_partial(rest) {
            Ok((number, length))
                if rest[length] <= b' ' || matches!(rest[length], b'#' | b'\\') && rest[length - 1] != b'.' =>
            {
                self.at += length;
                Ok(number)
            }
            _ => self.microsoft_nan(),
        }
    }

    /// Microsoft's C library has spellings of its own for what is not finite.
    #[cold]
    fn microsoft_nan(&mut self) -> Result<f64, LoadError> {
        let start = self.at;
        let word = self.word().to_ascii_lowercase();
        let unsigned = word.strip_prefix(b"-").unwrap_or(&word);
        if ["nan(", "1.#qnan", "1.#snan", "1.#ind", "1.#inf"].iter().any(|known| unsigned.starts_with(known.as_bytes()))
        {
            return Ok(f64::NAN);
        }
        self.at = start;
        Err(self.expected("a number"))
    }

    /// A coordinate of a vertex, which need not be finite.
    #[inline]
    pub fn coordinate_or_gap(&mut self) -> Result<f64, LoadError> {
        coordinate_or_gap(self.number()?).map_err(|error| error.at(self.place()))
    }

    #[inline]
    pub fn coordinate(&mut self) -> Result<f64, LoadError> {
        coordinate(self.number()?).map_err(|error| error.at(self.place()))
    }

    /// Whether this is the file's last line, and stops without a line end.
    pub fn is_on_unended_line(&self) -> bool {
        self.end_supplied
    }

    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn place(&self) -> Location {
        Location::Line(self.line.max(1))
    }

    /// The error for finding the next word in place of `what`.
    #[cold]
    pub fn expected(&mut self, what: impl Display) -> LoadError {
        let at_file_end = self.end_supplied || self.whole_lines == 1;
        let found = match self.word() {
            b"" if at_file_end => "the end of the file: it is cut off".to_owned(),
            b"" => "the end of the line".to_owned(),
            word if word.contains(&b',') => {
                format!("{}: decimals take a point, and only spaces separate", quoted(word))
            }
            word if at_file_end => format!("{} on the last line: the file may be cut off", quoted(word)),
            word => quoted(word),
        };
        LoadError::invalid(format!("expected {what}, found {found}")).at(self.place())
    }
}
