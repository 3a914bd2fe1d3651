//! Ear clipping in whole numbers, with a bound on its work. The usual libraries take cubic time on a polygon that
//! crosses itself.

use std::collections::VecDeque;

type Flat = [i64; 2];
/// The lowest and the highest coordinates.
type Bounds = [Flat; 2];

const EMPTY: Bounds = [[i64::MAX; 2], [i64::MIN; 2]];
/// Boxes looked at, on average. A comb or a spiral needs a fraction of this.
const WORK_PER_CORNER: usize = 1000;

/// Kept from one polygon to the next for its memory.
#[derive(Default)]
pub(super) struct Ears {
    places: Vec<Flat>,
    /// The corners before and after each, until it is cut off.
    neighbours: Vec<Option<[usize; 2]>>,
    /// A binary tree of boxes around the corners that are not convex, which alone can be in an ear's way. The children
    /// of box n are 2n and 2n + 1, and the second half has one box for each corner.
    boxes: Vec<Bounds>,
    candidates: VecDeque<usize>,
    work: usize,
    pieces: Vec<[usize; 3]>,
}

/// Positive for a left turn.
fn turn(a: Flat, b: Flat, c: Flat) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn union([low, high]: Bounds, other: Bounds) -> Bounds {
    [[low[0].min(other[0][0]), low[1].min(other[0][1])], [high[0].max(other[1][0]), high[1].max(other[1][1])]]
}

impl Ears {
    /// Cuts a polygon that runs anticlockwise into two triangles fewer than it has corners, each with its corners in
    /// the polygon's order. What has no ears, as it crosses itself, is left a fan.
    pub fn cut(&mut self, outline: impl Iterator<Item = Flat>) -> &[[usize; 3]] {
        self.begin(outline);
        let count = self.places.len();
        let mut pieces_before_round = None;
        while self.pieces.len() < count - 3 && self.work < WORK_PER_CORNER * count {
            match self.candidates.pop_front() {
                Some(corner) => self.try_corner(corner),
                None if pieces_before_round.replace(self.pieces.len()) == Some(self.pieces.len()) => break,
                None => self.candidates.extend(0..count),
            }
        }
        let mut left = (0..count).filter_map(|corner| Some([corner, self.neighbours[corner]?[1]]));
        if let Some([first, _]) = left.next() {
            self.pieces.extend(left.filter(|side| side[1] != first).map(|[from, to]| [first, from, to]));
        }
        &self.pieces
    }

    fn begin(&mut self, outline: impl Iterator<Item = Flat>) {
        self.places.clear();
        self.places.extend(outline);
        let count = self.places.len();
        self.neighbours.clear();
        self.neighbours.extend((0..count).map(|corner| Some([(corner + count - 1) % count, (corner + 1) % count])));
        self.boxes.clear();
        self.boxes.resize(2 * count.next_power_of_two(), EMPTY);
        self.candidates.clear();
        self.pieces.clear();
        self.work = 0;
        (0..count).for_each(|corner| self.refresh(corner));
        // A side of no length hides which way its ends turn.
        for corner in 0..count {
            match self.neighbours[corner] {
                Some([before, after]) if self.places[after] == self.places[corner] && self.pieces.len() < count - 3 => {
                    self.cut_off([before, corner, after]);
                }
                _ => {}
            }
        }
    }

    fn try_corner(&mut self, corner: usize) {
        self.work += 1;
        let Some([before, after]) = self.neighbours[corner] else { return };
        let ear @ [a, b, c] = [before, corner, after].map(|corner| self.places[corner]);
        let is_ear = match turn(a, b, c) {
            // A spike of no width goes. A corner on a straight side stays, to be the corner of a proper triangle.
            0 => (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) <= 0,
            turn => turn > 0 && !self.is_blocked(1, &ear, &union(union([a, a], [b, b]), [c, c])),
        };
        if is_ear {
            self.cut_off([before, corner, after]);
        }
    }

    fn cut_off(&mut self, ear @ [before, corner, after]: [usize; 3]) {
        self.pieces.push(ear);
        self.neighbours[corner] = None;
        self.neighbours[before] = self.neighbours[before].map(|[other, _]| [other, after]);
        self.neighbours[after] = self.neighbours[after].map(|[_, other]| [before, other]);
        ear.into_iter().for_each(|corner| self.refresh(corner));
        self.candidates.extend([before, after]);
    }

    /// Brings the boxes around a corner up to date.
    fn refresh(&mut self, corner: usize) {
        let place = self.places[corner];
        let blocks = self.neighbours[corner].is_some_and(|[a, c]| turn(self.places[a], place, self.places[c]) <= 0);
        let (mut node, mut bounds) = (self.boxes.len() / 2 + corner, if blocks { [place; 2] } else { EMPTY });
        while node > 0 && self.boxes[node] != bounds {
            self.boxes[node] = bounds;
            bounds = union(bounds, self.boxes[node ^ 1]);
            node /= 2;
        }
    }

    /// Whether a corner in box `node` is in or on the ear. One that coincides with the ear's own does not count: those
    /// are the ends of bridges to holes.
    fn is_blocked(&mut self, node: usize, ear: &[Flat; 3], around: &Bounds) -> bool {
        self.work += 1;
        let [low, high] = self.boxes[node];
        let is_beyond = |side: usize| {
            let (from, to) = (ear[side], ear[(side + 1) % 3]);
            let leftmost =
                [if to[1] > from[1] { low[0] } else { high[0] }, if to[0] > from[0] { high[1] } else { low[1] }];
            turn(from, to, leftmost) < 0
        };
        if (0..2).any(|axis| low[axis] > around[1][axis] || high[axis] < around[0][axis]) || (0..3).any(is_beyond) {
            return false;
        }
        if low == high {
            return !ear.contains(&low);
        }
        self.is_blocked(2 * node, ear, around) || self.is_blocked(2 * node + 1, ear, around)
    }
}
