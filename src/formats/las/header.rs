//! Parses the public header block of a LAS file. The byte offsets are those of the ASPRS specification.

use glam::{DVec3, IVec3};

use crate::formats::binary::{self, decode_unsigned};
use crate::formats::records::HeaderCount;
use crate::formats::source::Source;
use crate::model::LoadError;
use crate::model::limits::{MAX_CLOUD_POINTS, check_limit};

/// The length of the header in version 1.0. Later versions append fields to it.
const MIN_HEADER_BYTES: u64 = 227;
/// The length of a record in each point format, without extra bytes.
const RECORD_SIZES: [u64; 11] = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
/// The bits of the point format that LASzip sets.
const COMPRESSED_BITS: u8 = 0xc0;

/// The fields of the header that are needed to find and decode the points.
pub(super) struct Header {
    pub count: HeaderCount,
    /// The number of the point format.
    pub format: u8,
    pub record_size: u64,
    pub is_compressed: bool,
    scale: DVec3,
    offset: DVec3,
    /// The minimum and maximum coordinates, as the writer gives them.
    #[cfg_attr(not(feature = "laz"), allow(dead_code))]
    pub bounds: [DVec3; 2],
    /// The length of the header in bytes.
    pub length: u64,
    /// The file offset of the first point. Variable-length records lie between the header and the points.
    pub points_start: u64,
    /// The file offset of the waveforms or extended variable-length records that follow the points, if there are any.
    points_end: Option<u64>,
    /// The bit that marks a point as withheld, which means deleted.
    pub withheld_mask: u8,
}

impl Header {
    /// Reads and validates the header, and leaves `source` just after it.
    pub fn read(source: &mut Source) -> Result<Self, LoadError> {
        if !source.head().starts_with(b"LASF") {
            return Err(LoadError::invalid("this is not a LAS file: it does not begin with `LASF`"));
        }
        let mut bytes = binary::read_bytes(&mut *source, MIN_HEADER_BYTES, "header")?;
        let length = decode_unsigned(&bytes[94..96]);
        let start = decode_unsigned(&bytes[96..100]);
        if length < MIN_HEADER_BYTES || start < length {
            return Err(LoadError::invalid(format!("a header of {length} bytes with points at {start} is not valid")));
        }
        bytes.extend(binary::read_bytes(source, length - MIN_HEADER_BYTES, "header")?);

        let minor_version = bytes[25];
        let format = bytes[104] & !COMPRESSED_BITS;
        let record_size = decode_unsigned(&bytes[105..107]);
        check_record_size(format, record_size)?;
        let count = point_count(&bytes, minor_version);
        check_limit(count, MAX_CLOUD_POINTS, "points in the header")?;
        let scale = vector_at(&bytes, 131);
        let offset = vector_at(&bytes, 155);
        if !scale.is_finite() || !offset.is_finite() || scale == DVec3::ZERO {
            return Err(LoadError::invalid(format!("the header has a scale of {scale} and an offset of {offset}")));
        }
        let [max_x, min_x, max_y] = vector_at(&bytes, 179).to_array();
        let [min_y, max_z, min_z] = vector_at(&bytes, 203).to_array();
        Ok(Self {
            count: HeaderCount(count),
            format,
            record_size,
            is_compressed: bytes[104] & COMPRESSED_BITS != 0,
            scale,
            offset,
            bounds: [DVec3::new(min_x, min_y, min_z), DVec3::new(max_x, max_y, max_z)],
            length,
            points_start: start,
            points_end: points_end(&bytes, minor_version, start),
            withheld_mask: withheld_mask(format, minor_version),
        })
    }

    /// Returns the maximum number of bytes that uncompressed points may occupy.
    ///
    /// If the header has a count, an end offset that is not on a record boundary is ignored, because it is more likely
    /// to be wrong than the count is.
    pub fn max_point_bytes(&self) -> u64 {
        let length = self.points_end.map(|end| end - self.points_start);
        let is_credible =
            |&length: &u64| self.count.is_missing() || length > 0 && length.is_multiple_of(self.record_size);
        length.filter(is_credible).unwrap_or(u64::MAX)
    }

    /// Returns the position in a record. Every point format begins with three integers that are scaled and offset.
    #[inline]
    pub fn position(&self, record: &[u8]) -> DVec3 {
        let quantized = IVec3::from([0, 1, 2].map(|axis| i32::from_le_bytes(record.as_chunks().0[axis])));
        quantized.as_dvec3() * self.scale + self.offset
    }
}

fn vector_at(bytes: &[u8], offset: usize) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(bytes[offset..].as_chunks().0[axis])))
}

fn check_record_size(format: u8, record_size: u64) -> Result<(), LoadError> {
    let Some(&min_size) = RECORD_SIZES.get(usize::from(format)) else {
        return Err(LoadError::unsupported(format!("point format {format} is not read: LAS has 0 to 10")));
    };
    if record_size < min_size {
        return Err(LoadError::invalid(format!("point format {format} takes {min_size} bytes, not {record_size}")));
    }
    Ok(())
}

/// Returns the 64-bit count of version 1.4 if it is set, and otherwise the legacy 32-bit count.
fn point_count(bytes: &[u8], minor_version: u8) -> u64 {
    match bytes.get(247..255).map(decode_unsigned) {
        Some(count) if minor_version >= 4 && count > 0 => count,
        _ => decode_unsigned(&bytes[107..111]),
    }
}

/// Returns the file offset of the first section that follows the points, if the header names one.
fn points_end(bytes: &[u8], minor_version: u8, points_start: u64) -> Option<u64> {
    let has_waveforms = minor_version >= 3 && bytes[6] & 2 != 0;
    let has_extended_records =
        minor_version >= 4 && bytes.get(243..247).is_some_and(|count| decode_unsigned(count) > 0);
    let waveforms = bytes.get(227..235).filter(|_| has_waveforms);
    let extended_records = bytes.get(235..243).filter(|_| has_extended_records);
    [waveforms, extended_records].into_iter().flatten().map(decode_unsigned).filter(|&end| end >= points_start).min()
}

fn withheld_mask(format: u8, minor_version: u8) -> u8 {
    match format {
        6.. => 0x04,
        // In version 1.0 the whole byte is the classification, so there is no withheld flag.
        _ if minor_version == 0 => 0,
        _ => 0x80,
    }
}
