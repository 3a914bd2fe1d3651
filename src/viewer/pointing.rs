//! Relating places on the screen to places on the model: lines of sight, zooming about a pixel, and framing a detail.

use std::sync::{Arc, Weak};

use glam::{DVec2, DVec3};

use super::{Output, Viewer};
use crate::measure::{Cut, PickRay, sample_slice};
use crate::mesh::Value;
use crate::model::{AnimationTime, Instance, LayerRange, Model, PartName, PoseState};
use crate::render::{ColorSource, Detail, FrameParams, Marks, Projection};

/// A framed detail fills this share of the picture, which leaves some of its surroundings in view.
const FRAMED_SHARE: f64 = 0.8;
/// The change of pan with which its effect on the picture is measured. The effect is linear, so any small one will do.
const PAN_PROBE: f64 = 1e-3;

/// Two equal keys stand for the same geometry in the same pose.
#[derive(Clone)]
pub(crate) struct PoseKey {
    model: Weak<Model>,
    /// It is `None` for a model that does not move.
    time: Option<AnimationTime>,
    only: Arc<[PartName]>,
    layers: Option<LayerRange>,
    joint_values: Vec<f64>,
}

impl PartialEq for PoseKey {
    fn eq(&self, other: &Self) -> bool {
        self.model.ptr_eq(&other.model)
            && self.layers == other.layers
            && (self.time, &self.only, &self.joint_values) == (other.time, &other.only, &other.joint_values)
    }
}

/// What is on show, in a form that another thread can measure.
pub(crate) struct PosedModel {
    pub pose_state: PoseState,
    pub body: Vec<Instance>,
    /// The instances that hold the values of the field on show, if one is.
    pub field: Vec<Instance>,
}

impl Viewer {
    pub(crate) fn set_marks(&mut self, marks: Marks) {
        self.selection.marks = marks;
    }

    /// Whether time moves the model itself, and not just the camera.
    pub(crate) fn has_own_motion(&self) -> bool {
        self.motion_frames() > 1.0
    }

    pub(crate) fn pose_key(&self) -> PoseKey {
        PoseKey {
            model: Arc::downgrade(&self.model),
            time: self.has_own_motion().then(|| self.animation_time()),
            only: self.selection.only.clone(),
            layers: self.visible_layers(),
            joint_values: self.selection.joint_values.clone(),
        }
    }

    pub(crate) fn posed_model(&self) -> PosedModel {
        let mut pose_state = PoseState::new(&self.model);
        for (joint, &value) in self.selection.joint_values.iter().enumerate() {
            pose_state.set_joint(joint, value);
        }
        pose_state.pose(&self.model, self.animation_time());
        let shows_field = self.color_source() == Some(ColorSource::Field);
        self.with_subject(|subject| PosedModel {
            pose_state,
            body: subject.body().to_vec(),
            field: if shows_field { subject.filled().to_vec() } else { Vec::new() },
        })
    }

    /// The values around `point` with their weights, if it is within `tolerance` of a cut that shows the field.
    pub(crate) fn values_on_cut(&self, point: DVec3, tolerance: f64) -> Option<[(Value, f64); 3]> {
        let params = self.frame_params(Output::Image);
        self.with_subject(|subject| {
            subject.update_slices(&params);
            // Where slices overlap, the last one is the one that is seen.
            subject.slices().iter().rev().find_map(|slice| {
                let corners = sample_slice(&slice.triangles, slice.to_world, point, tolerance)?;
                Some(corners.map(|(value, weight)| (slice.instance.shifted(value), weight)))
            })
        })
    }

    /// The line of sight through a pixel of the next picture, with a cone of `radius` pixels, and the cut in its way.
    pub(crate) fn sight(&self, pixel: DVec2, radius: f64, output: Output) -> (PickRay, Option<Cut>) {
        let params = self.frame_params(output);
        let camera = self.with_subject(|subject| subject.frame_camera(&params));
        let is_parallel = self.projection() == Projection::Orthographic;
        // A parallel projection shows what is behind its nominal eye too.
        let start =
            if is_parallel { camera.distance - camera.reach - params.pivot.length() - camera.radius } else { 0.0 };
        let origin = camera.unproject(pixel, start);
        let direction = (camera.unproject(pixel, start + camera.radius) - origin).normalize();
        let spread = radius / camera.focal.x;
        let (radius, spread) = if is_parallel { (spread * camera.distance, 0.0) } else { (0.0, spread) };
        let cut =
            self.section().zip(camera.section).zip(self.measurements().section_at).map(|((section, plane), at)| Cut {
                axis: section.axis,
                at,
                removes_above: plane[section.axis as usize] > 0.0,
            });
        (PickRay { origin, direction, radius, spread }, cut)
    }

    /// Zooms so that what is at `pixel` stays there. If nothing is, the nearest part of the picture stays instead, so
    /// that the model cannot leave the window.
    pub(crate) fn zoom_about(&mut self, pixel: DVec2, factor: f64) {
        let shown = self.screen.params;
        let Some(anchor) = self.point_near(pixel, &shown) else {
            return self.orbit.steer(|camera| camera.zoom *= factor);
        };
        let before = self.orbit.target;
        let heading = FrameParams { camera: before, pivot: self.orbit.target_pivot, ..shown };
        self.orbit.steer(|camera| camera.zoom *= factor);
        let zoom = self.orbit.target.zoom;
        if factor < 1.0 && zoom <= 1.0 {
            // The whole model fits again, so it goes back to the middle.
            self.orbit.steer(|camera| camera.pan = [0.0; 2]);
            return self.orbit.move_pivot(DVec3::ZERO);
        }
        // The pivot closes in on the anchor, so that the eye approaches the surface there and never passes it.
        let anchor_offset = anchor - self.with_subject(|subject| subject.centre(shown.time));
        let pivot = anchor_offset.lerp(heading.pivot, before.zoom / zoom);
        self.orbit.move_pivot(pivot);

        let locate = |params: FrameParams| self.with_subject(|subject| subject.locate(&params, anchor));
        let with_pan = |pan: DVec2| {
            let mut camera = self.orbit.target;
            camera.pan = pan.into();
            locate(FrameParams { camera, pivot, ..shown })
        };
        if let (Some(wanted), Some(unpanned), Some(probed)) =
            (locate(heading), with_pan(DVec2::ZERO), with_pan(DVec2::splat(PAN_PROBE)))
        {
            self.orbit.steer(|camera| camera.pan = ((wanted - unpanned) / (probed - unpanned) * PAN_PROBE).into());
        }
    }

    /// The point of the model at `pixel` or, failing that, at the nearest lit pixel. It is good enough to aim with.
    fn point_near(&self, pixel: DVec2, shown: &FrameParams) -> Option<DVec3> {
        self.drawn_style()?;
        let camera = self.with_subject(|subject| subject.frame_camera(shown));
        let depth_at = |pixel: DVec2| self.screen.renderer.depth_at(&camera, pixel);
        if let Some(depth) = depth_at(pixel) {
            return Some(camera.unproject(pixel, depth));
        }
        let bitmap = self.display().front();
        let lit = (0..bitmap.height().into()).flat_map(|y| bitmap.lit_in_row(y).map(move |x| (x, y)));
        let body = lit.filter(|&(x, y)| self.colors().role_at(x, y).is_body());
        let distance = |at: &DVec2| at.distance_squared(pixel);
        let nearest =
            body.map(|(x, y)| DVec2::new(x as f64, y as f64)).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(camera.unproject(nearest, depth_at(nearest).unwrap_or(camera.distance)))
    }

    /// Glides the camera so that `detail` fills the picture.
    pub(crate) fn frame_detail(&mut self, detail: Detail) {
        let time = self.animation_time();
        let (centre, radius) = self.with_subject(|subject| (subject.centre(time), subject.radius()));
        self.orbit.steer(|camera| {
            camera.pan = [0.0; 2];
            camera.zoom = (FRAMED_SHARE * radius / detail.radius).max(1.0);
        });
        self.orbit.move_pivot(detail.centre - centre);
    }

    /// The selected part, as it is posed now.
    pub(crate) fn selected_detail(&self) -> Option<Detail> {
        self.with_subject(|subject| subject.selected_detail(self.animation_time()))
    }

    /// The defect with this index, which wraps round after the last. The defects must be on show.
    pub(crate) fn defect_detail(&self, index: usize) -> Option<Detail> {
        self.with_subject(|subject| subject.defect_detail(index, self.animation_time()))
    }

    pub(crate) fn detail_around(&self, point: DVec3) -> Detail {
        self.with_subject(|subject| subject.detail_around(point, 0.0))
    }
}
