use std::io::{self, Write};
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::app::ansi::AnsiScreen;
use crate::app::palette::ColorDepth;

/// An asciicast, version 2: a line of JSON for the terminal, and then one for each write to it.
pub(crate) struct CastWriter<W> {
    out: W,
    screen: AnsiScreen,
}

impl<W: Write> CastWriter<W> {
    pub fn new(mut out: W, size: Size, depth: ColorDepth, title: &str) -> io::Result<Self> {
        writeln!(
            out,
            "{}",
            serde_json::json!({"version": 2, "width": size.width, "height": size.height, "title": title})
        )?;
        write_event(&mut out, Duration::ZERO, b"\x1b[?25l")?;
        Ok(Self { out, screen: AnsiScreen::new(size, depth) })
    }

    pub fn frame(&mut self, time: Duration, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        match self.screen.update(paint) {
            [] => Ok(()),
            changes => write_event(&mut self.out, time, changes),
        }
    }

    /// Leaves the last picture up, with the cursor back and on the last row, for the prompt of whoever plays it.
    pub fn finish(mut self, time: Duration) -> io::Result<()> {
        write_event(&mut self.out, time, format!("\x1b[0m\x1b[{}H\x1b[?25h", self.screen.size().height).as_bytes())
    }
}

fn write_event(out: &mut impl Write, time: Duration, bytes: &[u8]) -> io::Result<()> {
    writeln!(out, "[{:.6}, \"o\", {}]", time.as_secs_f64(), serde_json::Value::from(String::from_utf8_lossy(bytes)))
}
