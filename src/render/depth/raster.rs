//! Filling triangles' samples. They wait in a queue, so that eight can be set up at a time.

mod large;
mod small;

use small::Planes;

use super::{Grid, Region, Samples};
use crate::render::lanes::*;
use crate::render::lens::{SUBPIXEL_BITS, SUBPIXELS, Spot};

/// As many as a mask has bits.
const QUEUE: usize = 64;

/// A value for each triangle in the queue.
type Each = [i32; QUEUE];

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
    /// The x, y and nearness of each corner.
    queue: [[Each; 3]; 3],
    count: usize,
    /// The first and the last of the grid's columns, and of its rows, that each triangle spans.
    spans: [[Each; 2]; 2],
    planes: Planes,
    /// The same for all so far, lane by lane.
    covered: [[[i32; LANES]; 2]; 2],
}

/// Where eight triangles lie along one axis.
#[derive(Clone, Copy)]
struct Reach<S: Simd> {
    /// The second corner, the third, and the first sample: in subpixels from the first corner.
    b: Lanes<S>,
    c: Lanes<S>,
    sample: Lanes<S>,
    /// The first column or row, and how many more there are. That is negative if there is none.
    first: Lanes<S>,
    more: Lanes<S>,
    /// Whether it is short enough for 32 bits, and ends inside the grid, so that spare lanes fall outside it.
    is_short: Mask<S>,
}

impl<'a> Raster<'a> {
    pub fn new(grid: Grid, samples: &'a mut Samples, faces: &'a mut Vec<[Spot; 3]>) -> Self {
        Self {
            grid,
            samples,
            faces,
            queue: [[[0; QUEUE]; 3]; 3],
            count: 0,
            spans: [[[0; QUEUE]; 2]; 2],
            planes: Planes::EMPTY,
            covered: [[[i32::MAX; LANES], [-1; LANES]]; 2],
        }
    }

    /// Fills a triangle, now or by the [`finish`](Self::finish).
    #[inline(always)]
    pub fn fill(&mut self, corners: [Spot; 3]) {
        let at = self.count % QUEUE;
        for (corner, Spot { x, y, nearness }) in self.queue.iter_mut().zip(corners) {
            (corner[0][at], corner[1][at], corner[2][at]) = (x, y, nearness);
        }
        self.count = at + 1;
        if self.count == QUEUE {
            self.flush();
        }
    }

    /// Returns the samples that may have been filled.
    pub fn finish(mut self) -> Region {
        self.flush();
        let [columns, rows] = self.covered.map(|[firsts, lasts]| {
            let end = lasts.into_iter().fold(-1, i32::max) + 1;
            firsts.into_iter().fold(end, i32::min) as usize..end as usize
        });
        Region { columns, rows }
    }

    #[inline(never)]
    fn flush(&mut self) {
        vectorised!(simd => self.fill_queue(simd));
        self.count = 0;
    }

    #[inline(always)]
    fn fill_queue<S: Simd>(&mut self, simd: S) {
        let (mut small, mut large, mut narrow, mut low) = (0, 0, 0, 0);
        for first in (0..self.count.min(QUEUE)).step_by(LANES) {
            let (across, down) = (self.reach(simd, 0, first), self.reach(simd, 1, first));
            // Most triangles of a fine mesh fall between the samples.
            let spans_samples = (across.more | down.more).simd_ge(0).to_bitmask() & first_lanes(self.count - first);
            let [a, b, c] = &self.queue;
            let nearness = [load(simd, &a[2], first), load(simd, &b[2], first), load(simd, &c[2], first)];
            let (is_small, may_cover) = self.planes.set_up(first, across, down, nearness, self.grid.width);
            small |= (spans_samples & is_small & may_cover) << first;
            large |= (spans_samples & !is_small) << first;
            narrow |= across.more.simd_lt(4).to_bitmask() << first;
            low |= down.more.simd_lt(2).to_bitmask() << first;
        }
        // Those of one shape together, so that the processor can foresee the length of their loops.
        for alike in [narrow & low, narrow & !low, !narrow] {
            for at in SetBits(small & alike) {
                self.planes.fill(simd, at, self.faces.len() as i32, self.grid.width, self.samples);
                self.faces.push(self.corners(at));
            }
        }
        for at in SetBits(large) {
            let ([columns, rows], face) = (&self.spans, self.faces.len() as i32);
            let (columns, rows) = ((columns[0][at], columns[1][at]), (rows[0][at], rows[1][at]));
            large::fill(self.grid, self.samples, self.corners(at), face, columns, rows);
            self.faces.push(self.corners(at));
        }
    }

    #[inline(always)]
    fn reach<S: Simd>(&mut self, simd: S, axis: usize, at: usize) -> Reach<S> {
        let (start, length) = [(self.grid.corner.x, self.grid.width), (self.grid.corner.y, self.grid.height)][axis];
        let [a, b, c] = &self.queue;
        let (a, b, c) = (load(simd, &a[axis], at), load(simd, &b[axis], at), load(simd, &c[axis], at));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let first = (((low + (SUBPIXELS as i32 - 1)) >> SUBPIXEL_BITS) - start).max(0);
        let end = (high >> SUBPIXEL_BITS) - start;
        let last = end.min(length as i32 - 1);
        store(first, &mut self.spans[axis][0], at);
        store(last, &mut self.spans[axis][1], at);
        // Spare lanes hold earlier triangles, or zeros: they can only make it larger.
        let [lowest, highest] = &mut self.covered[axis];
        store(first.min(load(simd, lowest, 0)), lowest, 0);
        store(last.max(load(simd, highest, 0)), highest, 0);
        Reach {
            b: b - a,
            c: c - a,
            sample: ((first + start) << SUBPIXEL_BITS) - a,
            first,
            more: last - first,
            is_short: (high - low).simd_le(small::WIDEST) & end.simd_eq(last),
        }
    }

    #[inline(always)]
    fn corners(&self, at: usize) -> [Spot; 3] {
        let spot = |corner: &[Each; 3]| Spot { x: corner[0][at], y: corner[1][at], nearness: corner[2][at] };
        [spot(&self.queue[0]), spot(&self.queue[1]), spot(&self.queue[2])]
    }
}
