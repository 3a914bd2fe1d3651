//! Points in binary arrays, a block at a time. PLY, PCD, NPY and LAS share this.

use std::io::Read;

use glam::DVec3;

use super::binary::{ByteOrder, Scalar, pass};
use crate::mesh::Positions;
use crate::model::limits::{MAX_VERTICES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, ModelBuilder};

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

/// What a file turned out to hold.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub records: u64,
    /// Whether the file ends, or may end, in the middle of a record.
    pub ends_mid_record: bool,
}

impl Found {
    pub fn whole(records: u64) -> Self {
        Self { records, ends_mid_record: false }
    }
}

/// The number of points in a cloud's header. Writers leave it at 0, or count points that they then drop.
#[derive(Clone, Copy)]
pub(super) struct HeaderCount(pub u64);

impl HeaderCount {
    pub fn is_missing(self) -> bool {
        self.0 == 0
    }

    /// How many records to read. With no count, one more than the limit shows that a file is past it.
    pub fn max_records(self) -> u64 {
        if self.is_missing() { MAX_VERTICES + 1 } else { self.0 }
    }

    /// Accepts a file that ends on a whole record, if the count is missing or, with a warning, up to a tenth too high.
    pub fn check(self, found: Found, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let Found { records, ends_mid_record } = found;
        check_limit(records, MAX_VERTICES, "points")?;
        if self.is_missing() && ends_mid_record {
            return Err(LoadError::invalid("the file is cut off in the middle of a point"));
        }
        model.metadata.is_known_whole &= !self.is_missing();
        if records < self.0 {
            if ends_mid_record || self.0 - records > records / 10 {
                return Err(cut_off(records, self.0));
            }
            model.metadata.cut_short = true;
            model.warn(format_args!("the header counts {} points, but the file has only {records}", self.0));
        }
        Ok(())
    }
}

/// Visits records of `size` bytes, which must not be 0, until there have been `max_records` or the file ends.
pub(super) fn each_up_to(
    mut reader: impl Read,
    max_records: u64,
    size: u64,
    mut visit: impl FnMut(&[u8]) -> Result<(), LoadError>,
) -> Result<Found, LoadError> {
    check_limit(size, LONGEST_RECORD, "bytes in one point")?;
    let mut block = Vec::with_capacity(BLOCK);
    let mut records = 0;
    while records < max_records {
        let wanted = (BLOCK as u64).div_ceil(size).min(max_records - records) * size;
        block.clear();
        let length = reader.by_ref().take(wanted).read_to_end(&mut block)? as u64;
        block.chunks_exact(size as usize).try_for_each(&mut visit)?;
        records += length / size;
        if length < wanted {
            return Ok(Found { records, ends_mid_record: !length.is_multiple_of(size) });
        }
    }
    Ok(Found::whole(records))
}

/// Visits exactly `count` records of `size` bytes, which must not be 0.
pub(super) fn each(
    reader: impl Read,
    count: u64,
    size: u64,
    visit: impl FnMut(&[u8]) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let found = each_up_to(reader, count, size, visit)?;
    if found.records < count { Err(cut_off(found.records, count)) } else { Ok(()) }
}

/// Adds points that are stored one after another, until there have been `max_records` or the file ends.
pub(super) fn add_rows_up_to(
    reader: impl Read,
    max_records: u64,
    size: u64,
    [x, y, z]: [Field; 3],
    points: &mut Positions,
) -> Result<Found, LoadError> {
    each_up_to(reader, max_records, size, |record| {
        points.push(DVec3::new(x.value_in(record)?, y.value_in(record)?, z.value_in(record)?));
        Ok(())
    })
}

/// Adds exactly `count` points that are stored one after another.
pub(super) fn add_rows(
    reader: impl Read,
    count: u64,
    size: u64,
    axes: [Field; 3],
    points: &mut Positions,
) -> Result<(), LoadError> {
    let found = add_rows_up_to(reader, count, size, axes, points)?;
    if found.records < count { Err(cut_off(found.records, count)) } else { Ok(()) }
}

/// Points that are stored one after another.
pub(super) fn rows(reader: impl Read, count: u64, size: u64, axes: [Field; 3]) -> Result<Positions, LoadError> {
    let mut points = Positions::default();
    add_rows(reader, count, size, axes, &mut points).map(|()| points)
}

/// Points that are stored a field at a time: all of the first, then all of the second.
pub(super) fn columns(mut reader: impl Read, count: u64, size: u64, axes: [Field; 3]) -> Result<Positions, LoadError> {
    check_limit(size, LONGEST_RECORD, "bytes in one point")?;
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
