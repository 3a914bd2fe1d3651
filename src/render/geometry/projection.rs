//! Projects vertices to the screen in fixed point: the camera's transform, the near plane and the perspective divide.

#[cfg(feature = "cli")]
pub(crate) mod trace;

use glam::{DAffine3, DVec2, DVec3};

use super::screen::{DepthScale, GUARD_BAND, SUBPIXEL_BITS, SUBPIXELS, ScreenVertex, WideScreenVertex};
use crate::math::{FixedTransform, Point, reciprocal};
use crate::render::camera::frame_camera::{FrameCamera, ProjectionMode};
use crate::render::simd::vectorised;

/// In view space the framed radius is 2 to this power units, or less to leave room for far outliers. More bits would be
/// more precise, but leave less of the 32-bit range around the model. The original's view has a fixed scale instead.
const RADIUS_BITS: u32 = 23;
/// A parallel projection's eye stands this far from the centre, which is 64 radii or more.
const PARALLEL_DISTANCE: i64 = 1 << 29;

/// The near plane is 2 to this power (128) times nearer than the framed radius. A nearer plane would let the camera
/// come closer, but leave fewer bits of inverse depth for the model.
const NEAR_PLANE_SHIFT: u32 = 7;
/// The view-space units in one unit of the original program.
const ORIGINAL_SCALE: f64 = 64.0;
/// In the original's view the near plane is 8 of its units from the eye, which is 2 to this power in view space.
const ORIGINAL_NEAR_BITS: u32 = 9;

/// Projects the vertices of one instance for one frame.
#[derive(Clone, Copy)]
pub(crate) struct Projector {
    to_camera: FixedTransform,
    /// The near plane is at z = 2^`near_bits`.
    near_bits: u32,
    radius_bits: u32,
    /// The focal length in subpixels. It is negative for y, which runs down the screen. In a parallel projection it is
    /// the number of subpixels in the framed radius.
    focal: [i64; 2],
    /// Where the camera's axis meets the screen, in subpixels.
    axis: [i64; 2],
    /// A plane in view space, whose normal has 30 fraction bits. What is on its positive side is cut away.
    section: Option<[i64; 4]>,
    mode: ProjectionMode,
}

impl Projector {
    /// Builds the projector for vertices that `to_world` takes into the model's space.
    pub fn new(camera: &FrameCamera, to_world: DAffine3) -> Self {
        let to_camera = camera.to_camera * to_world;
        // One bit is given up when the model reaches 32 radii from its centre, and one more for each doubling.
        let radius_bits = RADIUS_BITS
            - ((camera.reach / camera.radius / 32.0) as u32).min(1 << 10).checked_ilog2().map_or(0, |bits| bits + 1);
        let (scale, near_bits) = match camera.mode {
            ProjectionMode::Original => (ORIGINAL_SCALE, ORIGINAL_NEAR_BITS),
            _ => (f64::from(1 << radius_bits) / camera.radius, radius_bits - NEAR_PLANE_SHIFT),
        };
        let mut to_camera = DAffine3::from_scale(DVec3::splat(scale)) * to_camera;
        let mut focal = camera.focal;
        let mut eye_offset = 0.0;
        if camera.mode == ProjectionMode::Orthographic {
            eye_offset = PARALLEL_DISTANCE as f64 - scale * camera.distance;
            to_camera.translation.z += eye_offset;
            focal *= camera.radius / camera.distance;
        }
        let section = camera.section.map(|plane| {
            let normal = camera.to_camera.matrix3 * plane.truncate();
            let point_on_plane =
                camera.to_camera.transform_point3(-plane.w * plane.truncate()) * scale + DVec3::Z * eye_offset;
            let offset = -normal.dot(point_on_plane).clamp(-2e9, 2e9);
            normal.extend(offset).to_array().map(|value| (value * f64::from(1 << 30)) as i64)
        });
        let subpixels = |pixels: DVec2, limit: f64| {
            pixels.to_array().map(|value| (value * SUBPIXELS as f64).round().clamp(-limit, limit) as i64)
        };
        Self {
            to_camera: FixedTransform::from_affine(to_camera),
            near_bits,
            radius_bits,
            focal: subpixels(focal, f64::from(u32::MAX)),
            axis: subpixels(camera.axis, 1e11),
            section,
            mode: camera.mode,
        }
    }

    /// The depth in camera space that has this inverse depth.
    #[cfg(feature = "cli")]
    pub fn camera_depth(&self, camera: &FrameCamera, inverse_depth: i32) -> f64 {
        let view_depth = || f64::from(1 << 30) * f64::from(1 << self.near_bits) / f64::from(inverse_depth);
        let unit = camera.radius / f64::from(1 << self.radius_bits);
        match self.mode {
            ProjectionMode::Original => view_depth() / ORIGINAL_SCALE,
            ProjectionMode::Perspective => view_depth() * unit,
            ProjectionMode::Orthographic => {
                camera.distance + (PARALLEL_DISTANCE - i64::from(inverse_depth)) as f64 * unit
            }
        }
    }

    pub fn depth_scale(&self) -> DepthScale {
        let per_focal = |numerator: i64| numerator / self.focal[0].max(SUBPIXELS);
        match self.mode {
            ProjectionMode::Orthographic => {
                DepthScale { per_focal: 0, constant: per_focal(1 << (self.radius_bits + 16)) }
            }
            _ => DepthScale { per_focal: per_focal(1 << 32), constant: 0 },
        }
    }

    /// Projects each of `vertices` into the same index of `screen_vertices`.
    pub fn project_all(&self, vertices: &[Point], screen_vertices: &mut [ScreenVertex]) {
        match (self.section, self.mode) {
            // Plain perspective is the common case. Spelling out its fields gives it a loop with no tests of them.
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

    /// Projects one point. The result has an inverse depth of zero if the point needs clipping.
    #[inline(always)]
    pub fn project(&self, point: Point) -> ScreenVertex {
        let view_point = self.view(point);
        if self.beyond_section(view_point) > 0 {
            return ScreenVertex::CUT_AWAY;
        }
        if view_point[2] < self.near() {
            return ScreenVertex::default();
        }
        let ([right, down], inverse_depth) = self.off_axis(view_point);
        let x = self.axis[0] + right;
        let y = self.axis[1] + down;
        if (x + GUARD_BAND) as u64 > 2 * GUARD_BAND as u64 || (y + GUARD_BAND) as u64 > 2 * GUARD_BAND as u64 {
            return ScreenVertex::default();
        }
        ScreenVertex::narrow([x, y, inverse_depth])
    }

    /// Returns a positive value for a point that is cut away.
    #[inline]
    pub(super) fn beyond_section(&self, [x, y, z]: [i64; 3]) -> i64 {
        self.section.map_or(0, |plane| plane[0] * x + plane[1] * y + plane[2] * z + plane[3])
    }

    pub(super) fn near(&self) -> i64 {
        1 << self.near_bits
    }

    /// Transforms a point into view space.
    #[inline]
    pub(super) fn view(&self, point: Point) -> [i64; 3] {
        self.to_camera.apply(point).wide()
    }

    /// Projects a point in view space, which must be in front of the near plane.
    #[inline]
    pub(super) fn divide(&self, view_point: [i64; 3]) -> WideScreenVertex {
        let (offset, inverse_depth) = self.off_axis(view_point);
        // A point more than 2^30 pixels away is pulled in along its direction from the axis.
        let excess = (64 - (offset[0].abs() | offset[1].abs()).leading_zeros()).saturating_sub(30 + SUBPIXEL_BITS);
        WideScreenVertex([self.axis[0] + (offset[0] >> excess), self.axis[1] + (offset[1] >> excess), inverse_depth])
    }

    /// Returns a view-space point's offset from the axis on screen, in subpixels, and its inverse depth.
    #[inline(always)]
    fn off_axis(&self, [x, y, z]: [i64; 3]) -> ([i64; 2], i64) {
        let x = x * self.focal[0];
        let y = y * self.focal[1];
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
