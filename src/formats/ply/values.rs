//! The numbers after a PLY header, in either encoding.

use std::io::Read;

use super::header::Element;
use super::{Role, role};
use crate::formats::binary::{Numbers, Scalar};
use crate::formats::records::{Field, add_rows};
use crate::formats::scanner::Scanner;
use crate::mesh::Positions;
use crate::model::{LoadError, Place};

pub(super) trait Values {
    fn begin_record(&mut self) -> Result<(), LoadError>;

    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError>;

    /// Passes over a value that is not needed.
    fn pass(&mut self, scalar: Scalar) -> Result<(), LoadError>;

    /// Reads all the records of `element` at once, if they are of one size. Returns whether it did.
    fn take_vertices(&mut self, _element: &Element, _positions: &mut Positions) -> Result<bool, LoadError> {
        Ok(false)
    }

    fn place(&self) -> Place;
}

/// A record is a line.
impl<R: Read> Values for Scanner<R> {
    fn begin_record(&mut self) -> Result<(), LoadError> {
        if self.next_line()? && self.find_word()? { Ok(()) } else { Err(self.expected("another record")) }
    }

    #[inline]
    fn next(&mut self, _: Scalar) -> Result<f64, LoadError> {
        self.number()
    }

    fn pass(&mut self, _: Scalar) -> Result<(), LoadError> {
        if self.word().is_empty() { Err(self.expected("a number")) } else { Ok(()) }
    }

    fn place(&self) -> Place {
        Scanner::place(self)
    }
}

impl<R: Read> Values for Numbers<R> {
    fn begin_record(&mut self) -> Result<(), LoadError> {
        Ok(())
    }

    #[inline(always)]
    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        self.read(scalar)
    }

    fn pass(&mut self, scalar: Scalar) -> Result<(), LoadError> {
        self.read(scalar).map(drop)
    }

    fn take_vertices(&mut self, element: &Element, positions: &mut Positions) -> Result<bool, LoadError> {
        let (mut axes, mut size) = ([None; 3], 0);
        for property in &element.properties {
            if property.count.is_some() {
                return Ok(false);
            }
            if let Role::Field(axis) = role(element, property) {
                axes[axis] = Some(Field { offset: size, scalar: property.value, order: self.order });
            }
            size += property.value.size();
        }
        let [Some(x), Some(y), Some(z)] = axes else { return Ok(false) };
        let before = positions.len();
        let outcome = add_rows(&mut self.reader, element.count, size, [x, y, z], positions);
        self.offset += size * (positions.len() - before) as u64;
        outcome.map(|()| true)
    }

    fn place(&self) -> Place {
        Numbers::place(self)
    }
}
