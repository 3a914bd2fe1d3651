//! The Point Cloud Library's PCD: text, binary or compressed. Fields other than x, y and z are passed over.

mod header;
mod lzf;

use std::io::{BufRead, BufReader, Read};

use glam::DVec3;
use header::{Encoding, Header};
use lzf::Lzf;

use super::binary::{self, unsigned};
use super::records;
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
        Encoding::Text => read_text(&header, Scanner::new(reader, header.lines + 1))?,
        Encoding::Binary => records::rows(reader, header.points, header.record_size(), header.fields()?)?,
        Encoding::Compressed => read_compressed(header, reader)?,
    };
    model.add_cloud(points)
}

fn read_text(header: &Header, mut scanner: Scanner<impl Read>) -> Result<Positions, LoadError> {
    let (axes, mut points) = (header.words()?, Positions::default());
    let needed = axes.into_iter().max().unwrap_or(0) + 1;
    for read in 0..header.points {
        if !(scanner.next_line()? && scanner.find_word()?) {
            return Err(records::cut_off(read, header.points).at(scanner.place()));
        }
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
    Ok(points)
}

fn read_compressed(mut header: Header, mut reader: impl BufRead) -> Result<Positions, LoadError> {
    let sizes = binary::bytes(&mut reader, 8, "points")?;
    let (packed, unpacked) = (unsigned(&sizes[..4]), unsigned(&sizes[4..]));
    // PCL leaves padding out of what it compresses, and other writers keep it.
    if unpacked != header.points * header.record_size() {
        header.drop_padding();
    }
    let (count, size) = (header.points, header.record_size());
    if unpacked != count * size {
        let cause = format!("the data unpacks to {unpacked} bytes, not to {count} points of {size} bytes");
        return Err(LoadError::invalid(cause));
    }
    records::columns(Lzf::new(reader.take(packed)), count, size, header.fields()?)
}
