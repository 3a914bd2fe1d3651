//! kitty's graphics protocol: a PNG in base64, shown at the cursor.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Canvas, PngWriter};
use crate::amiga::{BitMap, VideoStandard};

/// The protocol allows 4,096 characters in one sequence.
const CHUNK_BYTES: usize = 3072;

/// `keys` are added to those of the first chunk, each after a comma. The terminal is told not to reply.
pub(crate) fn write_kitty(bitmap: &BitMap, canvas: &Canvas, keys: &str, out: &mut impl Write) -> io::Result<()> {
    let mut png = Vec::new();
    let mut writer = PngWriter::new(&mut png, canvas.clone(), 1, VideoStandard::Pal)?;
    writer.quick_frame(bitmap).and_then(|()| writer.finish())?;
    let last = (png.len() - 1) / CHUNK_BYTES;
    for (index, chunk) in png.chunks(CHUNK_BYTES).enumerate() {
        let (action, keys) = if index == 0 { (",a=T,f=100", keys) } else { ("", "") };
        write!(out, "\x1b_Gq=2{action}{keys},m={};{}\x1b\\", u8::from(index < last), STANDARD.encode(chunk))?;
    }
    Ok(())
}
