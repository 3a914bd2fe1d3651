//! Measuring the model as the settings have it.

use std::sync::PoisonError;

use super::Viewer;
use crate::math::Extent;
use crate::render::{Fit, Overlays, Subject, SubjectOptions};

/// What text about the picture needs to know.
#[derive(Clone, Copy)]
pub(crate) struct Measurements {
    /// The box around all that is drawn, and the pose that it and the selected part were measured in.
    pub extent: Extent,
    pub pose: MeasuredPose,
    /// The box around the selected part, if that has anything to draw.
    pub selected_extent: Option<Extent>,
    /// The box around what is kept in view.
    pub framed_extent: Extent,
    /// Whether outliers are left out of the view.
    pub has_outliers: bool,
    pub is_following: bool,
    /// The coordinate at which the section cuts, if there is one.
    pub section_at: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MeasuredPose {
    /// The model does not move.
    OnlyPose,
    Rest,
    /// With its joints as they are set, which is what the picture shows.
    AsShown,
    /// With its joints as they are set, although a clip is moving them from there.
    BeforeClip,
}

impl Viewer {
    pub(crate) fn measurements(&self) -> Measurements {
        let pose = self.measured_pose();
        // A program may move joints on every frame, and measuring each of its poses would cost more than drawing it.
        let falls_back_to_rest = self.selection.is_moved_by_program;
        self.with_subject(|subject| Measurements {
            extent: if falls_back_to_rest { self.model.extent() } else { subject.extent },
            pose,
            selected_extent: subject.selected_extent.filter(|_| !falls_back_to_rest),
            framed_extent: subject.framed_extent(),
            has_outliers: subject.inlier_bounds.is_some(),
            is_following: subject.is_followed(),
            section_at: self.section().map(|section| section.coordinate(subject)),
        })
    }

    fn measured_pose(&self) -> MeasuredPose {
        let has_clip = !self.selection.clip.animations(&self.model).is_empty();
        let has_set_joints = self.selection.joint_values.iter().any(|&value| value != 0.0);
        match (has_set_joints, has_clip) {
            _ if self.selection.is_moved_by_program => MeasuredPose::Rest,
            (true, true) => MeasuredPose::BeforeClip,
            (true, false) => MeasuredPose::AsShown,
            (false, true) => MeasuredPose::Rest,
            (false, false) if self.model.tree.loop_frames() > 1 => MeasuredPose::Rest,
            (false, false) => MeasuredPose::OnlyPose,
        }
    }

    /// Measures the model now, if the settings have changed since it was last measured.
    pub(crate) fn measure(&self) {
        self.with_subject(|_| {});
    }

    /// Measuring waits until it is needed, so that a run of changes to the settings pays for it once.
    pub(super) fn with_subject<T>(&self, use_subject: impl FnOnce(&mut Subject) -> T) -> T {
        let options = self.subject_options();
        let mut cached = self.subject.lock().unwrap_or_else(PoisonError::into_inner);
        let subject = cached
            .get_or_insert_with(|| Subject::new(self.model.clone(), options.clone(), &self.selection.joint_values));
        let overlays = Overlays {
            defects: self.settings.defects,
            bones: self.settings.bones,
            selected: self.selection.part,
            layers: self.visible_layers(),
        };
        subject.update(&options, overlays);
        subject.set_fill(self.fill_options());
        use_subject(subject)
    }

    /// The subject, unless the model has not been measured yet.
    pub(super) fn measured_subject(&mut self) -> Option<&mut Subject> {
        self.subject.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()
    }

    pub(super) fn subject_options(&self) -> SubjectOptions {
        SubjectOptions {
            clip: self.selection.clip,
            up: self.up(),
            fit: self.settings.fit,
            framed: self.selection.framed.clone(),
            // Dimension lines measure what is framed, which must not be a sample.
            preview_hull: (self.selection.preview_hull.clone())
                .filter(|_| self.settings.fit == Fit::Subject && !self.settings.dimensions),
            follow: self.follows(),
            floor: self.settings.has_followed || self.model.defaults.follow_target.is_some(),
            trails: self.selection.trails.clone(),
            only: self.selection.only.clone(),
            dimensions: self.settings.dimensions,
        }
    }
}
