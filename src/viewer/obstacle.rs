//! Why an action has nothing to act on.

use super::{Action, Viewer};
use crate::model::{PartKind, Travel};

impl Viewer {
    /// What stands in the way of `action`, in few enough words for a narrow status bar.
    pub(crate) fn obstacle(&mut self, action: Action) -> Option<&'static str> {
        const NO_PART: &str = "no part is chosen: Tab chooses";
        let chosen = self.overlays.chosen;
        Some(match action {
            Action::ToggleBones if !self.overlays.bones && !self.has_skeleton() => "the model has no bones",
            Action::ToggleFollow if !self.has_leader() => "nothing travels, so nothing to follow",
            Action::NextAnimation | Action::NextClip if self.model.animations().is_empty() => "the model has no clips",
            Action::SeekTo(_) | Action::SeekBy(_) if self.timeline().is_none() && self.motion_frames() <= 1.0 => {
                "there is no motion to seek in"
            }
            Action::MoveSection(_) if self.section().is_none() => "there is no section: X cuts",
            Action::MoveJoint(_) if self.model.joints().is_empty() => "the model has no joints to move",
            Action::MoveJoint(_) if chosen.is_none() => NO_PART,
            Action::MoveJoint(_) if self.chosen_joint().is_none() => "this part has no joint to move",
            Action::ToggleAlone if chosen.is_none() && self.staging.only.is_empty() => NO_PART,
            Action::ToggleAlone if chosen.is_some() && self.subject().chosen_extent.is_none() => {
                "this part has nothing to draw"
            }
            _ => return None,
        })
    }

    /// Any model has one jointed part, which makes no skeleton.
    fn has_skeleton(&self) -> bool {
        let parts = self.model.tree.parts();
        parts.iter().any(|part| part.is_bone) || parts.iter().filter(|part| part.kind == PartKind::Jointed).count() > 1
    }

    fn has_leader(&mut self) -> bool {
        let (clip, subject) = (self.staging.clip, self.subject());
        subject.is_followed() || Travel::leader(&subject.model, &subject.posture, clip).is_some()
    }
}
