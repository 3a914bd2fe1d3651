//! Setting up the lens for a shot. Floats describe the camera here, once a frame; the lens draws in integers.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};

use super::frame_camera::{FrameCamera, ProjectionMode};
use super::motion_bounds::MotionBounds;
use super::{Camera, Projection, View};
use crate::amiga::BitMap;
use crate::render::params::FrameParams;

/// The original's distance from the eye to the screen, in pixels.
const ORIGINAL_FOCAL_LENGTH: f64 = 200.0;
/// Zooming lengthens the lens up to this, and then moves the eye.
const LENS_ZOOM: f64 = 3.0;

/// Remembers the last fits, which change only when the camera turns.
#[derive(Default)]
pub(crate) struct FitCache {
    home: Option<Coverage>,
    current: Option<Coverage>,
    /// On a turntable, from a fixed camera: the same whatever the angles.
    steady: Option<Coverage>,
}

/// The rectangle that the model covers, as x/z and y/z, when turned by `rotation`.
#[derive(Clone, Copy)]
struct Coverage {
    rotation: DMat3,
    swept: bool,
    projection: Projection,
    low: DVec2,
    high: DVec2,
}

/// The picture before zoom and pan.
struct Setup {
    /// From the eye to the model's centre.
    sight: DVec3,
    /// In pixels across.
    focal_length: f64,
    /// What the focal length would be for the steady fit, in dots as they are shown.
    steady_focal_length: f64,
    /// The direction, as x/z and y/z, that stays put when zooming, and the pixel at which it is seen.
    anchor: (DVec2, DVec2),
    mode: ProjectionMode,
}

impl FitCache {
    /// `follow_offset` is how far the camera has followed a figure. A fit leaves `inset` pixels free on each side.
    pub fn frame_camera(
        &mut self,
        bounds: &MotionBounds,
        params: &FrameParams,
        follow_offset: DVec3,
        inset: DVec2,
    ) -> FrameCamera {
        let setup = match params.options.view {
            View::Fit => self.fitted(bounds, params, inset),
            View::Amiga => original(bounds, params),
        };
        let camera = params.camera;
        let lens_zoom =
            if setup.mode == ProjectionMode::Orthographic { camera.zoom } else { camera.zoom.min(LENS_ZOOM) };
        let picture_height =
            f64::from(params.viewport.window.height) * params.viewport.pixel_aspect / setup.focal_length;
        let pan = DVec2::from(camera.pan) * picture_height * setup.sight.z.max(bounds.radius);
        let position = setup.sight * (lens_zoom / camera.zoom) + pan.extend(0.0);
        let turned = rotation(Camera { yaw: camera.yaw + params.turntable.unwrap_or(0.0), ..camera }, setup.sight);
        let to_camera = DAffine3::from_mat3_translation(turned, position)
            * bounds.centring
            * DAffine3::from_translation(-follow_offset);

        let focal = DVec2::new(1.0, -1.0 / params.viewport.pixel_aspect) * setup.focal_length * lens_zoom;
        let (direction, pixel) = setup.anchor;
        let axis = pixel - focal * direction;
        FrameCamera {
            to_camera,
            radius: bounds.radius,
            distance: position.z,
            focal,
            axis,
            mode: setup.mode,
            window: params.viewport.window,
            reach: bounds.reach,
            section: None,
            fits_window: bounds.reach <= bounds.radius && camera.zoom <= 1.3 && camera.pan == [0.0; 2],
            scale: setup.steady_focal_length * camera.zoom / setup.sight.z.max(bounds.radius),
        }
    }

    fn fitted(&mut self, bounds: &MotionBounds, params: &FrameParams, inset: DVec2) -> Setup {
        let projection = params.options.projection;
        let sight = fitted_sight(bounds, projection);
        let fit = |kept: &mut Option<Coverage>, camera: Camera, swept: bool| {
            let rotation = rotation(Camera { yaw: if swept { 0.0 } else { camera.yaw }, ..camera }, sight);
            kept.take_if(|fit| fit.rotation != rotation || fit.swept != swept || fit.projection != projection);
            *kept.get_or_insert_with(|| Coverage::measure(bounds, sight, rotation, swept, projection))
        };
        let home = fit(&mut self.home, params.home, params.turntable.is_some());
        let current = fit(&mut self.current, params.camera, params.turntable.is_some());
        let steady = fit(&mut self.steady, Camera::THREE_QUARTER, true);

        let window = params.viewport.window;
        let size = DVec2::new(window.width.into(), window.height.into());
        let sampled_margin = if bounds.exact { 1.0 } else { 0.97 };
        let room = (size - 2.0 - 2.0 * inset.min(size / 4.0)).max(DVec2::splat(0.5))
            * DVec2::new(1.0, params.viewport.pixel_aspect)
            * sampled_margin;
        // A model seen end on covers nothing, and must not be enlarged without end.
        let least_span = DVec2::splat(0.1 * bounds.radius / sight.z);
        let focal_length = |fit: Coverage| (room / (fit.high - fit.low).max(least_span)).min_element();
        let middle = DVec2::new(window.left.into(), window.top.into()) + (size - 1.0) / 2.0;
        Setup {
            sight,
            focal_length: focal_length(home).min(focal_length(current)),
            steady_focal_length: focal_length(steady) / params.viewport.pixel_aspect,
            anchor: (current.low.midpoint(current.high), middle),
            mode: ProjectionMode::of(projection),
        }
    }
}

impl Coverage {
    fn measure(bounds: &MotionBounds, sight: DVec3, rotation: DMat3, swept: bool, projection: Projection) -> Self {
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for &point in if swept { &bounds.swept_hull } else { &bounds.hull } {
            let seen = rotation * point + sight;
            let direction = seen.xy() / if projection == Projection::Orthographic { sight.z } else { seen.z };
            (low, high) = (low.min(direction), high.max(direction));
        }
        Self { rotation, swept, projection, low, high }
    }
}

/// The original's line of sight where there is one, moved back or forward if the scene would not fit in front of it.
fn fitted_sight(bounds: &MotionBounds, projection: Projection) -> DVec3 {
    match bounds
        .original_view_vector
        .filter(|sight| sight.z > sight.xy().length() && projection == Projection::Perspective)
    {
        Some(sight) => sight * (sight.z.clamp(1.8 * bounds.radius, 32.0 * bounds.radius) / sight.z),
        None => DVec3::Z * 4.0 * bounds.radius,
    }
}

fn original(bounds: &MotionBounds, params: &FrameParams) -> Setup {
    let (sight, mode) = match (bounds.original_view_vector, params.options.projection) {
        (Some(sight), Projection::Perspective) => (sight, ProjectionMode::Original),
        (Some(sight), projection) => (sight.with_z(sight.z.max(bounds.radius)), ProjectionMode::of(projection)),
        (None, projection) => (DVec3::Z * 2.0 * bounds.radius, ProjectionMode::of(projection)),
    };
    let size = DVec2::new(params.viewport.window.width.into(), params.viewport.window.height.into());
    let screen = DVec2::new(BitMap::SCREEN.0.into(), BitMap::SCREEN.1.into());
    let focal_length = ORIGINAL_FOCAL_LENGTH * (size / screen).min_element();
    let direction = if sight.z > sight.xy().length() { sight.xy() / sight.z } else { DVec2::ZERO };
    let pixel = (size / 2.0).floor() + direction * DVec2::new(focal_length, -focal_length);
    let steady_focal_length =
        focal_length * params.viewport.shown_height.map_or(1.0, |height| (height / size.y).min(1.0));
    Setup { sight, focal_length, steady_focal_length, anchor: (direction, pixel), mode }
}

/// Exactly the identity at whole turns.
pub(crate) fn rotation(camera: Camera, sight: DVec3) -> DMat3 {
    let radians = |degrees: f64| degrees.rem_euclid(360.0).to_radians();
    DMat3::from_axis_angle(sight.normalize_or(DVec3::Z), radians(camera.roll))
        * DMat3::from_rotation_x(-radians(camera.pitch))
        * DMat3::from_rotation_y(-radians(camera.yaw))
}
