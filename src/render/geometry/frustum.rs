//! The view frustum, against which bounding spheres are culled.

use glam::{DAffine3, DVec2, DVec4, Vec4};

use crate::mesh::Sphere;
use crate::render::camera::frame_camera::{FrameCamera, ProjectionMode};
use crate::render::depth::grid::MARGIN;

/// The four planes through the sides of the window, and the eye's own, in a mesh's space.
pub(crate) struct Frustum {
    sides: [Vec4; 5],
    section: Option<Vec4>,
}

impl Frustum {
    /// For vertices that `to_world` takes into the model's space.
    pub fn new(camera: &FrameCamera, to_world: DAffine3) -> Self {
        let (margin, window, focal) = (f64::from(MARGIN + 1), camera.window, camera.focal);
        let corner = DVec2::new(window.left.into(), window.top.into()) - camera.axis;
        let (low, high) = (corner - margin, corner + DVec2::new(window.width.into(), window.height.into()) + margin);
        // What x and y are divided by, as a plane.
        let divisor = if camera.mode == ProjectionMode::Orthographic { DVec4::W * camera.distance } else { DVec4::Z };
        let inward = [
            DVec4::X * focal.x - divisor * low.x,
            divisor * high.x - DVec4::X * focal.x,
            DVec4::Y * focal.y - divisor * low.y,
            divisor * high.y - DVec4::Y * focal.y,
            divisor,
        ];
        let before = |map: DAffine3, plane: DVec4| {
            let turned = map.matrix3.transpose() * plane.truncate();
            (turned.extend(plane.dot(map.translation.extend(1.0))) / turned.length().max(1e-300)).as_vec4()
        };
        let to_camera = camera.to_camera * to_world;
        Self {
            sides: inward.map(|plane| before(to_camera, plane)),
            section: camera.section.map(|plane| before(to_world, plane)),
        }
    }

    /// All that a section cuts counts, in view or not, as its loops must be whole to be filled.
    #[inline]
    pub fn touches(&self, sphere: &Sphere) -> bool {
        let distance = |plane: &Vec4| plane.dot(sphere.centre.extend(1.0));
        let beyond = self.section.as_ref().map_or(f32::NEG_INFINITY, distance);
        beyond <= sphere.radius
            && (beyond >= -sphere.radius || self.sides.iter().all(|plane| distance(plane) >= -sphere.radius))
    }
}
