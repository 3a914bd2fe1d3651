//! A section: the lines along which a plane cuts the faces, and the material that they enclose.
//!
//! The lens cuts the triangles. Their cut sides join into loops, which are filled row by row as the blitter filled areas.

use super::grid::Grid;
use super::samples::Samples;
use crate::mesh::Closure;
use crate::render::geometry::clipping::crossing;
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, WideScreenVertex};

/// Where a cut line passes a row of samples.
struct Crossing {
    row: i32,
    x: i64,
    inverse_depth: i64,
    /// 1 if it runs down the screen, and else -1.
    winding: i32,
}

#[derive(Default)]
pub(crate) struct SectionCuts {
    lines: Vec<[WideScreenVertex; 2]>,
    /// Those of the present mesh.
    crossings: Vec<Crossing>,
    /// Where one of its loops first went behind the eye.
    anchor: Option<WideScreenVertex>,
}

impl SectionCuts {
    /// The lines along which the plane cut faces in the last depth pass.
    pub fn lines(&self) -> &[[WideScreenVertex; 2]] {
        &self.lines
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }

    /// `were_cut` says which of its ends are on the near plane.
    pub fn add(&mut self, grid: Grid, (ends, were_cut): ([WideScreenVertex; 2], [bool; 2])) {
        if self.lines.capacity() == 0 {
            self.lines.reserve(1 << 12);
            self.crossings.reserve(1 << 12);
        }
        self.lines.push(ends);
        self.add_crossings(grid, ends);
        // A loop is closed along the near plane.
        for end in (0..2).filter(|&end| were_cut[end]) {
            let anchor = *self.anchor.get_or_insert(ends[end]);
            self.add_crossings(grid, if end == 0 { [anchor, ends[0]] } else { [ends[1], anchor] });
        }
    }

    fn add_crossings(&mut self, grid: Grid, [from, to]: [WideScreenVertex; 2]) {
        let row_from = |y: i64| {
            ((y + SUBPIXELS - 1) >> SUBPIXEL_BITS)
                .clamp(grid.corner.y.into(), i64::from(grid.corner.y) + grid.height as i64)
        };
        let (winding, top, bottom) = if from.0[1] < to.0[1] { (1, from, to) } else { (-1, to, from) };
        self.crossings.extend((row_from(top.0[1])..row_from(bottom.0[1])).map(|row| {
            let [x, _, inverse_depth] = crossing(top.0, bottom.0, 1, row * SUBPIXELS);
            Crossing { row: row as i32 - grid.corner.y, x, inverse_depth, winding }
        }));
    }

    /// Ends a mesh, and fills what its loops enclose. Shells that overlap are one material, if the winding tells.
    pub fn cap(&mut self, closure: Closure, grid: Grid, samples: &mut Samples) {
        let crossings = if closure == Closure::Open { &mut [][..] } else { &mut self.crossings };
        crossings.sort_unstable_by_key(|crossing| (crossing.row, crossing.x));
        let column_from =
            |x: i64| (((x + SUBPIXELS - 1) >> SUBPIXEL_BITS) - i64::from(grid.corner.x)).clamp(0, grid.width as i64);
        for row in crossings.chunk_by(|a, b| a.row == b.row) {
            let mut winding = 0;
            for (left, right) in row.iter().zip(&row[1..]) {
                winding += left.winding;
                if if closure == Closure::Wound { winding == 0 } else { winding % 2 == 0 } {
                    continue;
                }
                for column in column_from(left.x)..column_from(right.x) {
                    let along = i128::from((column + i64::from(grid.corner.x)) * SUBPIXELS - left.x);
                    let rise =
                        along * i128::from(right.inverse_depth - left.inverse_depth) / i128::from(right.x - left.x);
                    samples.add_cap(
                        left.row as usize * grid.width + column as usize,
                        (left.inverse_depth + rise as i64) as i32,
                    );
                }
            }
        }
        self.crossings.clear();
        self.anchor = None;
    }
}
