//! Noticing longitudes and latitudes that no header names.

use glam::DVec3;

/// A degree is about 100 km, so a site in degrees with heights in metres is a needle. Few real objects are this thin.
const MIN_HEIGHT_TO_WIDTH: f64 = 100.0;

/// Whether x and y span less than a degree, away from the origin, while z spans far more.
pub(super) fn look_like_degrees(points: &[DVec3]) -> bool {
    let mut min = DVec3::INFINITY;
    let mut max = DVec3::NEG_INFINITY;
    for &point in points.iter().filter(|point| point.is_finite()) {
        min = min.min(point);
        max = max.max(point);
    }
    let size = max - min;
    let width = size.truncate().max_element();
    let corner = max.truncate().abs();
    let is_on_globe = (1.0..=180.0).contains(&corner.max_element()) && corner.min_element() <= 90.0;
    is_on_globe && width > 0.0 && width < 1.0 && size.z > MIN_HEIGHT_TO_WIDTH * width
}
