//! Triangulates a polygon by ear clipping, in integers and with a bound on the work.
//!
//! An ear is a convex corner whose triangle contains no other corner, so it can be cut off. The common libraries are
//! not used because they take cubic time on a polygon that crosses itself.

use std::collections::VecDeque;

type Point2 = [i64; 2];

/// The clipper gives up after this many steps for each corner, where a step tests a corner or a bounding box. A comb or
/// a spiral needs a fraction of this.
const MAX_STEPS_PER_CORNER: usize = 1000;
const ROOT_NODE: usize = 1;

#[derive(Clone, Copy, PartialEq)]
struct Bounds {
    min: Point2,
    max: Point2,
}

impl Bounds {
    const EMPTY: Self = Self { min: [i64::MAX; 2], max: [i64::MIN; 2] };

    fn around(point: Point2) -> Self {
        Self { min: point, max: point }
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: [self.min[0].min(other.min[0]), self.min[1].min(other.min[1])],
            max: [self.max[0].max(other.max[0]), self.max[1].max(other.max[1])],
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && self.max[axis] >= other.min[axis])
    }

    /// Whether the whole box is strictly to the right of the line from `from` to `to`.
    fn is_right_of(&self, from: Point2, to: Point2) -> bool {
        let leftmost_x = if to[1] > from[1] { self.min[0] } else { self.max[0] };
        let leftmost_y = if to[0] > from[0] { self.max[1] } else { self.min[1] };
        orientation(from, to, [leftmost_x, leftmost_y]) < 0
    }
}

/// Returns twice the signed area of a triangle, which is positive if its corners run anticlockwise.
fn orientation(a: Point2, b: Point2, c: Point2) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The state of a triangulation. Its buffers are reused from one polygon to the next.
#[derive(Default)]
pub(super) struct EarClipper {
    positions: Vec<Point2>,
    /// The previous and the next corner of each corner, or `None` once it has been clipped.
    neighbours: Vec<Option<[usize; 2]>>,
    /// A binary tree of bounding boxes around the corners that are not convex, since only those can lie inside an ear.
    /// The children of node n are 2n and 2n + 1, and the second half of the list has one leaf for each corner.
    tree: Vec<Bounds>,
    /// The corners that are waiting to be tested.
    candidates: VecDeque<usize>,
    steps: usize,
    triangles: Vec<[usize; 3]>,
}

impl EarClipper {
    /// Splits an anticlockwise polygon of n corners into n - 2 triangles, each with its corners in the polygon's order.
    /// If the polygon crosses itself and runs out of ears, the remainder becomes a fan.
    pub fn triangulate(&mut self, outline: impl Iterator<Item = Point2>) -> &[[usize; 3]] {
        self.reset(outline);
        self.clip_repeated_corners();
        let count = self.positions.len();
        let mut triangles_before_pass = None;
        while self.triangles.len() < count - 3 && self.steps < MAX_STEPS_PER_CORNER * count {
            if let Some(corner) = self.candidates.pop_front() {
                self.clip_if_ear(corner);
            } else if triangles_before_pass == Some(self.triangles.len()) {
                // A whole pass over the corners found no ear.
                break;
            } else {
                triangles_before_pass = Some(self.triangles.len());
                self.candidates.extend(0..count);
            }
        }
        let mut remaining_sides = (0..count).filter_map(|corner| Some([corner, self.neighbours[corner]?[1]]));
        if let Some([first, _]) = remaining_sides.next() {
            self.triangles.extend(remaining_sides.filter(|&[_, to]| to != first).map(|[from, to]| [first, from, to]));
        }
        &self.triangles
    }

    fn reset(&mut self, outline: impl Iterator<Item = Point2>) {
        self.positions.clear();
        self.positions.extend(outline);
        let count = self.positions.len();
        self.neighbours.clear();
        self.neighbours.extend((0..count).map(|corner| Some([(corner + count - 1) % count, (corner + 1) % count])));
        self.tree.clear();
        self.tree.resize(2 * count.next_power_of_two(), Bounds::EMPTY);
        self.candidates.clear();
        self.triangles.clear();
        self.steps = 0;
        for corner in 0..count {
            self.update_tree(corner);
        }
    }

    /// Removes the sides of zero length, which would hide whether the corners at their ends are convex.
    fn clip_repeated_corners(&mut self) {
        let count = self.positions.len();
        for corner in 0..count {
            let Some([previous, next]) = self.neighbours[corner] else { continue };
            if self.positions[next] == self.positions[corner] && self.triangles.len() < count - 3 {
                self.clip([previous, corner, next]);
            }
        }
    }

    fn clip_if_ear(&mut self, corner: usize) {
        self.steps += 1;
        let Some([previous, next]) = self.neighbours[corner] else { return };
        let [a, b, c] = [previous, corner, next].map(|corner| self.positions[corner]);
        let is_ear = match orientation(a, b, c) {
            // A spike of zero width is clipped. A corner on a straight side is left for a triangle that has an area.
            0 => (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) <= 0,
            ..0 => false,
            _ => {
                let bounds = Bounds::around(a).union(Bounds::around(b)).union(Bounds::around(c));
                !self.contains_corner(&[a, b, c], &bounds, ROOT_NODE)
            }
        };
        if is_ear {
            self.clip([previous, corner, next]);
        }
    }

    fn clip(&mut self, ear: [usize; 3]) {
        let [previous, corner, next] = ear;
        self.triangles.push(ear);
        self.neighbours[corner] = None;
        self.neighbours[previous] = self.neighbours[previous].map(|[other, _]| [other, next]);
        self.neighbours[next] = self.neighbours[next].map(|[_, other]| [previous, other]);
        for corner in ear {
            self.update_tree(corner);
        }
        self.candidates.extend([previous, next]);
    }

    /// Updates a corner's leaf and the bounding boxes above it.
    fn update_tree(&mut self, corner: usize) {
        let position = self.positions[corner];
        let can_block_ear = self.neighbours[corner]
            .is_some_and(|[previous, next]| orientation(self.positions[previous], position, self.positions[next]) <= 0);
        let mut bounds = if can_block_ear { Bounds::around(position) } else { Bounds::EMPTY };
        let mut node = self.tree.len() / 2 + corner;
        while node >= ROOT_NODE && self.tree[node] != bounds {
            self.tree[node] = bounds;
            let sibling = node ^ 1;
            bounds = bounds.union(self.tree[sibling]);
            node /= 2;
        }
    }

    /// Whether a corner under `node` is inside the triangle or on its boundary. A corner that coincides with one of the
    /// triangle's own does not count, because those are the ends of bridges to holes.
    fn contains_corner(&mut self, triangle: &[Point2; 3], triangle_bounds: &Bounds, node: usize) -> bool {
        self.steps += 1;
        let bounds = self.tree[node];
        let is_outside = |side: usize| bounds.is_right_of(triangle[side], triangle[(side + 1) % 3]);
        if !bounds.overlaps(triangle_bounds) || (0..3).any(is_outside) {
            return false;
        }
        if bounds.min == bounds.max {
            return !triangle.contains(&bounds.min);
        }
        self.contains_corner(triangle, triangle_bounds, 2 * node)
            || self.contains_corner(triangle, triangle_bounds, 2 * node + 1)
    }
}
