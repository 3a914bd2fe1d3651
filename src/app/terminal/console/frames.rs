//! The console as a host: it sends frames, as the user's limits and the link allow.

use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::Console;
use crate::amiga::Beam;
use crate::app::player::{Admission, Host, Picture};
use crate::app::terminal::pacing::Verdict;

impl Host for Console {
    fn size(&self) -> Size {
        self.screen.size()
    }

    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        self.graphics.cell()
    }

    fn admit(&mut self, at: Duration) -> io::Result<Admission> {
        if !self.throttle.allows(at) {
            return Ok(Admission::Throttled);
        }
        if !self.backlog.allows(self.now()) {
            return Ok(Admission::LinkBusy);
        }
        match self.pacer.verdict(self.now(), at) {
            Verdict::Send => Ok(Admission::Send),
            Verdict::Wait => Ok(Admission::LinkBusy),
            Verdict::Probe => self.probe().map(|()| Admission::LinkBusy),
        }
    }

    fn present_row(&mut self, row: u16, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        if !self.pacer.has_room_for_aside() {
            return Ok(());
        }
        let now = self.now();
        let bytes = self.screen.update_row(row, text)?;
        if bytes.is_empty() {
            return Ok(());
        }
        bytes.extend_from_slice(self.pacer.aside(bytes.len(), now));
        self.throttle.spend_aside(bytes.len(), now);
        self.backlog.spend(bytes.len(), now);
        self.tty.write(bytes)
    }

    fn present(&mut self, picture: Picture, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        if self.screen.prepare(picture, self.graphics.uses_kitty()) {
            self.forget_screen();
        }
        self.show(Some(picture), text)
    }
}

impl Console {
    /// Shows what `text` puts on a blank screen.
    pub fn show_text(&mut self, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.show(None, text)
    }

    fn show(&mut self, picture: Option<Picture>, text: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let now = self.now();
        let bytes = self.screen.update(picture, text)?;
        if !bytes.is_empty() {
            bytes.extend_from_slice(self.pacer.frame(bytes.len(), now));
        }
        self.throttle.spend(bytes.len(), now);
        self.backlog.spend(bytes.len(), now);
        self.tty.write(bytes)
    }
}
