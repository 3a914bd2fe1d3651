//! Colours the faces that the depth pass found, by deferred shading.
//!
//! Each pixel's ray is intersected with its triangle in camera space. That gives barycentric weights which are right in
//! perspective, and also where the triangle was clipped.

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::samples::{FillSamples, Kind, Sample, shaded};
use crate::amiga::Pixel;
use crate::mesh::Value;
use crate::render::camera::frame_camera::{FrameCamera, ProjectionMode};
use crate::render::depth::surface::Surface;
use crate::render::geometry::batches::Batches;
use crate::render::subject::Subject;
use crate::render::subject::coloring::{ColorSource, Coloring, Support};

/// The direction toward the light, which is above and to the left of the eye. The z axis points away from the eye.
const LIGHT: Vec3 = Vec3::new(-0.35, 0.55, -0.76);
/// The brightness of a face that is turned from the light, and what is added for one that faces it. The total is a
/// little over 1, so that a wide range of faces show the legend's colours unchanged.
const AMBIENT: f32 = 0.5;
const DIFFUSE: f32 = 0.6;
/// No channel of a face is darker than this, so that a black part can be seen on a black screen.
const MIN_LEVEL: u8 = 0x2a;
/// A face overhangs if its normal points down by more than this: the sine of 45 degrees, and a margin for rounding so
/// that a chamfer of exactly 45 degrees does not count.
const MIN_OVERHANG_SINE: f32 = std::f32::consts::FRAC_1_SQRT_2 + 0.002;
/// A face is on the bed if it is within this share of the model's radius of the lowest point. That is far less than a
/// printed layer, and far more than rounding.
const BED_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy)]
struct Corner {
    /// Its position in camera space, in radii of the model.
    position: Vec3,
    value: Value,
}

#[derive(Default)]
pub(super) struct Faces {
    /// There is one for each of the frame's screen vertices that belongs to a mesh with faces.
    corners: Vec<Corner>,
}

impl Faces {
    pub fn draw(
        &mut self,
        subject: &Subject,
        coloring: &Coloring,
        batches: &Batches,
        surface: &Surface,
        camera: &FrameCamera,
        samples: &mut FillSamples,
    ) {
        self.place_corners(subject, coloring, batches, camera);
        let shader = Shader::new(coloring, camera);
        let grid = surface.grid;
        for row in surface.covered.rows.clone() {
            for column in surface.covered.columns.clone() {
                let at = row * grid.width + column;
                let inverse_depth = surface.inverse_depth[at];
                if inverse_depth == 0 {
                    continue;
                }
                let pixel = Pixel { x: grid.corner.x + column as i32, y: grid.corner.y + row as i32 };
                let mut sample = Sample { inverse_depth, ..Sample::default() };
                if let Some(triangle) = surface.triangle_at(at) {
                    let corners = triangle.map(|corner| self.corners[corner as usize]);
                    (sample.color, sample.number) = shader.color(corners, DVec2::new(pixel.x.into(), pixel.y.into()));
                    sample.kind = Kind::Face;
                }
                samples.add(pixel, sample);
            }
        }
    }

    fn place_corners(&mut self, subject: &Subject, coloring: &Coloring, batches: &Batches, camera: &FrameCamera) {
        self.corners.clear();
        let to_radii = DAffine3::from_scale(DVec3::splat(camera.radius.recip())) * camera.to_camera;
        for batch in batches.iter(subject).filter(|batch| !batch.triangles.all.is_empty()) {
            let to_camera = to_radii * *batch.to_world;
            self.corners.resize(batch.base_vertex as usize, Corner { position: Vec3::ZERO, value: Value::MISSING });
            self.corners.extend(batch.projected.vertices.iter().enumerate().map(|(index, vertex)| {
                let in_world = || batch.to_world.transform_point3(vertex.to_float());
                Corner {
                    position: to_camera.transform_point3(vertex.to_float()).as_vec3(),
                    value: coloring.value(&subject.model, batch.instance, batch.mesh, index, in_world),
                }
            }));
        }
    }
}

struct Shader<'a> {
    coloring: &'a Coloring,
    camera: &'a FrameCamera,
    /// The model's up axis in camera space.
    up: Vec3,
}

impl<'a> Shader<'a> {
    fn new(coloring: &'a Coloring, camera: &'a FrameCamera) -> Self {
        Self { coloring, camera, up: camera.to_camera.transform_vector3(coloring.up).normalize_or_zero().as_vec3() }
    }

    /// The colour at a pixel, and the number that it stands for.
    #[inline]
    fn color(&self, corners: [Corner; 3], pixel: DVec2) -> ([u8; 3], f32) {
        let (origin, direction) = self.ray(pixel);
        let [a, b, c] = corners.map(|corner| corner.position);
        // The side that is seen is the outside, whichever way the file winds the triangle.
        let normal = (b - a).cross(c - a).normalize_or(Vec3::NEG_Z);
        let normal = if normal.dot(direction.extend(1.0)) > 0.0 { -normal } else { normal };

        let values = corners.map(|corner| corner.value);
        let (color, number) = if self.coloring.source == ColorSource::Overhang {
            (self.coloring.map.color(Value::of_number((self.support(values, normal) as u8).into())), 0.0)
        } else {
            let from_ray = [a, b, c].map(|corner| corner.xy() - origin - direction * corner.z);
            let weights = barycentric_weights(from_ray);
            (
                self.coloring.map.color_between(values, weights),
                Vec3::from(values.map(Value::number)).dot(weights.into()),
            )
        };
        (
            shaded(color.map(|level| level.max(MIN_LEVEL)), (AMBIENT + DIFFUSE * normal.dot(LIGHT).max(0.0)).min(1.0)),
            number,
        )
    }

    /// The x and y of a pixel's ray where z is 0, and how they change with z.
    #[inline]
    fn ray(&self, pixel: DVec2) -> (Vec2, Vec2) {
        let FrameCamera { axis, focal, distance, radius, mode, .. } = *self.camera;
        let slope = (pixel - axis) / focal;
        match mode {
            ProjectionMode::Orthographic => ((slope * distance / radius).as_vec2(), Vec2::ZERO),
            _ => (Vec2::ZERO, slope.as_vec2()),
        }
    }

    fn support(&self, heights: [Value; 3], normal: Vec3) -> Support {
        if -normal.dot(self.up) <= MIN_OVERHANG_SINE {
            Support::Other
        } else if heights.iter().all(|height| f64::from(height.number()) <= BED_TOLERANCE * self.camera.radius) {
            Support::OnBed
        } else {
            Support::Overhang
        }
    }
}

/// The weights of a triangle's corners at the origin. Rounding can put that just outside, so they are clamped.
#[inline]
fn barycentric_weights([a, b, c]: [Vec2; 3]) -> [f32; 3] {
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let areas = (areas * areas.element_sum().signum()).max(Vec3::splat(f32::MIN_POSITIVE));
    (areas / areas.element_sum()).to_array()
}
