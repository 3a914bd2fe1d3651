//! Lays out the floor under a travelling figure. Its grid is fixed in the world, whether or not the camera follows.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::math::Extent;
use crate::text::round_step;

/// The side of a square is the round length nearest to this share of the figure's size. A finer grid would compete with
/// the lines of the figure.
const SQUARE_PER_FIGURE: f64 = 0.3;
/// The squares double in size until the floor is no more than this many across, so that a long walk is not on a blur.
pub(crate) const MAX_SQUARES: f64 = 24.0;
/// The radius of the patch under a figure that is followed, in the figure's radii. A larger patch shows travel better,
/// but fills more of the picture.
const PATCH_RADIUS: f64 = 1.7;
/// How much of that patch is kept in the picture, in the same unit. More floor shrinks the figure.
const FITTED_RADIUS: f64 = 0.5;
/// The length of a tick, in radii of the framed geometry. It is two or three dots in an ordinary terminal.
const TICK_LENGTH: f64 = 0.05;

/// The figure that the floor is laid out for.
#[derive(Clone, Copy)]
pub(crate) struct TravellingFigure {
    /// The diagonal of the box around the figure in its first pose.
    pub size: f64,
    pub is_followed: bool,
}

/// A floor in the centred space of the bounds.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub height: f64,
    pub square_size: f64,
    pub tick_length: f64,
    /// Half the size along x and z of the part that is drawn.
    pub half_size: DVec2,
    /// The part is a disc under a figure that is followed, and otherwise a rectangle under the whole of its travel.
    is_disc: bool,
}

impl Floor {
    /// Makes a floor that is level with the bottom of `extent`, whose points are within `radius` of the origin.
    pub fn under(extent: Extent, radius: f64, figure: TravellingFigure) -> Self {
        let figure_size = if figure.size > 0.0 { figure.size } else { radius };
        let mut square_size = round_step(SQUARE_PER_FIGURE * figure_size).max(f64::MIN_POSITIVE);
        let half_size = if figure.is_followed {
            DVec2::splat(PATCH_RADIUS * radius)
        } else {
            extent.size().xz() / 2.0 + square_size.min(radius)
        };
        while 2.0 * half_size.max_element() > MAX_SQUARES * square_size {
            square_size *= 2.0;
        }
        let tick_length = TICK_LENGTH * radius;
        Self { height: extent.low.y, square_size, tick_length, half_size, is_disc: figure.is_followed }
    }

    /// The points that must be in the picture for the floor and its ticks to show.
    pub fn fitted_points(self, radius: f64) -> impl Iterator<Item = DVec3> {
        let fitted_radius = if self.is_disc { FITTED_RADIUS * radius } else { 0.0 };
        let circle = (0..12).map(move |step| DVec2::from_angle(f64::from(step * 30).to_radians()) * fitted_radius);
        let tick_end = DVec3::Y * (self.height - self.tick_length);
        circle.map(move |point| DVec3::new(point.x, self.height, point.y)).chain([tick_end])
    }

    /// The coordinates at which grid lines cross `axis`, which is 0 for x and 1 for z. One line of the whole grid
    /// passes through `origin`.
    pub fn crossings(self, axis: usize, origin: DVec2) -> impl Iterator<Item = f64> {
        let half_size = self.half_size[axis];
        let first = (origin[axis] + half_size).rem_euclid(self.square_size) - half_size;
        let lines = (0..=MAX_SQUARES as u32).map(move |line| first + f64::from(line) * self.square_size);
        lines.take_while(move |&across| across <= half_size)
    }

    /// Half the length of the grid line that crosses `axis` at `across`.
    pub fn half_length(self, axis: usize, across: f64) -> f64 {
        let longest = self.half_size[1 - axis];
        if self.is_disc { (longest * longest - across * across).max(0.0).sqrt() } else { longest }
    }
}
