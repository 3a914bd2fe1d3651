//! The lines that nearly all of a large file is made of, read without what came before them.

use glam::DVec3;

use super::Contents;
use crate::model::limits::coordinate_or_gap;

/// What some whole lines hold, unless one is out of the ordinary: faulty, continued, a name, or anything else.
pub(super) fn read(mut text: &[u8]) -> Option<Contents> {
    let (mut contents, mut corners) = (Contents::default(), Vec::new());
    while !text.is_empty() {
        contents.lines += 1;
        let rest = match text {
            [b'v', b' ', rest @ ..] => {
                let (x, rest) = coordinate(rest)?;
                let (y, rest) = coordinate(rest)?;
                let (z, rest) = coordinate(rest)?;
                contents.mesh.positions.push(DVec3::new(x, y, z));
                rest
            }
            [b'f', b' ', rest @ ..] => face(rest, &mut corners, &mut contents)?,
            [b'v', b'n' | b't', ..] | [b'#' | b's' | b'u' | b'\r' | b'\n', ..] => text,
            _ => return None,
        };
        text = next_line(rest)?;
    }
    Some(contents)
}

#[inline]
fn next_line(text: &[u8]) -> Option<&[u8]> {
    let end = if text.first() == Some(&b'\n') { 0 } else { memchr::memchr3(b'\n', b'\r', b'\\', text)? };
    match &text[end..] {
        [b'\n', next @ ..] | [b'\r', b'\n', next @ ..] => Some(next),
        _ => None,
    }
}

#[inline]
fn after_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

#[inline(always)]
fn coordinate(text: &[u8]) -> Option<(f64, &[u8])> {
    let text = after_blanks(text);
    let (number, length) = fast_float2::parse_partial(text).ok()?;
    (*text.get(length)? <= b' ').then_some((coordinate_or_gap(number).ok()?, &text[length..]))
}

#[inline]
fn face<'a>(mut text: &'a [u8], corners: &mut Vec<u32>, contents: &mut Contents) -> Option<&'a [u8]> {
    corners.clear();
    let mut highest = 0;
    loop {
        text = after_blanks(text);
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
    if contents.furthest.is_none_or(|furthest| highest > furthest.0) {
        contents.furthest = Some((highest, contents.lines));
    }
    contents.short_face = Some(None);
    contents.mesh.add_polygon(corners);
    (corners.len() >= 3).then_some(text)
}

/// A number of up to nine digits, which is zero if there are none.
#[inline(always)]
fn index(text: &[u8]) -> Option<(u32, &[u8])> {
    let mut number = 0u32;
    for (length, byte) in text.iter().enumerate().take(10) {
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
    use crate::model::ModelBuilder;

    const LINE: &str = "(v( {1,2}-?[0-9]{1,2}(\\.[0-9])?){3,4}|f( {1,2}[0-9]{1,2}(/1|//2)?){3,5}|vn 0 0 1|# a|s off|)\
        ( |\t|#|\\\\|x|/|-| 1e999| nan|\r){0,1}\r?\n";

    proptest! {
        #[test]
        fn what_it_reads_is_what_the_full_reader_does(line in LINE, before in "(v 1 2 3\n|f 4 5 6\n){0,2}") {
            let text = before + &line;
            if let Some(plain) = read(text.as_bytes()) {
                let full = Contents::default().and(text.as_bytes(), &mut ModelBuilder::new("")).unwrap();
                let [plain, full] = [plain, full].map(|Contents { mesh, lines, furthest, short_face, .. }| {
                    let furthest = furthest.filter(|furthest| furthest.0 > mesh.positions.len() as u64);
                    format!("{:?}", (Vec::from_iter(mesh.positions.iter()), mesh.elements.triangles, lines, furthest, short_face))
                });
                prop_assert_eq!(plain, full);
            }
        }
    }

    #[test]
    fn it_reads_what_exporters_write() {
        let contents = read(b"# a\r\nv  1 2 3 0.5\r\nvn 0 0 1\n\nusemtl b\ns 1\nf 1/1/1 2//2\t30 \r\n").unwrap();
        assert_eq!((contents.mesh.elements.triangles, contents.furthest), (vec![[0, 1, 29]], Some((30, 7))));
    }
}
