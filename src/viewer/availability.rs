//! Why an action has nothing to act on.

use super::{Action, Viewer};
use crate::model::{FollowPath, PartKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unavailable {
    NoBones,
    NothingTravels,
    NoClips,
    NoMotion,
    NoSection,
    NoJoints,
    NoPartSelected,
    PartHasNoJoint,
    JointIsDriven,
    PartIsEmpty,
}

impl Unavailable {
    /// Whether the model itself is the reason, so that nothing the user does could make the action work.
    pub fn is_permanent(self) -> bool {
        matches!(self, Self::NoBones | Self::NothingTravels | Self::NoClips | Self::NoMotion | Self::NoJoints)
    }
}

impl Viewer {
    /// `None` if `action` can be carried out.
    pub(crate) fn why_unavailable(&self, action: Action) -> Option<Unavailable> {
        let has_selection = self.selection.part.is_some();
        Some(match action {
            Action::ToggleBones if !self.settings.bones && !self.has_skeleton() => Unavailable::NoBones,
            Action::ToggleFollow if !self.has_something_to_follow() => Unavailable::NothingTravels,
            Action::NextAnimation | Action::NextClip if self.model.animations().is_empty() => Unavailable::NoClips,
            Action::SeekTo(_) | Action::SeekBy(_) if self.layer_position().is_some() => return None,
            Action::SeekTo(_) | Action::SeekBy(_) if self.timeline().is_none() && self.motion_frames() <= 1.0 => {
                Unavailable::NoMotion
            }
            Action::MoveSection(_) if self.section().is_none() => Unavailable::NoSection,
            Action::MoveJoint(_) if self.model.joints().is_empty() => Unavailable::NoJoints,
            Action::MoveJoint(_) if !has_selection => Unavailable::NoPartSelected,
            Action::MoveJoint(_) if self.selected_joint().is_none() => Unavailable::PartHasNoJoint,
            Action::MoveJoint(_) if self.is_selected_joint_driven() => Unavailable::JointIsDriven,
            Action::ToggleAlone if !has_selection && self.only().is_empty() => Unavailable::NoPartSelected,
            Action::ToggleAlone if has_selection && self.measurements().selected_extent.is_none() => {
                Unavailable::PartIsEmpty
            }
            _ => return None,
        })
    }

    /// Every model has at least one jointed part, so one alone is no skeleton.
    fn has_skeleton(&self) -> bool {
        let parts = self.model.tree.parts();
        parts.iter().any(|part| part.is_bone || part.is_link)
            || parts.iter().filter(|part| part.kind == PartKind::Jointed).count() > 1
    }

    fn has_something_to_follow(&self) -> bool {
        self.with_subject(|subject| {
            subject.is_followed() || FollowPath::leader(&self.model, &subject.pose_state, self.selection.clip).is_some()
        })
    }
}
