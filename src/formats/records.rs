//! Reads points from binary arrays of fixed-size records, a block at a time. PLY, PCD, NPY and LAS share this.

use std::io::Read;

use glam::DVec3;

use super::binary::{ByteOrder, Scalar, read_bytes, skip_bytes};
use super::cloud::Cloud;
use crate::model::limits::{MAX_CLOUD_POINTS, MAX_VERTICES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, ModelBuilder};

/// A block is large enough to make the cost of each read negligible, and small enough to stay in the cache.
const BLOCK_BYTES: usize = 1 << 16;
/// The limit on the size of one record. It is far above any real point, and bounds the memory that a block takes.
pub(super) const MAX_RECORD_BYTES: u64 = 1 << 20;
/// A header's count may exceed the records in the file by a tenth. A larger shortfall is more likely to come from a
/// truncated file than from a writer that dropped some points.
const MIN_RECORDS_PER_MISSING_RECORD: u64 = 10;

/// The position and encoding of one number within a record.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub offset: u64,
    pub scalar: Scalar,
    pub order: ByteOrder,
}

impl Field {
    #[inline(always)]
    pub fn number_in(self, record: &[u8]) -> f64 {
        self.scalar.value(&record[self.offset as usize..], self.order)
    }

    #[inline(always)]
    fn value_in(self, record: &[u8]) -> Result<f64, LoadError> {
        coordinate_or_gap(self.number_in(record))
    }
}

/// Where the numbers of a point are in its record.
pub(super) struct RecordFormat {
    /// The size of a record in bytes.
    pub size: u64,
    pub axes: [Field; 3],
    /// The columns that the declarations of fields refer to.
    pub columns: Vec<Field>,
}

impl RecordFormat {
    #[inline(always)]
    pub fn position_in(&self, record: &[u8]) -> Result<DVec3, LoadError> {
        let [x, y, z] = self.axes;
        Ok(DVec3::new(x.value_in(record)?, y.value_in(record)?, z.value_in(record)?))
    }
}

/// Returns the error for a file that ends after `read` of its `count` points.
pub(super) fn truncated_points(read: u64, count: u64) -> LoadError {
    LoadError::invalid(format!("the file is cut off: it has {read} of the {count} points that it promises"))
}

/// How many records a file really held, and how it ended.
#[derive(Clone, Copy)]
pub(super) struct RecordsRead {
    pub records: u64,
    /// Whether the file ends, or may end, in the middle of a record.
    pub ends_mid_record: bool,
}

impl RecordsRead {
    /// Describes data that ends on a record boundary.
    pub fn whole(records: u64) -> Self {
        Self { records, ends_mid_record: false }
    }
}

/// The number of points that a point cloud's header declares. It cannot be trusted, because some writers leave it at 0
/// and others count points that they then drop.
#[derive(Clone, Copy)]
pub(super) struct HeaderCount(pub u64);

impl HeaderCount {
    pub fn is_missing(self) -> bool {
        self.0 == 0
    }

    /// Returns how many records to read. If the count is missing, this is one more than the limit, so that a file that
    /// exceeds the limit is detected.
    pub fn max_records(self) -> u64 {
        if self.is_missing() { MAX_CLOUD_POINTS + 1 } else { self.0 }
    }

    /// Compares the count with the records that were found.
    ///
    /// A file that ends on a record boundary is accepted if the count is missing. It is accepted with a warning if the
    /// count is up to a tenth too high.
    pub fn check(self, found: RecordsRead, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let RecordsRead { records, ends_mid_record } = found;
        check_limit(records, MAX_CLOUD_POINTS, "points")?;
        if self.is_missing() && ends_mid_record {
            return Err(LoadError::invalid("the file is cut off in the middle of a point"));
        }
        model.metadata.is_known_whole &= !self.is_missing();
        if records < self.0 {
            if ends_mid_record || self.0 - records > records / MIN_RECORDS_PER_MISSING_RECORD {
                return Err(truncated_points(records, self.0));
            }
            model.metadata.cut_short = true;
            model.warn(format_args!("the header counts {} points, but the file has only {records}", self.0));
        }
        Ok(())
    }
}

/// Visits records of `size` bytes, which must not be 0, until there have been `max_records` or the file ends.
pub(super) fn visit_up_to(
    mut reader: impl Read,
    max_records: u64,
    size: u64,
    mut visit: impl FnMut(&[u8]) -> Result<(), LoadError>,
) -> Result<RecordsRead, LoadError> {
    check_limit(size, MAX_RECORD_BYTES, "bytes in one point")?;
    let mut block = Vec::with_capacity(BLOCK_BYTES);
    let mut records = 0;
    while records < max_records {
        let wanted = (BLOCK_BYTES as u64).div_ceil(size).min(max_records - records) * size;
        block.clear();
        let length = reader.by_ref().take(wanted).read_to_end(&mut block)? as u64;
        block.chunks_exact(size as usize).try_for_each(&mut visit)?;
        records += length / size;
        if length < wanted {
            return Ok(RecordsRead { records, ends_mid_record: !length.is_multiple_of(size) });
        }
    }
    Ok(RecordsRead::whole(records))
}

/// Visits exactly `count` records of `size` bytes, which must not be 0.
fn visit_exactly(
    reader: impl Read,
    count: u64,
    size: u64,
    visit: impl FnMut(&[u8]) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let found = visit_up_to(reader, count, size, visit)?;
    if found.records < count { Err(truncated_points(found.records, count)) } else { Ok(()) }
}

/// Adds points that are stored one after another, until there have been as many as `count` allows or the file ends.
pub(super) fn add_rows(
    reader: impl Read,
    count: HeaderCount,
    format: &RecordFormat,
    cloud: &mut Cloud,
) -> Result<RecordsRead, LoadError> {
    cloud.plan_for(count.0);
    visit_up_to(reader, count.max_records(), format.size, |record| {
        cloud.add(format.position_in(record)?, |column| format.columns[column].number_in(record))
    })
}

/// Reads exactly `count` points that are stored by column: the first field of every point, then the second, and so on.
/// `format` describes one point as if its fields were stored together. The columns of fields must not be axes.
pub(super) fn read_columns(
    mut reader: impl Read,
    count: u64,
    format: &RecordFormat,
    cloud: &mut Cloud,
) -> Result<(), LoadError> {
    enum Use {
        Axis(usize),
        Column(usize),
    }
    // No point is complete until the last column has arrived, so these cannot be thinned.
    check_limit(count, MAX_VERTICES, "points that are stored by column")?;
    let size = format.size;
    check_limit(size, MAX_RECORD_BYTES, "bytes in one point")?;
    let mut wanted = Vec::from([0, 1, 2].map(|axis| (format.axes[axis], Use::Axis(axis))));
    wanted.extend(cloud.recorder().columns().into_iter().map(|column| (format.columns[column], Use::Column(column))));
    wanted.sort_by_key(|(field, _)| field.offset);
    let mut points = Vec::new();
    // A field can be recorded only when all its channels and the positions have arrived.
    let mut stored = vec![Vec::new(); format.columns.len()];
    let mut next_offset = 0;
    for (Field { offset, scalar, order }, usage) in wanted {
        skip_bytes(&mut reader, (offset - next_offset) * count, "points")?;
        next_offset = offset + scalar.size();
        let axis = match usage {
            Use::Axis(axis) => axis,
            Use::Column(column) => {
                stored[column] = read_bytes(&mut reader, scalar.size() * count, "points")?;
                continue;
            }
        };
        let mut index = 0;
        visit_exactly(&mut reader, count, scalar.size(), |bytes| {
            // The list grows as the first column arrives, so that a false count allocates nothing.
            if index == points.len() {
                points.push(DVec3::ZERO);
            }
            points[index][axis] = scalar.value(bytes, order);
            index += 1;
            Ok(())
        })?;
    }
    skip_bytes(reader, (size - next_offset) * count, "points")?;
    for (index, point) in (0..).zip(points) {
        cloud.add(point, |column| {
            let field = format.columns[column];
            Field { offset: index * field.scalar.size(), ..field }.number_in(&stored[column])
        })?;
    }
    Ok(())
}
