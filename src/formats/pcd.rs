//! The Point Cloud Library's PCD: text, binary or compressed. Fields other than x, y and z are passed over.

mod header;
mod lzf;

use std::io::{BufRead, BufReader, Read};

use glam::DVec3;
use header::{Encoding, Header};
use lzf::Lzf;

use super::binary::{self, unsigned};
use super::records::{self, Found, HeaderCount};
use super::scanner::Scanner;
use super::source::Source;
use crate::mesh::Positions;
use crate::model::{LoadError, ModelBuilder};

pub(super) fn has_signature(source: &Source) -> bool {
    let lines = || source.statements().take(12).map(str::split_whitespace);
    let keys = || lines().filter_map(|mut words| words.next());
    let is_encoding = |word: &str| word.starts_with("ascii") || word.starts_with("binary");
    matches!(keys().next(), Some("version" | "fields" | "columns"))
        && keys().any(|key| key == "fields" || key == "columns")
        && lines().any(|mut words| words.next() == Some("data") && words.next().is_some_and(is_encoding))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut reader = BufReader::with_capacity(1 << 16, source.decoded());
    let header = Header::read(&mut reader)?;
    let points = match header.encoding {
        Encoding::Text => read_text(&header, Scanner::new(reader, header.lines + 1), model)?,
        Encoding::Binary => read_binary(&header, reader, model)?,
        Encoding::Compressed => read_compressed(header, reader, model)?,
    };
    model.add_cloud(points)
}

fn read_text(
    header: &Header,
    mut scanner: Scanner<impl Read>,
    model: &mut ModelBuilder,
) -> Result<Positions, LoadError> {
    let count = HeaderCount(header.points);
    let axes = header.words()?;
    let last_axis = axes.into_iter().max().unwrap_or(0);
    let mut points = Positions::default();
    let mut found = Found::whole(0);
    while found.records < count.max_records() && scanner.next_line()? && scanner.find_word()? {
        // A last line without its end may stop within a number. With no count, only a missing field can show a cut.
        let is_unended = scanner.is_on_unended_line();
        let needed = if is_unended && count.is_missing() { header.word_count() } else { last_axis + 1 };
        found.ends_mid_record = is_unended && !count.is_missing();
        found.records += 1;
        let mut point = DVec3::ZERO;
        for word in 0..needed {
            match axes.iter().position(|&axis| axis == word) {
                Some(axis) => point[axis] = scanner.coordinate_or_gap()?,
                None if scanner.word().is_empty() => return Err(scanner.expected("a number")),
                None => {}
            }
        }
        points.push(point);
    }
    count.check(found, model).map_err(|error| error.at(scanner.place()))?;
    Ok(points)
}

fn read_binary(header: &Header, reader: impl Read, model: &mut ModelBuilder) -> Result<Positions, LoadError> {
    let count = HeaderCount(header.points);
    let mut points = Positions::default();
    let found =
        records::add_rows_up_to(reader, count.max_records(), header.record_size(), header.fields()?, &mut points)?;
    // PCL pads its files with zeros, and those of an empty cloud are not points.
    if count.is_missing() && points.iter().all(|point| point == DVec3::ZERO) {
        return Ok(Positions::default());
    }
    count.check(found, model)?;
    Ok(points)
}

fn read_compressed(
    mut header: Header,
    mut reader: impl BufRead,
    model: &mut ModelBuilder,
) -> Result<Positions, LoadError> {
    let sizes = binary::bytes(&mut reader, 8, "points")?;
    let (packed, unpacked) = (unsigned(&sizes[..4]), unsigned(&sizes[4..]));
    // PCL leaves padding out of what it compresses, and other writers keep it.
    if unpacked != header.points * header.record_size() {
        header.drop_padding();
    }
    let fields = header.fields()?;
    let size = header.record_size();
    let count = HeaderCount(header.points);
    let records = unpacked / size;
    if !unpacked.is_multiple_of(size) || !count.is_missing() && records > header.points {
        let cause = format!("the data unpacks to {unpacked} bytes, not to {} points of {size} bytes", header.points);
        return Err(LoadError::invalid(cause));
    }
    count.check(Found::whole(records), model)?;
    records::columns(Lzf::new(reader.take(packed)), records, size, fields)
}
