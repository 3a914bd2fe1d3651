//! Finding a mesh's edges, and sorting them into features, smooth edges, and those never drawn.

mod fold;
mod openings;
mod sides;

use fold::{Fold, Kind};

use super::weld::HALF_SIZE;
use super::{Closure, Edge, InkCounter, Mesh, Ranked, UnionFind};

/// No picture is so small that a curve wider than this, a fiftieth of the model, is lost between its dots.
const TIGHT: f64 = HALF_SIZE / 25.0;

/// Fills in the mesh's edges and its ink.
pub(super) fn find(mesh: &mut Mesh) {
    let lines = &mesh.elements.lines;
    let in_order = |[a, b]: Edge| [a.min(b), a.max(b)];
    let mut on_faces: Vec<(Edge, Kind)> = lines.iter().map(|&line| (in_order(line), Kind::Feature)).collect();
    on_faces.sort_unstable_by_key(|line| line.0);
    on_faces.dedup();
    let find_line = |lines: &[(Edge, _)], edge: Edge| lines.binary_search_by_key(&edge, |line| line.0).ok();

    let (mut features, mut tight, mut ink) = (Vec::new(), Vec::new(), InkCounter::default());
    let mut closure = Closure::Wound;
    let mut smooth = Vec::with_capacity(mesh.elements.triangles.len() * 3 / 2);
    sides::for_each_edge(mesh, |from, sides| {
        let edge = [from, sides[0].to];
        let is_balanced = 2 * sides.iter().filter(|side| side.rises).count() == sides.len();
        closure = closure.min(if is_balanced {
            Closure::Wound
        } else if sides.len() % 2 == 0 {
            Closure::Closed
        } else {
            Closure::Open
        });
        let fold = Fold::measure(mesh, from, sides);
        match (find_line(&on_faces, edge), fold.kind) {
            (Some(line), kind) => on_faces[line].1 = kind,
            (None, Kind::Feature) => features.push((f32::INFINITY, edge)),
            (None, Kind::Facet) => features.push((fold.width as f32, edge)),
            (None, Kind::Smooth) => smooth.push(edge),
            (None, Kind::Unseen) => return,
        }
        if fold.radius < TIGHT {
            tight.push((fold.radius.recip() as f32, edge));
        }
        let room = if fold.kind == Kind::Feature { fold.length } else { fold.length.min(fold.width) };
        ink.add_edge(2.0 * room, fold.length);
    });
    mesh.openings = openings::find(mesh, &features);
    limit_to_groups(mesh, &mut features);

    // A line of the file keeps its direction and its place, but one along a smooth edge is no feature.
    let (loose, on_smooth): (Vec<_>, Vec<_>) = lines.iter().copied().partition(|&line| {
        find_line(&on_faces, in_order(line)).is_some_and(|at| matches!(on_faces[at].1, Kind::Feature | Kind::Facet))
    });
    smooth.extend(on_smooth);
    smooth.shrink_to_fit();
    (mesh.smooth, mesh.closure) = (smooth, closure);
    mesh.features = Ranked::new(loose.into_iter().map(|line| (f32::INFINITY, line)).chain(features).collect());
    mesh.tight = Ranked::new(tight);
    let corners =
        mesh.elements.triangles.iter().map(|triangle| triangle.map(|index| mesh.vertices[index as usize].to_float()));
    ink.twice_area = corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum();
    mesh.ink = ink.finish();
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
pub(super) fn one_of_each_group(mesh: &Mesh, lines: &[Edge]) -> Ranked {
    let (mut sized, mut groups) =
        (Vec::from_iter(lines.iter().map(|&line| (f32::INFINITY, line))), UnionFind::new(mesh.vertices.len()));
    limit_to_groups(mesh, &mut sized);
    lines.iter().for_each(|&[a, b]| groups.join(a, b));
    let mut marks =
        Vec::from_iter(sized.into_iter().map(|(size, [vertex, _])| (size.recip(), [groups.root(vertex); 2])));
    marks.sort_unstable_by_key(|mark| mark.1);
    marks.dedup();
    Ranked::new(marks)
}
