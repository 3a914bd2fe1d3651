//! STL, text or binary. Normals and colours are passed over.

mod corners;

use std::io::{self, BufReader, Read};

use corners::Corners;

use super::groups::Groups;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::limits::{MOST_TRIANGLES, within};
use crate::model::{LoadError, Place};
use crate::model::{MeshBuilder, ModelBuilder};

const HEADER: usize = 84;
const FACET: usize = 50;

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    if is_binary(&source) { read_binary(source, model) } else { read_text(Scanner::new(source.decoded(), 1), model) }
}

fn claimed_facets(source: &Source) -> Option<u64> {
    Some(u32::from_le_bytes(*source.head().get(..HEADER)?.last_chunk()?).into())
}

pub(super) fn is_exactly_binary(source: &Source) -> bool {
    claimed_facets(source).is_some_and(|count| source.length == Some(HEADER as u64 + FACET as u64 * count))
}

/// Binary headers often begin with `solid` too, so that word says nothing.
fn is_binary(source: &Source) -> bool {
    let has_facet_as_text = ["facet", "vertex", "endloop"].iter().all(|word| source.opening().contains(word));
    let count_is_not_text = source.head().get(HEADER - 1).is_some_and(|&byte| byte >= 0x80);
    is_exactly_binary(source) || !has_facet_as_text && (count_is_not_text || source.opening().contains(|c| c < '\t'))
}

fn read_binary(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let cut_off =
        |cause: String, at: u64| LoadError::invalid(format!("the file is cut off: {cause}")).at(Place::Byte(at));
    let claimed = claimed_facets(&source);
    let claimed = claimed.ok_or_else(|| cut_off("a binary header has 84 bytes".into(), source.head().len() as u64))?;
    let room = source.length.map(|length| length.saturating_sub(HEADER as u64) / FACET as u64);
    // Writers that stream sometimes never come back to fill in the count.
    let count = if claimed == 0 { room.unwrap_or(0) } else { claimed };
    within(count, MOST_TRIANGLES, "triangles in the header").map_err(|error| error.at(Place::Byte(80)))?;
    let start = |facet: u64| HEADER as u64 + FACET as u64 * facet;
    let ends_after =
        |facets: u64| cut_off(format!("it has {facets} of the {count} triangles in its header"), start(facets));
    if let Some(room) = room.filter(|&room| room < count) {
        return Err(ends_after(room));
    }

    let mut reader = BufReader::with_capacity(1 << 16, source);
    reader.read_exact(&mut [0; HEADER])?;
    let (mut mesh, mut vertices) = (MeshBuilder::new(), Corners::new());
    for facet in 0..count {
        let mut bytes = [0; FACET];
        reader.read_exact(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => ends_after(facet),
            _ => error.into(),
        })?;
        let words = bytes.as_chunks::<4>().0;
        let mut number = |first: usize| {
            let position = [0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis]).into());
            vertices.number(position).map_err(|error| error.at(Place::Byte(start(facet))))
        };
        mesh.elements.polygon(&[number(3)?, number(6)?, number(9)?]);
    }
    mesh.positions = vertices.into_positions();
    model.add_file_mesh(mesh).map_err(|error| error.at(Place::Byte(80)))
}

fn read_text(mut scanner: Scanner<impl Read>, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let (mut mesh, mut vertices, mut corners) = (MeshBuilder::new(), Corners::new(), Vec::new());
    let (mut in_solid, mut solids) = (false, Groups::default());
    while scanner.find_word()? {
        if scanner.takes("facet")? {
            corners.clear();
            read_facet(&mut scanner, |position| vertices.number(position).map(|number| corners.push(number)))?;
            mesh.add_polygon(&corners);
            mesh.check_size().map_err(|error| error.at(scanner.place()))?;
            continue;
        }
        // Only the start of the word counts: some writers leave out the space before the name.
        let word = scanner.peek().iter().take(8).map(u8::to_ascii_lowercase).collect::<Vec<_>>();
        in_solid = word.starts_with(b"solid");
        if !in_solid && word != b"endsolid" && word != b"end soli" && !word.starts_with(b"color ") {
            return Err(scanner.expected("`solid`, `facet` or `endsolid`"));
        }
        // A name runs to the end of its line, unless the whole file is on that line.
        let mut words = Vec::new();
        scanner.skip(if in_solid { "solid".len() } else { 0 });
        while !scanner.at_line_end()
            && !scanner.peek().get(..12).is_some_and(|next| next.eq_ignore_ascii_case(b"facet normal"))
        {
            words.push(String::from_utf8_lossy(scanner.word()).into_owned());
        }
        if in_solid {
            let name = if words.is_empty() { format!("solid {}", model.parts.len() + 1) } else { words.join(" ") };
            solids.begin(name, None, &mut mesh, model)?;
        }
    }
    mesh.positions = vertices.into_positions();
    model.facts.cut_short = in_solid;
    model.add_file_mesh(mesh).map_err(|error| error.at(scanner.place()))
}

fn read_facet(
    scanner: &mut Scanner<impl Read>,
    mut corner: impl FnMut([f64; 3]) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    // The normal is not read as numbers, because writers spell NaN in many ways.
    for _ in 0..4 {
        if scanner.find_word()? && !matches!(scanner.peek()[0], b'o' | b'O') {
            scanner.word();
        }
    }
    if !scanner.takes("outerloop")? {
        scanner.expect("outer")?;
        scanner.expect("loop")?;
    }
    let mut count = 0;
    while count < 3 || !scanner.takes("endloop")? {
        scanner.expect("vertex")?;
        let mut next = || scanner.find_word().and_then(|_| scanner.coordinate());
        corner([next()?, next()?, next()?])?;
        count += 1;
    }
    scanner.expect("endfacet")
}
