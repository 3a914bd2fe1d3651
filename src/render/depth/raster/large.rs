//! Fills a triangle of any size and slope, in 64 bits.

use crate::render::depth::grid::Grid;
use crate::render::depth::samples::Samples;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, ScreenVertex, twice_area};

/// Fills a triangle by scanlines. The three edge functions give the first and last column that it covers in each row,
/// and inverse depth is interpolated between them.
#[inline(never)]
pub(super) fn fill(grid: Grid, samples: &mut Samples, [a, b, c]: [ScreenVertex; 3], face: i32) {
    // This finds the first and last of the grid's columns, or rows, that lie within the range of three coordinates.
    let span = |[a, b, c]: [i32; 3], start: i32, length: usize| {
        let first = (a.min(b).min(c) + SUBPIXELS as i32 - 1) >> SUBPIXEL_BITS;
        ((first - start).max(0), ((a.max(b).max(c) >> SUBPIXEL_BITS) - start).min(length as i32 - 1))
    };
    let (first_column, last_column) = span([a.x, b.x, c.x], grid.corner.x, grid.width);
    let (first_row, last_row) = span([a.y, b.y, c.y], grid.corner.y, grid.height);
    let area = twice_area(a, b, c.x.into(), c.y.into());
    if area == 0 {
        return;
    }
    let (b, c) = if area < 0 { (c, b) } else { (b, c) };
    // Each corner's weight is the area that the sample makes with the opposite side.
    let sides = [(b, c), (c, a), (a, b)];
    let x = i64::from(grid.corner.x + first_column) * SUBPIXELS;
    let y = i64::from(grid.corner.y + first_row) * SUBPIXELS;
    let mut weights = sides.map(|(from, to)| twice_area(from, to, x, y));
    let across = sides.map(|(from, to)| i64::from(from.y - to.y) * SUBPIXELS);
    let down = sides.map(|(from, to)| i64::from(to.x - from.x) * SUBPIXELS);
    // A weight is at most the area, so its product with this fits in 64 bits. Shifted by 32, that is a 30-bit fraction.
    let inverse_area = (1 << 62) / area.abs();
    let deltas = [b, c].map(|corner| i64::from(corner.inverse_depth - a.inverse_depth));

    let mut start = first_row as usize * grid.width + first_column as usize;
    for _ in first_row..=last_row {
        let mut first = 0;
        let mut last = i64::from(last_column - first_column);
        for (weight, step) in weights.into_iter().zip(across) {
            match step {
                1.. => first = first.max(-weight.div_euclid(step)),
                ..0 => last = last.min(weight.div_euclid(-step)),
                0 if weight < 0 => last = -1,
                0 => {}
            }
        }
        if first <= last {
            // These are the inverse depths at the two ends of the row, with 30 fraction bits.
            let [from, to] = [first, last].map(|column| {
                let barycentric = |corner: usize| ((weights[corner] + column * across[corner]) * inverse_area) >> 32;
                (i64::from(a.inverse_depth) << 30) + barycentric(1) * deltas[0] + barycentric(2) * deltas[1]
            });
            let row = start + first as usize..=start + last as usize;
            let step = (to - from) / (last - first).max(1);
            for ((column, nearest), nearest_face) in
                (0..).zip(&mut samples.inverse_depth[row.clone()]).zip(&mut samples.faces[row])
            {
                let inverse_depth = ((from + column * step) >> 30) as i32;
                *nearest_face = if inverse_depth > *nearest { face } else { *nearest_face };
                *nearest = inverse_depth.max(*nearest);
            }
        }
        weights = [0, 1, 2].map(|corner| weights[corner] + down[corner]);
        start += grid.width;
    }
}
