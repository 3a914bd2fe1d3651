//! Encodes an image in kitty's graphics protocol, as a PNG in base64 that is shown at the cursor.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::canvas::Canvas;
use super::png::PngWriter;
use crate::amiga::{BitMap, VideoStandard};

/// The protocol allows 4,096 characters in one sequence, which is this many bytes before base64 encoding.
const CHUNK_BYTES: usize = 3072;

/// Writes the image, and tells the terminal not to reply. `keys` holds further control keys for the first chunk, each
/// preceded by a comma.
pub(crate) fn write_kitty(bitmap: &BitMap, canvas: &Canvas, keys: &str, out: &mut impl Write) -> io::Result<()> {
    let mut png = Vec::new();
    let mut writer = PngWriter::new(&mut png, canvas.clone(), 1, VideoStandard::Pal)?;
    writer.write_single_frame_fast(bitmap)?;
    writer.finish()?;
    let last = (png.len() - 1) / CHUNK_BYTES;
    for (index, chunk) in png.chunks(CHUNK_BYTES).enumerate() {
        out.write_all(b"\x1b_Gq=2")?;
        if index == 0 {
            // The action is to transmit and display, and format 100 is PNG.
            write!(out, ",a=T,f=100{keys}")?;
        }
        let has_more = index < last;
        write!(out, ",m={};{}\x1b\\", u8::from(has_more), STANDARD.encode(chunk))?;
    }
    Ok(())
}
