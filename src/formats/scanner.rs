//! Reads words and numbers from a text stream, line by line, without holding the whole file in memory.

use std::fmt::Display;
use std::io::Read;

use crate::model::limits::{coordinate, coordinate_or_gap};
use crate::model::{LoadError, Location};
use crate::text::quoted;

/// How much is read at a time. It is large enough that refills are rare, and small enough to stay in the CPU's cache.
const BLOCK_BYTES: u64 = 1 << 16;
/// A line must fit in the buffer, so this bounds its memory. It is generous because some files are one long line.
const MAX_LINE_BYTES: usize = 64 << 20;
/// How the Microsoft C library begins to spell a number that is not finite, in lower case and without the sign.
const MICROSOFT_NON_FINITE_PREFIXES: [&str; 5] = ["nan(", "1.#qnan", "1.#snan", "1.#ind", "1.#inf"];

/// A tokenizer for text formats. Lines end in LF, CRLF or CR, and every other control character counts as a space.
pub(super) struct Scanner<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The index in the buffer of the next unread byte.
    cursor: usize,
    /// The buffer holds complete lines up to this index, so a scan always meets a line ending before it runs out.
    lines_end: usize,
    line: u64,
    /// Whether the file's last line had no line ending, so that one was appended to the buffer.
    added_final_newline: bool,
}

fn ends_line(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<R: Read> Scanner<R> {
    /// Creates a scanner that starts on an imaginary blank line. The first line of `reader` is numbered `first_line`.
    pub fn new(reader: R, first_line: u64) -> Self {
        Self { reader, buffer: vec![b'\n'], cursor: 0, lines_end: 1, line: first_line - 1, added_final_newline: false }
    }

    /// Skips the rest of the current line, and returns whether there is another.
    #[inline]
    pub fn next_line(&mut self) -> Result<bool, LoadError> {
        self.rest_of_line();
        self.cursor += if self.buffer[self.cursor..self.lines_end].starts_with(b"\r\n") { 2 } else { 1 };
        let has_more = self.cursor < self.lines_end || self.refill()?;
        self.line += u64::from(has_more);
        Ok(has_more)
    }

    /// Discards the consumed text and reads until the buffer holds a complete line. Returns `false` at the end of the
    /// file.
    #[cold]
    fn refill(&mut self) -> Result<bool, LoadError> {
        self.buffer.drain(..self.cursor);
        self.cursor = 0;
        loop {
            let searched = self.buffer.len().saturating_sub(1);
            if self.reader.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.buffer)? == 0 {
                let has_more = !self.buffer.is_empty();
                self.added_final_newline |= self.buffer.last().is_some_and(|&byte| byte != b'\r');
                self.buffer.push(b'\n');
                self.lines_end = self.buffer.len();
                return Ok(has_more);
            }
            // A CR at the very end may be half of a CRLF.
            let unsearched = &self.buffer[searched..];
            if let Some(end) = memchr::memrchr2(b'\n', b'\r', unsearched.strip_suffix(b"\r").unwrap_or(unsearched)) {
                self.lines_end = searched + end + 1;
                return Ok(true);
            }
            if self.buffer.len() > MAX_LINE_BYTES {
                let cause = format!("the line is longer than the limit of {} MB", MAX_LINE_BYTES >> 20);
                return Err(LoadError::too_large(cause).at(Location::Line(self.line + 1)));
            }
        }
    }

    /// Moves to the next word on this line, and returns the buffered text from there on. If the line has no more words,
    /// the text starts with the line ending.
    #[inline]
    pub fn peek(&mut self) -> &[u8] {
        while self.buffer[self.cursor] <= b' ' && !ends_line(self.buffer[self.cursor]) {
            self.cursor += 1;
        }
        &self.buffer[self.cursor..self.lines_end]
    }

    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.cursor += bytes;
    }

    #[inline]
    pub fn at_line_end(&mut self) -> bool {
        ends_line(self.peek()[0])
    }

    /// Consumes the next word on this line. The word is empty at the end of the line.
    #[inline]
    pub fn word(&mut self) -> &[u8] {
        let length = self.peek().iter().take_while(|&&byte| byte > b' ').count();
        self.cursor += length;
        &self.buffer[self.cursor - length..self.cursor]
    }

    /// Consumes the next word like [`word`](Self::word), but leaves a backslash that ends the line unread.
    #[inline]
    pub fn word_before_continuation(&mut self) -> &[u8] {
        let length = self.word().len();
        let start = self.cursor - length;
        let mut end = self.cursor;
        if length > 0 && self.buffer[end - 1] == b'\\' && self.at_line_end() {
            end -= 1;
        }
        self.cursor = end;
        &self.buffer[start..end]
    }

    /// Consumes the rest of this line, up to its line ending.
    #[inline]
    pub fn rest_of_line(&mut self) -> &[u8] {
        let rest = &self.buffer[self.cursor..self.lines_end];
        let end = if ends_line(rest[0]) { 0 } else { memchr::memchr2(b'\n', b'\r', rest).expect("lines are whole") };
        self.cursor += end;
        &rest[..end]
    }

    /// Moves to the next word, on this line or a later one, and returns whether there is one.
    #[inline]
    pub fn find_word(&mut self) -> Result<bool, LoadError> {
        while self.at_line_end() {
            if !self.next_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Consumes the next word, on this line or a later one, if it is `keyword` in any letter case. Returns whether it
    /// was.
    #[inline]
    pub fn accept(&mut self, keyword: &str) -> Result<bool, LoadError> {
        self.find_word()?;
        let rest = self.peek();
        let length = keyword.len();
        let found =
            rest.len() > length && rest[..length].eq_ignore_ascii_case(keyword.as_bytes()) && rest[length] <= b' ';
        self.cursor += if found { length } else { 0 };
        Ok(found)
    }

    /// Consumes `prefix` like [`accept`](Self::accept), but does not require the word to end there.
    pub fn accept_prefix(&mut self, prefix: &str) -> Result<bool, LoadError> {
        self.find_word()?;
        let found = self.peek().get(..prefix.len()).is_some_and(|next| next.eq_ignore_ascii_case(prefix.as_bytes()));
        self.cursor += if found { prefix.len() } else { 0 };
        Ok(found)
    }

    /// Consumes `keyword`, or fails if the next word is something else.
    pub fn expect(&mut self, keyword: &str) -> Result<(), LoadError> {
        if self.accept(keyword)? { Ok(()) } else { Err(self.expected(quoted(keyword))) }
    }

    /// Parses the next word on this line as a number, which may be NaN or infinite.
    #[inline]
    pub fn number(&mut self) -> Result<f64, LoadError> {
        let rest = self.peek();
        // A comment or a line continuation may follow without a space, but the `#` in `1.#INF` begins no comment.
        match fast_float2::parse_partial(rest) {
            Ok((number, length))
                if rest[length] <= b' ' || matches!(rest[length], b'#' | b'\\') && rest[length - 1] != b'.' =>
            {
                self.cursor += length;
                Ok(number)
            }
            _ => self.microsoft_non_finite(),
        }
    }

    /// Consumes the next word on this line, which is NaN unless it is a number. Returns `None` at the end of the line.
    #[inline]
    pub fn number_or_nan(&mut self) -> Option<f64> {
        let word = self.word();
        (!word.is_empty()).then(|| fast_float2::parse(word).unwrap_or(f64::NAN))
    }

    /// Reads one of the Microsoft C library's spellings of NaN and infinity as NaN, and fails on any other word.
    #[cold]
    fn microsoft_non_finite(&mut self) -> Result<f64, LoadError> {
        let start = self.cursor;
        let word = self.word().to_ascii_lowercase();
        let unsigned = word.strip_prefix(b"-").unwrap_or(&word);
        if MICROSOFT_NON_FINITE_PREFIXES.iter().any(|prefix| unsigned.starts_with(prefix.as_bytes())) {
            return Ok(f64::NAN);
        }
        self.cursor = start;
        Err(self.expected("a number"))
    }

    /// Reads a vertex coordinate, which may be NaN or infinite to mark a missing vertex.
    #[inline]
    pub fn coordinate_or_gap(&mut self) -> Result<f64, LoadError> {
        coordinate_or_gap(self.number()?).map_err(|error| error.at(self.location()))
    }

    /// Reads a number that must be finite and within the limit for coordinates.
    #[inline]
    pub fn coordinate(&mut self) -> Result<f64, LoadError> {
        coordinate(self.number()?).map_err(|error| error.at(self.location()))
    }

    /// Returns whether this is the file's last line and has no line ending, which suggests that the file was truncated.
    pub fn is_on_unterminated_line(&self) -> bool {
        self.added_final_newline
    }

    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Returns the location of the current line, for an error message.
    pub fn location(&self) -> Location {
        Location::Line(self.line.max(1))
    }

    /// Consumes the next word, and returns an error saying that `what` was expected in its place.
    #[cold]
    pub fn expected(&mut self, what: impl Display) -> LoadError {
        let at_file_end = self.added_final_newline || self.lines_end == 1;
        let found = match self.word() {
            b"" if at_file_end => "the end of the file: it is cut off".to_owned(),
            b"" => "the end of the line".to_owned(),
            word if word.contains(&b',') => {
                format!("{}: decimals take a point, and only spaces separate", quoted(word))
            }
            word if at_file_end => format!("{} on the last line: the file may be cut off", quoted(word)),
            word => quoted(word),
        };
        LoadError::invalid(format!("expected {what}, found {found}")).at(self.location())
    }
}
