//! The room that a model takes over all of its motion, measured once so that the fit never pumps.

use glam::{DAffine3, DMat3, DVec3};

use super::UpAxis;
use super::ground::Ground;
use super::hull::{self, HullBuilder};
use super::place::{Placer, Time};
use crate::model::{HALF_SIZE, Mesh, Model, Motion};

/// The original's eye is this far in front of the origin.
const EYE_DISTANCE: f64 = 600.0;
/// Points and parts that may be placed to measure a motion. A longer loop is sampled.
const PLACING_BUDGET: usize = 1_000_000;
/// A large model is measured on a level that is no further off than this, a five-hundredth of it.
const FIT_ERROR: f64 = HALF_SIZE / 256.0;

pub(super) struct Stage {
    /// From placed points to the original's axes (x right, y up, z away), with the model's centre at the origin.
    pub centring: DAffine3,
    pub radius: f64,
    /// From the original's eye to the centre, for a model that is in the original's world.
    pub original_sight: Option<DVec3>,
    /// The outermost centred points.
    pub hull: Vec<DVec3>,
    /// The same for a model on a turntable.
    pub swept_hull: Vec<DVec3>,
    /// Whether the hull holds every point of every frame.
    pub exact: bool,
    pub ground: Option<Ground>,
}

impl Stage {
    pub fn measure(model: &Model, placer: &mut Placer, animation: Option<usize>, up: UpAxis) -> Self {
        let level = model
            .levels
            .iter()
            .rposition(|level| level.error() <= FIT_ERROR)
            .filter(|_| model.mesh.points.len() > 4096);
        let mesh = model.mesh_at(level);
        let (times, every_frame) = sample_times(model, mesh, animation);
        let mut visit = |see: &mut dyn FnMut(DVec3)| {
            for &time in &times {
                placer.place(model, mesh, time).iter().for_each(|point| see(point.to_float()));
            }
        };

        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        visit(&mut |point| (low, high) = (low.min(point), high.max(point)));
        // Whole, so that taking it off and putting it back is exact.
        let centre = low.midpoint(high).round();
        let mut builder = HullBuilder::new((high - low) / 2.0, times.len() * mesh.points.len());
        visit(&mut |point| builder.add(point - centre));
        let (mut hull, every_point) = builder.finish();
        let is_scene = matches!(model.motion, Motion::Summed(_));
        let axes = axes(is_scene, up);
        hull.iter_mut().for_each(|point| *point = axes * *point);

        let radius = hull.iter().map(|point| point.length_squared()).fold(1.0, f64::max).sqrt();
        let centring = DAffine3::from_mat3(axes) * DAffine3::from_translation(-centre);
        let travels = model.rig().is_some_and(|rig| rig.travel.is_some());
        Self {
            ground: travels.then(|| Ground::under(&mut hull, radius, centring)),
            centring,
            radius,
            original_sight: is_scene.then_some(centre + DVec3::Z * EYE_DISTANCE),
            swept_hull: hull::swept(&hull, radius),
            hull,
            exact: every_frame && every_point && level.is_none(),
        }
    }
}

/// From a file's axes to the original's. A scene's are those already; all others are right-handed.
fn axes(is_scene: bool, up: UpAxis) -> DMat3 {
    let away = if is_scene { 1.0 } else { -1.0 };
    match up {
        UpAxis::Y => DMat3::from_cols(DVec3::X, DVec3::Y, DVec3::Z * away),
        UpAxis::Z => DMat3::from_cols(DVec3::X, DVec3::Z * -away, DVec3::Y),
    }
}

/// The times to measure at, and whether they are all the poses that there are.
fn sample_times(model: &Model, mesh: &Mesh, animation: Option<usize>) -> (Vec<Time>, bool) {
    let affordable = (PLACING_BUDGET / (mesh.points.len() + model.facts.parts)).clamp(24, 4096) as u64;
    if let Some(seconds) = animation.map(|index| model.animations()[index].seconds).filter(|&seconds| seconds > 0.0) {
        let steps = ((seconds * 50.0).ceil() as u64).min(affordable);
        return (
            (0..=steps).map(|step| Time { frame: 0, seconds: seconds * step as f64 / steps as f64 }).collect(),
            false,
        );
    }
    let frames = model.loop_frames();
    // Golden-ratio steps fall in time with no track, as even steps could.
    let scattered = |sample: u64| (u128::from(sample.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(frames)) >> 64;
    let frame = |sample: u64| if frames <= affordable { sample.into() } else { scattered(sample) as i128 };
    (
        (0..frames.min(affordable)).map(|sample| Time { frame: frame(sample), seconds: 0.0 }).collect(),
        frames <= affordable,
    )
}
