use glam::DAffine3;

use super::limits::{MAX_CORNERS, MAX_TRIANGLES, MAX_VERTICES, check_limit, coordinate_or_gap};
use super::shape::triangle_ranges;
use super::skin::ShiftBits;
use super::{Counts, Deformer, LoadError, Shape, Skin};
use crate::cores::Cores;
use crate::math::Point;
use crate::mesh::{Elements, Mesh, Positions, WeldOptions, cloud, weld};

/// Vertices, and the points, lines and faces on them, for [`ModelBuilder::add_mesh`](super::ModelBuilder::add_mesh).
///
/// Vertices are numbered from 0 as they are added, and those that coincide are welded. Vertices with nothing on any of
/// them are a point cloud. A vertex that is not finite is skipped with all that is on it, and the model has a
/// [warning](super::Model::warning). Indices are checked when the mesh is added to a model.
#[derive(Default)]
pub struct MeshBuilder {
    pub(crate) positions: Positions,
    pub(crate) elements: Elements,
    /// One for each position, or none at all.
    pub(crate) bindings: Vec<u32>,
    pub(crate) motion: VertexMotion,
    pub(crate) connectivity: Connectivity,
    most_corners: usize,
}

/// How the health check decides that two faces share a vertex.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Connectivity {
    /// Vertices at the same position are one vertex. Most formats repeat vertices freely.
    #[default]
    ByPosition,
    /// Only the file's indices count, as the 3MF specification requires.
    ByIndex,
}

/// What a mesh's bindings are indices of.
#[derive(Default)]
pub(crate) enum VertexMotion {
    #[default]
    Rigid,
    /// Parts with hinges. Positions are then whole numbers, and stay exactly as they are.
    Hinges,
    Skin(Skin<ShiftBits>),
}

/// Vertices that are not finite, and the faces on them.
#[derive(Default)]
pub(super) struct Skipped {
    pub vertices: usize,
    pub faces: usize,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.vertices {
            1 => write!(f, "skipped 1 point that is NaN or infinite")?,
            count => write!(f, "skipped {count} points that are NaN or infinite")?,
        }
        match self.faces {
            0 => Ok(()),
            1 => write!(f, ", and so 1 face"),
            count => write!(f, ", and so {count} faces"),
        }
    }
}

impl MeshBuilder {
    /// An empty mesh.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex at x, y and z, and returns its index.
    #[inline]
    pub fn add_vertex(&mut self, position: [f64; 3]) -> u32 {
        self.positions.push(position.into());
        (self.positions.len() - 1) as u32
    }

    /// Shows a vertex as a point of its own.
    pub fn add_point(&mut self, vertex: u32) {
        self.elements.points.push(vertex);
    }

    /// Adds a line through two or more vertices.
    pub fn add_line(&mut self, vertices: &[u32]) {
        self.elements.polyline(vertices);
    }

    /// Adds a triangle. Its edge with a coplanar triangle is not drawn.
    #[inline]
    pub fn add_triangle(&mut self, corners: [u32; 3]) {
        self.elements.polygon(&corners);
    }

    /// Adds a face, which may be concave. All its sides are edges.
    #[inline]
    pub fn add_polygon(&mut self, corners: &[u32]) {
        self.most_corners = self.most_corners.max(corners.len());
        if corners.len() as u64 <= MAX_CORNERS {
            self.elements.polygon(corners);
        }
    }

    /// Adds what `other` has, which is in no group. Its indices are left as they are.
    pub(crate) fn append(&mut self, other: Self) {
        self.positions.append(other.positions);
        self.elements.append(other.elements);
        self.most_corners = self.most_corners.max(other.most_corners);
    }

    /// Checks the limits on all that has been added. A reader calls it as it goes, to refuse early.
    #[inline]
    pub(crate) fn check_size(&self) -> Result<(), LoadError> {
        check_limit(self.most_corners as u64, MAX_CORNERS, "corners in one face")?;
        check_limit(self.elements.triangles.len() as u64, MAX_TRIANGLES, "triangles")?;
        check_limit(self.elements.lines.len() as u64, MAX_TRIANGLES, "lines")?;
        check_limit(self.positions.len().max(self.elements.points.len()) as u64, MAX_VERTICES, "vertices")
    }

    /// `None` if it has no finite vertices. The others are added to `skipped`.
    pub(super) fn into_shape(self, skipped: &mut Skipped, cores: Cores) -> Result<Option<Shape>, LoadError> {
        self.check_size()?;
        let Self { positions, bindings, mut elements, motion, connectivity, .. } = self;
        let (triangles, is_finite) =
            (elements.triangles.len(), |vertex: u32| positions.get(vertex as usize).is_finite());
        let (is_used, (finite, gaps)) =
            cores.worth(triangles).both(|| elements.uses(positions.len()), || positions.finite_extent());
        let mut is_used = is_used.map_err(|index| LoadError::no_such_vertex(index, positions.len() as u64))?;
        [finite.low, finite.high]
            .iter()
            .flat_map(|corner| corner.to_array())
            .try_for_each(|value| coordinate_or_gap(value).map(drop))?;
        if gaps > 0 {
            skipped.vertices += gaps;
            skipped.faces += elements.retain_whole(is_finite);
        }
        if gaps == positions.len() {
            return Ok(None);
        }
        if elements.is_empty() && elements.groups.is_empty() && matches!(motion, VertexMotion::Rigid) {
            let (points, (mesh, to_file)) = (positions.len() - gaps, cloud(positions, finite, cores));
            let shape = Shape::within(finite, mesh, to_file, None);
            return Ok(Some(Shape { counts: Counts { triangles, points, ..shape.counts }, ..shape }));
        }
        if elements.is_empty() {
            elements.points = (0..positions.len() as u32).filter(|&vertex| is_finite(vertex)).collect();
        }
        let points = elements.points.len();
        if gaps > 0 || !is_used.contains(&true) {
            is_used = elements.uses(positions.len()).expect("the indices have been checked");
        }
        let group_sizes = Vec::from_iter(triangle_ranges(&elements).map(|range| range.len()));
        let mut unwelded = None;
        let (mesh, to_file, extent, deformer) = if let VertexMotion::Hinges = motion {
            let vertices = positions.iter().map(Point::nearest).collect();
            (Mesh::new(vertices, bindings, elements, cores), DAffine3::IDENTITY, finite, Some(Deformer::Hinges))
        } else {
            let min_size = if let VertexMotion::Skin(skin) = &motion { skin.least_mesh_size() } else { 0.0 };
            let options = WeldOptions { min_size, keeps_indices: connectivity == Connectivity::ByIndex };
            let welded = weld(positions, finite, is_used, &bindings, &mut elements, options, cores);
            unwelded = welded.unwelded.map(Box::new);
            let deformer = match motion {
                VertexMotion::Skin(skin) => Some(Deformer::Skin(skin.in_mesh_units(welded.to_file.inverse()).into())),
                _ => None,
            };
            (Mesh::new(welded.vertices, welded.bindings, elements, cores), welded.to_file, welded.bounds, deformer)
        };
        let mut collapsed_by_group = Vec::new();
        if mesh.collapsed > 0 {
            let sizes = group_sizes.into_iter().zip(triangle_ranges(&mesh.elements));
            collapsed_by_group.extend(sizes.map(|(before, after)| before - after.len()));
        }
        let shape = Shape::within(extent, mesh, to_file, deformer);
        Ok(Some(Shape {
            unwelded,
            connectivity,
            collapsed_by_group,
            counts: Counts { triangles, points, ..shape.counts },
            ..shape
        }))
    }
}

impl std::fmt::Debug for MeshBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MeshBuilder").field("vertices", &self.positions.len()).finish_non_exhaustive()
    }
}
