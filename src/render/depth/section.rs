//! Collects the lines along which a section plane cuts the faces, and fills the caps that they enclose.
//!
//! Clipping cuts the triangles. The cut sides join into loops, which a scanline fill turns into caps, row by row as the
//! Amiga's blitter filled areas.

use super::grid::Grid;
use super::samples::Samples;
use crate::mesh::Closure;
use crate::render::geometry::clipping::{ClippedLine, crossing};
use crate::render::geometry::screen::{SUBPIXEL_BITS, SUBPIXELS, WideScreenVertex};

/// Room for this many lines and crossings is reserved at the first cut, so that a typical section does not allocate
/// again and a frame without a section allocates nothing.
const RESERVED_LINES: usize = 1 << 12;

/// The point where a cut line crosses a row of samples.
struct Crossing {
    row: i32,
    x: i64,
    inverse_depth: i64,
    /// This is 1 if the line runs down the screen, and -1 otherwise.
    winding: i32,
}

/// The lines that a section plane cuts in one depth pass.
#[derive(Default)]
pub(crate) struct SectionCuts {
    lines: Vec<[WideScreenVertex; 2]>,
    /// The crossings of the current mesh.
    crossings: Vec<Crossing>,
    /// The first point at which one of the current mesh's loops met the near plane.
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

    /// Adds the line along which the section cut one triangle.
    pub fn add(&mut self, grid: Grid, ClippedLine { ends, is_on_near_plane }: ClippedLine) {
        if self.lines.capacity() == 0 {
            self.lines.reserve(RESERVED_LINES);
            self.crossings.reserve(RESERVED_LINES);
        }
        self.lines.push(ends);
        self.add_crossings(grid, ends);
        // A loop that the near plane has opened is closed again by joining its loose ends to the anchor.
        for end in (0..2).filter(|&end| is_on_near_plane[end]) {
            let anchor = *self.anchor.get_or_insert(ends[end]);
            self.add_crossings(grid, if end == 0 { [anchor, ends[0]] } else { [ends[1], anchor] });
        }
    }

    fn add_crossings(&mut self, grid: Grid, [from, to]: [WideScreenVertex; 2]) {
        let first_row_from = |y: i64| {
            ((y + SUBPIXELS - 1) >> SUBPIXEL_BITS)
                .clamp(grid.corner.y.into(), i64::from(grid.corner.y) + grid.height as i64)
        };
        let (winding, top, bottom) = if from.0[1] < to.0[1] { (1, from, to) } else { (-1, to, from) };
        self.crossings.extend((first_row_from(top.0[1])..first_row_from(bottom.0[1])).map(|row| {
            let [x, _, inverse_depth] = crossing(top.0, bottom.0, 1, row * SUBPIXELS);
            Crossing { row: row as i32 - grid.corner.y, x, inverse_depth, winding }
        }));
    }

    /// Finishes a mesh by filling what its loops enclose. A consistently wound mesh uses the nonzero rule, so that
    /// overlapping shells form one solid. Other closed meshes use the even-odd rule, and open meshes get no cap.
    pub fn cap(&mut self, closure: Closure, grid: Grid, samples: &mut Samples) {
        let crossings = if closure == Closure::Open { &mut [][..] } else { &mut self.crossings };
        crossings.sort_unstable_by_key(|crossing| (crossing.row, crossing.x));
        let first_column_from =
            |x: i64| (((x + SUBPIXELS - 1) >> SUBPIXEL_BITS) - i64::from(grid.corner.x)).clamp(0, grid.width as i64);
        for row in crossings.chunk_by(|a, b| a.row == b.row) {
            let mut winding = 0;
            for (left, right) in row.iter().zip(&row[1..]) {
                winding += left.winding;
                let is_outside = if closure == Closure::Oriented { winding == 0 } else { winding % 2 == 0 };
                if is_outside {
                    continue;
                }
                for column in first_column_from(left.x)..first_column_from(right.x) {
                    let offset = i128::from((column + i64::from(grid.corner.x)) * SUBPIXELS - left.x);
                    let delta =
                        offset * i128::from(right.inverse_depth - left.inverse_depth) / i128::from(right.x - left.x);
                    samples.add_cap(
                        left.row as usize * grid.width + column as usize,
                        (left.inverse_depth + delta as i64) as i32,
                    );
                }
            }
        }
        self.crossings.clear();
        self.anchor = None;
    }
}
