//! Defines and checks the limits that all models share. `docs/formats.md` lists them.
//!
//! They bound the memory and the time that a file can take, whatever size it claims to have.

use super::LoadError;

/// The limit on triangles, counted once for each instance. The same limit applies to lines.
pub(crate) const MAX_TRIANGLES: u64 = 20_000_000;
/// This allows every triangle to have its own three vertices, as in STL.
pub(crate) const MAX_VERTICES: u64 = 3 * MAX_TRIANGLES;
/// The limit on the points of a cloud that can be thinned to [`MAX_VERTICES`] or fewer while it is read.
pub(crate) const MAX_CLOUD_POINTS: u64 = 2_000_000_000;
/// The limit on the points of a simulation's grids. The same limit applies to their cells.
#[cfg(feature = "vtk")]
pub(crate) const MAX_GRID_SIZE: u64 = 200_000_000;
pub(crate) const MAX_PARTS: u64 = 1_000_000;
pub(crate) const MAX_INSTANCES: u64 = 2_000_000;
/// The limit on the numbers stored in keyframes. It applies separately to those in skins and morph targets.
pub(crate) const MAX_KEY_NUMBERS: u64 = 200_000_000;
/// The limit on the corners of one polygon.
pub(crate) const MAX_CORNERS: u64 = 100_000;
/// The limit on the magnitude of a coordinate. The product of three, as in a volume, still fits in an `f64`.
pub(super) const MAX_COORDINATE: f64 = 1e100;

/// Returns `value` if it is finite and within the limit on coordinates.
#[inline]
pub(crate) fn coordinate(value: f64) -> Result<f64, LoadError> {
    if value.abs() <= MAX_COORDINATE {
        return Ok(value);
    }
    Err(LoadError::invalid(format!("a coordinate is {value:e}, not a finite number within 1e100")))
}

/// Checks the coordinate of a vertex. One that is not finite is accepted as a gap in a scan, and the vertex is skipped
/// when its mesh is built.
#[inline]
pub(crate) fn coordinate_or_gap(value: f64) -> Result<f64, LoadError> {
    if value.is_finite() { coordinate(value) } else { Ok(value) }
}

/// Fails if `count` is above `limit`. `things` is the plural noun for the message.
#[inline]
pub(crate) fn check_limit(count: u64, limit: u64, things: &str) -> Result<(), LoadError> {
    if count <= limit {
        return Ok(());
    }
    Err(LoadError::too_large(format!("{count} {things} are more than the limit of {limit}")))
}
