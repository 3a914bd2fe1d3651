//! From vertices to the screen, in integers: the camera's transform, the near plane and the perspective divide.

use glam::{DAffine3, DVec2, DVec3};

use super::screen::{DepthScale, GUARD_BAND, SUBPIXEL_BITS, SUBPIXELS, ScreenVertex, WideScreenVertex};
use crate::math::{FixedTransform, Point, reciprocal};
use crate::render::camera::frame_camera::{FrameCamera, ProjectionMode};
use crate::render::simd::vectorised;

/// The framed radius is 2 to this power units, or less to leave room for far outliers; but not in the original's view.
const RADIUS_BITS: u32 = 23;
/// A parallel projection's eye stands this far from the centre, which is 64 radii or more.
const PARALLEL_DISTANCE: i64 = 1 << 29;

#[derive(Clone, Copy)]
pub(crate) struct Projector {
    to_camera: FixedTransform,
    /// The near plane is at z = 2^`near_bits`.
    near_bits: u32,
    radius_bits: u32,
    /// In subpixels; negative for y, which runs down the screen. For a parallel projection, those in a radius.
    focal: [i64; 2],
    /// Where the camera's axis meets the screen, in subpixels.
    axis: [i64; 2],
    /// A plane in the eye's space, whose normal has 30 fraction bits. What is on its positive side is cut away.
    section: Option<[i64; 4]>,
    mode: ProjectionMode,
}

impl Projector {
    /// For vertices that `to_world` takes into the model's space.
    pub fn new(camera: &FrameCamera, to_world: DAffine3) -> Self {
        let to_camera = camera.to_camera * to_world;
        let radius_bits = RADIUS_BITS
            - ((camera.reach / camera.radius / 32.0) as u32).min(1 << 10).checked_ilog2().map_or(0, |bits| bits + 1);
        let (scale, near_bits) = match camera.mode {
            // The near plane is 8 of the original's units from the eye.
            ProjectionMode::Original => (64.0, 9),
            // And here 1/128 of the model's radius.
            _ => (f64::from(1 << radius_bits) / camera.radius, radius_bits - 7),
        };
        let (mut to_camera, mut focal) = (DAffine3::from_scale(DVec3::splat(scale)) * to_camera, camera.focal);
        let mut backing = 0.0;
        if camera.mode == ProjectionMode::Orthographic {
            backing = PARALLEL_DISTANCE as f64 - scale * camera.distance;
            to_camera.translation.z += backing;
            focal *= camera.radius / camera.distance;
        }
        let section = camera.section.map(|plane| {
            let normal = camera.to_camera.matrix3 * plane.truncate();
            let on_it = camera.to_camera.transform_point3(-plane.w * plane.truncate()) * scale + DVec3::Z * backing;
            let offset = -normal.dot(on_it).clamp(-2e9, 2e9);
            normal.extend(offset).to_array().map(|value| (value * f64::from(1 << 30)) as i64)
        });
        let subpixels = |pixels: DVec2, most: f64| {
            pixels.to_array().map(|value| (value * SUBPIXELS as f64).round().clamp(-most, most) as i64)
        };
        Self {
            to_camera: FixedTransform::narrow(to_camera),
            near_bits,
            radius_bits,
            focal: subpixels(focal, f64::from(u32::MAX)),
            axis: subpixels(camera.axis, 1e11),
            section,
            mode: camera.mode,
        }
    }

    pub fn depth_scale(&self) -> DepthScale {
        let per_focal = |one: i64| one / self.focal[0].max(SUBPIXELS);
        match self.mode {
            ProjectionMode::Orthographic => {
                DepthScale { per_focal: 0, constant: per_focal(1 << (self.radius_bits + 16)) }
            }
            _ => DepthScale { per_focal: per_focal(1 << 32), constant: 0 },
        }
    }

    pub fn project_all(&self, vertices: &[Point], screen_vertices: &mut [ScreenVertex]) {
        match (self.section, self.mode) {
            // The usual lens gets a loop of its own, with no choices in it.
            (None, ProjectionMode::Perspective) => {
                vectorised!(_simd => Self { section: None, mode: ProjectionMode::Perspective, ..*self }.project_each(vertices, screen_vertices));
            }
            _ => self.project_each(vertices, screen_vertices),
        }
    }

    #[inline(always)]
    fn project_each(&self, vertices: &[Point], screen_vertices: &mut [ScreenVertex]) {
        for (screen_vertex, &vertex) in screen_vertices.iter_mut().zip(vertices) {
            *screen_vertex = self.project(vertex);
        }
    }

    #[inline(always)]
    pub fn project(&self, point: Point) -> ScreenVertex {
        let seen = self.view(point);
        if self.beyond_section(seen) > 0 {
            return ScreenVertex::CUT_AWAY;
        }
        if seen[2] < self.near() {
            return ScreenVertex::default();
        }
        let ([right, down], inverse_depth) = self.off_axis(seen);
        let (x, y) = (self.axis[0] + right, self.axis[1] + down);
        if (x + GUARD_BAND) as u64 > 2 * GUARD_BAND as u64 || (y + GUARD_BAND) as u64 > 2 * GUARD_BAND as u64 {
            return ScreenVertex::default();
        }
        ScreenVertex::narrow([x, y, inverse_depth])
    }

    /// Positive for a point that is cut away.
    #[inline]
    pub(super) fn beyond_section(&self, [x, y, z]: [i64; 3]) -> i64 {
        self.section.map_or(0, |plane| plane[0] * x + plane[1] * y + plane[2] * z + plane[3])
    }

    pub(super) fn near(&self) -> i64 {
        1 << self.near_bits
    }

    #[inline]
    pub(super) fn view(&self, point: Point) -> [i64; 3] {
        self.to_camera.apply(point).wide()
    }

    /// The projection of a point in front of the near plane.
    #[inline]
    pub(super) fn divide(&self, seen: [i64; 3]) -> WideScreenVertex {
        let (offset, inverse_depth) = self.off_axis(seen);
        // Past 2^30 pixels, keep the direction and give up the distance.
        let excess = (64 - (offset[0].abs() | offset[1].abs()).leading_zeros()).saturating_sub(30 + SUBPIXEL_BITS);
        WideScreenVertex([self.axis[0] + (offset[0] >> excess), self.axis[1] + (offset[1] >> excess), inverse_depth])
    }

    /// How far from the axis such a point is seen, and its inverse depth.
    #[inline(always)]
    fn off_axis(&self, [x, y, z]: [i64; 3]) -> ([i64; 2], i64) {
        let (x, y) = (x * self.focal[0], y * self.focal[1]);
        if self.mode == ProjectionMode::Orthographic {
            return ([x >> self.radius_bits, y >> self.radius_bits], (2 * PARALLEL_DISTANCE - z).max(1));
        }
        let reciprocal = reciprocal(62, z);
        let divided = |value: i64| match self.mode {
            ProjectionMode::Original => value / z / SUBPIXELS * SUBPIXELS,
            _ => ((i128::from(value) * i128::from(reciprocal)) >> 62) as i64,
        };
        ([divided(x), divided(y)], reciprocal >> (32 - self.near_bits))
    }
}
