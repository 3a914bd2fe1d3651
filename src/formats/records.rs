//! Points in binary arrays, a block at a time. PCD, NPY and LAS share this.

use std::io::{self, Read};

use glam::DVec3;

use crate::mesh::Positions;
use crate::model::limits::within;
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

const BLOCK: usize = 1 << 16;
pub(super) const LONGEST_RECORD: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Float,
    Signed,
    Unsigned,
}

/// How a number is stored.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    kind: Kind,
    size: usize,
    big_endian: bool,
}

impl Scalar {
    /// By the letter that PCD and NumPy both use. `None` if there is no such number.
    pub fn new(letter: char, size: u64, big_endian: bool) -> Option<Self> {
        let kind = match (letter, size) {
            ('f', 2 | 4 | 8) => Kind::Float,
            ('i', 1 | 2 | 4 | 8) => Kind::Signed,
            ('u', 1 | 2 | 4 | 8) => Kind::Unsigned,
            _ => return None,
        };
        Some(Self { kind, size: size as usize, big_endian })
    }

    #[inline]
    fn word<const N: usize>(self, bytes: &[u8]) -> u64 {
        let mut word = [0; 8];
        word[..N].copy_from_slice(&bytes[..N]);
        if self.big_endian { u64::from_be_bytes(word) >> (64 - 8 * N) } else { u64::from_le_bytes(word) }
    }

    /// The number that `bytes` begin with.
    #[inline]
    fn value(self, bytes: &[u8]) -> f64 {
        let bits = match self.size {
            1 => self.word::<1>(bytes),
            2 => self.word::<2>(bytes),
            4 => self.word::<4>(bytes),
            _ => self.word::<8>(bytes),
        };
        let spare = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (Kind::Float, 2) => half(bits as u16),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            (Kind::Unsigned, _) => bits as f64,
        }
    }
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

/// Where a coordinate is in a record.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub offset: u64,
    pub scalar: Scalar,
}

pub(super) fn cut_off(read: u64, count: u64) -> LoadError {
    LoadError::invalid(format!("the file is cut off: it has {read} of the {count} points that it promises"))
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

/// Visits `count` records of `size` bytes, which must not be 0.
pub(super) fn each(
    mut reader: impl Read,
    count: u64,
    size: u64,
    mut visit: impl FnMut(&[u8]),
) -> Result<(), LoadError> {
    within(size, LONGEST_RECORD, "bytes in one point")?;
    let (mut block, mut read) = (Vec::with_capacity(BLOCK), 0);
    while read < count {
        let wanted = (BLOCK as u64).div_ceil(size).min(count - read);
        block.clear();
        let found = reader.by_ref().take(wanted * size).read_to_end(&mut block)? as u64 / size;
        read += found;
        if found < wanted {
            return Err(cut_off(read, count));
        }
        block.chunks_exact(size as usize).for_each(&mut visit);
    }
    Ok(())
}

/// Points that are stored one after another.
pub(super) fn rows(reader: impl Read, count: u64, size: u64, axes: [Field; 3]) -> Result<Positions, LoadError> {
    let mut points = Positions::default();
    each(reader, count, size, |record| {
        points.push(axes.map(|field| field.scalar.value(&record[field.offset as usize..])).into());
    })?;
    Ok(points)
}

/// Points that are stored a field at a time: all of the first, then all of the second.
pub(super) fn columns(mut reader: impl Read, count: u64, size: u64, axes: [Field; 3]) -> Result<Positions, LoadError> {
    within(size, LONGEST_RECORD, "bytes in one point")?;
    let (mut points, mut order, mut done) = (Vec::new(), [0, 1, 2], 0);
    order.sort_by_key(|&axis| axes[axis].offset);
    for axis in order {
        let (Field { offset, scalar }, mut index) = (axes[axis], 0);
        pass(&mut reader, (offset - done) * count, "points")?;
        each(&mut reader, count, scalar.size as u64, |bytes| {
            if index == points.len() {
                points.push(DVec3::ZERO);
            }
            points[index][axis] = scalar.value(bytes);
            index += 1;
        })?;
        done = offset + scalar.size as u64;
    }
    pass(reader, (size - done) * count, "points").map(|()| points.into())
}

pub(super) fn add_cloud(points: impl Into<Positions>, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut mesh = MeshBuilder::new();
    mesh.positions = points.into();
    model.add_file_mesh(mesh)
}
