//! Stores the edges that most pictures never draw in about two bytes each, by delta encoding.
//!
//! A torus of a million triangles has 1.5 million edges, which take 3.1 MB packed and 12 MB as pairs of indices. The
//! 9 MB saved is a quarter of the 37 MB that the whole program needs at its peak for a mesh of that size.

use std::ops::Range;
use std::sync::OnceLock;

use super::primitives::{Edge, RUN_LENGTH};

/// The low bits of a word hold the offset from an edge's first vertex to its second. The two bits above them hold the
/// step from the previous edge's first vertex to this edge's, which is small because edges come in order.
const OFFSET_BITS: u32 = 14;
/// The step 3 is left out, so that no packed edge can equal [`ESCAPE`].
const MAX_STEP: u32 = 2;
/// This word is followed by four words that hold an edge's two indices in full.
const ESCAPE: u16 = u16::MAX;

/// A compressed list of edges, which can be read from the start of any run of [`RUN`] edges.
#[derive(Default)]
pub(crate) struct PackedEdges {
    words: Vec<u16>,
    count: usize,
    /// The first vertex of the last edge.
    previous_from: u32,
    /// Where each run begins. This is not needed until some runs are culled.
    run_starts: OnceLock<Vec<Cursor>>,
}

/// The state of the decoder between two edges.
#[derive(Clone, Copy, Default)]
struct Cursor {
    word: usize,
    previous_from: u32,
}

impl PackedEdges {
    #[inline]
    pub(super) fn push(&mut self, [from, to]: Edge) {
        let step = from.wrapping_sub(self.previous_from);
        let offset = to.wrapping_sub(from);
        // The first edge is always stored in full, so that lists can be concatenated.
        if step <= MAX_STEP && offset < (1 << OFFSET_BITS) && self.count > 0 {
            self.words.push((step << OFFSET_BITS | offset) as u16);
        } else {
            self.words.extend([ESCAPE, (from >> 16) as u16, from as u16, (to >> 16) as u16, to as u16]);
        }
        self.count += 1;
        self.previous_from = from;
    }

    pub(super) fn append(&mut self, other: Self) {
        if other.count > 0 {
            self.words.extend(other.words);
            self.count += other.count;
            self.previous_from = other.previous_from;
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Edge> {
        self.range(0..self.count)
    }

    /// Decodes a range of the edges. The range must start at a multiple of [`RUN`].
    pub fn range(&self, edges: Range<usize>) -> impl Iterator<Item = Edge> {
        let mut cursor = if edges.start == 0 { Cursor::default() } else { self.run_starts()[edges.start / RUN_LENGTH] };
        edges.map(move |_| self.decode(&mut cursor))
    }

    /// Finds where the runs start now, so that a later call of [`range`](Self::range) does not have to.
    pub(super) fn index_runs(&self) {
        self.run_starts();
    }

    fn run_starts(&self) -> &[Cursor] {
        self.run_starts.get_or_init(|| {
            let mut starts = Vec::new();
            let mut cursor = Cursor::default();
            for index in 0..self.count {
                if index % RUN_LENGTH == 0 {
                    starts.push(cursor);
                }
                self.decode(&mut cursor);
            }
            starts
        })
    }

    /// Returns the edge at the cursor and moves the cursor past it.
    #[inline(always)]
    fn decode(&self, cursor: &mut Cursor) -> Edge {
        let start = cursor.word;
        let word = self.words[start];
        let edge = if word == ESCAPE {
            let read_index = |at: usize| u32::from(self.words[at]) << 16 | u32::from(self.words[at + 1]);
            cursor.word += 5;
            [read_index(start + 1), read_index(start + 3)]
        } else {
            let from = cursor.previous_from.wrapping_add(u32::from(word) >> OFFSET_BITS);
            cursor.word += 1;
            [from, from.wrapping_add(u32::from(word) % (1 << OFFSET_BITS))]
        };
        cursor.previous_from = edge[0];
        edge
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(edges: &[Edge]) -> PackedEdges {
        let mut packed = PackedEdges::default();
        for &edge in edges {
            packed.push(edge);
        }
        packed
    }

    #[test]
    fn edges_round_trip_wherever_two_lists_were_joined() {
        let edges =
            [[0, 1], [2, 16_385], [2, 16_386], [70_000, 2], [5, u32::MAX], [u32::MAX, 0], [127, 255], [130, 131]];
        for split in 0..=edges.len() {
            let mut joined = packed(&edges[..split]);
            joined.append(packed(&edges[split..]));
            joined.push([131, 131]);
            assert_eq!(joined.iter().collect::<Vec<_>>(), [&edges[..], &[[131, 131]]].concat());
        }
    }

    #[test]
    fn any_run_can_be_read_alone() {
        let edges: Vec<_> = (0..1000u32).map(|n| [n / 3, n / 3 + n * n % 20_000]).collect();
        let packed = packed(&edges);
        for range in (0..1000).step_by(RUN_LENGTH).map(|start| start..1000.min(start + 2 * RUN_LENGTH)) {
            assert_eq!(packed.range(range.clone()).collect::<Vec<_>>(), edges[range]);
        }
    }
}
