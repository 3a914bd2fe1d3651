//! Provides the double-buffered display and its colour map.

use super::{BitMap, Copper, RastPort};

/// The colours of the two pens, in the Amiga's 12 bits: `0x0RGB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorMap([u16; 2]);

impl ColorMap {
    /// `LoadRGB4`: a map of these two colours.
    pub const fn new(background: u16, foreground: u16) -> Self {
        Self([background, foreground])
    }

    /// Red, green and blue of `pen`, each from 0 to 255.
    pub fn rgb(self, pen: super::Pen) -> [u8; 3] {
        [8, 4, 0].map(|shift| (self.0[pen as usize] >> shift & 0xf) as u8 * 0x11)
    }
}

/// The default is the original's green on black.
impl Default for ColorMap {
    fn default() -> Self {
        Self::new(0x000, 0x0f0)
    }
}

/// A double-buffered display. The front bitmap is shown while the back one is drawn.
///
/// ```
/// let mut display = wirebird::amiga::Display::default();
/// display.rast_port().write_pixel((5, 5));
/// display.load_view();
/// assert!(!display.front().is_lit((5, 5)));
/// display.wait_tof();
/// assert!(display.front().is_lit((5, 5)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Display {
    front: BitMap,
    back: BitMap,
    view_loaded: bool,
    copper: Option<Copper>,
}

impl Display {
    /// Creates a blank display of this size. The default is 320 by 256.
    pub fn new(width: u16, height: u16) -> Self {
        Self { front: BitMap::new(width, height), back: BitMap::new(width, height), view_loaded: false, copper: None }
    }

    /// The bitmap that is being shown.
    pub fn front(&self) -> &BitMap {
        &self.front
    }

    /// Returns the bitmap that the next frame will be drawn in.
    #[cfg(feature = "cli")]
    pub(crate) fn back(&self) -> &BitMap {
        &self.back
    }

    /// The copper list that colours the front bitmap's raster lines, if there is one.
    pub fn copper(&self) -> Option<&Copper> {
        self.copper.as_ref()
    }

    /// Installs a copper list, or removes it if `copper` is `None`.
    pub fn set_copper(&mut self, copper: Option<Copper>) {
        self.copper = copper;
    }

    /// Returns a [`RastPort`] that draws on the back bitmap, which still holds the frame before last.
    pub fn rast_port(&mut self) -> RastPort<'_> {
        RastPort::new(&mut self.back)
    }

    /// `LoadView`: asks for the back bitmap to be shown from the next vertical blank.
    pub fn load_view(&mut self) {
        self.view_loaded = true;
    }

    /// `WaitTOF`: passes a vertical blank, where a loaded view takes effect and the bitmaps swap.
    ///
    /// This does not block. The caller does the waiting, until the time that [`VideoStandard`](super::VideoStandard)
    /// gives for the next field.
    pub fn wait_tof(&mut self) {
        if std::mem::take(&mut self.view_loaded) {
            std::mem::swap(&mut self.front, &mut self.back);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bitmaps_swap_only_after_load_view() {
        let mut display = Display::default();
        let address = |display: &Display| display.front().plane().as_ptr();
        let first = address(&display);
        display.wait_tof();
        assert_eq!(address(&display), first);
        for shows_first in [false, true] {
            display.load_view();
            display.wait_tof();
            assert_eq!(address(&display) == first, shows_first);
        }
    }
}
