//! Bringing together the sides of triangles that lie on the same edge.

use std::ops::Range;

use crate::mesh::polygons::Sides;
use crate::mesh::{Elements, Triangle};

/// One triangle's side, listed under the lower of its two vertices. They sort by the higher, and then by the wing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side(u64);

impl Side {
    const RISES: u64 = 1;
    const ADDED: u64 = 2;
    const OF_POLYGON: u64 = 4;

    /// The one that runs from corner `side` of a triangle to the next.
    #[inline(always)]
    fn new([from, to, wing]: Triangle, sides: Sides, side: usize) -> Self {
        let flags = u64::from(from < to) * Self::RISES
            + u64::from(sides.is_added(side)) * Self::ADDED
            + u64::from(sides != Sides::TRIANGLE) * Self::OF_POLYGON;
        Self(u64::from(from.max(to)) << 32 | u64::from(wing) << 3 | flags)
    }

    pub fn to(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The triangle's third corner.
    pub fn wing(self) -> u32 {
        self.0 as u32 >> 3
    }

    /// Whether its triangle runs from the lower vertex to the higher.
    pub fn rises(self) -> bool {
        self.0 & Self::RISES != 0
    }

    /// By cutting a polygon.
    pub fn is_added(self) -> bool {
        self.0 & Self::ADDED != 0
    }

    pub fn is_of_polygon(self) -> bool {
        self.0 & Self::OF_POLYGON != 0
    }
}

#[derive(Default)]
pub(super) struct SideLists {
    /// The indices of those with a corner among the vertices in hand.
    pub triangles: Vec<u32>,
    ends: Vec<u32>,
    listed: Vec<Side>,
}

impl SideLists {
    /// Calls `visit` with the lower vertex and the sides of each edge whose lower vertex is among `vertices`, in order.
    #[inline]
    pub fn for_each_edge(&mut self, elements: &Elements, vertices: Range<u32>, mut visit: impl FnMut(u32, &[Side])) {
        // A counting sort. Other vertices are past the last place.
        let place = |a: u32, b: u32| a.min(b).wrapping_sub(vertices.start) as usize;
        self.ends.clear();
        self.ends.resize(vertices.len(), 0);
        let ends = &mut self.ends[..];
        for &index in &self.triangles {
            let [a, b, c] = elements.triangles[index as usize];
            for place in [place(a, b), place(b, c), place(c, a)] {
                if let Some(count) = ends.get_mut(place) {
                    *count += 1;
                }
            }
        }
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.listed.resize(total as usize, Side::default());
        let listed = &mut self.listed[..];
        for &index in &self.triangles {
            let ([a, b, c], sides) = (elements.triangles[index as usize], elements.sides[index as usize]);
            let mut list = |corners: Triangle, side: usize| {
                if let Some(end) = ends.get_mut(place(corners[0], corners[1])) {
                    listed[*end as usize] = Side::new(corners, sides, side);
                    *end += 1;
                }
            };
            list([a, b, c], 0);
            list([b, c, a], 1);
            list([c, a, b], 2);
        }

        let mut start = 0;
        for (from, &mut end) in vertices.clone().zip(ends) {
            let around = &mut listed[std::mem::replace(&mut start, end as usize)..end as usize];
            sort(around);
            around.chunk_by(|a, b| a.to() == b.to()).for_each(|sides| visit(from, sides));
        }
    }
}

/// There are nearly always a few, in no order that a branch could foresee.
#[inline]
fn sort(sides: &mut [Side]) {
    if sides.len() > 12 {
        return sides.sort_unstable();
    }
    for next in 1..sides.len() {
        let mut greater = sides[next];
        for side in &mut sides[..next] {
            (*side, greater) = (Side(side.0.min(greater.0)), Side(side.0.max(greater.0)));
        }
        sides[next] = greater;
    }
}
