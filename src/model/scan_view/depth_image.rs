//! Recognises a depth camera's image among organised clouds, and finds which way the camera faced.
//!
//! An image is stored row by row from the top. So, seen from the sensor and from nowhere else, a point's place in the
//! file is a linear function of its place on the image plane, and the gradient of that function points down.

use glam::{DMat2, DVec2, DVec3};

use super::SamplePoint;
use crate::model::defaults::Sensor;

/// Fewer points than this could fit by chance.
const MIN_POINTS: usize = 64;
/// Every point is within 75 degrees of the camera's axis. That admits the widest depth cameras, but no spinning lidar.
const MIN_AXIS_COSINE: f64 = 0.26;
/// The least standard deviation of the image in any direction, as a tangent. It is that of a field of about 6 degrees.
/// Anything narrower is a single row, or a grid of heights that lies far from the origin.
const MIN_IMAGE_SPREAD: f64 = 0.03;
/// The share of the variance of the file order that the fit must explain. A perfect image of ten rows reaches 0.99.
const MIN_EXPLAINED_VARIANCE: f64 = 0.985;
/// A direction within about 2 degrees of an axis is taken to be that axis, as the fit is no more exact than this.
const SNAP_COSINE: f64 = 0.9994;

/// Returns the sensor and the direction of the top of its image, if `points` are an image taken from `position`.
pub(super) fn find_sensor(points: &[SamplePoint], position: DVec3) -> Option<(Sensor, DVec3)> {
    if points.len() < MIN_POINTS {
        return None;
    }
    let mean_ray = points.iter().map(|point| (point.position - position).normalize_or_zero()).sum::<DVec3>();
    let mean_ray = mean_ray.try_normalize()?;
    // Gaps in the image pull the mean ray aside, so an axis of the file is better whenever it fits.
    [nearest_axis(mean_ray), mean_ray].into_iter().find_map(|forward| {
        let sensor = Sensor { position, forward };
        Some((sensor, -find_down(points, sensor)?))
    })
}

/// Fits the file order to the image plane of `sensor` by least squares, and returns the gradient if the fit is good.
fn find_down(points: &[SamplePoint], sensor: Sensor) -> Option<DVec3> {
    let (first_axis, second_axis) = sensor.forward.any_orthonormal_pair();
    // Each entry holds the two coordinates on the image plane, and then the progress through the file.
    let mut entries = Vec::with_capacity(points.len());
    for point in points {
        let ray = (point.position - sensor.position).try_normalize()?;
        let depth = ray.dot(sensor.forward);
        if depth < MIN_AXIS_COSINE {
            return None;
        }
        entries.push(DVec3::new(ray.dot(first_axis) / depth, ray.dot(second_axis) / depth, point.progress));
    }
    let count = entries.len() as f64;
    let mean = entries.iter().sum::<DVec3>() / count;
    let covariance =
        |with: usize| entries.iter().map(|&entry| (entry - mean) * (entry - mean)[with]).sum::<DVec3>() / count;
    let image = DMat2::from_cols(covariance(0).truncate(), covariance(1).truncate());
    let order = covariance(2);

    // The determinant over the trace is between half and all of the smaller eigenvalue.
    let is_wide = image.determinant() > MIN_IMAGE_SPREAD.powi(2) * (image.x_axis.x + image.y_axis.y);
    let gradient: DVec2 = is_wide.then(|| image.inverse() * order.truncate())?;
    if gradient.dot(order.truncate()) < MIN_EXPLAINED_VARIANCE * order.z {
        return None;
    }
    let down = (first_axis * gradient.x + second_axis * gradient.y).try_normalize()?;
    let axis = nearest_axis(down);
    if axis.dot(down) > SNAP_COSINE { axis.reject_from(sensor.forward).try_normalize() } else { Some(down) }
}

fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * direction[axis].signum()
}
