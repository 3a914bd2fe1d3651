//! Decodes the lists of unstructured cells, in each of the layouts that files use.

use super::array::{Array, NO_INDEX};
use super::limits::MAX_INDICES;
use crate::mesh::Cells;
use crate::model::LoadError;
use crate::model::limits::check_limit;

// These are VTK's numbers for the types of cell.
const VERTEX: u8 = 1;
const POLY_VERTEX: u8 = 2;
const LINE: u8 = 3;
const POLY_LINE: u8 = 4;
const TRIANGLE: u8 = 5;
const TRIANGLE_STRIP: u8 = 6;
const POLYGON: u8 = 7;
const POLYHEDRON: u8 = 42;

/// Several lists of indices, such as the points of each cell, still encoded.
pub(super) struct EncodedLists<'a> {
    pub count: usize,
    pub layout: Layout<'a>,
    pub entries: Array<'a>,
}

pub(super) enum Layout<'a> {
    /// Each list begins with its length, and there are this many entries in all. Legacy files before 5.1 use this.
    Counted(usize),
    /// The array has the start of each list and then the end of the last, as in legacy 5.1.
    Boundaries(Array<'a>),
    /// The array has the end of each list, as in XML.
    Ends(Array<'a>),
}

/// The faces of the polyhedra in an XML file. A legacy file has them in place of each cell's points.
pub(super) enum Faces<'a> {
    /// Each polyhedron has a face stream, which ends where `ends` says. Other cells have an end of -1.
    Streams { streams: Array<'a>, ends: Array<'a> },
    /// Each cell has a list of faces, and each face has a list of points. VTK writes this since version 9.4.
    Shared { of_cells: EncodedLists<'a>, points: Array<'a>, ends: Array<'a> },
}

/// Decoded lists. The ends never decrease, and the last is the number of entries.
#[derive(Default)]
struct Lists {
    ends: Vec<u32>,
    entries: Vec<u32>,
}

impl Lists {
    fn with_ends(ends: Vec<u32>, entries: &Array) -> Result<Self, LoadError> {
        if !ends.is_sorted() || ends.last() == Some(&NO_INDEX) {
            return Err(LoadError::invalid("the offsets of the cells are negative or out of order"));
        }
        let total = ends.last().map_or(0, |&end| end);
        check_limit(total.into(), MAX_INDICES, "indices")?;
        Ok(Self { entries: entries.indices(total as usize)?, ends })
    }

    fn get(&self, index: usize) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start as usize..self.ends[index] as usize]
    }

    fn extend(&mut self, entries: &[u32]) -> Result<(), LoadError> {
        check_limit((self.entries.len() + entries.len()) as u64, MAX_INDICES, "indices")?;
        self.entries.extend_from_slice(entries);
        Ok(())
    }

    fn end_list(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }
}

impl EncodedLists<'_> {
    fn decode(&self) -> Result<Lists, LoadError> {
        let total = match &self.layout {
            _ if self.count == 0 => return Ok(Lists::default()),
            Layout::Ends(ends) => return Lists::with_ends(ends.indices(self.count)?, &self.entries),
            Layout::Boundaries(all) => {
                return Lists::with_ends(all.indices(self.count + 1)?.split_off(1), &self.entries);
            }
            Layout::Counted(total) => *total,
        };
        check_limit(total as u64, MAX_INDICES, "indices")?;
        let numbers = self.entries.indices(total)?;
        let mut rest = &numbers[..];
        let mut lists = Lists::default();
        for _ in 0..self.count {
            let split = rest.split_first().and_then(|(&length, after)| after.split_at_checked(length as usize));
            let list;
            (list, rest) =
                split.ok_or_else(|| LoadError::invalid("the cells need more numbers than their list has"))?;
            lists.extend(list)?;
            lists.end_list();
        }
        Ok(lists)
    }
}

/// Decodes the cells of an unstructured grid.
pub(super) fn of_grid(lists: &EncodedLists, types: &Array, faces: Option<&Faces>) -> Result<Cells, LoadError> {
    let types = types.bytes(lists.count)?;
    let mut lists = lists.decode()?;
    if let Some(faces) = faces.filter(|_| types.contains(&POLYHEDRON)) {
        let streams = faces.streams(types.len())?;
        let points = std::mem::take(&mut lists);
        for (cell, &cell_type) in types.iter().enumerate() {
            lists.extend(if cell_type == POLYHEDRON { streams.get(cell) } else { points.get(cell) })?;
            lists.end_list();
        }
    }
    Ok(Cells { types, ends: lists.ends, connectivity: lists.entries })
}

impl Faces<'_> {
    /// Returns the face stream of each cell: its number of faces, and then the size and the points of each.
    fn streams(&self, cell_count: usize) -> Result<Lists, LoadError> {
        match self {
            Self::Streams { streams, ends } => {
                let mut ends = ends.indices(cell_count)?;
                let mut previous = 0;
                for end in &mut ends {
                    if *end == NO_INDEX || *end == 0 {
                        *end = previous;
                    }
                    previous = *end;
                }
                Lists::with_ends(ends, streams)
            }
            Self::Shared { of_cells, points, ends } => {
                let of_cells = of_cells.decode()?;
                let face_count = of_cells.entries.iter().max().map_or(0, |&last| u64::from(last) + 1);
                check_limit(face_count, MAX_INDICES, "faces")?;
                let faces = Lists::with_ends(ends.indices(face_count as usize)?, points)?;
                let mut streams = Lists::default();
                for cell in 0..cell_count {
                    streams.extend(&[of_cells.get(cell).len() as u32])?;
                    for face in of_cells.get(cell).iter().map(|&face| faces.get(face as usize)) {
                        streams.extend(&[face.len() as u32])?;
                        streams.extend(face)?;
                    }
                    streams.end_list();
                }
                Ok(streams)
            }
        }
    }
}

/// Decodes the vertices, lines, polygons and strips of polygonal data, whose cells are numbered in that order.
pub(super) fn of_poly_data(kinds: &[Option<EncodedLists>; 4]) -> Result<Cells, LoadError> {
    let mut types = Vec::new();
    let mut all = Lists::default();
    for (lists, general_type) in kinds.iter().zip([POLY_VERTEX, POLY_LINE, POLYGON, TRIANGLE_STRIP]) {
        let Some(lists) = lists else { continue };
        let lists = lists.decode()?;
        for points in (0..lists.ends.len()).map(|cell| lists.get(cell)) {
            types.push(match (general_type, points.len()) {
                (POLY_VERTEX, 1) => VERTEX,
                (POLY_LINE, 2) => LINE,
                (POLYGON, 3) => TRIANGLE,
                _ => general_type,
            });
            all.extend(points)?;
            all.end_list();
        }
    }
    Ok(Cells { types, ends: all.ends, connectivity: all.entries })
}

/// Returns one cell that shows each of `count` points.
pub(super) fn of_cloud(count: usize) -> Cells {
    Cells { types: vec![POLY_VERTEX], ends: vec![count as u32], connectivity: (0..count as u32).collect() }
}
