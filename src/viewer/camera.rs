//! Moving the camera: freely, to a side, and on the turntable.

use super::Viewer;
use super::settings::SideView;
use crate::render::{Camera, Projection, Side};

/// The fastest that the turntable can spin, in degrees a second. It only keeps the angle finite.
const MAX_SPIN: f64 = 1e6;

impl Viewer {
    /// Where the camera is, or is gliding to.
    pub fn camera(&self) -> Camera {
        self.orbit.target
    }

    /// Puts the camera somewhere at once. The picture is fitted for it, and
    /// [`Action::ResetCamera`](crate::Action::ResetCamera) returns to it.
    pub fn set_camera(&mut self, camera: Camera) {
        self.orbit = super::Orbit::at(camera);
    }

    /// Looks at a side at once: square on, orthographic and still.
    pub fn look_from(&mut self, side: Side) {
        self.turn_to(side);
        self.orbit.arrive();
    }

    /// The side that is seen square on, if one is.
    pub(crate) fn side(&self) -> Option<Side> {
        let camera = self.camera();
        if self.playback.turntable().is_some() || camera.roll != 0.0 {
            return None;
        }
        Side::ALL.into_iter().find(|side| side.camera().yaw == camera.yaw && side.camera().pitch == camera.pitch)
    }

    /// Glides to a side, or to its opposite if that side is already on show.
    pub(super) fn toggle_side(&mut self, side: Side) {
        let is_on_show = self.side() == Some(side) && self.projection() == Projection::Orthographic;
        self.turn_to(if is_on_show { side.opposite() } else { side });
    }

    fn turn_to(&mut self, side: Side) {
        let first = SideView { side, projection_before: self.projection(), spin_before: self.settings.spin };
        self.settings.side_view = Some(SideView { side, ..self.settings.side_view.unwrap_or(first) });
        self.set_projection(Projection::Orthographic);
        self.set_spin(0.0);
        self.glide_to(side.camera());
    }

    pub(super) fn reset_camera(&mut self) {
        if let Some(SideView { projection_before, spin_before, .. }) = self.settings.side_view.take() {
            self.set_projection(projection_before);
            self.set_spin(spin_before.unwrap_or(self.selection.default_spin));
            self.settings.spin = spin_before;
        }
        self.glide_to(self.orbit.start);
    }

    fn glide_to(&mut self, camera: Camera) {
        // The turntable's angle is handed to the camera, so that the picture does not jump.
        self.orbit.current.yaw += self.playback.turntable().unwrap_or(0.0);
        self.playback.set_turntable(0.0);
        self.orbit.head_for(camera);
    }

    /// The speed of the turntable, in degrees a second.
    pub fn spin(&self) -> f64 {
        self.playback.spin()
    }

    /// Sets the speed of the turntable. It starts at 30 degrees a second, and at 0 for a scene.
    ///
    /// Once a frame has been drawn, it turns on from where it is.
    pub fn set_spin(&mut self, degrees_per_second: f64) {
        let spin = if degrees_per_second.is_finite() { degrees_per_second.clamp(-MAX_SPIN, MAX_SPIN) } else { 0.0 };
        let angle = self.playback.turntable().unwrap_or(0.0);
        self.settings.spin = Some(spin);
        self.playback.set_spin(spin);
        if self.drawn_style().is_some() {
            self.playback.set_turntable(angle);
        }
    }

    /// Stops the turntable if there is a clip, so that two of its frames can be compared. The next model turns again.
    #[cfg(feature = "cli")]
    pub(crate) fn stop_turntable_in_clip(&mut self) {
        if self.timeline().is_some() {
            let chosen_spin = self.settings.spin;
            self.set_spin(0.0);
            self.settings.spin = chosen_spin;
        }
    }

    pub(super) fn toggle_turntable(&mut self) {
        self.set_spin(if self.spin() == 0.0 { self.playback.last_spin() } else { 0.0 });
    }
}
