//! The nearest face at the centre of each pixel.

mod raster;
mod surface;

use std::ops::Range;

use raster::Raster;
pub(super) use surface::Surface;

use super::detail::Chosen;
use super::lens::{Projected, SUBPIXEL_BITS, Spot};
use crate::amiga::{Pixel, Window};
use crate::model::Triangle;

/// Faces are drawn this many pixels beyond the window, so that its edge is not taken for the model's.
pub(super) const MARGIN: i32 = 3;

/// More pieces than cutting triangles at the eye commonly leaves. Memory that is not touched costs nothing.
const USUAL_PIECES: usize = 1 << 13;
/// Samples are worked on this many at a time.
pub(super) const LANES: usize = 8;

/// For each sample: the nearness of the nearest face or else zero, and that face's index.
#[derive(Default)]
pub(super) struct Samples {
    pub nearness: Vec<i32>,
    faces: Vec<i32>,
}

/// Where the samples lie on the screen, row after row.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    pub corner: Pixel,
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// The index of the sample above and to the left of a position, if it has a neighbour on the other two sides.
    #[inline]
    pub fn square_at(self, x: i64, y: i64) -> Option<usize> {
        let column = ((x >> SUBPIXEL_BITS) - i64::from(self.corner.x)) as u64;
        let row = ((y >> SUBPIXEL_BITS) - i64::from(self.corner.y)) as u64;
        (column < self.width as u64 - 1 && row < self.height as u64 - 1)
            .then(|| row as usize * self.width + column as usize)
    }

    pub fn pixel(self, index: usize) -> Pixel {
        Pixel { x: self.corner.x + (index % self.width) as i32, y: self.corner.y + (index / self.width) as i32 }
    }
}

#[derive(Default)]
pub(super) struct DepthBuffer {
    grid: Grid,
    samples: Samples,
    /// What is left of triangles that had to be cut. As faces, they are numbered after the mesh's.
    pieces: Vec<[Spot; 3]>,
}

impl DepthBuffer {
    /// `tolerance` is how far behind a face, in pixels, a line may be and still show.
    pub fn draw<'a>(
        &'a mut self,
        triangles: Chosen<'a, Triangle>,
        projected: Projected<'a>,
        window: Window,
        tolerance: f64,
    ) -> Surface<'a> {
        let with_margins = |side: u16| usize::from(side) + 2 * MARGIN as usize;
        let corner = Pixel { x: i32::from(window.left) - MARGIN, y: i32::from(window.top) - MARGIN };
        self.grid = Grid { corner, width: with_margins(window.width), height: with_margins(window.height) };
        let count = self.grid.width * self.grid.height + LANES;
        self.samples.nearness.clear();
        self.samples.nearness.resize(count, 0);
        self.samples.faces.resize(count, 0);
        self.pieces.clear();
        self.pieces.reserve(USUAL_PIECES);

        let mut raster = Raster::new(self.grid, &mut self.samples);
        let numbered = |range: &Range<usize>| (range.start as u32..).zip(&triangles.all[range.clone()]);
        for (face, &triangle) in triangles.ranges.iter().flat_map(numbered) {
            match projected.corners(triangle) {
                Some(corners) => raster.fill(corners, face),
                None => projected.cut_triangle(triangle, |piece| {
                    raster.fill(piece, (triangles.all.len() + self.pieces.len()) as u32);
                    self.pieces.push(piece);
                }),
            }
        }
        raster.flush();
        Surface::new(self, triangles.all, projected, tolerance)
    }
}
