//! Geomview's OFF, as text or binary. Normals, colours and texture coordinates are passed over.

mod keyword;

use std::io::{BufRead, BufReader, Read};

use glam::DVec3;
use keyword::{Keyword, word_count};

use super::binary::{ByteOrder, Numbers, Scalar, cut_off_in};
use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MAX_CORNERS, MAX_TRIANGLES, MAX_VERTICES, check_limit, coordinate_or_gap};
use crate::model::{LoadError, Location, MeshBuilder, ModelBuilder};

const MAX_DIMENSIONS: u64 = 1000;

pub(super) fn has_signature(source: &Source) -> bool {
    Keyword::of(source).is_some_and(|keyword| keyword.is_before_data && keyword.is_in_capitals)
}

/// `Off 2024 05 17` may be the title of a table, so the extension comes first.
pub(super) fn fits_grammar(source: &Source) -> bool {
    Keyword::of(source).is_some_and(|keyword| keyword.is_before_data)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let keyword = Keyword::of(&source).unwrap_or_default();
    if keyword.is_binary {
        let (mut reader, mut line, mut offset) = (BufReader::new(source), Vec::new(), 0);
        while line.trim_ascii_start().first().is_none_or(|&first| first == b'#') {
            line.clear();
            offset += reader.by_ref().take(1 << 16).read_until(b'\n', &mut line)? as u64;
            if !line.ends_with(b"\n") {
                return Err(cut_off_in("header"));
            }
        }
        return read_body(&keyword, Numbers { reader, order: ByteOrder::Big, offset }, model);
    }
    let lines = source.opening().replace("\r\n", "\n").split(['\n', '\r']).map(word_count).collect();
    let mut text = Text { scanner: Scanner::new(source.decoded(), 1), opening_words: lines };
    text.find_word()?;
    let length =
        text.scanner.peek().iter().take(keyword.length).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    text.scanner.skip(length);
    read_body(&keyword, text, model)
}

fn read_body(keyword: &Keyword, mut values: impl Values, model: &mut ModelBuilder) -> Result<(), LoadError> {
    read_mesh(keyword, &mut values).and_then(|mesh| model.add_file_mesh(mesh)).map_err(|error| error.at(values.place()))
}

fn read_mesh(keyword: &Keyword, values: &mut impl Values) -> Result<MeshBuilder, LoadError> {
    let dimensions = if keyword.has_dimension { values.whole()? } else { 3 };
    check_limit(dimensions, MAX_DIMENSIONS, "dimensions")?;
    if dimensions == 0 {
        return Err(LoadError::invalid("the vertices have no dimensions"));
    }
    let (vertices, faces) = (values.whole()?, values.whole()?);
    check_limit(vertices, MAX_VERTICES, "vertices in the header")?;
    check_limit(faces, MAX_TRIANGLES, "faces in the header")?;
    let looks = [(keyword.has_normal, dimensions), (keyword.has_colour, 4), (keyword.has_texture, 2)];
    let looks = looks.iter().filter(|look| look.0).map(|look| look.1).sum();
    let by_line = values.begin_vertices(vertices, dimensions + u64::from(keyword.is_homogeneous), looks)?;
    let (mut mesh, mut corners) = (MeshBuilder::new(), Vec::new());
    for _ in 0..vertices {
        let mut position = DVec3::ZERO;
        for axis in 0..dimensions as usize {
            let value = coordinate_or_gap(values.real()?)?;
            if axis < 3 {
                position[axis] = value;
            }
        }
        mesh.positions.push(if keyword.is_homogeneous { position / values.real()? } else { position });
        if by_line { values.end_record()? } else { (0..looks).try_for_each(|_| values.real().map(drop))? }
    }
    for _ in 0..faces {
        let count = values.whole()?;
        check_limit(count, MAX_CORNERS, "corners in one face")?;
        corners.clear();
        for _ in 0..count {
            let index = values.whole()?;
            if index >= vertices {
                return Err(LoadError::no_such_vertex(index, vertices));
            }
            corners.push(index as u32);
        }
        mesh.add_polygon(&corners);
        mesh.check_size()?;
        values.end_record()?;
    }
    Ok(mesh)
}

trait Values {
    fn whole(&mut self) -> Result<u64, LoadError>;

    fn real(&mut self) -> Result<f64, LoadError>;

    /// Passes over the count of edges. Returns whether each vertex has a line to itself.
    fn begin_vertices(&mut self, count: u64, coordinates: u64, looks: u64) -> Result<bool, LoadError>;

    /// Passes over a colour.
    fn end_record(&mut self) -> Result<(), LoadError>;

    fn place(&self) -> Location;
}

struct Text<R> {
    scanner: Scanner<R>,
    /// How many words each of the first lines has.
    opening_words: Vec<u64>,
}

impl<R: Read> Text<R> {
    fn find_word(&mut self) -> Result<(), LoadError> {
        while self.scanner.find_word()? && self.scanner.peek()[0] == b'#' {
            self.scanner.rest_of_line();
        }
        Ok(())
    }
}

impl<R: Read> Values for Text<R> {
    fn whole(&mut self) -> Result<u64, LoadError> {
        let value = self.real()?;
        if value as u64 as f64 == value {
            return Ok(value as u64);
        }
        Err(LoadError::invalid(format!("expected a count or an index, found {value:?}")))
    }

    fn real(&mut self) -> Result<f64, LoadError> {
        self.find_word().and_then(|()| self.scanner.number())
    }

    /// The format is free, but writers add colours that the keyword does not promise, and leave out alpha.
    fn begin_vertices(&mut self, count: u64, coordinates: u64, looks: u64) -> Result<bool, LoadError> {
        if self.scanner.peek()[0].is_ascii_digit() {
            self.whole()?;
        }
        let Location::Line(line) = self.scanner.place() else { return Ok(false) };
        if !self.scanner.at_line_end() && self.scanner.peek()[0] != b'#' {
            return Ok(false);
        }
        // The last line of the opening may be a part of one.
        let known = self.opening_words.get(line as usize..self.opening_words.len() - 1).unwrap_or(&[]);
        let mut lines = known.iter().copied().filter(|&words| words > 0).peekable();
        let first = lines.peek().copied().unwrap_or(0);
        let mut vertex_lines = lines.by_ref().take(count as usize);
        if first == coordinates && count > 1 {
            // The keyword may promise what only the faces have. But normals on lines of their own look like vertices,
            // and then only the line after the last vertex tells them apart.
            let are_bare = vertex_lines.all(|words| words == coordinates);
            let ends_there = lines.next().map_or(!looks.is_multiple_of(coordinates), |words| words != coordinates);
            return Ok(looks > 0 && are_bare && ends_there);
        }
        let with_looks = coordinates + 1..=coordinates + looks;
        Ok(first > coordinates && vertex_lines.all(|words| words == first || with_looks.contains(&words)))
    }

    fn end_record(&mut self) -> Result<(), LoadError> {
        self.scanner.rest_of_line();
        Ok(())
    }

    fn place(&self) -> Location {
        self.scanner.place()
    }
}

/// Every number takes 32 bits.
impl<R: Read> Values for Numbers<R> {
    fn whole(&mut self) -> Result<u64, LoadError> {
        self.read(Scalar::U32).map(|value| value as u64)
    }

    fn real(&mut self) -> Result<f64, LoadError> {
        self.read(Scalar::F32)
    }

    fn begin_vertices(&mut self, _: u64, _: u64, _: u64) -> Result<bool, LoadError> {
        self.whole().map(|_| false)
    }

    fn end_record(&mut self) -> Result<(), LoadError> {
        let components = self.whole()?;
        check_limit(components, 4, "numbers in a colour")?;
        (0..components).try_for_each(|_| self.whole().map(drop))
    }

    fn place(&self) -> Location {
        Numbers::place(self)
    }
}
