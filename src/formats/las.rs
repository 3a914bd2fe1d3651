//! ASPRS LAS 1.0 to 1.4, and LAZ. Of each point only the position and the withheld flag are read.

#[cfg(feature = "laz")]
mod chunks;
#[cfg(feature = "laz")]
mod compressed;

use std::io::Read;

use glam::{DVec3, IVec3};

use super::binary::{self, unsigned};
use super::records::{self, HeaderCount};
use super::source::Source;
use crate::model::limits::{MAX_VERTICES, check_limit};
use crate::model::{LoadError, ModelBuilder};

/// The header of version 1.0, which later ones add to.
const SHORTEST_HEADER: u64 = 227;
/// The length of a record in each point format, without extra bytes.
const RECORD_SIZES: [u64; 11] = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
/// The bits of the point format that LASzip sets.
const COMPRESSED: u8 = 0xc0;
/// The byte of a record that has the withheld flag, in every point format.
const FLAGS_OFFSET: usize = 15;

pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"LASF") && source.head().get(24) == Some(&1)
}

struct Header {
    count: HeaderCount,
    record_size: u64,
    is_compressed: bool,
    scale: DVec3,
    offset: DVec3,
    /// The least and the greatest coordinates, as the writer gives them.
    #[cfg_attr(not(feature = "laz"), allow(dead_code))]
    bounds: [DVec3; 2],
    length: u64,
    /// Where the points begin. Variable-length records come before them.
    start: u64,
    /// Where the waveforms or extended variable-length records begin that follow the points, if there are any.
    end: Option<u64>,
    /// The bit that marks a point as withheld, which means deleted.
    withheld_mask: u8,
}

impl Header {
    fn read(source: &mut Source) -> Result<Self, LoadError> {
        if !source.head().starts_with(b"LASF") {
            return Err(LoadError::invalid("this is not a LAS file: it does not begin with `LASF`"));
        }
        let mut bytes = binary::bytes(&mut *source, SHORTEST_HEADER, "header")?;
        let (length, start) = (unsigned(&bytes[94..96]), unsigned(&bytes[96..100]));
        if length < SHORTEST_HEADER || start < length {
            return Err(LoadError::invalid(format!("a header of {length} bytes with points at {start} is not valid")));
        }
        bytes.extend(binary::bytes(source, length - SHORTEST_HEADER, "header")?);
        let (format, record_size) = (bytes[104] & !COMPRESSED, unsigned(&bytes[105..107]));
        let Some(&least) = RECORD_SIZES.get(usize::from(format)) else {
            return Err(LoadError::unsupported(format!("point format {format} is not read: LAS has 0 to 10")));
        };
        if record_size < least {
            return Err(LoadError::invalid(format!("point format {format} takes {least} bytes, not {record_size}")));
        }
        let long_count = bytes.get(247..255).filter(|_| bytes[25] >= 4).map(unsigned).filter(|&count| count > 0);
        let count = long_count.unwrap_or(unsigned(&bytes[107..111]));
        check_limit(count, MAX_VERTICES, "points in the header")?;
        let vector = |at: usize| DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(bytes[at..].as_chunks().0[axis])));
        let (scale, offset) = (vector(131), vector(155));
        if !scale.is_finite() || !offset.is_finite() || scale == DVec3::ZERO {
            return Err(LoadError::invalid(format!("the header has a scale of {scale} and an offset of {offset}")));
        }
        let [max_x, min_x, max_y] = vector(179).to_array();
        let [min_y, max_z, min_z] = vector(203).to_array();
        let bounds = [DVec3::new(min_x, min_y, min_z), DVec3::new(max_x, max_y, max_z)];
        let minor_version = bytes[25];
        let has_waveforms = minor_version >= 3 && bytes[6] & 2 != 0;
        let has_extended_records = minor_version >= 4 && bytes.get(243..247).is_some_and(|count| unsigned(count) > 0);
        let waveforms = bytes.get(227..235).filter(|_| has_waveforms);
        let extended_records = bytes.get(235..243).filter(|_| has_extended_records);
        let end = waveforms.into_iter().chain(extended_records).map(unsigned).filter(|&end| end >= start).min();
        let withheld_mask = match format {
            6.. => 0x04,
            // In version 1.0 the whole byte is the class.
            _ if minor_version == 0 => 0,
            _ => 0x80,
        };
        let is_compressed = bytes[104] & COMPRESSED != 0;
        let count = HeaderCount(count);
        Ok(Self { count, record_size, is_compressed, scale, offset, bounds, length, start, end, withheld_mask })
    }

    /// The most bytes that uncompressed points may take. If the header has a count, an end that is not at the end of a
    /// record is more likely to be wrong than the count is.
    fn max_point_bytes(&self) -> u64 {
        let length = self.end.map(|end| end - self.start);
        let is_credible =
            |&length: &u64| self.count.is_missing() || length > 0 && length.is_multiple_of(self.record_size);
        length.filter(is_credible).unwrap_or(u64::MAX)
    }

    #[inline]
    fn position(&self, record: &[u8]) -> DVec3 {
        let steps = IVec3::from([0, 1, 2].map(|axis| i32::from_le_bytes(record.as_chunks().0[axis])));
        steps.as_dvec3() * self.scale + self.offset
    }
}

/// The points that have been read so far.
struct Points<'a> {
    header: &'a Header,
    positions: Vec<DVec3>,
    /// This includes the withheld points, as the header's count does.
    records: u64,
}

impl Points<'_> {
    #[inline]
    fn add(&mut self, record: &[u8]) {
        self.records += 1;
        if record[FLAGS_OFFSET] & self.header.withheld_mask == 0 {
            self.positions.push(self.header.position(record));
        }
    }
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = Header::read(&mut source)?;
    let mut points = Points { header: &header, positions: Vec::new(), records: 0 };
    if header.is_compressed {
        #[cfg(feature = "laz")]
        compressed::read(source, &mut points, model)?;
        #[cfg(not(feature = "laz"))]
        return Err(super::left_out::needs("LAZ", "laz"));
    } else {
        binary::pass(&mut source, header.start - header.length, "header")?;
        let reader = source.take(header.max_point_bytes());
        let found = records::each_up_to(reader, header.count.max_records(), header.record_size, |record| {
            points.add(record);
            Ok(())
        })?;
        header.count.check(found, model)?;
    }
    if points.positions.is_empty() && points.records > 0 {
        return Err(LoadError::invalid("every point is marked as withheld: there is nothing to draw"));
    }
    model.add_cloud(points.positions)
}
