//! Writes terminal recordings in asciinema's asciicast format, version 2.

use std::io::{self, Write};
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::app::ansi::AnsiScreen;
use crate::app::palette::ColorDepth;

const HIDE_CURSOR: &[u8] = b"\x1b[?25l";

/// Writes a line of JSON that describes the terminal, and then one for each frame that changes the screen.
pub(crate) struct CastWriter<W> {
    out: W,
    screen: AnsiScreen,
}

impl<W: Write> CastWriter<W> {
    pub fn new(mut out: W, size: Size, depth: ColorDepth, title: &str) -> io::Result<Self> {
        let header = serde_json::json!({"version": 2, "width": size.width, "height": size.height, "title": title});
        writeln!(out, "{header}")?;
        write_event(&mut out, Duration::ZERO, HIDE_CURSOR)?;
        Ok(Self { out, screen: AnsiScreen::new(size, depth) })
    }

    pub fn frame(&mut self, time: Duration, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        match self.screen.update(paint) {
            [] => Ok(()),
            changes => write_event(&mut self.out, time, changes),
        }
    }

    /// Ends the recording. The last picture stays, and the cursor is shown on the last row, ready for a prompt.
    pub fn finish(mut self, time: Duration) -> io::Result<()> {
        let restore = format!("\x1b[0m\x1b[{}H\x1b[?25h", self.screen.size().height);
        write_event(&mut self.out, time, restore.as_bytes())
    }
}

fn write_event(out: &mut impl Write, time: Duration, bytes: &[u8]) -> io::Result<()> {
    writeln!(out, "[{:.6}, \"o\", {}]", time.as_secs_f64(), serde_json::Value::from(String::from_utf8_lossy(bytes)))
}
