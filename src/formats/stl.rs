//! STL, text or binary. Normals and colours are passed over.

mod binary;
mod corners;

use std::io::Read;

pub(super) use binary::is_exactly_binary;
use corners::Corners;

use super::groups::Groups;
use super::scanner::Scanner;
use super::source::Source;
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

pub(super) fn fits_grammar(source: &Source) -> bool {
    let words = || source.opening().split_whitespace();
    let begins_well = words().next().is_some_and(|first| first.starts_with("solid") || first == "facet");
    begins_well && words().zip(words().skip(1)).any(|pair| pair == ("facet", "normal"))
        || binary::has_likely_facets(source)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    if is_binary(&source) { binary::read(source, model) } else { read_text(Scanner::new(source.decoded(), 1), model) }
}

/// Binary headers often begin with `solid` too, so that word says nothing.
fn is_binary(source: &Source) -> bool {
    let has_facet_as_text = ["facet", "vertex", "loop"].iter().all(|word| source.opening().contains(word));
    let count_is_not_text = source.head().get(binary::HEADER - 1).is_some_and(|&byte| byte >= 0x80);
    is_exactly_binary(source) || !has_facet_as_text && (count_is_not_text || source.opening().contains(|c| c < '\t'))
}

fn read_text(mut scanner: Scanner<impl Read>, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let (mut mesh, mut vertices, mut corners) = (MeshBuilder::new(), Corners::new(), Vec::new());
    let (mut in_solid, mut has_ended, mut solids) = (false, false, Groups::default());
    while scanner.find_word()? {
        if scanner.takes("facet")? {
            if has_ended && !scanner.takes("normal")? {
                scanner.rest_of_line();
                continue;
            }
            has_ended = false;
            corners.clear();
            read_facet(&mut scanner, |position| vertices.number(position).map(|number| corners.push(number)))?;
            mesh.add_polygon(&corners);
            mesh.check_size().map_err(|error| error.at(scanner.place()))?;
            continue;
        }
        // Only the start of the word counts: some writers leave out the space before the name.
        let word = scanner.peek().iter().take(8).map(u8::to_ascii_lowercase).collect::<Vec<_>>();
        in_solid = word.starts_with(b"solid");
        let is_end = word == b"endsolid" || word == b"end soli";
        has_ended = is_end || has_ended && !in_solid;
        if has_ended && !is_end {
            // Tools sign their work after the last solid.
            scanner.rest_of_line();
            continue;
        }
        if !in_solid && !is_end && !word.starts_with(b"color ") {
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
    mesh.positions = vertices.into_positions().into();
    model.metadata.cut_short = in_solid;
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
    while count < 3 || !takes_end(scanner, "endloop")? {
        scanner.expect("vertex")?;
        let mut next = || scanner.find_word().and_then(|_| scanner.coordinate_or_gap());
        corner([next()?, next()?, next()?])?;
        count += 1;
    }
    if takes_end(scanner, "endfacet")? { Ok(()) } else { Err(scanner.expected("`endfacet`")) }
}

/// Takes a keyword that begins with `end`, which some writers make two words of.
fn takes_end(scanner: &mut Scanner<impl Read>, keyword: &str) -> Result<bool, LoadError> {
    Ok(scanner.takes(keyword)? || scanner.takes("end")? && scanner.expect(&keyword["end".len()..]).map(|()| true)?)
}
