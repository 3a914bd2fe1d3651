//! What the player puts around the picture, and what it does about keys and news.

use std::io;
use std::sync::mpsc::Sender;
use std::time::Duration;

use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::meter::Meter;
use super::{Command, Ending, Event, Host, News, Picture, Position};
use crate::app::keys;
use crate::app::playlist::Request;
use crate::viewer::Output;
use crate::{Help, StatusBar, View, Viewer};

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
    pub browser: Option<Sender<Request>>,
}

pub(super) struct Interface {
    pub options: Options,
    pub meter: Meter,
    position: Position,
    message: Option<String>,
    help_rows: Vec<(&'static str, &'static str)>,
    shows_help: bool,
}

impl Interface {
    pub fn new(options: Options) -> Self {
        let (position, message) = (options.position, options.message.clone());
        Self { options, meter: Meter::default(), position, message, help_rows: keys::help_rows(), shows_help: false }
    }

    pub fn handle(&mut self, event: Event, viewer: &mut Viewer) -> Option<Ending> {
        match event {
            Event::End(ending) => return Some(ending),
            Event::Key(command)
                if self.options.screensaver || matches!(command, Command::Quit | Command::Interrupt) =>
            {
                return Some(Ending::Quit);
            }
            Event::Key(command) => self.obey(command, viewer),
            Event::News(news) => self.hear(news, viewer),
            Event::Repaint => {}
        }
        None
    }

    fn obey(&mut self, command: Command, viewer: &mut Viewer) {
        match command {
            Command::Act(action) => viewer.apply(action),
            Command::ToggleHelp => self.shows_help ^= true,
            Command::Dismiss if self.shows_help => self.shows_help = false,
            Command::Dismiss => self.message = None,
            Command::Browse(steps) => {
                _ = self.options.browser.as_ref().map(|browser| browser.send(Request::Step(steps)))
            }
            Command::Quit | Command::Interrupt | Command::Unbound => {}
        }
    }

    fn hear(&mut self, news: News, viewer: &mut Viewer) {
        match news {
            News::Message(message) => return self.message = Some(message),
            News::Model(mut next, position) => {
                next.take_settings_from(viewer);
                (*viewer, self.position) = (*next, position);
            }
            News::Version(model) => viewer.set_model(model),
            News::Failed(error) => return self.message = Some(error.to_string()),
        }
        self.message = viewer.model().warning().map(str::to_owned);
    }

    /// The picture's area, and the status bar's.
    fn layout(&self, screen: Size) -> [Rect; 2] {
        let status_rows = u16::from(!self.options.screensaver && screen.height > 1);
        let picture = Rect::new(0, 0, screen.width, screen.height - status_rows);
        [picture, Rect::new(0, picture.height, screen.width, status_rows)]
    }

    /// What the picture is to be drawn for.
    pub fn output(&self, host: &impl Host) -> Output {
        Output::Cells(self.layout(host.size())[0].as_size())
    }

    pub fn present(&self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        let [area, status] = self.layout(host.size());
        let style = if viewer.view() == View::Amiga { self.options.amiga_style } else { self.options.fit_style };
        let mut bar = StatusBar::new(viewer).hints(keys::HINTS);
        bar.message = self.message.as_deref();
        bar.place_in_list = (self.position.count > 1).then_some((self.position.index + 1, self.position.count));
        bar.rate = self.meter.reading().map(|reading| (reading.frames_per_second, reading.link_limited));
        host.present(Picture { viewer, area, style }, |buffer| {
            bar.render(status, buffer);
            if self.shows_help {
                Help::new(&self.help_rows).render(area, buffer);
                bar.render_whole_message(Rect { height: status.bottom(), ..area }, buffer);
            }
        })
    }
}
