//! Decodes numbers and reads runs of bytes from a binary stream.

use std::io::{self, BufRead, BufReader, Read};

use crate::model::{LoadError, Location};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

/// The type of a number in a binary file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Returns the type that PCD and NumPy describe by a letter (`i`, `u` or `f`) and a size in bytes, if there is one.
    pub fn from_type_code(letter: char, size: u64) -> Option<Self> {
        let candidates: &[Self] = match letter {
            'i' => &[Self::I8, Self::I16, Self::I32, Self::I64],
            'u' => &[Self::U8, Self::U16, Self::U32, Self::U64],
            'f' => &[Self::F16, Self::F32, Self::F64],
            _ => &[],
        };
        candidates.iter().copied().find(|scalar| scalar.size() == size)
    }

    /// Returns the size in bytes.
    #[inline]
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Decodes the number at the start of `bytes`, which must be long enough to hold it.
    // Inlining is forced here and in the callers, because a large point cloud is then read about a fifth faster.
    #[inline(always)]
    pub fn value(self, bytes: &[u8], order: ByteOrder) -> f64 {
        match self {
            Self::I8 => i8::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::U8 => u8::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::I16 => i16::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::U16 => u16::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::I32 => i32::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::U32 => u32::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::I64 => i64::from_le_bytes(to_little_endian(bytes, order)) as f64,
            Self::U64 => u64::from_le_bytes(to_little_endian(bytes, order)) as f64,
            Self::F16 => decode_f16(u16::from_le_bytes(to_little_endian(bytes, order))),
            Self::F32 => f32::from_le_bytes(to_little_endian(bytes, order)).into(),
            Self::F64 => f64::from_le_bytes(to_little_endian(bytes, order)),
        }
    }
}

/// Returns the first `N` bytes, with the least significant one first.
#[inline]
fn to_little_endian<const N: usize>(bytes: &[u8], order: ByteOrder) -> [u8; N] {
    let mut word = bytes.as_chunks().0[0];
    if order == ByteOrder::Big {
        word.reverse();
    }
    word
}

/// Decodes an IEEE 754 half-precision number, which has a sign bit, 5 bits of exponent and 10 bits of fraction.
/// Infinities are returned as NaN.
fn decode_f16(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let magnitude = match i32::from(bits >> 10 & 31) {
        0 => fraction * 2f64.powi(-24),
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

/// Decodes an unsigned little-endian integer of up to 8 bytes.
pub(super) fn decode_unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// Returns the error for a file that ends within the named part, such as "header".
pub(super) fn truncated_in(part: &str) -> LoadError {
    LoadError::invalid(format!("the file is cut off in its {part}"))
}

/// Reads the next `length` bytes. `part` names that part of the file in the error if it ends early.
///
/// Memory is allocated only as bytes arrive, so a false length in a header costs nothing.
pub(super) fn read_bytes(reader: impl Read, length: u64, part: &str) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    let bytes_read = reader.take(length).read_to_end(&mut bytes)? as u64;
    if bytes_read == length { Ok(bytes) } else { Err(truncated_in(part)) }
}

/// Skips the next `length` bytes. `part` names that part of the file in the error if it ends early.
pub(super) fn skip_bytes(reader: impl Read, length: u64, part: &str) -> Result<(), LoadError> {
    let bytes_skipped = io::copy(&mut reader.take(length), &mut io::sink())?;
    if bytes_skipped == length { Ok(()) } else { Err(truncated_in(part)) }
}

/// Reads numbers one at a time, for records that vary in size.
pub(super) struct ScalarReader<R> {
    pub reader: BufReader<R>,
    pub order: ByteOrder,
    /// The position of the next number in the file.
    pub offset: u64,
}

impl<R: Read> ScalarReader<R> {
    #[inline(always)]
    pub fn read(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        let Some(bytes) = self.reader.buffer().first_chunk::<8>() else { return self.read_across_refill(scalar) };
        let value = scalar.value(bytes, self.order);
        self.reader.consume(scalar.size() as usize);
        self.offset += scalar.size();
        Ok(value)
    }

    /// Reads a number near the end of the buffer, which may have to be refilled partway through it.
    #[cold]
    fn read_across_refill(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        let bytes = read_bytes(&mut self.reader, scalar.size(), "data")?;
        self.offset += scalar.size();
        Ok(scalar.value(&bytes, self.order))
    }

    pub fn location(&self) -> Location {
        Location::Byte(self.offset)
    }
}
