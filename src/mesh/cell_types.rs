//! Describes VTK's cell types: which of a cell's points are its corners, and which corners make its faces.

/// The faces of a solid, by the numbers of its corners. All of them are wound the same way.
type FaceTable = &'static [&'static [u8]];

const TETRAHEDRON: FaceTable = &[&[0, 1, 3], &[1, 2, 3], &[2, 0, 3], &[0, 2, 1]];
/// The faces are those at low x, high x, low y, high y, low z and high z.
const VOXEL: FaceTable = &[&[0, 4, 6, 2], &[1, 3, 7, 5], &[0, 1, 5, 4], &[2, 6, 7, 3], &[0, 2, 3, 1], &[4, 5, 7, 6]];
const HEXAHEDRON: FaceTable =
    &[&[0, 4, 7, 3], &[1, 2, 6, 5], &[0, 1, 5, 4], &[3, 7, 6, 2], &[0, 3, 2, 1], &[4, 5, 6, 7]];
const WEDGE: FaceTable = &[&[0, 2, 1], &[3, 4, 5], &[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5]];
const PYRAMID: FaceTable = &[&[0, 3, 2, 1], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]];
const PENTAGONAL_PRISM: FaceTable =
    &[&[4, 3, 2, 1, 0], &[5, 6, 7, 8, 9], &[0, 1, 6, 5], &[1, 2, 7, 6], &[2, 3, 8, 7], &[3, 4, 9, 8], &[4, 0, 5, 9]];
const HEXAGONAL_PRISM: FaceTable = &[
    &[5, 4, 3, 2, 1, 0],
    &[6, 7, 8, 9, 10, 11],
    &[0, 1, 7, 6],
    &[1, 2, 8, 7],
    &[2, 3, 9, 8],
    &[3, 4, 10, 9],
    &[4, 5, 11, 10],
    &[5, 0, 6, 11],
];
/// The number of corners of the largest face in the tables.
const MAX_TABLE_CORNERS: usize = 6;

/// The types of the cells of a structured grid that has 0, 1, 2 or 3 dimensions.
pub(super) const STRUCTURED_TYPES: [u8; 4] = [1, 3, 8, 11];

#[derive(Clone, Copy)]
pub(crate) enum CellKind {
    Points,
    Polyline,
    Polygon,
    /// A rectangle whose corners are listed row by row.
    Pixel,
    Strip,
    Solid(FaceTable),
    Polyhedron,
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub kind: CellKind,
    /// The indices of its corners, or the face stream of a polyhedron.
    pub entries: &'a [u32],
}

impl<'a> Cell<'a> {
    /// Returns `None` if there are too few entries for the type. Quadratic, Lagrange and Bézier cells list their corners
    /// first, and their other points are left out.
    #[inline]
    pub fn new(cell_type: u8, entries: &'a [u32]) -> Option<Self> {
        let all = entries.len();
        let (kind, corners) = match cell_type {
            0 => (CellKind::Points, 0),
            1 | 2 => (CellKind::Points, all),
            3 | 21 | 35 | 60 | 68 | 75 => (CellKind::Polyline, 2),
            4 => (CellKind::Polyline, all),
            5 | 22 | 34 | 61 | 69 | 76 => (CellKind::Polygon, 3),
            6 => (CellKind::Strip, all),
            7 => (CellKind::Polygon, all),
            36 => (CellKind::Polygon, all / 2),
            8 => (CellKind::Pixel, 4),
            9 | 23 | 28 | 30 | 62 | 70 | 77 => (CellKind::Polygon, 4),
            10 | 24 | 64 | 71 | 78 => (CellKind::Solid(TETRAHEDRON), 4),
            11 => (CellKind::Solid(VOXEL), 8),
            12 | 25 | 29 | 33 | 67 | 72 | 79 => (CellKind::Solid(HEXAHEDRON), 8),
            13 | 26 | 31 | 32 | 65 | 73 | 80 => (CellKind::Solid(WEDGE), 6),
            14 | 27 | 37 | 66 | 74 | 81 => (CellKind::Solid(PYRAMID), 5),
            15 => (CellKind::Solid(PENTAGONAL_PRISM), 10),
            16 => (CellKind::Solid(HEXAGONAL_PRISM), 12),
            42 => (CellKind::Polyhedron, all),
            _ => (CellKind::Unknown, 0),
        };
        Some(Self { kind, entries: entries.get(..corners)? })
    }

    pub fn is_solid(self) -> bool {
        matches!(self.kind, CellKind::Solid(_) | CellKind::Polyhedron)
    }

    /// Whether a polyhedron has all the faces that it announces. Any other cell is complete.
    pub fn is_complete(self) -> bool {
        !matches!(self.kind, CellKind::Polyhedron)
            || self.entries.first().is_some_and(|&count| self.streamed_faces().count() == count as usize)
    }

    /// Visits the corners of each face of a solid. Other cells have no faces.
    #[inline]
    pub fn for_each_face(self, mut visit: impl FnMut(&[u32])) {
        match self.kind {
            CellKind::Solid(faces) => {
                let mut corners = [0; MAX_TABLE_CORNERS];
                for face in faces {
                    for (corner, &number) in corners.iter_mut().zip(*face) {
                        *corner = self.entries[usize::from(number)];
                    }
                    visit(&corners[..face.len()]);
                }
            }
            CellKind::Polyhedron => self.streamed_faces().for_each(visit),
            _ => {}
        }
    }

    /// Visits each corner at least once.
    #[inline]
    pub fn for_each_corner(self, visit: impl FnMut(u32)) {
        match self.kind {
            CellKind::Polyhedron => self.streamed_faces().flatten().copied().for_each(visit),
            _ => self.entries.iter().copied().for_each(visit),
        }
    }

    fn streamed_faces(self) -> impl Iterator<Item = &'a [u32]> {
        let (&count, mut rest) = self.entries.split_first().unwrap_or((&0, &[]));
        (0..count).map_while(move |_| {
            let (&size, after_size) = rest.split_first()?;
            let face;
            (face, rest) = after_size.split_at_checked(size as usize)?;
            Some(face)
        })
    }
}

/// The sides of a face, each from one corner to the next.
#[inline]
pub(super) fn sides(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    let mut previous = corners.last().copied().unwrap_or(0);
    corners.iter().map(move |&corner| [std::mem::replace(&mut previous, corner), corner])
}
