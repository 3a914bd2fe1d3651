//! Points in binary arrays, a block at a time. PLY, PCD, NPY and LAS share this.

use std::io::Read;

use glam::DVec3;

use super::binary::{ByteOrder, Scalar, pass};
use crate::mesh::Positions;
use crate::model::LoadError;
use crate::model::limits::{coordinate_or_gap, within};

const BLOCK: usize = 1 << 16;
pub(super) const LONGEST_RECORD: u64 = 1 << 20;

/// Where a coordinate is in a record.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub offset: u64,
    pub scalar: Scalar,
    pub order: ByteOrder,
}

impl Field {
    #[inline(always)]
    fn value_in(self, record: &[u8]) -> Result<f64, LoadError> {
        coordinate_or_gap(self.scalar.value(&record[self.offset as usize..], self.order))
    }
}

pub(super) fn cut_off(read: u64, count: u64) -> LoadError {
    LoadError::invalid(format!("the file is cut off: it has {read} of the {count} points that it promises"))
}

/// Visits `count` records of `size` bytes, which must not be 0.
pub(super) fn each(
    mut reader: impl Read,
    count: u64,
    size: u64,
    mut visit: impl FnMut(&[u8]) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    within(size, LONGEST_RECORD, "bytes in one point")?;
    let (mut block, mut read) = (Vec::with_capacity(BLOCK), 0);
    while read < count {
        let wanted = (BLOCK as u64).div_ceil(size).min(count - read);
        block.clear();
        let found = reader.by_ref().take(wanted * size).read_to_end(&mut block)? as u64 / size;
        block.chunks_exact(size as usize).try_for_each(&mut visit)?;
        read += found;
        if found < wanted {
            return Err(cut_off(read, count));
        }
    }
    Ok(())
}

/// Adds points that are stored one after another.
pub(super) fn add_rows(
    reader: impl Read,
    count: u64,
    size: u64,
    [x, y, z]: [Field; 3],
    points: &mut Positions,
) -> Result<(), LoadError> {
    each(reader, count, size, |record| {
        points.push(DVec3::new(x.value_in(record)?, y.value_in(record)?, z.value_in(record)?));
        Ok(())
    })
}

/// Points that are stored one after another.
pub(super) fn rows(reader: impl Read, count: u64, size: u64, axes: [Field; 3]) -> Result<Positions, LoadError> {
    let mut points = Positions::default();
    add_rows(reader, count, size, axes, &mut points).map(|()| points)
}

/// Points that are stored a field at a time: all of the first, then all of the second.
pub(super) fn columns(mut reader: impl Read, count: u64, size: u64, axes: [Field; 3]) -> Result<Positions, LoadError> {
    within(size, LONGEST_RECORD, "bytes in one point")?;
    let (mut points, mut in_file, mut done) = (Vec::new(), [0, 1, 2], 0);
    in_file.sort_by_key(|&axis| axes[axis].offset);
    for axis in in_file {
        let (Field { offset, scalar, order }, mut index) = (axes[axis], 0);
        pass(&mut reader, (offset - done) * count, "points")?;
        each(&mut reader, count, scalar.size(), |bytes| {
            if index == points.len() {
                points.push(DVec3::ZERO);
            }
            points[index][axis] = scalar.value(bytes, order);
            index += 1;
            Ok(())
        })?;
        done = offset + scalar.size();
    }
    pass(reader, (size - done) * count, "points").map(|()| points.into())
}
