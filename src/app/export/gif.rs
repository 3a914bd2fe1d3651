use std::io::{self, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::Canvas;
use crate::amiga::BitMap;

/// A looping GIF, in which each frame holds only the rectangle that changed.
pub(crate) struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    canvas: Canvas,
    shown: Option<BitMap>,
    pixels: Vec<u8>,
}

/// The shortest frame that browsers honour.
const CENTISECONDS: u16 = 2;
pub(crate) const GIF_FRAMES_A_SECOND: f64 = 100.0 / CENTISECONDS as f64;

fn io_error(error: EncodingError) -> io::Error {
    if let EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

impl<W: Write> GifWriter<W> {
    pub fn new(out: W, canvas: Canvas) -> io::Result<Self> {
        let (width, height) = canvas.size();
        let mut encoder = Encoder::new(out, width, height, &canvas.palette()).map_err(io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
        Ok(Self { encoder, canvas, shown: None, pixels: Vec::new() })
    }

    pub fn frame(&mut self, bitmap: &BitMap) -> io::Result<()> {
        let whole = [0..bitmap.width().into(), 0..bitmap.height().into()];
        let part = self.shown.replace(bitmap.clone()).map_or(whole, |shown| changed(&shown, bitmap));
        self.canvas.index(bitmap, &part, &mut self.pixels);
        let ([columns, rows], scale) = (part, usize::from(self.canvas.scale));
        let [left, top, width, height] =
            [columns.start, rows.start, columns.len(), rows.len()].map(|n| (n * scale) as u16);
        let (buffer, dispose) = (self.pixels.as_slice().into(), DisposalMethod::Keep);
        let frame = Frame { delay: CENTISECONDS, dispose, left, top, width, height, buffer, ..Frame::default() };
        self.encoder.write_frame(&frame).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io_error)
    }
}

/// The columns and rows about all that differs. A frame cannot be empty, so there is always one of each.
fn changed(before: &BitMap, now: &BitMap) -> [Range<usize>; 2] {
    let (mut left, mut right, mut rows) = (usize::MAX, 0, None::<Range<usize>>);
    for y in (0..now.height().into()).filter(|&y| before.row(y) != now.row(y)) {
        for byte in (0..now.bytes_per_row()).filter(|&byte| before.row(y)[byte] != now.row(y)[byte]) {
            (left, right) = (left.min(8 * byte), right.max(8 * byte + 8));
        }
        rows.get_or_insert(y..y).end = y + 1;
    }
    rows.map_or([0..1, 0..1], |rows| [left..right.min(now.width().into()), rows])
}
