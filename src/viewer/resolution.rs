//! The size of the bitmap.

use crate::amiga::BitMap;

/// The size of the bitmap that a [`Viewer`](super::Viewer) draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resolution {
    /// This width and height, each from 1 to 4,096. The default is 320 by 256.
    Fixed(u16, u16),
    /// As many pixels as the area has dots, within the same limits. Without an area, the default.
    Native,
    /// The default, but larger where the area has more dots. A scene and [`View::Amiga`](crate::View) keep the default.
    Growing,
}

impl Resolution {
    pub(crate) const MOST: u16 = 4096;

    /// The width and height for an area of this many `dots`, or for an image if there is no area.
    pub(crate) fn pixels(self, dots: Option<(u16, u16)>) -> (u16, u16) {
        let (width, height) = match (self, dots) {
            (Self::Fixed(width, height), _) => (width, height),
            (Self::Native, Some(dots)) => dots,
            (Self::Growing, Some((across, down))) => (across.max(BitMap::SCREEN.0), down.max(BitMap::SCREEN.1)),
            (_, None) => BitMap::SCREEN,
        };
        (width.clamp(1, Self::MOST), height.clamp(1, Self::MOST))
    }
}

impl Default for Resolution {
    fn default() -> Self {
        Self::Fixed(BitMap::SCREEN.0, BitMap::SCREEN.1)
    }
}
