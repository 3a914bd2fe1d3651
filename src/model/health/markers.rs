//! Turns faulty edges into lines that can be drawn.

use std::sync::Arc;

use hashbrown::HashMap;

use super::surface::{Side, Surface};
use crate::mesh::Mesh;
use crate::model::Instance;

/// Lines along `sides`, each of which moves with the instance that its triangle is in.
///
/// A line uses only that instance's vertices. Those of another might lie outside its fixed-point space.
pub(super) fn of(surface: &Surface, mut sides: Vec<Side>) -> Vec<Instance> {
    sides.sort_unstable();
    let mut markers = Vec::new();
    // Instances of one mesh usually have the same faults, and then share one mesh of lines.
    let mut shapes = HashMap::new();
    let mut remaining = &sides[..];
    while let Some(first) = remaining.first() {
        let placement = surface.placement_of(first.triangle());
        let count = remaining.partition_point(|side| side.triangle() < placement.triangles.end);
        let line = |&side: &Side| {
            let [from, to] = surface.ends(side).map(|vertex| vertex - placement.first_vertex);
            [from.min(to), from.max(to)]
        };
        let mut lines = Vec::from_iter(remaining[..count].iter().map(line));
        lines.sort_unstable();
        remaining = &remaining[count..];

        let shape = &placement.instance.shape;
        let marker = shapes.entry((Arc::as_ptr(shape), lines)).or_insert_with_key(|(_, lines)| {
            let mesh = Mesh::from_markers(shape.file_vertices().to_vec(), shape.mesh.bindings.clone(), lines.clone());
            Arc::new(shape.with_mesh(mesh))
        });
        markers.push(Instance { shape: Arc::clone(marker), ..*placement.instance });
    }
    markers
}
