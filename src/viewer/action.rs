//! The actions that a person can ask of a viewer.

use super::{Glyphs, Viewer};
use crate::model::UpAxis;
use crate::render::{Fit, LineStyle, Projection, Side, View};

/// Something a person asks of a [`Viewer`]. All of them act while paused too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Adds degrees to the camera's [`yaw`](crate::Camera::yaw).
    Yaw(f64),
    /// Adds degrees to its [`pitch`](crate::Camera::pitch).
    Pitch(f64),
    /// Adds degrees to its [`roll`](crate::Camera::roll).
    Roll(f64),
    /// Multiplies its [`zoom`](crate::Camera::zoom).
    Zoom(f64),
    /// Moves the picture right and up, by fractions of its height.
    Pan(f64, f64),
    /// Takes the camera and the turntable back to where they started.
    ResetCamera,
    /// Pauses, or resumes.
    TogglePause,
    /// Pauses, and goes this many frames forward or back.
    Step(i32),
    /// Doubles the speed, up to 8.
    Faster,
    /// Halves the speed, down to 1/8.
    Slower,
    /// Switches to the next [`View`].
    NextView,
    /// Switches to the next [`Glyphs`].
    NextGlyphs,
    /// Switches to the next [`LineStyle`].
    NextLineStyle,
    /// Starts the model's next [`Animation`](crate::Animation).
    NextAnimation,
    /// Switches to the next [`Projection`].
    NextProjection,
    /// Switches to the next [`Fit`].
    NextFit,
    /// Turns to a side, as [`Viewer::look_from`] does; or to its opposite, if that side is on show.
    LookFrom(Side),
    /// Stops the turntable where it is, or starts it.
    ToggleTurntable,
    /// Switches to the next [`UpAxis`].
    NextUpAxis,
    /// Shows or hides the [dimensions](Viewer::set_dimensions).
    ToggleDimensions,
    /// Shows or hides the [defects](Viewer::set_defects).
    ToggleDefects,
    /// Cuts through the middle along x, y, z, and then not at all.
    NextSection,
    /// Moves the section this many steps along its axis. A step is about a fiftieth of the model, divided by the zoom.
    MoveSection(i32),
    /// Selects the part that is this many rows further down the tree.
    ChoosePart(i32),
    /// Shows only the selected part, or all parts again.
    ToggleAlone,
    /// As `NextAnimation`, but after the last it plays all at once if they move different parts.
    NextClip,
    /// As `Step`, but by the file's own frames where it counts in frames, as BVH does, and by the layers of G-code.
    StepOwnFrames(i32),
    /// Goes to this share of the clip, from 0 to 1. At 1 it pauses.
    SeekTo(f64),
    /// Goes forward or back by this share of the clip, as far as its ends.
    SeekBy(f64),
    /// Shows or hides the [skeleton](Viewer::set_bones).
    ToggleBones,
    /// Makes the camera [follow](Viewer::set_follow), or stay.
    ToggleFollow,
    /// Moves the selected part's [joint](Viewer::set_joint) by this many steps within its limits, and refits the picture.
    MoveJoint(i32),
}

impl Viewer {
    /// Carries out an action. The camera glides to its new place as time [advances](Self::advance).
    pub fn apply(&mut self, action: Action) {
        let Self { orbit, playback, settings, .. } = self;
        match action {
            Action::Yaw(degrees) => orbit.steer(|camera| camera.yaw += degrees),
            Action::Pitch(degrees) => orbit.steer(|camera| camera.pitch += degrees),
            Action::Roll(degrees) => orbit.steer(|camera| camera.roll += degrees),
            Action::Zoom(factor) => orbit.steer(|camera| camera.zoom *= factor),
            Action::Pan(right, up) => orbit.steer(|camera| {
                camera.pan = [camera.pan[0] + right / camera.zoom, camera.pan[1] + up / camera.zoom];
            }),
            Action::ResetCamera => self.reset_camera(),
            Action::LookFrom(side) => self.toggle_side(side),
            Action::ToggleTurntable => self.toggle_turntable(),
            Action::NextUpAxis => self.set_up(next(self.up(), &UpAxis::ALL)),
            Action::ToggleFollow => self.set_follow(!self.follows()),

            Action::NextView => settings.draw.view = next(settings.draw.view, &View::ALL),
            Action::NextGlyphs => settings.glyphs = next(settings.glyphs, &Glyphs::ALL),
            Action::NextLineStyle => settings.draw.style = next(settings.draw.style, &LineStyle::ALL),
            Action::NextProjection => settings.draw.projection = next(settings.draw.projection, &Projection::ALL),
            Action::NextFit => settings.fit = next(settings.fit, &Fit::ALL),

            Action::ToggleDimensions => settings.dimensions = !settings.dimensions,
            Action::ToggleDefects => settings.defects = !settings.defects,
            Action::ToggleBones => settings.bones = !settings.bones,
            Action::NextSection => self.next_section(),
            Action::MoveSection(steps) => self.move_section(steps),
            Action::ChoosePart(steps) => self.select_next_part(steps),
            Action::ToggleAlone => self.toggle_alone(),
            Action::MoveJoint(steps) => self.move_joint(steps),

            Action::TogglePause => playback.paused = !playback.paused,
            Action::Faster => playback.faster(),
            Action::Slower => playback.slower(),
            Action::Step(frames) => self.step(frames),
            Action::StepOwnFrames(steps) => self.step_own_frames(steps),
            Action::NextAnimation => self.next_animation(),
            Action::NextClip => self.next_clip(),
            Action::SeekTo(share) => self.seek_share(share),
            Action::SeekBy(share) => self.seek_share(self.progress() + share),
        }
    }
}

/// The item after `value` in `all`, or the first after the last.
fn next<T: Copy + PartialEq>(value: T, all: &[T]) -> T {
    let index = all.iter().position(|&item| item == value);
    all[index.map_or(0, |index| (index + 1) % all.len())]
}
