//! What the player puts around the picture, and what it does about keys.

use std::io;
use std::time::Duration;

use ratatui::widgets::Widget;

use super::adaptive_scale::AdaptiveScale;
use super::feed_link::FeedLink;
use super::layout::Layout;
use super::messages::Messages;
use super::meter::Meter;
use super::{Admission, Host, Options, Picture};
use crate::app::event::{Command, Ending, Event};
use crate::app::keys;
use crate::render::View;
use crate::viewer::{Action, Output, Viewer};
use crate::widget::{Help, Panel, PlayerStatus, StatusBar, Timeline};

/// Checking the health of this many triangles takes a few milliseconds, so it can be done while drawing a frame.
const MAX_TRIANGLES_CHECKED_INLINE: usize = 10_000;

pub(super) struct Interface {
    pub options: Options,
    feed: FeedLink,
    messages: Messages,
    meter: Meter,
    scale: AdaptiveScale,
    layout: Layout,
    help_rows: Vec<(&'static str, &'static str)>,
    /// The page of the help that is open, if one is.
    help_page: Option<usize>,
    shows_panel: bool,
    /// Whether the mouse button went down on the timeline.
    is_seeking: bool,
}

impl Interface {
    pub fn new(options: Options) -> Self {
        let mut messages = Messages::default();
        messages.problem = options.message.clone();
        Self {
            feed: FeedLink::new(&options),
            options,
            messages,
            meter: Meter::default(),
            scale: AdaptiveScale::default(),
            layout: Layout::default(),
            help_rows: keys::help_rows(),
            help_page: None,
            shows_panel: false,
            is_seeking: false,
        }
    }

    /// Returns how the program should end, if the event ends it.
    pub fn handle(&mut self, event: Event, viewer: &mut Viewer, now: Duration) -> Option<Ending> {
        match event {
            Event::End(ending) => return Some(ending),
            Event::Key(Command::Quit | Command::Interrupt) => return Some(Ending::Quit),
            Event::Key(_) if self.options.screensaver => return Some(Ending::Quit),
            Event::Key(command) => self.execute(command, viewer),
            Event::News(news) => self.feed.receive(*news, viewer, &mut self.messages, now),
            Event::Repaint => {}
        }
        self.update(viewer, now);
        None
    }

    fn execute(&mut self, command: Command, viewer: &mut Viewer) {
        // The help shows the whole of a long message, so opening it keeps the message.
        let keeps_feedback = matches!(command, Command::Unbound | Command::Help);
        let had_feedback = self.messages.key_feedback.take_if(|_| !keeps_feedback).is_some();
        match command {
            Command::Act(action) => self.act(action, viewer),
            Command::TogglePanel => self.show_panel(!self.shows_panel, viewer),
            Command::Help => self.next_help_page(),
            Command::Dismiss if self.help_page.is_some() => self.help_page = None,
            Command::Dismiss if had_feedback => {}
            Command::Dismiss if self.messages.problem.is_some() => self.messages.problem = None,
            Command::Dismiss => self.show_panel(false, viewer),
            Command::Browse(steps) => {
                if !self.feed.browse(steps, viewer) {
                    self.messages.key_feedback = Some("there is no other model");
                }
            }
            Command::Press(cell) => {
                self.is_seeking = self.layout.timeline.contains(cell);
                if self.is_seeking {
                    self.seek_to_column(cell.x, viewer);
                }
            }
            Command::Drag { column, .. } if self.is_seeking => self.seek_to_column(column, viewer),
            Command::Drag { yaw, pitch, .. } => {
                viewer.apply(Action::Yaw(yaw));
                viewer.apply(Action::Pitch(pitch));
            }
            Command::TogglePixels | Command::Quit | Command::Interrupt | Command::Unbound => {}
        }
    }

    fn act(&mut self, action: Action, viewer: &mut Viewer) {
        if self.feed.intercept(action, viewer) {
            return;
        }
        self.shows_panel |= matches!(action, Action::ChoosePart(_) | Action::MoveJoint(_));
        match viewer.why_unavailable(action) {
            Some(reason) => self.messages.key_feedback = Some(keys::explain(reason)),
            None => viewer.apply(action),
        }
    }

    fn seek_to_column(&mut self, column: u16, viewer: &mut Viewer) {
        if let Some(share) = Timeline::new(viewer).share_at(column, self.layout.timeline) {
            self.act(Action::SeekTo(share), viewer);
        }
    }

    /// After the last page, the help closes.
    fn next_help_page(&mut self) {
        let next = self.help_page.map_or(0, |page| page + 1);
        self.help_page = (next < Help::new(&self.help_rows).page(next).page_count(self.layout.help)).then_some(next);
    }

    fn show_panel(&mut self, shown: bool, viewer: &mut Viewer) {
        self.shows_panel = shown;
        if !shown {
            viewer.choose_part(None);
        }
    }

    /// Lets messages expire, and asks other threads for what the viewer needs now.
    pub fn update(&mut self, viewer: &Viewer, now: Duration) {
        self.messages.expire(now);
        let shows_health = self.shows_panel || viewer.shows_defects();
        self.feed.update(viewer, shows_health);
        if shows_health {
            self.check_health_in_background(viewer);
        }
    }

    fn check_health_in_background(&self, viewer: &Viewer) {
        let Some(repaint) = &self.options.repaint else { return };
        if viewer.model().counts().triangles > MAX_TRIANGLES_CHECKED_INLINE && viewer.model().claim_health_check() {
            let model = viewer.shared_model().clone();
            let repaint = repaint.clone();
            std::thread::spawn(move || {
                model.health();
                repaint();
            });
        }
    }

    /// When the screen must next change, even if the picture is still and no event comes.
    pub fn next_timer(&self) -> Option<Duration> {
        self.messages.next_expiry()
    }

    /// Records whether the frame for the field that begins at `top` was sent.
    pub fn count_field(&mut self, top: Duration, admission: Admission) {
        self.meter.count(top, admission);
        self.scale.count(admission);
    }

    /// Time spent asleep must not count as a low frame rate.
    pub fn restart_frame_rate(&mut self) {
        self.meter = Meter::default();
    }

    /// Divides the screen, and returns what the picture is to be drawn for.
    pub fn lay_out(&mut self, viewer: &Viewer, host: &impl Host) -> Output {
        if !viewer.is_moving() {
            self.scale = AdaptiveScale::default();
        }
        let has_bars = !self.options.screensaver;
        self.layout = Layout::new(host.size(), has_bars, has_bars && viewer.timeline().is_some(), self.shows_panel);
        // Text cannot lie over an image, so the help is shown over glyphs.
        self.layout.place_picture(viewer, &self.scale, host.cell_in_pixels().filter(|_| self.help_page.is_none()))
    }

    fn status_bar<'a>(&'a self, viewer: &'a Viewer) -> StatusBar<'a> {
        let position = self.feed.position;
        let status = PlayerStatus {
            message: self.messages.current().or(self.layout.cell.and_then(Result::err)),
            place_in_list: (position.count > 1).then_some((position.index + 1, position.count)),
            frame_rate: self.meter.reading(),
            is_watching: self.feed.is_watching(),
            was_just_reloaded: self.messages.was_just_reloaded(),
            keys: Some(&keys::KEY_NAMES),
        };
        StatusBar::new(viewer).hints(keys::HINTS).player_status(status)
    }

    /// Offers the status bar by itself. On a slow link it is the first sign that a key has arrived.
    pub fn present_status_bar(&self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        let area = self.layout.status;
        // While the help is open, a long message may lie over the row.
        if area.is_empty() || self.help_page.is_some() {
            return Ok(());
        }
        host.present_row(area.y, |buffer| self.status_bar(viewer).render(area, buffer))
    }

    pub fn present(&self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        let Layout { picture: area, help, panel, timeline, status, cell } = self.layout;
        let style = if viewer.view() == View::Amiga { self.options.amiga_style } else { self.options.fit_style };
        let bar = self.status_bar(viewer);
        host.present(Picture { viewer, area, style, cell: cell.and_then(Result::ok) }, |buffer| {
            bar.render(status, buffer);
            Timeline::new(viewer).render(timeline, buffer);
            if self.shows_panel {
                Panel::new(viewer).keys(&keys::KEY_NAMES).render(panel, buffer);
            }
            if let Some(page) = self.help_page {
                Help::new(&self.help_rows).page(page).render(help.intersection(buffer.area), buffer);
                bar.render_whole_message(buffer.area, buffer);
            }
        })
    }
}
