//! Reads the Point Cloud Library's PCD format, as text, binary or compressed.

mod header;
mod lzf;

use std::io::{BufRead, BufReader, Read};

use glam::DVec3;
use header::{Encoding, Header};
use lzf::LzfDecoder;

use super::binary::{self, decode_unsigned};
use super::cloud::Cloud;
use super::records::{self, HeaderCount, RecordsRead};
use super::scanner::Scanner;
use super::seekable::RecordTable;
use super::source::Source;
use crate::model::{LoadError, ModelBuilder};

/// A header has ten entries, so this many lines are enough to find its `DATA` line.
const MAX_SIGNATURE_LINES: usize = 12;
/// The size of the read buffer, which trades memory against the number of reads.
const BUFFER_BYTES: usize = 1 << 16;

/// Whether the file begins with a PCD header. The format has no magic number, so its keywords are checked.
pub(super) fn has_signature(source: &Source) -> bool {
    let lines = || source.statements().take(MAX_SIGNATURE_LINES).map(str::split_whitespace);
    let keys = || lines().filter_map(|mut words| words.next());
    let is_encoding = |word: &str| word.starts_with("ascii") || word.starts_with("binary");
    matches!(keys().next(), Some("version" | "fields" | "columns"))
        && keys().any(|key| key == "fields" || key == "columns")
        && lines().any(|mut words| words.next() == Some("data") && words.next().is_some_and(is_encoding))
}

pub(super) fn read(mut source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let seekable = source.take_seekable_as_decoded();
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source.decoded());
    let header = Header::read(&mut reader)?;
    model.is_organised_cloud = header.is_organised;
    model.viewpoint = header.viewpoint;
    match header.encoding {
        Encoding::Text => read_text(&header, Scanner::new(reader, header.lines + 1), model),
        Encoding::Binary => {
            if let Some(file) = seekable {
                let table = RecordTable { start: header.bytes, size: header.record_size(), count: header.points };
                file.post_preview(table, model, |sample, count, model| read_binary(&header, sample, count, model))?;
            }
            read_binary(&header, reader, HeaderCount(header.points), model)
        }
        Encoding::Compressed => read_compressed(header, reader, model),
    }
}

fn read_text(header: &Header, mut scanner: Scanner<impl Read>, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut cloud = Cloud::new(header.declarations(), model);
    cloud.plan_for(header.points);
    let count = HeaderCount(header.points);
    let axes = header.axis_word_indices()?;
    let last_axis = axes.into_iter().max().unwrap_or(0);
    let words = header.column_words();
    let columns = cloud.recorder().columns();
    let last_word = columns.last().map_or(0, |&column| words[column].index);
    let mut numbers = vec![f64::NAN; words.len()];
    let mut found = RecordsRead::whole(0);
    while found.records < count.max_records() && scanner.next_line()? && scanner.find_word()? {
        // A last line with no line ending may have been cut off within a number. If the header has no count, only a
        // missing field can reveal that, so every field is required.
        let is_unterminated = scanner.is_on_unterminated_line();
        let needed = if is_unterminated && count.is_missing() { header.word_count() } else { last_axis + 1 };
        found.ends_mid_record = is_unterminated && !count.is_missing();
        found.records += 1;
        let mut point = DVec3::ZERO;
        let mut columns = columns.iter().peekable();
        for word in 0..needed.max(last_word + 1) {
            if let Some(axis) = axes.iter().position(|&axis| axis == word) {
                point[axis] = scanner.coordinate_or_gap()?;
                continue;
            }
            let text = scanner.word();
            if let Some(&column) = columns.next_if(|&&column| words[column].index == word) {
                numbers[column] = parse_value(text, words[column].is_packed_float);
            }
            if text.is_empty() && word < needed {
                return Err(scanner.expected("a number"));
            }
        }
        cloud.add(point, |column| numbers[column])?;
    }
    count.check(found, model).map_err(|error| error.at(scanner.location()))?;
    cloud.finish(model)
}

/// Parses the value of a field, which is NaN unless it is a number.
fn parse_value(text: &[u8], is_packed_float: bool) -> f64 {
    // Some writers declare a packed colour as a float, but print the integer that has its bits.
    if is_packed_float && !text.iter().all(u8::is_ascii_digit) {
        let float = fast_float2::parse::<f32, _>(text).ok().filter(|float| !float.is_nan());
        return float.map_or(f64::NAN, |float| float.to_bits().into());
    }
    fast_float2::parse(text).unwrap_or(f64::NAN)
}

fn read_binary(
    header: &Header,
    reader: impl Read,
    count: HeaderCount,
    model: &mut ModelBuilder,
) -> Result<(), LoadError> {
    let mut cloud = Cloud::new(header.declarations(), model);
    let found = records::add_rows(reader, count, &header.record_format()?, &mut cloud)?;
    // PCL pads its files with zeros, and those of an empty cloud are not points.
    if count.is_missing() && cloud.extent().with(DVec3::ZERO).size() == DVec3::ZERO {
        cloud.clear();
    } else {
        count.check(found, model)?;
    }
    cloud.finish(model)
}

/// Reads `binary_compressed` data, which is two sizes and then an LZF stream that holds one field after another.
fn read_compressed(mut header: Header, mut reader: impl BufRead, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut cloud = Cloud::new(header.declarations(), model);
    let sizes = binary::read_bytes(&mut reader, 8, "points")?;
    let compressed_size = decode_unsigned(&sizes[..4]);
    let decompressed_size = decode_unsigned(&sizes[4..]);
    // PCL leaves padding out of what it compresses, and other writers keep it.
    if decompressed_size != header.points * header.record_size() {
        header.drop_padding();
    }
    let format = header.record_format()?;
    let size = header.record_size();
    let count = HeaderCount(header.points);
    let records = decompressed_size / size;
    if !decompressed_size.is_multiple_of(size) || !count.is_missing() && records > header.points {
        let cause =
            format!("the data unpacks to {decompressed_size} bytes, not to {} points of {size} bytes", header.points);
        return Err(LoadError::invalid(cause));
    }
    count.check(RecordsRead::whole(records), model)?;
    records::read_columns(LzfDecoder::new(reader.take(compressed_size)), records, &format, &mut cloud)?;
    cloud.finish(model)
}
