use glam::{DAffine3, DVec2, DVec3, DVec4, Vec4};

use crate::amiga::Window;
use crate::model::Sphere;
use crate::render::depth::MARGIN;

/// The four planes through the eye and the sides of the window, and the eye's own, among placed points.
pub(crate) struct Frustum([Vec4; 5]);

impl Frustum {
    /// `focal` and `axis` are in pixels.
    pub fn new(to_camera: DAffine3, focal: DVec2, axis: DVec2, window: Window) -> Self {
        let margin = f64::from(MARGIN + 1);
        let corner = DVec2::new(window.left.into(), window.top.into()) - axis;
        let (low, high) = (corner - margin, corner + DVec2::new(window.width.into(), window.height.into()) + margin);
        let inward = [
            DVec3::new(focal.x, 0.0, -low.x),
            DVec3::new(-focal.x, 0.0, high.x),
            DVec3::new(0.0, focal.y, -low.y),
            DVec3::new(0.0, -focal.y, high.y),
            DVec3::Z,
        ];
        Self(inward.map(|normal| {
            let turned = to_camera.matrix3.transpose() * normal;
            (DVec4::from((turned, normal.dot(to_camera.translation))) / turned.length()).as_vec4()
        }))
    }

    #[inline]
    pub fn touches(&self, sphere: &Sphere) -> bool {
        self.0.iter().all(|plane| plane.dot(sphere.centre.extend(1.0)) >= -sphere.radius)
    }
}
