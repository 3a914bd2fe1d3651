//! Filling a triangle's samples, in integers.

use super::{Grid, Sample};
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS, Spot};

/// Rows wider than this are first cut down to the triangle, which takes three divisions.
const WIDE: i32 = 12;

/// Twice the signed area of the triangle from `a` to `b` to a position.
#[inline]
pub(super) fn twice_area(a: Spot, b: Spot, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}

/// Samples on an edge are filled from both sides, so a mesh has no cracks.
#[inline]
pub(super) fn fill(grid: Grid, samples: &mut [Sample], [a, b, c]: [Spot; 3], face: u32) {
    let covered = |values: [i32; 3], start: i32, length: usize| {
        let (low, high) = (values[0].min(values[1]).min(values[2]), values[0].max(values[1]).max(values[2]));
        (
            ((low + SUBPIXELS as i32 - 1) >> SUBPIXEL_BITS).max(start),
            (high >> SUBPIXEL_BITS).min(start + length as i32 - 1),
        )
    };
    let columns = covered([a.x, b.x, c.x], grid.corner.x, grid.width);
    let rows = covered([a.y, b.y, c.y], grid.corner.y, grid.height);
    // Most triangles of a fine mesh fall between the samples, and end here.
    if (columns.0 <= columns.1) & (rows.0 <= rows.1) {
        fill_within(grid, samples, [a, b, c], face, columns, rows);
    }
}

#[inline]
fn fill_within(
    grid: Grid,
    samples: &mut [Sample],
    [a, b, c]: [Spot; 3],
    face: u32,
    columns: (i32, i32),
    rows: (i32, i32),
) {
    let area = twice_area(a, b, c.x.into(), c.y.into());
    if area == 0 {
        return;
    }
    let (b, c) = if area < 0 { (c, b) } else { (b, c) };
    // Each corner's weight is the area that the sample makes with the opposite side.
    let sides = [(b, c), (c, a), (a, b)];
    let mut weights =
        sides.map(|(from, to)| twice_area(from, to, i64::from(columns.0) * SUBPIXELS, i64::from(rows.0) * SUBPIXELS));
    let across = sides.map(|(from, to)| i64::from(from.y - to.y) * SUBPIXELS);
    let down = sides.map(|(from, to)| i64::from(to.x - from.x) * SUBPIXELS);
    // A weight is at most the area, so weight times this fits; shifted, it is a 30-bit fraction.
    let per_area = (1 << 62) / area.abs();
    let rises = [b, c].map(|corner| i64::from(corner.nearness - a.nearness));

    let mut start = (rows.0 - grid.corner.y) as usize * grid.width + (columns.0 - grid.corner.x) as usize;
    for _ in rows.0..=rows.1 {
        let (mut first, mut last) = (0, i64::from(columns.1 - columns.0));
        if columns.1 - columns.0 > WIDE {
            for (weight, step) in weights.into_iter().zip(across) {
                match step {
                    1.. => first = first.max(-weight / step),
                    ..0 => last = last.min(weight / -step),
                    0 => {}
                }
            }
        }
        if first <= last {
            let mut here = [0, 1, 2].map(|corner| weights[corner] + first * across[corner]);
            for sample in &mut samples[start + first as usize..=start + last as usize] {
                if here[0] | here[1] | here[2] >= 0 {
                    let rise = ((here[1] * per_area) >> 32) * rises[0] + ((here[2] * per_area) >> 32) * rises[1];
                    *sample = Sample::new(i64::from(a.nearness) + (rise >> 30), face).max(*sample);
                }
                here = [0, 1, 2].map(|corner| here[corner] + across[corner]);
            }
        }
        weights = [0, 1, 2].map(|corner| weights[corner] + down[corner]);
        start += grid.width;
    }
}
