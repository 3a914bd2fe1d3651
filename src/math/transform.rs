//! Converts floating-point affine transforms to fixed point, and applies them to points.

use glam::{DAffine3, DMat3};

use super::point::Point;

/// A matrix counts as singular if its determinant is no larger than this, once its largest entry is scaled to 1. A
/// higher value would replace thin but valid transforms, and a lower one would allow inverses with little precision.
const MIN_DETERMINANT: f64 = 1e-9;

/// An affine transform in fixed point. Its entries share one binary point, placed so that the largest has 30 bits.
///
/// Compose transforms in floating point and convert the result once. Converting at each joint of a chain accumulates
/// visible error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedTransform {
    rows: [[i64; 3]; 3],
    fraction_bits: u32,
    offset: [i64; 3],
}

impl FixedTransform {
    /// Converts a transform to fixed point. The result is exact for a power-of-two scale with an integer translation,
    /// which keeps the original's camera exact.
    pub fn from_affine(map: DAffine3) -> Self {
        let rows = map.matrix3.transpose().to_cols_array_2d();
        let largest = rows.as_flattened().iter().fold(f64::MIN_POSITIVE, |max, entry| max.max(entry.abs()));
        let fraction_bits = (29.0 - largest.log2().floor()).clamp(0.0, 60.0) as u32;
        let one = (1u64 << fraction_bits) as f64;
        let round_and_clamp = |value: f64, limit: i64| (value.round() as i64).clamp(-limit, limit);
        Self {
            rows: rows.map(|row| row.map(|entry| round_and_clamp(entry * one, Point::LIMIT))),
            fraction_bits,
            offset: map.translation.to_array().map(|value| round_and_clamp(value, 1 << 60)),
        }
    }

    #[inline(always)]
    pub fn apply(&self, point: Point) -> Point {
        let [x, y, z] = point.wide();
        let transform_axis = |axis: usize| {
            let row = &self.rows[axis];
            ((row[0] * x + row[1] * y + row[2] * z) >> self.fraction_bits) + self.offset[axis]
        };
        Point::saturating([transform_axis(0), transform_axis(1), transform_axis(2)])
    }
}

/// Returns the largest factor by which `map` scales any of the three axes.
#[inline]
pub(crate) fn largest_scale(map: &DAffine3) -> f64 {
    let matrix = &map.matrix3;
    matrix.x_axis.length_squared().max(matrix.y_axis.length_squared()).max(matrix.z_axis.length_squared()).sqrt()
}

/// Returns `map` if it has an inverse. Otherwise it returns a uniform scale of similar size with the same translation.
pub(crate) fn invertible(map: DAffine3) -> DAffine3 {
    let size = map.matrix3.to_cols_array().into_iter().fold(0.0, |max: f64, entry| max.max(entry.abs()));
    if (map.matrix3 / size).determinant().abs() > MIN_DETERMINANT {
        return map;
    }
    DAffine3::from_mat3_translation(DMat3::IDENTITY * if size > 0.0 { size } else { 1.0 }, map.translation)
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn a_power_of_two_scale_is_exact() {
        let map = DAffine3::from_translation(DVec3::new(1.0, -2.0, 3.0)) * DAffine3::from_scale(DVec3::splat(64.0));
        assert_eq!(
            FixedTransform::from_affine(map).apply(Point::new(-7, 0, 4_000_000)),
            Point::new(-447, -2, 256_000_003)
        );
    }

    #[test]
    fn absurd_maps_saturate() {
        let far = Point::new(1 << 30, -(1 << 30), 1 << 30);
        assert_eq!(FixedTransform::from_affine(DAffine3::from_scale(DVec3::splat(1e300))).apply(far), far);
        assert_eq!(FixedTransform::from_affine(DAffine3::NAN).apply(far), Point::default());
    }
}
