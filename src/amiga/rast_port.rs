//! Draws pixels and lines on a bitmap, with the calls of the Amiga's graphics.library.

use super::{BitMap, Line, Pixel, Window};

/// One of the two colours of a single bitplane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pen {
    /// Colour 0, which erases pixels.
    Background,
    /// Colour 1, which lights pixels.
    #[default]
    Foreground,
}

/// A drawing context for a [`BitMap`], like graphics.library's. It accepts any coordinates and clips what it draws.
#[derive(Debug)]
pub struct RastPort<'a> {
    bitmap: &'a mut BitMap,
    window: Window,
    pen: Pen,
    line_pattern: u16,
    position: Pixel,
    /// A byte for each pixel of the bitmap, which receives `tag` when the pixel is drawn. It is normally empty.
    tags: Vec<u8>,
    tag: u8,
}

impl<'a> RastPort<'a> {
    /// Creates a context that draws on the whole bitmap, with the foreground pen at the top left corner.
    pub fn new(bitmap: &'a mut BitMap) -> Self {
        Self {
            window: bitmap.window(),
            bitmap,
            pen: Pen::default(),
            line_pattern: u16::MAX,
            position: Pixel::default(),
            tags: Vec::new(),
            tag: 0,
        }
    }

    /// Confines drawing to `window`.
    pub fn set_window(&mut self, window: Window) {
        self.window = window.intersection(self.bitmap.window());
    }

    /// `SetAPen`: chooses the colour to draw in.
    pub fn set_pen(&mut self, pen: Pen) {
        self.pen = pen;
    }

    /// `SetDrPt`: sets `LinePtrn`, whose 16 bits say which pixels of a line are drawn, the highest first.
    ///
    /// The Amiga counted from the start of each line. Here the count is the column, or the row for a steep line, so
    /// that a curve of many short lines is dashed evenly.
    pub fn set_line_pattern(&mut self, pattern: u16) {
        self.line_pattern = pattern;
    }

    /// Draws one pixel of a line, unless it falls in a gap of the line pattern.
    #[inline]
    pub(crate) fn write_line_pixel(&mut self, pixel: Pixel, is_steep: bool) {
        if self.pattern_has(pixel, is_steep) {
            self.write_pixel(pixel);
        }
    }

    /// Whether the line pattern has gaps.
    pub(crate) fn has_pattern(&self) -> bool {
        self.line_pattern != u16::MAX
    }

    #[inline]
    fn pattern_has(&self, pixel: Pixel, is_steep: bool) -> bool {
        self.line_pattern.rotate_left(if is_steep { pixel.y } else { pixel.x } as u32) >= 0x8000
    }

    /// Clears the whole bitmap, regardless of the window.
    pub fn clear(&mut self) {
        self.bitmap.clear();
    }

    /// `Move`: moves the pen to `pixel` without drawing.
    #[inline]
    pub fn move_to(&mut self, pixel: impl Into<Pixel>) {
        self.position = pixel.into();
    }

    /// `Draw`: draws a line from the pen to `pixel`, and leaves the pen there.
    #[inline]
    pub fn draw(&mut self, pixel: impl Into<Pixel>) {
        let to = pixel.into();
        let line = self.clipped(self.position, to);
        let is_steep = line.is_steep();
        for pixel in line {
            if self.pattern_has(pixel, is_steep) {
                self.plot(pixel);
            }
        }
        self.position = to;
    }

    /// `WritePixel`: draws one pixel, without moving the pen.
    #[inline]
    pub fn write_pixel(&mut self, pixel: impl Into<Pixel>) {
        let pixel = pixel.into();
        if self.window.contains(pixel) {
            self.plot(pixel);
        }
    }

    #[inline]
    fn plot(&mut self, pixel: Pixel) {
        self.bitmap.set(pixel, self.pen == Pen::Foreground);
        if !self.tags.is_empty() {
            self.tags[pixel.y as usize * usize::from(self.bitmap.width()) + pixel.x as usize] = self.tag;
        }
    }

    /// Exchanges the port's plane of tags with `tags`, which must be empty or have a byte for each pixel.
    pub(crate) fn swap_tags(&mut self, tags: &mut Vec<u8>) {
        std::mem::swap(&mut self.tags, tags);
    }

    /// Sets the tag that is recorded for the pixels that are drawn from now on.
    pub(crate) fn set_tag(&mut self, tag: u8) {
        self.tag = tag;
    }

    /// Lights up to eight pixels at once, by setting the bits of `pixels` in byte number `byte` of row `y`. They must
    /// be inside the window.
    #[inline]
    pub(crate) fn light_byte(&mut self, byte: usize, y: usize, pixels: u8) {
        self.bitmap.light_byte(byte, y, pixels);
    }

    /// `ReadPixel`: whether a pixel is lit.
    #[inline]
    pub fn is_lit(&self, pixel: impl Into<Pixel>) -> bool {
        self.bitmap.is_lit(pixel)
    }

    pub(crate) fn bitmap(&self) -> &BitMap {
        self.bitmap
    }

    #[inline]
    pub(crate) fn clipped(&self, from: Pixel, to: Pixel) -> Line {
        let line = Line::new(from, to);
        if self.window.contains(from) && self.window.contains(to) { line } else { line.clip(self.window) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pen_draws_erases_and_keeps_to_its_window() {
        let mut bitmap = BitMap::new(10, 4);
        let mut port = RastPort::new(&mut bitmap);
        port.set_window(Window::new(1, 0, 500, 3));
        port.move_to((-5, 0));
        port.draw((9, 0));
        port.draw((3, 6));
        port.set_pen(Pen::Background);
        port.write_pixel((4, 0));
        let picture = "\
            .###.#####\n\
            ........#.\n\
            .......#..\n\
            ..........\n";
        assert_eq!(format!("{bitmap:?}"), picture);
        assert_eq!(bitmap.plane()[..2], [0b0111_0111, 0b1100_0000]);
    }
}
