//! Telling a model's subject from stray points, far slivers and a ground plane.

use glam::DVec3;

use crate::math::Extent;
use crate::mesh::{Mesh, UnionFind};
use crate::model::{Instance, PoseState};

/// The pieces that make up this share of the surface, the largest first, are all subject; and so many of the points.
const SURFACE_SHARE: f64 = 0.998;
const POINT_SHARE: f64 = 0.98;
/// Fewer points are each a piece of no weight.
const CLOUD: usize = 50;
/// What comes within this share of the subject's size is a part of it.
const NEAR: f64 = 0.3;
/// A piece of this share of the size that is no sliver is an object, and belongs even at the second distance.
const OBJECT: f64 = 0.02;
const OBJECT_NEAR: f64 = 5.0;
/// Nothing is left out unless that enlarges the subject this much, or the second for a ground plane.
const WORTHWHILE: f64 = 1.6;
const GROUND_WORTHWHILE: f64 = 3.0;
/// A mesh is looked at on its coarsest level of so many elements; of more instances, only the boxes are.
const ENOUGH_ELEMENTS: usize = 20_000;
const MANY_INSTANCES: usize = 64;

/// What is left without the outliers.
pub(crate) struct Inliers {
    pub extent: Extent,
    /// About the distance between its edges, if it has faces.
    pub spacing: f64,
}

/// A connected part of a mesh.
#[derive(Clone, Copy)]
struct Piece {
    extent: Extent,
    area: f64,
    triangles: f64,
}

/// `None` if all is subject. `pose_state` is posed.
pub(crate) fn find_inliers(instances: &[Instance], pose_state: &mut PoseState, up: DVec3) -> Option<Inliers> {
    let (mut pieces, mut scratch, mut inliers) = (Vec::new(), Vec::new(), Extent::EMPTY);
    for instance in instances {
        let (shape, world) = (&instance.shape, pose_state.world_of(instance));
        if instances.len() > MANY_INSTANCES {
            let extent = shape.extent.mapped(world);
            let [x, y, z] = extent.size().to_array();
            pieces.push(Piece { extent, area: x * y + y * z + z * x, triangles: shape.counts.triangles as f64 });
            continue;
        }
        // Levels thin the dense points and keep the outliers, so shares are taken of the file's own.
        let points = &shape.mesh.elements.points;
        if points.len() >= CLOUD {
            let some = points.iter().step_by(points.len().div_ceil(ENOUGH_ELEMENTS));
            let to_world = world * shape.to_file;
            inliers = inliers.union(bulk(
                some.map(|&point| to_world.transform_point3(shape.mesh.vertices[point as usize].to_float())).collect(),
            ));
        }

        let levels = shape.levels().iter().rev().map(|level| &level.mesh);
        let mesh = levels.into_iter().find(|mesh| mesh.element_count() >= ENOUGH_ELEMENTS).unwrap_or(&shape.mesh);
        scratch.clear();
        let to_world = pose_state.place(instance, mesh, &mut scratch);
        let vertices = if shape.deformer.is_some() { &scratch } else { &mesh.vertices };
        let position = |vertex: u32| to_world.transform_point3(vertices[vertex as usize].to_float());
        let thinning = shape.mesh.elements.triangles.len() as f64 / mesh.elements.triangles.len().max(1) as f64;
        let own = pieces_of(mesh, position, inliers);
        pieces.extend(own.into_iter().map(|piece| Piece { triangles: piece.triangles * thinning, ..piece }));
    }
    let all = pieces.iter().fold(inliers, |all, piece| all.union(piece.extent));
    let size = |extent: Extent| extent.size().max_element();
    let (ground, rest): (Vec<_>, Vec<_>) =
        pieces.iter().partition(|piece| piece.is_level(up) && size(piece.extent) >= size(all) / 4.0);
    let without_ground =
        Some(rest).filter(|_| !ground.is_empty()).and_then(|rest| gather(inliers, rest)).filter(|inliers| {
            let stands_on = |ground: &Piece| {
                (inliers.extent.middle() - ground.extent.middle()).dot(up) > 0.0
                    && distance(ground.extent, inliers.extent) <= size(inliers.extent)
                    && size(ground.extent) >= GROUND_WORTHWHILE * size(inliers.extent)
            };
            ground.iter().all(stands_on)
        });
    let inliers = without_ground
        .or_else(|| gather(inliers, pieces))
        .filter(|inliers| size(all) >= WORTHWHILE * size(inliers.extent))?;
    // It may be shown as a figure, so it is taken from the file's own vertices.
    let (padded, mut extent) = (inliers.extent.padded(0.02), Extent::EMPTY);
    for instance in instances {
        let positions = pose_state.positions(instance, &instance.shape.mesh, &mut scratch);
        extent = extent.union(Extent::of(positions.filter(|&position| padded.contains(position))));
    }
    Some(Inliers { extent, ..inliers }).filter(|inliers| inliers.extent.size() != DVec3::ZERO)
}

impl Piece {
    /// A level sheet, or a very thin slab of a few faces. A thicker one may well be a board.
    fn is_level(&self, up: DVec3) -> bool {
        let size = self.extent.size();
        self.triangles > 0.0
            && size.dot(up).abs() <= size.max_element() * if self.triangles <= 12.0 { 0.003 } else { 1e-5 }
    }
}

/// Loose points inside `inliers` are left out. They cannot enlarge it, and a cloud that fills a volume has millions.
fn pieces_of(mesh: &Mesh, position_of: impl Fn(u32) -> DVec3, inliers: Extent) -> Vec<Piece> {
    let count = mesh.vertices.len();
    let mut groups = UnionFind::new(count);
    let mut is_loose = vec![true; count];
    let triangles = &mesh.elements.triangles;
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [a, c]]);
    for [from, to] in sides.chain(mesh.features.all().iter().copied()) {
        groups.join(from, to);
        is_loose[from as usize] = false;
        is_loose[to as usize] = false;
    }
    let mut pieces = Vec::<Piece>::new();
    // A root is its group's first vertex.
    let mut numbers = vec![0u32; count];
    for vertex in 0..count as u32 {
        let position = position_of(vertex);
        if is_loose[vertex as usize] && inliers.contains(position) {
            continue;
        }
        let root = groups.root(vertex);
        if root == vertex {
            numbers[root as usize] = pieces.len() as u32;
            pieces.push(Piece { extent: Extent::EMPTY, area: 0.0, triangles: 0.0 });
        }
        let number = numbers[root as usize];
        numbers[vertex as usize] = number;
        let piece = &mut pieces[number as usize];
        piece.extent = piece.extent.with(position);
    }
    for triangle in triangles {
        let [a, b, c] = triangle.map(&position_of);
        let piece = &mut pieces[numbers[triangle[0] as usize] as usize];
        piece.area += (b - a).cross(c - a).length() / 2.0;
        piece.triangles += 1.0;
    }
    // A drawing of lines weighs as a thin sheet of its size.
    for piece in pieces.iter_mut().filter(|piece| piece.triangles == 0.0) {
        piece.area = piece.extent.size().length_squared() / 4.0;
    }
    pieces
}

/// The box that holds most of `points` on each axis.
fn bulk(mut points: Vec<DVec3>) -> Extent {
    let (left_out, last) = (((1.0 - POINT_SHARE) / 2.0 * points.len() as f64).ceil() as usize, points.len() - 1);
    let mut corner = |rank: usize| {
        DVec3::from(
            [0, 1, 2].map(|axis| points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]),
        )
    };
    Extent { low: corner(left_out), high: corner(last - left_out) }
}

/// Grows `extent` by the weighty pieces, and then by all that come near.
fn gather(mut extent: Extent, mut pieces: Vec<Piece>) -> Option<Inliers> {
    pieces.sort_unstable_by(|a, b| b.area.total_cmp(&a.area));
    // A cloud weighs as a sheet of its size.
    let (mut area, mut triangles, cloud) = (0.0, 0.0, extent.size().length_squared() / 4.0);
    let wanted = SURFACE_SHARE * (cloud + pieces.iter().map(|piece| piece.area).sum::<f64>());
    for piece in &pieces {
        if cloud + area >= wanted {
            break;
        }
        (extent, area, triangles) = (extent.union(piece.extent), area + piece.area, triangles + piece.triangles);
    }
    if extent.size() == DVec3::ZERO {
        return None;
    }
    let start = extent;
    pieces.sort_by_cached_key(|piece| distance(start, piece.extent).to_bits());
    for piece in pieces {
        // A lone point must be near the bulk itself, or a few outliers could lead on from one to the next.
        let (size, own) = (start.size().max_element(), piece.extent.size().max_element());
        let reach = match piece.area > 0.0 {
            true if own >= OBJECT * size && piece.area > own * own / 4.0 => OBJECT_NEAR * size,
            true => NEAR * extent.size().max_element(),
            false => NEAR * size,
        };
        if distance(extent, piece.extent) <= reach {
            extent = extent.union(piece.extent);
        }
    }
    Some(Inliers { extent, spacing: if triangles > 0.0 { (area / triangles).sqrt() } else { f64::INFINITY } })
}

fn distance(a: Extent, b: Extent) -> f64 {
    (a.low - b.high).max(b.low - a.high).max(DVec3::ZERO).length()
}
