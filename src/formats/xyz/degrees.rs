//! Detects coordinates that are longitudes and latitudes, and warns about them.

use crate::math::Extent;

/// A degree is about 100 km, so a site in degrees with heights in metres is a needle. Few real objects are this thin.
const MIN_HEIGHT_TO_WIDTH: f64 = 100.0;

/// A mountain range fits in this many degrees. Over a wider area, heights no longer make the cloud a needle.
const MAX_SPAN: f64 = 10.0;

/// Builds the warning that the coordinates at `axes` are in degrees, which begins with `evidence`.
pub(super) fn warning(evidence: &str, axes: [usize; 3]) -> String {
    let [x, y, z] = axes.map(|index| index + 1);
    format!(
        "{evidence}, so the shape is distorted. Convert them to the unit of z, or accept them with --columns {x},{y},{z}"
    )
}

/// Whether x and y span a few degrees at most, away from the origin, while z spans far more.
pub(super) fn look_like_degrees(points: Extent) -> bool {
    let size = points.size();
    let width = size.truncate().max_element();
    let corner = points.high.truncate().abs();
    let is_on_globe = (1.0..=180.0).contains(&corner.max_element()) && corner.min_element() <= 90.0;
    let is_off_origin = corner.max_element() > 2.0 * width;
    is_on_globe && is_off_origin && width > 0.0 && width < MAX_SPAN && size.z > MIN_HEIGHT_TO_WIDTH * width
}
