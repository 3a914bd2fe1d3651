//! ASPRS LAS 1.0 to 1.4, and LAZ. Of each point only the position is read.

#[cfg(feature = "laz")]
mod compressed;

use glam::{DVec3, IVec3};

use super::binary::{self, unsigned};
use super::records;
use super::source::Source;
use crate::model::limits::{MOST_VERTICES, within};
use crate::model::{LoadError, ModelBuilder};

/// The header of version 1.0, which later ones add to.
const SHORTEST_HEADER: u64 = 227;
/// The length of a record in each point format, without extra bytes.
const RECORD_SIZES: [u64; 11] = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
/// The bits of the point format that LASzip sets.
const COMPRESSED: u8 = 0xc0;

pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"LASF") && source.head().get(24) == Some(&1)
}

struct Header {
    count: u64,
    record_size: u64,
    is_compressed: bool,
    scale: DVec3,
    offset: DVec3,
    length: u64,
    /// Where the points begin. Variable-length records come before them.
    start: u64,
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
        within(count, MOST_VERTICES, "points in the header")?;
        let vector = |at: usize| DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(bytes[at..].as_chunks().0[axis])));
        let (scale, offset) = (vector(131), vector(155));
        if !scale.is_finite() || !offset.is_finite() || scale == DVec3::ZERO {
            return Err(LoadError::invalid(format!("the header has a scale of {scale} and an offset of {offset}")));
        }
        Ok(Self { count, record_size, is_compressed: bytes[104] & COMPRESSED != 0, scale, offset, length, start })
    }

    #[inline]
    fn position(&self, record: &[u8]) -> DVec3 {
        let steps = IVec3::from([0, 1, 2].map(|axis| i32::from_le_bytes(record.as_chunks().0[axis])));
        steps.as_dvec3() * self.scale + self.offset
    }
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let (header, mut points) = (Header::read(&mut source)?, Vec::new());
    if header.is_compressed {
        #[cfg(feature = "laz")]
        compressed::read(source, &header, &mut points)?;
        #[cfg(not(feature = "laz"))]
        return Err(super::left_out::needs("LAZ", "laz"));
    } else {
        binary::pass(&mut source, header.start - header.length, "header")?;
        records::each(source, header.count, header.record_size, |record| {
            points.push(header.position(record));
            Ok(())
        })?;
    }
    model.add_cloud(points)
}
