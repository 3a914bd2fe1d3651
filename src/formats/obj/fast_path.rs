//! Quickly parses the simple lines that make up nearly all of a large OBJ file.
//!
//! These lines do not depend on what came before them, so blocks of them can be parsed in parallel. For a million
//! triangles, this also takes half the CPU time of the full parser (0.11 s against 0.20 s), which saves a fifth of the
//! CPU time of `wirebird info`.

use glam::DVec3;

use super::contents::{Contents, LastFace};
use crate::formats::colors::ColorDemand;
use crate::model::limits::coordinate_or_gap;

/// Any number with this many decimal digits fits in a `u32`.
const MAX_INDEX_DIGITS: usize = 9;

/// Parses whole lines. Returns `None` if any of them needs the full parser, such as a malformed line, a continued line,
/// a relative index or a group name.
pub(super) fn parse(mut text: &[u8], demand: ColorDemand) -> Option<Contents> {
    let mut contents = Contents::new(demand);
    let mut corners = Vec::new();
    while !text.is_empty() {
        contents.line_count += 1;
        let rest = match text {
            [b'v', b' ', rest @ ..] => {
                let (x, rest) = coordinate(rest)?;
                let (y, rest) = coordinate(rest)?;
                let (z, rest) = coordinate(rest)?;
                contents.mesh.positions.push(DVec3::new(x, y, z));
                contents.read_color(rest);
                rest
            }
            [b'f', b' ', rest @ ..] => face(rest, &mut corners, &mut contents)?,
            // Normals, texture coordinates, comments, smoothing groups, `usemtl` and blank lines are ignored.
            [b'v', b'n' | b't', ..] | [b'#' | b's' | b'u' | b'\r' | b'\n', ..] => text,
            _ => return None,
        };
        text = next_line(rest)?;
    }
    Some(contents)
}

/// Returns the text after the current line, or `None` if the line has a backslash or does not end in LF or CRLF.
#[inline]
fn next_line(text: &[u8]) -> Option<&[u8]> {
    let end = if text.first() == Some(&b'\n') { 0 } else { memchr::memchr3(b'\n', b'\r', b'\\', text)? };
    match &text[end..] {
        [b'\n', next @ ..] | [b'\r', b'\n', next @ ..] => Some(next),
        _ => None,
    }
}

#[inline]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

/// Parses a coordinate, and returns it with the text that follows it.
#[inline(always)]
fn coordinate(text: &[u8]) -> Option<(f64, &[u8])> {
    let text = skip_blanks(text);
    let (number, length) = fast_float2::parse_partial(text).ok()?;
    (*text.get(length)? <= b' ').then_some((coordinate_or_gap(number).ok()?, &text[length..]))
}

/// Adds the face whose corners begin `text`, and returns the text from the line ending on.
#[inline]
fn face<'a>(mut text: &'a [u8], corners: &mut Vec<u32>, contents: &mut Contents) -> Option<&'a [u8]> {
    corners.clear();
    let mut highest = 0;
    loop {
        text = skip_blanks(text);
        if let [b'\r' | b'\n', ..] = text {
            break;
        }
        let (number, rest) = index(text)?;
        corners.push(number.checked_sub(1)?);
        highest = highest.max(number.into());
        text = match rest {
            [b'/', ..] => &rest[rest.iter().position(|byte| !matches!(byte, b'-'..=b'9'))?..],
            _ => rest,
        };
    }
    // The number of vertices in earlier blocks is unknown here, so any index may be a forward reference.
    contents.note_forward_reference(highest, contents.line_count);
    contents.last_face = Some(LastFace::Complete);
    contents.mesh.add_polygon(corners);
    (corners.len() >= 3).then_some(text)
}

/// Parses a vertex index, and returns it with the text that follows it. The index is zero if there are no digits.
#[inline(always)]
fn index(text: &[u8]) -> Option<(u32, &[u8])> {
    let mut number = 0u32;
    for (length, byte) in text.iter().enumerate().take(MAX_INDEX_DIGITS + 1) {
        match byte.wrapping_sub(b'0') {
            digit @ ..10 => number = number.wrapping_mul(10).wrapping_add(digit.into()),
            _ => return Some((number, &text[length..])),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formats::obj::contents::VertexReference;
    use crate::formats::obj::parser;
    use crate::model::ModelBuilder;
    use crate::test_support::seeded::seeded;

    /// Matches a typical line, optionally followed by something that the fast path may have to decline.
    const LINE: &str = "(v( {1,2}-?[0-9]{1,2}(\\.[0-9])?){3,4}|f( {1,2}[0-9]{1,2}(/1|//2)?){3,5}|vn 0 0 1|# a|s off|)\
        ( |\t|#|\\\\|x|/|-| 1e999| nan|\r){0,1}\r?\n";

    /// Formats what both parsers must agree on. It is compared as text so that NaN equals NaN.
    fn describe(contents: &Contents) -> String {
        let Contents { mesh, line_count, last_face, .. } = contents;
        let positions: Vec<_> = mesh.positions.iter().collect();
        let out_of_range = contents.max_forward_reference.filter(|reference| reference.index > positions.len() as u64);
        format!("{positions:?} {:?} {line_count} {out_of_range:?} {last_face:?}", mesh.elements.triangles)
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn it_agrees_with_the_full_parser(line in LINE, before in "(v 1 2 3\n|f 4 5 6\n){0,2}") {
            let text = before + &line;
            if let Some(fast) = parse(text.as_bytes(), ColorDemand::Presence) {
                let full = parser::parse(Contents::default(), text.as_bytes(), &mut ModelBuilder::new("")).unwrap();
                prop_assert_eq!(describe(&fast), describe(&full));
            }
        }
    }

    #[test]
    fn it_reads_what_exporters_write() {
        let contents =
            parse(b"# a\r\nv  1 2 3 0.5\r\nvn 0 0 1\n\nusemtl b\ns 1\nf 1/1/1 2//2\t30 \r\n", ColorDemand::Presence)
                .unwrap();
        assert_eq!(contents.mesh.elements.triangles, vec![[0, 1, 29]]);
        assert_eq!(contents.max_forward_reference, Some(VertexReference { index: 30, line: 7 }));
    }
}
