use std::ops::Range;

use super::polygons::Sides;
use super::{Edge, Triangle};
use crate::cores::Cores;

/// Faces, lines and loose points as a file lists them, by the indices of their vertices.
#[derive(Clone, Default)]
pub(crate) struct Elements {
    /// A polygon is a fan of these, until its vertices are known and it can be cut properly.
    pub triangles: Vec<Triangle>,
    pub(super) sides: Vec<Sides>,
    pub lines: Vec<Edge>,
    pub points: Vec<u32>,
    pub armature: Vec<Edge>,
    /// In the order of the elements. Those before the first are in no group.
    pub groups: Vec<Group>,
}

/// The elements from here to the next group belong to one part, though they are welded to the rest.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub part: usize,
    /// The indices of its first triangle, line and point.
    pub first: [usize; 3],
}

impl Elements {
    /// One corner makes a point, and two a line.
    #[inline]
    pub fn polygon(&mut self, corners: &[u32]) {
        match *corners {
            [] => {}
            [point] => self.points.push(point),
            [from, to] => self.lines.push([from, to]),
            [a, b, c] => {
                self.triangles.push([a, b, c]);
                self.sides.push(Sides::TRIANGLE);
            }
            [first, ..] => {
                for next in 2..corners.len() {
                    self.triangles.push([first, corners[next - 1], corners[next]]);
                    self.sides.push(Sides::of([0, next - 1, next], corners.len()));
                }
            }
        }
    }

    pub fn polyline(&mut self, vertices: &[u32]) {
        self.lines.extend(vertices.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    /// Skips the repeated corners that join one strip to the next.
    pub fn strip(&mut self, vertices: &[u32]) {
        for (index, &[a, b, c]) in vertices.windows(3).filter_map(<[u32]>::first_chunk).enumerate() {
            if a != b && b != c && a != c {
                self.polygon(&if index % 2 == 0 { [a, b, c] } else { [b, a, c] });
            }
        }
    }

    pub fn append(&mut self, other: Self) {
        self.triangles.extend(other.triangles);
        self.sides.extend(other.sides);
        self.lines.extend(other.lines);
        self.points.extend(other.points);
    }

    /// What is added from now on belongs to `part`.
    pub fn begin_group(&mut self, part: usize) {
        let first = [self.triangles.len(), self.lines.len(), self.points.len()];
        self.groups.pop_if(|last| last.first == first);
        if self.groups.last().is_none_or(|last| last.part != part) {
            self.groups.push(Group { part, first });
        }
    }

    /// The elements of the groups with these indices, but of them only those whose group and first vertex `keep` accepts.
    pub fn subset(&self, groups: impl Iterator<Item = usize>, keep: impl Fn(usize, u32) -> bool) -> Self {
        let mut subset = Self::default();
        for group in groups {
            let [triangles, lines, points] = self.ranges(group);
            for triangle in triangles.filter(|&triangle| keep(group, self.triangles[triangle][0])) {
                subset.triangles.push(self.triangles[triangle]);
                subset.sides.push(self.sides[triangle]);
            }
            subset.lines.extend(self.lines[lines].iter().filter(|line| keep(group, line[0])));
            subset.points.extend(self.points[points].iter().filter(|&&point| keep(group, point)));
        }
        subset.armature.extend(self.armature.iter().filter(|line| keep(0, line[0])));
        subset
    }

    /// 1 if no element comes before the first group, and else 0.
    pub fn empty_groups(&self) -> usize {
        usize::from(self.groups.first().is_some_and(|group| group.first == [0; 3]))
    }

    /// Of the triangles, lines and points of a group. Group 0 is all that comes before the first.
    pub(super) fn ranges(&self, group: usize) -> [Range<usize>; 3] {
        let start = group.checked_sub(1).map_or([0; 3], |before| self.groups[before].first);
        let end = self
            .groups
            .get(group)
            .map_or([self.triangles.len(), self.lines.len(), self.points.len()], |next| next.first);
        [0, 1, 2].map(|list| start[list]..end[list])
    }

    /// Keeps the triangles, lines and points whose corners `keep` accepts.
    pub fn retain(&mut self, keep: impl Fn(&[u32]) -> bool) {
        let mut triangles = self.triangles.iter();
        self.sides.retain(|_| triangles.next().is_some_and(|triangle| keep(triangle)));
        retain_grouped(&mut self.triangles, &mut self.groups, 0, |triangle| keep(triangle));
        retain_grouped(&mut self.lines, &mut self.groups, 1, |line| keep(line));
        retain_grouped(&mut self.points, &mut self.groups, 2, |&point| keep(&[point]));
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty() && self.points.is_empty()
    }

    /// Every use of a vertex: by triangles first.
    pub fn indices(&mut self) -> impl Iterator<Item = &mut u32> {
        let lines = self.lines.as_flattened_mut().iter_mut().chain(self.armature.as_flattened_mut());
        self.triangles.as_flattened_mut().iter_mut().chain(lines).chain(&mut self.points)
    }

    pub fn renumber(&mut self, numbers: &[u32], cores: Cores) {
        let mut triangles = std::mem::take(&mut self.triangles);
        cores.change(triangles.as_flattened_mut(), |index| *index = numbers[*index as usize]);
        self.indices().for_each(|index| *index = numbers[*index as usize]);
        self.triangles = triangles;
    }

    /// Whether each of so many vertices is used, or else an index that is past them.
    pub fn uses(&mut self, vertices: usize) -> Result<Vec<bool>, u32> {
        let mut is_used = vec![false; vertices];
        self.indices().try_for_each(|index| is_used.get_mut(*index as usize).map(|used| *used = true).ok_or(*index))?;
        Ok(is_used)
    }
}

/// `list` says which of each group's first indices is in `elements`.
fn retain_grouped<T>(elements: &mut Vec<T>, groups: &mut [Group], list: usize, keep: impl Fn(&T) -> bool) {
    let (mut seen, mut kept) = (0, 0);
    for group in groups {
        kept += elements[seen..group.first[list]].iter().filter(|element| keep(element)).count();
        seen = std::mem::replace(&mut group.first[list], kept);
    }
    elements.retain(keep);
}
