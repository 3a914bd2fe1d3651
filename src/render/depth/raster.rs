//! Filling a triangle's samples, in integers.

use wide::{CmpGt, i32x8};

use super::{Grid, LANES, Samples, lanes};
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS, Spot};

/// A triangle of no more subpixels across or down can be filled in 32 bits.
const SMALL: i32 = 24 * SUBPIXELS as i32;

/// Twice the signed area of the triangle from `a` to `b` to a position.
#[inline]
pub(super) fn twice_area(a: Spot, b: Spot, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}

/// Samples on an edge are filled from both sides, so a mesh has no cracks.
#[inline(always)]
pub(super) fn fill(grid: Grid, samples: &mut Samples, [a, b, c]: [Spot; 3], face: u32) {
    let reach = |[a, b, c]: [i32; 3]| (a.min(b).min(c), a.max(b).max(c));
    let covered = |(low, high): (i32, i32), start: i32, length: usize| {
        (
            ((low + SUBPIXELS as i32 - 1) >> SUBPIXEL_BITS).max(start),
            (high >> SUBPIXEL_BITS).min(start + length as i32 - 1),
        )
    };
    let (across, down) = (reach([a.x, b.x, c.x]), reach([a.y, b.y, c.y]));
    let (columns, rows) = (covered(across, grid.corner.x, grid.width), covered(down, grid.corner.y, grid.height));
    // Most triangles of a fine mesh fall between the samples, and end here.
    if (columns.0 > columns.1) | (rows.0 > rows.1) {
        return;
    }
    // Lanes past the end of a row would spill into the next, but only for a triangle that reaches there.
    let ends_inside = across.1 >> SUBPIXEL_BITS == columns.1;
    if ends_inside & ((across.1 - across.0).max(down.1 - down.0) <= SMALL) {
        fill_small(grid, samples, [a, b, c], face, columns, rows);
    } else {
        fill_large(grid, samples, [a, b, c], face, columns, rows);
    }
}

/// Whole lanes at a time and without a branch on any sample, as mispredictions are most of a small triangle's cost.
#[inline(always)]
fn fill_small(
    grid: Grid,
    samples: &mut Samples,
    [a, b, c]: [Spot; 3],
    face: u32,
    columns: (i32, i32),
    rows: (i32, i32),
) {
    const PIXEL: i32 = SUBPIXELS as i32;
    let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    let (sign, Some(per_area)) = (area.signum(), (1i64 << 48).checked_div(area.into())) else { return };
    let rises = [b, c].map(|corner| i64::from(corner.nearness - a.nearness));
    // The change in nearness over a subpixel, with 16 fraction bits.
    let slope = |[to_b, to_c]: [i32; 2]| {
        ((i128::from(rises[0] * i64::from(to_b) + rises[1] * i64::from(to_c)) * i128::from(per_area)) >> 32) as i64
    };
    let slopes = [slope([c.y - a.y, a.y - b.y]), slope([a.x - c.x, b.x - a.x])];
    // Outside a steep triangle these wrap, and inside it they come right again.
    let rise =
        |x: i32, y: i32| (slopes[0].wrapping_mul(x.into()).wrapping_add(slopes[1].wrapping_mul(y.into())) >> 16) as i32;
    let ramp = |first: i32, step: i32| {
        i32x8::new(std::array::from_fn(|lane| first.wrapping_add(step.wrapping_mul(lane as i32))))
    };

    let sides = [(b, c), (c, a), (a, b)].map(|(from, to)| (from, sign * (to.x - from.x), sign * (from.y - to.y)));
    let (mut column, y) = (columns.0, rows.0 * PIXEL);
    while column <= columns.1 {
        let x = column * PIXEL;
        let mut weights =
            sides.map(|(from, down, across)| ramp(down * (y - from.y) + across * (x - from.x), across * PIXEL));
        let mut nearness = ramp(a.nearness.wrapping_add(rise(x - a.x, y - a.y)), rise(PIXEL, 0));
        let mut at = (rows.0 - grid.corner.y) as usize * grid.width + (column - grid.corner.x) as usize;
        for _ in rows.0..=rows.1 {
            let (before, faces) = (lanes(&samples.nearness, at), lanes(&samples.faces, at));
            let wins = (weights[0] | weights[1] | weights[2]).cmp_gt(i32x8::splat(-1)) & nearness.cmp_gt(before);
            samples.nearness[at..at + LANES].copy_from_slice(wins.blend(nearness, before).as_array_ref());
            samples.faces[at..at + LANES].copy_from_slice(wins.blend(i32x8::splat(face as i32), faces).as_array_ref());
            weights = [0, 1, 2].map(|side| weights[side] + sides[side].1 * PIXEL);
            nearness += i32x8::splat(rise(0, PIXEL));
            at += grid.width;
        }
        column += LANES as i32;
    }
}

/// Each row is first cut down to the triangle.
#[inline(never)]
fn fill_large(
    grid: Grid,
    samples: &mut Samples,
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
        for (weight, step) in weights.into_iter().zip(across) {
            match step {
                1.. => first = first.max(-weight.div_euclid(step)),
                ..0 => last = last.min(weight.div_euclid(-step)),
                0 if weight < 0 => last = -1,
                0 => {}
            }
        }
        if first <= last {
            // In 30 fraction bits, at the row's two ends. Nearness is linear between them.
            let [from, to] = [first, last].map(|column| {
                let share = |corner: usize| ((weights[corner] + column * across[corner]) * per_area) >> 32;
                (i64::from(a.nearness) << 30) + share(1) * rises[0] + share(2) * rises[1]
            });
            let (row, step) = (start + first as usize..=start + last as usize, (to - from) / (last - first).max(1));
            for ((column, nearest), nearest_face) in
                (0..).zip(&mut samples.nearness[row.clone()]).zip(&mut samples.faces[row])
            {
                let nearness = ((from + column * step) >> 30) as i32;
                *nearest_face = if nearness > *nearest { face as i32 } else { *nearest_face };
                *nearest = nearness.max(*nearest);
            }
        }
        weights = [0, 1, 2].map(|corner| weights[corner] + down[corner]);
        start += grid.width;
    }
}
