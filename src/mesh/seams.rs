//! Keeps the values of a mesh right along its seams, where vertices coincide but their values differ.
//!
//! A mesh with a colour for each face has such a seam at every edge. Lines and health need those vertices welded, so
//! the colours are drawn from a second mesh in which they stay apart. That mesh has no creases or smooth edges.

use super::edges_by_size::{EdgesBySize, RankedEdge};
use super::elements::Elements;
use super::geometry::Mesh;
use super::morton::{MIN_CELL_BITS, shared_cell_bits};
use super::polygons;
use super::simplify::{Level, MAX_CELL_BITS, MAX_REMAINING_TENTHS, MIN_ELEMENTS};
use super::value::Value;
use crate::cores::Cores;
use crate::math::Point;

/// One of the file's vertices. The order of the fields sorts those that can be shared next to each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub welded_index: u32,
    pub value: Value,
    pub file_index: u32,
}

/// Makes the mesh that has a vertex for each distinct value at each welded vertex. `elements` use the file's indices.
pub(super) fn split(
    mut corners: Vec<Corner>,
    mut elements: Elements,
    welded_vertices: &[Point],
    welded_bindings: &[u32],
    cores: Cores,
) -> Mesh {
    cores.sort(&mut corners, |corner| *corner);
    let mut mesh = Mesh::default();
    let index_count = corners.iter().map(|corner| corner.file_index as usize + 1).max().unwrap_or(0);
    let mut new_indices = vec![0; index_count];
    for shared in corners.chunk_by(|a, b| a.welded_index == b.welded_index && a.value == b.value) {
        for corner in shared {
            new_indices[corner.file_index as usize] = mesh.vertices.len() as u32;
        }
        let welded_index = shared[0].welded_index as usize;
        mesh.vertices.push(welded_vertices[welded_index]);
        mesh.bindings.extend(welded_bindings.get(welded_index));
        mesh.values.push(shared[0].value);
    }
    elements.renumber(&new_indices, cores);
    polygons::triangulate_concave(&mesh.vertices, &mut elements);
    with_elements(mesh, elements)
}

/// The loose lines are the only edges.
pub(super) fn with_elements(mesh: Mesh, elements: Elements) -> Mesh {
    let features = EdgesBySize::new(elements.lines.iter().copied().map(RankedEdge::highest).collect());
    Mesh { elements, features, ..mesh }
}

/// Builds the levels of detail of a mesh with seams, from the finest to the coarsest.
pub(crate) fn levels_with_seams(mesh: &Mesh) -> Vec<Level> {
    let mut levels = Vec::<Level>::new();
    for bits in first_cell_bits(mesh)..=MAX_CELL_BITS {
        let finer = levels.last().map_or(mesh, |level| &level.mesh);
        if finer.element_count() < MIN_ELEMENTS {
            break;
        }
        let mesh = snap_to_cells(finer, bits);
        if mesh.element_count() < finer.element_count() / 10 * MAX_REMAINING_TENTHS {
            let cell = f64::from(1 << bits);
            levels.push(Level { mesh, cell, simplification_error: cell, is_miniature: false });
        }
    }
    levels
}

/// The side of the smallest cells, as a power of two, that hold two corners of a typical triangle.
fn first_cell_bits(mesh: &Mesh) -> u32 {
    let vertex = |index: u32| mesh.vertices[index as usize];
    let mut bits: Vec<_> =
        mesh.elements.triangles.iter().map(|&[a, b, _]| shared_cell_bits(vertex(a), vertex(b)) as u8).collect();
    let middle = bits.len() / 2;
    if bits.is_empty() { MIN_CELL_BITS } else { u32::from(*bits.select_nth_unstable(middle).1) }
}

/// Moves the vertices of each octree cell to one place, and drops the triangles that this collapses. Every corner of
/// the others keeps its own value.
fn snap_to_cells(finer: &Mesh, bits: u32) -> Mesh {
    let cells = finer.vertices.chunk_by(|&a, &b| shared_cell_bits(a, b) <= bits);
    let snapped: Vec<Point> = cells.flat_map(|cell| std::iter::repeat_n(cell[cell.len() / 2], cell.len())).collect();
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| snapped[corner as usize]);
        a != b && b != c && a != c
    };
    let triangles = finer.elements.triangles.iter().copied().filter(has_area).collect();
    let lines = finer.elements.lines.clone();
    let points = finer.elements.points.clone();
    let mut elements = Elements { triangles, lines, points, ..Elements::default() };

    let is_used = elements.used_vertices(snapped.len()).expect("the indices are those of the finer mesh");
    let mut mesh = Mesh::default();
    let mut new_indices = vec![0; snapped.len()];
    for vertex in (0..snapped.len()).filter(|&vertex| is_used[vertex]) {
        new_indices[vertex] = mesh.vertices.len() as u32;
        mesh.vertices.push(snapped[vertex]);
        mesh.bindings.extend(finer.bindings.get(vertex));
        mesh.values.push(finer.values[vertex]);
    }
    elements.renumber(&new_indices, Cores::ONE);
    with_elements(mesh, elements)
}
