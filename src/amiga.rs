//! Emulates as much of the Amiga's display as a line drawing needs: a 1-bit [`BitMap`], a [`RastPort`] that draws the
//! blitter's lines into it, clipping by bisection, and a double-buffered [`Display`] with its [`Copper`].
//!
//! Further bitplanes, sprites and the blitter's timing are not emulated.
//!
//! ```
//! use wirebird::amiga::{BitMap, RastPort};
//!
//! let mut bitmap = BitMap::default();
//! let mut port = RastPort::new(&mut bitmap);
//! port.move_to((150, 20));
//! port.draw((400, 50)); // leaves the screen on the right
//! assert!(bitmap.is_lit((319, 40)));
//! ```

#[cfg(feature = "cli")]
mod beam;
mod bitmap;
mod clip;
mod copper;
mod display;
mod line;
mod rast_port;
mod timing;
mod window;

#[cfg(feature = "cli")]
pub(crate) use beam::Beam;
pub use bitmap::BitMap;
#[cfg(feature = "cli")]
pub(crate) use clip::{Crossing, Halving};
pub use copper::Copper;
pub use display::{ColorMap, Display};
pub use line::Line;
pub use rast_port::{Pen, RastPort};
pub use timing::VideoStandard;
pub use window::{Pixel, Window};
