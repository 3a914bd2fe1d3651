use glam::{DAffine3, DVec2, DVec4, Vec4};

use super::Divide;
use crate::mesh::Sphere;
use crate::render::Optics;
use crate::render::depth::MARGIN;

/// The four planes through the sides of the window, and the eye's own, in a mesh's space.
pub(crate) struct Frustum([Vec4; 5]);

impl Frustum {
    /// For vertices that `to_camera` takes into the eye's space.
    pub fn new(optics: &Optics, to_camera: DAffine3) -> Self {
        let (margin, window, focal) = (f64::from(MARGIN + 1), optics.window, optics.focal);
        let corner = DVec2::new(window.left.into(), window.top.into()) - optics.axis;
        let (low, high) = (corner - margin, corner + DVec2::new(window.width.into(), window.height.into()) + margin);
        // What x and y are divided by, as a plane.
        let divisor = if optics.divide == Divide::Parallel { DVec4::W * optics.distance } else { DVec4::Z };
        let inward = [
            DVec4::X * focal.x - divisor * low.x,
            divisor * high.x - DVec4::X * focal.x,
            DVec4::Y * focal.y - divisor * low.y,
            divisor * high.y - DVec4::Y * focal.y,
            divisor,
        ];
        Self(inward.map(|plane| {
            let normal = plane.truncate();
            let turned = to_camera.matrix3.transpose() * normal;
            (DVec4::from((turned, normal.dot(to_camera.translation) + plane.w)) / turned.length().max(1e-300)).as_vec4()
        }))
    }

    #[inline]
    pub fn touches(&self, sphere: &Sphere) -> bool {
        self.0.iter().all(|plane| plane.dot(sphere.centre.extend(1.0)) >= -sphere.radius)
    }
}
