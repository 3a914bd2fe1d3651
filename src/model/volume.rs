//! Adds grids of cells to a model, as their outer surface.

mod checks;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::limits::MAX_TRIANGLES;
use super::{LoadError, MeshBuilder, ModelBuilder};
use crate::cores::Cores;
use crate::mesh::{Boundary, CellKind, CornerValue, Grid, GridValues, Piece, Places, Value};

impl ModelBuilder {
    /// Checks the indices, adds the outer surface of all the pieces, and keeps the cells for sections.
    pub(crate) fn add_grids(&mut self, mut pieces: Vec<Piece>) -> Result<(), LoadError> {
        checks::check(&pieces, Cores::all())?;
        let (boundaries, outer_faces) =
            Boundary::of_all(&pieces, MAX_TRIANGLES as usize, Cores::all()).ok_or_else(|| {
                LoadError::too_large(format!("the outer surface has more triangles than the limit of {MAX_TRIANGLES}"))
            })?;
        let mut mesh = MeshBuilder::new();
        let mut unknown_types = BTreeSet::new();
        for (piece, boundary) in pieces.iter().zip(boundaries) {
            let mut surface = Surface::new(piece, &mut mesh);
            for (cell, corners) in boundary.faces().filter(|(_, corners)| corners.len() >= 3) {
                surface.add(cell, CellKind::Polygon, corners)?;
            }
            surface.add_cells_without_volume(&outer_faces, &mut unknown_types)?;
        }
        if !unknown_types.is_empty() {
            let types: Vec<String> = unknown_types.iter().map(u8::to_string).collect();
            self.warn(format!("skipped the cells of an unknown type ({})", types.join(", ")));
        }
        if mesh.positions.is_empty() {
            for piece in pieces.iter().filter(|piece| piece.is_hidden.is_empty()) {
                add_bare_points(piece, &mut mesh)?;
            }
        }
        // A mesh with no elements is a point cloud, which is drawn better and faster than single points are.
        if mesh.elements.triangles.is_empty() && mesh.elements.lines.is_empty() {
            mesh.elements.points.clear();
        }
        self.add_file_mesh(mesh)?;

        pieces.retain(|piece| !matches!(piece.values, GridValues::None) && piece.grid.has_solids());
        if let Some(Some(shape)) = self.shapes.last_mut() {
            shape.interior = pieces.into();
        }
        Ok(())
    }
}

/// Shows the points of a grid that has no cell to draw.
fn add_bare_points(piece: &Piece, mesh: &mut MeshBuilder) -> Result<(), LoadError> {
    if let GridValues::AtPoints(values) = &piece.values {
        mesh.values.resize(mesh.positions.len(), Value::MISSING);
        mesh.values.extend(values);
    }
    for point in 0..piece.grid.point_count() as u32 {
        mesh.positions.push(piece.grid.point(point));
    }
    mesh.check_size()
}

/// Adds the visible elements of one piece to a mesh, with only the points that they use.
struct Surface<'a> {
    piece: &'a Piece,
    mesh: &'a mut MeshBuilder,
    /// For each point, one more than the index of its vertex, or 0 if it has none yet.
    vertices: Vec<u32>,
    corners: Vec<u32>,
}

impl<'a> Surface<'a> {
    fn new(piece: &'a Piece, mesh: &'a mut MeshBuilder) -> Self {
        Self { piece, mesh, vertices: vec![0; piece.grid.point_count()], corners: Vec::new() }
    }

    fn add_cells_without_volume(
        &mut self,
        outer_faces: &Places,
        unknown_types: &mut BTreeSet<u8>,
    ) -> Result<(), LoadError> {
        let piece = self.piece;
        if piece.grid.size().is_some() && piece.grid.has_solids() {
            return Ok(());
        }
        let mut scratch = [0; 8];
        for index in (0..piece.grid.cell_count()).filter(|&index| piece.shows(index)) {
            let cell = piece.grid.cell(index, &mut scratch);
            match (cell.kind, &piece.grid) {
                (CellKind::Unknown, Grid::Unstructured { cells, .. }) => _ = unknown_types.insert(cells.types[index]),
                _ if cell.is_solid() => {}
                // Gmsh writes the boundary of a volume as cells too, which would double the surface.
                (CellKind::Polygon | CellKind::Pixel, grid) if outer_faces.contains(grid, cell.entries) => {}
                _ => self.add(index, cell.kind, cell.entries)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, cell: usize, kind: CellKind, points: &[u32]) -> Result<(), LoadError> {
        let is_face = !matches!(kind, CellKind::Points | CellKind::Polyline);
        self.corners.clear();
        for &point in points {
            let vertex = self.vertex(cell, point, is_face);
            self.corners.push(vertex);
        }
        let Self { piece, mesh, corners, .. } = self;
        let first_corner = 3 * mesh.elements.triangles.len();
        match kind {
            CellKind::Points => mesh.elements.points.extend(&*corners),
            CellKind::Polyline => mesh.add_line(corners),
            CellKind::Strip => mesh.elements.strip(corners),
            CellKind::Pixel => mesh.add_polygon(&[0, 1, 3, 2].map(|corner| corners[corner])),
            _ => mesh.add_polygon(corners),
        }
        if let GridValues::InCells(values) = &piece.values {
            let value = values[cell];
            let added = (first_corner as u32..).zip(&mesh.elements.triangles.as_flattened()[first_corner..]);
            let differing = added.filter(|&(_, &vertex)| mesh.values[vertex as usize] != value);
            mesh.corner_values.extend(differing.map(|(corner, _)| CornerValue { corner, value }));
        }
        mesh.check_size()
    }

    /// Only the corners of faces can have values of their own, so a line or a point may need a copy of the vertex.
    fn vertex(&mut self, cell: usize, point: u32, is_face: bool) -> u32 {
        let value = self.piece.values.at(cell, point);
        let fits = |&vertex: &u32| is_face || value.is_none_or(|value| self.mesh.values[vertex as usize] == value);
        if let Some(vertex) = self.vertices[point as usize].checked_sub(1).filter(fits) {
            return vertex;
        }
        let vertex = self.mesh.add_vertex(self.piece.grid.point(point).into());
        if let Some(value) = value {
            self.mesh.values.resize(vertex as usize, Value::MISSING);
            self.mesh.values.push(value);
        }
        self.vertices[point as usize] = vertex + 1;
        vertex
    }
}
