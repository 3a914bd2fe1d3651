//! Steps through the words of a legacy file, and over its arrays without decoding them.

use percent_encoding::percent_decode;

use crate::formats::binary::{Scalar, truncated_in};
use crate::formats::vtk::array::{Array, Data, NumberType};
use crate::model::{LoadError, Location};
use crate::text::quoted;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    file: &'a [u8],
    rest: &'a [u8],
    pub is_binary: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, rest: file, is_binary: false }
    }

    pub fn location(&self) -> Location {
        let read = &self.file[..self.file.len() - self.rest.len()];
        if self.is_binary {
            return Location::Byte(read.len() as u64);
        }
        Location::Line(memchr::memchr_iter(b'\n', read).count() as u64 + 1)
    }

    /// Returns the next word, which is empty at the end of the file.
    pub fn word(&mut self) -> &'a [u8] {
        let rest = self.rest.trim_ascii_start();
        let word;
        (word, self.rest) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
        word
    }

    /// Returns the next word in capitals.
    pub fn keyword(&mut self) -> String {
        String::from_utf8_lossy(self.word()).to_ascii_uppercase()
    }

    /// Returns the next word as a name, in which a space is written as `%20`.
    pub fn name(&mut self) -> String {
        percent_decode(self.word()).decode_utf8_lossy().into_owned()
    }

    /// Steps over the next word if it is `keyword`.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let is_found = ahead.word().eq_ignore_ascii_case(keyword.as_bytes());
        if is_found {
            *self = ahead;
        }
        is_found
    }

    pub fn count(&mut self) -> Result<usize, LoadError> {
        self.parse::<u32>("a count").map(|count| count as usize)
    }

    pub fn number(&mut self) -> Result<f64, LoadError> {
        self.parse("a number")
    }

    fn parse<T: std::str::FromStr>(&mut self, what: &str) -> Result<T, LoadError> {
        let word = self.word();
        str::from_utf8(word).ok().and_then(|word| word.parse().ok()).ok_or_else(|| expected(what, word))
    }

    /// Returns the rest of the line, trimmed, and goes to the start of the next.
    pub fn line(&mut self) -> &'a [u8] {
        let (line, rest) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        line.trim_ascii()
    }

    pub fn is_at_line_end(mut self) -> bool {
        self.line().is_empty()
    }

    /// Reads the name of a type of number.
    pub fn number_type(&mut self) -> Result<NumberType, LoadError> {
        let word = self.word();
        Ok(NumberType::Scalar(match &word.to_ascii_lowercase()[..] {
            b"bit" => return Ok(NumberType::Bit),
            b"char" | b"signed_char" | b"vtktypeint8" => Scalar::I8,
            b"unsigned_char" | b"vtktypeuint8" => Scalar::U8,
            b"short" | b"vtktypeint16" => Scalar::I16,
            b"unsigned_short" | b"vtktypeuint16" => Scalar::U16,
            // VTK writes its identifiers in 32 bits, whatever their size in memory.
            b"int" | b"vtkidtype" | b"vtktypeint32" => Scalar::I32,
            b"unsigned_int" | b"vtktypeuint32" => Scalar::U32,
            b"long" | b"vtktypeint64" => Scalar::I64,
            b"unsigned_long" | b"vtktypeuint64" => Scalar::U64,
            b"float" | b"vtktypefloat32" => Scalar::F32,
            b"double" | b"vtktypefloat64" => Scalar::F64,
            _ => return Err(expected("a type of number", word)),
        }))
    }

    /// Reads the name of a type, and steps over an array of that type.
    pub fn typed_array(&mut self, name: &str, rows: usize, components: usize) -> Result<Array<'a>, LoadError> {
        let number_type = self.number_type()?;
        self.array(name, number_type, rows, components)
    }

    /// Steps over an array and its metadata. The cursor must be at the end of the words that introduce it.
    pub fn array(
        &mut self,
        name: &str,
        number_type: NumberType,
        rows: usize,
        components: usize,
    ) -> Result<Array<'a>, LoadError> {
        let count = rows.saturating_mul(components);
        let cut_off = || truncated_in(&format!("array {}", quoted(name)));
        let data = if self.is_binary {
            self.line();
            let length = match number_type {
                NumberType::Bit => count.div_ceil(8),
                NumberType::Scalar(scalar) => count.saturating_mul(scalar.size() as usize),
            };
            Data::Binary(self.take(length).ok_or_else(cut_off)?)
        } else {
            let start = self.rest;
            if (0..count).any(|_| self.word().is_empty()) {
                return Err(cut_off());
            }
            Data::Text(&start[..start.len() - self.rest.len()])
        };
        self.skip_metadata();
        Ok(Array { name: name.to_owned(), number_type, components: components.max(1), data })
    }

    /// If the next word is a type of text, steps over it and an array of `count` such values, and returns true.
    pub fn skip_strings(&mut self, count: usize) -> Result<bool, LoadError> {
        let is_variant = self.accept("variant");
        if !is_variant && !self.accept("string") && !self.accept("utf8_string") {
            return Ok(false);
        }
        self.line();
        for _ in 0..count {
            let &first = self.rest.first().ok_or_else(|| truncated_in("strings"))?;
            if !self.is_binary || is_variant {
                self.line();
                continue;
            }
            // The top two bits say whether the length has 8, 4, 2 or 1 bytes, and the other bits are the length.
            let prefix = self.take(8 >> (first >> 6)).ok_or_else(|| truncated_in("strings"))?;
            let length = prefix[1..].iter().fold(usize::from(first & 63), |sum, &byte| sum << 8 | usize::from(byte));
            self.take(length).ok_or_else(|| truncated_in("strings"))?;
        }
        self.skip_metadata();
        Ok(true)
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length)?;
        Some(taken)
    }

    /// A blank line ends metadata, but it also stands for a component with no name. So this goes on until a line that
    /// metadata cannot have.
    fn skip_metadata(&mut self) {
        if !self.accept("METADATA") {
            return;
        }
        let mut is_after_key = false;
        while !self.rest.is_empty() {
            let mut ahead = *self;
            let words = ahead.line().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            let is = |word: &[u8], keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            match words.take(5).collect::<Vec<_>>()[..] {
                [] => {}
                [first, ..] if is_after_key && is(first, "DATA") => is_after_key = false,
                [first, _, third, _] if is(first, "NAME") && is(third, "LOCATION") => is_after_key = true,
                [first, _] if is(first, "INFORMATION") => {}
                [only] if !is(only, "NULL_ARRAY") => {}
                _ => return,
            }
            *self = ahead;
        }
    }
}

pub(super) fn expected(what: &str, word: &[u8]) -> LoadError {
    let found = if word.is_empty() { "the end of the file".into() } else { quoted(word) };
    LoadError::invalid(format!("expected {what}, found {found}"))
}
