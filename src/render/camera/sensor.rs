//! Puts the eye at a depth camera's sensor, and eases it out to the usual distance as the camera turns away.
//!
//! The sensor is much nearer than the usual eye, and often inside the bounding sphere, so an orbit at that distance
//! would pass through the points.

use glam::{DMat3, DVec3};

use super::motion_bounds::MotionBounds;

/// The eye is back at its usual distance once the camera has turned this many degrees from the sensor's axis. That is
/// slow enough to follow, and fast enough to keep the turning points in front of the eye.
const DEPARTURE_DEGREES: f64 = 40.0;

/// An eye that is at the sensor, or on its way from there.
pub(super) struct NearEye {
    /// The vector from the eye to the model's centre, in camera space.
    pub view_vector: DVec3,
    /// How much of the way to the usual eye it has gone, from 0 to 1.
    pub departure: f64,
}

impl NearEye {
    /// Returns `None` if the model has no sensor, or the eye is at the `usual` view vector. `orientation` includes the
    /// angle of the `turntable`.
    pub fn of(bounds: &MotionBounds, orientation: DMat3, turntable: f64, usual: DVec3) -> Option<Self> {
        let sensor = bounds.sensor?;
        let turned = (orientation * sensor.forward).z.clamp(-1.0, 1.0).acos().to_degrees();
        // The turntable's own angle counts too, so that the eye does not swoop in again on each turn.
        let departure = turned.max(turntable.abs()) / DEPARTURE_DEGREES;
        (departure < 1.0)
            .then(|| Self { view_vector: (orientation * -sensor.position).lerp(usual, departure), departure })
    }
}
