//! Keeps the slices that a section makes through the shapes that have values inside them.

use glam::{DAffine3, DMat4, DVec4};

use crate::mesh::{Blend, SliceCorner, Slicer};
use crate::model::{Instance, PoseState};

/// The cut through one instance. It is made again only when the plane moves relative to the instance.
pub(crate) struct Slice {
    pub instance: Instance,
    pub to_world: DAffine3,
    /// They are in the file's units, and have the instance's own values.
    pub triangles: Vec<[SliceCorner; 3]>,
    made_by: Option<Slicer>,
}

impl Slice {
    /// Returns an empty slice, if the instance has values of the model's field inside it.
    pub(super) fn of(instance: &Instance) -> Option<Self> {
        (!instance.shape.interior.is_empty() && instance.origin.value_shift.is_some()).then(|| Self {
            instance: instance.clone(),
            to_world: DAffine3::IDENTITY,
            triangles: Vec::new(),
            made_by: None,
        })
    }

    /// `plane` and `tolerance` are in model space.
    pub(super) fn update(&mut self, plane: Option<DVec4>, tolerance: f64, blend: Blend, pose_state: &PoseState) {
        self.to_world = pose_state.world_of(&self.instance);
        let slicer =
            plane.map(|plane| Slicer { plane: DMat4::from(self.to_world).transpose() * plane, tolerance, blend });
        if std::mem::replace(&mut self.made_by, slicer) == slicer {
            return;
        }
        match slicer {
            Some(slicer) => slicer.slice(&self.instance.shape.interior, &mut self.triangles),
            None => self.triangles.clear(),
        }
    }
}
