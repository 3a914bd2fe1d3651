//! A round patch of grid under a figure. The camera follows the figure, so the grid slides by to show its travel.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::Frame;
use super::lens::Spot;
use super::strokes::Strokes;
use crate::amiga::RastPort;
use crate::math::Point;
use crate::mesh::HALF_SIZE;

/// The patch's radius, and how much of it is kept in the picture, in the figure's radii.
const RADIUS: f64 = 1.7;
const FITTED_RADIUS: f64 = 0.5;
/// Grid squares from the middle to the rim.
const SQUARES: i32 = 3;

/// Adds what must be in the picture to a centred `hull`, and returns the ground's height: that of its lowest point.
pub(super) fn add_under(hull: &mut Vec<DVec3>, figure_radius: f64) -> f64 {
    let height = hull.iter().fold(0.0, |lowest: f64, point| lowest.min(point.y));
    let around =
        (0..12).map(|step| DVec2::from_angle(f64::from(step * 30).to_radians()) * FITTED_RADIUS * figure_radius);
    hull.extend(around.map(|at| DVec3::new(at.x, height, at.y)));
    height
}

#[derive(Default)]
pub(super) struct Ground {
    ends: Vec<Point>,
    spots: Vec<Spot>,
}

impl Ground {
    pub fn draw(&mut self, frame: &Frame, port: &mut RastPort) {
        let (bounds, travelled) = (&frame.subject.bounds, frame.subject.travelled(frame.params.time));
        let Some(height) = bounds.ground else { return };
        let radius = RADIUS * bounds.radius;
        let (square, unit) = (radius / f64::from(SQUARES), radius / HALF_SIZE);
        let slid = (-bounds.centring.transform_vector3(travelled).xz()).rem_euclid(DVec2::splat(square));
        self.ends.clear();
        for line in -SQUARES..SQUARES {
            for axis in 0..2 {
                let across = f64::from(line) * square + slid[axis];
                let half_length = (radius * radius - across * across).max(0.0).sqrt();
                self.ends.extend([-half_length, half_length].map(|along| {
                    let [x, z] = if axis == 0 { [across, along] } else { [along, across] };
                    Point::nearest(DVec3::new(x, height, z) / unit)
                }));
            }
        }
        let uncentring = DAffine3::from_translation(travelled) * bounds.centring.inverse();
        let lens = frame.optics.lens(uncentring * DAffine3::from_scale(DVec3::splat(unit)));
        self.spots.resize(self.ends.len(), Spot::default());
        lens.project_all(&self.ends, &mut self.spots);
        let lines = (0..self.ends.len() as u32).step_by(2).map(|from| [from, from + 1]);
        Strokes::new(lens.with(&self.ends, &self.spots), frame, port).edges(lines);
    }
}
