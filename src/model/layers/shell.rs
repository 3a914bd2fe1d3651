//! Makes a coarse surface around strokes, in the manner of surface nets.
//!
//! The outer faces of the filled voxels give the connectivity. Each vertex is then drawn toward the strokes near it,
//! which removes the steps of the grid and keeps the corners of the model sharp.

use glam::{IVec3, Vec3};

use super::Stroke;
use super::voxels::{Grid, Voxel};
use crate::math::Extent;
use crate::mesh::Value;
use crate::model::MeshBuilder;

/// The share of its distance from the strokes that a vertex keeps, so that the two sides of a thin wall stay apart.
const CLEARANCE: f32 = 0.2;
/// The surface exceeds the strokes' box by at most this share of it, so that the camera takes it all for the subject.
const MAX_OVERSHOOT: f64 = 0.01;
/// This many passes of smoothing take the steps of the grid out of that distance.
const SMOOTHING_PASSES: usize = 2;
/// A surface with more faces than this is made again on a coarser grid, which bounds the time to open a print of many
/// thin walls. A cube that fills the grid has slightly fewer.
const MAX_QUADS: usize = 60_000;
/// The coarser grid aims well below the limit, so that it seldom falls just short of meeting it.
const TARGET_QUADS: f64 = 45_000.0;
/// Voxels grow by at most this factor in one try, as the count drops sharply once they close the gaps in the infill.
const MAX_COARSENING: f64 = 1.5;

/// A node of the grid that strokes pass near.
struct Cluster {
    node: usize,
    /// The sum of the sampled points, relative to the node, and their number.
    sum: Vec3,
    count: f32,
}

struct Clusters {
    list: Vec<Cluster>,
    /// For each node, one more than its index in the list, or zero if it has no cluster.
    numbers: Vec<u32>,
}

/// The outer faces of the voxels.
#[derive(Default)]
struct Net {
    /// The node of each vertex.
    nodes: Vec<IVec3>,
    quads: Vec<[u32; 4]>,
}

/// Returns a surface around `strokes`, which must lie in `extent`. Either all of them have a value or none has.
pub(super) fn around(
    strokes: impl Iterator<Item = (Stroke, Option<Value>)> + Clone,
    extent: Extent,
    layer_height: f64,
) -> MeshBuilder {
    let mut min_voxel_size = layer_height;
    let (grid, clusters, net) = loop {
        let grid = Grid::around(extent, min_voxel_size);
        let clusters = Clusters::of(strokes.clone().map(|(stroke, _)| stroke), &grid);
        let net = Net::of(&grid.classify(clusters.list.iter().map(|cluster| cluster.node)), &grid);
        if net.quads.len() <= MAX_QUADS {
            break (grid, clusters, net);
        }
        min_voxel_size =
            f64::from(grid.voxel_size) * (net.quads.len() as f64 / TARGET_QUADS).sqrt().min(MAX_COARSENING);
    };

    let mut positions: Vec<Vec3> = net.nodes.iter().map(|node| node.as_vec3()).collect();
    for _ in 0..SMOOTHING_PASSES {
        positions = net.smoothed(&positions);
    }
    for (position, &node) in positions.iter_mut().zip(&net.nodes) {
        *position = clusters.centre_near(node, &grid).lerp(*position, CLEARANCE);
    }
    // Without a last pass, small bumps are drawn as creases.
    let positions = net.smoothed(&positions);

    let limits = extent.padded(MAX_OVERSHOOT);
    let mut mesh = MeshBuilder::new();
    for position in positions {
        mesh.add_vertex(grid.to_model(position).as_dvec3().clamp(limits.low, limits.high).into());
    }
    for &[a, b, c, d] in &net.quads {
        mesh.add_triangle([a, b, c]);
        mesh.add_triangle([a, c, d]);
    }
    let mut valued = strokes.map_while(|(stroke, value)| Some((stroke, value?))).peekable();
    if valued.peek().is_some() {
        mesh.values = outermost_values(valued, &net, &clusters, &grid);
    }
    mesh
}

impl Clusters {
    fn of(strokes: impl Iterator<Item = Stroke>, grid: &Grid) -> Self {
        let mut list = Vec::new();
        let mut numbers = vec![0; grid.node_count()];
        for stroke in strokes {
            grid.sample(stroke, |node, point| {
                if numbers[node] == 0 {
                    list.push(Cluster { node, sum: Vec3::ZERO, count: 0.0 });
                    numbers[node] = list.len() as u32;
                }
                let cluster = &mut list[numbers[node] as usize - 1];
                cluster.sum += point - (point + 0.5).as_ivec3().as_vec3();
                cluster.count += 1.0;
            });
        }
        Self { list, numbers }
    }

    fn index_at(&self, node: usize) -> Option<usize> {
        (self.numbers[node] as usize).checked_sub(1)
    }

    /// The clusters at the 26 nodes around `node`, each with its offset from there. A vertex has at least one.
    fn near(&self, node: IVec3, grid: &Grid) -> impl Iterator<Item = (IVec3, usize)> {
        let offsets = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        offsets.filter_map(move |offset| Some((offset, self.index_at(grid.index(node + offset))?)))
    }

    /// The mean of the centres of the clusters around `node`.
    fn centre_near(&self, node: IVec3, grid: &Grid) -> Vec3 {
        let mut sum = Vec3::ZERO;
        let mut count = 0.0;
        for (offset, index) in self.near(node, grid) {
            sum += offset.as_vec3() + self.list[index].sum / self.list[index].count;
            count += 1.0;
        }
        node.as_vec3() + sum / count
    }
}

impl Net {
    fn of(voxels: &[Voxel], grid: &Grid) -> Self {
        let mut net = Self::default();
        let mut numbers = vec![0u32; grid.node_count()];
        let strides = grid.strides();
        for voxel in (0..voxels.len()).filter(|&voxel| voxels[voxel] == Voxel::Filled) {
            for axis in 0..3 {
                let [normal, u, v] = [0, 1, 2].map(|turn| strides[(axis + turn) % 3]);
                let low_face = (voxel - normal, [0, v, u + v, u]);
                let high_face = (voxel + normal, [normal, normal + u, normal + u + v, normal + v]);
                for (_, corners) in [low_face, high_face].into_iter().filter(|face| voxels[face.0] == Voxel::Outside) {
                    let quad = corners.map(|corner| {
                        let number = &mut numbers[voxel + corner];
                        if *number == 0 {
                            net.nodes.push(grid.node(voxel + corner));
                            *number = net.nodes.len() as u32;
                        }
                        *number - 1
                    });
                    net.quads.push(quad);
                }
            }
        }
        net
    }

    /// Moves each vertex to the mean of the centres of its faces.
    fn smoothed(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![(Vec3::ZERO, 0.0); positions.len()];
        for quad in &self.quads {
            let total: Vec3 = quad.iter().map(|&corner| positions[corner as usize]).sum();
            for &corner in quad {
                sums[corner as usize].0 += total;
                sums[corner as usize].1 += 4.0;
            }
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }
}

/// Gives each vertex the value of the stroke that would be seen there, which is the outermost in its nearest cluster.
fn outermost_values(
    strokes: impl Iterator<Item = (Stroke, Value)>,
    net: &Net,
    clusters: &Clusters,
    grid: &Grid,
) -> Vec<Value> {
    let nearest = |node: IVec3| clusters.near(node, grid).min_by_key(|(offset, _)| offset.length_squared());
    let mut outward = vec![Vec3::ZERO; clusters.list.len()];
    for (offset, index) in net.nodes.iter().filter_map(|&node| nearest(node)) {
        outward[index] -= offset.as_vec3();
    }
    let mut best = vec![(f32::NEG_INFINITY, Value::MISSING); clusters.list.len()];
    for (stroke, value) in strokes {
        grid.sample(stroke, |node, point| {
            if let Some(index) = clusters.index_at(node)
                && point.dot(outward[index]) >= best[index].0
            {
                best[index] = (point.dot(outward[index]), value);
            }
        });
    }
    net.nodes.iter().map(|&node| nearest(node).map_or(Value::MISSING, |(_, index)| best[index].1)).collect()
}
