//! Stores a mesh's triangles, lines and points, and the groups that assign them to parts.

use std::ops::Range;

use super::primitives::{Edge, SideFlags, Triangle};
use crate::cores::Cores;

/// Faces, lines and loose points as a file lists them, by the indices of their vertices.
#[derive(Clone, Default)]
pub(crate) struct Elements {
    /// A polygon is stored as a triangle fan until its positions are known and it can be triangulated properly.
    pub triangles: Vec<Triangle>,
    /// There is one of these for each triangle.
    pub(super) side_flags: Vec<SideFlags>,
    pub lines: Vec<Edge>,
    pub points: Vec<u32>,
    /// The lines that show the bones of a skeleton.
    pub armature: Vec<Edge>,
    /// The groups are in the order of their elements. Elements before the first group belong to none.
    pub groups: Vec<Group>,
}

/// Marks where the elements of one part begin. They end at the next group, and share vertices with other groups.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub part: usize,
    /// The indices of its first triangle, line and point.
    pub first: [usize; 3],
}

impl Elements {
    /// Adds a face. A single corner is added as a point, and two corners as a line.
    #[inline]
    pub fn polygon(&mut self, corners: &[u32]) {
        match *corners {
            [] => {}
            [point] => self.points.push(point),
            [from, to] => self.lines.push([from, to]),
            [a, b, c] => {
                self.triangles.push([a, b, c]);
                self.side_flags.push(SideFlags::TRIANGLE);
            }
            [first, ..] => {
                for next in 2..corners.len() {
                    self.triangles.push([first, corners[next - 1], corners[next]]);
                    self.side_flags.push(SideFlags::in_polygon([0, next - 1, next], corners.len()));
                }
            }
        }
    }

    pub fn polyline(&mut self, vertices: &[u32]) {
        self.lines.extend(vertices.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    /// Adds a triangle strip, leaving out the degenerate triangles that join one strip to the next.
    pub fn strip(&mut self, vertices: &[u32]) {
        for (index, &[a, b, c]) in vertices.windows(3).filter_map(<[u32]>::first_chunk).enumerate() {
            if a != b && b != c && a != c {
                self.polygon(&if index % 2 == 0 { [a, b, c] } else { [b, a, c] });
            }
        }
    }

    /// Removes the triangles after the first `count`. No group may begin among them.
    pub fn truncate_triangles(&mut self, count: usize) {
        self.triangles.truncate(count);
        self.side_flags.truncate(count);
    }

    /// Adds the triangles, lines and points of `other`, but not its groups or its armature.
    pub fn append(&mut self, other: Self) {
        self.triangles.extend(other.triangles);
        self.side_flags.extend(other.side_flags);
        self.lines.extend(other.lines);
        self.points.extend(other.points);
    }

    /// Assigns the elements that are added from now on to `part`.
    pub fn begin_group(&mut self, part: usize) {
        let first = [self.triangles.len(), self.lines.len(), self.points.len()];
        // A group that is still empty is replaced.
        self.groups.pop_if(|last| last.first == first);
        // Two objects with the same name are one part, but each is a group, so that its health is judged by itself.
        self.groups.push(Group { part, first });
    }

    /// Copies elements from these groups, which are numbered as in [`ranges`](Self::ranges). An element is copied if
    /// `keep` accepts its group and its first vertex.
    pub fn subset(&self, groups: impl Iterator<Item = usize>, keep: impl Fn(usize, u32) -> bool) -> Self {
        let mut subset = Self::default();
        for group in groups {
            let [triangles, lines, points] = self.ranges(group);
            for triangle in triangles.filter(|&triangle| keep(group, self.triangles[triangle][0])) {
                subset.triangles.push(self.triangles[triangle]);
                subset.side_flags.push(self.side_flags[triangle]);
            }
            subset.lines.extend(self.lines[lines].iter().filter(|line| keep(group, line[0])));
            subset.points.extend(self.points[points].iter().filter(|&&point| keep(group, point)));
        }
        subset.armature.extend(self.armature.iter().filter(|line| keep(0, line[0])));
        subset
    }

    /// Returns the number of the first group to look at: 1 if group 0, the ungrouped elements, is empty, otherwise 0.
    pub fn first_used_group(&self) -> usize {
        usize::from(self.groups.first().is_some_and(|group| group.first == [0; 3]))
    }

    /// Returns the ranges of a group's triangles, lines and points. Group 0 is the elements before the first entry of
    /// `groups`, and group n is entry n - 1.
    pub(super) fn ranges(&self, group: usize) -> [Range<usize>; 3] {
        let start = if group == 0 { [0; 3] } else { self.groups[group - 1].first };
        let end = match self.groups.get(group) {
            Some(next) => next.first,
            None => [self.triangles.len(), self.lines.len(), self.points.len()],
        };
        [0, 1, 2].map(|list| start[list]..end[list])
    }

    /// Keeps the triangles, lines and points whose corners `keep` accepts.
    pub fn retain(&mut self, keep: impl Fn(&[u32]) -> bool) {
        let mut triangles = self.triangles.iter();
        self.side_flags.retain(|_| triangles.next().is_some_and(|triangle| keep(triangle)));
        retain_grouped(&mut self.triangles, &mut self.groups, 0, |triangle| keep(triangle));
        retain_grouped(&mut self.lines, &mut self.groups, 1, |line| keep(line));
        retain_grouped(&mut self.points, &mut self.groups, 2, |&point| keep(&[point]));
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty() && self.points.is_empty()
    }

    /// Returns every vertex index that the elements hold, starting with those of the triangles.
    pub fn indices(&mut self) -> impl Iterator<Item = &mut u32> {
        let lines = self.lines.as_flattened_mut().iter_mut().chain(self.armature.as_flattened_mut());
        self.triangles.as_flattened_mut().iter_mut().chain(lines).chain(&mut self.points)
    }

    /// Replaces each vertex index with its entry in `new_indices`.
    pub fn renumber(&mut self, new_indices: &[u32], cores: Cores) {
        // The triangles are renumbered in parallel, and are set aside so that `indices` yields only the rest.
        let mut triangles = std::mem::take(&mut self.triangles);
        cores.for_each_mut(triangles.as_flattened_mut(), |index| *index = new_indices[*index as usize]);
        for index in self.indices() {
            *index = new_indices[*index as usize];
        }
        self.triangles = triangles;
    }

    /// Returns whether each vertex is used by an element. The error is the first index that is out of range.
    pub fn used_vertices(&mut self, vertex_count: usize) -> Result<Vec<bool>, u32> {
        let mut is_used = vec![false; vertex_count];
        // `try_for_each` runs a separate tight loop over each of the chained lists, which `for` would not.
        self.indices().try_for_each(|&mut index| -> Result<(), u32> {
            *is_used.get_mut(index as usize).ok_or(index)? = true;
            Ok(())
        })?;
        Ok(is_used)
    }
}

/// Filters one list of elements and moves the start of each group to match. `list` is its index in [`Group::first`].
fn retain_grouped<T>(elements: &mut Vec<T>, groups: &mut [Group], list: usize, keep: impl Fn(&T) -> bool) {
    let mut seen = 0;
    let mut kept = 0;
    for group in groups {
        kept += elements[seen..group.first[list]].iter().filter(|element| keep(element)).count();
        seen = group.first[list];
        group.first[list] = kept;
    }
    elements.retain(keep);
}
