//! The frame loop. A [`Host`] supplies time, keys and a screen, so the loop runs in tests without a terminal.

#[cfg(test)]
mod allocation_tests;
mod help;
mod host;
mod meter;
mod status;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::mpsc::Sender;
use std::time::Duration;

pub(crate) use help::KEYS;
pub(crate) use host::{Admission, Command, Ending, Event, Host, News, Position};
use meter::Meter;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;
use status::StatusBar;

use super::Viewer;
use crate::View;

/// What the command line says about playing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// End after this many frames of the motion, shown or dropped.
    pub frames: Option<u64>,
    pub duration: Option<Duration>,
    /// No status bar, and any key quits.
    pub screensaver: bool,
    pub fit_style: Style,
    pub amiga_style: Style,
    pub position: Position,
    /// For the status bar, from the start.
    pub message: Option<String>,
    /// Takes the steps through the list of models that keys ask for.
    pub browser: Option<Sender<isize>>,
}

pub(crate) struct Session {
    viewer: Viewer,
    options: Options,
    /// The frame that `Options::frames` ends on.
    last_frame: Option<i128>,
    /// The field that the viewer's state belongs to.
    field: Option<u64>,
    /// Whether the screen is behind the state.
    stale: bool,
    help: bool,
    meter: Meter,
    status: StatusBar,
}

impl Session {
    pub fn new(viewer: Viewer, options: Options) -> Self {
        let last_frame = options.frames.map(|count| viewer.playhead.frame() + i128::from(count) - 1);
        let (meter, status) = (Meter::default(), StatusBar::new(options.position, options.message.clone()));
        Self { viewer, options, last_frame, field: None, stale: true, help: false, meter, status }
    }

    pub fn run(&mut self, host: &mut impl Host) -> io::Result<Ending> {
        let end = self.options.duration.map(|duration| host.now().saturating_add(duration));
        while end.is_none_or(|end| host.now() < end) {
            let counting_frames = self.last_frame.is_some() && !self.viewer.is_paused();
            let ending = if self.stale || counting_frames || self.viewer.is_moving() {
                self.play_field(host)?
            } else {
                self.sleep(host, end)?
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
        Ok(Ending::Quit)
    }

    fn sleep(&mut self, host: &mut impl Host, until: Option<Duration>) -> io::Result<Option<Ending>> {
        let event = host.wait(until)?;
        self.field = Some(self.viewer.standard.field_at(host.now()));
        self.meter = Meter::default();
        Ok(event.and_then(|event| self.handle(event)))
    }

    /// Draws into the back bitmap, waits for the top of the next field, and shows what is then in front.
    fn play_field(&mut self, host: &mut impl Host) -> io::Result<Option<Ending>> {
        let standard = self.viewer.standard;
        let next_field = |now: Duration| standard.field_at(now) + 1;
        let field = next_field(host.now());
        // Fields that were missed pass all the same, so the motion keeps its speed.
        self.viewer.advance_fields(self.field.replace(field).map_or(0, |before| field - before));
        let last_frame = self.last_frame.filter(|&last| self.viewer.playhead.frame() >= last);
        let finished = last_frame.filter(|_| !self.viewer.is_paused()).inspect(|&last| self.viewer.playhead.seek(last));
        self.stale = true;

        let admission = host.admit(standard.top_of_field(field))?;
        let sending = admission == Admission::Send || finished.is_some();
        if sending {
            self.draw(host.size());
        }
        let mut top = standard.top_of_field(next_field(host.now()));
        let mut may_redraw = true;
        while let Some(event) = host.wait(Some(top))? {
            if let Some(ending) = self.handle(event) {
                return Ok(Some(ending));
            }
            // The view is not latched yet, so a key can still make this field. Once only, or a held key could starve it.
            if self.stale && sending && (std::mem::take(&mut may_redraw) || !self.viewer.has_drawn()) {
                self.viewer.orbit.glide(1);
                self.draw(host.size());
                top = standard.top_of_field(next_field(host.now()));
            }
        }
        if sending {
            self.viewer.wait_tof();
            host.present(self.viewer.glyphs(), |buffer| self.paint(buffer))?;
        }
        self.meter.count(top, admission);
        Ok(finished.map(|_| Ending::Quit))
    }

    fn handle(&mut self, event: Event) -> Option<Ending> {
        match event {
            Event::End(ending) => return Some(ending),
            Event::Key(_) if self.options.screensaver => return Some(Ending::Quit),
            Event::Key(Command::Quit) => return Some(Ending::Quit),
            Event::Key(Command::Unbound) => return None,
            Event::Key(Command::Act(action)) => self.viewer.apply(action),
            Event::Key(Command::ToggleHelp) => self.help ^= true,
            Event::Key(Command::CloseHelp) => self.help = false,
            Event::Key(Command::Browse(steps)) => {
                let _ = self.options.browser.as_ref().map(|browser| browser.send(steps));
            }
            Event::News(News::Message(message)) => self.status.message = Some(message),
            Event::News(News::Model { mut viewer, position, same_model }) => {
                viewer.succeed(&self.viewer, same_model);
                self.status = StatusBar::new(position, viewer.model().warning().map(str::to_owned));
                self.viewer = *viewer;
            }
            Event::Repaint => {}
        }
        self.stale = true;
        None
    }

    fn draw(&mut self, screen: Size) {
        self.viewer.draw_for(self.picture_area(screen).as_size());
        self.stale = false;
    }

    fn picture_area(&self, screen: Size) -> Rect {
        let status_rows = u16::from(!self.options.screensaver && screen.height > 1);
        Rect::new(0, 0, screen.width, screen.height - status_rows)
    }

    fn paint(&mut self, buffer: &mut Buffer) {
        let picture = self.picture_area(buffer.area.as_size());
        let style = if self.viewer.view() == View::Amiga { self.options.amiga_style } else { self.options.fit_style };
        self.viewer.front().style(style).render(picture, buffer);
        if picture.height < buffer.area.height {
            self.status.paint(&self.viewer, self.meter.reading(), picture.height, buffer);
        }
        if self.help {
            help::paint(picture, buffer);
        }
    }
}
