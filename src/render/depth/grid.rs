//! Where the depth buffer's samples lie.

use std::ops::Range;

use crate::amiga::Pixel;
use crate::render::geometry::screen::SUBPIXEL_BITS;

/// Faces are drawn this many pixels beyond the window, so that its edge is not taken for the model's.
pub(crate) const MARGIN: i32 = 3;

/// Samples on the screen, row after row.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Grid {
    pub corner: Pixel,
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// The index of the sample above and to the left of a position, if it has a neighbour on the other two sides.
    #[inline]
    pub fn cell_at(self, x: i64, y: i64) -> Option<usize> {
        let column = ((x >> SUBPIXEL_BITS) - i64::from(self.corner.x)) as u64;
        let row = ((y >> SUBPIXEL_BITS) - i64::from(self.corner.y)) as u64;
        (column < self.width as u64 - 1 && row < self.height as u64 - 1)
            .then(|| row as usize * self.width + column as usize)
    }

    #[inline]
    pub fn pixel(self, index: usize) -> Pixel {
        let (index, width) = (index as u32, self.width as u32);
        Pixel { x: self.corner.x + (index % width) as i32, y: self.corner.y + (index / width) as i32 }
    }

    /// All but a border.
    pub fn inset(self, border: usize) -> Region {
        Region { columns: border..self.width.saturating_sub(border), rows: border..self.height.saturating_sub(border) }
    }
}

/// A rectangle of a grid's samples.
#[derive(Clone, Default)]
pub(crate) struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Region {
    pub fn intersection(&self, other: &Self) -> Self {
        let common = |a: &Range<usize>, b: &Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        Self { columns: common(&self.columns, &other.columns), rows: common(&self.rows, &other.rows) }
    }

    /// The least that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let both = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        match (self.is_empty(), other.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => other.clone(),
            _ => Self { columns: both(&self.columns, &other.columns), rows: both(&self.rows, &other.rows) },
        }
    }

    pub fn grown(&self, by: usize) -> Self {
        let grow = |range: &Range<usize>| range.start.saturating_sub(by)..range.end + by;
        if self.is_empty() { Self::default() } else { Self { columns: grow(&self.columns), rows: grow(&self.rows) } }
    }

    /// Resets its part of `values`, which has one for each of the grid's samples.
    pub fn clear<T: Clone + Default>(&self, values: &mut [T], grid: Grid) {
        self.rows.clone().for_each(|row| values[row * grid.width..][self.columns.clone()].fill(T::default()));
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }
}
