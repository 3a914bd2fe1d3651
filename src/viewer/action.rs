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
    /// Takes the camera and the turntable back to where it started.
    ResetCamera,
    /// Pauses, or plays on.
    TogglePause,
    /// Pauses, and goes this many frames on or back.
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
    /// Moves the section so many steps up its axis, each about a fiftieth of the model.
    MoveSection(i32),
    /// Chooses the part so many rows down the tree.
    ChoosePart(i32),
    /// Shows the chosen part alone, or all parts again.
    ToggleAlone,
    /// As `NextAnimation`, but after the last it plays all at once if they move different parts.
    NextClip,
    /// As `Step`, but by the file's own frames where it counts in frames, as BVH does.
    StepOwnFrames(i32),
    /// Goes to this share of the clip, from 0 to 1. At 1 it pauses.
    SeekTo(f64),
    /// Goes on or back by this share of the clip, as far as its ends.
    SeekBy(f64),
    /// Shows or hides the [skeleton](Viewer::set_bones).
    ToggleBones,
    /// Makes the camera [follow](Viewer::set_follow), or stay.
    ToggleFollow,
    /// Moves the chosen part's [joint](Viewer::set_joint) by so many steps within its limits, and fits the robot anew.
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
            Action::LookFrom(side) => {
                self.face(if self.side() == Some(side) && self.projection() == Projection::Orthographic {
                    side.opposite()
                } else {
                    side
                })
            }
            Action::ToggleTurntable => self.toggle_turntable(),
            Action::NextUpAxis => {
                cycle(&mut self.staging.up, &UpAxis::ALL);
                self.set_up(self.staging.up);
            }
            Action::ToggleDimensions => self.staging.dimensions ^= true,
            Action::ToggleDefects => self.overlays.defects ^= true,
            Action::NextSection => self.next_section(),
            Action::MoveSection(steps) => self.move_section(steps),
            Action::ChoosePart(steps) => self.choose_next_part(steps),
            Action::ToggleAlone => self.toggle_alone(),
            Action::MoveJoint(steps) => self.move_joint(steps),
            Action::TogglePause => playback.paused ^= true,
            Action::Step(frames) => {
                playback.paused = true;
                playback.go_to(playback.frame() + i128::from(frames));
            }
            Action::Faster => playback.faster(),
            Action::Slower => playback.slower(),
            Action::NextView => cycle(&mut settings.look.view, &View::ALL),
            Action::NextGlyphs => cycle(&mut settings.glyphs, &Glyphs::ALL),
            Action::NextLineStyle => cycle(&mut settings.look.style, &LineStyle::ALL),
            Action::NextProjection => cycle(&mut settings.look.projection, &Projection::ALL),
            Action::NextFit => cycle(&mut self.staging.fit, &Fit::ALL),
            Action::NextClip => self.next_clip(),
            Action::StepOwnFrames(steps) => self.step_own_frames(steps),
            Action::SeekTo(share) => self.seek_share(share),
            Action::SeekBy(share) => self.seek_share(self.progress() + share),
            Action::ToggleBones => self.overlays.bones ^= true,
            Action::ToggleFollow => self.set_follow(!self.staging.follow.unwrap_or(self.model.facts.hips.is_some())),
            Action::NextAnimation => {
                let count = self.model().animations().len().max(1);
                self.set_animation(self.animation().map_or(0, |index| (index + 1) % count));
            }
        }
    }
}

fn cycle<T: Copy + PartialEq>(value: &mut T, all: &[T]) {
    *value = all[all.iter().position(|item| item == value).map_or(0, |index| (index + 1) % all.len())];
}
