//! The numbers after a PLY header, in either encoding.

use std::io::{BufRead, Read};

use super::header::Element;
use super::{Role, role};
use crate::formats::binary::{Numbers, Scalar};
use crate::formats::records::{Field, Found, add_rows_up_to};
use crate::formats::scanner::Scanner;
use crate::mesh::Positions;
use crate::model::{LoadError, Location};

pub(super) trait Values {
    /// Moves to a record that must be there.
    fn begin_record(&mut self) -> Result<(), LoadError>;

    /// Moves to the next record, and returns whether there is one.
    fn find_record(&mut self) -> Result<bool, LoadError>;

    /// Whether the file may stop within the last value of the current record.
    fn may_end_mid_value(&self) -> bool {
        false
    }

    /// Checks that the current record has no more values.
    fn expect_record_end(&mut self) -> Result<(), LoadError> {
        Ok(())
    }

    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError>;

    /// Passes over a value that is not needed.
    fn pass(&mut self, scalar: Scalar) -> Result<(), LoadError>;

    /// Reads up to `max_records` of `element` at once. Returns `None`, and reads nothing, unless they are of one size.
    fn take_vertices(
        &mut self,
        _element: &Element,
        _max_records: u64,
        _positions: &mut Positions,
    ) -> Result<Option<Found>, LoadError> {
        Ok(None)
    }

    fn place(&self) -> Location;
}

/// A record is a line.
impl<R: Read> Values for Scanner<R> {
    fn begin_record(&mut self) -> Result<(), LoadError> {
        if self.find_record()? { Ok(()) } else { Err(self.expected("another record")) }
    }

    fn find_record(&mut self) -> Result<bool, LoadError> {
        Ok(self.next_line()? && self.find_word()?)
    }

    fn may_end_mid_value(&self) -> bool {
        self.is_on_unended_line()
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

    fn pass(&mut self, _: Scalar) -> Result<(), LoadError> {
        if self.word().is_empty() { Err(self.expected("a number")) } else { Ok(()) }
    }

    fn place(&self) -> Location {
        Scanner::place(self)
    }
}

impl<R: Read> Values for Numbers<R> {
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

    fn pass(&mut self, scalar: Scalar) -> Result<(), LoadError> {
        self.read(scalar).map(drop)
    }

    fn take_vertices(
        &mut self,
        element: &Element,
        max_records: u64,
        positions: &mut Positions,
    ) -> Result<Option<Found>, LoadError> {
        let (mut axes, mut size) = ([None; 3], 0);
        for property in &element.properties {
            if property.count.is_some() {
                return Ok(None);
            }
            if let Role::Field(axis) = role(element, property) {
                axes[axis] = Some(Field { offset: size, scalar: property.value, order: self.order });
            }
            size += property.value.size();
        }
        let [Some(x), Some(y), Some(z)] = axes else { return Ok(None) };
        let before = positions.len();
        let outcome = add_rows_up_to(&mut self.reader, max_records, size, [x, y, z], positions);
        self.offset += size * (positions.len() - before) as u64;
        outcome.map(Some)
    }

    fn place(&self) -> Location {
        Numbers::place(self)
    }
}
