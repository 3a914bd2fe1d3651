//! Finding a mesh's edges, and sorting them into features, smooth edges, and those never drawn.

mod fold;
mod openings;
mod sides;

use std::ops::Range;

use fold::{Fold, Kind};
use sides::SideLists;

use super::spans::{Spans, part_size};
use super::weld::HALF_SIZE;
use super::{Closure, Edge, EdgeDensityCounter, EdgesBySize, Mesh, PackedEdges, UnionFind, repeats};
use crate::cores::Cores;

/// No picture is so small that a curve wider than this, a fiftieth of the model, is lost between its dots.
const TIGHT: f64 = HALF_SIZE / 25.0;

/// What is found of the edges whose lower vertices are in some range.
#[derive(Default)]
struct Survey {
    features: Vec<(f32, Edge)>,
    thin_edges: Vec<(f32, Edge)>,
    smooth: PackedEdges,
    /// The file's lines that are no features, as they lie along smooth or flat faces. In order.
    plain_lines: Vec<Edge>,
    closure: Closure,
    density: EdgeDensityCounter,
    /// The sides of repeated triangles, of which each has three.
    repeated_sides: usize,
}

/// Fills in the mesh's edges and its ink.
pub(super) fn find(mesh: &mut Mesh, cores: Cores) {
    let in_order = |&[a, b]: &Edge| [a.min(b), a.max(b)];
    let mut lines = Vec::from_iter(mesh.elements.lines.iter().map(in_order));
    lines.sort_unstable();
    let (count, spans) = (mesh.vertices.len() as u32, Spans::of(&mesh.elements.triangles));
    let step = part_size(count as usize);
    let ranges = (0..count).step_by(step).map(|start| start..count.min(start + step as u32));
    let mut all = Survey { closure: Closure::Wound, ..Survey::default() };
    cores.worth(mesh.elements.triangles.len()).for_each(
        ranges,
        |range, lists| Survey::of(mesh, &spans, range, &lines, lists),
        |part| all.join(part),
    );
    mesh.repeats = all.repeated_sides / 3 + repeats::count_in(&lines, Edge::eq);
    mesh.openings = openings::find(mesh, &all.features);
    limit_to_groups(mesh, &mut all.features);

    // A line of the file keeps its direction and its place, but one along a smooth edge is no feature.
    let (plain, loose): (Vec<_>, Vec<_>) =
        mesh.elements.lines.iter().partition(|line| all.plain_lines.binary_search(&in_order(line)).is_ok());
    plain.into_iter().for_each(|line| all.smooth.push(line));
    (mesh.smooth, mesh.closure, mesh.density) = (all.smooth, all.closure, all.density.finish());
    mesh.features = EdgesBySize::new(loose.into_iter().map(|line| (f32::INFINITY, line)).chain(all.features).collect());
    mesh.thin_edges = EdgesBySize::new(all.thin_edges);
}

impl Survey {
    fn join(&mut self, next: Self) {
        self.features.extend(next.features);
        self.thin_edges.extend(next.thin_edges);
        self.smooth.append(next.smooth);
        self.plain_lines.extend(next.plain_lines);
        self.closure = self.closure.min(next.closure);
        self.density.join(&next.density);
        self.repeated_sides += next.repeated_sides;
    }

    /// `lines` are the file's, sorted and each from its lower vertex.
    fn of(mesh: &Mesh, spans: &Spans, vertices: Range<u32>, lines: &[Edge], lists: &mut SideLists) -> Self {
        let (mut survey, mut closure) = (Self::default(), Closure::Wound);
        let at = |index: u32| mesh.vertices[index as usize].to_float();
        lists.triangles.clear();
        spans.for_each_about(&vertices, |index, [a, b, c]| {
            lists.triangles.push(index as u32);
            if vertices.contains(&a) {
                survey.density.twice_area += (at(b) - at(a)).cross(at(c) - at(a)).length();
            }
        });
        lists.for_each_edge(&mesh.elements, vertices, |from, sides| {
            let edge = [from, sides[0].to()];
            let is_balanced = match sides {
                [one, other] => one.rises() != other.rises(),
                _ => 2 * sides.iter().filter(|side| side.rises()).count() == sides.len(),
            };
            if !is_balanced {
                closure = closure.min(if sides.len() % 2 == 0 { Closure::Closed } else { Closure::Open });
            }
            if sides.len() > repeats::MAX_USUAL_COPIES {
                survey.repeated_sides += repeats::count_in(sides, |a, b| a.wing() == b.wing());
            }
            let fold = Fold::measure(mesh, from, sides);
            match (lines.binary_search(&edge).is_ok(), fold.kind) {
                (true, Kind::Feature | Kind::Facet) => {}
                (true, _) => survey.plain_lines.push(edge),
                (false, Kind::Feature) => survey.features.push((f32::INFINITY, edge)),
                (false, Kind::Facet) => survey.features.push((fold.width_squared.sqrt() as f32, edge)),
                (false, Kind::Smooth) => survey.smooth.push(edge),
                (false, Kind::Unseen) => return,
            }
            if let Some(curvature) = fold.curvature_within(TIGHT) {
                survey.thin_edges.push((curvature as f32, edge));
            }
            let Fold { kind, length_squared, width_squared, .. } = fold;
            let half_room_squared =
                if kind == Kind::Feature { length_squared } else { length_squared.min(width_squared) };
            survey.density.add_edge(4.0 * half_room_squared, length_squared.sqrt());
        });
        Self { closure, ..survey }
    }
}

/// Lowers each edge's size to that of the connected group that it is in.
fn limit_to_groups(mesh: &Mesh, edges: &mut [(f32, Edge)]) {
    let count = if edges.is_empty() { 0 } else { mesh.vertices.len() };
    let mut groups = UnionFind::new(count);
    edges.iter().for_each(|&(_, [a, b])| groups.join(a, b));
    // The farthest vertex from the root: between half of the group's width and all of it.
    let mut sizes = vec![0.0f32; count];
    for vertex in edges.iter().flat_map(|edge| edge.1) {
        let group = groups.root(vertex) as usize;
        let distance = mesh.vertices[vertex as usize].to_float().distance(mesh.vertices[group].to_float());
        sizes[group] = sizes[group].max(distance as f32);
    }
    edges.iter_mut().for_each(|(size, edge)| *size = size.min(sizes[groups.root(edge[0]) as usize]));
}

/// A vertex of each connected group of `lines`, as an edge of no length. The smaller a group, the higher it ranks.
pub(super) fn one_of_each_group(mesh: &Mesh, lines: &[Edge]) -> EdgesBySize {
    let (mut sized, mut groups) =
        (Vec::from_iter(lines.iter().map(|&line| (f32::INFINITY, line))), UnionFind::new(mesh.vertices.len()));
    limit_to_groups(mesh, &mut sized);
    lines.iter().for_each(|&[a, b]| groups.join(a, b));
    let mut marks =
        Vec::from_iter(sized.into_iter().map(|(size, [vertex, _])| (size.recip(), [groups.root(vertex); 2])));
    marks.sort_unstable_by_key(|mark| mark.1);
    marks.dedup();
    EdgesBySize::new(marks)
}
