//! Decides which triangles are checked together.
//!
//! An object that is closed by itself is checked by itself, so that solids which touch are not called non-manifold.
//! What is left of a file is joined by position and checked as one surface.

use std::ops::Range;

use super::join;
use super::surface::{Surface, TOLERANCE, longest_side};
use super::topology::{Findings, Patch};
use crate::model::{Connectivity, Model, PartKind};

/// A tetrahedron has the fewest triangles that can enclose a volume.
const MIN_CLOSED_TRIANGLES: usize = 4;
const UNUSED: u32 = u32::MAX;

/// Consecutive triangles of one instance that are in the same group.
struct Run {
    triangles: Range<u32>,
    placement: usize,
    /// The part of its group, or that of its instance if it is in no group.
    part: usize,
    /// The number of runs in the last object that it was tried in, so that no object is tried twice.
    last_tried_with: usize,
}

/// The kinds of object. Each is made of whole objects of the kind before it.
#[derive(Clone, Copy)]
enum Scope {
    Run,
    /// An OBJ group or an STL solid, which the file may give in several runs.
    Group,
    /// An OBJ object with all its groups.
    ParentGroup,
    Instance,
    /// All the meshes of one node.
    Node,
}

impl Scope {
    const SMALLEST_FIRST: [Self; 5] = [Self::Run, Self::Group, Self::ParentGroup, Self::Instance, Self::Node];

    /// A key that is equal for the runs of one object.
    fn key(self, run: &Run, model: &Model, surface: &Surface) -> [usize; 2] {
        let parts = model.tree.parts();
        match self {
            Self::Run => [run.placement, run.triangles.start as usize],
            Self::Group => [run.placement, run.part],
            Self::ParentGroup => {
                let parent = parts[run.part].parent.filter(|&parent| parts[parent].kind == PartKind::Group);
                [run.placement, parent.unwrap_or(run.part)]
            }
            Self::Instance => [run.placement, 0],
            Self::Node => [surface.placements[run.placement].instance.part, 0],
        }
    }
}

/// Checks every triangle of `surface`, as a part of the smallest closed object that it is in.
pub(super) fn examine(model: &Model, surface: &Surface) -> Findings {
    let mut findings = Findings::default();
    let mut patches = PatchBuilder { surface, local_indices: vec![UNUSED; surface.positions.len()] };
    let mut open_runs = Vec::new();
    for (index, placement) in surface.placements.iter().enumerate() {
        let instance = placement.instance;
        if instance.shape.connectivity == Connectivity::ByIndex {
            findings.append(patches.build(placement.triangles.clone()).examine(surface));
            continue;
        }
        let first = placement.triangles.start;
        for (part, range) in instance.file_groups().filter(|(_, range)| !range.is_empty()) {
            let triangles = first + range.start as u32..first + range.end as u32;
            open_runs.push(Run { triangles, placement: index, part, last_tried_with: 0 });
        }
    }

    for scope in Scope::SMALLEST_FIRST {
        let key = |run: &Run| scope.key(run, model, surface);
        open_runs.sort_by_key(key);
        for object in open_runs.chunk_by_mut(|a, b| key(a) == key(b)) {
            let run_count = object.len();
            let triangle_count: usize = object.iter().map(|run| run.triangles.len()).sum();
            // The whole model is left for the last step, which would repeat the work if it were open.
            let is_worth_trying = (MIN_CLOSED_TRIANGLES..surface.triangles.len()).contains(&triangle_count);
            if !is_worth_trying || object[0].last_tried_with == run_count {
                continue;
            }
            let patch = patches.build(triangles_of(object));
            let tolerance = TOLERANCE * longest_side(&patch.positions);
            let found = joined(patch, tolerance).examine(surface);
            let is_closed = found.open_edges == 0 && found.nonmanifold_edges == 0;
            if is_closed {
                findings.append(found);
            }
            for run in object {
                run.last_tried_with = run_count;
                if is_closed {
                    run.triangles = 0..0;
                }
            }
        }
        open_runs.retain(|run| !run.triangles.is_empty());
    }

    // Files that are shown together are never joined to each other.
    let file_of = |run: &Run| surface.placements[run.placement].instance.origin.file;
    let tolerance = TOLERANCE * longest_side(&surface.positions);
    open_runs.sort_by_key(|run| (file_of(run), run.triangles.start));
    for file in open_runs.chunk_by(|a, b| file_of(a) == file_of(b)) {
        findings.append(joined(patches.build(triangles_of(file)), tolerance).examine(surface));
    }
    findings
}

fn triangles_of(runs: &[Run]) -> impl Iterator<Item = u32> {
    runs.iter().flat_map(|run| run.triangles.clone())
}

/// Makes the triangles of `patch` share the vertices that are within `tolerance` of each other.
fn joined(mut patch: Patch, tolerance: f64) -> Patch {
    let new_indices = join::by_position(&patch.positions, tolerance);
    for vertex in patch.triangles.as_flattened_mut() {
        *vertex = new_indices[*vertex as usize];
    }
    patch
}

/// Copies triangles out of a surface, in time proportional to their number.
struct PatchBuilder<'a> {
    surface: &'a Surface<'a>,
    /// For each of the surface's vertices, its index in the patch that is being built.
    local_indices: Vec<u32>,
}

impl PatchBuilder<'_> {
    fn build(&mut self, triangles: impl Iterator<Item = u32>) -> Patch {
        let sources = Vec::from_iter(triangles);
        let mut positions = Vec::new();
        let mut triangles = Vec::with_capacity(sources.len());
        for &source in &sources {
            triangles.push(self.surface.triangles[source as usize].map(|vertex| {
                let local = &mut self.local_indices[vertex as usize];
                if *local == UNUSED {
                    *local = positions.len() as u32;
                    positions.push(self.surface.positions[vertex as usize]);
                }
                *local
            }));
        }
        for vertex in sources.iter().flat_map(|&source| self.surface.triangles[source as usize]) {
            self.local_indices[vertex as usize] = UNUSED;
        }
        Patch { positions, triangles, sources }
    }
}
