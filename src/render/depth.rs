//! The nearest face at the centre of each pixel.

mod raster;
mod surface;

pub(super) use surface::Surface;

use super::lens::{Projected, SUBPIXEL_BITS, Spot};
use crate::amiga::{Pixel, Window};
use crate::model::Triangle;

/// Faces are drawn this many pixels beyond the window, so that its edge is not taken for the model's.
pub(super) const MARGIN: i32 = 3;

/// A nearness above a face's index, so that the greater of two samples is the nearer. Zero is no face.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sample(u64);

impl Sample {
    #[inline]
    fn new(nearness: i64, face: u32) -> Self {
        Self((nearness as u64) << 32 | u64::from(face))
    }

    #[inline]
    pub fn nearness(self) -> i64 {
        (self.0 >> 32) as i64
    }

    #[inline]
    fn face(self) -> usize {
        self.0 as u32 as usize
    }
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
    samples: Vec<Sample>,
    /// What is left of triangles that had to be cut. As faces, they are numbered after the mesh's.
    pieces: Vec<[Spot; 3]>,
}

impl DepthBuffer {
    /// `tolerance` is how far behind a face, in pixels, a line may be and still show.
    pub fn draw<'a>(
        &'a mut self,
        triangles: &'a [Triangle],
        projected: Projected<'a>,
        window: Window,
        tolerance: f64,
    ) -> Surface<'a> {
        let with_margins = |side: u16| usize::from(side) + 2 * MARGIN as usize;
        let corner = Pixel { x: i32::from(window.left) - MARGIN, y: i32::from(window.top) - MARGIN };
        self.grid = Grid { corner, width: with_margins(window.width), height: with_margins(window.height) };
        self.samples.clear();
        self.samples.resize(self.grid.width * self.grid.height, Sample::default());
        self.pieces.clear();

        for (face, &triangle) in (0..).zip(triangles) {
            match projected.corners(triangle) {
                Some(corners) => raster::fill(self.grid, &mut self.samples, corners, face),
                None => projected.cut_triangle(triangle, |piece| {
                    raster::fill(self.grid, &mut self.samples, piece, (triangles.len() + self.pieces.len()) as u32);
                    self.pieces.push(piece);
                }),
            }
        }
        Surface::new(self, triangles, projected, tolerance)
    }
}
