//! What the player puts around the picture, and what it does about keys and news.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::inset::Inset;
use super::layout::Layout;
use super::meter::Meter;
use super::{Admission, Host, Picture};
use crate::app::event::{Command, Ending, Event, News, Position, Request};
use crate::app::keys;
use crate::render::View;
use crate::viewer::{Action, Output, Viewer};
use crate::widget::{Help, Panel, StatusBar, Timeline};

/// Checking so many triangles takes a few milliseconds, which does not hold up a key.
const QUICKLY_CHECKED: usize = 10_000;

/// What the command line says about playing.
#[derive(Clone, Default)]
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
    /// Asks for a new frame, from another thread.
    pub repaint: Option<Arc<dyn Fn() + Send + Sync>>,
}

pub(super) struct Interface {
    pub options: Options,
    pub meter: Meter,
    inset: Inset,
    position: Position,
    message: Option<String>,
    /// Why the last key did nothing. It stands in front of the message until the next key or model.
    obstacle: Option<&'static str>,
    help_rows: Vec<(&'static str, &'static str)>,
    /// While the help is open.
    help_page: Option<usize>,
    shows_panel: bool,
    layout: Layout,
    /// Whether the mouse went down on the timeline.
    is_seeking: bool,
    /// The frame of a sequence that was last asked for.
    wanted_frame: Option<usize>,
    /// Whether the feed was last told that health is on show.
    wants_health: bool,
}

impl Interface {
    pub fn new(options: Options) -> Self {
        let (position, message) = (options.position, options.message.clone());
        Self {
            options,
            meter: Meter::default(),
            inset: Inset::default(),
            position,
            message,
            obstacle: None,
            help_rows: keys::help_rows(),
            help_page: None,
            shows_panel: false,
            layout: Layout::default(),
            is_seeking: false,
            wanted_frame: None,
            wants_health: false,
        }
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
        self.keep_up(viewer);
        None
    }

    fn obey(&mut self, command: Command, viewer: &mut Viewer) {
        // The help has the rest of what is too long for the bar.
        let obstacle = self.obstacle.take_if(|_| !matches!(command, Command::Unbound | Command::Help));
        match command {
            Command::Act(action) => {
                self.shows_panel |= matches!(action, Action::ChoosePart(_) | Action::MoveJoint(_));
                self.obstacle = viewer.obstacle(action);
                if self.obstacle.is_none() {
                    viewer.apply(action);
                }
            }
            Command::TogglePanel => self.show_panel(!self.shows_panel, viewer),
            Command::Help => self.turn_help(),
            Command::Dismiss if self.help_page.is_some() => self.help_page = None,
            Command::Dismiss if obstacle.is_some() => {}
            Command::Dismiss if self.message.is_some() => self.message = None,
            Command::Dismiss => self.show_panel(false, viewer),
            Command::Browse(steps) if viewer.playback.film.is_some() => {
                viewer.apply(Action::StepOwnFrames(steps as i32))
            }
            Command::Browse(_) if self.position.count < 2 => self.obstacle = Some("there is no other model"),
            Command::Browse(steps) => self.ask(Request::Step(steps)),
            Command::Press(at) => {
                self.is_seeking = self.layout.timeline.contains(at);
                self.obey(Command::Drag { column: at.x, yaw: 0.0, pitch: 0.0 }, viewer);
            }
            Command::Drag { column, .. } if self.is_seeking => {
                if let Some(share) = Timeline::new(viewer).share_at(column, self.layout.timeline) {
                    viewer.apply(Action::SeekTo(share));
                }
            }
            Command::Drag { yaw, pitch, .. } => {
                [Action::Yaw(yaw), Action::Pitch(pitch)].into_iter().for_each(|turn| viewer.apply(turn))
            }
            Command::TogglePixels | Command::Quit | Command::Interrupt | Command::Unbound => {}
        }
    }

    fn turn_help(&mut self) {
        let next = self.help_page.map_or(0, |page| page + 1);
        self.help_page = (next < Help::new(&self.help_rows).page(next).page_count(self.layout.help)).then_some(next);
    }

    fn show_panel(&mut self, shown: bool, viewer: &mut Viewer) {
        self.shows_panel = shown;
        viewer.choose_part(viewer.chosen_part().filter(|_| shown));
    }

    fn ask(&self, request: Request) {
        let _ = self.options.browser.as_ref().map(|browser| browser.send(request));
    }

    /// Sets other threads to what the viewer's state needs of them.
    pub fn keep_up(&mut self, viewer: &Viewer) {
        let wants_health = self.shows_panel || viewer.overlays.defects;
        if std::mem::replace(&mut self.wants_health, wants_health) != wants_health {
            self.ask(Request::CheckHealth(wants_health));
        }
        self.check_aside(viewer);
        let frame = viewer.playback.film.and_then(|_| Some(viewer.timeline()?.frame()?.0));
        if std::mem::replace(&mut self.wanted_frame, frame) != frame {
            frame.into_iter().for_each(|frame| self.ask(Request::Frame(frame)));
        }
    }

    /// Has a large model checked on another thread, if its health is to be shown.
    fn check_aside(&self, viewer: &Viewer) {
        let is_wanted = self.wants_health && viewer.model().counts().triangles > QUICKLY_CHECKED;
        if let Some(repaint) = self.options.repaint.clone().filter(|_| is_wanted && viewer.model().undertake_check()) {
            let model = viewer.model.clone();
            std::thread::spawn(move || {
                model.health();
                repaint();
            });
        }
    }

    fn hear(&mut self, news: News, viewer: &mut Viewer) {
        match news {
            News::Message(message) => return self.message = Some(message),
            News::Model(mut next, position) => {
                next.take_settings_from(viewer);
                (*viewer, self.position, self.obstacle) = (*next, position, None);
            }
            News::Version(model) => viewer.set_model(model),
            News::Position(position) => return self.position = position,
            News::Film(film, hull) => {
                viewer.staging.framed = Some(hull);
                return viewer.set_film(film);
            }
            News::Failed(error) => return self.message = Some(error.to_string()),
        }
        self.message = viewer.model().warning().map(str::to_owned);
    }

    /// Once a field, with what became of its frame.
    pub fn count(&mut self, top: Duration, admission: Admission) {
        self.meter.count(top, admission);
        self.inset.count(admission);
    }

    /// Divides the screen, and says what the picture is to be drawn for.
    pub fn lay_out(&mut self, viewer: &Viewer, host: &impl Host) -> Output {
        if !viewer.is_moving() {
            self.inset = Inset::default();
        }
        let has_bars = !self.options.screensaver;
        self.layout = Layout::new(host.size(), has_bars, has_bars && viewer.timeline().is_some(), self.shows_panel);
        // Text cannot lie over an image.
        self.layout.place_picture(viewer, &self.inset, host.cell_in_pixels().filter(|_| self.help_page.is_none()))
    }

    fn status_bar<'a>(&'a self, viewer: &'a Viewer) -> StatusBar<'a> {
        let mut bar = StatusBar::new(viewer).hints(keys::HINTS);
        bar.message = self.obstacle.or(self.message.as_deref()).or(self.layout.cell.and_then(Result::err));
        bar.place_in_list = (self.position.count > 1).then_some((self.position.index + 1, self.position.count));
        bar.rate = self.meter.reading().map(|reading| (reading.frames_per_second, reading.link_limited));
        bar
    }

    /// Offers the status bar by itself, as the first sign that a key was heard.
    pub fn answer(&self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        let status = self.layout.status;
        // With the help, a long message may lie over the row.
        if status.is_empty() || self.help_page.is_some() {
            return Ok(());
        }
        host.present_row(status.y, |buffer| self.status_bar(viewer).render(status, buffer))
    }

    pub fn present(&self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        let Layout { picture: area, help, panel, timeline, status, cell } = self.layout;
        let style = if viewer.view() == View::Amiga { self.options.amiga_style } else { self.options.fit_style };
        let bar = self.status_bar(viewer);
        host.present(Picture { viewer, area, style, cell: cell.and_then(Result::ok) }, |buffer| {
            bar.render(status, buffer);
            Timeline::new(viewer).render(timeline, buffer);
            if self.shows_panel {
                Panel::new(viewer).render(panel, buffer);
            }
            if let Some(page) = self.help_page {
                Help::new(&self.help_rows).page(page).render(help.intersection(buffer.area), buffer);
                bar.render_whole_message(buffer.area, buffer);
            }
        })
    }
}
