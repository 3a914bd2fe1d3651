//! The limits that all models share. `docs/formats.md` lists them.

use super::LoadError;

/// Counting each instance. Lines count against this too.
pub(crate) const MAX_TRIANGLES: u64 = 20_000_000;
pub(crate) const MAX_VERTICES: u64 = 3 * MAX_TRIANGLES;
pub(crate) const MAX_PARTS: u64 = 1_000_000;
pub(crate) const MAX_INSTANCES: u64 = 2_000_000;
/// Numbers in keyframes, and apart from those in skins and morph targets.
pub(crate) const MAX_KEY_NUMBERS: u64 = 200_000_000;
pub(crate) const MAX_CORNERS: u64 = 100_000;

#[inline]
pub(crate) fn coordinate(value: f64) -> Result<f64, LoadError> {
    if value.abs() <= 1e100 {
        return Ok(value);
    }
    Err(LoadError::invalid(format!("a coordinate is {value:e}, not a finite number within 1e100")))
}

/// A vertex's coordinate. One that is not finite is a gap in a scan, and the vertex is skipped when its mesh is built.
#[inline]
pub(crate) fn coordinate_or_gap(value: f64) -> Result<f64, LoadError> {
    if value.is_finite() { coordinate(value) } else { Ok(value) }
}

#[inline]
pub(crate) fn check_limit(count: u64, most: u64, things: &str) -> Result<(), LoadError> {
    if count <= most {
        return Ok(());
    }
    Err(LoadError::too_large(format!("{count} {things} are more than the limit of {most}")))
}
