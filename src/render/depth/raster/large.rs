//! Filling a triangle of any size and slope, in 64 bits.

use crate::render::depth::grid::Grid;
use crate::render::depth::samples::Samples;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, ScreenVertex, twice_area};

/// Each row is first cut down to the triangle.
#[inline(never)]
pub(super) fn fill(grid: Grid, samples: &mut Samples, [a, b, c]: [ScreenVertex; 3], face: i32) {
    // The first and the last of the grid's columns, or rows, between some coordinates.
    let span = |[a, b, c]: [i32; 3], start: i32, length: usize| {
        let first = (a.min(b).min(c) + SUBPIXELS as i32 - 1) >> SUBPIXEL_BITS;
        ((first - start).max(0), ((a.max(b).max(c) >> SUBPIXEL_BITS) - start).min(length as i32 - 1))
    };
    let columns = span([a.x, b.x, c.x], grid.corner.x, grid.width);
    let rows = span([a.y, b.y, c.y], grid.corner.y, grid.height);
    let area = twice_area(a, b, c.x.into(), c.y.into());
    if area == 0 {
        return;
    }
    let (b, c) = if area < 0 { (c, b) } else { (b, c) };
    // Each corner's weight is the area that the sample makes with the opposite side.
    let sides = [(b, c), (c, a), (a, b)];
    let (x, y) = (i64::from(grid.corner.x + columns.0) * SUBPIXELS, i64::from(grid.corner.y + rows.0) * SUBPIXELS);
    let mut weights = sides.map(|(from, to)| twice_area(from, to, x, y));
    let across = sides.map(|(from, to)| i64::from(from.y - to.y) * SUBPIXELS);
    let down = sides.map(|(from, to)| i64::from(to.x - from.x) * SUBPIXELS);
    // A weight is at most the area, so weight times this fits; shifted, it is a 30-bit fraction.
    let per_area = (1 << 62) / area.abs();
    let rises = [b, c].map(|corner| i64::from(corner.inverse_depth - a.inverse_depth));

    let mut start = rows.0 as usize * grid.width + columns.0 as usize;
    for _ in rows.0..=rows.1 {
        let (mut first, mut last) = (0, i64::from(columns.1 - columns.0));
        for (weight, step) in weights.into_iter().zip(across) {
            match step {
                1.. => first = first.max(-weight.div_euclid(step)),
                ..0 => last = last.min(weight.div_euclid(-step)),
                0 if weight < 0 => last = -1,
                0 => {}
            }
        }
        if first <= last {
            // In 30 fraction bits, at the row's two ends. Inverse depth is linear between them.
            let [from, to] = [first, last].map(|column| {
                let share = |corner: usize| ((weights[corner] + column * across[corner]) * per_area) >> 32;
                (i64::from(a.inverse_depth) << 30) + share(1) * rises[0] + share(2) * rises[1]
            });
            let (row, step) = (start + first as usize..=start + last as usize, (to - from) / (last - first).max(1));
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
