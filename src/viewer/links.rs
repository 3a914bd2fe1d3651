//! What text about a robot needs to know of its present pose.

use super::Viewer;
use crate::model::LinkPose;

impl Viewer {
    /// The selected part's frame in the model's space, if it is a robot's link.
    pub(crate) fn selected_link_pose(&self) -> Option<LinkPose> {
        let link = self.selection.part.filter(|&part| self.model.tree.parts()[part].is_link)?;
        Some(self.with_subject(|subject| {
            subject.pose(self.animation_time());
            LinkPose::of(subject.pose_state.worlds[link])
        }))
    }

    /// The index of the joint that the sweep is moving, if the sweep is on show.
    pub(crate) fn swept_joint(&self) -> Option<usize> {
        self.model.swept_joint(self.animation_time())
    }
}
