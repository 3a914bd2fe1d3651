//! Numbers and runs of bytes from a binary stream.

use std::io::{self, BufRead, BufReader, Read};

use crate::model::{LoadError, Location};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

/// How a number is stored.
#[derive(Clone, Copy)]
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
    /// By the letter and the size that PCD and NumPy both use. `None` if there is no such number.
    pub fn lettered(letter: char, size: u64) -> Option<Self> {
        let of_its_kind: &[Self] = match letter {
            'i' => &[Self::I8, Self::I16, Self::I32, Self::I64],
            'u' => &[Self::U8, Self::U16, Self::U32, Self::U64],
            'f' => &[Self::F16, Self::F32, Self::F64],
            _ => &[],
        };
        of_its_kind.iter().copied().find(|scalar| scalar.size() == size)
    }

    #[inline]
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The number that `bytes` begin with.
    // Forced, here and in its callers: a large cloud is read about a fifth faster.
    #[inline(always)]
    pub fn value(self, bytes: &[u8], order: ByteOrder) -> f64 {
        match self {
            Self::I8 => i8::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::U8 => u8::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::I16 => i16::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::U16 => u16::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::I32 => i32::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::U32 => u32::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::I64 => i64::from_le_bytes(lowest_first(bytes, order)) as f64,
            Self::U64 => u64::from_le_bytes(lowest_first(bytes, order)) as f64,
            Self::F16 => half(u16::from_le_bytes(lowest_first(bytes, order))),
            Self::F32 => f32::from_le_bytes(lowest_first(bytes, order)).into(),
            Self::F64 => f64::from_le_bytes(lowest_first(bytes, order)),
        }
    }
}

#[inline]
fn lowest_first<const N: usize>(bytes: &[u8], order: ByteOrder) -> [u8; N] {
    let mut word = bytes.as_chunks().0[0];
    if order == ByteOrder::Big {
        word.reverse();
    }
    word
}

/// IEEE 754's binary16.
fn half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let size = match i32::from(bits >> 10 & 31) {
        0 => fraction * 2f64.powi(-24),
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// A little-endian number without a sign, of any length up to 8.
pub(super) fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

pub(super) fn cut_off_in(part: &str) -> LoadError {
    LoadError::invalid(format!("the file is cut off in its {part}"))
}

/// The next `length` bytes, which are of the file's `part`. Memory is taken only as they arrive.
pub(super) fn bytes(reader: impl Read, length: u64, part: &str) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    if reader.take(length).read_to_end(&mut bytes)? as u64 == length { Ok(bytes) } else { Err(cut_off_in(part)) }
}

pub(super) fn pass(reader: impl Read, length: u64, part: &str) -> Result<(), LoadError> {
    if io::copy(&mut reader.take(length), &mut io::sink())? == length { Ok(()) } else { Err(cut_off_in(part)) }
}

/// The numbers after a header, one at a time, for records that vary in size.
pub(super) struct Numbers<R> {
    pub reader: BufReader<R>,
    pub order: ByteOrder,
    /// Where the next one is in the file.
    pub offset: u64,
}

impl<R: Read> Numbers<R> {
    #[inline(always)]
    pub fn read(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        let Some(bytes) = self.reader.buffer().first_chunk::<8>() else { return self.read_across_blocks(scalar) };
        let value = scalar.value(bytes, self.order);
        self.reader.consume(scalar.size() as usize);
        self.offset += scalar.size();
        Ok(value)
    }

    #[cold]
    fn read_across_blocks(&mut self, scalar: Scalar) -> Result<f64, LoadError> {
        let bytes = bytes(&mut self.reader, scalar.size(), "data")?;
        self.offset += scalar.size();
        Ok(scalar.value(&bytes, self.order))
    }

    pub fn place(&self) -> Location {
        Location::Byte(self.offset)
    }
}
