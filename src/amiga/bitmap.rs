//! Stores a picture as a single Amiga bitplane.

use std::fmt;

use super::{Pixel, Window};

/// One bitplane, with a bit for each pixel. The leftmost pixel is a byte's top bit, and rows are padded to whole bytes.
///
/// The default is the original's screen of 320 by 256, with 40 bytes a row.
#[derive(Clone, PartialEq, Eq)]
pub struct BitMap {
    width: u16,
    height: u16,
    plane: Vec<u8>,
}

impl BitMap {
    pub(crate) const SCREEN: (u16, u16) = (320, 256);

    /// Creates a bitmap of this size with no pixels lit.
    pub fn new(width: u16, height: u16) -> Self {
        Self { width, height, plane: vec![0; usize::from(width).div_ceil(8) * usize::from(height)] }
    }

    /// The width in pixels.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// The whole bitmap as a window.
    pub fn window(&self) -> Window {
        Window::new(0, 0, self.width, self.height)
    }

    /// The length of a row in [`plane`](Self::plane).
    pub fn bytes_per_row(&self) -> usize {
        usize::from(self.width).div_ceil(8)
    }

    /// The packed rows, from the top.
    pub fn plane(&self) -> &[u8] {
        &self.plane
    }

    /// Whether a pixel is lit. Those outside the bitmap are not.
    #[inline]
    pub fn is_lit(&self, pixel: impl Into<Pixel>) -> bool {
        let pixel = pixel.into();
        if !self.window().contains(pixel) {
            return false;
        }
        let (byte, bit) = self.address(pixel);
        self.plane[byte] & bit != 0
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.plane[y * self.bytes_per_row()..][..self.bytes_per_row()]
    }

    /// Returns the x coordinate of each lit pixel in a row. They are not sorted.
    pub(crate) fn lit_in_row(&self, y: usize) -> impl Iterator<Item = usize> {
        self.row(y).iter().enumerate().flat_map(|(index, &byte)| {
            // Each step clears the lowest set bit.
            let remaining_bits = std::iter::successors(Some(byte), |bits| Some(bits & bits.wrapping_sub(1)));
            remaining_bits.take_while(|&bits| bits != 0).map(move |bits| 8 * index + 7 - bits.trailing_zeros() as usize)
        })
    }

    pub(super) fn clear(&mut self) {
        self.plane.fill(0);
    }

    /// Lights or clears a pixel, which must be inside the bitmap.
    #[inline]
    pub(super) fn set(&mut self, pixel: Pixel, lit: bool) {
        let (byte, bit) = self.address(pixel);
        let byte = &mut self.plane[byte];
        *byte = if lit { *byte | bit } else { *byte & !bit };
    }

    #[inline]
    pub(super) fn light_byte(&mut self, byte: usize, y: usize, pixels: u8) {
        let index = y * self.bytes_per_row() + byte;
        self.plane[index] |= pixels;
    }

    #[inline]
    fn address(&self, pixel: Pixel) -> (usize, u8) {
        (pixel.y as usize * self.bytes_per_row() + pixel.x as usize / 8, 0x80 >> (pixel.x & 7))
    }
}

impl Default for BitMap {
    fn default() -> Self {
        Self::new(Self::SCREEN.0, Self::SCREEN.1)
    }
}

/// Prints the picture with `#` for each lit pixel, so that a failed comparison is easy to read.
impl fmt::Debug for BitMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..self.height.into() {
            for x in 0..self.width.into() {
                f.write_str(if self.is_lit((x, y)) { "#" } else { "." })?;
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}
