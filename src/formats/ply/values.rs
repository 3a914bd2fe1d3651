//! The numbers after a PLY header, in either encoding.

use std::io::{self, Read};

use super::header::Scalar;
use crate::formats::scanner::Scanner;
use crate::model::{LoadError, Place};

pub(super) trait Values {
    fn begin_record(&mut self) -> Result<(), LoadError>;

    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError>;

    /// Passes over a value that is not needed.
    fn pass(&mut self, scalar: Scalar) -> Result<(), LoadError>;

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

pub(super) struct Binary<R> {
    pub reader: R,
    pub big_endian: bool,
    pub offset: u64,
}

impl<R: Read> Binary<R> {
    /// The next value's bytes, the lowest first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], LoadError> {
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                LoadError::invalid("the file is cut off before all that its header promises")
            }
            _ => error.into(),
        })?;
        self.offset += N as u64;
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<R: Read> Values for Binary<R> {
    fn begin_record(&mut self) -> Result<(), LoadError> {
        Ok(())
    }

    #[inline]
    fn next(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    fn pass(&mut self, scalar: Scalar) -> Result<(), LoadError> {
        self.next(scalar).map(drop)
    }

    fn place(&self) -> Place {
        Place::Byte(self.offset)
    }
}
