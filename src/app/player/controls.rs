//! What the player does about keys and the mouse.

use termina::event::KeyCode;

use super::feed_link::FeedLink;
use super::finder::{Finder, Target};
use super::help::HelpPopup;
use super::layout::Layout;
use super::messages::Messages;
use super::options::Options;
use super::panes::{Pane, Popup};
use super::pointer::Pointer;
use crate::app::event::{Command, Key};
use crate::app::explain::{self, Explainer, Page};
use crate::app::keys;
use crate::viewer::{Action, ColorBy, Unavailable, Viewer};
use crate::widget::Timeline;

const PIPE_IS_READ: &str = "a pipe cannot be read again; use --color-by NAME";

pub(super) struct Controls {
    pub feed: FeedLink,
    pub messages: Messages,
    pub pane: Option<Pane>,
    pub popup: Option<Popup>,
    pub pointer: Pointer,
    /// How many times `Z` has gone to a defect.
    defects_visited: usize,
    /// Whether the mouse button went down on the timeline.
    is_seeking: bool,
}

/// What a key needs from the frame loop.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Nothing,
    Redraw,
    TogglePixels,
    Quit,
}

impl Controls {
    pub fn new(options: &Options, viewer: &Viewer) -> Self {
        let mut controls = Self {
            feed: FeedLink::new(options),
            messages: Messages::default(),
            pane: None,
            popup: None,
            pointer: Pointer::new(options.repaint.clone()),
            defects_visited: 0,
            is_seeking: false,
        };
        controls.messages.set_problem(options.message.clone());
        if let Some(page) = options.explain {
            controls.explain(page, explain::FLAG_NEEDS_A_SCENE, viewer);
        }
        controls
    }

    pub fn shows_panel(&self) -> bool {
        matches!(self.pane, Some(Pane::Panel))
    }

    pub fn press(&mut self, key: Key, layout: &Layout, viewer: &mut Viewer) -> Effect {
        if key.command != Command::Interrupt && self.offer_to_popup(key, layout, viewer) {
            return Effect::Redraw;
        }
        if self.pointer.press(key, layout, viewer) {
            self.messages.key_feedback = None;
            return Effect::Redraw;
        }
        if let (Some(Pane::Explanation(explainer)), Some(code)) = (&mut self.pane, key.code)
            && explainer.scroll(code)
        {
            return Effect::Redraw;
        }
        match key.command {
            Command::Unbound | Command::Hover(_) => Effect::Nothing,
            Command::Quit | Command::Interrupt => Effect::Quit,
            Command::TogglePixels => Effect::TogglePixels,
            command => {
                self.execute(command, layout, viewer);
                Effect::Redraw
            }
        }
    }

    /// Returns whether the popup took the key. The finder takes them all.
    fn offer_to_popup(&mut self, key: Key, layout: &Layout, viewer: &mut Viewer) -> bool {
        match (&mut self.popup, key.code) {
            (None, _) => return false,
            (Some(_), _) if key.command == Command::Dismiss => self.popup = None,
            (Some(Popup::Help(help)), _) if key.command == Command::Help => {
                if !help.next_page(layout.popup) {
                    self.popup = None;
                }
            }
            (Some(Popup::Help(help)), code) => return code.is_some_and(|code| help.scroll(code, layout.popup)),
            (Some(Popup::Finder(finder)), Some(KeyCode::Enter)) => {
                if let Some(target) = finder.target().cloned() {
                    self.popup = None;
                    self.go_to(target, viewer);
                }
            }
            (Some(Popup::Finder(finder)), Some(code)) => finder.press(code),
            (Some(Popup::Finder(_)), None) => {}
        }
        true
    }

    fn execute(&mut self, command: Command, layout: &Layout, viewer: &mut Viewer) {
        let feedback = self.messages.key_feedback.take();
        self.messages.mark_problem_seen();
        match command {
            Command::Act(action) => self.act(action, viewer),
            Command::TogglePanel => self.pane = (!self.shows_panel()).then_some(Pane::Panel),
            Command::ToggleTrail => self.messages.key_feedback = toggle_trail(viewer).err(),
            Command::Explain => self.next_explanation(viewer),
            Command::NextColor => {
                // A second press passes over the fields that the first could not show.
                let is_wanted = |choice: &ColorBy| feedback != Some(PIPE_IS_READ) || !viewer.must_load_for(choice);
                let next = viewer.later_color_choices().find(is_wanted).unwrap_or_default();
                self.messages.key_feedback = change_color(next, viewer).err();
            }
            Command::NextGeometry => self.messages.key_feedback = self.feed.next_geometry(viewer).err(),
            Command::Help => {
                let help = HelpPopup::new(self.messages.problem(), |command| self.applies(command, viewer));
                self.popup = Some(Popup::Help(help));
            }
            Command::Find => {
                let current_file = viewer.sequence_frame().unwrap_or(self.feed.position.index);
                self.popup = Some(Popup::Finder(Finder::new(&self.feed.names, self.feed.noun, current_file, viewer)));
            }
            Command::Dismiss if feedback.is_some() => {}
            Command::Dismiss if self.messages.problem().is_some() => self.messages.set_problem(None),
            Command::Dismiss if self.pointer.clear_line() => {}
            Command::Dismiss if self.pane.is_some() => self.pane = None,
            Command::Dismiss => viewer.choose_part(None),
            Command::Browse(steps) => {
                if !self.feed.browse(steps, viewer) {
                    self.messages.key_feedback = Some("there is no other model");
                }
            }
            Command::Press(cell) => {
                self.is_seeking = layout.timeline.contains(cell);
                if self.is_seeking {
                    self.seek_to_column(cell.x, layout, viewer);
                }
            }
            Command::Click(cell) if layout.picture.contains(cell) && self.popup.is_none() => {
                self.pointer.click(cell, layout, viewer);
            }
            Command::Wheel { cell, factor } => viewer.zoom_about(layout.pixel_at(cell, viewer), factor),
            Command::Measure => {
                self.feed.set_watching(false);
                self.pointer.toggle(layout, viewer);
            }
            Command::FrameDetail => self.messages.key_feedback = self.frame_detail(viewer).err(),
            Command::Click(_) | Command::Hover(_) => {}
            Command::Drag { column, .. } if self.is_seeking => self.seek_to_column(column, layout, viewer),
            Command::Drag { yaw, pitch, .. } => {
                viewer.apply(Action::Yaw(yaw));
                viewer.apply(Action::Pitch(pitch));
            }
            Command::TogglePixels | Command::Quit | Command::Interrupt | Command::Unbound => {}
        }
    }

    /// Whether `command` can do anything with this model. The help leaves out the keys that cannot.
    fn applies(&self, command: Command, viewer: &Viewer) -> bool {
        match command {
            Command::Browse(_) => self.feed.has_other_models(viewer),
            Command::NextGeometry => viewer.model().metadata.geometry.is_some(),
            Command::Explain => explain::is_available(viewer),
            Command::ToggleTrail if viewer.is_live() => false,
            Command::ToggleTrail => viewer.motion_frames() > 1.0 || !viewer.model().animations().is_empty(),
            // This is the End key, which also resumes `--watch`, even for a model with no motion.
            Command::Act(Action::SeekTo(1.0)) if self.feed.can_watch() => true,
            Command::Act(Action::NextLineStyle) => viewer.model().has_surfaces(),
            Command::Act(Action::ToggleDefects) => viewer.model().has_faces(),
            Command::Act(Action::NextFit) => viewer.model().defaults.may_have_outliers,
            Command::Act(action) => !viewer.why_unavailable(action).is_some_and(|reason| reason.is_permanent()),
            _ => true,
        }
    }

    fn act(&mut self, action: Action, viewer: &mut Viewer) {
        if self.feed.intercept(action, viewer) {
            return;
        }
        if matches!(action, Action::ChoosePart(_) | Action::MoveJoint(_)) {
            self.pane.get_or_insert(Pane::Panel);
        }
        let picks_a_frame = matches!(action, Action::SeekTo(_) | Action::SeekBy(_) | Action::StepOwnFrames(_));
        // With `--watch`, the End key goes back to watching, which is no reason to stop turning.
        if picks_a_frame && !self.feed.is_watching() {
            viewer.stop_turntable_in_clip();
        }
        match viewer.why_unavailable(action) {
            Some(reason) => self.messages.key_feedback = Some(keys::reason_in_words(reason)),
            None => viewer.apply(action),
        }
    }

    /// The error says why there is nothing to go to.
    fn frame_detail(&mut self, viewer: &mut Viewer) -> Result<(), &'static str> {
        let detail = if let Some(part) = viewer.selected_detail() {
            part
        } else if viewer.shows_defects() {
            self.defects_visited += 1;
            viewer.defect_detail(self.defects_visited - 1).ok_or("there is no defect to zoom to")?
        } else {
            let place = viewer.model().largest_difference();
            viewer.detail_around(place.ok_or("nothing to zoom to: Tab selects a part, e marks defects")?)
        };
        viewer.frame_detail(detail);
        Ok(())
    }

    fn seek_to_column(&mut self, column: u16, layout: &Layout, viewer: &mut Viewer) {
        if let Some(share) = Timeline::new(viewer).share_at(column, layout.timeline) {
            self.act(Action::SeekTo(share), viewer);
        }
    }

    fn go_to(&mut self, target: Target, viewer: &mut Viewer) {
        match target {
            Target::File { index, name } => self.feed.go_to(index, &name, viewer),
            Target::Part(part) => {
                viewer.choose_part(Some(part));
                self.pane.get_or_insert(Pane::Panel);
            }
            Target::Color(color_by) => self.messages.key_feedback = change_color(color_by, viewer).err(),
            Target::Section(section) => viewer.set_section(Some(section)),
            Target::Clip(index) => viewer.set_animation(index),
            Target::Layer(number) => viewer.pause_at_layer(number),
            Target::Time(seconds) => {
                self.feed.set_watching(false);
                viewer.stop_turntable_in_clip();
                viewer.pause_at_shown_time(seconds);
            }
            Target::Frame(number) => {
                self.feed.set_watching(false);
                viewer.stop_turntable_in_clip();
                viewer.pause_at_frame(number);
            }
        }
    }

    /// After the last page, the explanation closes.
    fn next_explanation(&mut self, viewer: &Viewer) {
        let next = match &self.pane {
            Some(Pane::Explanation(explainer)) => explainer.page().next(),
            _ => Some(Page::Tree),
        };
        match next {
            Some(page) => self.explain(page, explain::KEY_NEEDS_A_SCENE, viewer),
            None => self.pane = None,
        }
    }

    fn explain(&mut self, page: Page, refusal: &'static str, viewer: &Viewer) {
        if explain::is_available(viewer) {
            self.pane = Some(Pane::Explanation(Explainer::new(page)));
        } else {
            self.messages.key_feedback = Some(refusal);
        }
    }

    /// Closes an explanation if the model has been replaced by one that cannot be explained.
    pub fn close_unavailable_explanation(&mut self, viewer: &Viewer) {
        self.pane.take_if(|pane| matches!(pane, Pane::Explanation(_)) && !explain::is_available(viewer));
    }
}

/// A range is for one field, so it is forgotten. The error says why the picture stays as it is.
fn change_color(color_by: ColorBy, viewer: &mut Viewer) -> Result<(), &'static str> {
    if viewer.model().metadata.is_from_pipe && viewer.must_load_for(&color_by) {
        return Err(PIPE_IS_READ);
    }
    viewer.set_color_range(None);
    viewer.set_color_by(color_by);
    viewer.rest_if_colored();
    Ok(())
}

/// The error says why there is no trail to show.
fn toggle_trail(viewer: &mut Viewer) -> Result<(), &'static str> {
    if viewer.is_live() {
        return Err(keys::TRAIL_NEEDS_A_LOG);
    }
    if !viewer.has_trails() {
        if viewer.motion_frames() <= 1.0 {
            let has_clips = !viewer.model().animations().is_empty();
            return Err(if has_clips {
                "nothing moves: press a to play a clip"
            } else {
                "there is no motion to trace"
            });
        }
        viewer.chosen_part().ok_or(keys::reason_in_words(Unavailable::NoPartSelected))?;
    }
    viewer.toggle_trail();
    Ok(())
}
