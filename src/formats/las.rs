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

use super::source::Source;
use super::{binary, records};
use crate::model::{LoadError, ModelBuilder};

/// Whether the file begins with `LASF` and has the major version 1.
pub(super) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"LASF") && source.head().get(24) == Some(&1)
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = Header::read(&mut source)?;
    let mut points = Points::new(&header, model);
    if header.is_compressed {
        #[cfg(feature = "laz")]
        compressed::read(source, &mut points, model)?;
        #[cfg(not(feature = "laz"))]
        return Err(super::left_out::needs("LAZ", "laz"));
    } else {
        binary::skip_bytes(&mut source, header.points_start - header.length, "header")?;
        let reader = source.take(header.max_point_bytes());
        let found = records::visit_up_to(reader, header.count.max_records(), header.record_size, |record| {
            points.add(record);
            Ok(())
        })?;
        header.count.check(found, model)?;
    }
    if points.positions.is_empty() && points.records > 0 {
        return Err(LoadError::invalid("every point is marked as withheld: there is nothing to draw"));
    }
    let values = points.recorder.finish(model);
    model.add_cloud(points.positions, values)
}
