//! Encodes an image in kitty's graphics protocol, as a PNG in base64 that is shown at the cursor.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::canvas::Canvas;
use super::color_image::ColorImage;
use super::png::{quick_color_png, quick_png};
use crate::amiga::BitMap;

/// The protocol allows 4,096 characters in one sequence, which is this many bytes before base64 encoding.
const CHUNK_BYTES: usize = 3072;

/// An image on its way to the terminal, which shows it when the last chunk has come.
pub(crate) struct KittyUpload {
    png: Vec<u8>,
    bytes_sent: usize,
}

impl KittyUpload {
    /// The upload holds `in_color` if there is one, and otherwise the bitmap.
    pub fn new(bitmap: &BitMap, in_color: Option<&ColorImage>, canvas: &Canvas) -> io::Result<Self> {
        let png = in_color.map_or_else(|| quick_png(bitmap, canvas), |image| quick_color_png(image, canvas))?;
        Ok(Self { png, bytes_sent: 0 })
    }

    pub fn is_complete(&self) -> bool {
        self.bytes_sent == self.png.len()
    }

    /// Writes about `budget` more characters of the image, or all the rest, and tells the terminal not to reply. `keys`
    /// holds further control keys for the first chunk, each preceded by a comma.
    pub fn write(&mut self, keys: &str, budget: Option<usize>, out: &mut impl Write) -> io::Result<()> {
        let rest = &self.png[self.bytes_sent..];
        // Four characters hold three bytes, and only the last chunk may be padded.
        let length = budget.map_or(rest.len(), |budget| rest.len().min((budget / 4).max(1) * 3));
        for chunk in rest[..length].chunks(CHUNK_BYTES) {
            out.write_all(b"\x1b_Gq=2")?;
            if self.bytes_sent == 0 {
                // The action is to transmit and display, and format 100 is PNG.
                write!(out, ",a=T,f=100{keys}")?;
            }
            self.bytes_sent += chunk.len();
            let has_more = self.bytes_sent < self.png.len();
            write!(out, ",m={};{}\x1b\\", u8::from(has_more), STANDARD.encode(chunk))?;
        }
        Ok(())
    }
}
