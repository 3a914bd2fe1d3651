//! The frame loop. A [`Host`] supplies the beam, keys and a screen, so the loop runs in tests without a terminal.

mod adaptive_scale;
#[cfg(test)]
mod allocation_tests;
mod controls;
mod feed_link;
mod finder;
mod geometry;
mod help;
mod host;
mod interface;
mod layout;
mod live_joints;
mod messages;
mod meter;
mod options;
mod panes;
mod pointer;
mod screen_edge;
#[cfg(test)]
mod screen_tests;
#[cfg(test)]
mod script;
#[cfg(test)]
mod tests;

use std::io;
use std::time::Duration;

use controls::Effect;
pub(crate) use host::{Admission, Host, Picture, room_in};
use interface::Interface;
pub(crate) use options::Options;

use super::event::{Ending, Event, Key};
use super::frame_log::{Drawing, Timing};
use crate::viewer::Viewer;

pub(crate) struct Player {
    viewer: Viewer,
    interface: Interface,
    /// The frame at which play ends, if a number of frames was asked for.
    last_frame: Option<i128>,
    /// The field that the viewer has been advanced to.
    field: Option<u64>,
    /// Whether something has changed since the last picture was drawn.
    needs_drawing: bool,
}

/// Why the loop stops.
enum Stop {
    Ended(Ending),
    Failed(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

impl Player {
    pub fn new(viewer: Viewer, options: Options) -> Self {
        let last_frame = options.frames.map(|count| viewer.animation_time().frame + i128::from(count) - 1);
        Self { interface: Interface::new(options, &viewer), viewer, last_frame, field: None, needs_drawing: true }
    }

    /// Plays until the user quits, or a limit on time or frames is reached.
    pub fn run(&mut self, host: &mut impl Host) -> io::Result<Ending> {
        let end = self.interface.options.duration.map(|duration| host.now().saturating_add(duration));
        while end.is_none_or(|end| host.now() < end) {
            let outcome = if self.field.is_none() {
                self.show_first_picture(host)
            } else if !self.is_still() {
                self.play_field(host)
            } else if host.is_frame_incomplete() {
                self.continue_frame(host)
            } else {
                self.sleep(host, end)
            };
            match outcome {
                Ok(()) => {}
                Err(Stop::Ended(ending)) => return Ok(ending),
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        Ok(Ending::Quit)
    }

    /// The screen is still empty, so the first picture need not wait for the vertical blank.
    fn show_first_picture(&mut self, host: &mut impl Host) -> Result<(), Stop> {
        self.advance(host.now());
        self.draw(host);
        self.viewer.display_mut().load_view();
        self.viewer.display_mut().wait_tof();
        self.present(host)
    }

    /// The original's loop: move the model, draw it into the back bitmap, `LoadView`, `WaitTOF`.
    fn play_field(&mut self, host: &mut impl Host) -> Result<(), Stop> {
        self.advance(host.now());
        if !self.link_has_room(host)? {
            return self.wait_tof(host);
        }
        self.draw(host);
        self.viewer.display_mut().load_view();
        self.wait_tof(host)?;
        self.present(host)
    }

    /// Lets the host send more of a still picture, which need not be drawn again for that.
    fn continue_frame(&mut self, host: &mut impl Host) -> Result<(), Stop> {
        let has_room = self.link_has_room(host)?;
        self.wait_tof(host)?;
        self.field = Some(self.viewer.standard().field_at(host.now()));
        self.needs_drawing |= self.interface.next_timer().is_some_and(|timer| host.now() >= timer);
        if has_room { self.present(host) } else { Ok(()) }
    }

    /// Brings the viewer to the coming field. Fields that were missed pass too, so the motion keeps its speed.
    fn advance(&mut self, now: Duration) {
        let field = self.viewer.standard().field_at(now) + 1;
        let fields_passed = self.field.replace(field).map_or(0, |before| field - before);
        self.viewer.advance_fields(fields_passed);
        if let Some(last_frame) = self.last_frame.filter(|_| self.is_at_last_frame()) {
            self.viewer.go_to_frame(last_frame);
        }
        self.note_change(now);
    }

    /// Whether this field's frame can be sent. If not, it is dropped without being drawn. The last one never is.
    fn link_has_room(&mut self, host: &mut impl Host) -> io::Result<bool> {
        let top = host.next_top(self.viewer.standard());
        let admission = if self.is_at_last_frame() { Admission::Send } else { host.admit(top)? };
        if admission != Admission::Send {
            self.interface.count_field(top, admission);
        }
        Ok(admission == Admission::Send)
    }

    fn draw(&mut self, host: &impl Host) {
        let output = self.interface.lay_out(&mut self.viewer, host);
        self.viewer.draw(output, &mut |_| {});
        self.needs_drawing = false;
        let timing = Some(Timing::at(host.now(), self.viewer.standard()));
        self.interface.log.record_drawing(Drawing { frame: self.viewer.animation_time().frame, timing });
    }

    /// Waits for the top of the next field, where a loaded view comes to the front, and handles events until then.
    fn wait_tof(&mut self, host: &mut impl Host) -> Result<(), Stop> {
        let mut top = host.next_top(self.viewer.standard());
        // A key that comes before the top still makes this frame. That happens once, or a held key could starve it.
        let mut may_redraw = !self.needs_drawing;
        while let Some(event) = host.wait(Some(top))? {
            self.handle(event, host)?;
            if may_redraw && self.needs_drawing {
                may_redraw = false;
                self.viewer.nudge_camera();
                self.draw(host);
                self.viewer.display_mut().load_view();
                top = host.next_top(self.viewer.standard());
            }
        }
        self.viewer.display_mut().wait_tof();
        Ok(())
    }

    /// Sends the front bitmap and the text around it to the screen.
    fn present(&mut self, host: &mut impl Host) -> Result<(), Stop> {
        self.interface.count_field(host.now(), Admission::Send);
        self.interface.log.record_swap();
        self.interface.present(&self.viewer, host)?;
        let is_finished = self.is_at_last_frame() && self.last_frame == Some(self.viewer.animation_time().frame);
        if is_finished { Err(Stop::Ended(Ending::Quit)) } else { Ok(()) }
    }

    fn is_at_last_frame(&self) -> bool {
        !self.viewer.is_paused() && self.last_frame.is_some_and(|last| self.viewer.animation_time().frame >= last)
    }

    fn is_still(&self) -> bool {
        let is_counting_frames = self.last_frame.is_some() && !self.viewer.is_paused();
        !self.needs_drawing && !self.viewer.is_moving() && !is_counting_frames
    }

    /// Waits for an event, so that a still picture costs nothing.
    fn sleep(&mut self, host: &mut impl Host, end: Option<Duration>) -> Result<(), Stop> {
        let timer = self.interface.next_timer();
        let event = host.wait(end.into_iter().chain(timer).min())?;
        self.field = Some(self.viewer.standard().field_at(host.now()));
        self.interface.wake_up();
        self.needs_drawing |= timer.is_some_and(|timer| host.now() >= timer);
        event.map_or(Ok(()), |event| self.handle(event, host))
    }

    fn handle(&mut self, event: Event, host: &mut impl Host) -> Result<(), Stop> {
        match event {
            Event::End(ending) => return Err(Stop::Ended(ending)),
            Event::Key(key) => return self.press(key, host),
            Event::News(news) => self.interface.receive(*news, &mut self.viewer, host.now()),
            Event::Repaint => {}
        }
        self.note_change(host.now());
        Ok(())
    }

    fn press(&mut self, key: Key, host: &mut impl Host) -> Result<(), Stop> {
        match self.interface.press(key, &mut self.viewer) {
            Effect::Nothing => return Ok(()),
            Effect::Quit => return Err(Stop::Ended(Ending::Quit)),
            Effect::TogglePixels => host.toggle_pixels()?,
            Effect::Redraw => {}
        }
        self.note_change(host.now());
        Ok(self.interface.present_status_bar(&self.viewer, host)?)
    }

    fn note_change(&mut self, now: Duration) {
        self.interface.update(&self.viewer, now);
        self.needs_drawing = true;
    }
}
