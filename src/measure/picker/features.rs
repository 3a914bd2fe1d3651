//! The corners, circles and edges that a cursor snaps to.

use std::f64::consts::PI;

use glam::DVec3;

use crate::math::Extent;
use crate::measure::bvh::Bvh;
use crate::measure::chains::Polyline;
use crate::measure::circle::{Circle, vector_area};

/// A line has a corner where it turns by more than this angle, which is 31 degrees. That is just over the turn of the
/// coarsest polygon that counts as round, so the arcs of a slot have no corners.
pub(super) const CORNER_COSINE: f64 = 0.857;
/// A rim fills at least this share of its circle. A square with slightly rounded corners has them all near one circle,
/// but fills 64% of it. A shaft with a flat fills over 80%.
const MIN_FILLED_SHARE: f64 = 0.75;

/// An edge, or a corner if both its ends are the same.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub ends: [DVec3; 2],
    pub primitive: u32,
}

pub(super) struct Rim {
    pub circle: Circle,
    pub line: Polyline,
}

/// A list with its spatial index.
pub(super) struct Indexed<T> {
    pub items: Vec<T>,
    pub bvh: Bvh,
}

impl<T: Sync> Indexed<T> {
    pub fn new(items: Vec<T>, extent_of: impl Fn(&T) -> Extent + Sync) -> Self {
        Self { bvh: Bvh::new(items.len(), |index| extent_of(&items[index])), items }
    }
}

pub(super) struct Features {
    pub corners: Indexed<Segment>,
    pub edges: Indexed<Segment>,
    pub rims: Indexed<Rim>,
}

#[derive(Default)]
pub(super) struct FeatureBuilder {
    corners: Vec<Segment>,
    edges: Vec<Segment>,
    rims: Vec<Rim>,
}

impl FeatureBuilder {
    pub fn add_corner(&mut self, position: DVec3, primitive: u32) {
        self.corners.push(Segment { ends: [position; 2], primitive });
    }

    /// Adds the sides of a line, and either its circle or the corners between its sides.
    pub fn add_line(&mut self, line: &Polyline, circle: Option<Circle>) {
        self.edges.extend(line.sides().zip(&line.primitives).map(|(ends, &primitive)| Segment { ends, primitive }));
        let is_filled =
            |circle: &Circle| vector_area(&line.points).length() >= MIN_FILLED_SHARE * PI * circle.radius.powi(2);
        if let Some(circle) = circle.filter(is_filled) {
            self.rims.push(Rim { circle, line: line.clone() });
            return;
        }
        let count = line.primitives.len();
        for index in usize::from(!line.is_closed())..count {
            let sides = [(index + count - 1) % count, index].map(|side| line.side(side));
            let [before, after] = sides.map(|[from, to]| (to - from).normalize_or_zero());
            if before.dot(after) < CORNER_COSINE {
                self.add_corner(line.points[index], line.primitives[index]);
            }
        }
    }

    pub fn build(self) -> Features {
        Features {
            corners: Indexed::new(self.corners, |corner| Extent::of(corner.ends)),
            edges: Indexed::new(self.edges, |edge| Extent::of(edge.ends)),
            rims: Indexed::new(self.rims, |rim| Extent::of(rim.line.points.iter().copied())),
        }
    }
}
