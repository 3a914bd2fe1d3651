//! What is shown and when: a model, its camera, settings and playback, and the display that it is drawn in.

mod action;
mod glyphs;
mod inspection;
mod joints;
mod obstacle;
mod orbit;
mod playback;
mod resolution;
mod screen;
mod settings;
mod timeline;

use std::sync::Arc;

pub use action::Action;
pub use glyphs::Glyphs;
pub(crate) use glyphs::ascii_tone;
use orbit::Orbit;
use playback::Playback;
pub use resolution::Resolution;
pub(crate) use screen::Output;
use screen::Screen;
use settings::Settings;
pub(crate) use timeline::{Film, Timeline};

use crate::model::{Bounds, Model, PartId, Transform, UpAxis};
use crate::render::{Camera, Fit, Overlays, Projection, Staging, Subject};

/// Degrees a second: a turn in 12 s.
const USUAL_SPIN: f64 = 30.0;

/// A model, a camera and a clock: the state behind the widget.
///
/// It has no thread and reads no clock. Give it [actions](Self::apply) and [time](Self::advance), and render its
/// [`widget`](Self::widget).
///
/// ```
/// use std::time::Duration;
/// use wirebird::{Action, Model, Viewer};
///
/// let mut viewer = Viewer::new(Model::built_in("walker")?);
/// let before = viewer.bitmap().clone();
/// viewer.apply(Action::Yaw(45.0));
/// viewer.advance(Duration::from_millis(500));
/// assert_eq!(viewer.camera().yaw, 45.0);
/// assert_ne!(*viewer.bitmap(), before);
/// # Ok::<(), wirebird::LoadError>(())
/// ```
pub struct Viewer {
    pub(crate) model: Arc<Model>,
    pub(crate) settings: Settings,
    /// The choices that belong to this model, and to its later versions.
    pub(crate) staging: Staging,
    /// Unlike the usual one for a format, it holds for later models.
    chosen_up: Option<UpAxis>,
    /// What each of a robot's joints is set to.
    joint_values: Vec<f64>,
    pub(crate) overlays: Overlays,
    /// The projection and the turntable's speed that looking at a side has put aside.
    pub(crate) before_side: Option<(Projection, f64)>,
    pub(crate) playback: Playback,
    pub(crate) orbit: Orbit,
    pub(crate) screen: Screen,
    pub(crate) subject: Option<Subject>,
}

impl Viewer {
    /// A viewer at the model's first frame, playing. Pass an [`Arc`] to share a model between viewers.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        let model: Arc<Model> = model.into();
        let (spin, camera) =
            if model.is_scene() { (0.0, Camera::default()) } else { (USUAL_SPIN, Camera::THREE_QUARTER) };
        Self {
            settings: Settings::default(),
            staging: Staging::usual(&model),
            playback: Playback::new(spin),
            orbit: Orbit::at(camera),
            screen: Screen::default(),
            subject: None,
            overlays: Overlays::default(),
            before_side: None,
            chosen_up: None,
            joint_values: vec![0.0; model.joints().len()],
            model,
        }
    }

    /// The model on show.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Shows another model, keeping the camera, the time and all settings, but no [transform](Self::set_transform).
    ///
    /// [Joints](Self::set_joint) keep their values by name. It is fitted anew, unless the
    /// [framed bounds](Self::set_framed_bounds) are fixed.
    pub fn set_model(&mut self, model: impl Into<Arc<Model>>) {
        let mut chosen = self.overlays.chosen.map(|part| self.model.name_of(part));
        let had_none = self.model.animations().is_empty();
        let model = model.into();
        self.joint_values = self.joint_values_for(&model);
        let before = std::mem::replace(&mut self.model, model);
        // A file's unnamed part takes the file's name.
        let renamed = self.model.name_of_unnamed_part();
        for part in chosen.iter_mut().chain(&mut self.staging.only) {
            if let Some(new) = renamed.filter(|_| before.name_of_unnamed_part() == Some(&part.name)) {
                part.name = new.into();
            }
        }
        self.overlays.chosen = chosen.and_then(|name| self.model.parts_named(&name).first().copied());
        let usual = Staging::usual(&self.model);
        let count = self.model.animations().len();
        if count == 0 || had_none || self.animation().is_some_and(|index| index >= count) {
            self.staging.clip = usual.clip;
        }
        self.staging.up = self.chosen_up.unwrap_or(usual.up);
        self.subject = None;
    }

    /// Takes over the settings and the pace of the viewer that this one replaces.
    pub(crate) fn take_settings_from(&mut self, previous: &Self) {
        (self.settings, self.staging.fit) = (previous.settings.clone(), previous.staging.fit);
        (self.staging.dimensions, self.overlays.defects) = (previous.staging.dimensions, previous.overlays.defects);
        (self.overlays.bones, self.staging.follow) = (previous.overlays.bones, previous.staging.follow);
        // Another model has other coordinates.
        self.settings.look.section.iter_mut().for_each(|section| section.at = None);
        previous.before_side.inspect(|&(projection, _)| self.set_projection(projection));
        self.playback.keep_pace_with(&previous.playback);
    }

    /// What of the model is kept in the picture.
    pub fn fit(&self) -> Fit {
        self.staging.fit
    }

    /// Sets what of the model is kept in the picture.
    pub fn set_fit(&mut self, fit: Fit) {
        self.staging.fit = fit;
    }

    /// Whether to draw the skeleton through the skin.
    pub fn set_bones(&mut self, shown: bool) {
        self.overlays.bones = shown;
    }

    /// Whether the camera travels with the root of the motion. Unless told, it does so for a skeleton with no mesh.
    pub fn set_follow(&mut self, follows: bool) {
        self.staging.follow = Some(follows);
    }

    /// Frames this box of the model's space, whatever the model and its motion; or with `None`, the model again.
    pub fn set_framed_bounds(&mut self, bounds: Option<Bounds>) {
        self.staging.framed = bounds.and_then(Bounds::extent).map(|extent| extent.corners().into());
    }

    /// Puts a part at this place on its parent, in place of its rest pose and its animation.
    ///
    /// After its first call for a model, this rebuilds and allocates nothing. Nor does it change the fit, so give a
    /// model that will reach far its [framed bounds](Self::set_framed_bounds).
    pub fn set_transform(&mut self, part: PartId, transform: Transform) {
        self.subject().set_transform(part.0, transform.0);
    }

    /// The map from a part's own space to the model's, at present. For a part of another model, the identity.
    pub fn world_transform(&mut self, part: PartId) -> Transform {
        let moment = self.moment();
        let subject = self.subject();
        subject.pose(moment);
        subject.posture.worlds.get(part.0).copied().map_or(Transform::IDENTITY, Transform)
    }

    /// Where the camera is, or is gliding to.
    pub fn camera(&self) -> Camera {
        self.orbit.target
    }

    /// Puts the camera somewhere at once. The picture is fitted for it, and [`Action::ResetCamera`] returns to it.
    pub fn set_camera(&mut self, camera: Camera) {
        self.orbit = Orbit::at(camera);
    }

    /// Says which of the file's axes points up.
    pub fn set_up(&mut self, up: UpAxis) {
        (self.staging.up, self.chosen_up) = (up, Some(up));
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Viewer").field("model", self.model()).field("camera", &self.camera()).finish_non_exhaustive()
    }
}
