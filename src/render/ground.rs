//! A round patch of grid under a figure. The camera follows the figure, so the grid slides by to show its travel.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::lens::{Lens, Projected, Spots};
use crate::math::Point;
use crate::model::Edge;

/// The patch's radius, and how much of it is kept in the picture, in the figure's radii.
const RADIUS: f64 = 1.7;
const FITTED_RADIUS: f64 = 0.5;
/// Grid squares from the middle to the rim.
const SQUARES: i32 = 3;

pub(super) struct Ground {
    /// In the stage's centred space, where y is up.
    level: f64,
    figure_radius: f64,
    centring: DAffine3,
    points: Vec<Point>,
    spots: Spots,
}

impl Ground {
    /// At the lowest point of a centred `hull`, to which it adds what must be in the picture.
    pub fn under(hull: &mut Vec<DVec3>, figure_radius: f64, centring: DAffine3) -> Self {
        let level = hull.iter().fold(0.0, |lowest: f64, point| lowest.min(point.y));
        let around =
            (0..12).map(|step| DVec2::from_angle(f64::from(step * 30).to_radians()) * FITTED_RADIUS * figure_radius);
        hull.extend(around.map(|at| DVec3::new(at.x, level, at.y)));

        Self { level, figure_radius, centring, points: Vec::new(), spots: Spots::default() }
    }

    /// The ends of its lines, and the lines, once the figure has `travelled` so far in placed units.
    pub fn project<'a>(&'a mut self, travelled: DVec3, lens: &'a Lens) -> (Projected<'a>, impl Iterator<Item = Edge>) {
        let radius = RADIUS * self.figure_radius;
        let (square, to_placed) = (radius / f64::from(SQUARES), self.centring.inverse());
        let slid = (-self.centring.transform_vector3(travelled).xz()).rem_euclid(DVec2::splat(square));
        self.points.clear();
        for line in -SQUARES..SQUARES {
            for axis in 0..2 {
                let across = f64::from(line) * square + slid[axis];
                let half_length = (radius * radius - across * across).max(0.0).sqrt();
                self.points.extend([-half_length, half_length].map(|along| {
                    let [x, z] = if axis == 0 { [across, along] } else { [along, across] };
                    Point::nearest(to_placed.transform_point3(DVec3::new(x, self.level, z)))
                }));
            }
        }
        let lines = (0..self.points.len() as u32).step_by(2).map(|from| [from, from + 1]);
        (lens.project_all(&self.points, &mut self.spots), lines)
    }
}
