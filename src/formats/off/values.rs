//! Reads the numbers that follow an OFF keyword, from text or from binary data.

use std::io::{BufRead, BufReader, Read};

use super::keyword::{Keyword, word_count};
use crate::formats::binary::{ByteOrder, Scalar, ScalarReader, truncated_in};
use crate::formats::colors::leading_numbers;
use crate::formats::scanner::Scanner;
use crate::formats::source::Source;
use crate::model::limits::check_limit;
use crate::model::{LoadError, Location};

/// A colour has at most red, green, blue and alpha.
pub(super) const MAX_COLOUR_COMPONENTS: u64 = 4;
/// This is far longer than any real comment, and keeps binary data with no line end from being read as one line.
const MAX_HEADER_LINE_BYTES: u64 = 1 << 16;

/// The numbers that follow a vertex's coordinates or a face's corners.
pub(super) type Extras = Vec<f64>;

/// The numbers that the header declares for each vertex.
#[derive(Clone, Copy)]
pub(super) struct VertexFormat {
    /// The number of coordinates, including a homogeneous one.
    pub coordinates: u64,
    /// The number of values in the normal, the colour and the texture coordinates together.
    pub attributes: u64,
}

/// How to find the end of a vertex once its coordinates have been read.
#[derive(Clone, Copy)]
pub(super) enum VertexEnd {
    /// Each vertex has a line to itself, whatever attributes the header declares.
    EndOfLine,
    /// Each vertex has exactly the attributes that the header declares.
    AfterAttributes,
}

/// A source of numbers that hides the difference between text and binary files.
pub(super) trait Values {
    /// Reads a count or an index.
    fn integer(&mut self) -> Result<u64, LoadError>;

    fn float(&mut self) -> Result<f64, LoadError>;

    /// Skips the count of edges, and determines how the `count` vertices that follow it are separated.
    fn begin_vertices(&mut self, count: u64, format: VertexFormat) -> Result<VertexEnd, LoadError>;

    /// Ends a vertex or face. Up to `wanted` of its remaining numbers, which are usually a colour, are added to `extras`.
    fn end_record(&mut self, wanted: u64, extras: &mut Extras) -> Result<(), LoadError>;

    fn location(&self) -> Location;
}

/// Opens a text file, and moves past its keyword.
pub(super) fn open_text(source: Source, keyword: &Keyword) -> Result<impl Values, LoadError> {
    let words_per_line = source.head_text().replace("\r\n", "\n").split(['\n', '\r']).map(word_count).collect();
    let mut text = TextValues { scanner: Scanner::new(source.decoded(), 1), words_per_line };
    text.skip_to_word()?;
    let keyword_bytes = text.scanner.peek().iter().take(keyword.length);
    let length = keyword_bytes.take_while(|byte| byte.is_ascii_alphanumeric()).count();
    text.scanner.skip(length);
    Ok(text)
}

/// Opens a binary file, and moves past the keyword's line and any comments or blank lines before it.
pub(super) fn open_binary(source: Source) -> Result<impl Values, LoadError> {
    let mut reader = BufReader::new(source);
    let mut line = Vec::new();
    let mut offset = 0;
    while line.trim_ascii_start().first().is_none_or(|&first| first == b'#') {
        line.clear();
        offset += reader.by_ref().take(MAX_HEADER_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        if !line.ends_with(b"\n") {
            return Err(truncated_in("header"));
        }
    }
    Ok(ScalarReader { reader, order: ByteOrder::Big, offset })
}

struct TextValues<R> {
    scanner: Scanner<R>,
    /// The number of words on each of the file's first lines.
    words_per_line: Vec<u64>,
}

impl<R: Read> TextValues<R> {
    /// Skips white space and comments.
    fn skip_to_word(&mut self) -> Result<(), LoadError> {
        while self.scanner.find_word()? && self.scanner.peek()[0] == b'#' {
            self.scanner.rest_of_line();
        }
        Ok(())
    }

    /// Guesses from the file's first lines whether each of the `count` vertices has a line to itself.
    ///
    /// The format allows line breaks anywhere. But writers add colours that the keyword does not declare, and leave out
    /// alpha, so line ends are the better guide in files that use them regularly.
    fn has_one_vertex_per_line(&mut self, count: u64, format: VertexFormat) -> bool {
        let VertexFormat { coordinates, attributes } = format;
        let Location::Line(line) = self.scanner.location() else { return false };
        if !self.scanner.at_line_end() && self.scanner.peek()[0] != b'#' {
            return false;
        }
        // The last line that was counted may be incomplete, so it is left out.
        let following = self.words_per_line.get(line as usize..self.words_per_line.len() - 1).unwrap_or(&[]);
        let mut lines = following.iter().copied().filter(|&words| words > 0).peekable();
        let first_line_words = lines.peek().copied().unwrap_or(0);
        let mut vertex_lines = lines.by_ref().take(count as usize);
        if first_line_words == coordinates && count > 1 {
            // The keyword may declare attributes that only the faces have. However, normals on lines of their own look
            // like vertices, and only the line after the last vertex distinguishes the two cases.
            let have_only_coordinates = vertex_lines.all(|words| words == coordinates);
            let vertices_end_there = match lines.next() {
                Some(words) => words != coordinates,
                None => !attributes.is_multiple_of(coordinates),
            };
            return attributes > 0 && have_only_coordinates && vertices_end_there;
        }
        let words_with_attributes = coordinates + 1..=coordinates + attributes;
        first_line_words > coordinates
            && vertex_lines.all(|words| words == first_line_words || words_with_attributes.contains(&words))
    }
}

impl<R: Read> Values for TextValues<R> {
    fn integer(&mut self) -> Result<u64, LoadError> {
        let value = self.float()?;
        if value as u64 as f64 == value {
            return Ok(value as u64);
        }
        Err(LoadError::invalid(format!("expected a count or an index, found {value:?}")))
    }

    fn float(&mut self) -> Result<f64, LoadError> {
        self.skip_to_word()?;
        self.scanner.number()
    }

    fn begin_vertices(&mut self, count: u64, format: VertexFormat) -> Result<VertexEnd, LoadError> {
        // Some files leave out the count of edges.
        if self.scanner.peek()[0].is_ascii_digit() {
            self.integer()?;
        }
        Ok(if self.has_one_vertex_per_line(count, format) { VertexEnd::EndOfLine } else { VertexEnd::AfterAttributes })
    }

    fn end_record(&mut self, wanted: u64, extras: &mut Extras) -> Result<(), LoadError> {
        extras.extend(leading_numbers(self.scanner.rest_of_line()).take(wanted as usize));
        Ok(())
    }

    fn location(&self) -> Location {
        self.scanner.location()
    }
}

/// In a binary file, every number takes 32 bits.
impl<R: Read> Values for ScalarReader<R> {
    fn integer(&mut self) -> Result<u64, LoadError> {
        self.read(Scalar::U32).map(|value| value as u64)
    }

    fn float(&mut self) -> Result<f64, LoadError> {
        self.read(Scalar::F32)
    }

    fn begin_vertices(&mut self, _count: u64, _format: VertexFormat) -> Result<VertexEnd, LoadError> {
        self.integer()?;
        Ok(VertexEnd::AfterAttributes)
    }

    fn end_record(&mut self, wanted: u64, extras: &mut Extras) -> Result<(), LoadError> {
        let components = self.integer()?;
        check_limit(components, MAX_COLOUR_COMPONENTS, "numbers in a colour")?;
        for index in 0..components {
            let component = self.float()?;
            if index < wanted {
                extras.push(component);
            }
        }
        Ok(())
    }

    fn location(&self) -> Location {
        ScalarReader::location(self)
    }
}
