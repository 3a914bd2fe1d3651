//! Reads ASCII STL, including the departures from the format that real exporters make.

use std::io::Read;

use super::vertex_cache::VertexCache;
use crate::formats::groups::Groups;
use crate::formats::scanner::Scanner;
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

/// The position of the reader relative to the `solid` and `endsolid` lines.
#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No solid is open. Facets are accepted here too.
    Outside,
    InSolid,
    /// An `endsolid` was the last keyword. Unknown lines are skipped here, because some tools append a signature.
    AfterSolid,
}

pub(super) fn read(mut scanner: Scanner<impl Read>, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut mesh = MeshBuilder::new();
    let mut vertices = VertexCache::new();
    let mut corners = Vec::new();
    let mut solids = Groups::default();
    let mut state = State::Outside;
    while scanner.find_word()? {
        if scanner.accept("facet")? {
            if state == State::AfterSolid {
                if !scanner.accept("normal")? {
                    scanner.rest_of_line();
                    continue;
                }
                state = State::Outside;
            }
            read_facet(&mut scanner, &mut vertices, &mut corners)?;
            mesh.add_polygon(&corners);
            mesh.check_size().map_err(|error| error.at(scanner.location()))?;
            continue;
        }
        // Only the start of the word is compared, because some writers omit the space before the name.
        let start: Vec<_> = scanner.peek().iter().take("endsolid".len()).map(u8::to_ascii_lowercase).collect();
        if start.starts_with(b"solid") {
            state = State::InSolid;
            scanner.skip("solid".len());
            let words = read_name(&mut scanner);
            let name = if words.is_empty() { format!("solid {}", model.parts.len() + 1) } else { words.join(" ") };
            solids.begin(name, None, &mut mesh, model)?;
        } else if start == b"endsolid" || start == b"end soli" {
            state = State::AfterSolid;
            read_name(&mut scanner);
        } else if state == State::AfterSolid {
            scanner.rest_of_line();
        } else if start.starts_with(b"color ") {
            state = State::Outside;
            read_name(&mut scanner);
        } else {
            return Err(scanner.expected("`solid`, `facet` or `endsolid`"));
        }
    }
    mesh.positions = vertices.into_positions().into();
    model.metadata.cut_short = state == State::InSolid;
    model.add_file_mesh(mesh).map_err(|error| error.at(scanner.location()))
}

/// Consumes the words up to the end of the line, or up to the next facet if the whole file is on one line.
fn read_name(scanner: &mut Scanner<impl Read>) -> Vec<String> {
    const FACET_START: &[u8] = b"facet normal";
    let is_facet =
        |text: &[u8]| text.get(..FACET_START.len()).is_some_and(|next| next.eq_ignore_ascii_case(FACET_START));
    let mut words = Vec::new();
    while !scanner.at_line_end() && !is_facet(scanner.peek()) {
        words.push(String::from_utf8_lossy(scanner.word()).into_owned());
    }
    words
}

/// Reads what follows the keyword `facet`, and replaces `corners` with the indices of the facet's vertices.
fn read_facet(
    scanner: &mut Scanner<impl Read>,
    vertices: &mut VertexCache,
    corners: &mut Vec<u32>,
) -> Result<(), LoadError> {
    // Skip `normal` and its three components, stopping early at `outer`. The components are not parsed, because
    // writers spell NaN in many ways.
    for _ in 0..4 {
        if scanner.find_word()? && !matches!(scanner.peek()[0], b'o' | b'O') {
            scanner.word();
        }
    }
    if !scanner.accept("outerloop")? {
        scanner.expect("outer")?;
        scanner.expect("loop")?;
    }
    corners.clear();
    while corners.len() < 3 || !accept_end(scanner, "endloop")? {
        scanner.expect("vertex")?;
        let mut coordinate = || scanner.find_word().and_then(|_| scanner.coordinate_or_gap());
        let position = [coordinate()?, coordinate()?, coordinate()?];
        corners.push(vertices.index_of(position)?);
    }
    if accept_end(scanner, "endfacet")? { Ok(()) } else { Err(scanner.expected("`endfacet`")) }
}

/// Consumes a keyword that begins with `end`, which some writers split into two words. Returns whether it was there.
fn accept_end(scanner: &mut Scanner<impl Read>, keyword: &str) -> Result<bool, LoadError> {
    if scanner.accept(keyword)? {
        return Ok(true);
    }
    if !scanner.accept("end")? {
        return Ok(false);
    }
    scanner.expect(&keyword["end".len()..])?;
    Ok(true)
}
