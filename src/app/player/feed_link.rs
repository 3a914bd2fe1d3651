//! The player's side of the feed: what it asks for, and what it does with the models that come.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::geometry;
use super::messages::Messages;
use super::options::Options;
use crate::app::arguments::PictureFlags;
use crate::app::feed::{News, Opening, Position, Request, SequenceInfo};
use crate::app::loading::without_folder;
use crate::model::{Model, RobotGeometry};
use crate::viewer::{Action, ColorBy, Viewer};

pub(super) struct FeedLink {
    requests: Option<Sender<Request>>,
    flags: Option<PictureFlags>,
    pub position: Position,
    /// The names of the models in the list, or of the frames in the sequence.
    pub names: Arc<[String]>,
    /// What the list is of: `file` or `scene`.
    pub noun: &'static str,
    watch: Watch,
    is_screensaver: bool,
    /// The frame of a sequence that was last asked for.
    requested_frame: Option<usize>,
    /// Whether the feed was last told that health is on show.
    requested_health: bool,
    /// What the feed was last told that the picture is coloured by.
    requested_color: ColorBy,
    /// Which of a robot's geometry the feed loads.
    geometry: RobotGeometry,
}

/// The state of `--watch`.
#[derive(Clone, Copy, PartialEq)]
enum Watch {
    NotAskedFor,
    Following,
    Suspended,
}

impl FeedLink {
    pub fn new(options: &Options) -> Self {
        Self {
            requests: options.feed.clone(),
            flags: options.flags.clone(),
            position: options.position,
            names: options.names.clone(),
            noun: if options.lists_built_in_scenes { "scene" } else { "file" },
            watch: if options.watch { Watch::Following } else { Watch::NotAskedFor },
            is_screensaver: options.screensaver,
            requested_frame: None,
            requested_health: false,
            geometry: options.geometry,
            requested_color: options.flags.as_ref().map_or(ColorBy::None, PictureFlags::color_by),
        }
    }

    pub fn can_watch(&self) -> bool {
        self.watch != Watch::NotAskedFor
    }

    pub fn is_watching(&self) -> bool {
        self.watch == Watch::Following
    }

    /// Lets `--watch` react to an action. Returns whether that is all that the action should do.
    pub fn intercept(&mut self, action: Action, viewer: &mut Viewer) -> bool {
        match action {
            _ if self.watch == Watch::NotAskedFor => false,
            Action::SeekTo(1.0) => {
                self.set_watching(true);
                // A sequence follows its newest file by resting on its last frame, so it does need the seek.
                viewer.set_paused(viewer.sequence().is_some());
                viewer.sequence().is_none()
            }
            Action::TogglePause if self.is_watching() => {
                self.set_watching(false);
                viewer.set_paused(true);
                true
            }
            Action::SeekTo(_) | Action::SeekBy(_) | Action::Step(_) | Action::StepOwnFrames(_) => {
                self.set_watching(false);
                false
            }
            _ => false,
        }
    }

    pub fn set_watching(&mut self, is_watching: bool) {
        if self.watch != Watch::NotAskedFor && self.is_watching() != is_watching {
            self.watch = if is_watching { Watch::Following } else { Watch::Suspended };
            self.send(Request::FollowNewest(is_watching));
        }
    }

    pub fn has_other_models(&self, viewer: &Viewer) -> bool {
        viewer.sequence().is_some() || self.position.count > 1
    }

    /// Goes to the model that had this index and name, if it is still there.
    pub fn go_to(&mut self, index: usize, name: &str, viewer: &mut Viewer) {
        let is_in_place = self.names.get(index).is_some_and(|known| known == name);
        let Some(index) = is_in_place.then_some(index).or_else(|| self.names.iter().position(|known| known == name))
        else {
            return;
        };
        self.set_watching(false);
        match viewer.sequence() {
            Some(_) => viewer.pause_at_frame(index as u64 + 1),
            None => self.send(Request::Open(index)),
        }
    }

    /// Goes this many models forward or back. Returns false if there is no other model.
    pub fn browse(&mut self, steps: isize, viewer: &mut Viewer) -> bool {
        if !self.has_other_models(viewer) {
            return false;
        }
        self.set_watching(false);
        match viewer.sequence() {
            Some(_) => viewer.apply(Action::StepOwnFrames(steps as i32)),
            None => self.send(Request::Step(steps)),
        }
        true
    }

    /// Has the feed load a robot's next geometry. The error says why there is none.
    pub fn next_geometry(&mut self, viewer: &Viewer) -> Result<(), &'static str> {
        self.geometry = geometry::next(self.geometry, viewer.model())?;
        self.send(Request::Geometry(self.geometry));
        Ok(())
    }

    /// Tells the feed what the viewer needs now, if that has changed.
    pub fn update(&mut self, viewer: &Viewer, shows_health: bool) {
        if self.requested_health != shows_health {
            self.requested_health = shows_health;
            self.send(Request::CheckHealth(shows_health));
        }
        if self.requested_color != *viewer.color_by() {
            self.requested_color = viewer.color_by().clone();
            self.send(Request::Field(self.requested_color.field_request()));
        }
        if let Some(index) = viewer.sequence_frame().filter(|&index| Some(index) != self.requested_frame) {
            self.requested_frame = Some(index);
            self.send(Request::Frame { index, is_playing: !viewer.is_paused() });
        }
    }

    fn send(&self, request: Request) {
        if let Some(requests) = &self.requests {
            // If the feed has stopped, the model on show simply stays.
            let _ = requests.send(request);
        }
    }

    pub fn receive(&mut self, news: News, viewer: &mut Viewer, messages: &mut Messages, now: Duration) {
        match news {
            News::Opened(opening) => self.open(opening, viewer, messages),
            News::Reloaded(model) => {
                messages.set_problem(warning_of(&model));
                // A file that was read again for another field or other geometry has not changed.
                let shown_geometry = |model: &Model| model.metadata.geometry.map(|geometry| geometry.shown);
                if !viewer.must_load_for(viewer.color_by()) && shown_geometry(&model) == shown_geometry(viewer.model())
                {
                    messages.note_reload(now);
                }
                viewer.set_model(model);
            }
            News::PreviewReplaced(model) => {
                if model.warning().is_some() {
                    messages.set_problem(warning_of(&model));
                }
                viewer.replace_preview(model);
            }
            News::Frame { model: Ok(model), .. } => {
                messages.set_problem(warning_of(&model));
                viewer.set_model(model);
            }
            News::Frame { model: Err(error), .. }
            | News::Skipped(error)
            | News::NotReplaced(error)
            | News::Failed(error) => messages.set_problem(Some(without_folder(error))),
            News::Moved(position) => self.position = position,
            News::Listed(names) => self.names = names,
            News::SequenceChanged(sequence) => self.resize_sequence(sequence, viewer),
            News::Activity(activity) => messages.set_activity(activity),
        }
    }

    fn open(
        &mut self,
        Opening { model, position, skipped, .. }: Opening,
        viewer: &mut Viewer,
        messages: &mut Messages,
    ) {
        self.position = position;
        let warning = warning_of(&model);
        let mut missing_name = None;
        match &self.flags {
            // The files of a job are versions of one thing, so the camera stays where the user has put it.
            Some(flags) if !self.is_watching() => {
                let camera = flags.start_camera(&model, viewer.chosen_up());
                viewer.switch_model(model, camera);
                if !self.is_screensaver {
                    viewer.rest_if_colored();
                }
                missing_name = flags.apply_to_model(viewer).err().map(|error| error.to_string());
            }
            _ => viewer.set_model(model),
        }
        messages.key_feedback = None;
        messages.set_problem(skipped.map(without_folder).or(missing_name).or(warning));
    }

    fn resize_sequence(
        &mut self,
        SequenceInfo { frames, framed, distribution, times }: SequenceInfo,
        viewer: &mut Viewer,
    ) {
        let last_frame = viewer.sequence().map(|before| before.count - 1);
        let follows_the_end = match self.watch {
            Watch::NotAskedFor => viewer.is_paused() && viewer.sequence_frame() == last_frame,
            watch => watch == Watch::Following,
        };
        viewer.set_sequence(frames, framed);
        viewer.set_step_times(&times);
        viewer.share_distribution(distribution);
        if follows_the_end {
            viewer.apply(Action::SeekTo(1.0));
        }
    }
}

fn warning_of(model: &Model) -> Option<String> {
    model.warning().map(str::to_owned)
}
