//! Reads the `points3D` file of a COLMAP reconstruction, as text or binary.
//!
//! Each point has an identifier, a position, a colour, a reprojection error and a track of the images that show it.

use std::io::{BufRead, BufReader, Read};

use glam::DVec3;

use super::binary::{Scalar, decode_unsigned, read_bytes, skip_bytes};
use super::cloud::Cloud;
use super::fields::{self, Column};
use super::records::truncated_points;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MAX_CLOUD_POINTS, check_limit, coordinate_or_gap};
use crate::model::{LoadError, ModelBuilder};

/// The names in the comment at the top of a text file.
const COLUMN_NAMES: [&str; 8] = ["point3d_id", "x", "y", "z", "r", "g", "b", "error"];
const COUNT_BYTES: usize = 8;
/// The size of a binary point up to and including the length of its track.
const POINT_BYTES: usize = 51;
const TRACK_ELEMENT_BYTES: u64 = 8;
/// No point is seen in more images than this.
const MAX_PLAUSIBLE_TRACK: u64 = 1 << 20;
/// The size of a number other than zero. Bytes that are not a double nearly always fall outside this range.
const PLAUSIBLE_MAGNITUDES: std::ops::Range<f64> = 1e-30..1e15;

/// The numbers of one point: x, y, z, red, green, blue and the error.
type Point = [f64; 7];

pub(super) fn has_signature(source: &Source) -> bool {
    let lines = source.head_text().split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let names_the_columns = lines
        .map_while(|line| line.strip_prefix('#'))
        .any(|comment| comment.split(',').map(str::trim).take(COLUMN_NAMES.len()).eq(COLUMN_NAMES));
    // A user who chooses columns is treating the file as a table.
    names_the_columns
        && source.options.columns.is_none()
        && source.statements().next().is_none_or(|line| track_length(line).is_some())
}

/// Text without the comment is told from a table by its tracks, which differ in length.
pub(super) fn fits_grammar(source: &Source) -> bool {
    /// This many rows are ample to show a difference, and they end well within the bytes that were read ahead.
    const SAMPLED_ROWS: usize = 50;
    let lengths: Option<Vec<usize>> = source.statements().take(SAMPLED_ROWS).map(track_length).collect();
    let tracks_differ = lengths.is_some_and(|lengths| lengths.iter().any(|&length| length != lengths[0]));
    tracks_differ && source.options.columns.is_none() || is_plausible_binary(source.head())
}

/// Returns the length of the track in a line of text, or `None` if the line is not a point.
fn track_length(line: &str) -> Option<usize> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let [id, x, y, z, red, green, blue, error, track @ ..] = &words[..] else { return None };
    let is_point = [x, y, z, error].iter().all(|word| word.parse::<f64>().is_ok())
        && [red, green, blue].iter().all(|word| word.parse::<u8>().is_ok())
        && track.iter().chain([id]).all(|word| word.parse::<u64>().is_ok())
        && track.len().is_multiple_of(2);
    is_point.then_some(track.len() / 2)
}

/// Returns whether the first bytes of a file are a count and then nothing but plausible points.
fn is_plausible_binary(head: &[u8]) -> bool {
    let Some((count, mut rest)) = head.split_at_checked(COUNT_BYTES) else { return false };
    let count = decode_unsigned(count);
    if count == 0 || count > u32::MAX.into() {
        return false;
    }
    for index in 0..count {
        let Some((record, tail)) = rest.split_first_chunk() else { return index > 0 };
        let (point, track_length) = decode(record);
        let is_plausible = |number: &f64| *number == 0.0 || PLAUSIBLE_MAGNITUDES.contains(&number.abs());
        if !point.iter().all(is_plausible) || point == Point::default() || track_length > MAX_PLAUSIBLE_TRACK {
            return false;
        }
        rest = tail.get((track_length * TRACK_ELEMENT_BYTES) as usize..).unwrap_or_default();
    }
    rest.is_empty()
}

/// Returns a binary point and the length of its track.
fn decode(record: &[u8; POINT_BYTES]) -> (Point, u64) {
    let double = |offset: usize| f64::from_bits(decode_unsigned(&record[offset..offset + 8]));
    let byte = |offset: usize| f64::from(record[offset]);
    ([double(8), double(16), double(24), byte(32), byte(33), byte(34), double(35)], decode_unsigned(&record[43..]))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let column = |index, name: &str, scalar| Column { index, name: name.into(), scalar: Some(scalar) };
    let columns = [
        column(3, "red", Scalar::U8),
        column(4, "green", Scalar::U8),
        column(5, "blue", Scalar::U8),
        column(6, "ERROR", Scalar::F64),
    ];
    let mut cloud = Cloud::new(fields::declare(&columns), model);
    // The upper half of the count is zero, and text in any encoding that is read has no such run of zeros.
    if source.head().get(COUNT_BYTES / 2..COUNT_BYTES).is_some_and(|half| decode_unsigned(half) == 0) {
        read_binary(BufReader::new(source), &mut cloud)?;
        model.metadata.is_known_whole = true;
    } else {
        read_text(source.decoded(), &mut cloud)?;
    }
    cloud.finish(model)
}

fn add(point: Point, cloud: &mut Cloud) -> Result<(), LoadError> {
    let [x, y, z] = [0, 1, 2].map(|axis| coordinate_or_gap(point[axis]));
    cloud.add(DVec3::new(x?, y?, z?), |column| point[column])
}

fn read_binary(mut reader: impl BufRead, cloud: &mut Cloud) -> Result<(), LoadError> {
    let count = decode_unsigned(&read_bytes(&mut reader, COUNT_BYTES as u64, "header")?);
    check_limit(count, MAX_CLOUD_POINTS, "points in the header")?;
    cloud.plan_for(count);
    let mut record = [0; POINT_BYTES];
    for index in 0..count {
        reader.read_exact(&mut record).map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => truncated_points(index, count),
            _ => error.into(),
        })?;
        let (point, track_length) = decode(&record);
        skip_bytes(&mut reader, track_length.saturating_mul(TRACK_ELEMENT_BYTES), "points")?;
        add(point, cloud)?;
    }
    if !reader.fill_buf()?.is_empty() {
        return Err(LoadError::invalid(format!("the file goes on after the {count} points that it promises")));
    }
    Ok(())
}

fn read_text(reader: impl Read, cloud: &mut Cloud) -> Result<(), LoadError> {
    let mut scanner = Scanner::new(reader, 1);
    while scanner.next_line()? {
        if scanner.at_line_end() || scanner.peek().starts_with(b"#") {
            continue;
        }
        let _identifier = scanner.number()?;
        let mut point = Point::default();
        for number in &mut point {
            *number = scanner.number()?;
        }
        add(point, cloud).map_err(|error| error.at(scanner.location()))?;
    }
    Ok(())
}
