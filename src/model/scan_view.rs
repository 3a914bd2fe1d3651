//! Works out how a point cloud is best seen, from a sample that is small enough to cost nothing.

mod depth_image;
mod survey;

use glam::{DMat3, DVec3, EulerRot};

use super::defaults::Sensor;
use super::{UpAxis, ViewDefaults};
use crate::math::golden_fraction;
use crate::mesh::Positions;

/// The most points that are examined. It gives a grid of 12 by 12 cells enough points to find the ground in each.
const SAMPLE_SIZE: usize = 4096;
/// The camera's pitch over a survey, in degrees. It shows the layout, and still lets walls and trees stand up.
const SURVEY_PITCH: f64 = 35.0;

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

    /// Returns the view from the sensor, if an organised cloud is a depth camera's image. The sensor is looked for at
    /// the file's `viewpoint`, and then at the origin, because a file may keep its points in the sensor's own frame.
    pub fn sensor_view(&self, viewpoint: Option<DVec3>, defaults: ViewDefaults) -> Option<ViewDefaults> {
        let mut places = viewpoint.into_iter().chain([DVec3::ZERO]);
        let (sensor, upward) = places.find_map(|place| depth_image::find_sensor(&self.0, place))?;
        let alignment = |axis: &UpAxis| axis.right_and_up().1.dot(upward);
        let up = UpAxis::ALL.into_iter().max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?;
        let [yaw, pitch, roll] = camera_angles(sensor, upward, up);
        Some(ViewDefaults { sensor: Some(sensor), yaw, pitch, roll, spin: 0.0, ..defaults.with_guessed_up(up) })
    }

    /// Returns the view of a terrain, a room or a street, if the cloud is plainly one.
    pub fn survey_view(&self, defaults: ViewDefaults) -> Option<ViewDefaults> {
        // The formats of clouds that have no up axis all default to y.
        let known_up = (defaults.up != UpAxis::Y).then_some(defaults.up);
        let positions: Vec<DVec3> = self.0.iter().map(|point| point.position).collect();
        let up = survey::find_up(&positions, known_up)?;
        Some(ViewDefaults { is_survey: true, pitch: SURVEY_PITCH, ..defaults.with_guessed_up(up) })
    }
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
