//! Works out how a point cloud is best seen, from a sample that is small enough to cost nothing.

mod depth_image;
mod survey;

use glam::{DMat3, DVec3, EulerRot};

use super::defaults::Sensor;
use super::{UpAxis, ViewDefaults};
use crate::math::golden_fraction;
use crate::mesh::{Positions, Value};

/// The most points that are examined. It gives a grid of 12 by 12 cells enough points to find the ground in each.
const SAMPLE_SIZE: usize = 4096;
/// The camera's pitch over a survey, in degrees. It shows the layout, and still lets walls and trees stand up.
const SURVEY_PITCH: f64 = 35.0;
/// Colours barely vary if, without a tenth of them at each end, no channel spans more than this many levels of 255.
const MAX_FAINT_SPREAD: u8 = 34;

/// Some of a cloud's finite points, in the file's order.
pub(super) struct Sample(Vec<SamplePoint>);

#[derive(Clone, Copy)]
struct SamplePoint {
    position: DVec3,
    /// How far through the file the point is, from 0 to 1.
    progress: f64,
}

impl Sample {
    /// Takes one point from each of a number of equal stretches of `positions`.
    pub fn of(positions: &Positions) -> Self {
        let count = positions.len();
        let stretches = count.min(SAMPLE_SIZE);
        let start_of = |stretch: usize| (stretch as u64 * count as u64 / stretches as u64) as usize;
        let pick = |stretch: usize| {
            let scattered = (golden_fraction(stretch as u64) >> 32) as usize;
            let index = start_of(stretch) + scattered % (start_of(stretch + 1) - start_of(stretch));
            SamplePoint { position: positions.get(index), progress: index as f64 / count as f64 }
        };
        // Many sensors write the origin where they measured nothing.
        let is_measured = |point: &SamplePoint| point.position.is_finite() && point.position != DVec3::ZERO;
        Self((0..stretches).map(pick).filter(is_measured).collect())
    }

    fn positions(&self) -> Vec<DVec3> {
        self.0.iter().map(|point| point.position).collect()
    }

    /// Returns the view from the sensor, if an organised cloud is a depth camera's image. The sensor is looked for at
    /// the file's `viewpoint`, and then at the origin, because a file may keep its points in the sensor's own frame.
    pub fn sensor_view(&self, viewpoint: Option<DVec3>, defaults: ViewDefaults) -> Option<ViewDefaults> {
        let mut places = viewpoint.into_iter().chain([DVec3::ZERO]);
        let (sensor, upward) = places.find_map(|place| depth_image::find_sensor(&self.0, place))?;
        let alignment = |axis: &UpAxis| axis.right_and_up().1.dot(upward);
        let up = UpAxis::ALL.into_iter().max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?;
        let [yaw, pitch, roll] = camera_angles(sensor, upward, up);
        let is_terrain_or_room = survey::has_size_of_room(&self.positions(), up);
        Some(ViewDefaults {
            sensor: Some(sensor),
            is_terrain_or_room,
            yaw,
            pitch,
            roll,
            spin: 0.0,
            ..defaults.with_guessed_up(up)
        })
    }

    /// Returns the view of a terrain, a room or a street, if the cloud is plainly one.
    pub fn survey_view(&self, defaults: ViewDefaults) -> Option<ViewDefaults> {
        // The formats of clouds that have no up axis all default to y.
        let known_up = (defaults.up != UpAxis::Y).then_some(defaults.up);
        let up = survey::find_up(&self.positions(), known_up)?;
        Some(ViewDefaults { is_terrain_or_room: true, pitch: SURVEY_PITCH, ..defaults.with_guessed_up(up) })
    }
}

/// Whether a cloud's colours are so alike that they would show it as one flat patch.
pub(super) fn colors_barely_vary(values: &[Value]) -> bool {
    let sample = values.iter().step_by(values.len().div_ceil(SAMPLE_SIZE).max(1));
    let mut colors: Vec<[u8; 3]> = sample.filter_map(|value| value.color()).collect();
    let tenth = colors.len() / 10;
    tenth > 0
        && (0..3).all(|channel| {
            colors.sort_unstable_by_key(|color| color[channel]);
            colors[colors.len() - 1 - tenth][channel] - colors[tenth][channel] <= MAX_FAINT_SPREAD
        })
}

/// Returns the yaw, pitch and roll, in degrees, of a camera that looks where `sensor` does with `upward` at the top.
fn camera_angles(sensor: Sensor, upward: DVec3, up: UpAxis) -> [f64; 3] {
    // Each matrix has a camera's right, up and forward as its columns.
    let (front_right, front_up) = up.right_and_up();
    let front = DMat3::from_cols(front_right, front_up, front_up.cross(front_right));
    let wanted = DMat3::from_cols(sensor.forward.cross(upward), upward, sensor.forward);
    let (roll, pitch, yaw) = (wanted.transpose() * front).to_euler(EulerRot::ZXY);
    // Adding zero turns a negative zero into a positive one.
    [-yaw, -pitch, roll].map(|angle| angle.to_degrees() + 0.0)
}
