//! What the player puts around the picture.

use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use super::adaptive_scale::AdaptiveScale;
use super::controls::{Controls, Effect};
use super::layout::{Layout, Surroundings};
use super::live_joints::LiveJoints;
use super::meter::Meter;
use super::panes::{Pane, Popup};
use super::pointer::READOUT_ROWS;
use super::{Admission, Host, Options, Picture, screen_edge};
use crate::app::event::Key;
use crate::app::explain;
use crate::app::feed::News;
use crate::app::frame_log::FrameLog;
use crate::app::keys;
use crate::render::View;
use crate::viewer::{Output, Viewer};
use crate::widget::{Message, Panel, PlaceInList, PlayerStatus, StatusBar, Timeline};

/// Checking the health of this many triangles takes a few milliseconds, so it can be done while drawing a frame.
const MAX_TRIANGLES_CHECKED_INLINE: usize = 10_000;

pub(super) struct Interface {
    pub options: Options,
    pub log: FrameLog,
    controls: Controls,
    live_joints: Option<LiveJoints>,
    meter: Meter,
    scale: AdaptiveScale,
    layout: Layout,
}

impl Interface {
    pub fn new(options: Options, viewer: &Viewer) -> Self {
        Self {
            controls: Controls::new(&options, viewer),
            live_joints: options.joint_stream.clone().map(LiveJoints::new),
            options,
            log: FrameLog::default(),
            meter: Meter::default(),
            scale: AdaptiveScale::default(),
            layout: Layout::default(),
        }
    }

    pub fn press(&mut self, key: Key, viewer: &mut Viewer) -> Effect {
        if self.options.screensaver { Effect::Quit } else { self.controls.press(key, &self.layout, viewer) }
    }

    pub fn receive(&mut self, news: News, viewer: &mut Viewer, now: Duration) {
        self.controls.feed.receive(news, viewer, &mut self.controls.messages, now);
        self.controls.close_unavailable_explanation(viewer);
    }

    /// Lets messages expire, and asks other threads for what the viewer needs now.
    pub fn update(&mut self, viewer: &Viewer, now: Duration) {
        self.controls.messages.expire(now);
        let shows_health = self.controls.shows_panel() || viewer.shows_defects();
        self.controls.feed.update(viewer, shows_health);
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
        let stall = self.live_joints.as_ref().and_then(LiveJoints::stalls_at);
        self.controls.messages.next_expiry().into_iter().chain(stall).min()
    }

    /// Records whether the frame for the field that begins at `top` was sent.
    pub fn count_field(&mut self, top: Duration, admission: Admission) {
        self.meter.count(top, admission);
        self.scale.count(admission);
    }

    /// Time spent asleep must not count as a low frame rate, or as frames that were dropped.
    pub fn wake_up(&mut self) {
        self.meter = Meter::default();
        self.log.resume();
    }

    /// Divides the screen, and returns what the picture is to be drawn for.
    pub fn lay_out(&mut self, viewer: &mut Viewer, host: &impl Host) -> Output {
        if let Some(live_joints) = &mut self.live_joints {
            live_joints.pose(viewer, &mut self.controls.messages, host.now());
        }
        if !viewer.is_moving() {
            self.scale = AdaptiveScale::default();
        }
        let has_bars = !self.options.screensaver;
        let size = host.size();
        // The help covers nearly all of a pane, whose border would show beside its own.
        let pane = self.controls.pane.as_ref().filter(|_| !matches!(self.controls.popup, Some(Popup::Help(_))));
        let pane_width = pane.map_or(0, |pane| pane.width(size.width));
        let has_message = has_bars && self.message_above_bar(viewer, size.width).is_some();
        let surroundings = Surroundings {
            has_status: has_bars,
            has_message,
            has_timeline: has_bars && (viewer.timeline().is_some() || viewer.layer_position().is_some()),
            readout_rows: if self.controls.pointer.is_measuring() { READOUT_ROWS } else { 0 },
            pane_width,
        };
        self.layout = Layout::new(size, surroundings);
        // Text cannot lie over an image, so a popup is shown over glyphs.
        let cell = host.cell_in_pixels().filter(|_| self.controls.popup.is_none());
        let output = self.layout.place_picture(viewer, &self.scale, cell);
        let is_hidden = matches!(pane, Some(Pane::Explanation(_))) && pane_width == size.width;
        self.layout.output = if is_hidden { Output::Cells(explain::HIDDEN_PICTURE_SIZE) } else { output };
        self.controls.pointer.update(&self.layout, viewer);
        self.layout.output
    }

    fn message_above_bar(&self, viewer: &Viewer, width: u16) -> Option<Message<'_>> {
        self.controls.messages.too_wide_for_the_bar(viewer.model().name(), width)
    }

    fn status_bar<'a>(&'a self, viewer: &'a Viewer) -> StatusBar<'a> {
        let Controls { feed, messages, pane, .. } = &self.controls;
        let no_pixels = self.layout.cell.and_then(Result::err).map(|text| Message { text, is_problem: false });
        let place = PlaceInList { noun: feed.noun, number: feed.position.index + 1, count: feed.position.count };
        let is_above_bar = !self.layout.message.is_empty();
        let status = PlayerStatus {
            message: messages.current(viewer.model().name()).filter(|_| !is_above_bar).or(no_pixels),
            place_in_list: (place.count > 1).then_some(place),
            frame_rate: self.meter.reading(),
            is_watching: feed.is_watching(),
            joint_stream: self.live_joints.as_ref().map(LiveJoints::status),
            was_just_reloaded: messages.was_just_reloaded(),
            shows_selected_part: pane.is_none(),
            keys: Some(&keys::KEY_NAMES),
        };
        let offers_explanation = explain::is_available(viewer) && !matches!(pane, Some(Pane::Explanation(_)));
        let hints = if self.controls.pointer.is_measuring() {
            keys::MEASURING_HINTS
        } else {
            keys::hints(offers_explanation, viewer.is_paused() && !feed.is_watching())
        };
        StatusBar::new(viewer).hints(hints).player_status(status)
    }

    /// Offers the status bar by itself. On a slow link it is the first sign that a key has arrived.
    pub fn present_status_bar(&self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        let area = self.layout.status;
        if area.is_empty() {
            return Ok(());
        }
        host.present_row(area.y, |buffer| self.status_bar(viewer).render(area, buffer))
    }

    pub fn present(&mut self, viewer: &Viewer, host: &mut impl Host) -> io::Result<()> {
        if let Some(live_joints) = &self.live_joints {
            live_joints.frame_was_shown(viewer);
        }
        host.report_hovering(self.controls.pointer.is_measuring())?;
        let is_amiga = viewer.view() == View::Amiga;
        let style = if is_amiga { self.options.amiga_style } else { self.options.fit_style };
        let picture = Picture { viewer, area: self.layout.picture, style, cell: self.layout.cell.and_then(Result::ok) };
        host.present(picture, |buffer| {
            if is_amiga {
                screen_edge::draw(picture, buffer);
            }
            self.draw_text(viewer, buffer);
        })
    }

    fn draw_text(&mut self, viewer: &Viewer, buffer: &mut Buffer) {
        let layout = self.layout;
        self.status_bar(viewer).render(layout.status, buffer);
        Timeline::new(viewer).render(layout.timeline, buffer);
        if !layout.readout.is_empty() {
            self.controls.pointer.render_readout(viewer, layout.readout, buffer);
        }
        if let Some(message) = self.message_above_bar(viewer, layout.message.width) {
            message.render(layout.message, viewer.glyphs(), buffer);
        }
        match self.controls.pane.as_mut().filter(|_| !layout.pane.is_empty()) {
            Some(Pane::Panel) => Panel::new(viewer).keys(&keys::KEY_NAMES).render(layout.pane, buffer),
            Some(Pane::Explanation(explainer)) => explainer.render(viewer, &self.log, layout.pane, buffer),
            None => {}
        }
        // The window may have shrunk since the layout was made.
        let area = layout.popup.intersection(buffer.area);
        match &self.controls.popup {
            Some(Popup::Help(help)) => help.with_widget(viewer.glyphs(), |help| help.render(area, buffer)),
            Some(Popup::Finder(finder)) => finder.render(area, viewer.glyphs(), buffer),
            None => {}
        }
    }
}
