//! Reads the numbers that follow a PLY header, from text or from binary data.

use std::io::{BufRead, Read};

use super::fields::Vertices;
use super::header::Element;
use super::roles::record_format;
use crate::formats::binary::{Scalar, ScalarReader};
use crate::formats::records::{RecordsRead, visit_up_to};
use crate::formats::scanner::Scanner;
use crate::model::{LoadError, Location};

/// A source of numbers that hides the difference between text and binary files.
pub(super) trait Values {
    /// Moves to the next record, and fails if there is none.
    fn begin_record(&mut self) -> Result<(), LoadError>;

    /// Moves to the next record, and returns whether there is one.
    fn find_record(&mut self) -> Result<bool, LoadError>;

    /// Returns whether the file may have been truncated within the last value of the current record.
    fn may_end_mid_value(&self) -> bool {
        false
    }

    /// Checks that the current record has no more values.
    fn expect_record_end(&mut self) -> Result<(), LoadError> {
        Ok(())
    }

    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError>;

    /// Reads the value of a field. It is NaN if it is not a number, because the geometry does not depend on it.
    fn next_or_nan(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        self.next(scalar)
    }

    /// Skips a value that is not needed.
    fn skip(&mut self, scalar: Scalar) -> Result<(), LoadError>;

    /// Reads up to `max_records` vertices in blocks, which is faster than one value at a time. Returns `None`, and
    /// reads nothing, unless the records are binary, have a fixed size and hold all three coordinates.
    fn read_fixed_size_vertices(
        &mut self,
        _element: &Element,
        _max_records: u64,
        _vertices: &mut Vertices,
    ) -> Result<Option<RecordsRead>, LoadError> {
        Ok(None)
    }

    fn location(&self) -> Location;
}

/// In a text file, each record is one line.
impl<R: Read> Values for Scanner<R> {
    fn begin_record(&mut self) -> Result<(), LoadError> {
        if self.find_record()? { Ok(()) } else { Err(self.expected("another record")) }
    }

    fn find_record(&mut self) -> Result<bool, LoadError> {
        Ok(self.next_line()? && self.find_word()?)
    }

    fn may_end_mid_value(&self) -> bool {
        self.is_on_unterminated_line()
    }

    fn expect_record_end(&mut self) -> Result<(), LoadError> {
        if self.at_line_end() {
            Ok(())
        } else {
            Err(self.expected("the end of a vertex, which the header does not count"))
        }
    }

    #[inline]
    fn next(&mut self, _: Scalar) -> Result<f64, LoadError> {
        self.number()
    }

    fn next_or_nan(&mut self, _: Scalar) -> Result<f64, LoadError> {
        self.number_or_nan().ok_or_else(|| self.expected("a number"))
    }

    fn skip(&mut self, _: Scalar) -> Result<(), LoadError> {
        if self.word().is_empty() { Err(self.expected("a number")) } else { Ok(()) }
    }

    fn location(&self) -> Location {
        Scanner::location(self)
    }
}

impl<R: Read> Values for ScalarReader<R> {
    fn begin_record(&mut self) -> Result<(), LoadError> {
        Ok(())
    }

    fn find_record(&mut self) -> Result<bool, LoadError> {
        Ok(!self.reader.fill_buf()?.is_empty())
    }

    #[inline(always)]
    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        self.read(scalar)
    }

    fn skip(&mut self, scalar: Scalar) -> Result<(), LoadError> {
        self.read(scalar).map(drop)
    }

    fn read_fixed_size_vertices(
        &mut self,
        element: &Element,
        max_records: u64,
        vertices: &mut Vertices,
    ) -> Result<Option<RecordsRead>, LoadError> {
        let Some(format) = record_format(element, self.order) else { return Ok(None) };
        let found = visit_up_to(&mut self.reader, max_records, format.size, |record| {
            vertices.add(format.position_in(record)?, |column| format.columns[column].number_in(record))?;
            self.offset += format.size;
            Ok(())
        });
        found.map(Some)
    }

    fn location(&self) -> Location {
        ScalarReader::location(self)
    }
}
