//! The output that the line passes draw into, and the rules for the order in which they do so.
//!
//! The passes share three buffers:
//!
//! - The batches hold the selected elements and their screen vertices. The geometry stage writes them.
//! - The surface is the depth buffer, with the face at each sample. The depth stage writes it.
//! - The line mask is the set of pixels that have been lit so far. It is the output bitmap itself, so it costs nothing.
//!
//! The first two are read-only by the time that a line pass runs. The line mask grows with each pass, so the order of
//! the passes that read it is part of the picture:
//!
//! 1. Points, edges and section lines come first.
//! 2. Contours read the mask so as not to double those lines, and to join up with them.
//! 3. Valleys read the mask to keep away from all of the above. Solid patches of lines are then thinned.
//! 4. Small holes, speckles, the floor and hatching follow, so that contours and valleys do not take them for edges.
//!    Hatching leaves a gap around them all.
//! 5. Shading reads the mask to leave a gap around every line. Its dither is not a line, so it consumes the [`Target`].
//!
//! A pass that is given the [`Target`] depends on the passes before it. A pass that is given only the `RastPort` does
//! not. When files are drawn in several groups, the mask also holds the lines of the earlier groups.

use crate::amiga::{BitMap, Pixel, RastPort};

/// Owns the output while the line passes run.
pub(super) struct Target<'a, 'bitmap> {
    port: &'a mut RastPort<'bitmap>,
}

impl<'a, 'bitmap> Target<'a, 'bitmap> {
    /// The bitmap of `port` must hold nothing but lines.
    pub fn new(port: &'a mut RastPort<'bitmap>) -> Self {
        Self { port }
    }

    /// The port that a pass draws with. Every pass gets it here.
    #[inline(always)]
    pub fn port(&mut self) -> &mut RastPort<'bitmap> {
        self.port
    }

    /// The lines that have been drawn so far.
    #[inline(always)]
    pub fn line_mask(&self) -> LineMask<'_, 'bitmap> {
        LineMask { port: self.port }
    }
}

/// A read-only view of the lines that have been drawn so far.
#[derive(Clone, Copy)]
pub(super) struct LineMask<'a, 'bitmap> {
    port: &'a RastPort<'bitmap>,
}

impl<'a> LineMask<'a, '_> {
    #[inline(always)]
    pub fn is_lit(self, pixel: impl Into<Pixel>) -> bool {
        self.port.is_lit(pixel)
    }

    #[inline(always)]
    pub fn bytes_per_row(self) -> usize {
        self.port.bitmap().bytes_per_row()
    }

    /// One row of the mask, with eight pixels in each byte, or `None` if `y` is outside the bitmap.
    #[inline(always)]
    pub fn row(self, y: i32) -> Option<&'a [u8]> {
        let bitmap: &BitMap = self.port.bitmap();
        (0..bitmap.height().into()).contains(&y).then(|| bitmap.row(y as usize))
    }
}
