//! Fits the camera to a model's bounds and applies the user's zoom and pan.
//!
//! This runs once a frame in floating point. Vertices are then projected in integers.

use glam::{DAffine3, DMat3, DVec2, DVec3, FloatExt, Vec3Swizzles};

use super::frame_camera::{FrameCamera, ProjectionMode};
use super::motion_bounds::MotionBounds;
use super::sensor::NearEye;
use super::{Camera, Projection, View};
use crate::amiga::BitMap;
use crate::render::params::FrameParams;

/// The Amiga original's distance from the eye to the screen, in pixels.
const ORIGINAL_FOCAL_LENGTH: f64 = 200.0;
/// Zooming lengthens the lens up to this factor, which keeps the perspective. Beyond it the eye moves forward, which
/// lets the user go inside a model.
const MAX_LENS_ZOOM: f64 = 3.0;
/// Up to this zoom nearly all of the model is in the window, so frustum culling is skipped. The value trades the cost
/// of culling against the cost of drawing geometry that is out of sight.
const MAX_ZOOM_THAT_FITS: f64 = 1.3;
/// The fraction of the window that sampled bounds fill. The rest is left for vertices that the samples missed.
const SAMPLED_FILL: f64 = 0.97;
/// The model is fitted as if it were at least this many radii wide and high. Otherwise a line that is seen end on
/// would be enlarged without limit.
const MIN_SPAN: f64 = 0.1;
/// The distance from the eye to the model's centre, in radii. A shorter one exaggerates perspective, and a longer one
/// flattens it.
const EYE_DISTANCE: f64 = 4.0;
/// The distance in the Amiga view for a model with no eye position of its own. It is shorter because the lens is wide.
const AMIGA_EYE_DISTANCE: f64 = 2.0;
/// The limits, in radii, on the distance of a scene's own eye. They keep the whole scene well in front of the eye
/// without losing its perspective.
const MIN_EYE_DISTANCE: f64 = 1.8;
const MAX_EYE_DISTANCE: f64 = 32.0;
/// Points that are less than this many radii in front of the eye are not fitted. A depth camera may write its own
/// position for each pixel that it could not measure.
const MIN_FITTED_DEPTH: f64 = 0.02;

/// Remembers the last fits, which change only when the camera turns.
#[derive(Default)]
pub(crate) struct FitCache {
    home: Option<Coverage>,
    current: Option<Coverage>,
    /// The coverage on a turntable seen from a fixed camera. It gives a scale that is the same at all angles.
    steady: Option<Coverage>,
}

/// The inputs that a [`Coverage`] was measured for.
#[derive(Clone, Copy, PartialEq)]
struct CoverageKey {
    rotation: DMat3,
    /// Whether the model is on a turntable, so that all its angles of yaw count.
    swept: bool,
    projection: Projection,
}

/// The rectangle that the model covers on the image plane, where coordinates are x/z and y/z.
#[derive(Clone, Copy)]
struct Coverage {
    key: CoverageKey,
    low: DVec2,
    high: DVec2,
}

/// The camera before zoom and pan are applied.
struct Framing {
    /// The vector from the eye to the model's centre.
    view_vector: DVec3,
    /// The direction about which the camera rolls.
    roll_axis: DVec3,
    /// The focal length, in pixel widths.
    focal_length: f64,
    /// The focal length of the fit that does not depend on the camera's angles, in dots as they are shown.
    steady_focal_length: f64,
    /// The point of the image plane that stays in place when zooming.
    anchor: DVec2,
    /// The pixel at which `anchor` appears.
    anchor_pixel: DVec2,
    mode: ProjectionMode,
}

impl FitCache {
    /// Returns the camera for one frame. `follow_offset` is how far the camera has travelled with a figure. A fit
    /// leaves `inset` pixels free on each side.
    pub fn frame_camera(
        &mut self,
        bounds: &MotionBounds,
        params: &FrameParams,
        follow_offset: DVec3,
        inset: DVec2,
    ) -> FrameCamera {
        let framing = match params.options.view {
            View::Fit => self.fitted(bounds, params, inset),
            View::Amiga => amiga_framing(bounds, params),
        };
        let camera = params.camera;
        let lens_zoom =
            if framing.mode == ProjectionMode::Orthographic { camera.zoom } else { camera.zoom.min(MAX_LENS_ZOOM) };
        let picture_height =
            f64::from(params.viewport.window.height) * params.viewport.pixel_aspect / framing.focal_length;
        let pan = DVec2::from(camera.pan) * picture_height * framing.view_vector.z.max(bounds.radius);
        let position = framing.view_vector * (lens_zoom / camera.zoom) + pan.extend(0.0);
        let to_camera = DAffine3::from_mat3_translation(orientation(params, framing.roll_axis), position)
            * bounds.centring
            * DAffine3::from_translation(-follow_offset);

        let focal = DVec2::new(1.0, -1.0 / params.viewport.pixel_aspect) * framing.focal_length * lens_zoom;
        let axis = framing.anchor_pixel - focal * framing.anchor;
        FrameCamera {
            to_camera,
            radius: bounds.radius,
            distance: position.z,
            focal,
            axis,
            mode: framing.mode,
            window: params.viewport.window,
            reach: bounds.reach,
            section: None,
            fits_window: bounds.reach <= bounds.radius && camera.zoom <= MAX_ZOOM_THAT_FITS && camera.pan == [0.0; 2],
            scale: framing.steady_focal_length * camera.zoom / framing.view_vector.z.max(bounds.radius),
        }
    }

    /// Centres the model and makes it as large as both the home camera and the current one allow.
    fn fitted(&mut self, bounds: &MotionBounds, params: &FrameParams, inset: DVec2) -> Framing {
        let projection = params.options.projection;
        let view_vector = fitted_view_vector(bounds, projection);
        let fit = |cached: &mut Option<Coverage>, camera: Camera, swept: bool| {
            let rotation = rotation(Camera { yaw: if swept { 0.0 } else { camera.yaw }, ..camera }, view_vector);
            let key = CoverageKey { rotation, swept, projection };
            cached.take_if(|coverage| coverage.key != key);
            *cached.get_or_insert_with(|| Coverage::measure(bounds, view_vector, key))
        };
        let home = fit(&mut self.home, params.home, params.turntable.is_some());
        let current = fit(&mut self.current, params.camera, params.turntable.is_some());
        let steady = fit(&mut self.steady, Camera::THREE_QUARTER, true);

        let window = params.viewport.window;
        let size = DVec2::new(window.width.into(), window.height.into());
        let fill = if bounds.exact { 1.0 } else { SAMPLED_FILL };
        // One pixel stays free on each side, and the inset never takes more than half of the window.
        let available = (size - 2.0 - 2.0 * inset.min(size / 4.0)).max(DVec2::splat(0.5))
            * DVec2::new(1.0, params.viewport.pixel_aspect)
            * fill;
        let min_span = DVec2::splat(MIN_SPAN * bounds.radius / view_vector.z);
        let focal_length = |fit: Coverage| (available / (fit.high - fit.low).max(min_span)).min_element();
        let middle = DVec2::new(window.left.into(), window.top.into()) + (size - 1.0) / 2.0;
        let usual = Framing {
            view_vector,
            roll_axis: view_vector,
            focal_length: focal_length(home).min(focal_length(current)),
            steady_focal_length: focal_length(steady) / params.viewport.pixel_aspect,
            anchor: current.low.midpoint(current.high),
            anchor_pixel: middle,
            mode: ProjectionMode::of(projection),
        };
        if bounds.sensor.is_none() || projection == Projection::Orthographic {
            return usual;
        }
        usual.near_sensor(bounds, params, focal_length)
    }
}

impl Framing {
    /// Blends this framing with the one from the model's sensor. `fitting` gives the focal length that fits a coverage.
    /// The eye moves with the camera's angles here, so its coverage stays out of the [`FitCache`].
    fn near_sensor(self, bounds: &MotionBounds, params: &FrameParams, fitting: impl Fn(Coverage) -> f64) -> Self {
        let rotation = orientation(params, self.roll_axis);
        let eye = NearEye::of(bounds, rotation, params.turntable.unwrap_or(0.0), self.view_vector);
        let Some(NearEye { view_vector, departure }) = eye.filter(|eye| eye.view_vector.z > 0.0) else { return self };
        let key = CoverageKey { rotation, swept: false, projection: Projection::Perspective };
        let near = Coverage::measure(bounds, view_vector, key);
        let anchor = near.low.midpoint(near.high).lerp(self.anchor, departure * departure);
        if !anchor.is_finite() {
            return self;
        }
        // It is the scales at the model's centre that are blended, as the two focal lengths are for different eyes.
        let near_scale = fitting(near) / view_vector.z;
        let scale = near_scale.lerp(self.focal_length / self.view_vector.z, departure).min(near_scale);
        let steady_scale =
            (near_scale / params.viewport.pixel_aspect).lerp(self.steady_focal_length / self.view_vector.z, departure);
        Self {
            view_vector,
            focal_length: scale * view_vector.z,
            steady_focal_length: steady_scale * view_vector.z.max(bounds.radius),
            anchor,
            ..self
        }
    }
}

impl Coverage {
    fn measure(bounds: &MotionBounds, view_vector: DVec3, key: CoverageKey) -> Self {
        let hull = if key.swept { &bounds.swept_hull } else { &bounds.hull };
        let mut low = DVec2::INFINITY;
        let mut high = DVec2::NEG_INFINITY;
        for &point in hull {
            let in_camera = key.rotation * point + view_vector;
            let depth = if key.projection == Projection::Orthographic { view_vector.z } else { in_camera.z };
            if bounds.sensor.is_some() && depth < MIN_FITTED_DEPTH * bounds.radius {
                continue;
            }
            let projected = in_camera.xy() / depth;
            low = low.min(projected);
            high = high.max(projected);
        }
        Self { key, low, high }
    }
}

/// Whether a vector from the eye is within 45 degrees of the camera's axis.
fn points_ahead(view_vector: DVec3) -> bool {
    view_vector.z > view_vector.xy().length()
}

/// The vector from the eye to the model's centre in the fitted view. A scene keeps the direction that it has in the
/// Amiga view, but the eye moves along it if it is too near or too far.
fn fitted_view_vector(bounds: &MotionBounds, projection: Projection) -> DVec3 {
    match bounds.original_view_vector {
        Some(view_vector) if points_ahead(view_vector) && projection == Projection::Perspective => {
            let distance = view_vector.z.clamp(MIN_EYE_DISTANCE * bounds.radius, MAX_EYE_DISTANCE * bounds.radius);
            view_vector * (distance / view_vector.z)
        }
        _ => DVec3::Z * EYE_DISTANCE * bounds.radius,
    }
}

/// Frames the model as the Amiga original does, with its screen scaled to the window.
fn amiga_framing(bounds: &MotionBounds, params: &FrameParams) -> Framing {
    let (view_vector, mode) = match (bounds.original_view_vector, params.options.projection) {
        (Some(view_vector), Projection::Perspective) => (view_vector, ProjectionMode::Original),
        (Some(view_vector), projection) => {
            (view_vector.with_z(view_vector.z.max(bounds.radius)), ProjectionMode::of(projection))
        }
        (None, projection) => (DVec3::Z * AMIGA_EYE_DISTANCE * bounds.radius, ProjectionMode::of(projection)),
    };
    let size = DVec2::new(params.viewport.window.width.into(), params.viewport.window.height.into());
    let screen = DVec2::new(BitMap::SCREEN.0.into(), BitMap::SCREEN.1.into());
    let focal_length = ORIGINAL_FOCAL_LENGTH * (size / screen).min_element();
    let anchor = if points_ahead(view_vector) { view_vector.xy() / view_vector.z } else { DVec2::ZERO };
    let anchor_pixel = (size / 2.0).floor() + anchor * DVec2::new(focal_length, -focal_length);
    let steady_focal_length =
        focal_length * params.viewport.shown_height.map_or(1.0, |height| (height / size.y).min(1.0));
    Framing { view_vector, roll_axis: view_vector, focal_length, steady_focal_length, anchor, anchor_pixel, mode }
}

/// The rotation that the camera and the turntable together give the model.
fn orientation(params: &FrameParams, roll_axis: DVec3) -> DMat3 {
    rotation(Camera { yaw: params.camera.yaw + params.turntable.unwrap_or(0.0), ..params.camera }, roll_axis)
}

/// The rotation that the camera's angles give the model, with the roll about `view_vector`. Angles are reduced first,
/// so that whole turns give exactly the identity.
pub(crate) fn rotation(camera: Camera, view_vector: DVec3) -> DMat3 {
    let radians = |degrees: f64| degrees.rem_euclid(360.0).to_radians();
    DMat3::from_axis_angle(view_vector.normalize_or(DVec3::Z), radians(camera.roll))
        * DMat3::from_rotation_x(-radians(camera.pitch))
        * DMat3::from_rotation_y(-radians(camera.yaw))
}
