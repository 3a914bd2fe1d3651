//! The frame loop. A [`Host`] supplies the beam, keys and a screen, so the loop runs in tests without a terminal.

#[cfg(test)]
mod allocation_tests;
mod host;
mod inset;
mod interface;
mod layout;
mod meter;
#[cfg(test)]
mod tests;

use std::io;
use std::time::Duration;

pub(crate) use host::{Admission, Host, Picture, room_in};
use interface::Interface;
pub(crate) use interface::Options;

use super::event::{Command, Ending, Event};
use crate::viewer::Viewer;

pub(crate) struct Player {
    viewer: Viewer,
    interface: Interface,
    /// The frame that `Options::frames` ends on.
    last_frame: Option<i128>,
    /// The field that the viewer's state belongs to.
    field: Option<u64>,
    /// Whether the screen is behind the state.
    stale: bool,
}

impl Player {
    pub fn new(viewer: Viewer, options: Options) -> Self {
        let last_frame = options.frames.map(|count| viewer.playback.frame() + i128::from(count) - 1);
        Self { viewer, interface: Interface::new(options), last_frame, field: None, stale: true }
    }

    pub fn run(&mut self, host: &mut impl Host) -> io::Result<Ending> {
        let end = self.interface.options.duration.map(|duration| host.now().saturating_add(duration));
        while end.is_none_or(|end| host.now() < end) {
            let is_busy =
                self.stale || self.viewer.is_moving() || self.last_frame.is_some() && !self.viewer.is_paused();
            if let Some(ending) = if is_busy { self.play_field(host)? } else { self.sleep(host, end)? } {
                return Ok(ending);
            }
        }
        Ok(Ending::Quit)
    }

    /// As the original did: draw into the back bitmap, `LoadView`, `WaitTOF`.
    fn play_field(&mut self, host: &mut impl Host) -> io::Result<Option<Ending>> {
        let standard = self.viewer.playback.standard;
        let is_last = self.catch_up(host.now());
        let admission = if is_last { Admission::Send } else { host.admit(host.next_top(standard))? };
        // A key that comes before the top can still make this field. Once only, or a held key could starve it.
        let mut draws_left = if admission == Admission::Send { 2 } else { 0 };
        let mut top = host.next_top(standard);
        loop {
            if draws_left > 0 && self.stale || admission == Admission::Send && self.viewer.screen.drawn_style.is_none()
            {
                self.viewer.orbit.glide(u64::from(draws_left == 1));
                self.viewer.draw(self.interface.lay_out(&self.viewer, host), &mut |_| {});
                self.viewer.screen.display.load_view();
                (top, draws_left, self.stale) = (host.next_top(standard), draws_left - 1, false);
            }
            let Some(event) = self.viewer.screen.display.wait_for_top(host, top)? else { break };
            if let Some(ending) = self.handle(event, host)? {
                return Ok(Some(ending));
            }
        }
        if admission == Admission::Send {
            self.interface.present(&self.viewer, host)?;
        }
        self.interface.count(top, admission);
        Ok(is_last.then_some(Ending::Quit))
    }

    /// Brings the viewer to the coming field. Returns whether its frame is the last that was asked for.
    fn catch_up(&mut self, now: Duration) -> bool {
        let field = self.viewer.playback.standard.field_at(now) + 1;
        // Fields that were missed pass all the same, so the motion keeps its speed.
        self.viewer.advance_fields(self.field.replace(field).map_or(0, |before| field - before));
        self.interface.keep_up(&self.viewer);
        self.stale = true;
        let last = self.last_frame.filter(|&last| self.viewer.playback.frame() >= last && !self.viewer.is_paused());
        last.inspect(|&last| self.viewer.playback.go_to(last)).is_some()
    }

    fn sleep(&mut self, host: &mut impl Host, until: Option<Duration>) -> io::Result<Option<Ending>> {
        let event = host.wait(until)?;
        self.field = Some(self.viewer.playback.standard.field_at(host.now()));
        self.interface.meter = Default::default();
        event.map_or(Ok(None), |event| self.handle(event, host))
    }

    fn handle(&mut self, event: Event, host: &mut impl Host) -> io::Result<Option<Ending>> {
        self.stale |= !matches!(event, Event::Key(Command::Unbound));
        let is_key = matches!(event, Event::Key(_));
        let ending = self.interface.handle(event, &mut self.viewer);
        if is_key && ending.is_none() {
            self.interface.answer(&self.viewer, host)?;
        }
        Ok(ending)
    }
}
