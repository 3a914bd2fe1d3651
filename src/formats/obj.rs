//! Reads the vertices, vertex colours, faces, lines and points of a Wavefront OBJ file. Everything else is ignored,
//! including materials and free-form surfaces.

mod blocks;
mod contents;
mod fast_path;
mod parser;

use contents::LastFace;

use super::colors::{self, ColorTally, Content};
use super::source::Source;
use crate::model::{LoadError, Location, ModelBuilder};

/// Returns whether the file has a vertex, and begins with a keyword that may come before the vertices.
pub(super) fn fits_grammar(source: &Source) -> bool {
    const FIRST_KEYWORDS: [&str; 11] = ["v", "vn", "vt", "vp", "o", "g", "s", "f", "mtllib", "usemtl", "maplib"];
    let is_vertex = |line: &str| {
        let mut words = line.split_whitespace();
        words.next() == Some("v") && words.take(3).filter(|word| word.parse::<f64>().is_ok()).count() == 3
    };
    let first = source.statements().flat_map(str::split_whitespace).next();
    first.is_some_and(|word| FIRST_KEYWORDS.contains(&word)) && source.statements().any(is_vertex)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut contents = blocks::read(source.decoded(), model)?;
    let count = contents.mesh.positions.len();
    if let Some(reference) = contents.max_forward_reference
        && reference.index > count as u64
    {
        let cause = format!("index {} is out of range: the file has {count} vertices", reference.index);
        return Err(LoadError::invalid(cause).at(Location::Line(reference.line)));
    }
    if let Some(LastFace::TooFewCorners { line }) = contents.last_face {
        let cause = "the last face has fewer than 3 corners: the file is cut off";
        return Err(LoadError::invalid(cause).at(Location::Line(line)));
    }
    if contents.colors.is_present() {
        let elements = &contents.mesh.elements;
        let is_cloud = elements.triangles.is_empty() && elements.lines.is_empty();
        let values = contents.colors.into_values();
        let mut tally = ColorTally::default();
        tally.add_each(&values);
        if colors::list_field(model, &tally, if is_cloud { Content::Points } else { Content::FacesOrLines }) {
            contents.mesh.values = values;
        }
    }
    let last_line = Location::Line(contents.line_count.max(1));
    model.add_file_mesh(contents.mesh).map_err(|error| error.at(last_line))
}
