//! Tests bounding spheres against the view frustum.

use glam::{DAffine3, DVec2, DVec4, Vec4};

use crate::mesh::Sphere;
use crate::render::camera::frame_camera::{FrameCamera, ProjectionMode};
use crate::render::depth::grid::MARGIN;

/// The four planes through the sides of the window and the plane of the eye, with the section plane if there is one.
/// All are in a mesh's own space.
pub(crate) struct Frustum {
    sides: [Vec4; 5],
    section: Option<Vec4>,
}

impl Frustum {
    /// Builds the frustum for vertices that `to_world` takes into the model's space.
    pub fn new(camera: &FrameCamera, to_world: DAffine3) -> Self {
        let margin = f64::from(MARGIN + 1);
        let window = camera.window;
        let focal = camera.focal;
        let corner = DVec2::new(window.left.into(), window.top.into()) - camera.axis;
        let low = corner - margin;
        let high = corner + DVec2::new(window.width.into(), window.height.into()) + margin;
        // This plane gives the value by which the projection divides x and y.
        let divisor = if camera.mode == ProjectionMode::Orthographic { DVec4::W * camera.distance } else { DVec4::Z };
        let inward = [
            DVec4::X * focal.x - divisor * low.x,
            divisor * high.x - DVec4::X * focal.x,
            DVec4::Y * focal.y - divisor * low.y,
            divisor * high.y - DVec4::Y * focal.y,
            divisor,
        ];
        // This takes a plane back through `map` and normalises it, so that it measures distances in the mesh's units.
        let to_mesh_space = |map: DAffine3, plane: DVec4| {
            let normal = map.matrix3.transpose() * plane.truncate();
            (normal.extend(plane.dot(map.translation.extend(1.0))) / normal.length().max(1e-300)).as_vec4()
        };
        let to_camera = camera.to_camera * to_world;
        Self {
            sides: inward.map(|plane| to_mesh_space(to_camera, plane)),
            section: camera.section.map(|plane| to_mesh_space(to_world, plane)),
        }
    }

    /// Whether anything in `sphere` may need drawing. A sphere that the section plane cuts is kept even when it is out
    /// of view, because the cut's loops must be whole to be filled.
    #[inline]
    pub fn touches(&self, sphere: &Sphere) -> bool {
        let distance = |plane: &Vec4| plane.dot(sphere.centre.extend(1.0));
        let section_distance = self.section.as_ref().map_or(f32::NEG_INFINITY, distance);
        section_distance <= sphere.radius
            && (section_distance >= -sphere.radius || self.sides.iter().all(|plane| distance(plane) >= -sphere.radius))
    }
}
