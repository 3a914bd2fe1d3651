//! Reads the value of a field at a point of the model.

use glam::{DAffine3, DVec3};

use super::bvh::Bvh;
use super::geometry::PosedGeometry;
use super::primitive::Primitive;
use crate::math::Extent;
use crate::mesh::{SliceCorner, Value};
use crate::model::{Instance, PoseState};

pub(crate) struct FieldSampler {
    geometry: PosedGeometry,
    bvh: Bvh,
}

impl FieldSampler {
    pub fn new(instances: &[Instance], pose_state: &mut PoseState) -> Self {
        let geometry = PosedGeometry::welded(instances, pose_state);
        Self { bvh: Bvh::new(geometry.corners.len(), |index| geometry.primitive(index).extent()), geometry }
    }

    /// The values at the corners of the element that `point` is on, each with its weight there. It is `None` if no
    /// element is within `tolerance`, as at the centre of a hole.
    pub fn at(&self, point: DVec3, tolerance: f64) -> Option<[(Value, f64); 3]> {
        let distance_to_box = |bounds: &Extent| point.clamp(bounds.low, bounds.high).distance(point);
        let distance = |index: usize| self.geometry.primitive(index).nearest_point(point).distance(point);
        let index = self.bvh.minimize(tolerance, distance_to_box, distance)?.item;

        let primitive = self.geometry.primitive(index);
        let mut weights = primitive.weights(point).max(DVec3::ZERO);
        if !weights.is_finite() || weights == DVec3::ZERO {
            let [from, to, _] = primitive.0;
            let share = (point.distance(from) / to.distance(from)).min(1.0);
            weights = DVec3::new(1.0 - share, share, 0.0);
        }
        let placement = self.geometry.placement_of(index);
        let instance = &placement.instance;
        let value = |vertex: u32| instance.value_at(&instance.shape.mesh, (vertex - placement.first_vertex) as usize);
        Some(
            [0, 1, 2]
                .map(|corner| (value(self.geometry.corners[index][corner]), weights[corner] / weights.element_sum())),
        )
    }
}

/// Does what [`FieldSampler::at`] does for the triangles of a slice. They change whenever the section moves, and are few
/// enough to need no index.
pub(crate) fn sample_slice(
    triangles: &[[SliceCorner; 3]],
    to_world: DAffine3,
    point: DVec3,
    tolerance: f64,
) -> Option<[(Value, f64); 3]> {
    let near = triangles.iter().filter_map(|triangle| {
        let primitive = Primitive(triangle.map(|corner| to_world.transform_point3(corner.position)));
        let bounds = primitive.extent();
        if point.clamp(bounds.low, bounds.high).distance(point) > tolerance {
            return None;
        }
        let nearest = primitive.nearest_point(point);
        let (distance, weights) = (nearest.distance(point), primitive.weights(nearest));
        (distance <= tolerance && weights.is_finite()).then_some((distance, triangle, weights.max(DVec3::ZERO)))
    });
    let (_, triangle, weights) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some([0, 1, 2].map(|corner| (triangle[corner].value, weights[corner] / weights.element_sum())))
}
