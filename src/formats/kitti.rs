//! Reads a lidar scan as the KITTI data set stores it: x, y, z and intensity for each point, as little-endian floats
//! of 32 bits. There is no header, so a scan is recognised only by how plausible its numbers are.

use std::io::Read;
use std::ops::RangeInclusive;

use glam::Vec4;

use super::binary::{ByteOrder, Scalar};
use super::cloud::Cloud;
use super::fields::{self, Column};
use super::records::{self, Field, HeaderCount, RecordFormat};
use super::seekable::RecordTable;
use super::source::Source;
use crate::model::{LoadError, ModelBuilder};

pub(crate) const RECORD_BYTES: usize = 16;
/// Fewer points than this could look like a scan by chance.
const MIN_POINTS: usize = 8;
/// The size of any number but zero. No lidar on a vehicle reaches a kilometre, and integers that are misread as floats
/// are far below the lower end.
const MAGNITUDES: RangeInclusive<f32> = 1e-20..=1000.0;
/// KITTI's intensities end at 1, and those of the data sets that copy its format may end at 255.
const INTENSITIES: RangeInclusive<f32> = 0.0..=255.0;
/// Most of a scan is further from the sensor than this many metres, unlike normals, quaternions and skin weights.
const MIN_TYPICAL_DISTANCE: f32 = 1.01;

/// Returns whether the first bytes of a file are plausible as a scan.
pub(crate) fn is_plausible(head: &[u8]) -> bool {
    let numbers: Vec<f32> = head.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    // Some sensors write zeros or NaN for a beam that did not return.
    let has_returned = |point: &Vec4| *point != Vec4::ZERO && !point.is_nan();
    let points: Vec<Vec4> = numbers.as_chunks().0.iter().map(|&it| Vec4::from(it)).filter(has_returned).collect();
    let distant = points.iter().filter(|point| point.truncate().length() > MIN_TYPICAL_DISTANCE).count();
    // In a list of anything else, such as bare positions, every fourth number is like the others.
    let is_intensity_distinct =
        points.iter().all(|point| point.w <= 1.0) || points.iter().any(|point| point.min_element() < 0.0);
    points.len() >= MIN_POINTS
        && points
            .iter()
            .flat_map(|point| point.to_array())
            .all(|number| number == 0.0 || MAGNITUDES.contains(&number.abs()))
        && points.iter().all(|point| INTENSITIES.contains(&point.w))
        && 2 * distant > points.len()
        && is_intensity_distinct
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let size = RECORD_BYTES as u64;
    let count = source.length.unwrap_or(0) / size;
    if let Some(file) = &source.seekable {
        file.post_preview(RecordTable { start: 0, size, count }, model, |sample, count, model| {
            read_points(sample, count.0, model)
        })?;
    }
    read_points(source, count, model)
}

/// Reads to the end of the file. `expected_count` is 0 if the file's length is not known.
fn read_points(reader: impl Read, expected_count: u64, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let field = |column: u64| Field { offset: 4 * column, scalar: Scalar::F32, order: ByteOrder::Little };
    let format = RecordFormat { size: RECORD_BYTES as u64, axes: [0, 1, 2].map(field), columns: vec![field(3)] };
    let intensity = Column { index: 0, name: "intensity".into(), scalar: Some(Scalar::F32) };
    let mut cloud = Cloud::new(fields::declare(&[intensity]), model);
    cloud.plan_for(expected_count);
    let no_count = HeaderCount(0);
    no_count.check(records::add_rows(reader, no_count, &format, &mut cloud)?, model)?;
    cloud.finish(model)
}
