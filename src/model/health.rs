//! Whether a model is a closed solid, and where it is not. `docs/inspecting.md` defines the counts.

use glam::{DVec3, IVec3};
use hashbrown::HashMap;

use super::{Instance, Model, Posture};
use crate::math::{Extent, Point};
use crate::mesh::{Edge, Mesh, Triangle, UnionFind};

/// Vertices within this share of the model's size are one.
const TOLERANCE: f64 = 1e-7;
/// The side of a cell of the hash grid, in tolerances.
const CELL: f64 = 32.0;

#[derive(Default)]
pub(crate) struct Health {
    pub degenerate_triangles: usize,
    pub open_edges: usize,
    pub nonmanifold_edges: usize,
    pub flipped_edges: usize,
    pub shells: usize,
    pub area: f64,
    /// Negative if it is inside out.
    pub volume: Option<f64>,
    /// The faulty edges, as lines.
    pub defects: Vec<Instance>,
}

impl Health {
    pub fn is_watertight(&self) -> bool {
        self.open_edges + self.nonmanifold_edges == 0
    }

    pub fn is_solid(&self) -> bool {
        self.volume.is_some_and(|volume| volume > 0.0)
    }

    /// In a few words.
    pub fn verdict(&self) -> &'static str {
        match self.volume {
            _ if self.shells == 0 => "no faces",
            None if self.open_edges > 0 => "not closed",
            None if self.nonmanifold_edges > 0 => "not manifold",
            None => "some faces are flipped",
            Some(volume) if volume > 0.0 => "a closed solid",
            Some(volume) if volume < 0.0 => "inside out",
            Some(_) => "encloses nothing",
        }
    }

    /// Each kind of fault, and how many there are.
    pub fn faults(&self) -> [(usize, &'static str); 4] {
        [
            (self.open_edges, "open edges"),
            (self.nonmanifold_edges, "non-manifold edges"),
            (self.flipped_edges, "flipped edges"),
            (self.degenerate_triangles, "degenerate triangles"),
        ]
    }

    /// Of the model at rest, as one surface.
    pub(super) fn of(model: &Model) -> Self {
        let mut posture = Posture::new(model);
        let instances = Vec::from_iter(model.instances.iter().filter(|each| each.shape.counts.triangles > 0));
        let (mut positions, mut starts, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
        for instance in &instances {
            starts.push(positions.len() as u32);
            let to_world = posture.world_of(instance) * instance.shape.to_file;
            match &instance.shape.unwelded {
                Some(own) => {
                    positions.extend(own.vertices.iter().map(|vertex| to_world.transform_point3(vertex.to_float())))
                }
                None => positions.extend(posture.positions(instance, &instance.shape.mesh, &mut scratch)),
            }
        }
        let extent = Extent::of(positions.iter().copied());
        // Files that are shown together are checked each by itself.
        let mut numbers = Vec::with_capacity(positions.len());
        for (index, instance) in instances.iter().enumerate() {
            if instances.get(index + 1).is_none_or(|next| next.origin.file != instance.origin.file) {
                let (first, end) = (numbers.len(), starts.get(index + 1).map_or(positions.len(), |&end| end as usize));
                numbers.extend(join_near(&positions[first..end], extent).into_iter().map(|own| first as u32 + own));
            }
        }

        let (mut health, mut sides, mut shells) = (Self::default(), Vec::new(), UnionFind::new(positions.len()));
        let (mut volume, mut is_used, middle) = (0.0, vec![false; positions.len()], extent.middle());
        for (instance, &start) in instances.iter().zip(&starts) {
            // A scene's axes are left-handed.
            let is_mirrored = (posture.world_of(instance).matrix3.determinant() < 0.0) != model.is_scene();
            health.degenerate_triangles +=
                if instance.shape.unwelded.is_some() { 0 } else { instance.shape.mesh.collapsed };
            sides.reserve(3 * faces(instance).1.len());
            for triangle in faces(instance).1 {
                let [a, b, c] = triangle.map(|corner| numbers[(start + corner) as usize]);
                if a == b || b == c || a == c {
                    health.degenerate_triangles += 1;
                    continue;
                }
                let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
                let [p, q, r] = [a, b, c].map(|corner| positions[corner as usize] - middle);
                health.area += (q - p).cross(r - p).length() / 2.0;
                volume += p.dot(q.cross(r)) / 6.0;
                is_used[a as usize] = true;
                [b, c].into_iter().for_each(|corner| shells.join(a, corner));
                // An edge's two vertices, and then which way this side runs.
                sides.extend([(a, b), (b, c), (c, a)].map(|(from, to)| {
                    u64::from(from.min(to)) << 33 | u64::from(from.max(to)) << 1 | u64::from(from < to)
                }));
            }
        }
        let mut roots =
            Vec::from_iter((0..).zip(is_used).filter(|vertex| vertex.1).map(|vertex| shells.root(vertex.0)));
        roots.sort_unstable();
        health.shells = roots.chunk_by(u32::eq).count();

        sides.sort_unstable();
        let mut faulty = Vec::new();
        for edge in sides.chunk_by(|a, b| a >> 1 == b >> 1) {
            *match *edge {
                [one, other] if one != other => continue,
                [_] => &mut health.open_edges,
                [_, _] => &mut health.flipped_edges,
                _ => &mut health.nonmanifold_edges,
            } += 1;
            faulty.push([(edge[0] >> 33) as u32, (edge[0] >> 1) as u32]);
        }
        // What rounding leaves of a flat double sheet is no volume.
        let volume =
            if volume.abs() > TOLERANCE / 10.0 * extent.size().max_element() * health.area { volume } else { 0.0 };
        health.volume = faulty.is_empty().then_some(volume);

        let owner = |vertex: u32| starts.partition_point(|&start| start <= vertex) - 1;
        for edges in faulty.chunk_by(|a, b| owner(a[0]) == owner(b[0])) {
            let (instance, start) = (instances[owner(edges[0][0])], starts[owner(edges[0][0])]);
            health.defects.push(marks(instance, start, edges, &positions, &posture));
        }
        health
    }
}

/// On the file's own coordinates.
fn faces(instance: &Instance) -> (&[Point], &[Triangle]) {
    let mesh = &instance.shape.mesh;
    instance
        .shape
        .unwelded
        .as_ref()
        .map_or((&mesh.vertices, &mesh.elements.triangles), |own| (&own.vertices, &own.triangles))
}

/// For each position, the first that it is one with.
fn join_near(positions: &[DVec3], extent: Extent) -> Vec<u32> {
    let per_tolerance = (TOLERANCE * extent.size().max_element()).max(1e-300).recip();
    // Each cell's latest vertex, and each vertex's forerunner in its cell.
    let (mut latest, mut earlier) = (HashMap::with_capacity(positions.len()), vec![None; positions.len()]);
    let key = |cell: IVec3| i64::from(cell.x) << 42 | i64::from(cell.y) << 21 | i64::from(cell.z);
    let join = |(vertex, &position): (u32, &DVec3)| {
        let at = (position - extent.low) * per_tolerance + CELL / 2.0;
        let [low, own, high] = [at - 1.0, at, at + 1.0].map(|corner| (corner / CELL).as_ivec3());
        let cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z))));
        let mut near = cells.flat_map(|cell| {
            std::iter::successors(latest.get(&key(cell)).copied(), |&other: &u32| earlier[other as usize])
        });
        let found =
            near.find(|&other| ((positions[other as usize] - position) * per_tolerance).abs().max_element() <= 1.0);
        drop(near);
        found.unwrap_or_else(|| {
            earlier[vertex as usize] = latest.insert(key(own), vertex);
            vertex
        })
    };
    (0..).zip(positions).map(join).collect()
}

/// `edges` as lines that move with `instance`, whose vertices are numbered from `start`.
fn marks(instance: &Instance, start: u32, edges: &[Edge], positions: &[DVec3], posture: &Posture) -> Instance {
    let (shape, own) = (&instance.shape, faces(instance).0);
    let from_world = (posture.world_of(instance) * shape.to_file).inverse();
    let (mut vertices, mut bindings) = (own.to_vec(), shape.mesh.bindings.clone());
    let lines = Vec::from_iter(edges.iter().map(|&[from, to]| {
        if ((to - start) as usize) < own.len() {
            return [from - start, to - start];
        }
        // Its other end is another instance's.
        vertices.push(Point::nearest(from_world.transform_point3(positions[to as usize])));
        bindings.extend(shape.mesh.bindings.get((from - start) as usize));
        [from - start, vertices.len() as u32 - 1]
    }));
    Instance { shape: shape.alike(Mesh::of_marks(vertices, bindings, lines)).into(), ..*instance }
}
