//! Finds the places on a subject that the camera can be sent to.

use glam::DVec3;

use super::slices::Slice;
use super::{Layer, Subject};
use crate::model::{AnimationTime, Instance};

/// A point or a small defect is framed with this share of the model's radius, so that it is seen in its surroundings.
const MIN_CONTEXT: f64 = 0.15;
/// A selected part gets less, as it is the subject itself. This only bounds the zoom for a speck.
const MIN_PART_RADIUS: f64 = 1e-3;

/// A sphere in the model's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail {
    pub centre: DVec3,
    pub radius: f64,
}

impl Subject {
    /// The point that the camera orbits unless it is sent elsewhere.
    pub fn centre(&self, time: AnimationTime) -> DVec3 {
        self.bounds.centring.inverse().translation + self.follow_offset(time)
    }

    pub fn radius(&self) -> f64 {
        self.bounds.radius
    }

    pub fn body(&self) -> &[Instance] {
        &self.layers[Layer::Body as usize]
    }

    /// The instances that the fill is drawn from.
    pub fn filled(&self) -> &[Instance] {
        &self.layers[Layer::Fill as usize]
    }

    /// The cuts that the fill is drawn from, as they were last [updated](Self::update_slices).
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    pub fn detail_around(&self, centre: DVec3, radius: f64) -> Detail {
        Detail { centre, radius: radius.max(MIN_CONTEXT * self.radius()) }
    }

    pub fn selected_detail(&mut self, time: AnimationTime) -> Option<Detail> {
        let part = self.overlays.selected?;
        self.pose(time);
        let instances = self.model.instances_of(&[part]);
        if instances.is_empty() {
            return Some(self.detail_around(self.pose_state.worlds[part].translation, 0.0));
        }
        let extent = self.pose_state.extent(&self.model, &instances);
        let radius = (extent.size().length() / 2.0).max(MIN_PART_RADIUS * self.radius());
        Some(Detail { centre: extent.middle(), radius })
    }

    /// A defect is a connected group of faulty edges. Returns the one at `index` modulo their number.
    pub fn defect_detail(&mut self, index: usize, time: AnimationTime) -> Option<Detail> {
        self.pose(time);
        let markers = &self.layers[Layer::Defects as usize];
        let defects =
            || markers.iter().flat_map(|marker| marker.shape.mesh.openings.iter().map(move |at| (marker, at)));
        let count = defects().count();
        let (marker, defect) = defects().nth(index.checked_rem(count)?)?;
        let centre =
            self.pose_state.positions(marker, &marker.shape.mesh, &mut Vec::new()).nth(defect.edge[0] as usize)?;
        // The rank is the reciprocal of the distance from that vertex to the farthest of the others.
        let radius = self.pose_state.scale_of(marker) / f64::from(defect.rank);
        Some(self.detail_around(centre, radius))
    }
}
