//! Finds the outer faces of the solid cells of grids, and winds them outward.

use glam::DVec3;

use super::cell_matching::{FaceId, unshared_faces};
use super::cell_types::{Cell, CellKind, sides};
use super::cells::{Grid, Piece, size_in_cells};
use super::face_places::Places;
use crate::cores::Cores;
use crate::math::Extent;

/// The outer faces of one piece.
#[derive(Default)]
pub(crate) struct Boundary {
    faces: Vec<OuterFace>,
    corners: Vec<u32>,
}

struct OuterFace {
    cell: u32,
    corners: std::ops::Range<usize>,
    /// Whether another cell is on its other side.
    is_shared: bool,
}

impl Boundary {
    /// Finds the boundary of each piece, without the faces between pieces, and the places of all their faces. Returns
    /// `None` as soon as there are more than `max_faces`.
    pub fn of_all(pieces: &[Piece], max_faces: usize, cores: Cores) -> Option<(Vec<Self>, Places)> {
        let mut room = max_faces;
        let mut boundaries = Vec::new();
        for piece in pieces {
            let ids = match piece.grid.size() {
                _ if !piece.grid.has_solids() => Vec::new(),
                Some(size) => structured_faces(piece, size_in_cells(size), room)?,
                None => unshared_faces(piece, cores),
            };
            room = room.checked_sub(ids.len())?;
            boundaries.push(Self::wound_outward(&piece.grid, &ids));
        }
        let places = match pieces {
            // A single structured grid has only one kind of cell, and its neighbours are known.
            [only] if only.grid.size().is_some() => Places::default(),
            _ => mark_shared_faces(pieces, &mut boundaries, cores),
        };
        Some((boundaries, places))
    }

    /// The cell and the corners of each face.
    pub fn faces(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let outer = self.faces.iter().filter(|face| !face.is_shared);
        outer.map(|face| (face.cell as usize, &self.corners[face.corners.clone()]))
    }

    /// Files have cells that are inside out, and grids with left-handed axes, so the geometry decides the winding.
    fn wound_outward(grid: &Grid, ids: &[FaceId]) -> Self {
        let mut boundary = Self::default();
        let mut scratch = [0; 8];
        for of_cell in ids.chunk_by(|a, b| a.cell == b.cell) {
            let cell = grid.cell(of_cell[0].cell as usize, &mut scratch);
            let centre = centre_of(grid, cell);
            let mut volume = 0.0;
            cell.for_each_face(|corners| volume += cone_volume(grid, centre, corners));
            let is_consistent = is_wound_consistently(cell);

            let mut wanted = of_cell.iter().peekable();
            let mut face = 0;
            cell.for_each_face(|corners| {
                if let Some(id) = wanted.next_if(|id| id.face == face) {
                    let volume = if is_consistent { volume } else { cone_volume(grid, centre, corners) };
                    boundary.push(id.cell, corners, volume < 0.0);
                }
                face += 1;
            });
        }
        boundary
    }

    fn push(&mut self, cell: u32, corners: &[u32], is_reversed: bool) {
        let start = self.corners.len();
        self.corners.extend(sides(corners).filter(|[from, to]| from != to).map(|[_, to]| to));
        if is_reversed {
            self.corners[start..].reverse();
        }
        self.faces.push(OuterFace { cell, corners: start..self.corners.len(), is_shared: false });
    }
}

/// Returns the faces that have a visible cell on one side only, in ascending order, unless there are too many.
fn structured_faces(piece: &Piece, size: [usize; 3], max_faces: usize) -> Option<Vec<FaceId>> {
    let strides = [1, size[0], size[0] * size[1]];
    let mut ids = Vec::new();
    for row in 0..size[1] * size[2] {
        let (y, z) = (row % size[1], row / size[1]);
        let is_inner_row = piece.is_hidden.is_empty() && y > 0 && z > 0 && y + 1 < size[1] && z + 1 < size[2];
        let step = if is_inner_row { (size[0] - 1).max(1) } else { 1 };
        for x in (0..size[0]).step_by(step) {
            let cell = row * size[0] + x;
            if !piece.shows(cell) {
                continue;
            }
            for (axis, at) in [x, y, z].into_iter().enumerate() {
                let is_open_below = at == 0 || !piece.shows(cell - strides[axis]);
                let is_open_above = at + 1 == size[axis] || !piece.shows(cell + strides[axis]);
                let id = |side: usize| FaceId { cell: cell as u32, face: (2 * axis + side) as u32 };
                ids.extend(is_open_below.then(|| id(0)));
                ids.extend(is_open_above.then(|| id(1)));
            }
            if ids.len() > max_faces {
                return None;
            }
        }
    }
    Some(ids)
}

fn centre_of(grid: &Grid, cell: Cell) -> DVec3 {
    let (mut sum, mut count) = (DVec3::ZERO, 0.0);
    cell.for_each_corner(|point| {
        sum += grid.point(point);
        count += 1.0;
    });
    sum / count
}

/// Six times the volume between a face and `apex`. It is positive if the face's normal points away from the apex.
fn cone_volume(grid: &Grid, apex: DVec3, corners: &[u32]) -> f64 {
    let mut offsets = corners.iter().map(|&point| grid.point(point) - apex);
    let (Some(first), Some(mut previous)) = (offsets.next(), offsets.next()) else { return 0.0 };
    offsets.map(|next| first.dot(std::mem::replace(&mut previous, next).cross(next))).sum()
}

/// Whether no two faces run along an edge in the same direction. Only the faces of a polyhedron can.
fn is_wound_consistently(cell: Cell) -> bool {
    let mut edges = Vec::new();
    if matches!(cell.kind, CellKind::Polyhedron) {
        cell.for_each_face(|corners| edges.extend(sides(corners)));
    }
    edges.sort_unstable();
    edges.windows(2).all(|pair| pair[0] != pair[1])
}

/// Marks the faces that have a solid cell on each side, although their points are numbered separately. That is so
/// between pieces, and in a grid whose cells each have their own points. Returns the places of the other faces.
fn mark_shared_faces(pieces: &[Piece], boundaries: &mut [Boundary], cores: Cores) -> Places {
    let points = pieces.iter().zip(&*boundaries).flat_map(|(piece, boundary)| {
        boundary.corners.iter().map(|&point| piece.grid.point(point)).filter(|point| point.is_finite())
    });
    let mut places = Places::within(Extent::of(points));
    let mut placed = Vec::new();
    for (index, (piece, boundary)) in pieces.iter().zip(&*boundaries).enumerate() {
        let place_of = |face: &OuterFace| places.place_of(&piece.grid, &boundary.corners[face.corners.clone()]);
        placed.extend(boundary.faces.iter().map(place_of).zip(0u32..).map(|(place, face)| (place, index as u32, face)));
    }
    cores.sort(&mut placed, |&(place, ..)| place);
    for group in placed.chunk_by(|a, b| a.0.fingerprint == b.0.fingerprint) {
        let (first, last) = (group[0], group[group.len() - 1]);
        let cell_of = |(_, piece, face): (_, u32, u32)| (piece, boundaries[piece as usize].faces[face as usize].cell);
        // Overlapping cells face the same way, and a flat cell would otherwise hide itself.
        if first.0.is_reversed != last.0.is_reversed && cell_of(first) != cell_of(last) {
            for &(_, piece, face) in group {
                boundaries[piece as usize].faces[face as usize].is_shared = true;
            }
        } else {
            places.add(first.0);
        }
    }
    places
}
