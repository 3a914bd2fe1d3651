//! Colours the cut of a section from the subject's slices.
//!
//! The cut can be seen only from the side that is removed, and from there nothing is in front of it. So it needs no
//! depth test, and cannot fight with a cap or with a face that lies in the plane. It is not shaded, so that its colours
//! are those of the legend.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::amiga::{Pixel, Window};
use crate::math::Extent;
use crate::render::camera::frame_camera::FrameCamera;
use crate::render::subject::Subject;

#[derive(Default)]
pub(crate) struct CutColors {
    window: Window,
    /// There is an entry for each pixel of the window, or none at all if no slice can be seen.
    pixels: Vec<Option<[u8; 3]>>,
}

impl CutColors {
    pub fn draw(&mut self, subject: &Subject, camera: &FrameCamera) {
        self.pixels.clear();
        let is_seen = !subject.slices.is_empty() && camera.eye_is_on_cut_side();
        let Some(coloring) = subject.coloring.as_ref().filter(|_| is_seen) else { return };
        self.window = camera.window;
        self.pixels.resize(usize::from(self.window.width) * usize::from(self.window.height), None);
        let axis = camera.axis - DVec2::new(self.window.left.into(), self.window.top.into());
        for slice in &subject.slices {
            let to_camera = camera.to_camera * slice.to_world;
            let project = |position: DVec3| {
                let in_camera = to_camera.transform_point3(position);
                let divisor = camera.divisor(in_camera.z);
                (axis * divisor + camera.focal * in_camera.xy()).extend(divisor) / camera.radius
            };
            for triangle in &slice.triangles {
                self.rasterise(triangle.map(|corner| project(corner.position)), |weights| {
                    coloring.map.color_between(triangle.map(|corner| slice.instance.shifted(corner.value)), weights)
                });
            }
        }
    }

    /// The colour of the cut at a pixel, if it is there.
    pub fn at(&self, pixel: Pixel) -> Option<[u8; 3]> {
        let Window { left, top, width, .. } = self.window;
        if !self.window.contains(pixel) {
            return None;
        }
        let row = pixel.y as usize - usize::from(top);
        *self.pixels.get(row * usize::from(width) + pixel.x as usize - usize::from(left))?
    }

    /// The colours row by row, from the window's top left corner.
    pub(super) fn pixels(&self) -> &[Option<[u8; 3]>] {
        &self.pixels
    }

    /// The corners are in homogeneous coordinates, in which a triangle that passes the eye needs no clipping, and the
    /// weights are right in perspective.
    fn rasterise(&mut self, corners: [DVec3; 3], color: impl Fn([f32; 3]) -> [u8; 3]) {
        let last = DVec2::new(self.window.width.into(), self.window.height.into()) - 1.0;
        let [a, b, c] = corners;
        let is_before_window = |corner: DVec3| corner.xy().cmplt(DVec2::ZERO);
        let is_after_window = |corner: DVec3| corner.xy().cmpgt(last * corner.z);
        if (is_before_window(a) & is_before_window(b) & is_before_window(c)).any()
            || (is_after_window(a) & is_after_window(b) & is_after_window(c)).any()
        {
            return;
        }
        let (mut low, mut high) = (DVec2::ZERO, last);
        if corners.iter().all(|corner| corner.z > 0.0) {
            let bounds = Extent::of(corners.map(|corner| corner / corner.z));
            (low, high) = (bounds.low.xy().max(low), bounds.high.xy().min(high));
        }
        let sign = a.dot(b.cross(c)).signum();
        let edges = [b.cross(c), c.cross(a), a.cross(b)].map(|edge| edge * sign);
        for y in low.y.ceil() as usize..(high.y + 1.0) as usize {
            for x in low.x.ceil() as usize..(high.x + 1.0) as usize {
                let weights = DVec3::from(edges.map(|edge| edge.dot(DVec3::new(x as f64, y as f64, 1.0))));
                let total = weights.element_sum();
                if weights.cmpge(DVec3::ZERO).all() && total > 0.0 {
                    self.pixels[y * usize::from(self.window.width) + x] =
                        Some(color((weights / total).as_vec3().into()));
                }
            }
        }
    }
}
