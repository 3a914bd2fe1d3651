//! Finds the faces of unstructured cells that no other cell shares.
//!
//! Equal faces cancel. Most files list neighbouring cells close together, so a small table of recent faces cancels most
//! of them. The others are put in buckets by their lowest point, and cancel there.

use std::ops::Range;

use super::cell_types::sides;
use super::cells::Piece;
use crate::cores::Cores;

/// The cells of one job. A longer run has more neighbours within it, but shares the work less evenly.
const CELLS_PER_RUN: usize = 1 << 17;
/// The table of recent faces takes under a megabyte, so it stays in the cache, and holds a layer of a large grid.
const RECENT_FACES: usize = 1 << 15;
/// What the runs leave is divided into this many ranges of points, which is several for each core.
const POINT_RANGES: usize = 64;

/// The fingerprint of an empty slot in the table.
const VACANT: u64 = 0;

/// A face of a cell, by its place in the order in which the cell visits them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FaceId {
    pub cell: u32,
    pub face: u32,
}

/// It is packed because a sixth of it would otherwise be padding.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Face {
    lowest_point: u32,
    /// The sum of the scrambled indices of its points, which does not depend on their order.
    fingerprint: u64,
    id: FaceId,
}

#[derive(Default)]
struct Buckets {
    ends: Vec<u32>,
    sorted: Vec<Face>,
}

/// Returns the faces in ascending order.
pub(super) fn unshared_faces(piece: &Piece, cores: Cores) -> Vec<FaceId> {
    let cell_count = piece.grid.cell_count();
    let cores = cores.for_elements(cell_count);
    let points_per_range = piece.grid.point_count().div_ceil(POINT_RANGES).next_power_of_two();
    let mut left_over = vec![Vec::new(); POINT_RANGES];
    cores.for_each(
        (0..cell_count).step_by(CELLS_PER_RUN),
        |first, recent| cancel_neighbours(piece, first..cell_count.min(first + CELLS_PER_RUN), recent),
        |faces| {
            for face in faces {
                left_over[face.lowest_point as usize >> points_per_range.ilog2()].push(face);
            }
        },
    );
    let mut unshared = Vec::new();
    cores.for_each(
        left_over.into_iter(),
        |faces, buckets: &mut Buckets| buckets.unpaired(&faces),
        |faces| unshared.extend(faces.iter().map(|face| face.id)),
    );
    cores.sort(&mut unshared, |&id| id);
    unshared
}

/// Returns the faces of `cells`, without the pairs that met in the table of `recent` faces.
fn cancel_neighbours(piece: &Piece, cells: Range<usize>, recent: &mut Vec<Face>) -> Vec<Face> {
    let table_size = RECENT_FACES.min(cells.len().next_power_of_two());
    recent.clear();
    recent.resize(table_size, Face::default());
    let mut left_over = Vec::new();
    let mut scratch = [0; 8];
    for cell in cells.filter(|&cell| piece.shows(cell)) {
        let mut id = FaceId { cell: cell as u32, face: 0 };
        piece.grid.cell(cell, &mut scratch).for_each_face(|corners| {
            let mut face = Face { lowest_point: u32::MAX, fingerprint: 0, id };
            let mut corner_count = 0;
            // Some solvers store a wedge or a pyramid as a hexahedron that repeats corners.
            for [_, point] in sides(corners).filter(|[from, to]| from != to) {
                face.lowest_point = face.lowest_point.min(point);
                face.fingerprint = face.fingerprint.wrapping_add(scrambled(point.into()));
                corner_count += 1;
            }
            id.face += 1;
            if corner_count < 3 {
                return;
            }
            let slot = &mut recent[face.fingerprint as usize & (table_size - 1)];
            if slot.fingerprint == face.fingerprint {
                slot.fingerprint = VACANT;
                return;
            }
            if slot.fingerprint != VACANT {
                left_over.push(*slot);
            }
            *slot = face;
        });
    }
    left_over.extend(recent.iter().filter(|face| face.fingerprint != VACANT));
    left_over
}

/// Mixes the bits with the multipliers of SplitMix64, so that different sets of points do not have equal sums.
#[inline]
pub(super) fn scrambled(number: u64) -> u64 {
    let bits = number.wrapping_add(1).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Buckets {
    /// Returns the faces that remain when equal ones are removed in pairs.
    fn unpaired(&mut self, faces: &[Face]) -> Vec<Face> {
        self.sort(faces);
        let mut unpaired = Vec::new();
        let mut start = 0;
        for &end in &self.ends {
            let bucket = &mut self.sorted[start..end as usize];
            start = end as usize;
            // Two equal faces are by far the commonest content of a bucket.
            if matches!(bucket, [a, b] if a.fingerprint == b.fingerprint) || bucket.is_empty() {
                continue;
            }
            bucket.sort_unstable_by_key(|face| face.fingerprint);
            let groups = bucket.chunk_by(|a, b| a.fingerprint == b.fingerprint);
            unpaired.extend(groups.filter(|equal| equal.len() % 2 == 1).map(|equal| equal[0]));
        }
        unpaired
    }

    /// A counting sort by the lowest point. If there are more faces than points, the fingerprint divides the buckets.
    fn sort(&mut self, faces: &[Face]) {
        let key = |face: &Face| (u64::from(face.lowest_point) << 32) | (face.fingerprint >> 32);
        let (low, high) = faces.iter().map(key).fold((u64::MAX, 0), |(low, high), key| (low.min(key), high.max(key)));
        let span = high.saturating_sub(low);
        let shift = (span / faces.len().max(2) as u64).max(1).ilog2() + 1;
        let bucket = |face: &Face| ((key(face) - low) >> shift) as usize;

        self.ends.clear();
        self.ends.resize((span >> shift) as usize + 1, 0);
        for face in faces {
            self.ends[bucket(face)] += 1;
        }
        // Each entry becomes its bucket's start, and then moves to the end as the bucket is filled.
        let mut start = 0;
        for entry in &mut self.ends {
            start += std::mem::replace(entry, start);
        }
        self.sorted.resize(faces.len(), Face::default());
        for face in faces {
            let end = &mut self.ends[bucket(face)];
            self.sorted[*end as usize] = *face;
            *end += 1;
        }
    }
}
