//! Describes how a one-bit bitmap becomes a colour image.

use std::ops::Range;

use ratatui::style::Color;

use crate::amiga::{BitMap, Copper};
use crate::app::palette::rgb;

/// A palette has 256 entries, and the background takes one.
pub(super) const MAX_LINE_COLORS: u16 = 255;

/// The size and colours of an image. Each pixel of the bitmap becomes a square of `scale` by `scale` pixels.
#[derive(Clone, PartialEq)]
pub(crate) struct Canvas {
    /// The width and height of the bitmap.
    pub bitmap: (u16, u16),
    pub scale: u16,
    /// The colour of lit pixels.
    pub color: Color,
    pub background: [u8; 3],
    /// A vertical gradient for lit pixels, which takes precedence over `color`.
    pub copper: Option<Copper>,
}

/// A rectangle of pixels.
pub(super) struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Region {
    pub fn whole(bitmap: &BitMap) -> Self {
        Self { columns: 0..bitmap.width().into(), rows: 0..bitmap.height().into() }
    }
}

impl Canvas {
    /// The largest width or height of an image. It is beyond any screen, and keeps an image within 256 MiB.
    pub const MAX_PIXELS: u16 = 16_384;

    pub fn is_within_limit(&self) -> bool {
        let (width, height) = self.bitmap;
        width.max(height).saturating_mul(self.scale) <= Self::MAX_PIXELS
    }

    /// The width and height of the image.
    pub fn size(&self) -> (u16, u16) {
        let (width, height) = self.bitmap;
        (width * self.scale, height * self.scale)
    }

    /// The number of colours besides the background. A gradient is divided into horizontal stripes of one colour each.
    pub(super) fn line_color_count(&self) -> u16 {
        let (_, height) = self.bitmap;
        if self.copper.is_some() { height.min(MAX_LINE_COLORS) } else { 1 }
    }

    /// The stripe that a row of the bitmap lies in.
    pub(super) fn stripe_of_row(&self, y: usize) -> usize {
        let (_, height) = self.bitmap;
        y * usize::from(self.line_color_count()) / usize::from(height)
    }

    /// The colour of lit pixels in one of `stripe_count` horizontal stripes.
    pub(super) fn line_color(&self, stripe: u16, stripe_count: u16) -> [u8; 3] {
        self.copper.as_ref().map_or(rgb(self.color), |copper| copper.color(stripe, stripe_count))
    }

    /// Returns the red, green and blue of the background, followed by those of each stripe.
    pub(super) fn palette(&self) -> Vec<u8> {
        let count = self.line_color_count();
        let line_colors = (0..count).map(|stripe| self.line_color(stripe, count));
        [self.background].into_iter().chain(line_colors).flatten().collect()
    }

    /// Scales a region of `bitmap`, and fills `pixels` with the palette index of each resulting pixel.
    pub(super) fn fill_indices(&self, bitmap: &BitMap, Region { columns, rows }: &Region, pixels: &mut Vec<u8>) {
        let scale = usize::from(self.scale);
        let width = columns.len() * scale;
        pixels.clear();
        for y in rows.clone() {
            let start = pixels.len();
            let stripe = self.stripe_of_row(y);
            pixels.resize(start + width, 0);
            for x in bitmap.lit_in_row(y).filter(|x| columns.contains(x)) {
                pixels[start + (x - columns.start) * scale..][..scale].fill(1 + stripe as u8);
            }
            for _ in 1..scale {
                pixels.extend_from_within(start..start + width);
            }
        }
    }
}
