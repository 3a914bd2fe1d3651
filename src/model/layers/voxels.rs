//! Marks the space that strokes fill, on a grid of bounded size.
//!
//! Each point of a stroke belongs to its nearest node of the grid, and such a node fills the eight voxels around it.
//! That closes the gaps between neighbouring strokes, and keeps a diagonal wall in one piece.

use glam::{IVec3, Vec3};

use super::Stroke;
use crate::math::Extent;

/// The number of voxels along the longest side. It is about the number of dots that the model spans in a terminal, and
/// keeps the surface small enough to be made again for each step through the layers.
const RESOLUTION: f64 = 96.0;
/// A voxel is at least this many millimetres wide, which is about the width of a printed line.
const MIN_VOXEL_SIZE: f64 = 0.35;
/// The number of empty nodes on each side: one for the filled voxels, one for the space outside them, and a border.
const MARGIN: i32 = 3;

/// Nodes and voxels share their indices. A voxel has that of the node at its lowest corner.
pub(super) struct Grid {
    origin: Vec3,
    pub voxel_size: f32,
    size: IVec3,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Voxel {
    Filled,
    /// An empty voxel that can be reached from outside.
    Outside,
    /// An empty voxel that cannot, such as one among the infill.
    Enclosed,
    Border,
}

impl Grid {
    pub fn around(extent: Extent, min_voxel_size: f64) -> Self {
        let voxel_size = (extent.size().max_element() / RESOLUTION).max(min_voxel_size).max(MIN_VOXEL_SIZE);
        Self {
            origin: extent.low.as_vec3(),
            voxel_size: voxel_size as f32,
            size: (extent.size() / voxel_size).ceil().as_ivec3() + 2 * MARGIN + 1,
        }
    }

    pub fn node_count(&self) -> usize {
        self.size.element_product() as usize
    }

    /// How much the index grows with a step along each axis.
    pub fn strides(&self) -> [usize; 3] {
        [1, self.size.x, self.size.x * self.size.y].map(|stride| stride as usize)
    }

    #[inline]
    pub fn index(&self, node: IVec3) -> usize {
        (node.x + self.size.x * (node.y + self.size.y * node.z)) as usize
    }

    pub fn node(&self, index: usize) -> IVec3 {
        let index = index as i32;
        IVec3::new(index % self.size.x, index / self.size.x % self.size.y, index / self.size.x / self.size.y)
    }

    /// Converts from the grid's coordinates to the model's.
    pub fn to_model(&self, point: Vec3) -> Vec3 {
        (point - MARGIN as f32) * self.voxel_size + self.origin
    }

    /// Visits points along a stroke that are at most a voxel apart, in the grid's coordinates, each with the index of
    /// its nearest node.
    #[inline]
    pub fn sample(&self, stroke: Stroke, mut visit: impl FnMut(usize, Vec3)) {
        let [from, to] = [stroke.from, stroke.to].map(|end| (end - self.origin) / self.voxel_size + MARGIN as f32);
        let steps = (to - from).abs().max_element() as u32 + 1;
        let step = (to - from) / steps as f32;
        let last_node = self.size - MARGIN - 1;
        for count in 0..=steps {
            let point = from + step * count as f32;
            visit(self.index((point + 0.5).as_ivec3().min(last_node)), point);
        }
    }

    /// Fills the voxels around each of `nodes`, and finds by a flood fill which of the others are outside.
    pub fn classify(&self, nodes: impl Iterator<Item = usize>) -> Vec<Voxel> {
        let [x, y, z] = self.strides();
        let mut voxels = vec![Voxel::Border; self.node_count()];
        for level in 1..self.size.z - 2 {
            for row in 1..self.size.y - 2 {
                let start = self.index(IVec3::new(0, row, level));
                voxels[start + 1..start + y - 2].fill(Voxel::Enclosed);
            }
        }
        for node in nodes {
            for offset in [0, x, y, x + y, z, x + z, y + z, x + y + z] {
                voxels[node - offset] = Voxel::Filled;
            }
        }
        let mut pending = vec![x + y + z];
        while let Some(voxel) = pending.pop() {
            for neighbour in [voxel - z, voxel + z, voxel - y, voxel + y, voxel - x, voxel + x] {
                if voxels[neighbour] == Voxel::Enclosed {
                    voxels[neighbour] = Voxel::Outside;
                    pending.push(neighbour);
                }
            }
        }
        voxels
    }
}
