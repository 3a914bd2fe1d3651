//! Showing a robot whose joints are set from a stream.

use super::Viewer;

impl Viewer {
    /// Frames the robot's whole reach, so that no pose needs measuring, and stops the turntable unless the user has
    /// chosen its speed.
    pub(crate) fn prepare_for_live_joints(&mut self) {
        if self.sequence().is_none() {
            self.selection.framed = Some(self.model.reach(&self.selection.joint_values).into());
        }
        self.selection.is_moved_by_program = true;
        self.selection.default_spin = 0.0;
        if self.settings.spin.is_none() {
            self.set_spin(0.0);
            self.settings.spin = None;
        }
    }
}
