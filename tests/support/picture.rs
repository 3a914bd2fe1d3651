//! Readers of the binary's pictures, written from the formats' own descriptions.

use std::collections::BTreeSet;

/// The lit dots or pixels, as (x, y).
pub type Dots = BTreeSet<(i32, i32)>;

/// Unicode numbers a Braille cell's dots down the left, down the right, and then along the bottom.
pub fn braille_dots(text: &str) -> Dots {
    const PLACES: [(i32, i32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let mut dots = Dots::new();
    for (row, line) in (0..).zip(text.lines()) {
        for (column, cell) in (0..).zip(line.chars()).filter(|cell| ('\u{2800}'..='\u{28ff}').contains(&cell.1)) {
            let lit = PLACES.iter().enumerate().filter(|(bit, _)| cell as u32 >> bit & 1 == 1);
            dots.extend(lit.map(|(_, (x, y))| (2 * column + x, 4 * row + y)));
        }
    }
    dots
}

/// The dots of each frame of `rows` lines.
pub fn braille_frames(text: &str, rows: usize) -> Vec<Dots> {
    text.lines().collect::<Vec<_>>().chunks(rows).map(|lines| braille_dots(&lines.join("\n"))).collect()
}

/// The bitplane of each 320x256 PBM frame.
pub fn planes(pbm: &[u8]) -> Vec<&[u8]> {
    const HEADER: &[u8] = b"P4\n320 256\n";
    pbm.chunks(HEADER.len() + 10_240).map(|frame| frame.strip_prefix(HEADER).expect("a PBM header")).collect()
}

pub fn plane_dots(plane: &[u8]) -> Dots {
    (0..320 * 256).filter(|&at| plane[at as usize / 8] << (at % 8) & 0x80 != 0).map(|at| (at % 320, at / 320)).collect()
}

/// Left, top, right and bottom, inclusive.
pub fn extent<'a>(dots: impl IntoIterator<Item = &'a (i32, i32)>) -> [i32; 4] {
    let nothing = [i32::MAX, i32::MAX, i32::MIN, i32::MIN];
    dots.into_iter().fold(nothing, |[l, t, r, b], &(x, y)| [l.min(x), t.min(y), r.max(x), b.max(y)])
}

/// A dot and the eight around it.
pub fn around((x, y): (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1))
}

/// The size of each group of dots that touch, if only at corners.
pub fn pieces(dots: &Dots) -> Vec<usize> {
    let (mut left, mut sizes) = (dots.clone(), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut open, before) = (vec![first], left.len());
        while let Some(dot) = open.pop() {
            open.extend(around(dot).filter(|neighbour| left.remove(neighbour)));
        }
        sizes.push(1 + before - left.len());
    }
    sizes
}

/// The lit dots and all that they shut in, for a walker who cannot step diagonally.
pub fn enclosed(dots: &Dots) -> Dots {
    let [left, top, right, bottom] = extent(dots);
    let mut inside: Dots = (left - 1..=right + 1).flat_map(|x| (top - 1..=bottom + 1).map(move |y| (x, y))).collect();
    let mut open = vec![(left - 1, top - 1)];
    while let Some((x, y)) = open.pop() {
        if !dots.contains(&(x, y)) && inside.remove(&(x, y)) {
            open.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    inside
}

/// The dots of `these` that are more than a dot from all of `those`.
pub fn strays(these: &Dots, those: &Dots) -> Dots {
    these.iter().copied().filter(|&dot| !around(dot).any(|near| those.contains(&near))).collect()
}
