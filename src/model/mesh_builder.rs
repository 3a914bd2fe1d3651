//! Collects the vertices and elements of a mesh, then checks and welds them into a shape.

use glam::DAffine3;

use super::limits::{MAX_CORNERS, MAX_TRIANGLES, MAX_VERTICES, check_limit, coordinate_or_gap};
use super::shape::triangle_ranges;
use super::skin::ShiftBits;
use super::{Connectivity, Deformer, DroppedPoints, Field, FieldKind, LoadError, RGB, Shape, Skin};
use crate::cores::Cores;
use crate::math::{Extent, Point};
use crate::mesh::{CornerValue, Elements, Mesh, Positions, SplitCorners, Value, VertexData, WeldOptions, cloud, weld};

/// Collects vertices, points, lines and faces for [`ModelBuilder::add_mesh`](super::ModelBuilder::add_mesh).
///
/// Vertices are numbered from 0 as they are added, and those that coincide are welded. A mesh that has only vertices is
/// a point cloud. A vertex that is not finite is skipped with every element that uses it, and the model then has a
/// [warning](super::Model::warning). Indices are checked when the mesh is added to a model.
#[derive(Default)]
pub struct MeshBuilder {
    pub(crate) positions: Positions,
    pub(crate) elements: Elements,
    /// The binding of each position. It is empty for a rigid mesh.
    pub(crate) bindings: Vec<u32>,
    /// The value of the model's kept field at each position. Positions beyond its end have none.
    pub(crate) values: Vec<Value>,
    /// The corners of triangles whose values differ from those of their vertices.
    pub(crate) corner_values: Vec<CornerValue>,
    /// The field that the public setters have put values in.
    pub(super) field: Option<Field>,
    pub(crate) motion: VertexMotion,
    pub(crate) connectivity: Connectivity,
    /// The points that were left out, if the mesh is a cloud that has been thinned.
    pub(crate) dropped: Option<DroppedPoints>,
    /// The number of corners of the largest polygon that has been added.
    max_corners: usize,
}

/// How a mesh's vertices move, which decides what its bindings refer to.
#[derive(Default)]
pub(crate) enum VertexMotion {
    #[default]
    Rigid,
    /// Each binding is the index of a part with a hinge. The positions are integers, and are kept exactly.
    Hinges,
    /// Each binding is an index into the skin's bindings.
    Skin(Skin<ShiftBits>),
}

/// The number of vertices that were skipped because they are not finite, and of the faces that used them.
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
    /// Creates an empty mesh.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex at x, y and z, and returns its index.
    #[inline]
    pub fn add_vertex(&mut self, position: [f64; 3]) -> u32 {
        self.positions.push(position.into());
        (self.positions.len() - 1) as u32
    }

    /// Gives a vertex its red, green and blue. The model then has the field `rgb`, which a viewer can
    /// [colour it by](crate::Viewer::set_color_by).
    ///
    /// A model holds either colours or [values](Self::set_value). Giving a mesh one kind discards the other, and a
    /// vertex that has not been added is ignored.
    pub fn set_color(&mut self, vertex: u32, color: [u8; 3]) {
        self.set_in_field(vertex, Value::of_color(color), RGB, FieldKind::Color);
    }

    /// Gives a vertex a number, such as its temperature, which is kept in single precision. The model then has the
    /// field `value`. See [`set_color`](Self::set_color).
    pub fn set_value(&mut self, vertex: u32, value: f64) {
        self.set_in_field(vertex, Value::of_number(value as f32), "value", FieldKind::Quantity);
    }

    fn set_in_field(&mut self, vertex: u32, value: Value, name: &str, kind: FieldKind) {
        if self.field.as_ref().is_none_or(|field| field.kind != kind) {
            self.field = Some(Field::new(name, kind));
            self.values.clear();
        }
        self.values.resize(self.positions.len(), Value::MISSING);
        if let Some(slot) = self.values.get_mut(vertex as usize) {
            *slot = value;
        }
    }

    /// Shows a vertex as a point of its own.
    pub fn add_point(&mut self, vertex: u32) {
        self.elements.points.push(vertex);
    }

    /// Adds a polyline through two or more vertices.
    pub fn add_line(&mut self, vertices: &[u32]) {
        self.elements.polyline(vertices);
    }

    /// Adds a triangle. An edge that it shares with a coplanar triangle is not drawn.
    #[inline]
    pub fn add_triangle(&mut self, corners: [u32; 3]) {
        self.elements.polygon(&corners);
    }

    /// Adds a face, which may be concave. All its sides are edges.
    #[inline]
    pub fn add_polygon(&mut self, corners: &[u32]) {
        self.max_corners = self.max_corners.max(corners.len());
        if corners.len() as u64 <= MAX_CORNERS {
            self.elements.polygon(corners);
        }
    }

    /// Appends the contents of `other`, which must have no groups. Its indices are not adjusted.
    pub(crate) fn append(&mut self, other: Self) {
        if !other.values.is_empty() {
            self.values.resize(self.positions.len(), Value::MISSING);
            self.values.extend(other.values);
        }
        self.positions.append(other.positions);
        self.elements.append(other.elements);
        self.max_corners = self.max_corners.max(other.max_corners);
    }

    /// Checks what has been added against the limits. Readers call this as they go, to refuse a large file early.
    #[inline]
    pub(crate) fn check_size(&self) -> Result<(), LoadError> {
        check_limit(self.max_corners as u64, MAX_CORNERS, "corners in one face")?;
        check_limit(self.elements.triangles.len() as u64, MAX_TRIANGLES, "triangles")?;
        check_limit(self.elements.lines.len() as u64, MAX_TRIANGLES, "lines")?;
        check_limit(self.positions.len().max(self.elements.points.len()) as u64, MAX_VERTICES, "vertices")
    }

    /// Checks the mesh and converts it to a shape, or to `None` if it has no finite vertex. Vertices that are not
    /// finite are counted in `skipped`.
    pub(super) fn into_shape(self, skipped: &mut Skipped, cores: Cores) -> Result<Option<Shape>, LoadError> {
        self.check_size()?;
        let Self {
            positions,
            bindings,
            mut values,
            corner_values,
            field,
            mut elements,
            motion,
            connectivity,
            dropped,
            max_corners,
        } = self;
        if !values.is_empty() {
            values.resize(positions.len(), Value::MISSING);
        }
        let triangle_count = elements.triangles.len();
        let is_finite = |vertex: u32| positions.get(vertex as usize).is_finite();
        let (is_used, (finite_extent, non_finite_count)) = cores
            .for_elements(triangle_count)
            .both(|| elements.used_vertices(positions.len()), || positions.finite_extent());
        let mut is_used = is_used.map_err(|index| LoadError::no_such_vertex(index, positions.len() as u64))?;
        check_coordinates(finite_extent)?;
        let mut split_corners = SplitCorners::new(&elements, positions.len(), corner_values);
        if non_finite_count > 0 {
            if let Some(split_corners) = &mut split_corners {
                split_corners.retain_by_vertex(is_finite);
            }
            skipped.vertices += non_finite_count;
            skipped.faces += elements.retain_by_vertex(is_finite);
        }
        if non_finite_count == positions.len() {
            return Ok(None);
        }

        if elements.is_empty() && elements.groups.is_empty() && matches!(motion, VertexMotion::Rigid) {
            let point_count = positions.len() - non_finite_count;
            let (mesh, to_file) = cloud(positions, values, finite_extent, cores);
            let dropped = dropped.unwrap_or(DroppedPoints::NONE);
            skipped.vertices += dropped.non_finite as usize;
            let mut shape = Shape::with_extent(finite_extent.union(dropped.extent), mesh, to_file, None);
            shape.counts.triangles = triangle_count;
            shape.counts.points = point_count;
            return Ok(Some(shape));
        }
        if elements.is_empty() {
            elements.points = (0..positions.len() as u32).filter(|&vertex| is_finite(vertex)).collect();
        }
        if non_finite_count > 0 || !is_used.contains(&true) {
            is_used = elements.used_vertices(positions.len()).expect("the indices have been checked");
        }

        let point_count = elements.points.len();
        let group_sizes: Vec<usize> = triangle_ranges(&elements).map(|range| range.len()).collect();
        let checked = Self {
            positions,
            bindings,
            values,
            corner_values: Vec::new(),
            field,
            elements,
            motion,
            connectivity,
            dropped,
            max_corners,
        };
        let mut shape = checked.quantize(finite_extent, is_used, split_corners, cores);
        shape.connectivity = connectivity;
        shape.counts.triangles = triangle_count;
        shape.counts.points = point_count;
        if shape.mesh.collapsed > 0 {
            let sizes = group_sizes.into_iter().zip(triangle_ranges(&shape.mesh.elements));
            shape.collapsed_by_group = sizes.map(|(before, after)| before - after.len()).collect();
        }
        Ok(Some(shape))
    }

    /// Converts checked vertices to fixed point. They are also welded, unless they are hinged and so must stay exact.
    fn quantize(self, extent: Extent, is_used: Vec<bool>, split_corners: Option<SplitCorners>, cores: Cores) -> Shape {
        let Self { positions, bindings, values, mut elements, motion, connectivity, .. } = self;
        let skin = match motion {
            VertexMotion::Rigid => None,
            VertexMotion::Skin(skin) => Some(skin),
            VertexMotion::Hinges => {
                let vertices = positions.iter().map(Point::nearest).collect();
                let mesh = Mesh::new(vertices, bindings, elements, cores);
                return Shape::with_extent(extent, mesh, DAffine3::IDENTITY, Some(Deformer::Hinges));
            }
        };
        let min_size = skin.as_ref().map_or(0.0, Skin::min_mesh_size);
        let options = WeldOptions { min_size, keeps_indices: connectivity == Connectivity::ByIndex };
        let welded = weld(
            positions,
            extent,
            is_used,
            VertexData { bindings: &bindings, values: &values, split_corners },
            &mut elements,
            options,
            cores,
        );
        let deformer = skin.map(|skin| Deformer::Skin(skin.in_mesh_units(welded.to_file.inverse()).into()));
        let mesh = Mesh::new(welded.vertices, welded.bindings, elements, cores).with_values(welded.values);
        let mut shape = Shape::with_extent(welded.bounds, mesh, welded.to_file, deformer);
        shape.with_seams = welded.with_seams.map(|mesh| shape.seam_shape(mesh));
        shape.unwelded = welded.unwelded.map(Box::new);
        shape
    }
}

/// Checks that both corners of `extent` are within the limit on coordinates.
fn check_coordinates(extent: Extent) -> Result<(), LoadError> {
    for value in [extent.low, extent.high].iter().flat_map(|corner| corner.to_array()) {
        coordinate_or_gap(value)?;
    }
    Ok(())
}

impl std::fmt::Debug for MeshBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MeshBuilder").field("vertices", &self.positions.len()).finish_non_exhaustive()
    }
}
