//! Maps the depth buffer's samples to pixels, and describes rectangles of them.

use std::ops::Range;

use crate::amiga::Pixel;
use crate::render::geometry::screen::SUBPIXEL_BITS;

/// Faces are drawn this many pixels beyond the window, so that its edge is not taken for the model's silhouette.
/// It must cover the neighbours that the line passes read around a pixel; any more only adds samples to fill.
pub(crate) const MARGIN: i32 = 3;

/// A rectangle of samples on the screen, one for each pixel, stored row by row.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Grid {
    /// The pixel of the top left sample.
    pub corner: Pixel,
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// Returns the index of the sample above and to the left of a position in subpixels, provided that the sample has
    /// neighbours to its right and below it.
    #[inline]
    pub fn cell_at(self, x: i64, y: i64) -> Option<usize> {
        let column = ((x >> SUBPIXEL_BITS) - i64::from(self.corner.x)) as u64;
        let row = ((y >> SUBPIXEL_BITS) - i64::from(self.corner.y)) as u64;
        (column < self.width as u64 - 1 && row < self.height as u64 - 1)
            .then(|| row as usize * self.width + column as usize)
    }

    /// Returns the pixel of the sample at `index`.
    #[inline]
    pub fn pixel(self, index: usize) -> Pixel {
        let index = index as u32;
        let width = self.width as u32;
        Pixel { x: self.corner.x + (index % width) as i32, y: self.corner.y + (index / width) as i32 }
    }

    /// Returns the whole grid except for `border` samples on each side.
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

    /// Returns the smallest region that contains both regions.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let both = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        match (self.is_empty(), other.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => other.clone(),
            _ => Self { columns: both(&self.columns, &other.columns), rows: both(&self.rows, &other.rows) },
        }
    }

    /// Extends the region on each side, without limiting it to the grid's far sides. An empty region stays empty.
    pub fn grown(&self, by: usize) -> Self {
        let grow = |range: &Range<usize>| range.start.saturating_sub(by)..range.end + by;
        if self.is_empty() { Self::default() } else { Self { columns: grow(&self.columns), rows: grow(&self.rows) } }
    }

    /// Resets the region's part of `values`, which holds one value for each sample of `grid`.
    pub fn clear<T: Clone + Default>(&self, values: &mut [T], grid: Grid) {
        for row in self.rows.clone() {
            values[row * grid.width..][self.columns.clone()].fill(T::default());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }
}
