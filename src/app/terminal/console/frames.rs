//! Implements [`Host`] for the console: sends frames as often as the user's limits and the link allow.

use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::Console;
use crate::amiga::Beam;
use crate::app::player::{Admission, Host, Picture};
use crate::app::terminal::pacing::Decision;

impl Host for Console {
    fn size(&self) -> Size {
        self.screen.size()
    }

    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        self.graphics.cell_size()
    }

    fn toggle_pixels(&mut self) -> io::Result<()> {
        self.graphics.is_wanted = !self.graphics.is_wanted;
        self.query_graphics()
    }

    fn report_hovering(&mut self, is_wanted: bool) -> io::Result<()> {
        self.guard.report_hovering(is_wanted, &mut self.tty)
    }

    fn admit(&mut self, send_at: Duration) -> io::Result<Admission> {
        if !self.throttle.allows(send_at) {
            return Ok(Admission::Throttled);
        }
        if !self.backlog.allows(self.now()) {
            return Ok(Admission::LinkBusy);
        }
        if self.screen.is_incomplete() && self.pacer.awaits_first_estimate(self.now()) {
            return Ok(Admission::LinkBusy);
        }
        match self.pacer.decide(self.now(), send_at) {
            Decision::Send => Ok(Admission::Send),
            Decision::Wait => Ok(Admission::LinkBusy),
            Decision::Probe => {
                self.send_probe()?;
                Ok(Admission::LinkBusy)
            }
        }
    }

    fn present_row(&mut self, row: u16, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        if !self.pacer.allows_priority_update() {
            return Ok(());
        }
        let now = self.now();
        let bytes = self.screen.update_row(row, text)?;
        if bytes.is_empty() {
            return Ok(());
        }
        bytes.extend_from_slice(self.pacer.record_priority_update(bytes.len(), now));
        self.throttle.record_priority_update(bytes.len(), now);
        self.backlog.record_write(bytes.len(), now);
        self.tty.write(bytes)
    }

    fn present(&mut self, picture: Picture, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        if self.screen.prepare(picture, self.graphics.format()) {
            self.invalidate_screen();
        }
        self.show(Some(picture), text)
    }

    fn is_frame_incomplete(&self) -> bool {
        self.screen.is_incomplete()
    }
}

impl Console {
    /// Shows what `text` puts on a blank screen.
    pub fn show_text(&mut self, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.show(None, text)
    }

    fn show(&mut self, picture: Option<Picture>, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let now = self.now();
        let capacity = self.pacer.capacity(now).min(self.throttle.capacity()).min(self.backlog.capacity());
        let bytes = self.screen.update(picture, capacity, now, text)?;
        if !bytes.is_empty() {
            // The time that encoding took must not count as time on the link.
            bytes.extend_from_slice(self.pacer.record_frame(bytes.len(), self.started.elapsed()));
        }
        self.throttle.record_frame(bytes.len(), now);
        self.backlog.record_write(bytes.len(), now);
        self.tty.write(bytes)
    }
}
