//! Reads ASPRS LAS 1.0 to 1.4 and its compressed form, LAZ.

#[cfg(feature = "laz")]
mod chunks;
#[cfg(feature = "laz")]
mod compressed;
mod fields;
mod header;
mod points;

use std::io::Read;

use header::Header;
use points::Points;

use super::records::HeaderCount;
use super::seekable::RecordTable;
use super::source::Source;
use super::{binary, records};
use crate::model::{LoadError, ModelBuilder};

/// Whether the file begins with `LASF` and has the major version 1.
pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"LASF") && source.head().get(24) == Some(&1)
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = Header::read(&mut source)?;
    if header.is_compressed {
        return read_compressed(source, &header, model);
    }
    if let Some(file) = &source.seekable {
        let table = RecordTable { start: header.points_start, size: header.record_size, count: header.count.0 };
        file.post_preview(table, model, |sample, count, model| read_records(sample, count, &header, model))?;
    }
    binary::skip_bytes(&mut source, header.points_start - header.length, "header")?;
    read_records(source.take(header.max_point_bytes()), header.count, &header, model)
}

fn read_records(
    reader: impl Read,
    count: HeaderCount,
    header: &Header,
    model: &mut ModelBuilder,
) -> Result<(), LoadError> {
    let mut points = Points::new(header, count, model);
    let found = records::visit_up_to(reader, count.max_records(), header.record_size, |record| points.add(record))?;
    count.check(found, model)?;
    points.finish(model)
}

#[cfg(feature = "laz")]
fn read_compressed(source: Source, header: &Header, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut points = Points::new(header, header.count, model);
    compressed::read(source, &mut points, model)?;
    points.finish(model)
}

#[cfg(not(feature = "laz"))]
fn read_compressed(_: Source, _: &Header, _: &mut ModelBuilder) -> Result<(), LoadError> {
    Err(super::left_out::needs("LAZ", "laz"))
}
