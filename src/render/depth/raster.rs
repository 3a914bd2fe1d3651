//! Filling a triangle's samples, in integers.

mod small;

use small::Small;

use super::{Grid, Samples};
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS, Spot};

/// Small triangles are filled this many at a time, so that no filling waits for the division that set it up.
const BATCH: usize = 32;

/// The first and the last of some columns or rows.
type Span = (i32, i32);

/// Twice the signed area of the triangle from `a` to `b` to a position.
#[inline]
pub(super) fn twice_area(a: Spot, b: Spot, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}

/// Samples on an edge are filled from both sides, so a mesh has no cracks.
pub(super) struct Raster<'a> {
    grid: Grid,
    pub samples: &'a mut Samples,
    faces: &'a mut Vec<[Spot; 3]>,
    waiting: [Small; BATCH],
    count: usize,
}

impl<'a> Raster<'a> {
    pub fn new(grid: Grid, samples: &'a mut Samples, faces: &'a mut Vec<[Spot; 3]>) -> Self {
        Self { grid, samples, faces, waiting: [Small::default(); BATCH], count: 0 }
    }

    /// Fills a triangle, now or by the next [`flush`](Self::flush).
    #[inline(always)]
    pub fn fill(&mut self, corners @ [a, b, c]: [Spot; 3]) {
        let grid = self.grid;
        let reach = |[a, b, c]: [i32; 3]| (a.min(b).min(c), a.max(b).max(c));
        let covered = |(low, high): (i32, i32), start: i32, length: usize| {
            let first = (low + SUBPIXELS as i32 - 1) >> SUBPIXEL_BITS;
            (first.max(start), (high >> SUBPIXEL_BITS).min(start + length as i32 - 1))
        };
        let (across, down) = (reach([a.x, b.x, c.x]), reach([a.y, b.y, c.y]));
        let (columns, rows) = (covered(across, grid.corner.x, grid.width), covered(down, grid.corner.y, grid.height));
        // Most triangles of a fine mesh fall between the samples, and end here.
        if (columns.0 > columns.1) | (rows.0 > rows.1) {
            return;
        }
        let face = self.faces.len() as u32;
        self.faces.push(corners);
        // Lanes past the end of a row would spill into the next, but only for a triangle that reaches there.
        let ends_inside = across.1 >> SUBPIXEL_BITS == columns.1;
        if !ends_inside | ((across.1 - across.0).max(down.1 - down.0) > Small::WIDEST) {
            fill_large(grid, self.samples, corners, face, columns, rows);
        } else if let Some(small) = Small::new(grid, corners, face, columns, rows) {
            self.waiting[self.count] = small;
            self.count += 1;
            if self.count == BATCH {
                self.flush();
            }
        }
    }

    #[inline(never)]
    pub fn flush(&mut self) {
        let count = std::mem::take(&mut self.count);
        self.waiting[..count].iter().for_each(|small| small.fill(self.grid.width, self.samples));
    }
}

/// Each row is first cut down to the triangle.
#[inline(never)]
fn fill_large(grid: Grid, samples: &mut Samples, [a, b, c]: [Spot; 3], face: u32, columns: Span, rows: Span) {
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
